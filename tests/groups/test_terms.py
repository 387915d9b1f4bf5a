"""An id that comes back on a later roster."""

import pytest

from playsense.groups import classes, players, progress, tokens
from playsense.groups.learners import Learner
from playsense.groups.plans import Plan
from playsense.groups.roster import read_roster
from playsense.storage.errors import ConflictError, ErasedError
from tests.profiles.exports import exported_player

WIN = {"type": "match", "target": 0.5, "evidence": {"result": 1, "strength": 1.0}}
SPRING = b"id,name,group\n1,Zo\xc3\xab Ash,A\n2,Li Wu,A\n"
AUTUMN = b'id,name\n1,"ASH, Zoe"\n2,Max Roe\n'


@pytest.fixture
def links(store):
    """Spring's two learners have mastered the game."""
    for name in "spring", "autumn":
        classes.set_plan(store, name, Plan(game="g", goal="2000", targets={"A": 0.8}))
    classes.add_learners(store, "spring", read_roster(SPRING))
    for player in "12":
        store.record("g", player, *[WIN] * 12)
    return tokens.issue_tokens(store, "12")


def matches(store, class_id):
    return {it.roster_id: it.matches for it in progress.overview(store, class_id).learners}


def live(store, links):
    return [player for player, token in links.items() if tokens.token_owner(store, token)]


@pytest.mark.parametrize("class_id", ["autumn", "spring"])
def test_after_a_class_is_deleted_only_the_same_name_carries_on(store, links, class_id):
    classes.delete_class(store, "spring")
    assert live(store, links) == [] and store.target("1") is None
    classes.set_plan(store, class_id, Plan(game="g"))
    classes.add_learners(store, class_id, read_roster(AUTUMN))
    assert matches(store, class_id) == {"1": 12, "2": 0}
    assert store.games("2@earlier") == {"g": 12}


def test_without_names_no_one_inherits_from_a_deleted_class(store, links):
    classes.delete_class(store, "spring")
    classes.add_learners(store, "spring", read_roster(b"id\n1\n2\n"))
    assert store.games("1") == store.games("2") == {}


@pytest.mark.parametrize(
    ("choice", "autumn"),
    [("by_name", [12, 0]), ("fresh", [0, 0]), ("carry_on", [12, 12])],
)
def test_two_terms_stand_side_by_side(store, links, choice, autumn):
    roster = read_roster(AUTUMN)
    with pytest.raises(ConflictError, match="'1' is in the class 'spring' as 'Zoë Ash', and 1"):
        classes.add_learners(store, "autumn", roster)
    found = classes.check_roster(store, "autumn", roster)
    assert [(it.player, it.same_name) for it in found] == [("1", True), ("2", False)]
    assert live(store, links) == ["1", "2"]

    classes.add_learners(store, "autumn", roster, choice)
    assert matches(store, "autumn") == dict(zip("12", autumn, strict=True))
    assert live(store, links) == [] and store.target("2") is None
    classes.add_learners(store, "spring", read_roster(SPRING))
    assert matches(store, "spring") == {"1": 12, "2": 12}
    assert [it.name for it in classes.read_class(store, "spring")[1]] == ["Li Wu", "Zoë Ash"]


def test_an_id_can_be_handed_on_term_after_term(store, links):
    for term in range(3):
        classes.add_learners(store, "spring", [Learner(player="2", name=f"N{term}")], "fresh")
        store.record("g", "2", *[WIN] * (term + 1))
    kept = [store.games(it)["g"] for it in ("2@spring", "2@spring-2", "2@spring-3", "2")]
    assert kept == [12, 1, 2, 3] and matches(store, "spring") == {"1": 12, "2": 3}


def test_another_name_in_the_same_class_needs_a_choice_and_an_edit_does_not(store, links):
    with pytest.raises(ConflictError, match="'2' is in the class 'spring' as 'Li Wu'\\. Say"):
        classes.add_learners(store, "spring", read_roster(AUTUMN))
    classes.place_learner(store, "spring", Learner(player="2", name="Li Woo"))
    assert matches(store, "spring") == {"1": 12, "2": 12} and live(store, links) == ["1", "2"]


def test_a_removed_learner_loses_their_link_and_can_be_put_back(store, links):
    classes.remove_learner(store, "spring", "2")
    assert live(store, links) == ["1"] and store.target("2") is None
    classes.place_learner(store, "spring", Learner(player="2", group="A"))
    assert matches(store, "spring")["2"] == 12 and store.target("2") == 0.8


def test_a_session_of_the_earlier_learner_does_not_reach_the_newcomer(store, links):
    began_on = store.reserve("g", "2")
    classes.add_learners(store, "autumn", read_roster(AUTUMN), "by_name")
    with pytest.raises(ErasedError):
        store.record("g", "2", WIN, profile_id=began_on)
    assert store.games("2") == {}


def test_an_export_keeps_both_classes_and_does_not_join_a_namesake_of_its_id(store, links):
    other = exported_player(store, "2")
    classes.add_learners(store, "autumn", read_roster(AUTUMN), "by_name")
    with pytest.raises(ConflictError, match="may be someone else"):
        players.import_player(store, other)
    exported = exported_player(store, "1")
    store.delete("1")
    players.import_player(store, exported)
    assert exported_player(store, "1") == exported
    assert (exported["learner"]["class_id"], len(exported["earlier_classes"])) == ("autumn", 1)


@pytest.mark.parametrize(("choice", "games"), [(None, {"g": 1}), ("fresh", {})])
def test_a_record_from_before_any_class_is_kept_unless_fresh_is_chosen(store, choice, games):
    store.record("g", "2", WIN)
    classes.add_learners(store, "autumn", read_roster(AUTUMN), choice)
    assert store.games("2") == games


def test_blank_cells_erase_nothing(store, links):
    classes.add_learners(store, "spring", read_roster(b"id,name,group\n1,,B\n2,Li Wu,\n"))
    members = classes.read_class(store, "spring")[1]
    assert [(it.name, it.group) for it in members] == [("Li Wu", "A"), ("Zoë Ash", "B")]
