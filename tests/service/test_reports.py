"""What a player is told of their matches, during them and later."""

import json

from playsense.games.arena.actions import Key
from playsense.games.arena.moves import MOVE_NUMBERS, MOVES, keys_for


def lose(http, own):
    match = http.post(f"{own}/matches", json={"target": 0.01}).json()
    while not match["report"]:
        move = {"turn": match["turn"], "move": match["legal"][0]}
        match = http.post(f"{own}/matches/{match['id']}/moves", json=move).json()
    return match


def test_the_latest_match_is_found_without_its_id(server, player):
    matches = f"/v1/games/connect-four/players/{player}/matches"
    assert server.http.get(f"{matches}/latest").json() is None
    begun = server.http.post(matches, json={}).json()
    moved = server.http.post(f"{matches}/{begun['id']}/moves", json={"turn": 0, "move": 3}).json()
    assert server.http.get(f"{matches}/latest").json() == moved


def test_past_reports_stay_as_they_were_and_survive_an_export(server, player):
    http, own = server.http, f"/v1/games/connect-four/players/{player}"
    first = lose(http, own)
    address = f"{own}/reports/{first['report']['id']}"
    report = http.get(address).json()
    assert report["costliest"] == first["report"]["costliest"]
    assert report["course"]["moves"] == first["moves"]
    assert len(report["course"]["winning_line"]) >= 4
    assert all(it["why"] and it["facing"] is None for it in report["costliest"])
    assert report["practice"]["words"] == report["costliest"][0]["practice"]
    assert "first rating" in report["why_moved"] and "Medium" in report["place"]["bots"]

    second = lose(http, own)["report"]
    latest, earlier = http.get(f"{own}/reports").json()["matches"]
    assert (latest["id"], earlier["id"], earlier["change"]) == (second["id"], report["id"], None)
    assert latest["change"] == round(second["rating"]["elo"]) - round(report["rating"]["elo"])

    export = http.get(f"{own}/export").json()
    http.delete(f"/v1/players/{player}")
    assert http.get(address).status_code == 404
    assert http.get(f"{own}/reports").json()["matches"] == []
    http.post("/v1/import", json=export).raise_for_status()
    assert http.get(address).json() == report


def test_a_game_of_levels_has_a_career_without_reports(plain, player):
    own = f"/v1/games/caves/players/{player}"
    plain.http.post(f"{own}/difficulty", json={"event_id": "l", "levels": ["easy", "hard"]})
    plain.http.post(f"{own}/results", json={"event_id": "r", "level": "easy", "result": 1})
    career = plain.http.get(f"{own}/reports").json()
    assert (career["unit"], career["place"], career["practice"]) == ("level", None, None)
    assert [(it["id"], it["result"]) for it in career["matches"]] == [(None, 1)]


def test_a_special_that_does_nothing_says_why_and_a_left_match_is_found(plain, player):
    def special(name):
        return [*keys_for(MOVES[MOVE_NUMBERS[name]], 1), 0]

    keys = [0, Key.C, 0, *special("STAND_D_DF_FB"), Key.LEFT, Key.A, 0, Key.A]
    with plain.socket(f"/v1/games/arena/players/{player}/live") as socket:
        socket.send("{}")
        match = json.loads(socket.recv())["match"]
        socket.send(json.dumps({"keys": keys}))
        frames = [json.loads(socket.recv())]
        while len(frames) < len(keys):
            socket.send("{}")
            frames.append(json.loads(socket.recv()))
    hints = [it["hint"] for it in frames if "hint" in it]
    assert [it["cause"] for it in hints] == ["energy", "energy", "busy"]
    assert "needs 160 energy, and you have 0" in hints[0]["words"]

    plain.wait_for(live_matches=0)
    report = plain.http.get(f"/v1/games/arena/players/{player}/reports/{match}").json()
    assert (report["left"], report["counted"], report["costliest"]) == (True, False, None)
