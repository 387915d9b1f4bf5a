"""Players whose style is drawn at random. `mixed:7` is always the same player.

A scale that is fitted on a few styles misreads the next, so a calibration uses a crowd of these.
"""

from collections.abc import Callable
from random import Random

import numpy as np

from playsense.bots.quirks import sometimes
from playsense.compiled import Stream, random_below, random_normal, random_uniform
from playsense.games.turns import Board, TurnRules
from playsense.opponents.strength import FixedStrength
from playsense.search.settings import FLAT, PLAIN_UCT, Budget, Settings
from playsense.turns.evaluators import SearchEvaluator
from playsense.turns.leanings import every_line, lean
from playsense.turns.traits import distances


def mixed_player(rules: TurnRules, number: int, stream: Stream) -> Callable[[Board], int]:
    """Return a player with its own way of searching, favourite moves, and rate of slips."""
    dice = Random(number)
    budget = Budget(rules.budget_share(10 ** (0.2 - 3.2 * dice.random() ** 1.2)))
    ways = [
        (Settings(even_share=dice.random() ** 2), budget),
        (
            Settings(even_share=0.0, exploration=dice.uniform(0.5, 1.5), sensible_playouts=False),
            budget,
        ),
        (PLAIN_UCT, budget),
        (FLAT._replace(sensible_playouts=dice.random() < 0.4), budget),
        tactics := every_line(rules, dice.randint(1, 4)),
    ]
    settings, budget = dice.choice(ways)
    heeds_values = settings is not tactics[0] or dice.random() < 0.3
    search = SearchEvaluator(rules, settings, budget, stream)
    controller = FixedStrength(1 - sometimes(dice, 0.35, 0.8), stream)
    slips = sometimes(dice, 0.45, 0.6) ** 1.5
    bias = sometimes(dice, 0.5, 0.7) ** 2 if heeds_values else 0.1 * dice.random()
    whim = 0.0 if heeds_values else 0.05
    pitch, phase, follows, repeats = (dice.gauss(0, 1) for _ in range(4))

    def move(board: Board) -> int:
        if random_uniform(stream) < slips:
            return (legal := board.legal_moves())[random_below(stream, len(legal))]
        decision = search.decide(board)
        moves = np.array(decision.moves)
        leaning = np.sin(2 * pitch * moves + 3 * phase)  # an arbitrary, lasting liking for each
        for weight, earlier in zip((follows, repeats), board.moves[::-1], strict=False):
            leaning += weight * (distances(rules, moves, earlier) <= 1)
        whims = np.array([random_normal(stream) for _ in moves])
        liking = heeds_values * decision.projected + bias * leaning + whim * whims
        return int(moves[controller.choose(lean(decision, liking))])

    return move
