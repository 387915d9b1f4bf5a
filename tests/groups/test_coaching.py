"""What an instructor is told about one learner."""

import pytest

from playsense.groups import classes, players
from playsense.groups.coaching import RecurringMistake, learner_detail
from playsense.groups.learners import Learner
from playsense.groups.plans import Plan
from playsense.storage.errors import NotFoundError
from tests.groups.test_classes import matches
from tests.profiles.exports import exported_player


@pytest.fixture(autouse=True)
def one_learner(store):
    for name in "c", "later":
        classes.set_plan(store, name, Plan(game="g", goal="2000"))
    classes.add_learners(store, "c", [Learner(player="p")])


def play(store, *reviews):
    """Each letter of a review is a kind of mistake."""
    events = matches((0.0, turn % 2) for turn in range(len(reviews)))
    move = {"turn": 1, "move": 0, "better": 1, "cost": 1}
    for event, review in zip(events, reviews, strict=True):
        event["costliest"] = [
            move | {"why": f"did {it}", "practice": f"Mend {it}."} for it in review
        ]
    store.record("g", "p", *events)


def test_a_stuck_learner_is_shown_with_what_they_still_get_wrong(store):
    play(store, *["o"] * 20, *["ab"] * 3, *["b"] * 5, "ccc", "")
    detail = learner_detail(store, "c", "p")
    assert detail.learner.progress == "stuck" and detail.next_step.endswith("Mend b.")
    assert detail.mistakes == [
        RecurringMistake("did b", "Mend b.", 8, 10),
        RecurringMistake("did a", "Mend a.", 3, 10),
    ]
    classes.add_learners(store, "later", [Learner(player="p")], "carry_on")
    play(store, *["z"] * 10)
    assert learner_detail(store, "c", "p").mistakes == detail.mistakes


def test_the_next_step_notices_who_has_not_begun_and_who_has_stopped(store):
    assert "not played this game yet" in learner_detail(store, "c", "p").next_step
    play(store, "", "")
    assert "Let them play on" in learner_detail(store, "c", "p").next_step
    export = exported_player(store, "p")
    for event in export["records"][0]["events"]:
        event["at"] = "2020-01-01T00:00:00.000Z"
    store.delete("p")
    players.import_player(store, export)
    assert "have not played for" in learner_detail(store, "c", "p").next_step
    with pytest.raises(NotFoundError):
        learner_detail(store, "later", "p")
