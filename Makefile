# make.py does the work, so that it is the same on systems without make.
PYTHON ?= python3
ARGS ?= 3d6

.PHONY: run test lint dev clean

run:
	@$(PYTHON) make.py run $(ARGS)

test lint dev clean:
	@$(PYTHON) make.py $@
