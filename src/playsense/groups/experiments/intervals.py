"""95% intervals over players. Each player gives one number, however much they have played."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

FEWEST_PLAYERS = 5


@dataclass(frozen=True)
class Difference:
    """One arm's mean less another's."""

    verdict: Literal["higher", "lower", "no clear difference", "too few players", "no spread"]
    players: int
    """In the smaller arm, or in both."""
    estimate: float | None = None
    low: float | None = None
    high: float | None = None


def difference(arm: Mapping[str, float], other: Mapping[str, float], *, paired: bool) -> Difference:
    """Compare two arms' values by player: Welch's interval, or the paired t interval."""
    if paired:
        samples = [[value - other[player] for player, value in arm.items() if player in other]]
    else:
        samples = [[*arm.values()], [-value for value in other.values()]]
    players = min(map(len, samples))
    if players < FEWEST_PLAYERS:
        return Difference("too few players", players)
    estimate = sum(map(statistics.fmean, samples))
    if (margin := _margin(samples)) is None:
        return Difference("no spread", players, estimate)
    low, high = estimate - margin, estimate + margin
    return Difference(
        "higher" if low > 0 else "lower" if high < 0 else "no clear difference",
        *(players, estimate, low, high),
    )


def _margin(samples: Sequence[Sequence[float]]) -> float | None:
    """For the sum of independent samples' means. With no spread, there is nothing to go by."""
    from scipy.special import stdtrit

    parts = [(statistics.variance(sample) / len(sample), len(sample) - 1) for sample in samples]
    if not (variance := sum(part for part, _ in parts)):
        return None
    freedom = variance**2 / sum(part**2 / count for part, count in parts)
    return float(stdtrit(freedom, 0.975)) * math.sqrt(variance)
