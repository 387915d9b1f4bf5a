"""A rating with its interval, and the Elo scale."""

import math
import numbers
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playsense.errors import InputError

Result: TypeAlias = tuple[str, str, float]  # two players, and the first one's 1, 0.5 or 0

ELO_PER_LOGIT = 400 / math.log(10)
INTERVAL = (0.05, 0.95)
INTERVAL_SDS = NormalDist().inv_cdf(INTERVAL[1])  # from its middle to either end
_FLUKE = 0.01  # the share of results that say nothing of strength, such as a dropped controller


@dataclass(frozen=True)
class Rating:
    """An estimate of strength, and the interval that holds the truth nine times in ten."""

    elo: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.elo:.0f} (90%: {self.low:.0f} to {self.high:.0f})"

    @property
    def sd(self) -> float:
        """The standard deviation of a normal distribution with this interval."""
        return (self.high - self.low) / (2 * INTERVAL_SDS)


def win_chance(lead: ArrayLike) -> NDArray[np.float64]:
    """Return 1 / (1 + 10^(−lead/400)): the expected score of a side that is `lead` Elo ahead."""
    return 0.5 + 0.5 * np.tanh(np.asarray(lead, dtype=np.float64) / (2 * ELO_PER_LOGIT))


def result_chance(lead: ArrayLike) -> NDArray[np.float64]:
    """Like `win_chance`, but allowing for flukes, so that no result is ever out of the question."""
    return _FLUKE / 2 + (1 - _FLUKE) * win_chance(lead)


def check_result(result: float) -> float:
    """Return a player's result as a float, or refuse it."""
    if not isinstance(result, numbers.Real | np.bool_) or result not in (0, 0.5, 1):
        raise InputError(f"A result is 1 (the player won), 0.5 or 0, not {result!r}.")
    return float(result)
