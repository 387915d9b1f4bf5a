import json
import math

import numpy as np
import pytest

from playsense import Matcher


def play(matcher, result):
    matcher.choose({"a": 0.2, "b": -0.2})
    return matcher.finish(result)


@pytest.mark.parametrize("terms", [{}, {"floor": 0, "ceiling": 0.5}])
@pytest.mark.parametrize(("result", "verdict"), [(1, "too strong"), (0, "too weak")])
def test_a_player_who_cannot_be_held_has_an_open_interval(terms, result, verdict):
    matcher = Matcher(seed=1, **terms)
    report = [play(matcher, result) for _ in range(50)][-1]
    bounded, open_end = (report.rating.low, report.rating.high)[:: 1 if result else -1]
    assert math.isinf(open_end) and 100 < abs(bounded - report.rating.elo) < 1000
    assert (
        report.out_of_reach == matcher.out_of_reach == verdict and "cannot play" in report.summary
    )
    assert None in json.loads(json.dumps(report.rating.to_json(), allow_nan=False)).values()
    assert Matcher.from_json(matcher.to_json()).rating == report.rating

    reports = [play(matcher, number % 2) for number in range(40)]
    assert reports[-1].out_of_reach is None and math.isfinite(reports[-1].rating.high)


def test_a_player_who_is_held_is_seldom_said_to_be_out_of_reach():
    dice, flagged = np.random.default_rng(1), []
    for strength in np.linspace(-0.5, 0.8, 14):
        matcher = Matcher(seed=1)
        for _ in range(60):
            chance = 1 / (1 + 10 ** (4 * (matcher.terms().strength - strength)))
            report = play(matcher, float(dice.random() < chance))
            flagged.append(report.out_of_reach is not None or math.isinf(report.rating.high))
    assert np.mean(flagged) < 0.01


def test_any_result_from_0_to_1_counts_in_proportion():
    ratings = [play(Matcher(seed=1), result).rating.elo for result in (0, 0.25, 0.5, 0.75, 1)]
    assert ratings == sorted(set(ratings))


@pytest.mark.parametrize("terms", [{"target": 0.8, "floor": 0}, {"strength": 0}])
def test_a_lucky_run_against_a_weak_opponent_is_not_being_too_strong(terms):
    matcher = Matcher(seed=1, **terms)
    reports = [play(matcher, result) for result in [1, 0, 1, 1, 0] * 6 + [1] * 9]
    assert all(it.out_of_reach != "too strong" and math.isfinite(it.rating.high) for it in reports)


def test_a_frozen_opponent_that_always_loses_puts_no_upper_limit_on_the_player():
    matcher = Matcher(seed=1, strength=0.2)
    report = [play(matcher, 1) for _ in range(50)][-1]
    assert report.rating.high == math.inf and report.out_of_reach is None
