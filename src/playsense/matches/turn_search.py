"""A search bound to a turn-based game."""

from playsense.compiled import Stream
from playsense.decision import Decision
from playsense.games.turns import Board, TurnGame
from playsense.search.search import Search
from playsense.search.settings import FLAT, Budget, Settings


def settings_for(strength: float) -> Settings:
    """To lose to a weak player, moves must be valued against weak replies and not the best ones."""
    return FLAT if strength < 0 else Settings()


class TurnSearch:
    def __init__(self, game: TurnGame, settings: Settings, budget: Budget, stream: Stream) -> None:
        self._search = Search(game.rules, settings, budget, stream)
        self._scratch = game.scratch(stream)

    def decide(self, board: Board) -> Decision:
        return self._search.decide(board.state, self._scratch, board.mover)
