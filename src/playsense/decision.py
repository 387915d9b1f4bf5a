"""The moves on offer, what each was worth, and the one that was made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playsense.compiled import Floats, Ints, inlined
from playsense.errors import InputError

# The glaring mistakes: a move that lets the other side win at once, when another would not.
SOUND, IGNORES_THREAT, OPENS_WIN = -1, 0, 1
OVERSIGHTS = 2

_PLAIN_BLUNDER_LOSS = 0.0075  # of the greatest lead
_PLAIN_BLUNDER_SHARE = 0.1
_NOT_VALUES = "Each move needs a score that is a number from -1 to 1."


@dataclass(frozen=True, slots=True, eq=False)
class Decision:
    """A position's moves and their values, all from the side of the one who must move.

    A game with only a result has no lead to speak of. There `lead` is the mean value of the moves,
    which is what moving at random would be worth, and a trade is what a move adds to that.
    """

    moves: Sequence[Any]
    trade: Floats
    """The projected change in the lead after each move."""
    quality: Floats
    """How good each move is, all told; the trade itself where a game knows no better."""
    lead: float
    keeps_score: bool = False
    """Whether `lead` is a running score that the player can see."""
    progress: float | None = None
    """How far the match has gone, from 0 to 1."""
    scale: float = 1.0
    """The greatest lead there can be."""
    spread: Floats | None = None
    """The standard deviation of each move's trade."""
    most_gain: Floats | None = None
    """The most that each move could add to the lead, however unlikely that seems."""
    liveliness: Floats | None = None
    """The points that both sides together are projected to score after each move."""
    lull: float = 0.0
    """The points by which each side lags a lively pace; negative if the match is burning out."""
    contested: bool = True
    """False until the other side has made any attempt to score."""
    winning: int | None = None
    """The index of a move that wins at once."""
    forced: Ints | int = 0
    """For each move, the number of moves to a proven win, or minus that to a proven loss, or 0."""
    oversights: Ints | None = None
    """For each move, SOUND, or the glaring mistake that it would be."""
    simulations: int = 0
    """How many were run. With the seed, this replays a timed search exactly."""
    traits: NDArray[np.floating] | None = None
    """How each move looks to a person: a row of numbers from −4 to 4, alike in every position."""

    @classmethod
    def of_values(
        cls,
        moves: Sequence[Any],
        values: ArrayLike,
        forced: ArrayLike = 0,
        simulations: int = 0,
        traits: ArrayLike | None = None,
    ) -> "Decision":
        """Make the decision of a game with only a result, from each move's value, −1 to 1."""
        worth = np.asarray(values, np.float64)
        if worth.shape != (len(moves),):
            raise InputError(_NOT_VALUES)
        proofs = np.zeros(len(moves), np.int64) + np.asarray(forced)
        (trade, lead), winning = trades_and_lead(worth), winning_move(proofs)
        return cls(
            moves,
            trade,
            trade,
            lead,
            winning=None if winning < 0 else winning,
            forced=proofs,
            simulations=simulations,
            traits=None if traits is None else np.asarray(traits, np.float32),
        )

    @property
    def projected(self) -> Floats:
        """The projected lead after each move."""
        return self.lead + self.trade


@dataclass(frozen=True, slots=True, eq=False)
class Choice:
    """A decision, and the move that was made."""

    decision: Decision
    index: int
    turn: int
    """When it was made: the number of moves, or of frames, played before it."""

    @property
    def move(self) -> Any:
        return self.decision.moves[self.index]

    @property
    def trade(self) -> float:
        return float(self.decision.trade[self.index])

    @property
    def regret(self) -> float:
        """How much better the best move was."""
        return float(self.decision.quality.max() - self.decision.quality[self.index])

    @property
    def plain_blunder(self) -> bool:
        return is_plain_blunder(self.decision.trade, self.index, self.decision.scale)


def trades_and_lead(values: Floats) -> tuple[Floats, float]:
    """Split the moves' values, in a game with only a result, as `Decision` describes."""
    if not np.abs(values).max() <= 1.0:
        raise InputError(_NOT_VALUES)
    lead = float(values.mean())
    return values - lead, lead


def winning_move(forced: Ints) -> int:
    """Return the index of the first move that wins at once, or −1."""
    for index in range(len(forced)):
        if forced[index] == 1:
            return index
    return -1


@inlined
def is_plain_blunder(trades: Floats, index: int, scale: float) -> bool:
    """Whether a move is in the worst tenth, and clearly worse than the average move."""
    worse, total = 0, 0.0
    for trade in trades:
        worse += trade < trades[index]
        total += trade
    clearly_worse = trades[index] < total / len(trades) - _PLAIN_BLUNDER_LOSS * scale
    return bool(clearly_worse and worse < _PLAIN_BLUNDER_SHARE * len(trades))
