"""Who values the moves of a turn-based game: our search, unless the game brings another."""

import dataclasses
from abc import ABC, abstractmethod
from typing import Protocol

from playsense.compiled import Stream
from playsense.decision import Decision
from playsense.errors import InputError
from playsense.games.turns import Board, TurnRules
from playsense.search.search import Search
from playsense.search.settings import FLAT, PLAIN_UCT, Budget, Settings
from playsense.turns.traits import move_traits

_DEEPER_FROM, _DOUBLING, _MOST_DOUBLINGS = 0.9, 0.1, 5  # the budget, by the strength

# Each way of valuing moves flatters the players who think the same way, so a review takes two
# views. With each goes its share of the budget.
_SENSIBLE = Settings(even_share=1.0), 0.3
_PLAIN = Settings(even_share=1.0, exploration=1.4, sensible_playouts=False), 0.7
_SHALLOW = FLAT, 0.3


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
        self._search = Search(rules, settings, budget, stream)
        self._scratch = rules.scratch(stream)

    def decide(self, board: Board) -> Decision:
        return self._search.decide(board.state, self._scratch, board.mover)


class _AgainstWeakReplies:
    """To lose to a weak player, moves must be valued against weak replies and not the best ones.

    Half of the budget still looks for forced wins, so that the opponent does not dawdle over one.
    """

    def __init__(self, rules: TurnRules, budget: Budget, stream: Stream) -> None:
        self._values = SearchEvaluator(rules, FLAT, budget.halved(), stream)
        self._proofs = SearchEvaluator(rules, Settings(), budget.halved(), stream)

    def decide(self, board: Board) -> Decision:
        forced = self._proofs.decide(board).forced
        return dataclasses.replace(self._values.decide(board), forced=forced)


class _WithTraits:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def decide(self, board: Board) -> Decision:
        return dataclasses.replace(self._evaluator.decide(board), traits=move_traits(board))


class Searches(Evaluators):
    strongest = _DEEPER_FROM + _DOUBLING * _MOST_DOUBLINGS

    def __init__(self, rules: TurnRules) -> None:
        self._rules = rules

    def for_play(self, strength: float, budget: Budget | None, stream: Stream) -> Evaluator:
        doublings = min(max((strength - _DEEPER_FROM) / _DOUBLING, 0.0), _MOST_DOUBLINGS)
        budget = budget or Budget(round(self._rules.simulations * 2**doublings))
        if strength < 0:
            return _AgainstWeakReplies(self._rules, budget, stream)
        return SearchEvaluator(self._rules, Settings(), budget, stream)

    def published(self, budget: Budget | None, stream: Stream) -> Evaluator:
        usual = Budget(self._rules.simulations)
        return SearchEvaluator(self._rules, PLAIN_UCT, budget or usual, stream)

    def for_review(self, care: int, stream: Stream) -> list[Evaluator]:
        rules, total = self._rules, care * self._rules.review_simulations
        plain_playouts = rules.calls.sensible is rules.calls.legal
        first, second = (
            SearchEvaluator(rules, settings, Budget(round(share * total)), stream)
            for settings, share in ((_PLAIN, _SHALLOW) if plain_playouts else (_SENSIBLE, _PLAIN))
        )
        return [_WithTraits(first), second]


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
