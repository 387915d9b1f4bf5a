"""The simulated players of turn-based games."""

import functools
import time
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from playsense.bots.names import LEVELS, BotController
from playsense.compiled import Stream, new_stream, random_below, random_uniform
from playsense.decision import IGNORES_THREAT
from playsense.errors import InputError
from playsense.games.turns import Board, TurnRules
from playsense.matches.game import Bot, Bots
from playsense.search.settings import FLAT, PLAIN_UCT, Budget, Settings
from playsense.turns.evaluators import Evaluator, Evaluators, SearchEvaluator
from playsense.turns.leanings import LEANINGS, every_line, lean
from playsense.turns.match import TurnMatch
from playsense.turns.mixed import mixed_player
from playsense.turns.oversights import oversights, winning_moves

Player: TypeAlias = Callable[[Board], int]

_SEARCHES = {"search": Settings(), "uct": PLAIN_UCT, "flat": FLAT}


class TurnBots(Bots[TurnMatch]):
    """Budgets are shares of the game's own, so that a bot is about as strong in any game."""

    styles = (
        "random",
        "careful",
        *(f"{style}:SIMULATIONS" for style in _SEARCHES),
        *(f"{style}:DEPTH" for style in LEANINGS),
        "mixed:NUMBER",
    )

    def __init__(self, rules: TurnRules, evaluators: Evaluators) -> None:
        self._rules, self._evaluators = rules, evaluators

    def play_match(self, match: TurnMatch, bot: Bot, stream: Stream) -> None:
        _play(match, self.player(bot, stream))

    def own_bot(self, match: TurnMatch, make: Any) -> None:
        if not callable(move := getattr(make(), "move", None)):
            raise InputError(f"{make!r} is not a bot for this game: it has no move(board).")
        _play(match, move)

    def play_game(self, first: Bot, second: Bot, stream: Stream) -> tuple[list[int], float]:
        board = Board(self._rules, stream)
        players = self.player(first, stream), self.player(second, stream)
        while not board.over:
            board.play(players[board.mover](board))
        return board.moves, board.result

    def player(self, bot: Bot, stream: Stream) -> Player:
        """Return what makes the bot's moves."""
        if bot.style == "random":
            return lambda board: (moves := board.legal_moves())[random_below(stream, len(moves))]
        if bot.style == "careful":
            return functools.partial(_careful_move, bot.slips, stream)
        if bot.style == "mixed":
            return mixed_player(self._rules, int(bot.number), stream)
        evaluator, controller = self._evaluator(bot, stream), BotController(bot, stream)

        def move(board: Board) -> int:
            decision = evaluator.decide(board)
            if bot.style in LEANINGS:
                leaning = LEANINGS[bot.style](board, np.array(decision.moves))
                whim = np.array([random_uniform(stream) for _ in decision.moves])
                decision = lean(decision, (leaning + 1.5 * whim) / 200)
            return int(decision.moves[controller.choose(decision)])

        return move

    def _evaluator(self, bot: Bot, stream: Stream) -> Evaluator:
        rules, number = self._rules, int(bot.number)
        if bot.style == "strength":
            return self._evaluators.for_play(bot.number, Budget(rules.simulations), stream)
        if bot.style in LEANINGS:
            return SearchEvaluator(rules, *every_line(rules, number), stream)
        return SearchEvaluator(rules, _SEARCHES[bot.style], Budget(number), stream)

    def seconds_a_game(self) -> float:
        """A whole game may take minutes, so time one move and count those of a few random games."""
        stream, random = new_stream(0), Bot("random")
        length = float(np.mean([len(self.play_game(random, random, stream)[0]) for _ in range(5)]))
        board = Board(self._rules, stream)
        self._evaluators.for_play(0.0, Budget(1), stream).decide(board)  # compiles
        started = time.perf_counter()
        decision = self._evaluators.for_play(0.0, Budget(seconds=0.05), stream).decide(board)
        share = decision.simulations / self._rules.simulations or 1.0
        return (time.perf_counter() - started) / share * length / 2  # most bots search less

    def ladder(self) -> list[str]:
        budget = self._rules.budget_share
        return [
            *("random", *LEVELS, "strength:-0.6", "strength:-0.25", "strength:0.65"),
            *(
                "strength:0.8",
                "tactician:1",
                "tactician:2",
                "tactician:4",
                "careful",
                "careful~0.25",
            ),
            *(f"uct:{budget(share)}" for share in (0.001, 0.004, 0.015, 0.06, 0.3)),
            *(f"flat:{budget(share)}" for share in (0.003, 0.03)),
            *(f"search:{budget(share)}" for share in (0.003, 0.02, 0.15)),
            *(f"search:{budget(0.1)}~{slips}" for slips in (0.12, 0.35)),
            f"uct:{budget(0.03)}~0.1",
        ]

    def study_players(self) -> list[str]:
        """Centrist and shadow played no part in any tuning."""
        small, large = self._rules.budget_share(0.02), self._rules.budget_share(0.1)
        return [
            *("random", *LEVELS, "careful", "careful~0.15", "tactician:2", "centrist:2"),
            *("shadow:1", f"flat:{small}", f"uct:{small}", f"uct:{large}", f"search:{large}~0.15"),
        ]

    def held_out(self) -> tuple[list[str], list[str]]:
        """Centrist and shadow are styles that no calibration has seen."""
        budget = self._rules.budget_share
        return [
            *("strength:0.04", "strength:0.33", "strength:0.47", "strength:0.72"),
            *("centrist:1", "centrist:2", "centrist:4", "shadow:2", "tactician:3~0.3"),
            *(f"uct:{budget(share)}" for share in (0.002, 0.025, 0.15, 1.0)),
            *(f"flat:{budget(0.015)}", f"search:{budget(0.05)}~0.25", f"search:{budget(0.6)}"),
        ], ["random", *LEVELS, "tactician:2"]


def _careful_move(slips: float, stream: Stream, board: Board) -> int:
    """A beginner who takes a win and blocks a threat, and otherwise moves at random."""
    moves = board.legal_moves()
    if random_uniform(stream) >= slips:
        blocks = np.array(moves)[oversights(board.rules, board.flat) != IGNORES_THREAT].tolist()
        moves = winning_moves(board.rules, board.flat).tolist() or blocks or moves
    return moves[random_below(stream, len(moves))]


def _play(match: TurnMatch, player: Player) -> None:
    while not match.over:
        if match.turn == "player":
            match.play(player(match.board))
        else:
            match.reply()
