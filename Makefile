PYTHON ?= python3
SEED ?= Ada robbed a bank.
export SEED
BIN := .venv/bin
TYPED := build/typed/storyplanner

DATA ?= ../shared/data
LICENCE := CC BY-SA 4.0: see NOTICE.md beside the packs

.PHONY: demo test lint types bench packs library

demo: .venv/installed
	@$(BIN)/storyplanner generate "$$SEED" --plots 3 --length 8

test: .venv/installed-dev tests/node_modules
	$(BIN)/pytest -q -rs -n 2 --dist loadfile -p no:benchmark

bench: .venv/installed-dev
	STORYPLANNER_DATA=$(DATA) $(BIN)/pytest -q -o addopts= --import-mode=importlib tests/benchmarks --benchmark-quiet $(ARGS)

# Rebuilds the starter packs from DATA/films and DATA/tales.
packs: .venv/installed
	$(BIN)/storyplanner extract $(DATA)/films/train.jsonl.gz -o corpora/films-train
	$(BIN)/storyplanner train corpora/films-train -o stories/packs/films --licence "$(LICENCE)" --force \
		--scorer ppmi --scorer bigram --scorer kenlm --scorer word2vec --scorer event-comp \
		--scorer sequence:vectors=en_core_web_lg --scorer blend
	$(BIN)/storyplanner extract $(DATA)/tales/train.jsonl.gz -o corpora/tales-train
	$(BIN)/storyplanner train corpora/tales-train -o stories/packs/tales --from films --force
	$(MAKE) library

# Rebuilds the starter packs' precedents from stories/outlines.
library: .venv/installed
	$(BIN)/python -m storyplanner.library $(ARGS)

lint: .venv/installed-dev types
	PYTHONPATH=$(dir $(TYPED)) $(BIN)/lint-imports --no-cache
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy and the import linter can't follow pyproject.toml's package-dir table, so they read links laid out as the package installs.
types:
	@mkdir -p $(TYPED) && find $(TYPED) -maxdepth 1 -type l ! -exec test -e {} \; -delete
	@ln -sf $(abspath $(filter-out %/__pycache__,$(wildcard app/*)) planner extractors plugins eval stories) $(TYPED)
	MYPYPATH=$(dir $(TYPED)) $(BIN)/mypy --strict -p storyplanner

tests/node_modules: tests/package.json
	if command -v npm >/dev/null; then npm install --prefix tests --no-package-lock --no-audit --no-fund && touch $@; fi

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[explorer]'
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	@touch $@ .venv/installed
