"""One choice and one update through the public API, beside river and MABWiser.

Each library plays the same Bernoulli arms with the same policy, and is given the available arms on
each call (MABWiser cannot be). Times are processor time, the best of several rounds, and include
the loop and the reward's look-up.
"""

import itertools
import random
import time
from functools import partial

from mabwiser.mab import MAB, LearningPolicy
from river import bandit, proba

from playsense.taste.bandits import UCB1, EpsilonGreedy, Thompson

POLICIES = {
    "ε-greedy": (
        partial(EpsilonGreedy, epsilon=0.2),
        partial(bandit.EpsilonGreedy, epsilon=0.2),
        LearningPolicy.EpsilonGreedy(epsilon=0.2),
    ),
    "UCB1": (UCB1, partial(bandit.UCB, delta=1), LearningPolicy.UCB1(alpha=1)),
    "Thompson": (
        Thompson,
        lambda seed: bandit.ThompsonSampling(proba.Beta(), seed=seed),
        LearningPolicy.ThompsonSampling(),
    ),
}


def microseconds(choose, update, offers, payouts, steps):
    turns = list(itertools.islice(zip(itertools.cycle(offers), itertools.cycle(payouts)), steps))
    start = time.process_time()
    for offer, payout in turns:
        arm = choose(offer)
        update(arm, payout[arm])
    return (time.process_time() - start) / steps * 1e6


def mabwiser_calls(arms, policy):
    model = MAB(arms, policy, seed=1)
    model.fit(arms, [0] * len(arms))
    return lambda _: model.predict(), lambda arm, reward: model.partial_fit([arm], [reward])


def compare(count, changing):
    chance = random.Random(1)
    arms = [f"arm {number}" for number in range(count)]
    rates = {arm: chance.random() for arm in arms}
    payouts = [{arm: int(chance.random() < rates[arm]) for arm in arms} for _ in range(997)]
    offers = [chance.sample(arms, count * 4 // 5) for _ in range(2000)] if changing else [arms]
    steps = 100_000 // count
    for name, (ours, rivers, mabwisers) in POLICIES.items():
        mine, theirs = ours(arms, seed=1), rivers(seed=1)
        entrants = [(mine.choose, mine.update, steps), (theirs.pull, theirs.update, steps)]
        if not changing:
            entrants.append((*mabwiser_calls(arms, mabwisers), steps // 40))
        rounds = [
            [microseconds(choose, update, offers, payouts, n) for choose, update, n in entrants]
            for _ in range(5)
        ]
        best, *peers = map(min, zip(*rounds, strict=True))
        ratios = "".join(f"{peer:10.2f} µs {peer / best:6.1f}×" for peer in peers)
        offer = "changing" if changing else "all"
        print(f"{name:10}{count:5} {offer:9}{best:8.2f} µs{ratios}")


if __name__ == "__main__":
    print(f"{'policy':10}{'arms':>5} {'offer':9}{'playsense':>11}{'river':>13}{'MABWiser':>21}")
    for count, changing in itertools.product((5, 50), (False, True)):
        compare(count, changing)
