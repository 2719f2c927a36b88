PYTHON ?= python3
BIN := .venv/bin
SCRIPTS := $(shell find src scripts -name '*.js')

.PHONY: build serve test lint

build: .venv/.build
	$(BIN)/python scripts/build.py --strict

serve: .venv/.build
	$(BIN)/seedbook serve

test: lint
	$(BIN)/python scripts/provision.py
	$(BIN)/seedbook build --strict --locked
	$(BIN)/pytest -n auto

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check src scripts tests
	$(BIN)/deno lint
	$(BIN)/deno fmt --check --quiet $(SCRIPTS)
	$(BIN)/mypy
	$(BIN)/deno check --quiet $(SCRIPTS)

.venv/.build: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

.venv/.test: .venv/.build requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@
