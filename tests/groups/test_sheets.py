"""A class goes out to a spreadsheet and comes back, and an import is previewed."""

import csv
import io
import zipfile
from datetime import UTC, datetime, timedelta

import fastexcel
import pytest

from playsense import InputError
from playsense.groups import classes, sheets
from playsense.groups.learners import Learner
from playsense.groups.plans import Plan
from playsense.groups.previews import preview_roster
from playsense.groups.roster import Columns, read_roster
from tests.groups.test_classes import matches

NAMES = {
    "007": "=SUM(A1)",
    "0042": "+Zoë Łąka",
    "12345678901234567890": "@李",
    "1e3": "-2",
    "3-4": "{=1+1}",
    "=8": "<r>a & b</r>",
    "9": "http://school.test/9",
}


@pytest.fixture
def members(store):
    classes.set_plan(store, "c", Plan(game="g"))
    roster = [Learner(player=id, name=name, group="01") for id, name in NAMES.items()]
    classes.add_learners(store, "c", roster)
    store.record("g", "007", *matches([(0.2, 1), (0.2, 0)]))
    return classes.read_class(store, "c")[1]


def preview(store, content, **columns):
    return preview_roster(store, "c", content, Columns(**columns))


@pytest.mark.parametrize("export", [sheets.workbook, lambda *it: sheets.groups_csv(*it).encode()])
def test_an_export_comes_back_as_the_same_class(store, members, export):
    content = export(store, "c")
    assert {it.player: it.name for it in read_roster(content)} == NAMES
    found = preview(store, content)
    assert (found.added, found.changed, found.unchanged, found.returning) == ([], [], 7, [])
    classes.add_learners(store, "c", read_roster(content))
    assert classes.read_class(store, "c")[1] == members


def test_a_workbook_has_ids_as_text_times_as_dates_and_no_formula(store, members):
    content = sheets.workbook(store, "c")
    book = fastexcel.read_excel(content)
    assert book.sheet_names == ["Learners", "Groups", "Matches"]
    first = book.load_sheet("Matches").to_polars().row(0, named=True)
    assert [first[it] for it in ("player", "name", "group", "result")] == [
        "007",
        "=SUM(A1)",
        "01",
        1,
    ]
    played = datetime.fromisoformat(store.curve("g", "007")[0].at)
    assert abs(first["at (UTC)"].replace(tzinfo=UTC) - played) < timedelta(seconds=1)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert not any(b"<f" in archive.read(it) for it in archive.namelist() if "sheets/" in it)


def test_a_csv_file_that_has_lost_its_zeros_adds_no_one(store, members):
    rows = list(csv.reader(io.StringIO(sheets.groups_csv(store, "c"))))
    saved = "".join(f"{id.lstrip('0')};{name}\n" for id, name, *_ in rows).encode()
    assert preview(store, saved).unchanged == 7
    classes.add_learners(store, "c", read_roster(saved))
    assert classes.read_class(store, "c")[1] == members


def test_other_people_with_short_ids_are_not_taken_for_members(store, members):
    for content in b"id,name\n7,Max\n42,Kim\n", b"id\n7\n007\n":
        assert preview(store, content).added[0].player == "7"
    classes.place_learner(store, "c", Learner(player="7"))
    assert len(classes.read_class(store, "c")[1]) == len(members) + 1


def test_an_id_that_a_spreadsheet_has_rounded_is_refused():
    with pytest.raises(InputError, match=r"row 3.*rounded the id to 1\.23457E"):
        read_roster(b"id,name\n7,Max\n1.23457E+19,Kim\n")


def test_a_preview_counts_what_would_change_and_changes_nothing(store, members):
    content = (
        b"id,name,group,role\n007,,B,student\n0042,,,student\n5,Max,,student\n6,Kim,,teacher\n"
    )
    found = preview(store, content)
    assert [(it.name, it.group, it.before.group) for it in found.changed] == [
        ("=SUM(A1)", "B", "01")
    ]
    assert [it.name for it in found.added] == ["Max"]
    assert (found.unchanged, found.absent, found.left_out) == (1, 5, 1)
    assert classes.read_class(store, "c")[1] == members


def test_columns_with_unknown_headings_can_be_picked(store):
    content = (
        "Klasse 7b\nNr;Vorname;Nachname;Art\n01;Jörg;Öz;Student\n02;Ida;Ahr;Student\n".encode()
    )
    found = preview(store, content)
    assert found.headings == ["Nr", "Vorname", "Nachname", "Art"] and found.problem
    assert "is there twice" in preview(store, content, player="Art").problem
    found = preview(store, content, player="nr", name="Vorname", last_name="Nachname")
    assert [(it.player, it.name) for it in found.added] == [("01", "Jörg Öz"), ("02", "Ida Ahr")]
    assert found.columns == Columns("Nr", "Vorname", "Nachname", "")


def test_a_list_without_headings_keeps_its_first_learner(store):
    found = preview(store, b"07,,\n08,Bo Wu,A\n", headed=False, player="Column 1", name="Column 2")
    assert [(it.player, it.name) for it in found.added] == [("07", ""), ("08", "Bo Wu")]
