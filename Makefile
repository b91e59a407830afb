PYTHON ?= python3
CORES ?= all
BIN := .venv/bin

.PHONY: run test lint bench findings reference

run: .venv/.installed
	$(BIN)/snakemake --cores $(CORES)

test: .venv/.installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# Rewrites the table in docs/speed.md. PARTS=granular measures one part and rewrites nothing.
bench: .venv/.installed .venv-peers/.installed
	$(BIN)/python -m benchmarks .venv-peers/bin/python $(PARTS)

# Runs the bundled studies, and rewrites the tables and figures of docs/findings.md.
findings: .venv/.installed
	$(BIN)/snakemake --cores $(CORES) papers
	$(BIN)/snakemake --cores $(CORES) suite
	$(BIN)/python -m tools.findings

# Rewrites the keys in docs/study-file.md from the schema.
reference: .venv/.installed
	$(BIN)/python -m tools.reference

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,slurm]'
	touch $@

.venv-peers/.installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	touch $@
