WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(WINDOWS),python,python3)
BIN := .venv/$(if $(WINDOWS),Scripts,bin)
# Windows has no `touch`.
TOUCH := $(BIN)/python -c "import pathlib, sys; [pathlib.Path(name).touch() for name in sys.argv[1:]]"

.PHONY: run test lint

run: .venv/.run
	$(BIN)/lager

test: .venv/.dev
	$(BIN)/pytest -n 2

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Checked first, because a .venv keeps the Python that made it.
.venv/.made:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Lager needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.13')"
	$(PYTHON) -m venv .venv
	@$(TOUCH) $@

.venv/.run: requirements.txt pyproject.toml | .venv/.made
	@echo "Installing into .venv. This takes a few minutes, once."
	$(BIN)/python -m pip install --quiet --editable .
	@$(TOUCH) $@

.venv/.dev: requirements.txt pyproject.toml | .venv/.made
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@$(TOUCH) $@ .venv/.run
