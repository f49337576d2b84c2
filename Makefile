PYTHON ?= python3
BIN := .venv/bin

.PHONY: run site test lint bench

run: .venv/app
	$(BIN)/worked-metrics $(ARGS)

site: .venv/app
	$(BIN)/worked-metrics site --out site $(ARGS)

test: .venv/dev
	$(BIN)/python -m compileall -q metrics_core metrics_ui
	$(BIN)/pytest -q -n auto --dist worksteal --maxprocesses 4 $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx --yes @biomejs/biome@2.6.12 ci

bench: .venv/bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/app

.venv/bench: .venv/dev
	$(BIN)/python -m pip install --quiet --editable '.[dev,bench]'
	touch $@
