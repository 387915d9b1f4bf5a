import csv
import json

import pytest


def test_spar_prints_each_rounds_result_gap_and_hva(cli):
    arguments = "spar", "arena", "--opponent", "rosas", "--matches", 2, "--seconds", 15, "--seed", 1
    matches = json.loads(cli(*arguments, "--json").stdout)["matches"]
    assert len(matches) == 2
    for match, line in zip(matches, cli(*arguments).stdout.splitlines(), strict=False):
        assert match["result"] == (0.5 if match["gap"] == 0 else match["gap"] < 0)
        assert f"{match['gap']:+.0f}" in line and f"{match['hva']:+.2f}" in line


def test_training_stops_at_mastery(cli):
    done = cli(
        "spar",
        "connect-four",
        "--player",
        "hard",
        "--matches",
        40,
        "--mastery",
        "70%:random",
        "--seed",
        1,
        "--json",
    )
    progress = [match["progress"] for match in json.loads(done.stdout)["matches"]]
    assert len(progress) < 40 and progress.index("mastered") == len(progress) - 1


def test_a_person_plays_in_the_terminal(cli):
    typed = "nine\n" + "0\n1\n2\n3\n4\n5\n6\n" * 30
    done = cli("spar", "connect-four", "--player", "human", "--seed", 1, input=typed)
    assert "'nine' is not a legal move" in done.stderr and "0 1 2 3 4 5 6" in done.stderr
    assert done.stdout.startswith("Match 1: player")
    assert cli("spar", "connect-four", "--player", "human", input="3\n").stdout.startswith(
        "Match 1: player left"
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["arena", "--player", "nobody"], "no bot 'nobody'"),
        (["arena", "--opponent", "nobody"], "no opponent 'nobody'"),
        (["arena", "--characters", "nowhere"], "holds no characters"),
        (["connect-four", "--hp", 10], "connect-four has no option hp"),
    ],
)
def test_spar_names_what_is_wrong(cli, arguments, cause):
    assert cause in cli("spar", *arguments, code=1).stderr


def test_replay_writes_every_frame_and_names_a_bad_key(cli, tmp_path):
    log, frames = tmp_path / "keys.csv", tmp_path / "frames.csv"
    log.write_text("p1_keys,p2_keys\n" + "32,0\n" * 10)
    cli("replay", log, "--frames", frames)
    rows = list(csv.DictReader(frames.read_text().splitlines()))
    assert len(rows) == 10 and int(rows[-1]["p1_x"]) > int(rows[0]["p1_x"])
    log.write_text("p1_keys,p2_keys\n0,0\n0,128\n")
    message = cli("replay", log, "--frames", frames, code=1).stderr
    assert "keys.csv" in message and "row 3" in message and "p2_keys" in message
    assert len(frames.read_text().splitlines()) == 11


def test_rate_reads_move_lists_with_unnamed_sides_and_unfinished_games(cli, tmp_path):
    games = tmp_path / "games.csv"
    games.write_text("first,second,moves\nann,,3 0 3 0 3 6 3\nann,bo,3 3\n")
    rows = json.loads(cli("rate", "connect-four", games, "--json").stdout)
    assert {row["player"] for row in rows} == {"ann", "bo", f"{games}:2"}
    assert rows[-1]["player"] == f"{games}:2"
    assert all(row["low"] < row["elo"] < row["high"] for row in rows)
    games.write_text("first,second,moves\nann,bo,3 3\nann,bo,0 0 0 0 0 0 0\n")
    assert "game 2, move 7" in cli("rate", "connect-four", games, code=1).stderr


def test_rate_fits_a_table_of_results(cli, tmp_path):
    results = tmp_path / "league.csv"
    results.write_text("us,them,f,a\n" + "red,blue,2,0\nblue,green,1,0\ngreen,red,1,1\n" * 5)
    done = cli("rate", "league", results, "--names", "us,them", "--scores", "f,a", "--json")
    assert [row["player"] for row in json.loads(done.stdout)] == ["red", "blue", "green"]


def test_the_evenness_study_sets_the_published_rule_beside_ours(cli, tmp_path):
    cli(
        "study",
        "even",
        "in-a-row:4,5,4",
        "--bot",
        "uct:50",
        "--target",
        0.5,
        "--matches",
        60,
        "--simulations",
        400,
        "--cores",
        1,
        "--out",
        tmp_path,
    )
    scores = {
        row["opponent"]: float(row["score"])
        for row in csv.DictReader((tmp_path / "series.csv").read_text().splitlines())
    }
    assert abs(scores["even"] - 0.5) < 0.1 and "ROSAS" in (tmp_path / "report.html").read_text()


def test_the_skill_study_writes_its_report(cli, tmp_path):
    cli(
        "study",
        "skill",
        "--game",
        "connect-four",
        "--paper-games",
        1,
        "--runs",
        1,
        "--cycles",
        1,
        "--out",
        tmp_path,
    )
    ranking = list(csv.DictReader((tmp_path / "paper_ranking.csv").read_text().splitlines()))
    by_trueskill = sorted(ranking, key=lambda row: float(row["trueskill_mu"]))
    assert ranking[0]["bot"] == by_trueskill[-1]["bot"] != "random"
    accuracy = list(
        csv.DictReader((tmp_path / "connect_four_accuracy.csv").read_text().splitlines())
    )
    errors = [float(row["rmse"]) for row in accuracy if row["method"] == "playsense"]
    assert errors[-1] < errors[0]
    page = (tmp_path / "report.html").read_text()
    assert page.count("data:image/png") == 3 and "http" not in page.split("base64")[0]
