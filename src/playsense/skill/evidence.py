"""What one match shows of a player, boiled down to a few numbers that a calibration can weigh."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from playsense.compiled import Floats, Record, Records, brief
from playsense.decision import Choice
from playsense.saving import Json
from playsense.skill.rating import check_opponent, check_result

Signals: TypeAlias = dict[str, float]
Kind: TypeAlias = Literal["live", "first", "settled", "effort", "recorded"]

OWN = "own_"  # begins the name of each signal that comes from a review of the player's moves
EVEN_SPREAD = 0.05  # added to the spread of the values, so that a level position says little
NO_ATTEMPT = "no_attempt"  # a signal that a match has only if the player never tried to score

MOVE_SIGNALS = ("root_regret", "advantage", "edge", "rank", "stake", "share")
EFFORT_SIGNALS = ("hva", "effort", "effort_edge", "effort_rank", "effort_share", "lead", "outlook")
_SUMS = ("moves", "root_regret", "advantage", "edge", "rank", "stake", "trade", "lead", "outlook")
TALLY = np.dtype([(name, float) for name in _SUMS])
"""Sums over one side's decisions in a match."""


class FlatEvidence(NamedTuple):
    """An `Evidence` without its signals and oversights, for compiled code. NaN stands for None."""

    result: float
    strength: float
    levelling: float
    decisions: float
    left: bool
    first: bool
    """Whether its kind is "first"."""
    no_attempt: bool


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
        return shows_nothing(self.flat())

    def flat(self) -> FlatEvidence:
        """Check the result and the strength, and return what compiled code reads."""
        return FlatEvidence(
            math.nan if self.result is None else check_result(self.result),
            math.nan if self.strength is None else check_opponent(self.strength),
            float(self.levelling),
            float(self.decisions),
            bool(self.left),
            self.kind == "first",
            NO_ATTEMPT in self.signals,
        )


def shows_nothing(evidence: FlatEvidence) -> bool:
    return math.isnan(evidence.result) and evidence.decisions == 0


def prefixed(prefix: str, signals: Signals) -> Signals:
    return {prefix + name: value for name, value in signals.items()}


def hva(choices: Sequence[Choice]) -> float:
    return float(hva_of(_tally(choices)))


def effort_signals(choices: Sequence[Choice]) -> Signals:
    return _named(EFFORT_SIGNALS, effort_signals_of(_tally(choices))) if choices else {}


def move_signals(choices: Sequence[Choice]) -> Signals:
    return _named(MOVE_SIGNALS, move_signals_of(_tally(choices))) if choices else {}


def _named(names: Sequence[str], values: Sequence[float]) -> Signals:
    return dict(zip(names, map(float, values), strict=True))


def _tally(choices: Sequence[Choice]) -> Record:
    tallies = np.zeros(1, TALLY)
    for choice in choices:
        decision = choice.decision
        tally_move(tallies, decision.quality, decision.trade, float(decision.lead), choice.index)
    return tallies[0]


@brief
def tally_move(tallies: Records, quality: Floats, trade: Floats, lead: float, chosen: int) -> None:
    tally, own, count = tallies[0], quality[chosen], len(quality)
    best, mean, square, below = own, 0.0, 0.0, -0.5
    for index in range(count):
        value = quality[index]
        best = max(best, value)
        mean += value / count
        square += value * value / count
        below += (value < own) + 0.5 * (value == own)
        tally.outlook += trade[index] / count
    tally.moves += 1
    tally.root_regret += math.sqrt(best - own)
    tally.advantage += own - mean
    tally.edge += (own - mean) / (math.sqrt(max(square - mean * mean, 0.0)) + EVEN_SPREAD)
    tally.rank += below / max(count - 1, 1)
    tally.stake += best - mean
    tally.trade += trade[chosen]
    tally.lead += lead


def hva_of(tally: Record) -> float:
    """Return the Heuristic Value Average of Demediuk and others (2018).

    It is the mean projected trade of the moves chosen.
    """
    return float(tally["trade"] / max(tally["moves"], 1.0))


def move_signals_of(tally: Record) -> tuple[float, float, float, float, float, float]:
    """How well a side chose among the moves that it had, in the order of `MOVE_SIGNALS`.

    `share` is how much it gained over moving at random, out of what there was to gain.
    """
    moves = max(tally["moves"], 1.0)
    advantage, stake = tally["advantage"] / moves, tally["stake"] / moves
    edge, rank = tally["edge"] / moves, tally["rank"] / moves
    share = advantage / (stake + EVEN_SPREAD)
    return tally["root_regret"] / moves, advantage, edge, rank, stake, share


def effort_signals_of(tally: Record) -> tuple[float, float, float, float, float, float, float]:
    """How hard the opponent had to try, in the order of `EFFORT_SIGNALS`."""
    _, advantage, edge, rank, _, share = move_signals_of(tally)
    moves = max(tally["moves"], 1.0)
    lead, outlook = tally["lead"] / moves, tally["outlook"] / moves
    return hva_of(tally), advantage, edge, rank, share, lead, outlook
