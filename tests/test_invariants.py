"""What must hold for every model that has state. A new model joins with one entry in MODELS."""

import gc
import json
import math
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import BuiltinFunctionType, FunctionType, ModuleType

import numpy as np
import pytest

import playsense
from playsense import Content, Difficulty, Director, InputError, Matcher, Opponent, Taste
from playsense.skill.evidence import Evidence
from playsense.skill.skill import Skill
from playsense.taste import bandits


@dataclass(frozen=True)
class Model:
    make: Callable  # (seed=...) -> a new model
    step: Callable  # (model, dice) -> its answers; one turn or match, with luck from `dice` alone
    read: Callable  # (model) -> answers to questions, which must change nothing
    refusals: list[Callable]  # each takes the model, and must raise InputError
    steps: int = 60  # enough for the state to reach its full size
    load_with: Callable = tuple  # () -> what `load` takes after the path
    draws: bool = True  # whether the seed affects the answers


def taste(count):
    kinds = [f"kind {number}" for number in range(count)]

    def step(model, dice):
        offered = dice.sample(kinds, 3)
        probe = model.probe(offered)
        offered += [probe] if probe else []
        favourite = kinds[model.turns >= 50]
        chosen = favourite if favourite in offered else dice.choice([*offered, None, None])
        return probe, model.observe(offered, chosen), model.mix(3)

    return Model(
        partial(Taste, kinds),
        step,
        lambda it: (it.estimate(), it.predict(kinds[:2]), it.recommend(), it.shifts, it.suspicion),
        [
            lambda it: it.observe(["new"], "absent"),
            lambda it: it.observe_many([(["new"], None), ([], "absent")]),
            lambda it: it.probe(["new"], quest="absent"),
            lambda it: it.add(["new", 3]),
        ],
        steps=100,
    )


def bandit(make):
    def step(model, dice):
        arm = model.choose(dice.sample("abcd", 3))
        model.update(arm, dice.random())
        return arm

    refusals = [lambda it: it.choose(["new", 3]), lambda it: it.update("a", math.nan)]
    return Model(partial(make, list("abcd")), step, lambda it: repr(it.arms), refusals, steps=200)


def difficulty(levels, *, draws=True):
    def step(model, dice):
        level = model.next()
        model.record(level, dice.choice([0, 0.5, 1]))
        return level

    refusals = [lambda it: it.record("no such level", 1), lambda it: it.record(it.next(), -1)]
    refusals += [lambda it: it.away(-1), lambda it: it.with_levels(["one"])]
    make = partial(Difficulty, levels)
    return Model(make, step, lambda it: (it.next(), it.rating()), refusals, draws=draws)


def director(content):
    def step(model, dice):
        offers = []
        for _ in range(25):
            offers.append(offer := model.offer(2))
            model.observe(offer, dice.choice([*offer, offer, None]))
            for _ in range(4):
                model.record(dice.choice(offer), dice.random())
        model.away(dice.random())
        return offers

    refusals = [
        lambda it: it.record("no such item", 1),
        lambda it: it.record(it.next(), 1.5),
        lambda it: it.observe(it.offer(2), "no such item"),
        lambda it: it.offer(0),
        lambda it: it.away(math.nan),
        lambda it: it.aim_at(0.9, [0.3, -0.3]),
    ]
    return Model(
        partial(Director, content, rhythm=[0.1, -0.1], repeat=True),
        step,
        lambda it: (it.predict(it.offer(3)), it.chance(it.next()), it.likes(), it.why(it.next())),
        refusals,
        steps=12,
    )


def matcher_step(model, dice):
    """End one match and begin the next, so that every save falls in the middle of a match."""

    def move(progress):
        scores = {name: dice.uniform(-0.3, 0.3) for name in "abcdef"}
        return model.choose(scores, lead=dice.uniform(-0.2, 0.2), progress=progress)

    return move(0.5), move(0.9), model.finish(dice.choice([0, 1])).rating, move(0.0)


def opponent_step(model, dice):
    match = model.new_match()
    while not match.over:
        match.play(dice.choice(match.legal_moves())) if match.turn == "player" else match.reply()
    return str(match), match.result


def skill_step(model, dice):
    model.record(Evidence(dice.choice([0, 1]), model.strength_for(0.5)))
    return model.rating()


MODELS = {
    "taste among 5 kinds": taste(5),
    "taste among 30 kinds": taste(30),
    "epsilon-greedy": bandit(bandits.EpsilonGreedy),
    "optimistic epsilon-greedy": bandit(partial(bandits.EpsilonGreedy, optimistic=True)),
    "epsilon-decreasing": bandit(bandits.EpsilonDecreasing),
    "UCB1": bandit(bandits.UCB1),
    "UCB1-Tuned": bandit(bandits.UCB1Tuned),
    "the authors' UCB1-Tuned": bandit(partial(bandits.UCB1Tuned, authors=True)),
    "Thompson": bandit(bandits.Thompson),
    "difficulty by name": difficulty(["easy", "normal", "hard"]),
    "difficulty by whole number": difficulty((1, 20)),
    "difficulty by real number": difficulty((0.0, 1.0), draws=False),
    "director of items": director(Content({f"item {n}": [f"tag {n % 4}"] for n in range(10, 30)})),
    "director of knobs": director(Content(knobs={"speed": (1.0, 5.0), "enemies": (2, 30)})),
    "matcher": Model(
        Matcher,
        matcher_step,
        lambda it: it.skill.rating(),
        [lambda it: it.choose({"a": 2.0}), lambda it: it.choose({}), lambda it: it.finish(2)],
        steps=20,
    ),
    "opponent": Model(
        lambda seed: Opponent(playsense.game("connect-four"), simulations=50, seed=seed),
        opponent_step,
        lambda it: it.skill.rating(),
        [lambda it: it.new_match(first="nobody")],
        steps=4,
        load_with=lambda: [playsense.game("connect-four")],
    ),
    "skill": Model(
        lambda seed: Skill(),
        skill_step,
        lambda it: (it.rating(), it.summary(), it.strength_for(0.7)),
        [lambda it: it.record(Evidence(2, 0.3))],
        draws=False,
    ),
}


@pytest.fixture(params=MODELS)
def model(request):
    return MODELS[request.param]


def play(model, instance, steps, luck=0):
    dice = random.Random(luck)
    return [model.step(instance, dice) for _ in range(steps)]


def test_a_seed_repeats_and_other_seeds_differ(model):
    first, again, *others = (model.make(seed=seed) for seed in (1, 1, 2, 3, 4))
    answers = play(model, first, model.steps)
    assert play(model, again, model.steps) == answers
    assert again.to_json() == first.to_json()
    assert any(play(model, other, model.steps) != answers for other in others) == model.draws


def test_saving_and_going_on_equals_never_stopping(model, tmp_path):
    steady, reloaded, path = model.make(seed=1), model.make(seed=1), tmp_path / "saved.json"
    for luck in range(model.steps):
        reloaded.save(path)
        reloaded = type(steady).load(path, *model.load_with())
        assert play(model, reloaded, 1, luck) == play(model, steady, 1, luck)
    assert model.read(reloaded) == model.read(steady)
    assert reloaded.to_json() == steady.to_json()


def test_a_refusal_or_a_question_changes_nothing(model):
    left_alone, pestered = model.make(seed=1), model.make(seed=1)
    for luck in range(2):
        assert play(model, pestered, model.steps, luck) == play(
            model, left_alone, model.steps, luck
        )
        model.read(pestered)
        for refused in model.refusals:
            with pytest.raises(InputError):
                refused(pestered)
        assert pestered.to_json() == left_alone.to_json()


def test_work_and_memory_do_not_grow_with_the_history(model):
    """The work of compiled code is not counted, but it can only go over what is in memory."""
    instance = model.make(seed=1)

    def costs(luck):
        lines = lines_run(lambda: play(model, instance, model.steps, luck))
        return np.array([lines, bytes_held(instance), len(json.dumps(instance.to_json()))])

    play(model, instance, model.steps)
    young = costs(luck=1)
    play(model, instance, 8 * model.steps, luck=2)
    assert (costs(luck=3) / young).max() < 1.5  # the history is 5.5 times as long


def lines_run(call):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        call()
    finally:
        sys.settrace(previous)
    return count


def bytes_held(instance):
    """Add up all the data that can be reached from an object, leaving out code."""
    seen, waiting = {}, [instance]
    while waiting:
        item = waiting.pop()
        code = isinstance(item, type | ModuleType | FunctionType | BuiltinFunctionType)
        if not (code or id(item) in seen or type(item).__module__.startswith("numba")):
            seen[id(item)] = item
            waiting += [item.base] if isinstance(item, np.ndarray) else gc.get_referents(item)
    return sum(map(sys.getsizeof, seen.values()))
