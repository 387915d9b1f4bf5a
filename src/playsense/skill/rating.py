"""A rating with its interval, and the Elo scale."""

import math
import numbers
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playsense.errors import InputError

Result: TypeAlias = tuple[str, str, float]  # two players, and the first one's 1, 0.5 or 0
_Numbers = TypeVar("_Numbers", float, NDArray[np.float64])

ELO_PER_LOGIT = 400 / math.log(10)
INTERVAL = (0.05, 0.95)
INTERVAL_SDS = NormalDist().inv_cdf(INTERVAL[1])  # from its middle to either end


@dataclass(frozen=True)
class Rating:
    """An estimate of strength, and the interval that holds the truth nine times in ten.

    One end is infinite for a player who wins, or loses, every match however the opponent plays.
    """

    elo: float
    low: float
    high: float

    @classmethod
    def around(cls, elo: float, sd: float) -> "Rating":
        return cls(elo, elo - INTERVAL_SDS * sd, elo + INTERVAL_SDS * sd)

    def __str__(self) -> str:
        interval = f"{self.low:.0f} to {self.high:.0f}"
        if self.high == math.inf:
            interval = f"{self.low:.0f} or more"
        elif self.low == -math.inf:
            interval = f"{self.high:.0f} or less"
        return f"{self.elo:.0f} (90%: {interval})"

    @property
    def sd(self) -> float:
        """The standard deviation of a normal distribution with this interval, or its finite end."""
        if math.isinf(width := self.high - self.low):
            width = 2 * min(self.high - self.elo, self.elo - self.low)
        return width / (2 * INTERVAL_SDS)

    def to_json(self) -> dict[str, float | None]:
        """JSON has no infinity, so an open end is null."""
        return {name: None if math.isinf(elo) else elo for name, elo in vars(self).items()}


def win_chance(lead: ArrayLike) -> NDArray[np.float64]:
    """Return 1 / (1 + 10^(−lead/400)): the expected score of a side that is `lead` Elo ahead."""
    return 0.5 + 0.5 * np.tanh(np.asarray(lead, dtype=np.float64) / (2 * ELO_PER_LOGIT))


def result_likelihood(chance: _Numbers, result: _Numbers) -> _Numbers:
    """Return how well each expected score explains a result from 0 to 1.

    This is the Bernoulli likelihood, in which a draw is half of a win and half of a loss.
    """
    likelihood: _Numbers = chance**result * (1 - chance) ** (1 - result)
    return likelihood


def flattening(variance: _Numbers) -> _Numbers:
    """Return how much the win curve's slope falls when the lead has this variance, in logits.

    This is MacKay's (1992) approximation, which is also Glicko's g.
    """
    slope: _Numbers = 1 / np.sqrt(1 + np.pi / 8 * variance)
    return slope


def check_result(result: float) -> float:
    """Return a player's result as a float, or refuse it."""
    if not isinstance(result, numbers.Real | np.bool_) or not 0 <= result <= 1:
        raise InputError(f"A result is from 0 (the player lost) to 1 (won), not {result!r}.")
    return float(result)


def check_opponent(strength: float) -> float:
    if not math.isfinite(strength):
        raise InputError(f"The opponent's strength must be finite, not {strength}.")
    return float(strength)
