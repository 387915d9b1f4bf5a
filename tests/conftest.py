import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def _fail_if_skipped(report, config):
    if config.getoption("--no-skips") and report.skipped and not hasattr(report, "wasxfail"):
        _, _, reason = report.longrepr
        report.outcome, report.longrepr = "failed", f"{reason}, and --no-skips forbids that"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


@pytest.fixture(scope="session")
def program():
    """Give the path of a program that is not Python's, or skip the test.

    `.ci/run` installs each of them, and allows no skips.
    """
    # Debian keeps these off the PATH.
    postgres = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [*os.get_exec_path(), "/usr/games", *map(str, postgres)]

    def find(name):
        if not (path := shutil.which(name, path=os.pathsep.join(folders))):
            pytest.skip(f"{name} is not installed")
        return path

    return find


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """No test reads or writes the calibrations and profiles of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLAYSENSE_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def reference_data():
    """The folder of recorded rounds and published tables, which is not part of the project."""
    folder = os.environ.get("PLAYSENSE_REFERENCE_DATA")
    if not folder:
        pytest.skip("PLAYSENSE_REFERENCE_DATA does not name the folder of reference data")
    return Path(folder).resolve()


@pytest.fixture(scope="module")
def browser(program):
    chromium = program("chromium")
    expect.set_options(timeout=30_000)
    quiet = "background-networking", "component-update", "sync", "quic"
    with sync_playwright() as playwright:
        arguments = [f"--disable-{feature}" for feature in quiet]
        yield playwright.chromium.launch(executable_path=chromium, args=arguments)


@pytest.fixture(scope="session")
def cli():
    """Run the real command, and check its exit code."""

    def run(*arguments, code=0, timeout=300, **options):
        command = [sys.executable, "-m", "playsense", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
