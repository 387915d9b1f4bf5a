"""What the first release saved opens whole, and play goes on. make_saved.py made the states."""

import gzip
import json
from pathlib import Path

import pytest
from pytest import approx

import playsense
from playsense.skill.belief import Belief
from playsense.taste import bandits

SAVED = json.loads(gzip.decompress(Path(__file__).with_name("saved.json.gz").read_bytes()))
SCORES = {"a": 0.2, "b": 0.0, "c": -0.3}


def each(kind):
    entries = {name: entry for name, entry in SAVED.items() if name.startswith(f"{kind}/")}
    assert entries
    values = [(entry["state"], entry["facts"]) for entry in entries.values()]
    return pytest.mark.parametrize(("state", "facts"), values, ids=list(entries))


def assert_fields(record, expected, tolerance=1e-4):
    assert {name: getattr(record, name) for name in expected} == approx(expected, abs=tolerance)


def assert_skill(skill, facts):
    assert_fields(skill.rating(), facts["rating"], tolerance=0.5)
    assert skill.matches == facts["matches"]
    assert skill.strength_for(0.5) == approx(facts["strength"], abs=1e-3)
    assert (skill.calibration and skill.calibration.bots) == facts["bots"]


@each("opponent")
def test_opponent(state, facts):
    game = playsense.game(facts["game"])
    opponent = playsense.Opponent.from_json(state, game)
    assert_skill(opponent.skill, facts)
    assert_fields(opponent.challenge, facts["challenge"])
    if facts["game"] == "arena":
        assert opponent.to_json()["habits"] == state["habits"]
    (match,) = playsense.spar(opponent, "easy", 1, seed=1)
    assert match.report().rating.elo == approx(facts["rating"]["elo"], abs=250)
    again = playsense.Opponent.from_json(opponent.to_json(), game)
    assert (again.skill.matches, again.rating) == (facts["matches"] + 1, opponent.rating)


@each("matcher")
def test_matcher(state, facts):
    matcher = playsense.Matcher.from_json(state)
    assert_skill(matcher.skill, facts)
    assert_fields(matcher.challenge, facts["challenge"])
    assert matcher.choose(SCORES, lead=0.0, progress=0.9) in SCORES
    assert len(matcher.finish(1).decisions) == facts["decisions"] + 1
    again = playsense.Matcher.from_json(matcher.to_json())
    assert (again.skill.matches, again.rating) == (facts["matches"] + 1, matcher.rating)


@each("skill")
def test_skill(state, facts):
    skill = playsense.Skill.from_json(state)
    assert_skill(skill, facts)
    assert_skill(playsense.Skill.from_json(skill.to_json()), facts)


@each("belief")
def test_belief(state, facts):
    belief = Belief.from_json(state)
    assert_fields(belief.rating(), facts["rating"], tolerance=0.5)
    belief.record(belief.mean, 1)
    assert belief.mean > facts["rating"]["elo"]


@each("calibration")
def test_calibration(state, facts):
    scale = playsense.Calibration.from_json(state)
    assert (scale.game, scale.bots) == (facts["game"], facts["bots"])
    assert scale.elo_at(0.3) == approx(facts["elo"])
    for row, expected in zip(scale.accuracy, facts["accuracy"], strict=True):
        assert_fields(row, expected)


def test_a_released_calibration_still_reads_the_moves():
    """Two losses in which the AI had to try differently hard give different ratings."""
    scale = playsense.Calibration.from_json(SAVED["calibration/from-log"]["state"])
    ratings = []
    for lead in (0.3, -0.3):
        matcher = playsense.Matcher(calibration=scale, seed=1)
        scores = {move: lead + score / 3 for move, score in SCORES.items()}
        for move in range(20):
            matcher.choose(scores, lead=lead, progress=move / 20)
        ratings.append(matcher.finish(0).rating.elo)
    assert ratings[1] > ratings[0] + 50


@each("difficulty")
def test_difficulty(state, facts):
    difficulty = playsense.Difficulty.from_json(state)
    # The saved grid becomes a sum of normal curves with the same mean and nearly the same shape.
    rating = facts["rating"]
    assert difficulty.rating().level == approx(rating["level"])
    assert_fields(difficulty.rating(), rating, tolerance=0.02 * (rating["high"] - rating["low"]))
    assert (difficulty.matches, difficulty.target) == (40, 0.7)
    assert difficulty.next() == approx(facts["next"], abs=2e-3)
    assert difficulty.chance(facts["next"]) == approx(facts["chance"], abs=5e-3)
    before = difficulty.chance(facts["next"])
    difficulty.record(facts["next"], 1)
    assert difficulty.chance(facts["next"]) > before


@each("taste")
def test_taste(state, facts):
    taste = playsense.Taste.from_json(state)
    estimate = taste.estimate()
    assert list(estimate) == list(facts["estimate"])
    for kind, expected in facts["estimate"].items():
        assert_fields(estimate[kind], expected, tolerance=0.01)
    for shift, expected in zip(taste.shifts, facts["shifts"], strict=True):
        assert_fields(shift, expected)
    assert (taste.recommend(), taste.turns) == (facts["favourite"], facts["turns"])
    for _ in range(60):
        taste.observe(list(estimate), "kind1")
    assert playsense.Taste.from_json(taste.to_json()).recommend() == "kind1"


@each("bandit")
def test_bandit(state, facts):
    bandit = getattr(bandits, facts["kind"]).from_json(state)
    assert {name: [arm.pulls, arm.mean] for name, arm in bandit.arms.items()} == facts["arms"]
    assert [bandit.choose() for _ in facts["next"]] == facts["next"]
    bandit.update("sea", 1)
    assert bandit.arms["sea"].pulls == facts["arms"]["sea"][0] + 1
