"""The real service, a relay that puts faults in front of it, and a site on another origin."""

import functools
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest

TOKEN = "the-operators-token"


class Server(ThreadingHTTPServer):
    """Holds a port on loopback, and refuses connections until `start`."""

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler, bind_and_activate=False)
        self.server_bind()
        self.url, self.started = f"http://127.0.0.1:{self.server_port}", False

    def start(self):
        if not self.started:
            self.started = True
            self.server_activate()
            threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        if self.started:
            self.shutdown()
        self.server_close()


class Site(SimpleHTTPRequestHandler):
    """Serves the ES module. Any request under /wake starts the relay."""

    def do_GET(self):
        if self.path.startswith("/wake"):
            self.server.relay.start()
        super().do_GET()


class Relay(BaseHTTPRequestHandler):
    """Passes requests on. Each but a preflight suffers the next of the server's `faults`."""

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        faults = self.server.faults
        fault = faults.pop(0) if faults and self.command != "OPTIONS" else None
        if self.command == "POST":
            self.server.event_ids.append(json.loads(body).get("event_id"))
        if fault in ("busy", "not json"):
            origin = {"Access-Control-Allow-Origin": self.headers.get("Origin", "*")}
            answer = httpx.Response(503 if fault == "busy" else 200, text="<p>", headers=origin)
        else:
            headers = {name: value for name, value in self.headers.items() if name != "Host"}
            answer = self.server.client.request(
                self.command, self.path, content=body, headers=headers
            )
        if fault == "hang":
            self.rfile.read()  # until the client gives up
        elif fault != "lose the answer":
            self.send_response_only(answer.status_code)
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(answer.content)

    do_GET = do_POST = do_OPTIONS = relay  # noqa: N815


@pytest.fixture(scope="session")
def clients():
    return Path(__file__).parents[2] / "clients"


@pytest.fixture(scope="session")
def site(clients, tmp_path_factory):
    folder = shutil.copytree(clients / "js", tmp_path_factory.mktemp("site") / "js")
    (folder / "blank.html").write_text("<!doctype html><title>A game</title>")
    with Server(functools.partial(Site, directory=folder)) as server:
        server.folder = folder
        server.start()
        yield server


@pytest.fixture(scope="session")
def service(site, tmp_path_factory):
    """An HTTP client of the real service, which allows the site's origin and requires a token."""
    database = tmp_path_factory.mktemp("service") / "profiles.db"
    options = ["--port", "0", "--database", database, "--allow-origin", site.url]
    with subprocess.Popen(
        [sys.executable, "-m", "playsense", "serve", *options],
        env=os.environ | {"PLAYSENSE_TOKEN": TOKEN},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
            signed = {"Authorization": f"Bearer {TOKEN}"}
            with httpx.Client(base_url=url, headers=signed, timeout=120, trust_env=False) as client:
                deadline = time.monotonic() + 600
                while not client.get("/v1/status").json()["ready"]:
                    assert time.monotonic() < deadline
                    time.sleep(0.3)
                client.url, client.token = url, TOKEN
                yield client
        finally:
            process.kill()


@pytest.fixture
def relay(service, site):
    with Server(Relay) as server, httpx.Client(base_url=service.url, trust_env=False) as client:
        server.client, server.faults, server.event_ids = client, [], []
        site.relay = server
        yield server


@pytest.fixture
def player():
    """An id that must be escaped in an address."""
    return f"Zoë #1? {uuid.uuid4()}"


@pytest.fixture
def recorded(service, player):
    def events(game="test", who=player):
        exported = service.get(f"/v1/games/{game}/players/{quote(who)}/export")
        return exported.json()["events"] if exported.is_success else []

    return events


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors


@pytest.fixture(params=["node", "chromium"])
def run(request, program, site, service, player):
    """Run the body of an async function that has `client` and `refusals`, and return its value."""

    def script(module, body, options):
        options = {"url": service.url, "token": service.token, "timeout": 20} | options
        options |= {"game": "test", "player": player}
        return f"""(async () => {{
            const {{ Outbox, Playsense }} = await import({json.dumps(module)});
            const refusals = [], options = {json.dumps(options)};
            const client = new Playsense({{ ...options, onRefusal: (it) => refusals.push(it) }});
            {body}
        }})()"""

    def in_node(body, **options):
        code = script((site.folder / "playsense.js").as_uri(), body, options)
        printed = f"{code}.then((value) => console.log(JSON.stringify(value)))"
        done = subprocess.run(
            [program("node"), "-e", printed], capture_output=True, text=True, timeout=60
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def in_chromium(body, **options):
        page = request.getfixturevalue("page")
        page.goto(f"{site.url}/blank.html")
        return page.evaluate(script(f"{site.url}/playsense.js", body, options))

    return in_node if request.param == "node" else in_chromium
