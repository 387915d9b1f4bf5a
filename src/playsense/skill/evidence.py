"""What one match shows of a player, boiled down to a few numbers that a calibration can weigh."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from playsense.compiled import Floats, Ints, kernel
from playsense.decision import Choice
from playsense.saving import Json

Signals: TypeAlias = dict[str, float]
Kind: TypeAlias = Literal["live", "first", "settled", "effort", "recorded"]

OWN = "own_"  # begins the name of each signal that comes from a review of the player's moves
EVEN_SPREAD = 0.05  # added to the spread of the values, so that a level position says little

_MEASURES = ("root_regret", "advantage", "edge", "rank", "stake")


@dataclass(frozen=True)
class ReviewedTurn:
    """A turn of the player's, as a review saw it. Each list has an item for each legal move."""

    chosen: int
    values: list[float]
    second_opinion: list[float]
    """The values again, by another way of searching."""
    forced: list[int]
    """The number of moves to a proven win, or minus that to a proven loss, or else 0."""
    traits: str | None = None
    """The game's own traits of the moves, if it has any, as `pack_traits` gives them."""


@dataclass(frozen=True)
class Evidence:
    """All that is needed to update a rating. It is plain data, and replaying it never searches."""

    result: float | None
    """The player's, from 0 to 1. It is None if they left before the match was decided."""
    strength: float | None = None
    """That of our opponent, if it had one."""
    signals: Signals = field(default_factory=dict)
    """By name. A signal whose meaning changes gets a new version in its name, as in `pace/2`."""
    decisions: int = 0
    """How many the signals rest on."""
    kind: Kind = "live"
    """Which of a scale's signal models reads it.

    "live" is against the even opponent, "effort" the same without the player's moves, and
    "recorded" against anyone. On a board, a live match is a stranger's "first", or "settled".
    """
    turns: list[ReviewedTurn] = field(default_factory=list, repr=False)
    levelling: float = 0.0
    """How far our opponent left its strength to keep the game level, from 0 to 1."""
    left: bool = False
    """Whether the player left before the end, without resigning."""
    oversights: list[tuple[int, int]] = field(default_factory=list)
    """For each kind of glaring mistake, how many the player made and how many they could have."""
    opening: list[str] = field(default_factory=list, repr=False)
    """Marks of the player's first moves, in a game whose openings can be learnt by heart."""

    @classmethod
    def from_json(cls, fields: Json) -> "Evidence":
        """Rebuild from what `dataclasses.asdict` gave."""
        turns: Json = {"turns": [ReviewedTurn(**turn) for turn in fields["turns"]]}
        return cls(**fields | turns)

    @property
    def is_empty(self) -> bool:
        """Whether the match showed nothing at all."""
        return self.result is None and not self.decisions


def prefixed(prefix: str, signals: Signals) -> Signals:
    return {prefix + name: value for name, value in signals.items()}


def hva(choices: Sequence[Choice]) -> float:
    """Return the Heuristic Value Average of Demediuk and others (2018).

    It is the mean projected trade of the moves chosen.
    """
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
        "effort_share": quality["share"],
        "lead": float(np.mean([choice.decision.lead for choice in choices])),
        "outlook": float(np.mean([choice.decision.trade.mean() for choice in choices])),
    }


def move_signals(choices: Sequence[Choice]) -> Signals:
    """How well a side chose among the moves that it had.

    `share` is how much it gained over moving at random, out of what there was to gain.
    """
    if not choices:
        return {}
    qualities = [choice.decision.quality for choice in choices]
    starts = np.cumsum([0, *map(len, qualities)])
    chosen = np.array([choice.index for choice in choices])
    totals = np.zeros(len(_MEASURES))
    _tally(np.concatenate(qualities), starts, chosen, totals)
    signals = dict(zip(_MEASURES, (totals / len(choices)).tolist(), strict=True))
    return signals | {"share": signals["advantage"] / (signals["stake"] + EVEN_SPREAD)}


@kernel
def _tally(qualities: Floats, starts: Ints, chosen: Ints, totals: Floats) -> None:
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
        edge, rank = (own - mean) / (spread + EVEN_SPREAD), below / max(count - 1, 1)
        measures = (math.sqrt(best - own), own - mean, edge, rank, best - mean)
        for place, measure in enumerate(measures):
            totals[place] += measure
