"""Experiments, run by the real command."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
import sqlalchemy as sa
from playwright.sync_api import expect

from playsense.fighting.recordings import read_rounds
from playsense.profiles.store import Store
from playsense.storage.schema import participants, stories, trials
from tests.service.conftest import TOKEN, serving

QUESTIONS = """
[questions.fun]
text = "Was it fun?"
scale = 5
[questions.why]
text = "Why?"
"""
FILES = {
    "fight": 'game = "arena"\nconsent = "May we <b>keep</b> it?"\nmatches = 1\n'
    '[arms.secret]\nopponent = "rosas"\nhp = 500\nseconds = 2\nrounds = 2' + QUESTIONS,
    "board": 'game = "connect-four"\ndesign = "within"\nmatches = 1\n'
    "[arms.gentle]\ntarget = 0.8317\n"
    '[arms.secret]\nopponent = "tests.service.test_experiments:Rightmost"' + QUESTIONS,
    "walk": 'game = "town"\ndesign = "within"\nturns = 3\nmatches = 1\n[arms.ours]\n'
    '[arms.secret]\nmanager = "thompson"' + QUESTIONS,
    "levels": 'game = "locks"\ndesign = "within"\nmatches = 2\n'
    '[arms.fixed]\nlevel = "hard"\n[arms.adaptive]\ntarget = 0.8317',
    "moves": 'game = "duel"\n[arms.frozen]\nstrength = -1\n[arms.even]\ntarget = 0.8317',
}
TELLING = re.compile(
    r'secret|rosas|Rightmost|thompson|0\.8317|"(strength|hva|trades?|decisions|evidence|distraction)"'
    r'|"probe":"|"type":"probe"'
)


class Rightmost:
    def choose(self, decision):
        return list(decision.moves).index(max(decision.moves))


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder, options = tmp_path_factory.mktemp("lab"), []
    for name, text in FILES.items():
        (folder / f"{name}.toml").write_text(text)
        options += ["--experiment", str(folder / f"{name}.toml")]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(Path(__file__).parents[2])
        with serving(str(folder / "p.db"), *options, token=TOKEN) as server:
            yield server


def link(lab, name):
    return next(it["link"] for it in lab.http.get("/v1/experiments").json() if it["name"] == name)


def join(lab, name):
    body = {"code": link(lab, name).partition("#")[2], "consents": True}
    return lab.client().post("/join", json=body).json().values()


def rows(text, player):
    table = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    return [row for row in table if row["player"] == player]


def table(lab, name, which, player):
    return rows(lab.http.get(f"/v1/experiments/{name}/{which}.csv").text, player)


def exported(lab, cli, name, folder, player):
    cli("experiment", "export", name, "--out", folder, "--database", lab.database)
    return {it.stem: rows(it.read_text("utf-8"), player) for it in folder.glob("*.csv")}


def assert_blind(lab, token, player, game, match_id="0" * 32):
    """Read every route that the service describes, as the participant."""
    values = {"game": game, "player": player, "match_id": match_id, "table": "players"}
    http, read = lab.client(token), 0
    for path, methods in lab.http.get("/openapi.json").json()["paths"].items():
        if "get" in methods:
            answer = http.get(path.format(**values, class_id="c", name="board"))
            assert answer.status_code < 500 and not TELLING.search(answer.text), path
            read += answer.is_success
    assert read > 6


def test_joining_needs_the_link_and_consent(lab):
    code = link(lab, "fight").partition("#")[2]
    assert lab.client().post("/join", json={"code": "0", "consents": True}).status_code == 404
    assert lab.client().post("/join", json={"code": code}).status_code == 422


def test_a_participant_consents_fights_answers_and_is_erased(lab, page, cli, tmp_path):
    page.goto(link(lab, "fight"))
    expect(page.get_by_text("May we <b>keep</b> it?")).to_be_visible()
    page.get_by_role("button", name="I agree").click()
    expect(page.locator("nav")).to_contain_text("match 1 of 1")
    player, token = page.locator(".who strong").inner_text(), page.evaluate("sessionStorage.token")
    page.get_by_role("button", name="Fight").click()
    page.keyboard.down("ArrowRight")
    page.get_by_role("radio", name="4").check(timeout=120_000)
    page.get_by_label("Why?").fill("=<i>So</i>")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("dialog", name="Thank you")).to_contain_text(player)
    page.goto(link(lab, "fight"))
    expect(page.get_by_text(f"You have joined as {player}")).to_be_visible()

    page.goto(f"{lab.url}/experiment.html?game=arena#token={TOKEN}")
    expect(page.get_by_role("img", name=f"{player}: HVA")).to_be_visible()
    expect(page.get_by_text("=<i>So</i>")).to_be_visible()
    tables = exported(lab, cli, "fight", tmp_path, player)
    [match], options = tables["matches"], tables["decisions"]
    assert_blind(lab, token, player, match["game"])
    assert [(it["score"], it["text"]) for it in tables["answers"]] == [
        ("4", ""),
        ("", "'=<i>So</i>"),
    ]
    chosen = [float(it["trade"]) for it in options if it["chosen"] == "1"]
    assert len(options) > 5 * len(chosen)
    assert sum(chosen) / len(chosen) == pytest.approx(float(match["hva"]), abs=1e-3)
    played = read_rounds(tmp_path / match["keys"], hp=500, seconds=2, rounds=2)
    leads = [it.frame.health[1] - it.frame.health[0] for it in played if it.over]
    assert len(leads) == 2 and sum(leads) / 2 == float(match["gap"])
    [taken_part] = lab.http.get(f"/v1/players/{player}/export").json()["experiments"]
    assert taken_part["consented"] and len(taken_part["trials"][0]["keys"]) == 240

    lab.http.delete(f"/v1/players/{player}")
    assert not any(exported(lab, cli, "fight", tmp_path, player).values())
    assert not (tmp_path / match["keys"]).exists()
    with Store(lab.database) as store, store.database.reading() as connection:
        for kept in trials, participants:
            assert not connection.execute(sa.select(kept).filter_by(experiment="fight")).all()


def test_each_arm_is_played_in_turn_and_none_can_be_told(lab):
    player, token = join(lab, "board")
    http, own, replies = lab.client(token), f"/v1/games/connect-four/players/{player}", []
    for number in 1, 2, 3:
        match = http.post(f"{own}/matches", json={"target": 0.2}).json()
        for turn in range(3):
            move = {"turn": turn, "move": turn}
            match = http.post(f"{own}/matches/{match['id']}/moves", json=move).json()
        ended = http.post(f"{own}/matches/{match['id']}/resign")
        assert ended.json()["report"]["result"] == 0 and not TELLING.search(ended.text)
        replies.append(match["moves"][1::2])
        assert bool(http.get(f"{own}/experiment").json()["questions"]) == (number < 3)
        statuses = [
            http.post(f"{own}/experiment/answers", json={"match": number, "answers": {"fun": fun}})
            for fun in (6, number, 5)
        ]
        assert [it.status_code for it in statuses] == [422, *[200 if number < 3 else 404] * 2]
    for match_id in match["id"], ended.json()["report"]["id"]:
        assert_blind(lab, token, player, "connect-four", match_id)
    played = {it["arm"]: it for it in table(lab, "board", "matches", player)}
    assert played["gentle"]["target"] == "0.8317" and played["secret"]["target"] == ""
    assert replies[int(played["secret"]["match"]) - 1] == [6, 6, 6]
    assert [it["score"] for it in table(lab, "board", "answers", player)] == ["1", "2"]
    assert 0.8317 in [it["target"] for it in lab.http.get(f"{own}/export").json()["events"]]


def test_a_story_runs_the_arms_manager_and_hides_it(lab, cli, tmp_path):
    player, token = join(lab, "walk")
    with lab.socket(f"/v1/games/town/players/{player}/story") as socket:
        for message in [{"token": token}, *[{"command": "1"}] * 6]:
            socket.send(json.dumps(message))
            scene = socket.recv()
            assert json.loads(scene)["added"] == [] and not TELLING.search(scene)
    assert_blind(lab, token, player, "town")
    tables = exported(lab, cli, "walk", tmp_path, player)
    assert {(it["arm"], it["turns"]) for it in tables["matches"]} == {
        ("ours", "3"),
        ("secret", "3"),
    }
    assert sum(it["added"] == "1" for it in tables["decisions"] if it["arm"] == "secret") == 3
    with Store(lab.database) as store, store.database.reading() as connection:
        state = connection.scalar(sa.select(stories.c.state).filter_by(player=player))
    assert sum(pulls for pulls, _, _ in state["managers"]["thompson"]["arms"]) == 3


def test_the_story_and_the_board_ask_their_questions_once(lab, page):
    def take_part(name):
        page.goto(link(lab, name))
        page.get_by_role("button", name="Take part").click()
        expect(page.locator("nav")).to_contain_text("1 of 2")
        return page.locator(".who strong").inner_text()

    def answer(name, player):
        page.get_by_role("radio", name="2").check()
        with page.expect_response("**/answers"):
            page.get_by_role("button", name="Send").click()
        page.reload()
        expect(page.locator("nav")).to_contain_text("2 of 2")
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert [it["score"] for it in table(lab, name, "answers", player)] == ["2"]

    player = take_part("walk")
    expect(page.get_by_text("What it thinks you like")).to_be_hidden()
    for turn in 1, 2, 3:
        page.get_by_label("Command").fill("wait")
        page.keyboard.press("Enter")
        expect(page.locator(".said")).to_have_count(turn)
    answer("walk", player)

    player = take_part("board")
    expect(page.locator("#board")).to_have_attribute("aria-busy", "false")
    page.get_by_role("button", name="Column 1").click()
    page.locator("#resign").click()
    page.get_by_role("dialog").get_by_role("button", name="Give up").click()
    answer("board", player)


def test_a_games_players_join_by_playing_and_get_their_arms_level(lab, player):
    def post(route, **body):
        return lab.http.post(f"/v1/games/locks/players/{player}/{route}", json=body).json()

    level = post("difficulty", event_id="levels", levels=["easy", "normal", "hard"])["next"]
    for number in range(4):
        result = {"event_id": str(number), "level": level, "result": 0}
        level = post("results", **result)["next"]
        assert post("results", **result)["next"] == level
    played = table(lab, "levels", "matches", player)
    assert [it["level"] == "hard" for it in played] == [it["arm"] == "fixed" for it in played]
    assert len(played) == 4 and played[0]["arm"] == played[1]["arm"] != played[2]["arm"]
    token = lab.http.post(f"/v1/players/{player}/token").json()["token"]
    assert_blind(lab, token, player, "locks")


def test_a_batch_of_results_crosses_from_arm_to_arm_and_a_participant_stays_blind(lab, player):
    address, levels = f"/v1/games/locks/players/{player}/events", ["easy", "normal", "hard"]
    events = [{"type": "levels", "event_id": "levels", "levels": levels}]
    events += [{"type": "result", "event_id": it, "level": "hard", "result": 0} for it in "abcd"]
    assert lab.http.post(address, json={"events": events}).json()["refused"] == []
    arms = [it["arm"] for it in table(lab, "levels", "matches", player)]
    assert arms[0] == arms[1] != arms[2] == arms[3]
    learner = lab.client(lab.http.post(f"/v1/players/{player}/token").json()["token"])
    choice = {"type": "choice", "event_id": "choice", "offered": ["a"]}
    answer = learner.post(address, json={"events": [*events, choice]})
    assert [it is None for it in answer.json()["answers"]] == [True] * 5 + [False]


def test_scored_moves_are_compared_by_arm_once_there_are_enough_players(lab, cli, tmp_path, page):
    def win_rates():
        return lab.http.get("/v1/experiments/moves").json()["measures"][0]["arms"]

    for number in range(12):
        own = f"/v1/games/duel/players/d{number}"
        for match in "left", "played":
            move = {"event_id": match, "match": match, "scores": {"good": 0.1, "bad": -0.1}}
            aim = lab.http.post(f"{own}/moves", json=move).json()["target"]
        result = (0.8 if aim == 0.8317 else 0.2) + number / 100
        lab.http.post(f"{own}/finish", json={"event_id": "end", "result": result})
        if number == 7:
            assert win_rates()["even"]["difference"]["verdict"] == "too few players"
    found = win_rates()["even"]["difference"]
    assert found["verdict"] == "higher" and found["players"] == 6
    assert found["estimate"] == pytest.approx(0.6, abs=0.07)
    page.goto(f"{lab.url}/experiment.html?name=moves#token={TOKEN}")
    row = page.get_by_role("row", name="aiming at 83%")
    expect(row).to_contain_text(re.compile(r"\+\d+ points \(\+\d+ to \+\d+\): higher"))
    players = lab.http.get("/v1/experiments/moves").json()["players"]
    frozen = next(it["player"] for it in players if it["arm"] == "frozen")
    tables = exported(lab, cli, "moves", tmp_path, frozen)
    assert [it["left"] for it in tables["matches"]] == ["1", "0"]
    assert tables["matches"][1]["strength"] == "-1.0"
    picks = [(it["match"], it["move"]) for it in tables["decisions"] if it["chosen"] == "1"]
    assert picks == [("1", "bad"), ("2", "bad")] and len(tables["decisions"]) == 4

    token = lab.http.post("/v1/players/d1/token").json()["token"]
    assert lab.client(token).get("/v1/games/duel/players/d1/history").status_code == 403
    cli("experiment", "end", "moves", "--yes", "--database", lab.database)
    assert lab.client(token).get("/v1/games/duel/players/d1/history").is_success
