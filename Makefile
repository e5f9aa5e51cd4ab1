PYTHON ?= python3
BIN := .venv/bin

# Make's own variables would reach every `make` that the agent runs.
ETABLI := exec env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS $(BIN)/etabli
PAGE_SOURCES := $(shell find web/src web/public web/worker) web/index.html web/vite.config.ts README.md $(shell find docs)

.PHONY: run demo test test-all quick vitest lint page types format chromium programs agents released campaign fuzz dialogs bench screenshots constraints

run: .venv/installed page
	@$(ETABLI) serve $(ARGS)

demo: .venv/installed page
	@$(ETABLI) demo $(ARGS)

# Side by side, since the installations mostly wait.
test: CHOICE := -m "not long"
test test-all:
	@$(MAKE) --no-print-directory --jobs 3 chromium released lint page vitest programs agents
	$(BIN)/pytest --numprocesses 3 --dist worksteal $(CHOICE) $(ARGS)

quick:
	@$(MAKE) --no-print-directory --jobs 2 lint vitest
	$(BIN)/pytest --numprocesses 2 -m "not real" $(ARGS)

vitest: web/node_modules/.package-lock.json
	cd web && npm test

lint: .venv/dev-installed web/node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd web && npm run lint

format: .venv/dev-installed web/node_modules/.package-lock.json
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	cd web && npm run format

page: web/dist/index.html

types: .venv/installed
	$(BIN)/python -m etabli.ops.generate.typescript > web/src/protocol.ts
	$(BIN)/python -m etabli.ops.generate.reference docs/reference/protocol.md

chromium: .venv/dev-installed
	@$(BIN)/python -m tests.support.chromium

# After Chromium, since apt does one thing at a time.
programs: chromium
	@$(BIN)/python -m tests.support.programs

agents: tests/agents/node_modules/.package-lock.json

tests/agents/node_modules/.package-lock.json: tests/agents/package-lock.json
	cd tests/agents && npm ci --no-audit --no-fund --loglevel error --ignore-scripts
	cd tests/agents/node_modules/opencode-ai && node postinstall.mjs

# The last release, built from this repository's history, for tests/upgrade.
released: .venv/dev-installed
	@$(BIN)/python -m tests.support.installing

campaign: .venv/dev-installed page agents
	$(BIN)/python -m tests.crash.campaign $(ARGS)

fuzz: .venv/dev-installed
	$(BIN)/pytest tests/fuzz --numprocesses 2 --timeout 0 --hypothesis-profile long $(ARGS)

dialogs: .venv/dev-installed page
	$(BIN)/python -m tests.terminal.campaign $(ARGS)

bench: chromium agents
	$(BIN)/python -m tests.bench $(ARGS)

screenshots: chromium page
	$(BIN)/python -m tests.support.screenshots

# Pins the versions that are installed now.
constraints: .venv/dev-installed
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Établi needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# uv takes seconds where pip takes minutes. It does not read pip's settings, so pip is the way out.
# A build taken from its cache would skip the hook that makes .ns.
install = { $(BIN)/pip install --quiet --constraint constraints.txt uv \
	&& $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt \
		--reinstall-package etabli --editable $(1); } \
	|| $(BIN)/pip install --quiet --constraint constraints.txt --editable $(1)

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the Python packages in .venv"; $(call install,.)
	@touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the Python packages in .venv"; $(call install,'.[dev]')
	@touch $@ .venv/installed

web/node_modules/.package-lock.json: web/package-lock.json
	@command -v npm > /dev/null || { echo "Building the page needs Node.js 20.19 or later, with npm." >&2; exit 1; }
	cd web && npm ci --no-audit --no-fund

web/dist/index.html: web/node_modules/.package-lock.json $(PAGE_SOURCES)
	cd web && npm run --silent build -- --logLevel warn
