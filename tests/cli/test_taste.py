import csv
import json
import random

import pytest

from playsense import InputError
from playsense.parallel import workers
from playsense.taste.logs import analyse, read_choices

ODD_NAME = "=[red]$\\frac$\x1b[2J"


@pytest.fixture
def log(tmp_path):
    dice, kinds = random.Random(1), ["fight", "trade", "_sing"]
    with (tmp_path / "log.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["player", "offered", "chosen"])
        for turn in range(200):
            for player, favourite in (("007", "trade"), (ODD_NAME, kinds[2 * (turn >= 100)])):
                offered = dice.sample(kinds, 2)
                wanted = dice.choices(kinds, [11 if k == favourite else 1 for k in kinds])[0]
                rows.writerow([player, "|".join(offered), wanted if wanted in offered else ""])
        rows.writerow(["idle", "", ""])
    return tmp_path / "log.csv"


def test_a_log_gives_each_players_taste_as_json_tables_and_a_plot(cli, log, tmp_path):
    printed = cli("taste", log, "--seed", 1, "--json", "--out", tmp_path / "out").stdout
    steady, shifting, idle = json.loads(printed)["players"]
    assert (steady["player"], steady["turns"], steady["shifts"]) == ("007", 200, [])
    assert steady["preferences"]["trade"]["low"] < 11 / 13 < steady["preferences"]["trade"]["high"]
    assert [(s["before"], abs(s["turn"] - 100) < 15) for s in shifting["shifts"]] == [
        ("fight", True)
    ]
    assert next(iter(shifting["preferences"])) == "_sing"
    assert idle["preferences"] == {}
    assert (tmp_path / "out/taste.json").read_text() == printed
    assert (tmp_path / "out/shifts.csv").read_text().splitlines()[1].startswith("'=")
    assert (tmp_path / "out/timeline.png").read_bytes().startswith(b"\x89PNG")


def test_the_table_shows_names_as_text(cli, log):
    printed = cli("taste", log, "--player", ODD_NAME).stdout
    assert "[red]" in printed
    assert "\x1b" not in printed
    assert "007" not in printed


def test_the_study_command_writes_its_report(cli, tmp_path):
    cli("study", "taste", "--parts", "loop", "--trials", 1, "--cores", 1, "--out", tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == {"report.html", "loop.csv", "loop.png"}


def test_a_players_result_does_not_depend_on_the_others(log):
    choices = read_choices(log)
    with workers(1):
        assert analyse(choices)[0] == analyse({"007": choices["007"]})[0]


def test_a_log_as_people_type_it_reads_like_a_clean_one(tmp_path):
    (tmp_path / "log.csv").write_text("Picks\nChosen;Offered;Player\n b ;a | b|;ann\n\n;a;ann\n")
    assert read_choices(tmp_path / "log.csv") == {"ann": [(("a", "b"), "b"), (("a",), None)]}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("ann,a|b,a\nann,a|b,skip\n", "row 3, column 'chosen': 'skip' was chosen, but was not on"),
        (",a|b,a\n", "row 2, column 'player'"),
        ("", "no choices"),
    ],
)
def test_a_bad_row_is_named(tmp_path, rows, message):
    (tmp_path / "log.csv").write_text("player,offered,chosen\n" + rows)
    with pytest.raises(InputError, match=message):
        read_choices(tmp_path / "log.csv")
