"""Who values the moves of a turn-based game: our search, unless the game brings another."""

from abc import ABC, abstractmethod
from typing import Protocol

from playsense.compiled import Floats, Stream
from playsense.decision import Decision
from playsense.errors import InputError
from playsense.games.turns import Board, TurnRules
from playsense.search.search import MoveValues
from playsense.search.settings import PLAIN_UCT, Budget, Settings
from playsense.turns.searches import (
    NO_BUDGET,
    STRONGEST,
    BoardSearch,
    PlaySearches,
    new_search,
    search_board,
    searches_for_play,
    searches_for_review,
    values_for_play,
)
from playsense.turns.traits import move_traits


class Evaluator(Protocol):
    def decide(self, board: Board) -> Decision:
        """Value every legal move for the side that is to move, and leave the board as it is."""


class Evaluators(ABC):
    """Makes a game's evaluator for each use."""

    suffix = ""
    """Added to the rules' fingerprint, to tell these values from the usual ones."""
    strongest = 1.0
    """Over 1 if `for_play` can think longer than it usually does."""

    @abstractmethod
    def for_play(self, strength: float, budget: Budget | None, stream: Stream) -> Evaluator:
        """Return the evaluator of an opponent of this strength."""

    def published(self, budget: Budget | None, stream: Stream) -> Evaluator:
        """Return the evaluator of the published baselines."""
        return self.for_play(0.0, budget, stream)

    @abstractmethod
    def for_review(self, care: int, stream: Stream) -> list[Evaluator]:
        """Return one or two, the more trustworthy first. `care` multiplies their budget."""


class SearchEvaluator:
    def __init__(
        self, rules: TurnRules, settings: Settings, budget: Budget, stream: Stream
    ) -> None:
        self._search = new_search(rules, settings, budget.flat, stream)

    def decide(self, board: Board) -> Decision:
        return _decision(search_board(board.rules, self._search, board.flat))


class _ForPlay:
    def __init__(self, searches: PlaySearches) -> None:
        self._searches = searches

    def decide(self, board: Board) -> Decision:
        return _decision(values_for_play(board.rules, self._searches, board.flat))


class _ForReview:
    def __init__(self, search: BoardSearch, *, with_traits: bool) -> None:
        self._search, self._with_traits = search, with_traits

    def decide(self, board: Board) -> Decision:
        traits = move_traits(board.rules, board.flat) if self._with_traits else None
        return _decision(search_board(board.rules, self._search, board.flat), traits)


def _decision(found: MoveValues, traits: Floats | None = None) -> Decision:
    traits = traits if traits is not None and traits.size else None
    moves = found.moves.tolist()
    return Decision.of_values(moves, found.values, found.forced, found.simulations, traits)


class Searches(Evaluators):
    strongest = STRONGEST

    def __init__(self, rules: TurnRules) -> None:
        self._rules = rules

    def for_play(self, strength: float, budget: Budget | None, stream: Stream) -> Evaluator:
        given = budget.flat if budget else NO_BUDGET
        return _ForPlay(searches_for_play(self._rules, strength, given, stream))

    def published(self, budget: Budget | None, stream: Stream) -> Evaluator:
        usual = Budget(self._rules.simulations)
        return SearchEvaluator(self._rules, PLAIN_UCT, budget or usual, stream)

    def for_review(self, care: int, stream: Stream) -> list[Evaluator]:
        first, second = searches_for_review(self._rules, care, stream)
        return [_ForReview(first, with_traits=True), _ForReview(second, with_traits=False)]


class Given(Evaluators):
    """The user's own evaluator, for every use."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._name = evaluator, type(evaluator).__name__
        if not callable(getattr(evaluator, "decide", None)) or isinstance(evaluator, type):
            raise InputError(f"An evaluator is an object with decide(board), not {evaluator!r}.")
        self.suffix = f"-{self._name}"

    def for_play(self, strength: float, budget: Budget | None, stream: Stream) -> Evaluator:
        return self

    def for_review(self, care: int, stream: Stream) -> list[Evaluator]:
        return [self]

    def decide(self, board: Board) -> Decision:
        decision = self._evaluator.decide(board)
        if not isinstance(decision, Decision) or list(decision.moves) != board.legal_moves():
            raise InputError(
                f"{self._name}.decide must return a Decision of all the legal moves, in order. "
                "Make it with Decision.of_values(board.legal_moves(), values)."
            )
        return decision
