"""Values the moves of a position with an engine, and describes them."""

import math

import numpy as np

from playsense.chess.engine import EVERY_MOVE, MATE, running_engine
from playsense.chess.rules import Position
from playsense.chess.traits import as_table, move_traits
from playsense.compiled import Floats, Ints
from playsense.decision import Decision
from playsense.search.settings import Budget

REVIEW_DEPTH = 5
"""The shipped scale is fitted at this depth, and holds for no other."""

_BEST_MOVES = 3  # only so many are searched deeply
_CENTIPAWNS = 600.0  # this curve still tells a queen from a rook in a lopsided game
_LONGEST_MATE = 1000
_DELAY = 1e-7  # what each move before a mate costs, so that the quickest is the best


def value_of(scores: Ints | int) -> Floats:
    """Turn an engine's scores into values from −1 to 1."""
    forced = moves_to_mate(scores)
    return np.asarray(np.tanh(np.asarray(scores) / _CENTIPAWNS) - _DELAY * forced)


def moves_to_mate(scores: Ints | int) -> Ints:
    """Count both sides' moves, as `Decision.forced` does."""
    own = MATE - np.abs(scores)
    return np.asarray(
        (own < _LONGEST_MATE) * np.where(np.asarray(scores) > 0, 2 * own - 1, -2 * own)
    )


def analyse(
    engine: str | None, position: Position, depth: int, budget: Budget | None = None
) -> tuple[Decision, Decision]:
    """Return a considered view of the moves, with their traits, and then one at a glance.

    The glance looks only at the captures and checks that follow each move. The considered view
    searches the few best to `depth`, and takes no other move to be better than those.
    """
    moves, search = position.moves(), running_engine(engine).scores
    names = list(map(repr, moves))
    seen = search(position.in_uci, EVERY_MOVE, 1)
    best = search(position.in_uci, _BEST_MOVES, depth, budget)
    worst_seen, least = min(seen.values()), min(best.values())
    glance = np.array([seen.get(name, worst_seen) for name in names])
    ranks = np.array([list(best).index(name) if name in best else _BEST_MOVES for name in names])
    considered = np.array([best.get(name, min(seen.get(name, least), least)) for name in names])
    traits = np.column_stack(
        [
            as_table(move_traits(position)),
            ranks[:, None] == np.arange(_BEST_MOVES),
            *_of_scores(glance),
            *_of_scores(considered),
        ]
    )
    return (
        Decision.of_values(moves, value_of(considered), moves_to_mate(considered), traits=traits),
        Decision.of_values(moves, value_of(glance), moves_to_mate(glance)),
    )


def _of_scores(scores: Ints) -> tuple[Floats, Floats, Floats]:
    """Return each move's loss and its rank, on log scales, and how good the position is."""
    held = scores.clip(-2000, 2000)
    better = (held[:, None] < held).sum(1)
    outlook = np.full(len(held), math.tanh(held.max() / _CENTIPAWNS))
    return np.log1p((held.max() - held) / 20) / 2, np.log1p(better) / 2, outlook
