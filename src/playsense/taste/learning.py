"""Learning from one turn."""

import numpy as np

from playsense.compiled import Floats, compiled, inlined
from playsense.taste.beliefs import Bank, Belief, belief_at, normalise
from playsense.taste.choice import foresee, lesson, narrow, new_forecast
from playsense.taste.situation import Cues, situation_of
from playsense.taste.styles import AWAY, HABIT, STYLE_SEEKS

_FARTHEST = 20.0  # the largest size of a mean
# Log-odds. Who repeats a kind more than this likes it, and who stays away longer wants another.
_STRONGEST_HABIT, _LONGEST_AWAY = 1.2, 1.6


@compiled
def learn(bank: Bank, cues: Cues, chosen: int) -> float:
    """Update every hypothesis in place, and return the chance of a shift not yet announced."""
    situation, outcome = situation_of(cues), 0
    while outcome < len(cues.offer) and cues.offer[outcome] != chosen:
        outcome += 1
    size, linked = bank.means.shape[1], bank.covariances.shape[1]
    forecast = new_forecast(len(cues.offer), size)
    step, steps = np.zeros(size), np.zeros((len(cues.offer) + 1, linked))
    for row, label in enumerate(bank.labels):
        belief = belief_at(bank, row)
        foresee(forecast, belief, STYLE_SEEKS[label.style], situation)
        label.weight *= forecast.chance[outcome]
        lesson(forecast, belief, situation, outcome, step)
        narrow(forecast, belief, situation, steps)
        _move(belief, step)
    normalise(bank.labels)
    suspicion = 0.0
    for label in bank.labels:
        suspicion += label.weight * label.rival
    return suspicion


@inlined
def _move(belief: Belief, step: Floats) -> None:
    for number, change in enumerate(step):
        belief.mean[number] = min(max(belief.mean[number] + change, -_FARTHEST), _FARTHEST)
    belief.mean[HABIT] = min(belief.mean[HABIT], _STRONGEST_HABIT)
    belief.mean[AWAY] = min(belief.mean[AWAY], _LONGEST_AWAY)
