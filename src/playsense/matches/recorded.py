"""The evidence in a recorded game, for both of its sides."""

from collections.abc import Sequence

import numpy as np

from playsense.compiled import Floats, new_stream
from playsense.decision import Choice
from playsense.games.arena.arena import Arena, Round
from playsense.games.arena.doubles import spar_double
from playsense.games.arena.habits import no_habits
from playsense.games.turns import Board
from playsense.matches.review import review_keys, review_moves
from playsense.skill.evidence import Evidence, Signals, move_signals


def evidence_of_board(board: Board) -> list[Evidence]:
    """An unfinished game counts as a draw here; do not count its result."""
    result = board.result if board.over else 0.5
    reviews = [review_moves(board.game, board.moves, side) for side in (0, 1)]
    return [
        Evidence(abs(side - result), None, move_signals(choices), len(choices), "recorded")
        for side, choices in enumerate(reviews)
    ]


def evidence_of_rounds(rounds: Sequence[Round]) -> list[Evidence]:
    """A margin means little without knowing whom it was won against, so each side's signals hold
    the other's too."""
    arena, own = rounds[0].arena, []
    habits = no_habits(), no_habits()
    reviews: tuple[list[Choice], list[Choice]] = [], []
    for played in rounds:
        for side in 0, 1:
            reviews[side].extend(review_keys(arena, played.key_log, side, habits[1 - side]))
    for side in 0, 1:
        quality = move_signals(reviews[side])
        signals: Signals = {name: quality[name] for name in ("edge", "rank") if name in quality}
        own.append(signals | double_signals(arena, side, habits[side]))
    margin = float(np.mean([np.subtract(*played.frame.health) for played in rounds])) / arena.hp
    result = float(1 + np.sign(sum(played.result - 0.5 for played in rounds))) / 2
    evidence = []
    for side in 0, 1:
        signals = own[side] | {f"other_{name}": value for name, value in own[1 - side].items()}
        signals["margin"] = -margin if side else margin
        evidence.append(Evidence(abs(side - result), None, signals, len(reviews[side]), "recorded"))
    return evidence


def double_signals(arena: Arena, side: int, habits: Floats) -> Signals:
    dealt, taken = spar_double(arena, side, habits, new_stream(side))
    return {"double_dealt": dealt, "double_taken": taken}
