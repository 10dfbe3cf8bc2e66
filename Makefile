PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint

demo: .venv/base.installed
	$(BIN)/saidwhen demo

test: .venv/test.installed
	$(BIN)/python -m pytest

lint: .venv/lint.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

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
