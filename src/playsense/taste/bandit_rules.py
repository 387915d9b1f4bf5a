"""The bandits' formulas, compiled. `bandits.py` and the story's managers both run these.

ε-greedy, its decreasing form, UCB1 and UCB1-Tuned are as in Auer, Cesa-Bianchi and Fischer (2002).
Thompson sampling (Thompson, 1933) uses a Beta posterior for each arm.
"""

import math

import numpy as np

from playsense.compiled import (
    Ints,
    Record,
    Records,
    Stream,
    brief,
    inlined,
    random_below,
    random_gamma,
    random_uniform,
)

GREEDY, OPTIMISTIC_GREEDY, DECREASING, UCB, UCB_TUNED, AUTHORS_UCB_TUNED, THOMPSON = range(7)

EPSILON = 0.2  # the best that Vinogradov and Harrison found
SCALE = 2.0  # of a decreasing ε; set by hand

ARM = np.dtype([("pulls", np.float64), ("rewards", np.float64), ("squares", np.float64)])


@brief
def choose_arm(arms: Records, available: Ints, rule: int, epsilon: float, stream: Stream) -> int:
    """Return the available arm that `rule` picks. Ties are broken uniformly."""
    rounds = log_rounds = 0.0
    if rule in (DECREASING, UCB, UCB_TUNED, AUTHORS_UCB_TUNED):
        for index in range(len(arms)):
            rounds += arms[index].pulls
        log_rounds = math.log(max(rounds, 1.0))
    if rule == DECREASING:
        epsilon *= len(available) / (rounds + 1.0)
    if epsilon > 0.0 and random_uniform(stream) < epsilon:
        return available[random_below(stream, len(available))]  # type: ignore[no-any-return]

    best, best_value, ties = 0, -math.inf, 0
    for index in available:
        value = _value(arms[index], rule, log_rounds, stream)
        if value > best_value:
            best, best_value, ties = index, value, 1
        elif value == best_value:
            ties += 1
            if random_below(stream, ties) == 0:
                best = index
    return best


@brief
def reward_arm(arms: Records, index: int, reward: float) -> None:
    """Record one pull."""
    arm = arms[index]
    arm.pulls += 1.0
    arm.rewards += reward
    arm.squares += reward * reward


@inlined
def _value(arm: Record, rule: int, log_rounds: float, stream: Stream) -> float:
    pulls: float = arm.pulls
    rewards: float = arm.rewards
    if rule == THOMPSON:
        successes = random_gamma(stream, 1.0 + rewards)
        return successes / (successes + random_gamma(stream, 1.0 + pulls - rewards))
    if rule == OPTIMISTIC_GREEDY:
        return (rewards + 1.0) / (pulls + 1.0)
    if pulls == 0.0:
        return math.inf
    if rule == AUTHORS_UCB_TUNED:
        return _authors_index(pulls, rewards, log_rounds)
    mean = rewards / pulls
    bonus = math.sqrt(2.0 * log_rounds / pulls)
    if rule == UCB:
        return mean + bonus
    if rule == UCB_TUNED:
        variance_bound = arm.squares / pulls - mean * mean + bonus
        return mean + math.sqrt(log_rounds / pulls * min(0.25, variance_bound))
    return mean


@inlined
def _authors_index(pulls: float, rewards: float, log_rounds: float) -> float:
    """UCB1-Tuned as Vinogradov and Harrison's program has it: a success counts twice in n."""
    count = pulls + rewards
    mean = rewards / count
    bonus = math.sqrt(2.0 * log_rounds / count)
    return mean + bonus * min(0.25, rewards * rewards / count - mean * mean + bonus)
