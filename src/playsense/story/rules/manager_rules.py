"""The experience manager's turn, compiled. It sees only kinds of action, never a world.

The strategies, and the player model of action counts, are Vinogradov and Harrison's, from "Using
Multi-Armed Bandits to Dynamically Update Player Models in an Experience Managed Environment".
"""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints, Records, Stream, inlined, kernel, random_below
from playsense.taste.bandit_rules import choose_arm, reward_arm

ABSENT = -1
NOTHING, RANDOM, PROVIDE_MISSING, ONE_OF_EACH, BANDIT, HYBRID = range(6)

POLICY = np.dtype(
    [
        ("strategy", np.int64),
        ("rule", np.int64),
        ("epsilon", np.float64),
        ("lifetime", np.int64),
        ("model_from", np.int64),
        ("turn", np.int64),
        ("watched", np.int64),  # the hybrid's choice, when the room already offers it
    ]
)


class ManagerState(NamedTuple):
    """All that an experience manager keeps. Every array but `policy` and `stream` is by kind."""

    policy: Records
    kinds: Ints
    ages: Ints  # how many turns the distraction has been there, or ABSENT
    arms: Records  # distractions shown, and used
    actions: Floats  # those that count towards the player model
    stream: Stream


@kernel
def add_distraction(manager: ManagerState, kind: int) -> None:
    """Add a distraction, unless one of its kind is still there."""
    manager.ages[kind] = max(manager.ages[kind], 0)


@kernel
def begin_turn(manager: ManagerState, counts: Ints) -> None:
    """Let a built-in manager see how many commands of each kind the room has, and act."""
    policy = manager.policy[0]
    if policy.strategy == RANDOM:
        add_distraction(manager, random_below(manager.stream, len(counts)))
    elif policy.strategy == PROVIDE_MISSING:
        add_distraction(manager, _scarcest(manager, counts))
    elif policy.strategy == ONE_OF_EACH:
        for kind in manager.kinds:
            add_distraction(manager, kind)
    elif policy.strategy != NOTHING:
        kind = choose_arm(manager.arms, manager.kinds, policy.rule, policy.epsilon, manager.stream)
        if policy.strategy == HYBRID and counts[kind] > 0:
            policy.watched = kind
        else:
            add_distraction(manager, kind)


@kernel
def end_turn(manager: ManagerState, chosen: int, distraction: bool, moved: bool) -> None:
    """Record the action, and remove each distraction that is used, left behind or out of time."""
    policy = manager.policy[0]
    if chosen != ABSENT and policy.turn >= policy.model_from:
        manager.actions[chosen] += 1.0
    if policy.watched != ABSENT:
        reward_arm(manager.arms, policy.watched, 1.0 if chosen == policy.watched else 0.0)
        policy.watched = ABSENT
    for kind in manager.kinds:
        if manager.ages[kind] != ABSENT:
            manager.ages[kind] += 1
            used = distraction and kind == chosen
            if used or moved or manager.ages[kind] >= policy.lifetime:
                reward_arm(manager.arms, kind, 1.0 if used else 0.0)
                manager.ages[kind] = ABSENT
    policy.turn += 1


@kernel
def count_shares(manager: ManagerState, shares: Floats) -> None:
    """Fill `shares` with the paper's player model: action counts, each plus one, as shares."""
    total = 0.0
    for count in manager.actions:
        total += count + 1.0
    for kind in manager.kinds:
        shares[kind] = (manager.actions[kind] + 1.0) / total


@inlined
def _scarcest(manager: ManagerState, counts: Ints) -> int:
    scarcest, fewest, ties = 0, 0, 0
    for kind in manager.kinds:
        count = counts[kind] + (manager.ages[kind] != ABSENT)
        if ties == 0 or count < fewest:
            scarcest, fewest, ties = kind, count, 1
        elif count == fewest:
            ties += 1
            if random_below(manager.stream, ties) == 0:
                scarcest = kind
    return scarcest
