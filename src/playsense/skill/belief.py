"""What results say of one player's strength: a posterior on a grid, which follows change."""

import functools
import math
from typing import Self

import numpy as np
from numpy.typing import NDArray

from playsense.errors import InputError, check_target
from playsense.saving import Json, Saveable
from playsense.skill.grid import (
    OFFSETS,
    STEP,
    changes,
    normalised,
    packed,
    probabilities_of,
    rating_on,
    unpacked,
)
from playsense.skill.rating import Rating, check_result, result_chance, result_likelihood


class Belief(Saveable):
    """A player's strength: the strength of the opponent that they would beat half the time.

    It starts as a normal distribution, and covers 2000 either side of its first `mean`.
    `slope_factor` is the factor by which 100 on this scale may be more or less than 100 Elo. Above
    1, the slope of the win curve is learnt along with the strength.
    """

    FORMAT = "belief"

    def __init__(self, mean: float = 0.0, sd: float = 400.0, *, slope_factor: float = 1.0) -> None:
        if not (math.isfinite(mean) and sd > 0 and 1 <= slope_factor <= 16):
            raise InputError(
                "A belief needs a finite mean, a positive sd and a slope_factor from 1 to 16."
            )
        self._grid = mean + OFFSETS
        self._centre, self._slope_factor = float(mean), float(slope_factor)
        self._model = _model(self._slope_factor)
        prior = np.exp(-0.5 * (OFFSETS / sd) ** 2)
        self._weights = normalised(np.tile(prior, (len(self._model.slopes), 1)))

    @property
    def mean(self) -> float:
        """The expected strength."""
        total, moment = (self._model.moments @ self._weights.ravel()).tolist()
        return self._centre + float(moment / total)

    def rating(self) -> Rating:
        """Return the mean and the 90% interval."""
        rating = rating_on(self._grid, self._weights)
        return Rating(self.mean, rating.low, rating.high)

    def chance(self, strength: float) -> float:
        """Return the player's expected score against an opponent of this strength."""
        return float(np.vdot(self._weights, self._model.chances(strength - self._centre)))

    def strength_for(self, target: float) -> float:
        """Return the strength against which the player's expected score is `target`."""
        scores = self._model.chances_on_grid @ self._weights.ravel()
        return float(np.interp(-check_target(target), -scores, self._grid))

    def record(self, strength: float, result: float) -> None:
        """Learn from the player's result (0 to 1) against a known strength, then drift."""
        result = check_result(result)
        if not math.isfinite(strength):
            raise InputError(f"The opponent's strength must be finite, not {strength}.")
        before = self.mean
        chances = self._model.chances(strength - self._centre)
        self._drift_from(self._weights * result_likelihood(chances, result))
        if result in (0, 1):
            self._hold(before, 1 if result else -1)

    def _drift_from(self, weights: NDArray[np.floating]) -> None:
        columns = weights.astype(np.float32)[:, :, None]
        self._weights = normalised((self._model.changes @ columns)[:, :, 0])

    def _hold(self, mean: float, direction: int) -> None:
        """Keep a win from lowering the mean, or a loss from raising it.

        The grid's edges and a change of mind about the slope can each do that by a little.
        """
        while (shortfall := direction * (mean - self.mean)) > 0:
            variance = probabilities_of(self._weights) @ (self._grid - self.mean) ** 2
            tilt = direction * (shortfall + 0.001) / (variance + STEP) * OFFSETS
            held = self._weights
            self._weights = normalised(held * np.exp(tilt - tilt.max()))
            if np.array_equal(held, self._weights):
                return

    def _state(self) -> Json:
        weights = packed(self._weights)
        return {"centre": self._centre, "slope_doubt": self._slope_factor, "weights": weights}

    @classmethod
    def _restore(cls, state: Json) -> Self:
        belief = cls(state["centre"], slope_factor=state["slope_doubt"])
        belief._weights = unpacked(state["weights"]).reshape(belief._weights.shape)
        return belief


class _Model:
    """How players win and change, for each slope of the win curve. Beliefs share it."""

    def __init__(self, slope_factor: float) -> None:
        doublings = math.ceil(math.log2(slope_factor))
        self.slopes = slope_factor ** np.linspace(-1, 1, 2 * doublings + 1)
        self.changes = np.array([changes(slope) for slope in self.slopes])
        self.moments = np.tile([np.ones_like(OFFSETS), OFFSETS], len(self.slopes))
        self.chances_on_grid = np.array([self.chances(at).ravel() for at in OFFSETS], np.float32)

    def chances(self, offset: float) -> NDArray[np.float64]:
        """Return the expected score, by slope and strength, against an opponent at `offset`."""
        return result_chance(self.slopes[:, None] * (OFFSETS - offset))


_model = functools.lru_cache(maxsize=8)(_Model)
