"""A search bound to a turn-based game."""

import dataclasses

import numpy as np

from playsense.compiled import Floats, Stream, new_stream
from playsense.decision import Decision
from playsense.games.turns import Board, TurnGame
from playsense.search.search import Search
from playsense.search.settings import FLAT, Budget, Settings
from playsense.search.tree import UNPROVEN_LIMIT

_DEEPEST = 8


def settings_for(strength: float) -> Settings:
    """To lose to a weak player, moves must be valued against weak replies and not the best ones."""
    return FLAT if strength < 0 else Settings()


def every_line(game: TurnGame, depth: int) -> tuple[Settings, Budget]:
    """Return a search that tries all lines of so many moves, if the game's budget allows."""
    depth = min(depth, _DEEPEST)
    settings = Settings(even_share=1.0, max_depth=depth, exploration=100.0, sensible_playouts=False)
    full_width = 2 * len(Board(game, new_stream(0)).legal_moves()) ** depth
    return settings, Budget(min(full_width, game.simulations))


def lean(decision: Decision, taste: Floats) -> Decision:
    """Keep the forced wins and losses, and among the other moves go by taste."""
    quality = np.where(decision.forced, decision.projected, UNPROVEN_LIMIT * np.tanh(taste))
    return dataclasses.replace(decision, quality=quality)


class TurnSearch:
    def __init__(self, game: TurnGame, settings: Settings, budget: Budget, stream: Stream) -> None:
        self._search = Search(game.rules, settings, budget, stream)
        self._scratch = game.scratch(stream)

    def decide(self, board: Board) -> Decision:
        return self._search.decide(board.state, self._scratch, board.mover)
