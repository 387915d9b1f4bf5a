"""Bots that see forced wins and losses, and otherwise go by where a move is on the board."""

import dataclasses
from collections.abc import Callable

import numpy as np

from playsense.compiled import Floats, Ints, new_stream
from playsense.decision import Decision
from playsense.games.turns import Board, TurnRules
from playsense.search.settings import Budget, Settings
from playsense.search.tree import UNPROVEN_LIMIT
from playsense.turns.traits import distances, from_centre

_DEEPEST = 8


def every_line(rules: TurnRules, depth: int) -> tuple[Settings, Budget]:
    """Return a search that tries all lines of so many moves, if the game's budget allows."""
    depth = min(depth, _DEEPEST)
    settings = Settings(even_share=1.0, max_depth=depth, exploration=100.0, sensible_playouts=False)
    full_width = 2 * len(Board(rules, new_stream(0)).legal_moves()) ** depth
    return settings, Budget(min(full_width, rules.simulations))


def lean(decision: Decision, liking: Floats) -> Decision:
    """Keep the forced wins and losses, and among the other moves go by a liking."""
    quality = np.where(decision.forced, decision.projected, UNPROVEN_LIMIT * np.tanh(liking))
    return dataclasses.replace(decision, quality=quality)


LEANINGS: dict[str, Callable[[Board, Ints], Floats]] = {
    "tactician": lambda board, moves: np.zeros(len(moves)),
    "centrist": lambda board, moves: -from_centre(board.rules, moves),
    "shadow": lambda board, moves: -distances(board.rules, moves, [0, *board.moves][-1]),
}
