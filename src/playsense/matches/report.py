"""What a finished match says."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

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
    why: str = ""
    """What was wrong with it, in words that follow "This move", where the review proved that."""
    facing: int | None = None
    """In a game whose moves depend on it, +1 if the player faced right and −1 if left."""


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


def costliest(choices: Sequence[Choice], *, lost: bool = False) -> tuple[Mistake, ...]:
    """List the player's worst decisions, leaving out losses that could be the search's noise.

    The move that lost a game is listed first, however little hope there was before it.
    """
    by_cost = sorted(choices, key=lambda choice: -choice.regret)
    listed = [choice for choice in by_cost if choice.regret > _noticeable(choice)]
    fatal = _fatal(choices) if lost else None
    if fatal is not None:
        listed = [fatal, *(choice for choice in listed if choice is not fatal)]
    elif lost and not listed:
        listed = [choice for choice in by_cost[:1] if choice.regret]
    return tuple(
        Mistake(it.turn, it.move, it.decision.moves[_best(it)], it.regret, _why(it, it is fatal))
        for it in listed[:_MISTAKES_LISTED]
    )


def _fatal(choices: Sequence[Choice]) -> Choice | None:
    """Return the last mistake that was made before the game was proven to be lost."""
    if not any(_proofs(choice)[0] < 0 for choice in choices):
        return None
    return next((it for it in reversed(choices) if it.regret and _proofs(it)[1] >= 0), None)


def _best(choice: Choice) -> int:
    return int(choice.decision.quality.argmax())


def _proofs(choice: Choice) -> tuple[int, int]:
    """Return what was proved of the move that was made, and of the best one."""
    forced = np.broadcast_to(choice.decision.forced, len(choice.decision.moves))
    return int(forced[choice.index]), int(forced[_best(choice)])


def _why(choice: Choice, fatal: bool) -> str:
    made, best = _proofs(choice)
    if best == 1:
        return "missed a win on the spot"
    if made == -2:
        return "let the opponent win at once"
    if made < 0:
        return f"let the opponent force a win in {-made // 2} moves"
    if best > 0:
        return f"missed a forced win in {(best + 1) // 2} moves"
    return "was the last mistake before the game was lost" if fatal else ""


def _noticeable(choice: Choice) -> float:
    return 0.01 * choice.decision.scale if choice.decision.keeps_score else 0.2
