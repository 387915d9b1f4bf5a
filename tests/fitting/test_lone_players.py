"""Scales from many players with one match each, as in games that are published without names."""

import dataclasses

import numpy as np
import pytest

from playsense.fitting import scale
from playsense.fitting.signal_model import Sample
from playsense.parallel import workers
from playsense.skill.calibration import People
from playsense.skill.evidence import Evidence, ReviewedTurn


def samples_of(count, seed):
    """Simulated players. Their strength shows in a noisy signal, and in the opening they know."""
    dice, samples = np.random.default_rng(seed), []
    for number, elo in enumerate(dice.uniform(800, 2600, count)):
        turns = [ReviewedTurn(int(dice.integers(2)), [0.0, 0.1], [0.0, 0.1], [0, 0])]
        opening = [f"line {(elo + dice.normal(0, 400)) // 300}"]
        signals = {"care": elo + dice.normal(0, 600)}
        evidence = Evidence(None, None, signals, 1, "recorded", turns, opening=opening)
        samples.append(Sample(str(number), str(number), elo, evidence))
    return samples


def fit(samples, earlier=None):
    people = People(len(samples), 1700, 520)
    with workers(1):
        return scale.fit_calibration(
            "game", {"bot": 1500}, samples, counts_results=True, people=people, earlier=earlier
        )


@pytest.fixture(scope="module")
def large():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scale, "_MANY_TURNS", 1000)
        return fit(samples_of(2400, 1))


def test_openings_lower_the_error_and_intervals_hold_for_the_weak_and_the_strong(large):
    fresh = sorted(samples_of(900, 2), key=lambda sample: sample.elo)
    blind = [
        dataclasses.replace(it, evidence=dataclasses.replace(it.evidence, opening=[]))
        for it in fresh
    ]
    assert scale.accuracy_on(large, fresh)[0].rmse < 0.85 * scale.accuracy_on(large, blind)[0].rmse
    for start in 0, 300, 600:
        assert 0.85 < scale.accuracy_on(large, fresh[start : start + 300])[0].coverage < 0.97


def test_a_few_more_games_keep_what_was_learnt_from_many(large):
    small = fit(samples_of(250, 3), earlier=large)
    assert (small.choices, small.openings) == (large.choices, large.openings)
    assert small.signal_models != large.signal_models
