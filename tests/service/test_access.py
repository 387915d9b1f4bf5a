import os
import re
import socket

import pytest
from websockets import InvalidStatus
from websockets.sync.client import connect

from playsense import InputError
from playsense.service.running import settings_for
from tests.service.conftest import FRIEND

CHOICE = {"event_id": "1", "offered": ["a"], "chosen": "a"}
OWN = "/v1/games/{game}/players/{player}"
LEARNERS_MAY = {
    *(f"GET {path}" for path in ("/v1/status", "/v1/arena", "/v1/players/{player}")),
    "GET /v1/players/{player}/export",
    *(f"GET {OWN}/{it}" for it in ("taste", "recommendation", "prediction", "difficulty")),
    *(f"GET {OWN}/{it}" for it in ("rating", "history", "mastery", "export", "matches/{match_id}")),
    *(f"GET {OWN}/{it}" for it in ("matches/latest", "reports", "reports/{match_id}")),
    *(f"POST {OWN}/{it}" for it in ("choices", "choices/batch", "probes", "kinds", "matches")),
    *(f"GET {OWN}/{it}" for it in ("next", "offer", "director")),
    *(f"POST {OWN}/picks", f"POST {OWN}/events", f"GET {OWN}/saves"),
    *(f"GET {OWN}/experiment", f"POST {OWN}/experiment/answers"),
    *(f"POST {OWN}/matches/{{match_id}}/{it}" for it in ("moves", "resign")),
}


def refused(server, http, status, player):
    """Try every route that the service describes, and return those that give this status."""
    paths = server.http.get("/openapi.json").json()["paths"]
    values = {"game": "g", "player": player, "class_id": "c", "match_id": "0" * 32}
    values |= {"name": "e", "table": "players"}
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    statuses = {
        it: http.request(*it.format(**values).split(), json={}).status_code for it in routes
    }
    return routes, {route for route in routes if statuses[route] == status}


def test_it_listens_on_loopback_by_default(plain):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+", plain.url)


def test_any_way_in_from_outside_turns_tokens_on(tmp_path, monkeypatch):
    def token(host, **options):
        return settings_for(host, **{"tokens": False, "hosts": [], "origins": []} | options).token

    monkeypatch.setenv("PLAYSENSE_HOME", str(tmp_path))
    assert token("127.0.0.1") is token("::1") is token("localhost") is None
    made = {token("0.0.0.0"), token(""), token("::"), token("127.0.0.1", hosts=["school.test"])}
    assert made == {(tmp_path / "token").read_text()}
    if os.name == "posix":
        assert (tmp_path / "token").stat().st_mode & 0o077 == 0
    with pytest.raises(InputError, match="An origin is like"):
        token("127.0.0.1", origins=["*"])
    for name in "school.test:8443", "https://school.test", "*":
        with pytest.raises(InputError, match="A host name is like"):
            token("127.0.0.1", hosts=[name])
    monkeypatch.setenv("PLAYSENSE_TOKEN", "")
    with pytest.raises(InputError, match="16 to 200"):
        token("0.0.0.0")


def test_a_strange_host_or_origin_is_refused(plain, guarded):
    def status(server, **headers):
        return server.http.get("/v1/status", headers=headers).status_code

    assert status(plain, Host="localhost:1") == status(plain, Origin=plain.url) == 200
    assert status(plain, Host="other.test") == status(plain, Host="127.0.0.1.other.test") == 400
    for origin in "http://other.test", "null", "http://127.0.0.1:1", FRIEND:
        assert status(plain, Origin=origin) == 403
    assert status(guarded, Host="school.test") == status(guarded, Origin=FRIEND) == 200
    assert status(guarded, Host="other.test") == 400


def test_a_websocket_is_checked_too(plain):
    path = "/v1/games/arena/players/p/live"
    with pytest.raises(InvalidStatus, match="403"):
        plain.socket(path, origin="http://other.test")
    own = socket.create_connection(("127.0.0.1", plain.http.base_url.port))
    with own, pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://other.test{path}", sock=own)


@pytest.mark.parametrize("token", [None, "not-a-token"])
def test_every_route_needs_a_token(guarded, token):
    routes, barred = refused(guarded, guarded.client(token), 401, "p")
    assert barred == routes


def test_a_learner_reaches_only_their_own_data_and_posts_no_result(guarded, player):
    old, new = (guarded.http.post(f"/v1/players/{player}/token").json()["token"] for _ in range(2))
    assert guarded.client(old).get("/v1/status").status_code == 401
    learner = guarded.client(new)
    routes, barred = refused(guarded, learner, 403, player)
    assert routes - barred == LEARNERS_MAY
    routes, barred = refused(guarded, learner, 403, "another")
    assert routes - barred == {"GET /v1/status", "GET /v1/arena"}
    matches = f"/v1/games/connect-four/players/{player}/matches"
    assert learner.post(matches, json={"simulations": 1}).status_code == 403


def test_a_learner_cannot_post_a_well_formed_result_or_anothers_choice(guarded, player):
    learner = guarded.client(guarded.http.post(f"/v1/players/{player}/token").json()["token"])
    assert learner.post("/v1/games/g/players/another/choices", json=CHOICE).status_code == 403
    for route, body in {
        "moves": {"scores": {"a": 0}},
        "finish": {"result": 1},
        "difficulty": {"levels": ["a", "b"]},
        "results": {"level": "a", "result": 1},
    }.items():
        address, body = f"/v1/games/g/players/{player}/{route}", body | {"event_id": route}
        assert learner.post(address, json=body).status_code == 403
        assert guarded.http.post(address, json=body).status_code == 200


def test_a_learner_cannot_take_the_id_of_the_games_event_or_of_their_own_match(guarded, player):
    learner = guarded.client(guarded.http.post(f"/v1/players/{player}/token").json()["token"])
    own = f"/v1/games/connect-four/players/{player}"
    match = learner.post(f"{own}/matches", json={}).json()
    learner.post(f"{own}/choices", json=CHOICE).raise_for_status()
    taken = {"choices": [CHOICE | {"event_id": f"match-{match['id']}"}]}
    learner.post(f"{own}/choices/batch", json=taken).raise_for_status()
    assert guarded.http.post(f"{own}/choices", json=CHOICE).json()["duplicate"] is False
    while not match["report"]:
        move = {"turn": match["turn"], "move": match["legal"][0]}
        match = learner.post(f"{own}/matches/{match['id']}/moves", json=move).json()
    events = guarded.http.get(f"{own}/export").json()["events"]
    assert [it["sender"] for it in events] == ["learner", "learner", "game", "game"]


def test_a_learner_starts_only_so_many_games(guarded, player):
    learner = guarded.client(guarded.http.post(f"/v1/players/{player}/token").json()["token"])
    *taken, refusal = (
        learner.post(f"/v1/games/g{it}/players/{player}/choices", json=CHOICE) for it in range(51)
    )
    assert {it.status_code for it in taken} == {200}
    assert refusal.status_code == 403 and "records in 50 games" in refusal.json()["detail"]


def test_a_learner_who_asks_too_often_is_slowed_and_no_one_else(guarded, player):
    learner = guarded.client(guarded.http.post(f"/v1/players/{player}/token").json()["token"])
    answers = (learner.get("/v1/status") for _ in range(2000))
    refusal = next(answer for answer in answers if answer.status_code != 200)
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "1")
    assert guarded.http.get("/v1/status").status_code == 200


def test_a_learners_batches_count_toward_their_rate(guarded, player):
    learner = guarded.client(guarded.http.post(f"/v1/players/{player}/token").json()["token"])
    address, batch = f"/v1/games/g/players/{player}/choices/batch", {"choices": [CHOICE] * 1000}
    statuses = [learner.post(address, json=batch).status_code for _ in range(5)]
    assert statuses[0] == 200 and 429 in statuses


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("choices", {"content": b" " * 1_000_001}, 413),
        ("choices/batch", {"json": {"choices": [CHOICE] * 1001}}, 422),
        ("choices", {"json": CHOICE | {"offered": ["a"] * 1001}}, 422),
        ("choices", {"json": CHOICE | {"event_id": "x" * 129}}, 422),
        ("matches", {"json": {"simulations": 200_001}}, 422),
        ("choices", {"content": b"[" * 100_000}, 400),
        (
            "choices",
            {"content": rb'{"event_id": "\ud800", "offered": ["\ud800"], "\ud800": 1}'},
            422,
        ),
        ("choices", {"content": rb'{"event_id": "\u0000", "offered": []}'}, 422),
        ("moves", {"content": b'{"event_id": "1", "scores": {"a": NaN}}'}, 422),
    ],
)
def test_limits_and_bad_bodies_are_refused_and_leave_nothing(server, player, route, body, status):
    address = f"/v1/games/connect-four/players/{player}/{route}"
    with server.client() as http:
        refusal = http.post(address, headers={"Content-Type": "application/json"}, **body)
    assert refusal.status_code == status
    assert server.http.get(f"/v1/players/{player}").json()["games"] == {}


def test_kinds_are_limited_for_a_player(plain, player):
    def add(start):
        body = {"event_id": str(start), "kinds": [str(kind) for kind in range(start, start + 1000)]}
        return plain.http.post(f"/v1/games/g/players/{player}/kinds", json=body).status_code

    assert [add(start) for start in range(0, 11_000, 1000)] == [200] * 10 + [422]


def test_serve_explains_what_stops_it(cli, plain):
    assert "Try another --port" in cli("serve", "--port", plain.http.base_url.port, code=1).stderr
    assert "need PostgreSQL" in cli("serve", "--port", 0, "--workers", 2, code=1).stderr
