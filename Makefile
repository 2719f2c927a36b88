PYTHON ?= python3
BIN := .venv/bin
ASSETS := src/seedbook/site/assets
SCRIPTS := $(shell find $(ASSETS)/js scripts -name '*.js')
GO_MODULES := $(dir $(shell find src scripts -name go.mod))
BUNDLE := $(BIN)/deno bundle --quiet --minify --format iife --platform browser $(ASSETS)/js/main.js $(ASSETS)/js/find-root.js

.PHONY: build serve test lint bundle

build: .venv/.build
	$(BIN)/python scripts/build.py --strict

serve: .venv/.build
	$(BIN)/seedbook serve

test: lint
	$(BIN)/seedbook build --strict --locked
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/.test
	$(BIN)/python scripts/provision.py
	for module in $(GO_MODULES); do (cd $$module && go vet . && ! gofmt -l . | grep .) || exit 1; done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check src scripts tests
	$(BIN)/deno lint
	$(BIN)/deno fmt --check --quiet $(SCRIPTS)
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy
	$(BIN)/deno check --quiet $(SCRIPTS)
	$(BUNDLE) --outdir .venv/bundled
	@diff -rq .venv/bundled $(ASSETS)/bundled || { echo 'The scripts have changed: run `make bundle`.'; exit 1; }

bundle: .venv/.test
	$(BUNDLE) --outdir $(ASSETS)/bundled

.venv/.build: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

.venv/.test: .venv/.build requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@
