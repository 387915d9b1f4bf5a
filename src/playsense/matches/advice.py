"""A rating in a player's terms: where they stand, why it moved, and what to practise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from playsense.matches.report import Mistake
from playsense.skill.calibration import LEVEL_NAMES, Calibration
from playsense.skill.evidence import Evidence
from playsense.skill.rating import Rating

RECENT_MATCHES = 5
"""Advice rests on so many, so that it follows a player who learns."""

_SETTLED_AFTER = 3  # matches
_STEADY = 5  # a change of fewer points is not worth explaining
_MOVES_COUNT = "As the opponent adapts to you, it goes more by how you play than by who wins"


@dataclass(frozen=True)
class Place:
    """Where a player stands among a game's named bots."""

    words: str
    bots: dict[str, float]
    """Their ratings, from the weakest up. A game without a scale has none."""


@dataclass(frozen=True)
class Practice:
    words: str
    seen_in: int
    """The number of recent matches in which it would have saved the worst mistake."""
    matches: int


def place_among_bots(rating: Rating, matches: int, calibration: Calibration | None) -> Place:
    named = [it for it in LEVEL_NAMES if it in calibration.bots] if calibration else []
    if calibration is None or not named:
        return Place("This game has no bots to compare you with.", {})
    bots = {it.title(): calibration.bots[it] for it in sorted(named, key=calibration.elo_of)}
    weaker = [name for name, elo in bots.items() if elo <= rating.elo]
    stronger = [name for name in bots if name not in weaker]
    if weaker and stronger:
        where = f"between the {weaker[-1]} and {stronger[0]} bots"
    else:
        where = "above all the bots" if weaker else "below all the bots so far"
    words = f"You are {where}, and {calibration.in_words(rating.elo)}."
    if matches < _SETTLED_AFTER:
        words += " This is rough until you have played a few matches."
    return Place(words, bots)


def why_rating_moved(
    before: Rating | None, after: Rating, evidence: Evidence, calibration: Calibration | None
) -> str:
    """`before` is None if no earlier match has counted."""
    if evidence.is_empty:
        return "You left while the match was level or had barely begun, so it does not count."
    leaving = ""
    if evidence.left and evidence.result is None:
        leaving = "You left before the end, so only the moves that you made count. "
    elif evidence.left:
        leaving = "You left when you were far behind, so it counts as a loss. "
    if before is None:
        return leaving + "This is your first rating. It moves most over the first few matches."
    by_moves = calibration is not None and evidence.decisions > 0
    return leaving + _change_in_words(round(after.elo) - round(before.elo), evidence, by_moves)


def _change_in_words(change: int, evidence: Evidence, by_moves: bool) -> str:
    if abs(change) < _STEADY:
        why = f"{_MOVES_COUNT}, and you played" if by_moves else "The result was"
        return f"Your rating hardly moved. {why} much as it had predicted."
    moved = f"Your rating {'rose' if change > 0 else 'fell'} by {abs(change)}"
    compared = f"{'better' if change > 0 else 'worse'} than it had predicted"
    if not by_moves:
        return f"{moved}, as your result was {compared}."
    against, outcome = (0.0, "lost") if change > 0 else (1.0, "won")
    if evidence.result == against:
        return f"{moved} although you {outcome}. {_MOVES_COUNT}, and you played {compared}."
    return f"{moved}, as you played {compared}."


def thing_to_practise(recent: Sequence[Sequence[Mistake]]) -> Practice | None:
    """Given each match's mistakes, the latest match first, pick the fault most often worst.

    Counting every mistake would always favour the small and common ones. A tie goes to the latest.
    """
    recent = recent[:RECENT_MATCHES]
    worst = Counter(match[0].practice for match in recent if match and match[0].practice)
    return Practice(*worst.most_common(1)[0], len(recent)) if worst else None
