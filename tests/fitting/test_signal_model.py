import numpy as np
import pytest

from playsense import Calibration, InputError, Skill, calibrate_from_log
from playsense.skill.evidence import Evidence

IDLE = Evidence(0.0, None, {"first": 1500, "second": 1500, "no_attempt": 1}, 10)


def match(first, second):
    return Evidence(None, None, {"first": first, "second": second}, 10)


@pytest.fixture(scope="module")
def scale():
    """Two signals that both follow the Elo. One player in five has a style that fools them."""
    dice, elos, log = np.random.default_rng(1), {}, []
    for number, elo in enumerate(np.linspace(500, 2500, 40)):
        name, style = f"player {number}", dice.normal(0, 500, 2) * (number % 5 == 2)
        elos[name] = elo
        log += [(name, match(*dice.normal(elo + style, 100))) for _ in range(4)]
    return calibrate_from_log(log, elos)


def rating(scale, evidence, times=1):
    skill = Skill(scale)
    for _ in range(times):
        skill.record(evidence)
    return skill.rating()


@pytest.mark.parametrize("times", [1, 10])
def test_signals_unlike_any_in_the_fit_widen_the_interval(scale, times):
    usual, odd = rating(scale, match(1500, 1500), times), rating(scale, match(900, 2000), times)
    assert odd.sd > 1.15 * usual.sd


def test_a_player_who_never_tries_is_rated_below_the_worst_who_does(scale):
    assert rating(scale, IDLE).elo < rating(scale, match(*[min(scale.bots.values())] * 2), 5).elo


def test_a_known_player_who_is_away_for_one_match_keeps_their_rating(scale):
    skill = Skill(scale)
    for evidence in *[match(1800, 1800)] * 5, IDLE:
        skill.record(evidence)
    assert skill.rating().elo > 1650


def test_impossible_correlations_are_refused(scale):
    saved = scale.to_json()
    assert Calibration.from_json(saved) == scale
    saved["signal_models"]["live"]["correlations"] = [[1, 1], [1, 1]]
    with pytest.raises(InputError, match="correlations"):
        Calibration.from_json(saved)
