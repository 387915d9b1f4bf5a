"""The evidence in a recorded game, for both of its sides."""

from collections.abc import Sequence

import numpy as np

from playsense.compiled import Floats, new_stream
from playsense.decision import Choice
from playsense.games.arena.arena import Arena, Round, result_of
from playsense.games.arena.doubles import spar_double
from playsense.games.arena.habits import no_habits
from playsense.games.arena.records import FRAMES_A_SECOND
from playsense.games.turns import Board
from playsense.matches.review import Review, review_moves, review_rounds
from playsense.skill.evidence import Evidence, Signals, Turn, habit_signals, move_signals

OWN = "own_"  # begins the name of each signal that comes from a review of the player's moves


def evidence_of_board(board: Board) -> list[Evidence]:
    """An unfinished game counts as a draw here; do not count its result."""
    result = board.result if board.over else 0.5
    return [
        evidence_of_review(review_moves(board.game, board.moves, side), abs(side - result))
        for side in (0, 1)
    ]


def evidence_of_review(review: Review, result: float) -> Evidence:
    first, second = map(move_signals, review)
    signals = _named(OWN, first | _named("second_", second))
    turns = list(map(_turn, *review))
    return Evidence(result, None, signals, len(turns), "recorded", turns)


def _turn(first: Choice, second: Choice) -> Turn:
    """Either view may have proved a move."""
    proofs = first.decision.forced, second.decision.forced
    values = (choice.decision.projected.round(3).tolist() for choice in (first, second))
    return Turn(first.index, *values, forced=np.where(proofs[0], *proofs).tolist())  # type: ignore[misc]


def evidence_of_rounds(rounds: Sequence[Round]) -> list[Evidence]:
    """A margin means little without knowing whom it was won against, so each side's signals hold
    the other's too."""
    arena, habits = rounds[0].arena, (no_habits(), no_habits())
    reviews = [review_rounds(rounds, side, habits[1 - side]) for side in (0, 1)]
    own = [
        fighter_signals(reviews[side], rounds) | double_signals(arena, habits[side])
        for side in (0, 1)
    ]
    margin = float(np.mean([np.subtract(*played.frame.health) for played in rounds])) / arena.hp
    result = result_of(played.result - 0.5 for played in rounds)
    evidence = []
    for side in 0, 1:
        signals = own[side] | _named("other_", own[1 - side])
        signals["margin"] = -margin if side else margin
        evidence.append(Evidence(abs(side - result), None, signals, len(reviews[side]), "recorded"))
    return evidence


def fighter_signals(review: Sequence[Choice], rounds: Sequence[Round]) -> Signals:
    if not review:
        return {}
    seconds = sum(len(played.key_log) for played in rounds) / FRAMES_A_SECOND
    pace = {"pace": len(review) / seconds}
    return _named(OWN, move_signals(review) | habit_signals(review) | pace)


def double_signals(arena: Arena, habits: Floats) -> Signals:
    return {"double": spar_double(arena, habits, new_stream(0))}


def _named(prefix: str, signals: Signals) -> Signals:
    return {prefix + name: value for name, value in signals.items()}
