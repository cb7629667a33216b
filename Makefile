PYTHON ?= python3
SEED ?= Ada robbed a bank.
export SEED
BIN := .venv/bin
TYPED := build/typed/storyplanner

.PHONY: demo test lint types

demo: .venv/installed
	@$(BIN)/storyplanner generate "$$SEED" --plots 3 --length 8

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2 --dist loadfile -p no:benchmark

lint: .venv/installed-dev types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy can't follow pyproject.toml's package-dir table, so it reads links laid out as the package installs.
types:
	@mkdir -p $(TYPED) && find $(TYPED) -maxdepth 1 -type l ! -exec test -e {} \; -delete
	@ln -sf $(abspath $(filter-out %/__pycache__,$(wildcard app/*)) planner extractors plugins eval stories) $(TYPED)
	MYPYPATH=$(dir $(TYPED)) $(BIN)/mypy --strict -p storyplanner

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[explorer]'
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	@touch $@ .venv/installed
