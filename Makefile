PYTHON ?= python3
ARGS ?= 3d6
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test lint dev clean

run: $(VENV)/.run
	@$(BIN)/dicehall $(ARGS)

# Without npm or Chromium, the tests that need them are skipped, and listed at the end.
test: dev $(if $(shell command -v npm),node_modules/.dev)
	$(BIN)/pytest -q -n auto -rfEs

lint: dev node_modules/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc

dev: $(VENV)/.dev

clean:
	rm -rf $(VENV) node_modules

node_modules/.dev: package.json
	@echo "Installing the page's linter, type checker and axe-core into node_modules ..." >&2
	@npm install --no-audit --no-fund --ignore-scripts --loglevel=error >&2
	@touch $@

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
