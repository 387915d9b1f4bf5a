import csv
import io
from collections import Counter

import pytest
import xlsxwriter

import playsense
from playsense import InputError
from playsense.groups import classes, progress, sheets, tokens
from playsense.groups.learners import Learner
from playsense.groups.plans import Plan
from playsense.groups.roster import read_roster
from playsense.profiles.playing import opponent_for
from playsense.profiles.store import Store
from playsense.service.open_matches import OpenMatches
from playsense.storage.errors import ConflictError

CLEAN = [Learner(player="007", name="Zoë Ash", group="A"), Learner(player="8", name="Li Wu")]


def matches(strengths_and_results):
    return [
        {"type": "match", "target": 0.5, "evidence": {"result": result, "strength": strength}}
        for strength, result in strengths_and_results
    ]


@pytest.mark.parametrize(
    "content",
    [
        "player,name,group\n007,Zoë Ash,A\n8,Li Wu,\n".encode(),
        "Spring\r\n\r\nStudent ID;Full Name;Section\r\n007;Zoë Ash;A\r\n8;Li Wu;\r\n".encode(
            "cp1252"
        ),
        "Last name\tFirst name\tID\tGroup\nAsh\tZoë\t007\tA\nWu\tLi\t8\t\n".encode("utf-16"),
    ],
)
def test_rosters_as_people_save_them(content):
    assert read_roster(content) == CLEAN


def test_a_roster_from_excel_with_only_names(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "r.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["Name", "Zoë Ash"])
    assert read_roster(tmp_path / "r.xlsx") == [Learner(player="Zoë Ash", name="Zoë Ash")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"player\na\nb\na\n", "row 4.*there twice"),
        (b"player,name\na,A\n,B\n", "row 3"),
        (b"colour\nred\n", "no column named 'player'.*student id"),
        (b"player\n", "this has 0"),
    ],
)
def test_a_bad_roster_names_the_place(content, message):
    with pytest.raises(InputError, match=message):
        read_roster(content)


def test_a_second_roster_keeps_what_it_does_not_mention(store):
    classes.add_learners(store, "c", CLEAN)
    classes.add_learners(store, "c", read_roster(b"player,name\n007,Zoe Ash\n9,Max\n"))
    groups = {it.name: it.group for it in classes.read_class(store, "c")[1]}
    assert groups == {"Zoe Ash": "A", "Li Wu": "", "Max": ""}
    with pytest.raises(ConflictError, match="'8' is in the class 'c'"):
        classes.add_learners(store, "d", [Learner(player="8")])
    assert classes.class_ids(store) == ["c"]


def test_a_class_has_a_largest_size(store, monkeypatch):
    monkeypatch.setattr(classes, "MOST_LEARNERS", 3)
    classes.add_learners(store, "c", CLEAN)
    classes.add_learners(store, "c", [*CLEAN, Learner(player="9")])
    with pytest.raises(InputError, match="at most 3 learners, not 4"):
        classes.add_learners(store, "c", [*CLEAN, Learner(player="10")])


CALLS_WITH_AN_ID = [
    lambda store, id: classes.set_plan(store, id, Plan()),
    lambda store, id: classes.add_learners(store, id, CLEAN),
    lambda store, id: classes.deal_groups(store, id, classes.Deal(groups=["A"])),
    lambda store, id: classes.remove_learner(store, id, "p"),
    lambda store, id: classes.remove_learner(store, "c", id),
    lambda store, id: tokens.issue_tokens(store, [id]),
    lambda store, id: store.points("g", [id]),
    lambda store, id: OpenMatches(store).start(playsense.game("connect-four"), id, "player"),
    classes.class_of,
    progress.overview,
    sheets.curves_csv,
    Store.target,
    classes.delete_class,
]


def test_the_library_checks_ids_as_the_service_does(store):
    for call in CALLS_WITH_AN_ID:
        for id in "a/b", "", "a\0", 7:
            with pytest.raises(InputError, match="An id is text"):
                call(store, id)
    classes.set_plan(store, "Zoe\u0308", Plan())
    assert classes.class_ids(store) == ["Zo\xeb"]
    for call in CALLS_WITH_AN_ID:
        call(store, "Zoe\u0308")
    assert classes.class_ids(store) == []


def test_dealing_evens_the_groups_and_moves_no_one(store):
    classes.add_learners(store, "c", [*CLEAN, *(Learner(player=f"p{n}") for n in range(7))])
    classes.deal_groups(store, "c", classes.Deal(groups=["A", "B", "C"], seed=1))
    members = classes.read_class(store, "c")[1]
    assert Counter(it.group for it in members) == {"A": 3, "B": 3, "C": 3}
    assert {it.player: it.group for it in members}["007"] == "A"


def test_a_groups_target_overrides_the_games_in_every_way_of_playing(store):
    classes.add_learners(store, "c", CLEAN)
    classes.set_plan(store, "c", Plan(targets={"A": 0.8}))
    move = {"type": "move", "scores": {"jab": 0.1}, "target": 0.3}
    levels = {"type": "levels", "levels": ["easy", "hard"], "target": 0.3}
    for player, target in ("007", 0.8), ("8", 0.3):
        assert [it.target for it in store.record("g", player, move, levels)] == [target] * 2
        opponent = opponent_for(store, playsense.game("connect-four"), player, target=0.3)
        assert opponent.challenge.target == target
    classes.delete_class(store, "c")
    assert store.profile("g", "007", replay=True).difficulty.target == 0.8
    assert (
        store.record("g", "007", {"type": "result", "level": "easy", "result": 1})[0].target == 0.3
    )


def test_the_overview_and_the_spreadsheets_tell_the_four_apart(store):
    records = {
        "mastered": [(1.0, 1)] * 12,
        "stuck": [(0.0, turn % 2) for turn in range(30)],
        "progressing": [(-0.2, turn % 2) for turn in range(8)] + [(0.1, 1)] * 5,
        "too early to tell": [],
    }
    classes.set_plan(store, "c", Plan(game="g", goal="2000", targets={"A": 0.7}))
    classes.add_learners(store, "c", [Learner(player=it, name="=1+1", group="A") for it in records])
    for player, record in records.items():
        store.record("g", player, *matches(record))
    overview = progress.overview(store, "c")
    assert {row.player: row.progress for row in overview.learners} == {it: it for it in records}
    [group] = overview.groups
    assert (group.target, group.learners, group.mastered, group.matches) == (0.7, 4, 1, 55)
    groups, curves = (
        list(csv.DictReader(io.StringIO(export(store, "c"))))
        for export in (sheets.groups_csv, sheets.curves_csv)
    )
    assert [row["progress"] for row in groups] == sorted(records)
    assert Counter(row["player"] for row in curves) == {
        "mastered": 12,
        "stuck": 30,
        "progressing": 13,
    }
    assert {row["name"] for row in groups + curves} == {"'=1+1"}


def test_a_goal_that_cannot_be_read_is_refused(store):
    with pytest.raises(InputError, match="no bot 'nobody'"):
        classes.set_plan(store, "c", Plan(game="connect-four", goal="70%:nobody"))
    assert classes.class_ids(store) == []


def test_workers_take_turns_at_one_open_match(store, location):
    game = playsense.game("connect-four")
    with Store(location) as other:
        workers = [OpenMatches(store), OpenMatches(other)]
        found = workers[0].start(game, "p", "opponent", simulations=50)
        while not found.match.over:
            before, turn = list(found.match.board.moves), len(found.played)
            found = workers[turn % 2].play(game, "p", found.id, turn, found.match.legal_moves()[0])
            assert found.match.board.moves[: len(before)] == before
        ends = [worker.find(game, "p", found.id) for worker in workers]
    assert ends[0].match.board.moves == ends[1].match.board.moves
    assert store.profile("connect-four", "p").skill.matches == 1
