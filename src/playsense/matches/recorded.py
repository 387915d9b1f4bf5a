"""The evidence in a recorded game, for both of its sides."""

from collections.abc import Sequence

import numpy as np

from playsense.compiled import Floats, new_stream
from playsense.decision import Choice
from playsense.games.arena.arena import Arena, Round, result_of
from playsense.games.arena.doubles import spar_double
from playsense.games.arena.habits import no_habits
from playsense.games.turns import Board
from playsense.matches.review import review_moves, review_rounds
from playsense.skill.evidence import Evidence, Signals, move_signals, share_taken

FIGHTER_SIGNALS = ("advantage", "edge", "rank", "share")


def evidence_of_board(board: Board) -> list[Evidence]:
    """An unfinished game counts as a draw here; do not count its result."""
    result = board.result if board.over else 0.5
    return [
        evidence_of_review(review_moves(board.game, board.moves, side), abs(side - result))
        for side in (0, 1)
    ]


def evidence_of_review(review: dict[str, list[Choice]], result: float) -> Evidence:
    signals = {
        f"{view}_{name}": value
        for view, choices in review.items()
        for name, value in move_signals(choices).items()
    }
    return Evidence(result, None, signals, len(review["plain"]), "recorded")


def evidence_of_rounds(rounds: Sequence[Round]) -> list[Evidence]:
    """A margin means little without knowing whom it was won against, so each side's signals hold
    the other's too."""
    arena, habits = rounds[0].arena, (no_habits(), no_habits())
    reviews = [review_rounds(rounds, side, habits[1 - side]) for side in (0, 1)]
    own = [
        fighter_signals(reviews[side]) | double_signals(arena, side, habits[side])
        for side in (0, 1)
    ]
    margin = float(np.mean([np.subtract(*played.frame.health) for played in rounds])) / arena.hp
    result = result_of(played.result - 0.5 for played in rounds)
    evidence = []
    for side in 0, 1:
        signals = own[side] | {f"other_{name}": value for name, value in own[1 - side].items()}
        signals["margin"] = -margin if side else margin
        evidence.append(Evidence(abs(side - result), None, signals, len(reviews[side]), "recorded"))
    return evidence


def fighter_signals(review: Sequence[Choice]) -> Signals:
    """Regret says little in the arena, where the best move is often a lucky guess."""
    if not (signals := move_signals(review)):
        return {}
    signals["share"] = share_taken(signals)
    return {name: signals[name] for name in FIGHTER_SIGNALS}


def double_signals(arena: Arena, side: int, habits: Floats) -> Signals:
    dealt, taken = spar_double(arena, side, habits, new_stream(side))
    return {"double": (dealt - taken) / (dealt + taken + 0.01)}
