PORT ?= 8000
FLIPFLOP_DATA ?= $(CURDIR)/.data
PYTHON ?= python3 python3.13 python3.12 python3.11
PYTEST_ARGS ?=

BIN := .venv/bin
SIMULATION = -n $(SHARES) -x -rP --show-capture=stdout tests/simulation/test_simulation.py

# The tests start Python hundreds of times, and would compile the source each time.
unexport PYTHONDONTWRITEBYTECODE

CATALOGUES := $(wildcard flipflop/locale/*/LC_MESSAGES/*.po)

.PHONY: help install run test test-apps test-all simulate bench lint format messages pins

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-9s %s\n", $$1, $$2 }' Makefile

install: .venv/installed-run ## Install the `flipflop` command into .venv

run: .venv/installed-run ## Play the demo season, then serve it (PORT=8000)
	FLIPFLOP_DATA="$(FLIPFLOP_DATA)" $(BIN)/flipflop serve --demo --port $(PORT)

test: .venv/installed-test ## Run the quick tests, which need nothing but Python
	$(BIN)/pytest -n auto --maxprocesses 8 --ignore tests/leagues $(PYTEST_ARGS)

test-apps: .venv/installed-test ## Run the longer tests of each app and its pages, which need no more
	$(BIN)/pytest -n auto --maxprocesses 8 tests/leagues $(PYTEST_ARGS)

test-all: .venv/installed-test ## Run every test, on a throwaway PostgreSQL and Redis
	$(BIN)/python -m tests.processes.with_services $(BIN)/pytest -n auto --maxprocesses 4 -m "" $(PYTEST_ARGS)

simulate: export SEED ?= $(shell date +%s)
simulate: export STEPS ?= 100000
simulate: export SHARES ?= $(shell getconf _NPROCESSORS_ONLN)
simulate: .venv/installed-test ## Simulate leagues on SQLite, then on PostgreSQL (STEPS=100000 on each)
	$(BIN)/pytest $(SIMULATION)
	$(BIN)/python -m tests.processes.with_services $(BIN)/pytest $(SIMULATION)

bench: .venv/installed-test ## Measure speed against each target (NAMES="kernel league" picks some)
	$(BIN)/python -m benchmarks $(NAMES)

# mypy and the migrations check load the settings, which would make a data folder in your home.
lint: export FLIPFLOP_DATA := $(CURDIR)/.venv/lint-data
lint: .venv/installed-lint ## Check style, types, import layers and migrations
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DATABASE_URL= $(BIN)/flipflop manage makemigrations --check --dry-run

format: .venv/installed-lint ## Format the code and sort its imports
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

messages: .venv/installed-test ## Add new messages to the Japanese catalogue, and drop unused ones
	$(BIN)/python -m translations

pins: | $(BIN)/pip ## Pin new dependencies in constraints.txt (UPGRADE=1 renews them all)
	$(BIN)/python -m pip install -qq uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make pins" --output-file constraints.txt $(if $(UPGRADE),--upgrade)

.venv/installed-run .venv/installed-test .venv/installed-lint: .venv/installed-%: pyproject.toml constraints.txt $(CATALOGUES) | $(BIN)/pip
	@echo "Installing into .venv; the first time takes a minute or so."
	@$(BIN)/python -m pip install -qq --disable-pip-version-check --constraint constraints.txt \
		--editable ".$(if $(filter-out run,$*),[$*])"
	@touch $@ .venv/installed-run

$(BIN)/pip:
	@for python in $(PYTHON); do \
		if "$$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then \
			exec "$$python" -m venv .venv; \
		fi; \
	done; \
	echo "Flip-Flop League needs Python 3.11 or newer, and found: $$($(firstword $(PYTHON)) --version 2>&1)" >&2; \
	echo "Install one, or name yours: make $(MAKECMDGOALS) PYTHON=/path/to/python3" >&2; \
	exit 1
