import json
import random
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest

from playsense import InputError
from playsense.tables import read_table
from playsense.tables.time_order import time_order

START = datetime(2025, 12, 20, 9, 5, tzinfo=UTC)
MOMENTS = [START + timedelta(hours=11 * step, seconds=step) for step in range(120)]
ARRANGEMENTS = {
    "oldest first": list,
    "newest first": lambda rows: rows[::-1],
    "shuffled": lambda rows: random.Random(1).sample(rows, len(rows)),
}


def ordered(header, cells, arrange=list, column=None):
    """Return the places in `cells` of one player's rows, in the order that they are read in."""
    rows = [f"{who};{place};{cell}" for place, cell in enumerate(cells) for who in "ab"]
    table = read_table("\n".join([f"who;place;{header}", *arrange(rows)]).encode(), ["who"])
    return table.integers("place", 0, 999)[time_order(table, "who", column)][: len(cells)].tolist()


def in_zones(moment):
    return moment.astimezone(
        timezone(timedelta(minutes=random.Random(str(moment)).randint(-700, 700)))
    )


@pytest.mark.parametrize("arrange", ARRANGEMENTS.values(), ids=ARRANGEMENTS)
@pytest.mark.parametrize(
    ("header", "spell"),
    [
        ("timestamp", "{:%Y-%m-%dT%H:%M:%S.%fZ}".format),
        ("Created At", lambda moment: in_zones(moment).isoformat()),
        ("time", lambda moment: f"{in_zones(moment):%a, %d %b %Y %H:%M:%S %z}"),
        ("when", "{:%a %b %d %Y %H:%M:%S GMT+0000 (Coordinated Universal Time)}".format),
        ("date", "{:%a %b %d %H:%M:%S UTC %Y}".format),
        ("date", "{:%d/%m/%Y %H:%M}".format),
        ("date", "{0.month}/{0.day}/{0:%y %I:%M %p}".format),
        ("Datum", "{:%d.%m.%Y, %H:%M}".format),
        ("pick_time", "{:%B %d, %Y at %I:%M%p}".format),
        ("date", "{:%d-%b-%y %H:%M}".format),
        ("ts", "{:%Y%m%dT%H%M%SZ}".format),
        ("time", lambda moment: int(moment.timestamp() * 1000)),
        ("date", lambda moment: f"{moment.timestamp() / 86400 + 25569:.5f}".replace(".", ",")),
        ("time;date", "{0:%I:%M:%S %p};{0:%Y/%m/%d}".format),
        ("date;time", "{0:%Y%m%d};1899-12-31 {0:%H:%M:%S}".format),
        ("date;time", lambda moment: f"{moment:%Y-%m-%d};{moment.timestamp()}"),
        ("date;turn", "{0:%Y-%m-%d};{0.hour}".format),
        ("signup_date;turn", lambda moment: f"2020-01-01;{MOMENTS.index(moment)}"),
        ("time", MOMENTS.index),
        ("time", lambda moment: f"{START + timedelta(minutes=MOMENTS.index(moment)):%H:%M}"),
    ],
)
def test_rows_are_read_in_time_order(header, spell, arrange):
    assert ordered(header, list(map(spell, MOMENTS)), arrange) == list(range(120))


@pytest.mark.parametrize("arrangement", ["oldest first", "newest first"])
@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("date", [f"{moment:%Y-%m-%d}" for moment in MOMENTS]),
        ("date", ["11/01/2026", "12/01/2026", "01/02/2026", "", "02/02/2026"]),
        ("time", [f"{hour % 24}:00" for hour in range(15, 30)]),
        ("turn", [*range(20), *range(20)]),
    ],
)
def test_a_files_own_direction_settles_what_its_times_do_not(header, cells, arrangement):
    assert ordered(header, cells, ARRANGEMENTS[arrangement]) == list(range(len(cells)))


@pytest.mark.parametrize(
    ("header", "cells", "complaint"),
    [
        ("date", ["02/01/2026", "01/02/2026", "03/03/2026", "01/01/2026"], "day from the month"),
        ("date", ["2026-01-02", "2026-02-31"], "row 4, column 'date': expected a date"),
        ("date", ["2026-01-02", "", "2026-01-03", "2026-01-01"], "row 4, .* an empty cell"),
        ("date", ["2026-01-02 10:00 XST", "2026-01-02 11:00 UTC"], "row 2, .* time zone"),
        ("time", [3.2, 1.5, 4.4, 2.0], "a time or a duration"),
    ],
)
def test_an_unclear_order_is_not_guessed(header, cells, complaint):
    with pytest.raises(InputError, match=complaint):
        ordered(header, cells)
    assert ordered(header, cells, column="rows") == list(range(len(cells)))


def test_other_columns_order_nothing_unless_they_are_named():
    cells = ["3.2;night", "1.5;dawn", "4.4;night", "2.0;noon"]
    assert ordered("reaction_time;time", cells) == [0, 1, 2, 3]
    assert ordered("reaction_time;time", cells, column="Reaction time") == [1, 3, 0, 2]


def test_a_log_with_the_newest_first_shifts_the_right_way(cli):
    log = Path(__file__).parents[1] / "cases" / "newest-first.csv"
    (player,) = json.loads(cli("taste", log, "--json", "--cores", 1).stdout)["players"]
    assert next(iter(player["preferences"])) == "craft"
    assert [(shift["before"], shift["after"]) for shift in player["shifts"]] == [("fight", "craft")]
