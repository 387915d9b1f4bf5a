"""A test that lacks a program is skipped, unless the run forbids skips."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

NEEDS_A_PROGRAM = "def test_it(program):\n    program('no-such-program')\n"
NEEDS_A_MODULE = "import pytest\npytest.importorskip('no_such_module')\n"


@pytest.mark.parametrize("options", [[], ["--no-skips"]])
def test_a_skip_gives_its_reason_and_fails_only_where_it_is_forbidden(
    tmp_path, options, monkeypatch
):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    (tmp_path / "test_program.py").write_text(NEEDS_A_PROGRAM)
    (tmp_path / "test_module.py").write_text(NEEDS_A_MODULE)
    command = [sys.executable, "-m", "pytest", "-ra", "--continue-on-collection-errors"]
    command += ["--disable-plugin-autoload", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert ("1 failed, 1 error" if options else "2 skipped") in done.stdout, done.stdout
    assert "no-such-program is not installed" in done.stdout and "no_such_module" in done.stdout
