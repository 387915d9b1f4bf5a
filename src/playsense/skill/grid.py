"""Posteriors over a grid of strengths. A row holds one case of some other unknown."""

import base64
import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from playsense.compiled import Floats, Record, brief, inlined
from playsense.errors import InputError
from playsense.skill.rating import ELO_PER_LOGIT, INTERVAL, result_likelihood

inlined(result_likelihood)  # rating.py must not import Numba, which `Difficulty` does without

# Single precision halves the saved state, which is these numbers bit for bit.
Weights: TypeAlias = NDArray[np.float32]

STEP = 25.0
POINTS = 161
REACH = STEP * (POINTS // 2)  # from the centre to either end
MOST_ROWS = 13

GRID = np.dtype(
    [
        ("centre", float),
        ("rows", np.int64),  # those in use
        ("slopes", float, MOST_ROWS),  # the Elo that one point of the grid's scale is worth
        ("weights", np.float32, (MOST_ROWS, POINTS)),
    ],
    align=True,
)

_LEAST_WEIGHT = 1e-20  # no strength is ever ruled out
_LEAST_JUMP = 1e-12  # the share of jumps that land on any one point, however far
_FLUKE = 0.01  # the share of results that say nothing of strength, such as a dropped controller


@inlined
def offset_at(point: int) -> float:
    return STEP * point - REACH


def weights_of(grid: Record) -> Weights:
    weights: Weights = grid["weights"][: grid["rows"]]
    return weights


def slopes_of(grid: Record) -> Floats:
    slopes: Floats = grid["slopes"][: grid["rows"]]
    return slopes


def flat_likelihood(grid: Record) -> Floats:
    """Return the likelihood of no evidence, for evidence to be multiplied into."""
    return np.ones((grid["rows"], POINTS))


def summarise(grid: Record, undone: float, prior_sd: float) -> tuple[float, float, float, float]:
    """Return the mean, the ends of the 90% interval and the variance, whatever the row.

    `undone` is the share of a normal prior's pull to leave out, as far as three `prior_sd`.
    """
    mean, low, high, variance = _summarise(weights_of(grid), np.empty(POINTS), undone, prior_sd)
    centre = grid["centre"]
    return centre + mean, centre + low, centre + high, variance


@brief
def _summarise(
    weights: Weights, masses: Floats, undone: float, prior_sd: float
) -> tuple[float, float, float, float]:
    total = moment = square = 0.0
    for point in range(POINTS):
        mass, offset = 0.0, offset_at(point)
        for row in range(len(weights)):
            mass += weights[row, point]
        mass *= math.exp(0.5 * undone * min(offset * offset / (prior_sd * prior_sd), 9.0))
        masses[point] = mass
        total += mass
        moment += mass * offset
        square += mass * offset * offset
    below, low, high = 0.0, -REACH - STEP / 2, -REACH - STEP / 2
    for point in range(POINTS):  # each end moves up by the share of this cell that lies under it
        low += STEP * min(max((INTERVAL[0] * total - below) / masses[point], 0.0), 1.0)
        high += STEP * min(max((INTERVAL[1] * total - below) / masses[point], 0.0), 1.0)
        below += masses[point]
    mean = moment / total
    return mean, low, high, square / total - mean * mean


@brief
def tilt(weights: Weights, factors: Floats, slope: float, sd: float) -> None:
    """Multiply by exp(`slope` · offset) and by a normal curve of this `sd`, and normalise."""
    total = 0.0
    for point in range(POINTS):
        offset = offset_at(point)
        score = offset / sd
        factors[point] = math.exp(slope * offset - abs(slope) * REACH - 0.5 * score * score)
        for row in range(len(weights)):
            total += weights[row, point] * factors[point]
    for row in range(len(weights)):
        for point in range(POINTS):
            weights[row, point] = max(weights[row, point] * factors[point] / total, _LEAST_WEIGHT)


@inlined
def _odds_against(slope: float, opponent: float) -> tuple[float, float]:
    """Return the odds against the first point's player, and their factor from point to point."""
    per_point = slope / ELO_PER_LOGIT
    return math.exp(per_point * (opponent + REACH)), math.exp(-per_point * STEP)


@inlined
def _result_chance(odds_against: float) -> float:
    """Allow for flukes, so that no result is ever out of the question."""
    return _FLUKE / 2 + (1 - _FLUKE) / (1 + odds_against)


@brief
def expected_score(weights: Weights, slopes: Floats, opponent: float) -> float:
    """Return the player's expected score against an opponent at this offset."""
    score = 0.0
    for row in range(len(weights)):
        odds, factor = _odds_against(slopes[row], opponent)
        for point in range(POINTS):
            score += weights[row, point] * _result_chance(odds)
            odds *= factor
    return score


@brief
def weigh_result(likelihood: Floats, slopes: Floats, opponent: float, result: float) -> None:
    """Multiply in the likelihood of a result against an opponent at this offset."""
    for row in range(len(likelihood)):
        odds, factor = _odds_against(slopes[row], opponent)
        for point in range(POINTS):
            likelihood[row, point] *= result_likelihood(_result_chance(odds), result)
            odds *= factor


def update(grid: Record, likelihood: Floats, tuned: Record) -> None:
    """Apply Bayes' rule, and then the changes between two matches. `likelihood` is used up."""
    drift, jump, jump_chance = tuned["drift"], tuned["jump"], tuned["jump_chance"]
    _update(weights_of(grid), likelihood, slopes_of(grid), drift, jump, jump_chance)


@brief
def _update(
    weights: Weights, masses: Floats, slopes: Floats, drift: float, jump: float, jump_chance: float
) -> None:
    total = 0.0
    for row in range(len(weights)):
        for point in range(POINTS):
            masses[row, point] *= weights[row, point]
            total += masses[row, point]
    if not 0.0 < total < math.inf:  # evidence that nothing explains teaches nothing
        return
    for row in range(len(weights)):
        in_row = 0.0
        for point in range(POINTS):
            masses[row, point] /= total
            in_row += masses[row, point]
        for point in range(POINTS):
            weights[row, point] = _LEAST_WEIGHT + jump_chance * _LEAST_JUMP * in_row
        # Drift is finer than the grid, so it is a small chance of one whole step.
        steps = drift / (slopes[row] * STEP)
        step_chance = min(0.5 * steps * steps, 0.45)
        # Jumps have a Laplace distribution, so one sweep each way carries all of them.
        decay = math.exp(-math.sqrt(2.0) * STEP * slopes[row] / jump)
        off_near_end, off_far_end, rising, falling = decay, decay ** float(POINTS), 0.0, 0.0
        for point in range(POINTS):
            mass, mirror = masses[row, point], POINTS - 1 - point
            beside = masses[row, max(point - 1, 0)] + masses[row, min(point + 1, POINTS - 1)]
            share = jump_chance * (1 - decay) / (1 + decay - off_near_end - off_far_end)
            rising = rising * decay + share * mass
            weights[row, point] += (
                (1 - jump_chance) * mass + step_chance * (beside - 2 * mass) + rising
            )
            weights[row, mirror] += falling
            falling = (falling + share * masses[row, mirror]) * decay
            off_near_end, off_far_end = off_near_end * decay, off_far_end / decay


def packed(grid: Record) -> str:
    return base64.b64encode(weights_of(grid).astype("<f4").tobytes()).decode()


def unpack(grid: Record, text: str) -> None:
    weights = np.frombuffer(base64.b64decode(text, validate=True), "<f4")
    if not ((weights > 0).all() and abs(weights.sum(dtype=np.float64) - 1) < 1e-3):
        raise InputError("its weights are not probabilities.")
    weights_of(grid)[:] = weights.reshape(grid["rows"], POINTS)
