"""However a match ends, it reaches the record."""

import json
import sqlite3
import time
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest

import playsense
from playsense import Key
from playsense.profiles.store import Store
from playsense.service import open_matches
from playsense.service.open_matches import OpenMatches, turn_game
from playsense.storage import schema
from tests.service.conftest import serving
from tests.service.test_sockets import live, receive, send


@contextmanager
def fighting(server, player, seconds=60, frames=5):
    with server.socket(live(player)) as socket:
        send(socket, seconds=seconds)
        game = receive(socket)["game"]
        for _ in range(frames):
            send(socket, keys=[Key.A])
            receive(socket)
        yield socket, f"/v1/games/{game}/players/{player}"


def last_words(socket):
    while (message := receive(socket))["type"] == "frame":
        send(socket)
    return message


def counts(server, address):
    rated = server.http.get(f"{address}/rating").json()
    return rated["matches"], rated["left"]


def test_a_lost_connection_in_a_level_arena_match_is_noted_and_costs_nothing(plain, player):
    with fighting(plain, player) as (socket, address):
        before = plain.http.get(f"{address}/rating").json()["rating"]
        socket.close_socket()
    plain.wait_for(live_matches=0)
    assert counts(plain, address) == (0, 1)
    assert plain.http.get(f"{address}/rating").json()["rating"] == before


def test_resigning_in_the_arena_is_a_loss(plain, player):
    with fighting(plain, player) as (socket, address):
        send(socket, resign=True)
        assert last_words(socket)["report"]["result"] == 0
    assert counts(plain, address) == (1, 0)


def test_an_arena_match_does_not_bring_back_a_player_erased_without_tokens(plain, player):
    with fighting(plain, player, seconds=1) as (socket, _):
        plain.http.delete(f"/v1/players/{player}")
        assert "erased" in last_words(socket)["detail"]
    assert plain.http.get(f"/v1/players/{player}").json()["games"] == {}


def test_arena_matches_outlive_a_busy_database_a_kill_and_a_shutdown(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYSENSE_HOME", str(tmp_path))
    file, limits = str(tmp_path / "p.db"), "database.TIMEOUT = 0.3"

    def await_file():
        deadline = time.monotonic() + 60
        while not [*tmp_path.glob("unsaved/*/[!.]*.json")]:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    with closing(sqlite3.connect(file)) as other, serving(file, limits=limits) as server:
        for player in "waits", "killed":
            with fighting(server, player) as (socket, _):
                other.execute("BEGIN IMMEDIATE")
                send(socket, resign=True)
                await_file()
                if player == "waits":
                    other.rollback()
                    assert last_words(socket)["report"]["matches"] == 1
                else:
                    server.kill()
    with serving(file) as server, fighting(server, "stopped"):
        server.process.terminate()
        server.process.wait(60)
    with Store(file) as store:
        skills = [store.profile("arena", it).skill for it in ("waits", "killed", "stopped")]
    assert [(it.matches, it.left) for it in skills] == [(1, 0), (1, 0), (0, 1)]
    assert not [*tmp_path.glob("unsaved/*/*")]


def test_resigning_at_connect_four_is_one_loss(server, player):
    address = f"/v1/games/connect-four/players/{player}"
    for _ in range(2):  # a match in which the player never moved is not one that they left
        match = server.http.post(f"{address}/matches", json={"simulations": 50}).json()
    resigned = [server.http.post(f"{address}/matches/{match['id']}/resign").json() for _ in "12"]
    assert resigned[0] == resigned[1] and resigned[0]["report"]["result"] == 0
    server.http.post(f"{address}/matches", json={"simulations": 50})
    assert counts(server, address) == (1, 0)


@pytest.mark.parametrize("how", ["replaced", "expired"])
def test_a_lost_game_that_is_left_is_a_loss(tmp_path, monkeypatch, how):
    game = turn_game("connect-four")
    monkeypatch.setattr(open_matches, "LIFETIME", timedelta(days=-1 if how == "expired" else 1))
    with Store(tmp_path / "p.db") as store:
        matches = OpenMatches(store)
        found = matches.start(game, "p", "opponent", simulations=2000, strength=1, seed=0)
        while found.match.outlook() > -0.6:
            move = [0, 6][len(found.played) % 2]
            found = matches.play(game, "p", found.id, len(found.played), move)
        restarted = OpenMatches(store)
        assert restarted.expire_one() == (how == "expired") and not restarted.expire_one()
        restarted.start(game, "p", "player", simulations=50)
        assert [(it.result, it.left) for it in store.curve("connect-four", "p")] == [(0, True)]


def test_a_board_stands_when_the_opponent_would_now_reply_otherwise(tmp_path):
    game = turn_game("connect-four")
    with Store(tmp_path / "p.db") as store:
        found = OpenMatches(store).start(game, "p", "opponent", simulations=50, seed=0)
        while not found.match.over:
            before, turn = list(found.match.board.moves), len(found.played)
            found = OpenMatches(store).play(game, "p", found.id, turn, found.match.legal_moves()[0])
            assert found.match.board.moves[: len(before)] == before
            other = json.dumps(playsense.Opponent(game, simulations=50, seed=turn + 1).to_json())
            with store.database.writing() as connection:
                connection.execute(schema.open_matches.update().values(opponent=other))
        again = OpenMatches(store).find(game, "p", found.id)
        assert again.match.report().result == found.match.result
        assert len(store.curve("connect-four", "p")) == 1


def test_scored_matches_are_left_resigned_and_shown_in_the_class(server, player):
    address, ids = f"/v1/games/g/players/{player}", iter(range(99))

    def post(route, **fields):
        sent = server.http.post(f"{address}/{route}", json={"event_id": str(next(ids))} | fields)
        return sent.raise_for_status().json()

    post("moves", match="lost", scores={"a": 0.9})
    assert post("moves", match="level", scores={"a": 0.0})["left_match"]["result"] == 0
    assert post("leave")["evidence"]["result"] is None
    post("moves", match="given up", scores={"a": 0.0})
    assert post("resign")["evidence"]["result"] == 0
    assert counts(server, address) == (2, 2)
    with Store(server.database) as store:
        assert store.profile("g", player, replay=True).state() == store.profile("g", player).state()

    own_class = f"/v1/classes/{player}"
    server.http.put(own_class, json={"game": "g"})
    server.http.put(f"{own_class}/learners/{player}", json={})
    overview = server.http.get(own_class).json()
    assert [(it["matches"], it["left"]) for it in overview["learners"] + overview["groups"]] == [
        (2, 2)
    ] * 2
    assert server.http.get(f"{own_class}/groups.csv").text.split()[-1].endswith(f",2,{player}")
    lines = server.http.get(f"{own_class}/curves.csv").text.split()
    assert [line.split(",")[-3] for line in lines] == ["left", "1", "1", "0"]


def test_an_open_interval_is_null_everywhere_and_survives_an_export(server, player):
    address = f"/v1/games/g/players/{player}"
    for match in range(30):
        server.http.post(f"{address}/moves", json={"event_id": f"m{match}", "scores": {"a": 0}})
        finish = {"event_id": f"f{match}", "result": 1}
        answer = server.http.post(f"{address}/finish", json=finish).json()
    assert answer["rating"]["high"] is None and answer["out_of_reach"] == "too strong"
    exported = server.http.get(f"/v1/players/{player}/export").text
    server.http.delete(f"/v1/players/{player}")
    server.http.post("/v1/import", json=json.loads(exported)).raise_for_status()
    assert server.http.post(f"{address}/finish", json=finish).json()["rating"] == answer["rating"]
    read = [server.http.get(f"{address}/{it}").json() for it in ("rating", "mastery", "history")]
    assert [it["rating"] for it in (*read[:2], read[2]["matches"][-1])] == [answer["rating"]] * 3
