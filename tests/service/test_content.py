import json
import random
import time
import uuid
from datetime import UTC, datetime, timedelta

import pytest

from playsense import Content, Director
from tests.service.conftest import serving

ITEMS = {f"{tag} {number}": [tag] for tag in ("combat", "puzzle", "race") for number in range(10)}
GUESSES = {item: int(item[-1]) for item in ITEMS}
BODY = {"items": ITEMS, "difficulties": GUESSES, "repeat": True}


class Game:
    def __init__(self, server):
        self.http, self.path = server.http, f"/v1/games/{uuid.uuid4()}"

    def call(self, method, route, body=None, status=200):
        response = self.http.request(method, self.path + route, json=body)
        assert response.status_code == status, response.text
        return response.json()

    def get(self, player, route):
        return self.call("GET", f"/players/{player}/{route}")

    def post(self, player, route, status=200, **fields):
        fields = {"event_id": uuid.uuid4().hex, **fields}
        return self.call("POST", f"/players/{player}/{route}", fields, status)

    def move_back(self, player, days):
        """Make a player's whole record so many days old."""
        export = self.http.get(f"/v1/players/{player}/export").json()
        then = (datetime.now(UTC) - timedelta(days=days)).isoformat(timespec="seconds")
        for record in export["records"]:
            for event in record["events"]:
                event["at"] = then
        self.http.delete(f"/v1/players/{player}").raise_for_status()
        self.http.post("/v1/import", json=export).raise_for_status()


@pytest.fixture
def game(server):
    game = Game(server)
    game.call("PUT", "/content", BODY)
    return game


def test_it_answers_as_the_library_does_through_a_patch_a_fit_and_an_erasure(game, player):
    history = []
    for turn in range(15):
        offered = game.get(player, "offer?count=3")["items"]
        chosen = max(offered, key=lambda item: item.startswith("puzzle"))
        game.post(player, "picks", offered=offered, chosen=chosen)
        game.post(player, "attempts", item=chosen, result=turn % 3 / 2)
        history.append((offered, chosen, turn % 3 / 2))
    patched = {item: tags for item, tags in ITEMS.items() if item != chosen} | {"new": ["puzzle"]}
    assert game.call("PUT", "/content", {"items": patched, "repeat": True})["items"] == 30
    assert game.call("POST", "/content/fit")["fitted_attempts"] == 15
    assert game.call("PUT", "/content", {"items": patched, "repeat": True})["version"] == 3
    director = Director(Content.from_json(game.call("GET", "/content")))
    for offered, item, result in history:
        director.observe(offered, item)
        director.record(item, result)
    assert game.get(player, "next?among=new")["chance"] == pytest.approx(director.chance("new"))
    assert game.get(player, f"next?among={chosen}")["item"] is None
    assert next(iter(game.get(player, "director")["likes"])) == "puzzle"
    assert len(game.get(player, "export")["events"]) == 30
    assert player not in json.dumps(game.call("GET", "/content"))
    game.http.delete(f"/v1/players/{player}").raise_for_status()
    assert game.get(player, "director")["attempts"] == 0


def test_an_uploaded_fit_stands_until_the_records_outnumber_it(game, player):
    attempts = [(name, "race 1", 0) for name in "abcdef"]
    saved = Content(ITEMS).fit(attempts=attempts).to_json()
    game.call("PUT", "/content", {"saved": saved})
    chance = game.get("newcomer", "next?among=race 1")["chance"]
    game.post(player, "attempts", item="race 1", result=1)
    game.post(player, "picks", offered=["race 1", "race 2"], chosen="race 2")
    game.call("PUT", "/content", {"items": ITEMS, "target": 0.6})
    fitted = game.call("POST", "/content/fit")
    assert (fitted["fitted_attempts"], fitted["fitted_picks"]) == (6, 1)
    assert game.get("newcomer", "next?among=race 1")["chance"] == pytest.approx(chance)
    for name in "uvwxyz":
        game.post(name, "attempts", item="race 1", result=1)
    assert game.call("POST", "/content/fit")["fitted_attempts"] == 7
    game.call("DELETE", "/players/u")
    game.call("DELETE", "/players/v")
    assert game.call("POST", "/content/fit")["fitted_attempts"] == 5


def test_bad_events_and_content_change_nothing(game, player):
    assert "'attic'" in game.post(player, "attempts", 422, item="attic", result=1)["detail"]
    game.post(player, "attempts", 422, item="race 1", result=2)
    game.post(player, "picks", 422, offered=["race 1"], chosen="race 2")
    for body in ({}, {"saved": {"format": "playsense.content"}}, BODY | {"rhythm": [0.9, 0]}):
        game.call("PUT", "/content", body, 422)
    assert game.get(player, "director")["attempts"] == 0
    assert game.call("PUT", "/content", BODY)["version"] == 1


def test_levels_are_generated_and_outlast_a_new_knob(server, player):
    game, knobs = Game(server), {"enemies": {"easiest": 2, "hardest": 30}}
    game.call("GET", f"/players/{player}/next", status=404)
    game.call("PUT", "/content", {"knobs": knobs})
    first = game.get(player, "next")["item"]
    for _ in range(6):
        game.post(player, "attempts", item=game.get(player, "next")["item"], result=1)
    knobs["speed"] = {"easiest": 1, "hardest": 5, "whole": False}
    game.call("PUT", "/content", {"knobs": knobs})
    level = game.get(player, "next")["item"]
    assert type(level["enemies"]) is int and level["enemies"] > first["enemies"]
    assert game.get(player, "director")["attempts"] == 6


def test_a_month_away_makes_both_kinds_of_level_easier(game, player):
    game.post(player, "difficulty", levels={"easiest": 1, "hardest": 100}, target=0.7)
    for turn in range(20):
        game.post(player, "attempts", item="race 5", result=0.7)
        level = game.post(player, "results", level=50 + turn % 2 * 10, result=1 - turn % 2)["next"]
    chance = game.get(player, "next?among=race 5")["chance"]
    game.move_back(player, days=30)
    assert game.get(player, "next?among=race 5")["chance"] < chance - 0.1
    rusty = game.get(player, "difficulty")["next"]
    assert rusty < level - 3
    named = game.post(player, "difficulty", levels={"easiest": 1, "hardest": 100}, target=0.7)
    assert named["next"] == rusty


def test_the_content_is_fitted_in_the_background(tmp_path):
    with serving(str(tmp_path / "p.db"), limits="settings.REFIT_CHECK = 0.1") as server:
        game, dice = Game(server), random.Random(1)
        game.call("PUT", "/content", {"items": {"wall": [], "lawn": []}})
        for player in [*range(20)] * 5:
            game.post(player, "attempts", item="wall", result=int(dice.random() < 0.1))
            game.post(player, "attempts", item="lawn", result=int(dice.random() < 0.7))
        deadline = time.monotonic() + 300
        while game.get("newcomer", "next?among=wall")["chance"] > 0.25:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert game.get("newcomer", "next")["item"] == "lawn"
