"""Values the moves that a side really made, beside those that it could have made."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from playsense.compiled import new_stream
from playsense.decision import Choice, Decision
from playsense.games.turns import Board, TurnRules
from playsense.skill.evidence import OWN, Evidence, ReviewedTurn, move_signals, prefixed
from playsense.skill.traits import pack_traits
from playsense.turns.evaluators import Evaluators

Review: TypeAlias = list[list[Choice]]
"""A side's choices as each evaluator saw them. The first is the most trustworthy."""


def review_moves(
    rules: TurnRules, evaluators: Evaluators, moves: Sequence[int], side: int, *, care: int = 1
) -> Review:
    """Forced moves are left out. The same game always gets the same review."""
    views, board = evaluators.for_review(care, new_stream(side)), Board(rules)
    review: Review = [[] for _ in views]
    for turn, move in enumerate(moves):
        if board.mover == side and len(board.legal_moves()) > 1:
            for choices, evaluator in zip(review, views, strict=True):
                decision = evaluator.decide(board)
                choices.append(Choice(decision, decision.moves.index(move), turn))
        board.play(move)
    return review


def evidence_of_review(review: Review, result: float | None) -> Evidence:
    first, second = review[0], review[-1]
    signals = prefixed(OWN, move_signals(first) | prefixed("second_", move_signals(second)))
    turns = [
        reviewed_turn(one.decision, other.decision, one.index)
        for one, other in zip(first, second, strict=True)
    ]
    return Evidence(result, None, signals, len(turns), "recorded", turns)


def reviewed_turn(first: Decision, second: Decision, chosen: int = 0) -> ReviewedTurn:
    """Join two views of a position. Either may have proved a move, or supplied the traits."""
    proofs = np.where(first.forced, first.forced, second.forced).tolist()
    values, second_opinion = (it.projected.round(3).tolist() for it in (first, second))
    traits = pack_traits(second.traits if first.traits is None else first.traits, len(values))
    return ReviewedTurn(chosen, values, second_opinion, proofs, traits)
