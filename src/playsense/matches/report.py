"""What a finished match says."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from playsense.compiled import Record
from playsense.decision import Choice
from playsense.matches.lessons import LESSONS, NOTICEABLE, VERDICT, judge, lesson_of, worst_moves
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating

OutOfReach: TypeAlias = Literal["too strong", "too weak"] | None

_NOTICEABLE_SHARE = 0.01  # of the greatest lead, in a game with a running score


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
    """List the player's worst decisions, leaving out losses that could be the search's noise."""
    verdicts = np.zeros(len(choices), VERDICT)
    for verdict, choice in zip(verdicts, choices, strict=True):
        it = choice.decision
        forced = np.broadcast_to(it.forced, len(it.moves))
        noticeable = _NOTICEABLE_SHARE * it.scale if it.keeps_score else NOTICEABLE
        judge(verdict, it.quality, it.lead, forced, choice.index, noticeable)
    return tuple(_mistake(choices[it], verdicts[it]) for it in worst_moves(verdicts, lost))


def _mistake(choice: Choice, verdict: Record) -> Mistake:
    """A game with a running score has its own words for what went wrong."""
    better, (lesson, moves) = choice.decision.moves[verdict["better"]], lesson_of(verdict)
    why, practice = ("", "") if choice.decision.keeps_score else LESSONS[lesson]
    return Mistake(
        choice.turn, choice.move, better, choice.regret, why=why.format(moves), practice=practice
    )
