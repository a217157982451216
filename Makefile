PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint rule-pages schema

demo: .venv/installed
	@$(BIN)/python -m tests.demo

test: .venv/installed
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --quiet

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

rule-pages: .venv/installed
	$(BIN)/python -m tests.rule_pages

schema: .venv/installed
	$(BIN)/python -m tests.config_schema

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	touch $@
