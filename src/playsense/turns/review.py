"""Values the moves that a side really made, beside those that it could have made."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from playsense.compiled import Floats, Ints, new_stream
from playsense.decision import Choice, Decision
from playsense.games.turns import Board, FlatBoard, TurnRules, legal_moves
from playsense.skill.evidence import OWN, Evidence, ReviewedTurn, move_signals, prefixed
from playsense.skill.traits import pack_traits
from playsense.turns.evaluators import Evaluators

Review: TypeAlias = list[list[Choice]]
"""A side's choices as each evaluator saw them. The first is the most trustworthy."""

LIVE_CARE = 2  # a live match is reviewed with twice the budget of a recorded one
VIEWS = OWN, OWN + "second_"  # what the names of each view's signals begin with
_STEPS_IN_ONE = 1000.0  # a turn's values are stored to three decimals


def review_care(whole: bool) -> int:
    """A match that the even opponent did not play to the end is read as a recorded one."""
    return LIVE_CARE if whole else 1


def has_choice(rules: TurnRules, board: FlatBoard, side: int) -> bool:
    """Forced moves are left out of a review."""
    return board.mover == side and len(legal_moves(rules, board)) > 1


def stored_values(values: Floats) -> Floats:
    return np.rint(values * _STEPS_IN_ONE) / _STEPS_IN_ONE


def joined_proofs(first: Ints, second: Ints) -> Ints:
    """Either view may have proved a move."""
    joined: Ints = first + (first == 0) * second
    return joined


def review_moves(
    rules: TurnRules, evaluators: Evaluators, moves: Sequence[int], side: int, *, care: int = 1
) -> Review:
    """The same game always gets the same review."""
    views, board = evaluators.for_review(care, new_stream(side)), Board(rules)
    review: Review = [[] for _ in views]
    for turn, move in enumerate(moves):
        if has_choice(rules, board.flat, side):
            for choices, evaluator in zip(review, views, strict=True):
                decision = evaluator.decide(board)
                choices.append(Choice(decision, decision.moves.index(move), turn))
        board.play(move)
    return review


def evidence_of_review(review: Review, result: float | None) -> Evidence:
    first, second = review[0], review[-1]
    signals = prefixed(VIEWS[0], move_signals(first)) | prefixed(VIEWS[1], move_signals(second))
    turns = [
        reviewed_turn(one.decision, other.decision, one.index)
        for one, other in zip(first, second, strict=True)
    ]
    return Evidence(result, None, signals, len(turns), "recorded", turns)


def reviewed_turn(first: Decision, second: Decision, chosen: int = 0) -> ReviewedTurn:
    """Join two views of a position. Either may have supplied the traits."""
    proofs = joined_proofs(np.asarray(first.forced), np.asarray(second.forced)).tolist()
    values, second_opinion = (stored_values(it.projected).tolist() for it in (first, second))
    traits = pack_traits(second.traits if first.traits is None else first.traits, len(values))
    return ReviewedTurn(chosen, values, second_opinion, proofs, traits)
