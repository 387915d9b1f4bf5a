"""What results say of one player's strength: a posterior on a grid, which follows change."""

import math
from typing import Self

import numpy as np

from playsense.compiled import Record, Records
from playsense.errors import InputError, check_target
from playsense.saving import Json, Saveable
from playsense.skill.grid import (
    GRID,
    POINTS,
    STEP,
    expected_score,
    flat_likelihood,
    offset_at,
    packed,
    slopes_of,
    summarise,
    tilt,
    unpack,
    update,
    weigh_result,
    weights_of,
)
from playsense.skill.parameters import RATING_RECORDS
from playsense.skill.rating import Rating, check_opponent, check_result

BELIEF = np.dtype([("grid", GRID), ("slope_factor", float)], align=True)
MOST_SLOPE_FACTOR = 16

_MOST_TILTS = 200  # a few are enough, unless rounding swallows them


def begin_belief(belief: Record, mean: float, sd: float, slope_factor: float) -> None:
    """Start from a normal distribution, with a row for each slope of the win curve."""
    grid, doublings = belief["grid"], math.ceil(math.log2(slope_factor))
    belief["slope_factor"], grid["centre"], grid["rows"] = slope_factor, mean, 2 * doublings + 1
    weights, slopes = weights_of(grid), slopes_of(grid)
    for row in range(len(slopes)):
        slopes[row] = slope_factor ** (row / max(doublings, 1) - 1)
        weights[row, :] = 1.0
    tilt(weights, np.empty(POINTS), 0.0, sd)


def belief_rating(belief: Record) -> tuple[float, float, float]:
    """Return the mean and the 90% interval."""
    mean, low, high, _ = summarise(belief["grid"], 0.0, 1.0)
    return mean, low, high


def belief_chance(belief: Record, strength: float) -> float:
    grid = belief["grid"]
    return expected_score(weights_of(grid), slopes_of(grid), strength - grid["centre"])


def belief_strength(belief: Record, target: float) -> float:
    """Bisect for the two points whose expected scores enclose `target`, and interpolate."""
    grid = belief["grid"]
    weights, slopes = weights_of(grid), slopes_of(grid)
    low, high, above, below = -1, POINTS, 0.0, 0.0
    while high - low > 1:
        middle = (low + high) // 2
        score = expected_score(weights, slopes, offset_at(middle))
        if score >= target:
            low, above = middle, score
        else:
            high, below = middle, score
    between = (above - target) / (above - below) if low >= 0 and high < POINTS else 0.0
    return float(grid["centre"] + offset_at(max(low, 0)) + STEP * between)


def record_result(belief: Record, strength: float, result: float, tuned: Record) -> None:
    grid = belief["grid"]
    before, likelihood = belief_rating(belief)[0], flat_likelihood(grid)
    weigh_result(likelihood, slopes_of(grid), strength - grid["centre"], result)
    update(grid, likelihood, tuned)
    if result == 0 or result == 1:
        _hold(grid, before, 2 * result - 1)


def _hold(grid: Record, before: float, direction: float) -> None:
    """Keep a win from lowering the mean, or a loss from raising it.

    The grid's edges and a change of mind about the slope can each do that by a little.
    """
    for _ in range(_MOST_TILTS):
        mean, _low, _high, variance = summarise(grid, 0.0, 1.0)
        shortfall = direction * (before - mean)
        if not shortfall > 0:
            return
        slope = direction * (shortfall + 0.001) / (variance + STEP)
        tilt(weights_of(grid), np.empty(POINTS), slope, math.inf)


class Belief(Saveable):
    """A player's strength: the strength of the opponent that they would beat half the time.

    It starts as a normal distribution, and covers 2000 either side of its first `mean`.
    `slope_factor` is the factor by which 100 on this scale may be more or less than 100 Elo. Above
    1, the slope of the win curve is learnt along with the strength.
    """

    FORMAT = "belief"

    def __init__(self, mean: float = 0.0, sd: float = 400.0, *, slope_factor: float = 1.0) -> None:
        if not (math.isfinite(mean) and sd > 0 and 1 <= slope_factor <= MOST_SLOPE_FACTOR):
            raise InputError(
                "A belief needs a finite mean, a positive sd and a slope_factor from 1 to 16."
            )
        self.records: Records = np.zeros(1, BELIEF)
        begin_belief(self.records[0], float(mean), float(sd), float(slope_factor))

    @classmethod
    def of(cls, records: Records) -> Self:
        """Wrap a state that is held elsewhere."""
        belief = cls.__new__(cls)
        belief.records = records
        return belief

    @property
    def mean(self) -> float:
        """The expected strength."""
        return self.rating().elo

    def rating(self) -> Rating:
        """Return the mean and the 90% interval."""
        return Rating(*map(float, belief_rating(self.records[0])))

    def chance(self, strength: float) -> float:
        """Return the player's expected score against an opponent of this strength."""
        return belief_chance(self.records[0], float(strength))

    def strength_for(self, target: float) -> float:
        """Return the strength against which the player's expected score is `target`."""
        return belief_strength(self.records[0], check_target(target))

    def record(self, strength: float, result: float) -> None:
        """Learn from the player's result (0 to 1) against a known strength, then drift."""
        result = check_result(result)
        record_result(self.records[0], check_opponent(strength), result, RATING_RECORDS[0])

    def _state(self) -> Json:
        grid, slope_factor = self.records[0]["grid"], float(self.records[0]["slope_factor"])
        centre = float(grid["centre"])
        return {"centre": centre, "slope_doubt": slope_factor, "weights": packed(grid)}

    @classmethod
    def _restore(cls, state: Json) -> Self:
        belief = cls(state["centre"], slope_factor=state["slope_doubt"])
        unpack(belief.records[0]["grid"], state["weights"])
        return belief
