"""A match of a turn-based game between a player and our opponent."""

import dataclasses
import functools
import math

import numpy as np

from playsense.compiled import Ints, new_stream
from playsense.decision import IGNORES_THREAT, OVERSIGHTS, SOUND, Choice
from playsense.errors import InputError
from playsense.games.turns import Board, TurnRules
from playsense.matches.match import Match, Tallies
from playsense.matches.report import Course
from playsense.matches.session import PlayerSession
from playsense.opponents.even import Even
from playsense.opponents.fallible import Fallible
from playsense.opponents.strength import move_chances
from playsense.search.settings import Budget
from playsense.skill.evidence import Evidence, effort_signals
from playsense.turns.evaluators import Evaluators
from playsense.turns.oversights import count_oversights, oversights
from playsense.turns.review import Review, evidence_of_review, review_moves

_LIVE_CARE = 2  # a live match is reviewed with twice the budget of a recorded one


class TurnMatch(Match):
    def __init__(
        self,
        session: PlayerSession,
        rules: TurnRules,
        evaluators: Evaluators,
        budget: Budget | None,
        first: str,
    ) -> None:
        super().__init__(session)
        self.board = Board(rules, self.stream)
        """The position. Read it, but move only through `play` and `reply`."""
        self.player_side = self.board.mover if first == "player" else 1 - self.board.mover
        self._evaluators, self._budget = evaluators, budget
        self._controller = self.new_controller()
        if isinstance(self._controller, Even):
            self._controller.fallible.mark_oversights()
            self._evaluator = evaluators.for_play(
                self._controller.fallible.strength, budget, self.stream
            )
        elif self.terms.published_search:
            self._evaluator = evaluators.published(budget, self.stream)
        else:  # only the even opponent thinks longer for a player whom it cannot hold
            budget = budget or Budget(rules.simulations)
            self._evaluator = evaluators.for_play(self.terms.strength, budget, self.stream)
        self._players_moves: list[int] = []
        self._oversights, self._players_oversights = np.zeros((2, OVERSIGHTS, 2), np.int64)
        self._reviewed: tuple[int, Review] = 0, [[]]

    @property
    def turn(self) -> str | None:
        """Who is to move: "player", "opponent", or None at the end. Some games skip turns."""
        if self.over:
            return None
        return "player" if self.board.mover == self.player_side else "opponent"

    def legal_moves(self) -> list[int]:
        return [] if self.over else self.board.legal_moves()

    def play(self, move: int) -> None:
        """Make the player's move."""
        self._expect("player", "reply()")
        self._watch(self.board.check(move))
        self.board.play(move)
        self._end_if_decided()

    def reply(self) -> int:
        """Make the opponent's move, and return it."""
        self._expect("opponent", "play(move)")
        marks = oversights(self.board.rules, self.board.flat)
        decision = dataclasses.replace(self._evaluator.decide(self.board), oversights=marks)
        choice = Choice(decision, self._controller.choose(decision), len(self.board.moves))
        self.board.play(choice.move)
        self.decisions.append(choice)
        self._oversights += count_oversights(marks, choice.index)
        self._end_if_decided()
        return int(choice.move)

    def outlook(self) -> float:
        """The position's value if the next move is made at the match's strength.

        A beginner who must find the one saving move stands worse than a master would.
        """
        decision = self._evaluators.for_review(_LIVE_CARE, new_stream(0))[0].decide(self.board)
        value = 1.0
        if decision.winning is None:
            strength = min(max(self.terms.strength, 0.0), 1.0)
            value = move_chances(decision.projected, strength, np.empty(len(decision.moves)))
        return value if self.turn == "player" else -value

    def evidence(self, result: float | None) -> Evidence:
        counts = list(map(tuple, self._players_oversights.tolist()))
        bare = dataclasses.replace(self.terms.evidence(result, self.controller), oversights=counts)
        if not self.session.skill.wants_signals:
            return bare
        own = evidence_of_review(self._review(), result)
        own = dataclasses.replace(
            own, strength=bare.strength, levelling=bare.levelling, oversights=bare.oversights
        )
        if self.terms.style != "even" or not self.board.over:
            return own
        signals = own.signals | effort_signals(self.decisions)
        signals["length"] = math.log(len(self.board.moves))
        return dataclasses.replace(
            own, signals=signals, kind="first" if bare.levelling else "settled"
        )

    def review(self) -> list[Choice]:
        return self._review()[0]

    def course(self) -> Course:
        """Positions are valued as the opponent saw them, after each of its moves."""
        board, end = self.board, len(self.board.moves)
        values = {0: 0.0} | {
            it.turn + 1: -round(it.decision.lead + it.trade, 2) for it in self.decisions
        }
        if board.over and self.result is not None:
            values[end] = 2 * self.result - 1
        line = board.rules.winning_line(board.state)
        return Course(list(values.items()), list(board.moves), self.player_side, line)

    def tallies(self) -> Tallies:
        own, players = self._oversights[IGNORES_THREAT], self._players_oversights[IGNORES_THREAT]
        return {"glaring": tuple(own), "players_glaring": tuple(players)}

    def _watch(self, move: int) -> None:
        """Learn from the move that the player is about to make."""
        marks, index = (
            oversights(self.board.rules, self.board.flat),
            self.board.legal_moves().index(move),
        )
        self._players_oversights += (counts := count_oversights(marks, index))
        self._players_moves.append(move)
        if isinstance(self._controller, Even):
            fallible = self._controller.fallible
            fallible.note_oversights(counts, repeating=self._players_moves[-2:] == [move, move])
            if self.terms.stranger:
                self._size_up(fallible, marks, index)

    def _size_up(self, fallible: Fallible, marks: Ints, index: int) -> None:
        """Anyone may block a plain threat, so a block does not count towards their strength."""
        evaluator_at = functools.partial(
            self._evaluators.for_play, budget=self._budget, stream=self.stream
        )
        considered = (marks == SOUND) | (marks[index] != SOUND)
        if considered.sum() > 1:
            quality = evaluator_at(0.0).decide(self.board).quality
            fallible.note_move(quality[considered], int(considered[:index].sum()))
            self._evaluator = evaluator_at(fallible.strength)

    def _review(self) -> Review:
        moves = self.board.moves
        if self._reviewed[0] != len(moves):
            care = _LIVE_CARE if self.terms.style == "even" and self.board.over else 1
            rules, side = self.board.rules, self.player_side
            self._reviewed = (
                len(moves),
                review_moves(rules, self._evaluators, moves, side, care=care),
            )
        return self._reviewed[1]

    def _expect(self, turn: str, otherwise: str) -> None:
        self.check_open()
        if self.turn != turn:
            raise InputError(f"It is the {self.turn}'s turn: call {otherwise}.")

    def _end_if_decided(self) -> None:
        if self.board.over:
            self.end(abs(self.player_side - self.board.result))

    def __str__(self) -> str:
        return str(self.board)
