PYTHON ?= python3
ARGS ?= 3d6
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test lint dev clean

run: $(VENV)/.run
	@$(BIN)/dicehall $(ARGS)

test: dev
	$(BIN)/pytest -q -n auto

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dev: $(VENV)/.dev

clean:
	rm -rf $(VENV)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "dicehall needs Python 3.11 or later: try make PYTHON=python3.11")'
	@$(PYTHON) -m venv $(VENV) >&2

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing dicehall into $(VENV) ..." >&2
	@$(INSTALL) -e . >&2
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing dicehall and its development tools into $(VENV) ..." >&2
	@$(INSTALL) -e '.[dev]' >&2
	@touch $@ $(VENV)/.run
