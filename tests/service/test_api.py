import itertools
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from playsense.profiles.store import Store
from tests.service.conftest import Server

KINDS = ["look", "talk", "read"]


def choice(event_id, chosen="talk"):
    return {"event_id": str(event_id), "offered": KINDS, "chosen": chosen}


@pytest.fixture
def api(server, player):
    """Calls about one new player, which must get the given status."""
    ids = itertools.count()

    def call(route, body=None, *, status=200, game="g", **fields):
        if fields:
            body = {"event_id": f"e{next(ids)}", **fields}
        address = f"/v1/games/{game}/players/{player}{route}"
        response = server.http.request("GET" if body is None else "POST", address, json=body)
        assert response.status_code == status, response.text
        return response.json()

    return call


def test_choices_become_taste_recommendations_and_a_shift(api):
    assert api("/taste")["estimate"] == {} and api("/recommendation")["kind"] is None
    assert api("/probes", offered=["look"], kinds=KINDS)["kind"] in ("talk", "read")
    assert api("/choices", choice("one")) == {"event_id": "one", "duplicate": False, "shift": None}
    assert api("/choices", choice("one"))["duplicate"]
    api("/choices", choice("one", "read"), status=409)
    api("/choices", offered=[], chosen=None)
    batch = [choice(turn, "talk" if turn < 60 else "read") for turn in range(120)]
    answers = api("/choices/batch", {"choices": batch})["answers"]
    taste = api("/taste")
    assert taste["shifts"] == [it["shift"] for it in answers if it["shift"]] != []
    assert taste["turns"] == 122 and taste["estimate"]["read"]["mean"] > 0.5
    assert api("/recommendation?among=read&among=unseen&count=3")["kind"] == "read"
    prediction = api("/prediction?offered=read&offered=look")
    assert sum(prediction["chances"].values()) + prediction["nothing"] == pytest.approx(1)
    assert api("/taste") == taste


def test_a_batch_for_many_players_is_taken_whole_or_not_at_all(server, player, api):
    batch = [choice(1) | {"player": player}, choice(1, "unoffered") | {"player": player + "2"}]
    refusal = server.http.post("/v1/games/g/choices", json={"choices": batch})
    assert refusal.status_code == 422 and "Event 2 of 2" in refusal.json()["detail"]
    assert api("/export")["events"] == []
    server.http.post("/v1/games/g/choices", json={"choices": batch[:1]}).raise_for_status()
    assert api("/choices", choice(1))["duplicate"]


def test_scored_moves_get_harder_for_a_winner(api):
    scores, picks = {"best": 0.5, "fair": 0.0, "worst": -0.5}, []
    for match in range(6):
        picks = [api("/moves", match=str(match), scores=scores)["move"] for _ in range(5)]
        finished = api("/finish", result=1.0)
    assert picks == ["best"] * 5
    assert api("/rating")["rating"] == finished["rating"]
    curve = [match["rating"]["elo"] for match in api("/history")["matches"]]
    assert curve == sorted(curve) and len(curve) == 6
    assert api("/mastery?goal=500")["progress"] == "mastered"
    assert api("/mastery?goal=5000")["progress"] == "too early to tell"


def test_results_move_the_level_and_floats_count_as_whole_numbers(api):
    api("/difficulty", status=404)
    span = {"easiest": 1.0, "hardest": 20.0}
    level = first = api("/difficulty", levels=span)["next"]
    for _ in range(4):
        level = api("/results", level=float(level), result=1.0)["next"]
    assert isinstance(level, int) and level > first
    assert api("/difficulty", levels=span)["next"] == api("/difficulty")["next"] == level


def test_a_match_of_connect_four_is_played_and_kept_once(api):
    match = api("/matches", {"first": "opponent", "simulations": 100}, game="connect-four")
    moves = f"/matches/{match['id']}/moves"
    api(moves, {"turn": 0, "move": 7}, game="connect-four", status=422)
    api(moves, {"turn": 1, "move": 0}, game="connect-four", status=409)
    while not match["report"]:
        move = {"turn": match["turn"], "move": match["legal"][0]}
        match = api(moves, move, game="connect-four")
        assert api(moves, move, game="connect-four") == match
    rated = api("/rating", game="connect-four")
    assert (rated["matches"], rated["rating"]) == (1, match["report"]["rating"])
    api("/matches", {}, game="connect-four")
    api(f"/matches/{match['id']}", game="connect-four", status=404)


def test_a_player_is_exported_erased_and_imported(server, player, api):
    api("/choices", choice(1))
    exported = server.http.get(f"/v1/players/{player}/export").json()
    assert server.http.delete(f"/v1/players/{player}").json() == {"deleted": True}
    assert api("/export")["events"] == []
    assert server.http.post("/v1/import", json=exported).json() == {"new_events": 1}
    assert api("/export")["events"] == exported["records"][0]["events"]


def test_a_large_export_comes_whole(server, player, api):
    ids = [f"{number:090}" for number in range(5000)]
    for start in range(0, len(ids), 1000):
        api("/choices/batch", {"choices": [*map(choice, ids[start : start + 1000])]})
    answer = server.http.get(f"/v1/players/{player}/export")
    assert int(answer.headers["content-length"]) == len(answer.content) > 1_200_000
    assert [event["event_id"] for event in answer.json()["records"][0]["events"]] == ids


def test_many_clients_writing_to_one_player_give_what_the_record_replays_to(server, player):
    def write(client):
        with server.client() as http:
            for number in range(30):
                body = choice(f"{client // 2}-{number}", KINDS[(client // 2 + number) % 3])
                http.post(f"/v1/games/g/players/{player}/choices", json=body).raise_for_status()

    with ThreadPoolExecutor(12) as clients:
        list(clients.map(write, range(12)))
    with Store(server.database) as store:
        replayed = store.profile("g", player, replay=True)
        assert replayed.events == 6 * 30
        assert store.profile("g", player).state() == replayed.state()


def test_nothing_acknowledged_is_lost_or_doubled_by_a_kill(location):
    """benchmarks/service_kills.py does this twenty times."""
    sent, acknowledged, draw = [0] * 8, [0] * 8, random.Random(1)

    def write(server, client, enough, goal):
        with server.client() as http:
            while True:
                sent[client] = acknowledged[client] + 1
                try:
                    address = f"/v1/games/g/players/p{client}/choices"
                    http.post(address, json=choice(acknowledged[client])).raise_for_status()
                except httpx.TransportError:
                    return
                acknowledged[client] += 1
                if sum(acknowledged) >= goal:
                    enough.set()

    for _ in range(2):
        server, enough = Server(location), threading.Event()
        goal = sum(acknowledged) + draw.randrange(100, 300)
        with ThreadPoolExecutor(8) as clients:
            writing = [clients.submit(write, server, it, enough, goal) for it in range(8)]
            reached = enough.wait(300)
            server.kill()
        assert reached and not any(it.exception() for it in writing)
        with Store(location) as store:
            for client in range(8):
                kept = store.profile("g", f"p{client}")
                assert acknowledged[client] <= kept.events <= sent[client]
                assert kept.state() == store.profile("g", f"p{client}", replay=True).state()


def test_schemathesis_finds_no_server_error(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    command += ["--checks", checks, "--phases", "examples,fuzzing", "-n", "4", "--seed", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0 and "generated" in done.stdout, done.stdout[-4000:] + done.stderr
