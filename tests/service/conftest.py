import os
import signal
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress

import httpx
import pytest
from websockets.sync.client import connect

from tests.storage.postgres import location, new_postgres_database  # noqa: F401

TOKEN = "the-operators-own-token"
FRIEND = "http://friend.test"
WITH_LIMITS = """from playsense.cli.app import main
from playsense.storage import database
from playsense.service import settings
{}
main()"""


class Server:
    """The real command, on a free port of loopback."""

    def __init__(self, database, *options, token=None, limits=None):
        program = ["-c", WITH_LIMITS.format(limits)] if limits else ["-m", "playsense"]
        command = [sys.executable, *program, "serve", "--port", "0", "--database", database]
        self.database, self.token = database, token
        self.process = subprocess.Popen(
            [*command, *options],
            env=os.environ | ({"PLAYSENSE_TOKEN": token} if token else {}),
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.url = self.process.stdout.readline().split()[3]
        self.http = self.client(token)

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=300, trust_env=False)

    def socket(self, path, **options):
        return connect(self.url.replace("http", "ws") + path, proxy=None, **options)

    def wait_for(self, **wanted):
        deadline = time.monotonic() + 600
        while not wanted.items() <= self.http.get("/v1/status").json().items():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def kill(self):
        if os.name == "posix":
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        else:  # Windows has no process groups to kill
            self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@contextmanager
def serving(database, *options, **named):
    server = Server(database, *options, **named)
    try:
        server.wait_for(ready=True)
        yield server
    finally:
        server.kill()


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    """The default settings."""
    with serving(str(tmp_path_factory.mktemp("plain") / "p.db")) as server:
        yield server


@pytest.fixture(scope="session")
def two_workers(new_postgres_database):  # noqa: F811
    with serving(new_postgres_database(), "--workers", "2") as server:
        yield server


@pytest.fixture(params=["plain", "two_workers"])
def server(request):
    """SQLite with one worker, and PostgreSQL with two."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def guarded(tmp_path_factory):
    options = "--allow-origin", FRIEND, "--allow-host", "school.test", "--live-matches", "2"
    with serving(str(tmp_path_factory.mktemp("guarded") / "p.db"), *options, token=TOKEN) as server:
        yield server


@pytest.fixture
def player():
    return uuid.uuid4().hex


@pytest.fixture
def page(browser, player):
    """A page that must raise no error, and load nothing from elsewhere."""
    page, errors, addresses = browser.new_page(viewport={"width": 1100, "height": 700}), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: addresses.append(request.url))
    page.add_init_script(f"sessionStorage.player ??= '{player}'")
    yield page
    page.close()
    assert errors == []
    assert all(address.startswith("http://127.0.0.1:") for address in addresses)
