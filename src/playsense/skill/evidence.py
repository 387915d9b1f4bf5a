"""What one match shows of a player, boiled down to a few numbers that a calibration can weigh."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from playsense.compiled import Floats, Ints, kernel
from playsense.decision import Choice

Signals: TypeAlias = dict[str, float]
Kind: TypeAlias = Literal["live", "effort", "recorded"]

# Reference players for the choice model, weakest first. Each makes a move with probability
# (1 − slip) · softmax(sharpness · value) + slip / moves.
_GRADES = np.linspace(0, 1, 9)
_SHARPNESS = 0.5 * 50**_GRADES
_SLIP = 0.4 * 0.05**_GRADES

_MEASURES = ("root_regret", "advantage", "edge", "rank", "stake")
_EVEN_SPREAD = 0.05  # added to the spread of the values, so that a level position says little


@dataclass(frozen=True)
class Evidence:
    """All that is needed to update a rating. It is plain data, and replaying it never searches."""

    result: float
    """The player's 1, 0.5 or 0."""
    strength: float | None = None
    """That of our opponent, if it had one."""
    signals: Signals = field(default_factory=dict)
    decisions: int = 0
    """How many the signals rest on."""
    kind: Kind = "live"
    """Against the even opponent; the same without the player's moves; or against anyone."""


def hva(choices: Sequence[Choice]) -> float:
    """Return the Heuristic Value Average: the mean projected trade of the moves chosen."""
    return float(np.mean([choice.trade for choice in choices])) if choices else 0.0


def effort_signals(choices: Sequence[Choice]) -> Signals:
    """How hard the opponent had to try."""
    if not choices:
        return {}
    quality = move_signals(choices)
    return {
        "hva": hva(choices),
        "effort": quality["advantage"],
        "effort_edge": quality["edge"],
        "effort_rank": quality["rank"],
        "effort_share": share_taken(quality),
        "lead": float(np.mean([choice.decision.lead for choice in choices])),
        "outlook": float(np.mean([choice.decision.trade.mean() for choice in choices])),
    }


def share_taken(signals: Signals) -> float:
    """Return the share of what there was to gain, over moving at random, that a side gained."""
    return signals["advantage"] / (signals["stake"] + _EVEN_SPREAD)


def move_signals(choices: Sequence[Choice]) -> Signals:
    """How well a side chose among the moves that it had."""
    if not choices:
        return {}
    qualities = [choice.decision.quality for choice in choices]
    starts = np.cumsum([0, *map(len, qualities)])
    chosen = np.array([choice.index for choice in choices])
    totals, fits = np.zeros(len(_MEASURES)), np.zeros(len(_GRADES))
    _tally(np.concatenate(qualities), starts, chosen, totals, fits)
    posterior = np.exp(fits - fits.max())
    signals = dict(zip(_MEASURES, (totals / len(choices)).tolist(), strict=True))
    return signals | {"grade": float(posterior @ _GRADES / posterior.sum())}


@kernel
def _tally(qualities: Floats, starts: Ints, chosen: Ints, totals: Floats, fits: Floats) -> None:
    for number in range(len(chosen)):
        values = qualities[starts[number] : starts[number + 1]]
        own, count = values[chosen[number]], len(values)
        best, mean, square, below = own, 0.0, 0.0, -0.5
        for value in values:
            best = max(best, value)
            mean += value / count
            square += value * value / count
            below += (value < own) + 0.5 * (value == own)
        spread = math.sqrt(max(square - mean * mean, 0.0))
        edge, rank = (own - mean) / (spread + _EVEN_SPREAD), below / max(count - 1, 1)
        measures = (math.sqrt(best - own), own - mean, edge, rank, best - mean)
        for place, measure in enumerate(measures):
            totals[place] += measure
        for grade in range(len(fits)):
            total = 0.0
            for value in values:
                total += math.exp(_SHARPNESS[grade] * (value - best))
            softmax = math.exp(_SHARPNESS[grade] * (own - best)) / total
            fits[grade] += math.log((1 - _SLIP[grade]) * softmax + _SLIP[grade] / count)
