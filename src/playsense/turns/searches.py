"""Which searches value the moves of a turn-based game, in play and in a review."""

from typing import NamedTuple

from playsense.compiled import Stream
from playsense.games.turns import FlatBoard, TurnRules
from playsense.rules import State
from playsense.search.driver import Workspace
from playsense.search.search import MoveValues, new_workspace, search_moves
from playsense.search.settings import FLAT, USUAL, FlatBudget, Settings

_DEEPER_FROM, _DOUBLING, _MOST_DOUBLINGS = 0.9, 0.1, 5.0  # the budget, by the strength
STRONGEST = _DEEPER_FROM + _DOUBLING * _MOST_DOUBLINGS
NO_BUDGET = FlatBudget(0)

# Each way of valuing moves flatters the players who think the same way, so a review takes two
# views. With each goes its share of the budget.
_SENSIBLE = Settings(even_share=1.0), 0.3
_PLAIN = Settings(even_share=1.0, exploration=1.4, sensible_playouts=False), 0.7
_SHALLOW = FLAT, 0.3


class BoardSearch(NamedTuple):
    space: Workspace
    scratch: State


class PlaySearches(NamedTuple):
    values: BoardSearch
    proofs: BoardSearch
    separate: bool
    """False if one search finds both."""


def new_search(
    rules: TurnRules, settings: Settings, budget: FlatBudget, stream: Stream
) -> BoardSearch:
    return BoardSearch(new_workspace(rules, settings, budget, stream), rules.scratch(stream))


def search_board(rules: TurnRules, search: BoardSearch, board: FlatBoard) -> MoveValues:
    return search_moves(rules, search.space, board.state, search.scratch, board.mover)


def searches_for_play(
    rules: TurnRules, strength: float, budget: FlatBudget, stream: Stream
) -> PlaySearches:
    """To lose to a weak player, moves must be valued against weak replies and not the best ones.

    Half of the budget then still looks for forced wins, so that the opponent does not dawdle over
    one. With no budget given, a strength near 1 or over it searches longer.
    """
    if not (budget.simulations or budget.seconds):
        doublings = min(max((strength - _DEEPER_FROM) / _DOUBLING, 0.0), _MOST_DOUBLINGS)
        budget = FlatBudget(round(rules.simulations * 2.0**doublings), 0.0)
    if strength >= 0:
        search = new_search(rules, USUAL, budget, stream)
        return PlaySearches(search, search, False)
    half = FlatBudget((budget.simulations + 1) // 2, budget.seconds / 2)
    values = new_search(rules, FLAT, half, stream)
    return PlaySearches(values, new_search(rules, USUAL, half, stream), True)


def values_for_play(rules: TurnRules, searches: PlaySearches, board: FlatBoard) -> MoveValues:
    proofs = search_board(rules, searches.proofs, board)
    found = search_board(rules, searches.values, board) if searches.separate else proofs
    return MoveValues(found.moves, found.values, proofs.forced, found.simulations)


def searches_for_review(
    rules: TurnRules, care: int, stream: Stream
) -> tuple[BoardSearch, BoardSearch]:
    """Return the more trustworthy first. `care` multiplies their budget."""
    first, second = (_SENSIBLE, _PLAIN) if rules.has_sensible else (_PLAIN, _SHALLOW)
    total = care * rules.review_simulations
    return (
        new_search(rules, first[0], FlatBudget(round(first[1] * total), 0.0), stream),
        new_search(rules, second[0], FlatBudget(round(second[1] * total), 0.0), stream),
    )
