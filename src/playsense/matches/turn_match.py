"""A match of a turn-based game between a player and our opponent."""

import dataclasses
import functools
import math

from playsense.decision import Choice
from playsense.errors import InputError
from playsense.games.turns import Board, TurnGame
from playsense.matches.pairing import PUBLISHED_STYLES, Pairing
from playsense.matches.recorded import evidence_of_review
from playsense.matches.report import Report, costliest
from playsense.matches.review import Review, review_moves
from playsense.matches.turn_search import TurnSearch, settings_for
from playsense.search.settings import PLAIN_UCT, Budget
from playsense.skill.evidence import Evidence, effort_signals

_LIVE_CARE = 2
_DEEPER_FROM, _DOUBLING, _MOST_DOUBLINGS = 0.9, 0.1, 5


class TurnMatch:
    def __init__(self, game: TurnGame, pairing: Pairing, budget: Budget | None, first: str) -> None:
        self._pairing, self._terms, stream = pairing, pairing.terms(), pairing.stream()
        self.board = Board(game, stream)
        """The position. Read it, but move only through `play` and `reply`."""
        opener = self.board.mover
        self.player_side = opener if first == "player" else 1 - opener
        settings = (
            PLAIN_UCT if pairing.style in PUBLISHED_STYLES else settings_for(self._terms.strength)
        )
        self._search = TurnSearch(game, settings, budget or self._usual_budget(game), stream)
        self._controller = self._terms.controller(stream)
        self.decisions: list[Choice] = []
        """The opponent's, so far."""
        self._report: Report | None = None

    def _usual_budget(self, game: TurnGame) -> Budget:
        """For a player whom its best move cannot hold, the even opponent thinks longer."""
        beyond = self._terms.strength - _DEEPER_FROM if self._terms.adapts else 0.0
        doublings = min(max(beyond / _DOUBLING, 0.0), _MOST_DOUBLINGS)
        return Budget(round(game.simulations * 2**doublings))

    @property
    def over(self) -> bool:
        return self.board.over

    @property
    def turn(self) -> str | None:
        """Who is to move: "player", "opponent", or None at the end. Some games skip turns."""
        if self.over:
            return None
        return "player" if self.board.mover == self.player_side else "opponent"

    def legal_moves(self) -> list[int]:
        return self.board.legal_moves()

    def play(self, move: int) -> None:
        """Make the player's move."""
        self._expect("player", "reply()")
        self.board.play(move)
        self._finish_if_over()

    def reply(self) -> int:
        """Make the opponent's move, and return it."""
        self._expect("opponent", "play(move)")
        decision = self._search.decide(self.board)
        choice = Choice(decision, self._controller.choose(decision), len(self.board.moves))
        self.board.play(choice.move)
        self.decisions.append(choice)
        self._finish_if_over()
        return int(choice.move)

    def report(self, *, review: bool = True) -> Report:
        """`review` finds the player's costliest decisions, which takes a search of its own."""
        if self._report is None:
            raise InputError("The match is not over yet.")
        choices = self._review[0] if review else []
        return dataclasses.replace(self._report, costliest=costliest(choices))

    @property
    def result(self) -> float | None:
        """The player's 1, 0.5 or 0, once the match is over."""
        return self._report.result if self._report else None

    def _expect(self, turn: str, otherwise: str) -> None:
        if self.over:
            raise InputError("The match is over.")
        if self.turn != turn:
            raise InputError(f"It is the {self.turn}'s turn: call {otherwise}.")

    @functools.cached_property
    def _review(self) -> Review:
        care = _LIVE_CARE if self._terms.style == "even" else 1  # as in the calibration
        return review_moves(self.board.game, self.board.moves, self.player_side, care=care)

    def _finish_if_over(self) -> None:
        if self.over:
            self._report = self._pairing.finish(self._evidence(), self.decisions)

    def _evidence(self) -> Evidence:
        result = abs(self.player_side - self.board.result)
        bare = self._terms.evidence(result, self.decisions)
        if not self._pairing.skill.wants_signals:
            return bare
        own = evidence_of_review(self._review, result)
        own = dataclasses.replace(own, strength=bare.strength, doubt=bare.doubt)
        if self._terms.style != "even":
            return own
        signals = own.signals | effort_signals(self.decisions)
        signals["length"] = math.log(len(self.board.moves))
        return dataclasses.replace(own, signals=signals, kind="live")

    def __str__(self) -> str:
        return str(self.board)
