PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
PYTEST := $(BIN)/python -m pytest --numprocesses auto --dist loadfile

.PHONY: demo test test-slow lint

demo: .venv/base.installed
	$(BIN)/saidwhen demo

test: .venv/test.installed
	$(PYTEST) -m "not slow"

test-slow: .venv/test.installed
	$(PYTEST) -m slow

lint: .venv/lint.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# mypy can't follow setuptools' package-dir, so it gets the folders as they are installed.
	@rm -rf build/typed && mkdir -p build/typed/saidwhen
	@ln -s $(addprefix ../../../,$(wildcard saidwhen/*.py) app indexer search migrations) build/typed/saidwhen
	cd build/typed && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing saidwhen in .venv ..."
	$(INSTALL) --editable .
	@touch $@

.venv/test.installed .venv/lint.installed: .venv/%.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing saidwhen and its $* tools in .venv ..."
	$(INSTALL) --editable ".[$*]"
	@touch $@
