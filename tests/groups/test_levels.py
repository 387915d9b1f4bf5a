"""A game that reports levels, and changes them."""

import pytest

from playsense.groups import classes, progress
from playsense.groups.learners import Learner
from playsense.groups.plans import Plan


def name(store, levels, player="p"):
    levels = (
        dict(zip(("easiest", "hardest"), levels, strict=True)) if type(levels) is tuple else levels
    )
    return store.record("g", player, {"type": "levels", "levels": levels})[0]


def play(store, matches, wins, player="p"):
    for _ in range(matches):
        level = store.profile("g", player).difficulty.next()
        store.record("g", player, {"type": "result", "level": level, "result": int(wins(level))})


def test_more_levels_wipe_nothing(store):
    name(store, (1, 20))
    play(store, 30, lambda level: level <= 15)
    before, judged = store.profile("g", "p").standing(), progress.standing_of(store, "g", "p", "10")
    assert (before["matches"], before["unit"], judged.progress) == (30, "level", "mastered")
    assert name(store, (1, 21)).rating.level == pytest.approx(before["rating"].elo, abs=0.5)
    assert store.profile("g", "p").standing()["matches"] == 30
    assert progress.standing_of(store, "g", "p", "10") == judged


def test_mastery_is_judged_on_the_latest_scale_alone(store):
    name(store, (1, 20))
    play(store, 30, lambda level: level <= 10)
    name(store, ["easy", "normal", "hard"])
    assert progress.standing_of(store, "g", "p", "2").progress == "too early to tell"
    play(store, 20, lambda level: False)
    judged = progress.standing_of(store, "g", "p", "2")
    assert (judged.progress, judged.matches) == ("stuck", 50) and judged.rating.elo < 0.5
    assert [point.scale for point in store.curve("g", "p")] == [0] * 30 + [1] * 20
    assert store.profile("g", "p", replay=True).state() == store.profile("g", "p").state()


def test_where_smaller_is_harder_the_goal_is_reached_from_above(store):
    for player, limit in ("strong", 4), ("weak", 17):
        name(store, (20, 1), player)
        play(store, 20, lambda level, limit=limit: level >= limit, player)
    reached = [progress.standing_of(store, "g", it, "10").mastered_at for it in ("strong", "weak")]
    assert reached[0] and not reached[1]


def test_a_goal_in_levels_is_not_met_by_a_rating_in_elo(store):
    classes.set_plan(store, "c", Plan(game="g", goal="15"))
    classes.add_learners(store, "c", [Learner(player="p"), Learner(player="q")])
    name(store, (1, 20))
    play(store, 10, lambda level: level <= 3)
    for player in "pq":
        match = {"type": "match", "target": 0.5, "evidence": {"result": 1, "strength": 0.5}}
        store.record("g", player, *[match] * 10)
    overview = progress.overview(store, "c")
    assert overview.unit == "level" and not any(it.mastered_at for it in overview.learners)
    assert progress.standing_of(store, "g", "q").mastered_at is None
