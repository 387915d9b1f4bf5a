import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playsense.errors import InputError
from playsense.skill.belief import Belief
from playsense.skill.rating import win_chance


def settled(matches, **options):
    belief = Belief(**options)
    for match in range(matches):
        belief.record(0, match % 2)
    return belief


def test_the_elo_formula():
    assert win_chance([0, 400, -400, 1e9, -1e9]) == pytest.approx([0.5, 10 / 11, 1 / 11, 1, 0])


def test_the_first_interval_is_that_of_the_prior():
    rating = Belief(1180, 240).rating()
    assert (rating.low, rating.elo, rating.high) == pytest.approx((785, 1180, 1575), abs=2)


@pytest.mark.parametrize("target", [0.1, 0.5, 0.7])
def test_the_strength_for_a_target_has_that_chance(target):
    belief = settled(7, slope_factor=3)
    assert belief.chance(belief.strength_for(target)) == pytest.approx(target, abs=0.002)


@given(
    st.sampled_from([1, 3, 12]),
    st.lists(st.tuples(st.floats(-3000, 3000) | st.floats(-1e300, 1e300), st.booleans())),
)
def test_a_win_never_lowers_it_nor_a_loss_raises_it(slope_factor, matches):
    belief = Belief(slope_factor=slope_factor)
    for strength, won in matches:
        before = belief.mean
        belief.record(strength, won)
        assert belief.mean >= before if won else belief.mean <= before
        assert math.isfinite(belief.rating().high - belief.rating().low)


def test_it_comes_back_from_a_long_run_of_wins():
    belief = Belief(slope_factor=3)
    for _ in range(2000):
        before = belief.mean
        belief.record(1000, 1)
        assert belief.mean >= before
    for _ in range(20):
        strength = min(belief.strength_for(0.5), 1000)
        belief.record(strength, strength < 0)
    assert abs(belief.mean) < 300


def test_one_result_barely_moves_it_and_a_run_moves_it_fast_at_any_age():
    moved = []
    for age in (100, 10_000):
        belief = settled(age)
        start = belief.mean
        belief.record(start, 1)
        assert belief.mean - start < 25
        for _ in range(9):
            belief.record(belief.strength_for(0.5), 1)
        moved.append(belief.mean - start)
    assert moved[0] > 300
    assert moved[1] == pytest.approx(moved[0], rel=0.1)


@pytest.mark.parametrize("matches", [1, 3, 10])
def test_intervals_cover(matches):
    random = np.random.default_rng(matches)
    covered = []
    for truth in random.uniform(-650, 650, 600):
        belief = Belief()
        for _ in range(matches):
            strength = belief.strength_for(0.5)
            belief.record(strength, random.random() < win_chance(truth - strength))
        covered.append(belief.rating().low <= truth <= belief.rating().high)
    assert 0.85 <= np.mean(covered) <= 0.95


@pytest.mark.parametrize("slope", [1 / 3, 1, 3])
@pytest.mark.parametrize(("target", "truth"), [(0.3, 450), (0.5, -550), (0.7, -450)])
def test_it_holds_a_target_on_a_wrong_slope_without_a_rubber_band(slope, target, truth):
    random = np.random.default_rng(11)
    results = np.empty((40, 100))
    for played in results:
        belief = Belief(sd=600, slope_factor=3)
        for match in range(len(played)):
            strength = belief.strength_for(target)
            played[match] = random.random() < win_chance(slope * (truth - strength))
            belief.record(strength, played[match])
    assert results[:, 10:].mean() == pytest.approx(target, abs=0.05)
    assert abs(np.corrcoef(results[:, 10:-1].flat, results[:, 11:].flat)[0, 1]) < 0.15


def test_loading_and_going_on_equals_never_stopping():
    belief = settled(9, mean=1234.5, slope_factor=3)
    loaded = Belief.from_json(json.loads(json.dumps(belief.to_json())))
    for each in (belief, loaded):
        each.record(900, 0.5)
    assert loaded.to_json() == belief.to_json()


@pytest.mark.parametrize("weights", ["", "not base64", "AACAPw==", "AADAfw=="])
def test_damaged_weights_are_refused(weights):
    with pytest.raises(InputError, match="cannot be used"):
        Belief.from_json({**Belief().to_json(), "weights": weights})


@pytest.mark.parametrize(
    "misuse",
    [
        lambda belief: belief.record(math.nan, 1),
        lambda belief: belief.record(0, 2),
        lambda belief: belief.strength_for(1),
    ],
)
def test_bad_input_changes_nothing(misuse):
    belief = Belief()
    with pytest.raises(InputError):
        misuse(belief)
    assert belief.to_json() == Belief().to_json()
