"""A start from files, or on a system, in a bad state."""

import json
import os
import time
from pathlib import Path

import pytest

from playsense.service import app, running
from tests.service.conftest import Server

# The compiled code fails for as long as a file is there.
BREAKABLE = """import pathlib
from playsense.service import warming
from playsense.taste.taste import Taste
def unless_broken(*_, **__):
    if pathlib.Path({flag!r}).exists():
        raise OSError("No space left on device")
warming._warm = Taste.observe = unless_broken
warming._FIRST_PAUSE = warming._LONGEST_PAUSE = 0.2"""


@pytest.mark.parametrize("content", ["", " \r\n", "\ufeff"])
def test_an_empty_token_file_gets_a_new_private_token(tmp_path, monkeypatch, content):
    monkeypatch.setenv("PLAYSENSE_HOME", str(tmp_path))
    (tmp_path / "token").write_text(content, encoding="utf-8")
    first, second = (running.settings_for("::1", tokens=True, hosts=[], origins=[]) for _ in "12")
    assert first.token == second.token and len(first.token) == 40
    if os.name == "posix":  # on Windows the user's data folder is what is private
        assert (tmp_path / "token").stat().st_mode & 0o077 == 0


def test_a_failed_warm_up_is_told_and_tried_again(tmp_path):
    (flag := tmp_path / "broken").touch()
    server = Server(str(tmp_path / "p.db"), limits=BREAKABLE.format(flag=str(flag)))
    route, choice = "/v1/games/g/players/p/choices", {"event_id": "1", "offered": []}
    try:
        deadline = time.monotonic() + 60
        while not (status := server.http.get("/v1/status").json())["problem"]:
            assert time.monotonic() < deadline and not status["ready"]
        assert not status["ready"] and "OSError" in status["problem"]
        with server.client() as http:
            refusal = http.post(route, json=choice)
        assert (refusal.status_code, refusal.json()["detail"]) == (503, status["problem"])
        with server.socket("/v1/games/arena/players/p/live") as arena:
            arena.send("{}")
            assert json.loads([*(arena.recv(60) for _ in "12")][1])["detail"] == status["problem"]
        flag.unlink()
        server.wait_for(ready=True, problem=None)
        assert server.http.post(route, json=choice).status_code == 200
    finally:
        server.kill()


def test_a_clients_first_choices_and_offers_wait_for_no_compile(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    no_background = "from playsense.service import warming\nwarming.WarmUp._run = lambda _: None"
    server = Server(str(tmp_path / "p.db"), limits=no_background)
    try:
        compiled = set(tmp_path.rglob("*.nbc"))
        offer = {"event_id": "1", "offered": ["a", "b"]}
        for route, body in ("probes", offer), ("choices", offer | {"event_id": "2", "chosen": "a"}):
            server.http.post(f"/v1/games/g/players/p/{route}", json=body).raise_for_status()
        assert compiled and compiled == set(tmp_path.rglob("*.nbc"))
        server.http.put("/v1/games/g/content", json={"items": {"a": ["x"], "b": ["y"]}})
        compiled = set(tmp_path.rglob("*.nbc"))
        pick = offer | {"event_id": "3", "chosen": "a"}
        server.http.post("/v1/games/g/players/p/picks", json=pick).raise_for_status()
        server.http.get("/v1/games/g/players/p/offer").raise_for_status()
        assert compiled == set(tmp_path.rglob("*.nbc"))
    finally:
        server.kill()


def test_every_file_served_has_its_media_type_whatever_the_system_says(tmp_path):
    suffixes = {it.suffix for it in Path(app.__file__).with_name("pages").rglob("*.*")}
    assert suffixes <= app.MEDIA_TYPES.keys()
    wrong = f"import mimetypes\nfor it in {suffixes}: mimetypes.add_type('text/plain', it)"
    server = Server(str(tmp_path / "p.db"), limits=wrong)
    try:
        for file in "class.html", "class/class.css", "class/class.js", "shared/icon.svg":
            sent = server.http.get(f"/{file}").headers["content-type"]
            assert sent.startswith(app.MEDIA_TYPES[Path(file).suffix])
    finally:
        server.kill()
