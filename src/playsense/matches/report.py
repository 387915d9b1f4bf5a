"""What a finished match says."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from playsense.decision import Choice
from playsense.matches.lessons import best_index, lesson_of, proofs
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating

OutOfReach: TypeAlias = Literal["too strong", "too weak"] | None

MISTAKES_LISTED = 5


@dataclass(frozen=True)
class Mistake:
    turn: int
    """The number of moves, or of frames, played before it."""
    move: int | str
    better: int | str
    cost: float
    """In points of a running score, or else in value, where a win is 1 and a loss −1."""
    why: str = ""
    """What was wrong with it, in words that follow "This move"."""
    facing: int | None = None
    """In a game whose moves depend on it, +1 if the player faced right and −1 if left."""
    practice: str = ""
    """What to practise so as not to make it again. Mistakes of one kind share the same words."""


@dataclass(frozen=True)
class Course:
    """How a match went, for drawing it."""

    leads: list[tuple[int, float]]
    """At each of some turns, the player's lead in the score, or else their position's value."""
    moves: list[int] = field(default_factory=list)
    """Both sides', in a game of turns."""
    player_side: int = 0
    winning_line: list[tuple[int, int]] = field(default_factory=list)
    """The row and column of each cell that made the win, in a game of lines."""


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
    course: Course | None = field(default=None, repr=False)
    reviewed: bool = False
    """Whether the costliest mistakes were looked for."""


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
    return tuple(_mistake(it, fatal=it is fatal) for it in listed[:MISTAKES_LISTED])


def _mistake(choice: Choice, *, fatal: bool) -> Mistake:
    """A game with a running score has its own words for what went wrong."""
    better = choice.decision.moves[best_index(choice)]
    why, practice = ("", "") if choice.decision.keeps_score else lesson_of(choice, fatal=fatal)
    return Mistake(choice.turn, choice.move, better, choice.regret, why=why, practice=practice)


def _fatal(choices: Sequence[Choice]) -> Choice | None:
    """Return the last mistake that was made before the game was proven to be lost."""
    if not any(proofs(choice)[0] < 0 for choice in choices):
        return None
    return next((it for it in reversed(choices) if it.regret and proofs(it)[1] >= 0), None)


def _noticeable(choice: Choice) -> float:
    return 0.01 * choice.decision.scale if choice.decision.keeps_score else 0.2
