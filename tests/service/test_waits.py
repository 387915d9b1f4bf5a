"""No wait for a client, the database or the compiler is endless."""

import asyncio
import json
import socket
import sqlite3
import struct
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

from playsense.profiles.profile import Profile
from playsense.profiles.store import Store, new_event
from playsense.profiles.writing import Entry
from playsense.service.recorder import Recorder
from tests.service.conftest import Server, serving

CHOICE = {"event_id": "1", "offered": ["a"], "chosen": "a"}
BODY = json.dumps(CHOICE).encode()
STATUS = b"GET /v1/status HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    limits = "settings.CLIENT_TIMEOUT = settings.SEND_TIMEOUT = database.TIMEOUT = 1"
    with serving(str(tmp_path_factory.mktemp("hasty") / "p.db"), limits=limits) as server:
        yield server


@pytest.fixture
def line(hasty):
    with socket.create_connection(("127.0.0.1", hasty.http.base_url.port), timeout=9) as opened:
        yield opened


def head(path, length):
    fields = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {length}"
    return f"POST {path} HTTP/1.1\r\n{fields}\r\n\r\n".encode()


def until_closed(line):
    return b"".join(iter(lambda: line.recv(10_000), b""))


@pytest.mark.parametrize("sent", [b"", STATUS[:-2], STATUS + STATUS[:5]])
def test_a_connection_without_a_whole_request_is_closed(line, sent):
    answered, _, rest = sent.rpartition(b"\r\n\r\n")
    if answered:
        line.sendall(STATUS)
        assert b"200 OK" in line.recv(10_000)
    line.sendall(rest)
    assert b"HTTP" not in until_closed(line)


def test_connections_that_are_dropped_or_too_many_do_not_stop_the_service(tmp_path):
    server = Server(str(tmp_path / "p.db"), limits="settings.MOST_CONNECTIONS = 2")

    def status():
        line = stack.enter_context(socket.create_connection(address, timeout=60))
        with suppress(ConnectionError):
            line.sendall(STATUS)
            return line.recv(12)

    with ExitStack() as stack:
        stack.callback(server.kill)
        address = "127.0.0.1", server.http.base_url.port
        with socket.create_connection(address) as dropped:
            at_once = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
            dropped.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
        answers = [status() for _ in range(4)]
        assert answers[0] == b"HTTP/1.1 200" and answers.count(answers[0]) == 2


@pytest.mark.parametrize("route", ["games/g/players/{}/choices", "games/g/choices", "import"])
@pytest.mark.parametrize("sent", [b"", BODY[:-1]])
def test_a_body_that_stops_is_refused(hasty, line, player, route, sent):
    line.sendall(head("/v1/" + route.format(player), len(BODY)) + sent)
    answer = until_closed(line)
    assert answer.startswith(b"HTTP/1.1 408") and b"The body stopped" in answer
    assert hasty.http.get(f"/v1/players/{player}").json()["games"] == {}


@pytest.mark.parametrize(("piece", "status"), [(b" ", b"408"), (b" " * 1000, b"200")])
def test_a_slow_body_is_taken_and_a_trickle_is_not(line, player, piece, status):
    line.sendall(head(f"/v1/games/g/players/{player}/choices", 8 * len(piece) + len(BODY)))
    line.settimeout(0.25)
    for part in [piece] * 8 + [BODY]:
        line.sendall(part)
        try:
            line.recv(1, socket.MSG_PEEK)
            break
        except TimeoutError:
            pass
    line.settimeout(9)
    assert line.recv(10_000).split()[1] == status


@pytest.mark.skipif(sys.platform != "linux", reason="it rests on TCP_USER_TIMEOUT")
def test_a_client_that_reads_nothing_is_dropped(hasty, line):
    def connected():
        held = psutil.Process(hasty.process.pid).net_connections()
        return line.getsockname() in [it.raddr for it in held]

    line.sendall(STATUS)
    assert line.recv(1) and connected()
    line.sendall(STATUS.replace(b"/v1/status", b"/openapi.json") * 300)
    deadline = time.monotonic() + 20
    while connected():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_events_that_wait_for_a_locked_database_get_503_and_can_be_sent_again(hasty, player):
    def send(number):
        with hasty.client() as http:
            body = CHOICE | {"event_id": str(number)}
            return http.post(f"/v1/games/g/players/{player}/choices", json=body)

    with closing(sqlite3.connect(hasty.database)) as other, ThreadPoolExecutor(4) as clients:
        other.execute("BEGIN IMMEDIATE")
        refusals = [*clients.map(send, range(4))]
    assert {(it.status_code, it.headers["Retry-After"]) for it in refusals} == {(503, "1")}
    assert [send(number).json()["duplicate"] for number in range(4)] == [False] * 4


def test_a_compile_that_takes_too_long_is_stopped_and_explained(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    server = Server(str(tmp_path / "p.db"), limits="settings.COMPILE_TIMEOUT = 0.2")
    try:
        with server.socket("/v1/games/arena/players/p/live") as arena:
            arena.send("{}")
            assert json.loads(arena.recv(60))["type"] == "warming"
            assert "still being compiled" in json.loads(arena.recv(60))["detail"]
        deadline = time.monotonic() + 60
        while "The compiler was stopped" not in capfd.readouterr().err:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert not psutil.Process(server.process.pid).children()
    finally:
        server.kill()


def test_no_one_waits_for_a_learners_batch(tmp_path, monkeypatch):
    begun, others_done, apply = threading.Event(), threading.Event(), Profile.apply

    def slowly(profile, *arguments):
        if profile.player == "learner":
            begun.set()
            assert others_done.wait(30)
        return apply(profile, *arguments)

    def batch(player, count):
        return [Entry("g", player, new_event("choice", offered=["a"])) for _ in range(count)]

    async def send_all(recorder):
        slow = [recorder.record(batch("learner", count), "learner") for count in (2, 1)]
        slow = asyncio.gather(*slow)
        await asyncio.to_thread(begun.wait, 30)
        await recorder.record(batch("p", 1))
        await recorder.record(batch("q", 2), "q")
        others_done.set()
        await slow

    monkeypatch.setattr(Profile, "apply", slowly)
    with Store(tmp_path / "p.db") as store, closing(Recorder(store.writer)) as recorder:
        asyncio.run(send_all(recorder))
        assert [store.games(it)["g"] for it in ("learner", "p", "q")] == [3, 1, 2]
