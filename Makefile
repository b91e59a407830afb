PYTHON ?= python3
CORES ?= all
LOWEST ?= .venv-lowest
IN_PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal
TESTS ?= $(IN_PARALLEL)
BIN := .venv/bin

# Snakemake stops before it reads the Snakefile if it cannot write its cache.
ifeq ($(shell test -d "$$HOME" && test -w "$$HOME" && echo writable),)
export XDG_CACHE_HOME ?= $(CURDIR)/.snakemake/cache
export MPLCONFIGDIR ?= $(XDG_CACHE_HOME)/matplotlib
endif

.PHONY: run test test-all lowest lint bench calibration findings reference rulegraph screenshot

run: .venv/.runnable
	$(BIN)/snakemake --cores $(CORES)

# The tests start hundreds of processes. Where Python saves no bytecode, each would compile the package again.
test: .venv/.installed
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest $(IN_PARALLEL) -m 'not slow'

# Adds SLURM, installations, the soak, the docs' walk-throughs and the other slow tests.
test-all: test
	$(BIN)/pytest $(IN_PARALLEL) -m slow

# Runs the tests with every dependency at its lower bound. TESTS=tests/stats runs only those.
# The extra slurm is left out, as its own bounds on NumPy and pandas would hide ours.
lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install --quiet --constraint constraints.txt uv build hatchling ipykernel nbclient openpyxl pytest pytest-xdist
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable '.[boosting,functions]'
	$(LOWEST)/bin/pytest -k 'not test_cluster and not mealpy' $(TESTS)

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
	$(BIN)/mkdocs build

# Rewrites the tables in docs/speed.md. PARTS=granular measures and rewrites one.
bench: .venv/.installed .venv-peers/.installed
	$(BIN)/python -m benchmarks .venv-peers/bin/python $(PARTS)

# Simulates studies whose truth is known, and rewrites the table in docs/findings.md.
calibration: .venv/.installed
	$(BIN)/python -m calibration

# Runs the bundled studies, and rewrites the tables and figures of docs/findings.md.
findings: .venv/.installed
	$(BIN)/snakemake --cores $(CORES) papers
	$(BIN)/snakemake --cores $(CORES) wide
	$(BIN)/snakemake --cores $(CORES) suite
	$(BIN)/python -m tools.findings

# Rewrites the generated parts of the reference pages from the code.
reference: .venv/.installed
	$(BIN)/python -m tools.reference

# Redraws the manual's graph of the rules. It needs Graphviz.
rulegraph: .venv/.runnable
	$(BIN)/snakemake --rulegraph -- results/papers/report.html | dot -Grankdir=LR -Tsvg >docs/figures/rulegraph.svg

# Photographs the default study's report for the README. It needs Chromium.
screenshot: run
	$(BIN)/python -m tools.screenshot results/default/report.html

.venv/.runnable: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[functions,slurm]'
	touch $@

# mealpy pins an old NumPy, so it stands apart, where only the test of its example looks.
.venv/.installed: .venv/.runnable
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,boosting,functions,slurm]'
	$(BIN)/pip install --quiet --no-deps --upgrade --target .venv/mealpy mealpy==3.0.3
	touch $@

.venv-peers/.installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	touch $@
