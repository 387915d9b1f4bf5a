"""Batches of mixed events, and the saves that follow from them."""

import dataclasses
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from playsense import Content, Difficulty, Director, Matcher, Taste
from playsense.profiles.store import Store
from tests.portable.conftest import built, node  # noqa: F401

ITEMS = {"cave": ["combat"], "maze": ["puzzle"], "pit": ["combat"]}
SCORES = {"jab": 0.4, "wait": -0.1}
BY_ROUTE = [
    ("difficulty", "levels", {"levels": ["easy", "normal", "hard"], "target": 0.7}),
    ("results", "result", {"level": "easy", "result": 1}),
    ("kinds", "kinds", {"kinds": ["look", "talk", "read"]}),
    ("probes", "probe", {"offered": ["look"]}),
    ("choices", "choice", {"offered": ["look", "talk"], "chosen": "talk"}),
    ("picks", "pick", {"offered": ["cave", "maze"], "chosen": "maze"}),
    ("attempts", "attempt", {"item": "maze", "result": 1}),
    ("moves", "move", {"scores": SCORES}),
    ("finish", "finish", {"result": 1}),
    ("moves", "move", {"scores": SCORES}),
    ("resign", "resign", {}),
    ("moves", "move", {"scores": SCORES}),
    ("leave", "leave", {}),
]
MIXED = [
    {"type": kind, "event_id": str(place), **fields}
    for place, (_, kind, fields) in enumerate(BY_ROUTE)
]


def own(server, player):
    server.http.put("/v1/games/offline/content", json={"items": ITEMS}).raise_for_status()
    return f"/v1/games/offline/players/{player}"


def send(http, address, events):
    return http.post(f"{address}/events", json={"events": events}).raise_for_status().json()


def send_singly(http, address):
    routes = [route for route, _, _ in BY_ROUTE]
    return [http.post(f"{address}/{to}", json=it) for to, it in zip(routes, MIXED, strict=True)]


def recorded_ids(server, address):
    return [it["event_id"] for it in server.http.get(f"{address}/export").json()["events"]]


def test_a_batch_is_answered_as_its_single_routes_are_and_counts_once(server, player):
    address = own(server, player)
    singly = [it.raise_for_status().json() for it in send_singly(server.http, address)]
    server.http.delete(address)
    assert send(server.http, address, MIXED[:5]) == {"answers": singly[:5], "refused": []}
    again = [it | {"duplicate": True} for it in singly]
    assert send(server.http, address, MIXED)["answers"] == again[:5] + singly[5:]
    assert [it.json() for it in send_singly(server.http, address)] == again


def test_the_same_batch_from_several_tabs_at_once_keeps_its_order(server, player):
    address = own(server, player)
    with ThreadPoolExecutor(4) as tabs:
        outcomes = list(tabs.map(lambda _: send(server.http, address, MIXED), range(4)))
    assert sum(not it["duplicate"] for tab in outcomes for it in tab["answers"]) == len(MIXED)
    assert recorded_ids(server, address) == [it["event_id"] for it in MIXED]


def test_bad_events_are_named_by_place_and_the_rest_are_taken(server, player):
    address, choice = own(server, player), MIXED[4]
    bad = [
        (MIXED[1] | {"event_id": "early"}, 422, "Name the difficulty levels"),
        (choice | {"event_id": "x", "chosen": "fly"}, 422, "'fly'"),
        (choice | {"chosen": "look"}, 409, "is taken"),
        (choice | {"event_id": "x", "chose": 1}, 422, "chose:"),
        (MIXED[6] | {"item": "moon"}, 422, "'moon'"),
        ({"type": "dance", "event_id": "x"}, 422, "'dance'"),
        ({"type": "leave"}, 422, "event_id"),
        ('{"type": "cho', 422, "is an object"),
        (None, 422, "is an object"),
    ]
    outcomes = send(server.http, address, [choice, *(it[0] for it in bad), *MIXED[:2]])
    assert [it is not None for it in outcomes["answers"]] == [True, *[False] * len(bad), True, True]
    for place, (refused, (_, status, words)) in enumerate(
        zip(outcomes["refused"], bad, strict=True), 1
    ):
        assert (refused["place"], refused["status"]) == (place, status)
        assert words in refused["detail"]
    assert recorded_ids(server, address) == ["4", "0", "1"]
    with Store(server.database) as store:
        replayed = store.profile("offline", player, replay=True)
    assert server.http.get(f"{address}/saves").json()["taste"] == replayed.taste.to_json()
    too_many = server.http.post(f"{address}/events", json={"events": [choice] * 1001})
    assert too_many.status_code == 422 and "1000" in too_many.text


def test_a_failure_of_the_database_is_not_blamed_on_an_event(plain, player):
    address = own(plain, player)
    fault = f"""CREATE TRIGGER fault BEFORE INSERT ON events WHEN NEW.event_id = '{player}'
                BEGIN SELECT RAISE(ABORT, 'the disk is full'); END"""
    events = [*MIXED[:2], MIXED[1] | {"event_id": player}, MIXED[4]]
    with closing(sqlite3.connect(plain.database, isolation_level=None)) as database:
        database.execute(fault)
        failed = plain.http.post(f"{address}/events", json={"events": events})
        database.execute("DROP TRIGGER fault")
    assert failed.status_code == 503 and recorded_ids(plain, address) == ["0", "1"]
    assert send(plain.http, address, events)["refused"] == []
    assert recorded_ids(plain, address) == ["0", "1", player, "4"]
    assert plain.http.get(f"{address}/difficulty").json()["matches"] == 2


def test_a_learner_may_send_in_a_batch_only_what_they_may_send_singly(guarded, player):
    address = own(guarded, player)
    learner = guarded.client(guarded.http.post(f"/v1/players/{player}/token").json()["token"])
    match = {"type": "match", "event_id": "m", "evidence": {"result": 1}, "target": 0.5}
    refused = send(learner, address, [*MIXED, match])["refused"]
    statuses = [it.status_code for it in send_singly(learner, address)] + [403]
    barred = {place: status for place, status in enumerate(statuses) if status != 200}
    assert {it["place"]: it["status"] for it in refused} == barred
    assert recorded_ids(guarded, address) == ["2", "3", "4", "5"]
    assert learner.get(f"{address}/saves").json()["director"]["content"] is None


def test_the_saves_are_the_models_that_the_game_had_offline(plain, player):
    address, content, events = own(plain, player), Content(ITEMS), []
    assert set(plain.http.get(f"{address}/saves").json().values()) == {None}
    difficulty, taste = Difficulty(["easy", "normal", "hard"], target=0.7), Taste()
    matcher, director = Matcher(target=0.6, seed=1), Director(content)

    def add(kind, **fields):
        events.append({"type": kind, "event_id": str(len(events)), **fields})

    add("levels", **BY_ROUTE[0][2])
    for result in 1, 1, 0, 1:
        difficulty.record("normal", result)
        add("result", level="normal", result=result)
        taste.observe(["look", "talk"], "talk")
        add("choice", offered=["look", "talk"], chosen="talk")
        director.observe(["cave", "maze"], "maze")
        add("pick", offered=["cave", "maze"], chosen="maze")
        director.record("maze", result)
        add("attempt", item="maze", result=result)
        matcher.choose(SCORES, lead=0.1)
        add("match", evidence=dataclasses.asdict(matcher.finish(result).evidence), target=0.6)
    assert send(plain.http, address, events)["refused"] == []

    saves = plain.http.get(f"{address}/saves").json()
    assert Difficulty.from_json(saves["difficulty"]).rating() == difficulty.rating()
    assert Taste.from_json(saves["taste"]).shares() == pytest.approx(taste.shares())
    theirs = Director.from_json(saves["director"], content)
    assert theirs.chance("pit") == pytest.approx(director.chance("pit"))
    assert theirs.likes() == pytest.approx(director.likes())
    theirs = Matcher.from_json(saves["matcher"])
    assert (theirs.rating, theirs.challenge) == (matcher.rating, matcher.challenge)


def test_a_web_game_plays_offline_sends_later_and_goes_on_from_the_service(plain, player, node):  # noqa: F811
    own(plain, player)
    client = (Path(__file__).parents[2] / "clients" / "js" / "playsense.js").as_uri()
    options = {"url": plain.url, "game": "offline", "player": player}
    ours, theirs, refusals = node.evaluate(f"""
        const {{ Outbox }} = await import({json.dumps(client)});
        const {{ Content, Difficulty, Director, Matcher, Taste }} = playsense, refusals = [];
        const options = {{ ...{json.dumps(options)}, onRefusal: (it) => refusals.push(it) }};
        const levels = ["easy", "normal", "hard"], offered = ["cave", "maze"];
        const content = new Content({json.dumps(ITEMS)}), outbox = new Outbox(options);
        const difficulty = new Difficulty(levels, {{ seed: 1 }}), taste = new Taste();
        const matcher = new Matcher({{ seed: 1 }}), director = new Director(content);
        outbox.add("levels", {{ levels }});
        for (const [turn, result] of [1, 1, 0, 1, 0, 1].entries()) {{
            const level = difficulty.next();
            difficulty.record(level, result);
            outbox.add("result", {{ level, result }});
            taste.observe(offered, "maze");
            outbox.add("choice", {{ offered, chosen: "maze" }});
            director.observe(offered, "maze");
            outbox.add("pick", {{ offered, chosen: "maze" }});
            director.record("maze", result);
            outbox.add("attempt", {{ item: "maze", result }});
            for (let move = 0; move < 5; move++) matcher.choose({json.dumps(SCORES)});
            const {{ evidence }} = turn === 4 ? matcher.leave() : matcher.finish(result);
            outbox.add("match", {{ evidence, target: 0.5 }});
        }}
        const older = JSON.stringify(outbox);
        await outbox.send();
        const saves = await Outbox.fromJSON(older, options).saves();
        const figures = (difficulty, taste, matcher, director) => [
            difficulty.matches, difficulty.rating().level, taste.turns, taste.shares().maze,
            matcher.rating.elo, matcher.toJSON().skill.left, director.chance("pit"),
            director.likes().puzzle,
        ];
        return [
            figures(difficulty, taste, matcher, director),
            figures(
                Difficulty.fromJSON(saves.difficulty), Taste.fromJSON(saves.taste),
                Matcher.fromJSON(saves.matcher), Director.fromJSON(saves.director, content),
            ),
            refusals,
        ];
    """)
    assert theirs == pytest.approx(ours, rel=1e-5) and ours[0] == 6 and refusals == []
