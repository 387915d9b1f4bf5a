PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
# The tests start hundreds of processes, which would each parse every module without bytecode.
TESTING := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=

.PHONY: run test test-lowest lint bench

run: .venv/installed
	$(BIN)/playsense serve

test: .venv/installed-test
	$(TESTING) $(BIN)/pytest -n auto --dist worksteal $(TESTS)

# It has a cache of its own, or each Numba would overwrite the other's machine code.
test-lowest: $(LOWEST)/installed
	$(TESTING) NUMBA_CACHE_DIR="$(CURDIR)/$(LOWEST)/cache" $(LOWEST)/bin/pytest -n auto $(TESTS)

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench
	for script in $(filter-out %_harness.py,$(wildcard benchmarks/*.py)); do \
		echo "== $$script"; PYTHONPATH=. $(BIN)/python $$script || exit; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

# pip cannot choose the lowest versions, and uv can.
$(LOWEST)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet "uv>=0.9"
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable ".[test]"
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
