PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo quick test lint docs

demo: .venv/installed
	$(BIN)/tabiya run selfplay

# Rules, search, evaluation, signatures, configurations and files: within a minute, once the kernels are compiled.
QUICK := analysis/test_signature.py books config conformance/test_every_game.py engine/test_evaluation.py \
	engine/test_search.py experiments/test_design.py formats games outputs play/test_adjudication.py \
	sessions/test_store.py statistics support cli/test_app.py cli/test_config.py

quick: .venv/installed-dev
	$(BIN)/pytest -q -n auto $(addprefix tests/,$(QUICK))

# Hundreds of tests start the command, so its bytecode is written first, even under PYTHONDONTWRITEBYTECODE.
test: .venv/installed-dev
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The man pages and the reference pages are generated from the commands and the models.
docs: .venv/installed
	$(BIN)/python -m tabiya.cli.manual

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
