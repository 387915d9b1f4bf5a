"""A match of a turn-based game between a player and our opponent."""

import dataclasses

import numpy as np

from playsense.compiled import new_stream
from playsense.decision import IGNORES_THREAT, OVERSIGHTS, Choice
from playsense.errors import InputError
from playsense.games.turns import Board, TurnRules
from playsense.matches.match import Match, Tallies
from playsense.matches.report import Course
from playsense.matches.session import PlayerSession
from playsense.opponents.even import Even
from playsense.opponents.fallible import mark_oversights
from playsense.search.settings import Budget
from playsense.skill.evidence import Evidence, effort_signals
from playsense.turns.evaluators import Evaluators
from playsense.turns.following import (
    KINDS,
    NO_MOVE,
    SIZING_STRENGTH,
    can_size_up,
    kind_of_match,
    length_signal,
    players_outlook,
    side_of_player,
    size_up,
    watch_move,
)
from playsense.turns.oversights import count_oversights, oversights
from playsense.turns.review import LIVE_CARE, Review, evidence_of_review, review_care, review_moves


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
        self.player_side = side_of_player(self.board.flat, first == "player")
        self._evaluators, self._budget = evaluators, budget
        self._controller = self.new_controller()
        if isinstance(self._controller, Even):
            fallible = self._controller.state.fallible[0]
            mark_oversights(fallible)
            self._evaluator = evaluators.for_play(float(fallible["strength"]), budget, self.stream)
        elif self.terms.published_search:
            self._evaluator = evaluators.published(budget, self.stream)
        else:  # only the even opponent thinks longer for a player whom it cannot hold
            budget = budget or Budget(rules.simulations)
            self._evaluator = evaluators.for_play(self.terms.strength, budget, self.stream)
        self._players_last_move = NO_MOVE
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
        seen = self._evaluators.for_review(LIVE_CARE, new_stream(0))[0].decide(self.board)
        can_win, players_turn = seen.winning is not None, self.turn == "player"
        return players_outlook(seen.projected, can_win, self.terms.strength, players_turn)

    def evidence(self, result: float | None) -> Evidence:
        counts = list(map(tuple, self._players_oversights.tolist()))
        bare = dataclasses.replace(self.terms.evidence(result, self.controller), oversights=counts)
        if not self.session.skill.wants_signals:
            return bare
        own = evidence_of_review(self._review(), result)
        kind = KINDS[kind_of_match(self._whole, bare.levelling)]
        own = dataclasses.replace(
            own, strength=bare.strength, levelling=bare.levelling, oversights=counts, kind=kind
        )
        if not self._whole:
            return own
        signals = own.signals | effort_signals(self.decisions)
        signals["length"] = length_signal(self.board.flat)
        return dataclasses.replace(own, signals=signals)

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
        board, evaluators = self.board, self._evaluators
        marks, index = oversights(board.rules, board.flat), board.legal_moves().index(move)
        self._players_oversights += (counts := count_oversights(marks, index))
        if isinstance(self._controller, Even):
            fallibles = self._controller.state.fallible
            watch_move(fallibles[0], counts, move, self._players_last_move)
            if can_size_up(fallibles[0], marks, index):
                usual = evaluators.for_play(SIZING_STRENGTH, self._budget, self.stream)
                size_up(fallibles, usual.decide(board).quality, marks, index)
                strength = float(fallibles[0]["strength"])
                self._evaluator = evaluators.for_play(strength, self._budget, self.stream)
        self._players_last_move = move

    @property
    def _whole(self) -> bool:
        return self.terms.style == "even" and self.board.over

    def _review(self) -> Review:
        moves = self.board.moves
        if self._reviewed[0] != len(moves):
            rules, side, care = self.board.rules, self.player_side, review_care(self._whole)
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
