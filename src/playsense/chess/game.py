"""The parts of chess."""

import dataclasses
import os
from collections.abc import Sequence
from typing import ClassVar, Self

import chess

from playsense.bots.names import LEVELS
from playsense.chess.engine import running_engine
from playsense.chess.evaluators import EngineEvaluators
from playsense.chess.evidence import chess_evidence
from playsense.chess.match import ChessMatch
from playsense.chess.mistakes import find_mistakes
from playsense.chess.pgn import GameRecord, read_pgn
from playsense.chess.rules import ChessRules, Move, checked_fen, numbered
from playsense.compiled import Floats, Stream, random_below, random_uniform
from playsense.errors import InputError
from playsense.games.turns import Board
from playsense.matches.game import Bot, Recording
from playsense.matches.report import Mistake
from playsense.matches.session import PlayerSession
from playsense.saving import FilePath
from playsense.search.settings import Budget
from playsense.skill.evidence import Evidence
from playsense.turns.bots import Player, TurnBots
from playsense.turns.game import TurnGame


class ChessGame(TurnGame):
    """Args:
    engine: A UCI engine's name or path. By default it is PLAYSENSE_ENGINE, or else Stockfish.
    fen: The position that matches start from.
    draws: Whether a match ends at a third repetition, at fifty moves, or with too few pieces.
    """

    measures: ClassVar = {}
    counts_recorded_results = False
    scale_note = "These are on Lichess's scale, which is not FIDE's or Chess.com's."

    rules: ChessRules
    evaluators: EngineEvaluators

    def __init__(
        self, engine: FilePath | None = None, fen: str = chess.STARTING_FEN, draws: bool = True
    ) -> None:
        rules = ChessRules(checked_fen(fen), draws=draws)
        if Board(rules).over:
            raise InputError(f"The game is already over in {fen}.")
        super().__init__(rules, EngineEvaluators(os.fspath(engine) if engine else None))

    def new_match(
        self, session: PlayerSession, first: str, budget: Budget | None, habits: Floats
    ) -> ChessMatch:
        return ChessMatch(session, self.rules, self.evaluators, budget, first)

    @property
    def bots(self) -> "ChessBots":
        return ChessBots(self.rules, self.evaluators)

    def read_recordings(self, paths: Sequence[FilePath]) -> tuple[Self, list[Recording]]:
        return self, read_pgn(paths)

    reviews_a_job = 20

    def review(self, recording: Recording) -> list[Evidence]:
        record = self._record(recording)
        played = TurnGame(ChessRules(record.fen, draws=False), self.evaluators)
        sides = played.review(Recording(recording.players, record.moves, recording.result))
        return [
            chess_evidence(evidence, record.fen, record.moves, side)
            for side, evidence in enumerate(sides)
        ]

    def mistakes(self, recording: Recording, side: int) -> list[Mistake]:
        record = self._record(recording)
        found = find_mistakes(self.evaluators.engine, record.fen, record.moves, side)
        board, named = chess.Board(record.fen), []
        for mistake in found:
            for move in record.moves[len(board.move_stack) : mistake.turn]:
                board.push(Move(move).in_chess)
            made, better = (
                numbered(board, board.san(Move(it).in_chess))
                for it in (mistake.move, mistake.better)
            )
            named.append(dataclasses.replace(mistake, move=made, better=better))
        return named

    def check(self, name: str) -> list[str]:
        engine = running_engine(self.evaluators.engine)
        engine.scores("startpos", 1, 1)
        return [f"The rules are python-chess's, and {engine.name} scores the moves."]

    def _record(self, recording: Recording) -> GameRecord:
        """A game between bots is a bare list of moves."""
        moves = recording.moves
        return moves if isinstance(moves, GameRecord) else GameRecord(self.rules.fen, moves)


class ChessBots(TurnBots):
    """Besides a random mover, each is our opponent frozen, and so imitates people."""

    styles = ("random",)
    _evaluators: EngineEvaluators

    def player(self, bot: Bot, stream: Stream) -> Player:
        if bot.style == "random":
            return super().player(bot, stream)
        imitator = self._evaluators.for_play(bot.number, None, stream)

        def move(board: Board) -> int:
            if random_uniform(stream) < bot.slips:
                return (moves := board.legal_moves())[random_below(stream, len(moves))]
            decision = imitator.decide(board)
            return int(decision.moves[imitator.choose(decision)])

        return move

    def ladder(self) -> list[str]:
        return ["random", *LEVELS]

    def crowd(self, size: int) -> list[str]:
        raise InputError("Chess's scale is fitted on people. Give their games with --from.")

    def study_players(self) -> list[str]:
        return self.ladder()

    def held_out(self) -> tuple[list[str], list[str]]:
        return [f"strength:{strength}" for strength in (0.18, 0.33, 0.47, 0.72)], self.ladder()
