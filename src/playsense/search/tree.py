"""The search tree. It holds moves and values but no positions, so it never sees a game.

`nodes[0]` is the root, and a node's children are adjacent. `walk` is a one-element array with the
settings and the place that the present simulation has reached. Values are player 0's.
"""

import math

import numpy as np

from playsense.compiled import (
    Floats,
    Ints,
    Record,
    Records,
    brief,
    inlined,
    random_below,
    random_uniform,
)
from playsense.rules import CHANCE, NO_GUESS, OVER

NODE = np.dtype(
    [
        ("mean", np.float64),
        ("uncertainty", np.float32),  # 1/√visits, and 0 once the mean is proven
        ("chance", np.float32),
        ("move", np.int64),
        ("visits", np.int32),
        ("parent", np.uint32),
        ("first_child", np.uint32),
        ("children", np.uint32),
        ("mover", np.int32),
        ("ends_in", np.int32),  # moves to the end of the game, or UNPROVEN
    ],
    align=True,
)
WALK = np.dtype(
    [
        ("exploration", np.float64),
        ("even_share", np.float64),
        ("max_depth", np.int64),
        ("expand_after", np.int64),
        ("minimax", np.bool_),
        ("fresh_guesses", np.bool_),
        ("stream", np.uint64, 1),
        ("size", np.int64),
        ("node", np.uint32),
        ("depth", np.int64),
        ("shared", np.int64),  # simulations given out in rotation
        ("rotation", np.int64),
    ],
    align=True,
)

# What stands in place of a move when a simulation leaves the tree.
LEAF, UNEXPANDED, PROVEN = -1, -2, -3
UNPROVEN = -1

_WIN = 1.0
_DELAY_DISCOUNT = 0.99  # so that a quick win beats a slow one
_LONGEST_DELAY = 10
UNPROVEN_LIMIT = _DELAY_DISCOUNT ** (_LONGEST_DELAY + 1)  # no estimate beats a proven win
_TRUST_IN_REPLY = 4.0  # the visits at which the best reply counts as much as the plain mean
_ROOTS_OF_LOGS = np.array([math.sqrt(math.log(max(count, 1))) for count in range(1024)])


@brief
def plant(nodes: Records, walks: Records, mover: int, moves: Ints, weights: Floats) -> None:
    walk = walks[0]
    _clear(nodes[0], 0, 0, 1.0)
    nodes[0].mover = mover
    walk.size, walk.node, walk.shared, walk.rotation = 1, 0, 0, 0
    expand(nodes, walks, moves, weights)


@brief
def expand(nodes: Records, walks: Records, moves: Ints, weights: Floats) -> None:
    """Give the present node children, in random order. A full tree only stops growing."""
    walk = walks[0]
    first = walk.size
    if first + len(moves) <= len(nodes):
        for count in range(len(moves)):
            place = first + random_below(walk.stream, count + 1)
            nodes[first + count] = nodes[place]
            _clear(nodes[place], walk.node, moves[count], weights[count])
        nodes[walk.node].first_child, nodes[walk.node].children = first, len(moves)
        walk.size += len(moves)


@inlined
def _children(node: Record) -> range:
    """Indexes are stored unsigned, so compiled code need not allow for negative ones."""
    first = np.int64(node.first_child)
    return range(first, first + np.int64(node.children))


@inlined
def _clear(node: Record, parent: int, move: int, chance: float) -> None:
    node.parent, node.move, node.chance = parent, move, chance
    node.mean, node.visits, node.children, node.ends_in = 0.0, 0, 0, UNPROVEN


@brief
def leave_root(nodes: Records, walks: Records) -> tuple[int, int, int]:
    """Start a simulation. Return the move's place among the root's, the move and the guess.

    The move is PROVEN when every move is, and nothing is left to learn.
    """
    walk, root = walks[0], nodes[0]
    if walk.shared < walk.even_share * (root.visits + 1) or root.visits < root.children:
        chosen = _next_in_rotation(nodes, walk)
    else:
        chosen = _most_promising(nodes, root, walk.exploration, True)
    if chosen == 0:
        return 0, PROVEN, NO_GUESS
    walk.node, walk.depth = chosen, 1
    guess = nodes[chosen].visits if walk.fresh_guesses else NO_GUESS
    return chosen - 1, nodes[chosen].move, guess


@inlined
def _next_in_rotation(nodes: Records, walk: Record) -> int:
    walk.shared += 1
    for _ in range(nodes[0].children):
        walk.rotation = walk.rotation + 1 if walk.rotation < nodes[0].children else 1
        if nodes[walk.rotation].ends_in == UNPROVEN:
            return int(walk.rotation)
    return 0


@brief
def descend(nodes: Records, walks: Records, mover: int, may_expand: bool) -> int:
    """Note who moves at the present node, step to one of its children, and return its move."""
    walk = walks[0]
    node = nodes[walk.node]
    node.mover = mover
    if mover == OVER:
        return LEAF
    if node.children == 0:
        ripe = node.visits >= walk.expand_after and walk.depth < walk.max_depth
        return UNEXPANDED if ripe and may_expand else LEAF
    if mover == CHANCE:
        walk.node = _by_chance(nodes, node, random_uniform(walk.stream))
    else:
        walk.node = _most_promising(nodes, node, walk.exploration, False)
    walk.depth += 1
    return int(nodes[walk.node].move) if nodes[walk.node].ends_in == UNPROVEN else PROVEN


@inlined
def _most_promising(nodes: Records, node: Record, exploration: float, skip_proven: bool) -> int:
    sign, bonus = _sign(node.mover), exploration * _root_of_log(node.visits + 1)
    best, best_index = -math.inf, 0
    for index in _children(node):
        child = nodes[index]
        if child.visits == 0:
            return index
        promise = sign * child.mean + bonus * child.uncertainty
        if promise > best and not (skip_proven and child.ends_in != UNPROVEN):
            best, best_index = promise, index
    return best_index


@inlined
def _root_of_log(count: int) -> float:
    return _ROOTS_OF_LOGS[count] if 0 < count < len(_ROOTS_OF_LOGS) else math.sqrt(math.log(count))


@inlined
def _by_chance(nodes: Records, node: Record, uniform: float) -> int:
    last = _children(node).stop - 1
    for index in range(_children(node).start, last):
        uniform -= nodes[index].chance
        if uniform < 0.0:
            return index
    return last


@inlined
def _sign(mover: int) -> float:
    return 1.0 - 2.0 * mover


@brief
def back_up(nodes: Records, walks: Records, score: float) -> None:
    """Count a simulation in every node on its path. A proven last node supplies its own score."""
    index = walks[0].node
    leaf = nodes[index]
    proving = walks[0].minimax and leaf.mover == OVER and leaf.ends_in == UNPROVEN
    if proving:
        leaf.mean, leaf.uncertainty, leaf.ends_in = score, 0.0, 0
    if leaf.ends_in != UNPROVEN:
        score = leaf.mean
    while index != 0:
        node = nodes[index]
        node.visits += 1
        if proving and node.ends_in == UNPROVEN:
            proving = node.mover != CHANCE and _prove(nodes, node)
        if node.ends_in == UNPROVEN:
            node.mean += (score - node.mean) / node.visits
            node.uncertainty = 1.0 / math.sqrt(node.visits)
        index = node.parent
    nodes[0].visits += 1


@inlined
def _prove(nodes: Records, node: Record) -> bool:
    """A node is settled by one winning move, or when all of its moves are."""
    sign, best, ends_in, all_proven = _sign(node.mover), -math.inf, 0, True
    for index in _children(node):
        child = nodes[index]
        if child.ends_in == UNPROVEN:
            all_proven = False
        elif sign * child.mean > best or (
            sign * child.mean == best < 0 and child.ends_in > ends_in
        ):
            best, ends_in = sign * child.mean, child.ends_in
    if all_proven or best >= _WIN:
        node.mean, node.uncertainty, node.ends_in = sign * best, 0.0, ends_in + 1
    return all_proven or best >= _WIN


@brief
def value_moves(nodes: Records, walks: Records, places: Ints, values: Floats, forced: Ints) -> None:
    """Write what the root's moves at these places are worth to the side that makes them."""
    for index in range(len(places)):
        node = nodes[1 + places[index]]
        if node.ends_in != UNPROVEN:
            value = node.mean * _DELAY_DISCOUNT ** min(node.ends_in, _LONGEST_DELAY)
        elif walks[0].minimax:
            value = _value_by_reply(nodes, node) * UNPROVEN_LIMIT
        else:
            value = node.mean
        values[index] = value = _sign(nodes[0].mover) * value
        forced[index] = (node.ends_in - UNPROVEN) * ((value > 0) - (value < 0))


@inlined
def _value_by_reply(nodes: Records, node: Record) -> float:
    """The plain mean counts the poor replies that were only tried, and so flatters a move."""
    visits, mean = 0, 0.0
    if node.mover != CHANCE:
        for index in _children(node):
            reply = nodes[index]
            refuted = reply.ends_in != UNPROVEN and _sign(node.mover) * reply.mean <= -_WIN
            if reply.visits > visits and not refuted:
                visits, mean = reply.visits, reply.mean
    trust = (visits - 1) / (visits - 1 + _TRUST_IN_REPLY) if visits else 0.0
    return float(node.mean + trust * (mean - node.mean))
