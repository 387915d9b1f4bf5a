import copy
import json
import math
import pickle
import random
from collections import Counter
from functools import partial

import numpy as np
import pytest
from scipy import integrate, stats

from playsense import InputError
from playsense.taste.bandits import (
    UCB1,
    Arm,
    Bandit,
    EpsilonDecreasing,
    EpsilonGreedy,
    Thompson,
    UCB1Tuned,
)

RATES = {"a": 0.2, "b": 0.8, "c": 0.4, "d": 0.1}
EVERY = pytest.mark.parametrize(
    "make",
    [
        EpsilonGreedy,
        partial(EpsilonGreedy, optimistic=True),
        EpsilonDecreasing,
        UCB1,
        UCB1Tuned,
        partial(UCB1Tuned, authors=True),
        Thompson,
    ],
)


def play(bandit, turns, seed=0, available=None):
    chance, pulled = random.Random(seed), []
    for _ in range(turns):
        pulled.append(bandit.choose(available))
        bandit.update(pulled[-1], chance.random() < RATES[pulled[-1]])
    return pulled


def shares(bandit, draws=20_000):
    return {arm: n / draws for arm, n in Counter(bandit.choose() for _ in range(draws)).items()}


@EVERY
def test_it_settles_on_the_best_arm(make):
    assert play(make(RATES, seed=1), 2000)[1000:].count("b") > 800


@EVERY
@pytest.mark.parametrize("container", [list, tuple, set, dict.fromkeys, np.array])
def test_it_keeps_to_what_is_available(make, container):
    bandit = make(RATES, seed=1)
    play(bandit, 200)
    pulled = play(bandit, 400, available=container(["d", "c"]))
    assert set(pulled) <= {"c", "d"}
    assert pulled.count("c") > 250


@EVERY
def test_ties_favour_neither_the_first_arm_nor_a_repeated_one(make):
    firsts = Counter(make(seed=seed).choose(["a", "a", "b", "c"]) for seed in range(450))
    assert stats.chisquare([firsts[arm] for arm in "abc"]).pvalue > 0.001


@EVERY
def test_a_copy_goes_on_like_the_original(make, tmp_path):
    bandit = make(RATES, seed=3)
    play(bandit, 50)
    bandit.save(tmp_path / "bandit.json")
    copies = [
        Bandit.load(tmp_path / "bandit.json"),
        copy.deepcopy(bandit),
        pickle.loads(pickle.dumps(bandit)),
    ]
    expected = play(bandit, 100)
    assert [play(each, 100) for each in copies] == [expected] * 3


def test_an_offer_that_is_edited_in_place_is_read_afresh():
    bandit, offer = Thompson(seed=1), ["a"]
    assert bandit.choose(offer) == bandit.choose() == "a"
    offer[0] = "b"
    assert bandit.choose(offer) == "b"
    assert set(shares(bandit, 100)) == {"a", "b"}


def test_a_long_offer_of_few_arms_and_a_refused_one_leave_no_trace():
    bandit = UCB1(["a", "b"], seed=1)
    assert bandit.choose(["a"] * 1000) == "a"
    with pytest.raises(InputError):
        bandit.choose(["b", {}])
    assert bandit.choose(["b"]) == "b"
    assert bandit.choose([np.str_("a"), "".join(["a"])]) == "a"


def ucb1(rewards, t):
    return np.mean(rewards) + math.sqrt(2 * math.log(t) / len(rewards))


def ucb1_tuned(rewards, t):
    n = len(rewards)
    variance = np.var(rewards) + math.sqrt(2 * math.log(t) / n)
    return np.mean(rewards) + math.sqrt(math.log(t) / n * min(0.25, variance))


def authors_ucb1_tuned(rewards, t):
    s, n = sum(rewards), sum(rewards) + len(rewards)
    b = math.sqrt(2 * math.log(t) / n)
    return s / n + b * min(0.25, s * s / n - (s / n) ** 2 + b)


@pytest.mark.parametrize(
    ("make", "index"),
    [
        (UCB1, ucb1),
        (UCB1Tuned, ucb1_tuned),
        (partial(UCB1Tuned, authors=True), authors_ucb1_tuned),
        (partial(EpsilonGreedy, epsilon=0), lambda rewards, t: np.mean(rewards)),
        (
            partial(EpsilonGreedy, epsilon=0, optimistic=True),
            lambda rewards, t: (sum(rewards) + 1) / (len(rewards) + 1),
        ),
    ],
)
def test_it_pulls_the_arm_with_the_best_index(make, index):
    chance, bandit = random.Random(1), make(RATES, seed=1)
    seen = {arm: [] for arm in RATES}
    for t in range(1500):
        arm = list(RATES)[t] if t < 4 else bandit.choose()
        if t >= 4:
            values = {name: index(rewards, t) for name, rewards in seen.items()}
            assert values[arm] == pytest.approx(max(values.values()))
        seen[arm].append(0.4 * chance.random() + 0.05 * RATES[arm])
        bandit.update(arm, seen[arm][-1])


@pytest.mark.parametrize("make", [UCB1, UCB1Tuned, partial(EpsilonGreedy, epsilon=0)])
def test_untried_arms_come_first(make):
    assert sorted(play(make(RATES, seed=1), 4)) == sorted(RATES)


@pytest.mark.parametrize(
    ("bandit", "epsilon"),
    [
        (EpsilonGreedy(RATES, epsilon=0.3, seed=1), 0.3),
        (EpsilonDecreasing(RATES, scale=2.5, seed=1), 2.5 * 4 / 21),
    ],
)
def test_it_explores_with_chance_epsilon(bandit, epsilon):
    for arm in list(RATES) * 5:
        bandit.update(arm, RATES[arm])
    assert shares(bandit)["b"] == pytest.approx(1 - epsilon * 3 / 4, abs=0.01)


def test_thompson_pulls_an_arm_as_often_as_it_may_be_best():
    bandit = Thompson(["a", "b"], seed=1)
    for arm, reward in [("a", 1), ("a", 1), ("a", 0), ("b", 1), ("b", 0), ("b", 0)]:
        bandit.update(arm, reward)
    best, _ = integrate.quad(lambda x: stats.beta.pdf(x, 3, 2) * stats.beta.cdf(x, 2, 3), 0, 1)
    assert shares(bandit)["a"] == pytest.approx(best, abs=0.01)
    assert bandit.arms["a"] == Arm(pulls=3, mean=2 / 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: b.choose([]), "No arm is available"),
        (lambda b: b.choose("ab"), "list of names"),
        (lambda b: b.choose(["new", 3]), "must be a string, not 3"),
        (lambda b: b.choose([["a"]]), "must be a string"),
        (lambda b: b.update("z", 1), "no arm 'z'"),
        (lambda b: b.update("a", 2), "from 0 to 1"),
        (lambda b: b.update("a", math.nan), "from 0 to 1"),
        (lambda b: b.update("a", "1"), "from 0 to 1"),
        (lambda b: EpsilonGreedy(epsilon=1.5), "epsilon must be"),
        (lambda b: UCB1.from_json(b.to_json()), "it is Thompson, not UCB1"),
        (lambda b: b.from_json({**b.to_json(), "arms": [["a", 1, 5, 5]]}), "impossible"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, message):
    bandit = Thompson(RATES, seed=1)
    before = json.dumps(bandit.to_json())
    with pytest.raises(InputError, match=message):
        call(bandit)
    assert json.dumps(bandit.to_json()) == before
