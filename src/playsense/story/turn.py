"""The experience manager's turn, compiled. It sees only kinds of action, never a world."""

from typing import NamedTuple

import numpy as np

from playsense.compiled import Floats, Ints, Records, Stream, inlined, kernel, random_below
from playsense.taste.bandit_rules import choose_arm, reward_arm

ABSENT = -1
NOTHING, RANDOM, PROVIDE_MISSING, ONE_OF_EACH, BANDIT, HYBRID = range(6)

PLAN = np.dtype(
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


class Desk(NamedTuple):
    """All that an experience manager keeps. Every array but `plan` and `stream` is by kind."""

    plan: Records
    kinds: Ints
    ages: Ints  # how many turns the distraction has been there, or ABSENT
    arms: Records  # distractions shown, and used
    actions: Floats  # those that count towards the player model
    stream: Stream


@kernel
def add_distraction(desk: Desk, kind: int) -> None:
    """Add a distraction, unless one of its kind is still there."""
    desk.ages[kind] = max(desk.ages[kind], 0)


@kernel
def open_turn(desk: Desk, counts: Ints) -> None:
    """Let a built-in manager see how many commands of each kind the room has, and act."""
    plan = desk.plan[0]
    if plan.strategy == RANDOM:
        add_distraction(desk, random_below(desk.stream, len(counts)))
    elif plan.strategy == PROVIDE_MISSING:
        add_distraction(desk, _scarcest(desk, counts))
    elif plan.strategy == ONE_OF_EACH:
        for kind in desk.kinds:
            add_distraction(desk, kind)
    elif plan.strategy != NOTHING:
        kind = choose_arm(desk.arms, desk.kinds, plan.rule, plan.epsilon, desk.stream)
        if plan.strategy == HYBRID and counts[kind] > 0:
            plan.watched = kind
        else:
            add_distraction(desk, kind)


@kernel
def close_turn(desk: Desk, chosen: int, distraction: bool, moved: bool) -> None:
    """Record the action, and remove each distraction that is used, left behind or out of time."""
    plan = desk.plan[0]
    if chosen != ABSENT and plan.turn >= plan.model_from:
        desk.actions[chosen] += 1.0
    if plan.watched != ABSENT:
        reward_arm(desk.arms, plan.watched, 1.0 if chosen == plan.watched else 0.0)
        plan.watched = ABSENT
    for kind in desk.kinds:
        if desk.ages[kind] != ABSENT:
            desk.ages[kind] += 1
            used = distraction and kind == chosen
            if used or moved or desk.ages[kind] >= plan.lifetime:
                reward_arm(desk.arms, kind, 1.0 if used else 0.0)
                desk.ages[kind] = ABSENT
    plan.turn += 1


@kernel
def count_model(desk: Desk, shares: Floats) -> None:
    """Fill `shares` with the paper's player model: action counts, each plus one, as shares."""
    total = 0.0
    for count in desk.actions:
        total += count + 1.0
    for kind in desk.kinds:
        shares[kind] = (desk.actions[kind] + 1.0) / total


@inlined
def _scarcest(desk: Desk, counts: Ints) -> int:
    scarcest, fewest, ties = 0, 0, 0
    for kind in desk.kinds:
        count = counts[kind] + (desk.ages[kind] != ABSENT)
        if ties == 0 or count < fewest:
            scarcest, fewest, ties = kind, count, 1
        elif count == fewest:
            ties += 1
            if random_below(desk.stream, ties) == 0:
                scarcest = kind
    return scarcest
