import csv
import json
import random

import pytest

from playsense import Content, Director


@pytest.fixture
def tables(tmp_path):
    """Ten levels in a row. Players give up after two losses in a row, and level 6 is very hard."""
    dice, attempts, picks = random.Random(1), ["player,level,result"], ["player,offered,chosen"]
    for player in range(150):
        level = losses = 0
        while level < 10 and losses < 2:
            won = dice.random() < (0.25 if level == 6 else 0.85)
            attempts.append(f"p{player},l{level},{'win' if won else 'loss'}")
            level, losses = level + won, 0 if won else losses + 1
        picks.append(f"p{player},l1|l2|l3,{dice.choice(['l2', 'l2', 'l2', 'l1', 'l2|l3', ''])}")
    items = ["item,tags,difficulty", *(f"l{n},{'ab'[n % 2]}|all,{n or ''}" for n in range(10))]
    options = ["--out", tmp_path / "content.json"]
    for name, lines in (("items", items), ("attempts", attempts), ("picks", picks)):
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
        options += [f"--{name}", tmp_path / f"{name}.csv"]
    return options


def test_it_reports_difficulty_walls_and_appeal(cli, tables, tmp_path):
    found = json.loads(cli("fit", *tables, "--json", "--report", tmp_path / "report.csv").stdout)
    assert max(found["items"], key=lambda row: row["difficulty"])["item"] == "l6"
    assert [row["item"] for row in found["items"] if row["wall"]] == ["l6"]
    assert max(found["items"], key=lambda row: row["appeal"])["item"] == "l2"
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 10
    director = Director(Content.load(tmp_path / "content.json"))
    assert director.chance("l6") < 0.45 and director.chance("l0") > 0.75
    assert "Walls, where players" in cli("fit", *tables).stdout


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("attempts", "p1,l99,1", "expected one of the content's items, found 'l99'"),
        ("attempts", "p1,l1,85", "expected a result from 0"),
        ("picks", "p1,l1|l2,l3", "'l3' is not among what was offered"),
        ("items", "l11,a,hard", "row 12, column 'difficulty'"),
    ],
)
def test_a_bad_cell_is_named_and_nothing_is_written(cli, tables, tmp_path, name, line, message):
    with (tmp_path / f"{name}.csv").open("a") as file:
        file.write(f"\n{line}")
    done = cli("fit", *tables, code=1)
    assert message in done.stderr and not (tmp_path / "content.json").exists()


def test_it_fits_saved_knobs(cli, tmp_path):
    dice, lines, path = random.Random(1), ["player,speed,fog,result"], tmp_path / "content.json"
    for player in [*range(40)] * 20:
        speed, fog = dice.random(), dice.random()
        lines.append(f"p{player},{speed:.2f},{fog:.2f},{int(dice.gauss(0.5, 0.2) > speed)}")
    (tmp_path / "attempts.csv").write_text("\n".join(lines))
    Content(knobs={"speed": (0.0, 1.0), "fog": (0.0, 1.0)}).save(path)
    done = cli(
        "fit", "--content", path, "--attempts", tmp_path / "attempts.csv", "--out", path, "--json"
    )
    knobs = json.loads(done.stdout)["knobs"]
    assert knobs["speed"] > 6 and abs(knobs["fog"]) < 1
