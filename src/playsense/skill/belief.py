"""What we believe of one player's strength: a posterior on a grid, which follows change."""

import base64
import functools
import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playsense.errors import InputError, check_target
from playsense.saving import Json, Saveable
from playsense.skill.rating import INTERVAL, Rating, check_result, result_chance

# Single precision halves the saved state, which is these numbers bit for bit.
_Weights = NDArray[np.float32]

_STEP = 25.0
_OFFSETS = np.arange(-80, 81) * _STEP
_DRIFT = 10.0  # the sd of an ordinary change between matches, in Elo
_JUMP = 400.0  # the sd of a rare one
_JUMP_CHANCE = 0.004
_LEAST_WEIGHT = 1e-20  # no strength is ever ruled out


class Belief(Saveable):
    """A player's strength: the strength of the opponent that they would beat half the time.

    It starts as a normal distribution, and covers 2000 either side of its first `mean`.
    `slope_doubt` is the factor by which 100 on this scale may be more or less than 100 Elo. Above
    1, the slope of the win curve is learnt along with the strength.
    """

    FORMAT = "belief"

    def __init__(self, mean: float = 0.0, sd: float = 400.0, *, slope_doubt: float = 1.0) -> None:
        if not (math.isfinite(mean) and sd > 0 and 1 <= slope_doubt <= 16):
            raise InputError(
                "A belief needs a finite mean, a positive sd and a slope_doubt from 1 to 16."
            )
        self.grid = mean + _OFFSETS
        self._centre, self._slope_doubt = float(mean), float(slope_doubt)
        self._model = _model(self._slope_doubt)
        prior = np.exp(-0.5 * (_OFFSETS / sd) ** 2)
        self._weights = _normalised(np.tile(prior, (len(self._model.slopes), 1)))

    @property
    def probabilities(self) -> NDArray[np.float64]:
        """The probability of each strength in `grid`."""
        summed: NDArray[np.float64] = self._weights.sum(axis=0, dtype=np.float64)
        return summed / float(summed.sum())

    @property
    def mean(self) -> float:
        """The expected strength."""
        total, moment = (self._model.moments @ self._weights.ravel()).tolist()
        return self._centre + float(moment / total)

    def quantile(self, share: float) -> float:
        """Return the strength that the player is below with probability `share`."""
        below = np.concatenate(([0.0], self.probabilities.cumsum()))
        edges = np.append(self.grid, self.grid[-1] + _STEP) - _STEP / 2
        return float(np.interp(share, below, edges))

    def rating(self) -> Rating:
        """Return the mean and the 90% interval."""
        return Rating(self.mean, *map(self.quantile, INTERVAL))

    def chance(self, strength: float) -> float:
        """Return the player's expected score against an opponent of this strength."""
        return float(np.vdot(self._weights, self._model.chances(strength - self._centre)))

    def strength_for(self, target: float) -> float:
        """Return the strength against which the player's expected score is `target`."""
        scores = self._model.chances_on_grid @ self._weights.ravel()
        return float(np.interp(-check_target(target), -scores, self.grid))

    def record(self, strength: float, result: float) -> None:
        """Learn from the player's result (1, 0.5 or 0) against a known strength, then drift."""
        result = check_result(result)
        if not math.isfinite(strength):
            raise InputError(f"The opponent's strength must be finite, not {strength}.")
        before = self.mean
        chances = self._model.chances(strength - self._centre)
        if result == 0.5:
            self._drift_from(self._weights * np.sqrt(chances * (1 - chances)))
        else:
            self._drift_from(self._weights * (chances if result else 1 - chances))
            self._hold(before, 1 if result else -1)

    def weigh(self, log_likelihood: ArrayLike) -> None:
        """Learn from any other evidence, given as its log-likelihood at each strength in `grid`."""
        logs = np.asarray(log_likelihood, dtype=np.float64)
        if logs.shape != self.grid.shape or not math.isfinite(logs.max()):
            raise InputError("A log-likelihood needs a number for each strength in the grid.")
        self._weights = _normalised(self._weights * np.exp(logs - logs.max()))

    def drift(self) -> None:
        """Allow for the change in a player from one match to the next."""
        self._drift_from(self._weights)

    def _drift_from(self, weights: NDArray[np.floating]) -> None:
        columns = weights.astype(np.float32)[:, :, None]
        self._weights = _normalised((self._model.changes @ columns)[:, :, 0])

    def _hold(self, mean: float, direction: int) -> None:
        """Keep a win from lowering the mean, or a loss from raising it.

        The grid's edges and a change of mind about the slope can each do that by a little.
        """
        while (shortfall := direction * (mean - self.mean)) > 0:
            variance = self.probabilities @ (self.grid - self.mean) ** 2
            held = self._weights
            self.weigh(direction * (shortfall + 0.001) / (variance + _STEP) * _OFFSETS)
            if np.array_equal(held, self._weights):
                return

    def _state(self) -> Json:
        weights = base64.b64encode(self._weights.astype("<f4").tobytes()).decode()
        return {"centre": self._centre, "slope_doubt": self._slope_doubt, "weights": weights}

    @classmethod
    def _restore(cls, state: Json) -> Self:
        belief = cls(state["centre"], slope_doubt=state["slope_doubt"])
        weights = np.frombuffer(base64.b64decode(state["weights"], validate=True), "<f4")
        if not ((weights > 0).all() and abs(weights.sum(dtype=np.float64) - 1) < 1e-3):
            raise InputError("its weights are not probabilities.")
        belief._weights = weights.astype(np.float32).reshape(belief._weights.shape)
        return belief


class _Model:
    """How players win and change, for each slope of the win curve. Beliefs share it."""

    def __init__(self, slope_doubt: float) -> None:
        doublings = math.ceil(math.log2(slope_doubt))
        self.slopes = slope_doubt ** np.linspace(-1, 1, 2 * doublings + 1)
        self.changes = np.array([_changes(slope) for slope in self.slopes], np.float32)
        self.moments = np.tile([np.ones_like(_OFFSETS), _OFFSETS], len(self.slopes))
        self.chances_on_grid = np.array([self.chances(at).ravel() for at in _OFFSETS], np.float32)

    def chances(self, offset: float) -> NDArray[np.float64]:
        """Return the expected score, by slope and strength, against an opponent at `offset`."""
        return result_chance(self.slopes[:, None] * (_OFFSETS - offset))


_model = functools.lru_cache(maxsize=8)(_Model)


def _changes(slope: float) -> NDArray[np.float64]:
    """Return the chance of each change between matches: to the row's strength from the column's."""
    distance = np.abs(_OFFSETS[:, None] - _OFFSETS) * slope
    jumps = np.exp(-math.sqrt(2) * distance / _JUMP)
    # Drift is finer than the grid, so it is a small chance of one whole step.
    steps = np.eye(len(_OFFSETS), k=1) + np.eye(len(_OFFSETS), k=-1)
    steps *= min(0.5 * (_DRIFT / slope / _STEP) ** 2, 0.45)
    changes = steps + _JUMP_CHANCE * np.maximum(jumps / jumps.sum(axis=0), 1e-12)
    return np.asarray(changes + np.diag(1 - changes.sum(axis=0)))


def _normalised(weights: NDArray[np.floating]) -> _Weights:
    return np.asarray(np.maximum(weights / weights.sum(), _LEAST_WEIGHT), np.float32)
