"""Learners who are added, moved, dealt again, or go on to another class."""

import csv
import io
from collections import Counter
from dataclasses import replace

import pytest

from playsense import InputError
from playsense.groups import classes, players, progress, sheets
from playsense.groups.classes import Deal
from playsense.groups.coaching import learner_detail
from playsense.groups.learners import Learner
from playsense.groups.plans import Plan
from playsense.storage.errors import ConflictError
from tests.groups.test_classes import matches
from tests.profiles.exports import exported_player

WIN, LOSS = matches([(1.0, 1), (0.0, 0)])


@pytest.fixture(autouse=True)
def spring(store):
    """Ann has mastered the game in A, and Bo has lost twice in B."""
    for name in "spring", "autumn":
        classes.set_plan(store, name, Plan(game="g", goal="2000"))
    roster = [Learner(player="1", name="Ann", group="A"), Learner(player="2", name="Bo", group="B")]
    classes.add_learners(store, "spring", roster)
    store.record("g", "1", *[WIN] * 12)
    store.record("g", "2", LOSS, LOSS)


def groups(store, class_id="spring"):
    return {it.group: it for it in progress.overview(store, class_id).groups}


def test_a_move_leaves_the_past_of_both_groups_alone(store):
    before = groups(store)
    classes.place_learner(store, "spring", Learner(player="1", group="B"))
    assert groups(store) == {
        "A": replace(before["A"], learners=0),
        "B": replace(before["B"], learners=2),
    }
    store.record("g", "1", WIN, WIN)
    after = [(it.matches, it.score, it.mastered) for it in groups(store).values()]
    assert after == [(12, 1, 1), (4, 0.5, 0)]
    rows = csv.DictReader(io.StringIO(sheets.curves_csv(store, "spring")))
    assert [it["group"] for it in rows if it["name"] == "Ann"] == ["A"] * 12 + ["B"] * 2


def test_later_matches_count_for_the_later_class_alone(store):
    before = groups(store)
    classes.add_learners(store, "autumn", [Learner(player="2", name="Bo", group="X")], "carry_on")
    store.record("g", "2", WIN, WIN, WIN)

    def check():
        assert groups(store) == before
        assert (groups(store, "autumn")["X"].matches, groups(store, "autumn")["X"].score) == (3, 1)
        earlier, later = (learner_detail(store, it, "2") for it in ("spring", "autumn"))
        assert (len(earlier.curve), earlier.learner.went_on_to) == (2, "autumn")
        assert (len(later.curve), later.learner.went_on_to) == (5, None)

    check()
    exported = exported_player(store, "2")
    store.delete("2")
    players.import_player(store, exported)
    check()


def test_joining_a_class_of_another_game_ends_nothing(store):
    classes.add_learners(store, "arena club", [Learner(player="2")], "carry_on")
    store.record("g", "2", WIN)
    assert groups(store)["B"].matches == 3


def test_everyone_can_be_dealt_again(store):
    classes.add_learners(store, "spring", [Learner(player=f"p{n}", group="A") for n in range(7)])
    classes.deal_groups(store, "spring", Deal(groups=["X", "Y", "Z"], everyone=True, seed=1))
    members = classes.read_class(store, "spring")[1]
    assert Counter(it.group for it in members) == {"X": 3, "Y": 3, "Z": 3}
    assert groups(store)["A"].mastered == 1


def test_adding_one_learner_never_takes_anothers_place(store):
    with pytest.raises(InputError, match="Ann is in this class already"):
        classes.add_learner(store, "spring", Learner(player="1", name="Cy"), "fresh")
    with pytest.raises(ConflictError, match="Ann has the id 1 in the class spring"):
        classes.add_learner(store, "autumn", Learner(player="1", name="Cy"))
    classes.add_learner(store, "autumn", Learner(player="1", name="Cy"), "fresh")
    assert (groups(store)["A"].matches, store.games("1")) == (12, {})


def test_names_are_in_alphabetical_order(store):
    names = ["Álvarez", "amy", "Learner 2", "Learner 10", "Zimmer"]
    classes.add_learners(store, "c", [Learner(player=it) for it in reversed(names)])
    assert [it.player for it in classes.read_class(store, "c")[1]] == names
