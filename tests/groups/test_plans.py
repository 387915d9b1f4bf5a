"""A class's game, goal and targets, as an instructor sets and mistypes them."""

import pytest

from playsense import InputError
from playsense.groups import classes, progress
from playsense.groups.learners import Learner
from playsense.groups.plans import Plan, PlanChange, game_options
from playsense.storage.errors import ConflictError, NotFoundError
from tests.groups.test_classes import matches


def plan_of(store):
    return classes.read_class(store, "c")[0]


def test_the_games_on_offer_are_ours_and_those_with_rated_matches(store):
    store.record("quiz", "p", *matches([(0, 1)]))
    store.record("town", "p", {"type": "choice", "offered": ["a"], "chosen": "a"})
    games = {it.id: it for it in game_options(store)}
    assert list(games)[:3] == ["arena", "connect-four", "quiz"] and "town" not in games
    assert list(games["arena"].bots)[:3] == ["random", "novice", "easy"]
    assert games["quiz"].bots == {}


def test_a_title_names_our_game_unless_another_reports_under_it(store):
    classes.set_plan(store, "c", Plan(game="Connect Four", goal="70%:easy"))
    assert plan_of(store).game == "connect-four"
    store.record("Arena", "p", *matches([(0, 1)]))
    classes.set_plan(store, "c", Plan(game="Arena"))
    assert plan_of(store).game == "Arena"


@pytest.mark.parametrize(("game", "goal"), [("arena", "70"), ("arena", "16000"), ("quiz", "70")])
def test_a_goal_that_is_off_the_scale_is_refused(store, game, goal):
    store.record("quiz", "p", *matches([(0, 1)]))
    classes.set_plan(store, "c", Plan(game=game, goal="1600"))
    with pytest.raises(InputError, match=goal):
        classes.change_plan(store, "c", PlanChange(goal=goal))
    assert plan_of(store).goal == "1600"


def test_without_a_goal_no_one_is_stuck(store):
    classes.set_plan(store, "c", Plan(game="g"))
    classes.add_learners(store, "c", [Learner(player="p")])
    store.record("g", "p", *matches((0.0, turn % 2) for turn in range(30)))
    assert progress.overview(store, "c").learners[0].progress == "steady"
    assert progress.standing_of(store, "g", "p", "9000").progress == "stuck"


def test_an_older_view_of_the_plan_replaces_nothing_newer(store):
    classes.set_plan(store, "c", old := Plan(targets={"A": 0.6, "C": 0.5}))
    classes.change_plan(store, "c", PlanChange(goal="1600", targets={"A": 0.7}, seen=old))
    classes.change_plan(store, "c", PlanChange(targets={"B": 0.8, "C": None}, seen=old))
    for change in {"goal": "1200"}, {"goal": None}, {"targets": {"A": 0.9}}:
        with pytest.raises(ConflictError, match=r"changed to (1600|70%) elsewhere"):
            classes.change_plan(store, "c", PlanChange(**change, seen=old))
    assert plan_of(store) == Plan(goal="1600", targets={"A": 0.7, "B": 0.8})
    classes.delete_class(store, "c")
    with pytest.raises(NotFoundError):
        classes.change_plan(store, "c", PlanChange(goal="1200", seen=old))
