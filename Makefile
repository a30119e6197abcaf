# `make` installs, verifies the record, builds the site and serves it.
PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# The tests start kb hundreds of times, and each start would compile it afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install verify site test lint bench lemmas constraints

run: site
	$(BIN)/kb serve --port $(PORT)

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# A failing check (exit 1) does not stop the site: showing it is the site's job.
verify: install
	$(BIN)/kb verify -n 2 || [ $$? -eq 1 ]

site: verify
	$(BIN)/kb build

test: install
	$(BIN)/pytest -n 2 --dist worksteal -rfEs

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/relations.py

lemmas: install
	$(BIN)/python .ci/lemmas.py > docs/lemmas.md

# Pins what is installed. Use the oldest Python that kb supports.
constraints:
	$(BIN)/pip freeze --exclude-editable > constraints.txt
