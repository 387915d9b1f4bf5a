"""Migrates a board match that was open in version 0.1.0, which stored only the player's moves.

The opponent's replies came from its seed, so they are found again by that version's rule.
"""

import numpy as np

from playsense.compiled import random_index
from playsense.games.turns import Board
from playsense.matches.opponent import Opponent
from playsense.opponents.strength import move_chances
from playsense.search.settings import FLAT, Budget, Settings
from playsense.turns.evaluators import SearchEvaluator
from playsense.turns.game import TurnGame
from playsense.turns.match import TurnMatch


def released_board(
    game: TurnGame, opponent: Opponent[TurnMatch], first: str, played: list[int]
) -> list[int]:
    """Return both sides' moves. `opponent` is as it was before the match, and is used up."""
    challenge, strength = opponent.challenge, opponent.terms().strength
    adapts, stream = challenge.strength is None, opponent.stream()
    board = Board(game.rules, stream)
    player = board.mover if first == "player" else 1 - board.mover
    doublings = np.clip((strength - 0.9) / 0.1, 0, 5) * adapts
    budget = opponent.budget or Budget(round(game.rules.simulations * 2**doublings))
    search = SearchEvaluator(game.rules, FLAT if strength < 0 else Settings(), budget, stream)
    levelling = 30 * 0.1 ** min(opponent.skill.matches, 50) * adapts

    def reply() -> int:
        decision = search.decide(board)
        if decision.winning is not None:
            return int(decision.moves[decision.winning])
        move_chances(decision.quality, min(strength, 1.0), chances := np.empty(len(decision.moves)))
        excess = decision.projected - (1 - 2 * challenge.target)
        free = np.where(excess > 0, challenge.floor == -1, challenge.ceiling == 1)
        chances *= np.exp(-levelling * free * excess**2)
        return int(decision.moves[random_index(stream, chances)])

    waiting = list(played)
    while not board.over and (waiting or board.mover != player):
        board.play(waiting.pop(0) if board.mover == player else reply())
    return board.moves
