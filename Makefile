PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint

run: $(VENV)/.installed
	@$(PYTHON) scripts/system_packages.py window
	$(BIN)/bneditor $(MODEL)

test: $(VENV)/.installed-dev
	@$(PYTHON) scripts/system_packages.py offscreen
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) scripts/system_packages.py venv
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check -q -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check -q -e ".[dev]"
	touch $@ $(VENV)/.installed
