PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

.PHONY: run test test-lowest lint bench

run: .venv/installed
	$(BIN)/playsense serve

test: .venv/installed-test
	$(ONE_THREAD) $(BIN)/pytest -n auto --dist worksteal $(TESTS)

# It has a cache of its own, or each Numba would overwrite the other's machine code. uv installs no
# bytecode, so Python must be free to write it.
test-lowest: $(LOWEST)/installed
	$(ONE_THREAD) NUMBA_CACHE_DIR="$(CURDIR)/$(LOWEST)/cache" PYTHONDONTWRITEBYTECODE= \
		$(LOWEST)/bin/pytest -n auto $(TESTS)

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
