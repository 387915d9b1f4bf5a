"""What a finished match says."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from playsense.decision import Choice
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating

OutOfReach: TypeAlias = Literal["too strong", "too weak"] | None

_MISTAKES_LISTED = 5


@dataclass(frozen=True)
class Mistake:
    turn: int
    """The number of moves, or of frames, played before it."""
    move: int | str
    better: int | str
    cost: float
    """In points of a running score, or else in value, where a win is 1 and a loss −1."""


@dataclass(frozen=True)
class Report:
    result: float | None
    """The player's, from 0 to 1. It is None if they left before the match was decided."""
    hva: float
    """The mean projected trade of the opponent's moves: high if it kept having to catch up."""
    rating: Rating
    """The player's, from this match and all before it."""
    calibrated: bool
    """If not, the rating rests on results alone and its scale is only nominal."""
    summary: str
    """The rating in plain words."""
    evidence: Evidence = field(repr=False)
    decisions: tuple[Choice, ...] = field(repr=False)
    """Every decision of the opponent's: the moves, their values and the one chosen."""
    gap: float | None = None
    """With a running score, the opponent's final lead, averaged over the rounds."""
    costliest: tuple[Mistake, ...] = ()
    left: bool = False
    """Whether the player left before the end, without resigning."""
    out_of_reach: OutOfReach = None
    """Set if the opponent cannot hold this player at the target, at any strength allowed."""


def costliest(choices: Sequence[Choice]) -> tuple[Mistake, ...]:
    """List the player's worst decisions, leaving out losses that could be the search's noise."""
    clear = [choice for choice in choices if choice.regret > _noticeable(choice)]
    return tuple(
        Mistake(
            choice.turn,
            choice.move,
            choice.decision.moves[int(choice.decision.quality.argmax())],
            choice.regret,
        )
        for choice in sorted(clear, key=lambda choice: -choice.regret)[:_MISTAKES_LISTED]
    )


def _noticeable(choice: Choice) -> float:
    return 0.01 * choice.decision.scale if choice.decision.keeps_score else 0.2
