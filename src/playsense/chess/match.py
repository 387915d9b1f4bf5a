"""A game of chess between a player and our opponent."""

import dataclasses
import statistics

import chess

from playsense.chess.analysis import REVIEW_DEPTH, analyse
from playsense.chess.evaluators import EngineEvaluators, Imitator, people, strength_at
from playsense.chess.evidence import chess_evidence
from playsense.chess.mistakes import find_mistakes
from playsense.chess.rules import ChessRules, Move, position_of
from playsense.decision import Choice
from playsense.errors import InputError
from playsense.matches.lessons import MISTAKES_LISTED
from playsense.matches.match import Tallies
from playsense.matches.report import Mistake
from playsense.matches.session import PlayerSession
from playsense.search.settings import Budget
from playsense.skill.evidence import Evidence, ReviewedTurn
from playsense.turns.match import TurnMatch
from playsense.turns.review import evidence_of_review, reviewed_turn

_ODDS = 0.3  # a set-up position worth more than this to either side makes the result no test


class ChessMatch(TurnMatch):
    """People's oversights are in the model that the opponent imitates, so it keeps no count."""

    _evaluator: Imitator

    def __init__(
        self,
        session: PlayerSession,
        rules: ChessRules,
        evaluators: EngineEvaluators,
        budget: Budget | None,
        first: str,
    ) -> None:
        super().__init__(session, rules, evaluators, budget, first)
        self._engine, self._fen = evaluators.engine, rules.fen
        if self.terms.style in ("even", "strongest"):
            self._controller, self._evaluator.strength = self._evaluator, self.terms.strength
        self._sizing_up = self.terms.adapts and self.terms.stranger
        self._seen: list[ReviewedTurn] = []
        self._strengths: list[float] = []

    @property
    def position(self) -> chess.Board:
        """A copy of the position, for python-chess."""
        return position_of(self.board).board.copy()

    def legal_moves(self) -> list[int]:
        return list(map(Move, super().legal_moves()))

    def play(self, move: int | str | chess.Move) -> None:
        """Make the player's move: "Nf3", "g1f3", a `chess.Move`, or one of `legal_moves()`."""
        self._expect("player", "reply()")
        number = self._legal(move)
        if self._sizing_up:
            self._follow(number)
        self.board.play(number)
        self._end_if_decided()

    def reply(self, seconds: float | None = None) -> Move:
        """Make the opponent's move, and return it. `seconds` limits its search from now on."""
        self._expect("opponent", "play(move)")
        if seconds is not None:
            self._evaluator.budget = Budget(seconds=seconds)
        decision = self._evaluator.decide(self.board)
        choice = Choice(decision, self._controller.choose(decision), len(self.board.moves))
        self.board.play(choice.move)
        self.decisions.append(choice)
        self._strengths.append(self._evaluator.strength)
        self._end_if_decided()
        return Move(choice.move)

    def evidence(self, result: float | None) -> Evidence:
        """The scale is fitted on people's games with each other, so only their moves are read."""
        strength = self.terms.evidence(result, None).strength
        if self._sizing_up and self._strengths:
            strength = statistics.fmean(self._strengths)
        if self._fen != chess.STARTING_FEN and self._began_at_odds():
            strength = None
        own = evidence_of_review(self._review(), result)
        own = chess_evidence(own, self._fen, self.board.moves, self.player_side)
        return dataclasses.replace(
            own, strength=strength, levelling=float(self._sizing_up), kind="live"
        )

    def mistakes(self) -> tuple[Mistake, ...]:
        found = find_mistakes(self._engine, self._fen, self.board.moves, self.player_side)
        return tuple(sorted(found, key=lambda mistake: -mistake.cost)[:MISTAKES_LISTED])

    def tallies(self) -> Tallies:
        return {}

    def _legal(self, move: int | str | chess.Move) -> int:
        position = position_of(self.board)
        try:
            parsed = position.board.parse_san(move.strip()) if isinstance(move, str) else move
        except ValueError:
            parsed = chess.Move.null()
        number = Move.of(parsed) if isinstance(parsed, chess.Move) else parsed
        if number not in position.moves():
            names = sorted(position.board.san(it.in_chess) for it in position.moves())
            raise InputError(f"{move!r} is not a legal move. Choose from {', '.join(names)}.")
        return int(number)

    def _follow(self, move: int) -> None:
        """Against a stranger, follow what their moves have shown so far."""
        position, model = position_of(self.board), people()
        views = analyse(self._engine, position, REVIEW_DEPTH)
        self._seen.append(reviewed_turn(*views, position.moves().index(Move(move))))
        elo = model.mean_elo + model.sd_elo * model.level(self._seen)
        strength = self.terms.strength + strength_at(elo) - strength_at(model.mean_elo)
        least, most = self.terms.challenge.limits(1.0)
        self._evaluator.strength = min(max(strength, least), most)

    def _began_at_odds(self) -> bool:
        start = self.board.rules.start()[0][0]
        return bool(abs(analyse(self._engine, start, REVIEW_DEPTH)[0].projected.max()) > _ODDS)
