import csv
import json
import math
import random
import subprocess
import sys
from pathlib import Path

import choix
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playsense import InputError, Taste
from playsense.taste.results import Turn

KINDS = ["look", "talk", "touch", "read", "eat"]
PRESENT = KINDS[:3]
STYLES = ["settles", "seeks", "picky", "habit"]


def favouring(favourite, kinds=KINDS):
    return {kind: 11 if kind == favourite else 1 for kind in kinds}


def drawn(seed, kinds=KINDS):
    return dict(zip(kinds, np.random.default_rng(seed).dirichlet([1] * len(kinds)), strict=True))


def kl(shares, likes):
    total = sum(likes.values())
    return sum(share * math.log(share * total / likes[kind]) for kind, share in shares.items())


def test_liking_is_not_availability():
    taste = Taste(KINDS, seed=1)
    for turn in range(200):
        taste.observe(*((["look", "read"], "read") if turn % 10 == 0 else (["look"], "look")))
    assert taste.recommend(["look", "read"]) == "read"


def test_a_kind_that_is_never_offered_is_not_disliked(chooser):
    taste = Taste(KINDS, seed=1)
    likes = {"look": 10, "talk": 10, "touch": 0.1}
    chooser(likes, "settles", 1).play(taste, 300, size=2, probing=False)
    estimate = taste.estimate()
    assert estimate["read"].mean > 3 * estimate["touch"].mean
    assert estimate["read"].high > 0.3


def test_walking_away_points_to_what_is_missing(chooser):
    taste = Taste(KINDS[:4], seed=1)
    player = chooser(favouring("read", KINDS[:4]), "seeks", 1)
    player.play(taste, 100, among=PRESENT, probing=False)
    assert taste.recommend() == "read"


def test_the_order_of_kinds_and_offers_has_no_effect(chooser):
    player = chooser(drawn(3), "seeks", 3)
    offers = [player.random.sample(KINDS, 3) for _ in range(120)]
    turns = [(offer, player.choose(offer)) for offer in offers]
    forward, backward = Taste(KINDS, seed=1), Taste(KINDS[::-1], seed=2)
    forward.observe_many(turns)
    backward.observe_many((offer[::-1], chosen) for offer, chosen in turns)
    assert forward.shares() == pytest.approx(backward.shares(), abs=1e-4)


def test_ties_do_not_go_to_the_first_kind():
    tastes = [Taste(KINDS, seed=seed) for seed in range(40)]
    assert {taste.recommend() for taste in tastes} == set(KINDS)
    assert {taste.probe(["look"]) for taste in tastes} == set(KINDS[1:])


@pytest.mark.parametrize("style", STYLES)
def test_random_tastes_are_learned_and_the_intervals_cover_them(chooser, style):
    scores, covered, widths = [], [], []
    for seed in range(25):
        taste, likes = Taste(KINDS, seed=seed), drawn(seed)
        chooser(likes, style, seed).play(taste, 100, among=PRESENT)
        scores.append(kl(taste.shares(), likes))
        for kind, liking in taste.estimate().items():
            covered.append(liking.low <= likes[kind] <= liking.high)
            widths.append(liking.high - liking.low)
    assert np.mean(scores) < 0.12
    assert np.mean(covered) >= 0.85
    assert np.mean(widths) < 0.35


def test_a_quest_is_not_taken_for_a_liking():
    dice, taste = random.Random(1), Taste(KINDS, seed=1)
    for _ in range(300):
        offered = ["touch", *dice.sample(["look", "talk", "read", "eat"], 2)]
        wanted = dice.choices(KINDS, [1, 1, 1, 11, 1])[0]
        taste.observe(offered, wanted if wanted in offered else "touch", quest="touch")
    touch = taste.estimate()["touch"]  # it is taken on more than half of the turns
    assert touch.low < 1 / 15 < touch.mean < 0.25


def test_novelty_is_not_taken_for_a_liking():
    dice, taste = random.Random(1), Taste(KINDS, seed=1)
    for turn in range(300):
        fresh = "eat" if turn % 4 else dice.choice(KINDS)
        chosen = fresh if dice.random() < 0.5 else dice.choices(KINDS, [4, 1, 1, 1, 1])[0]
        taste.observe(KINDS, chosen, fresh=[fresh])
    assert taste.recommend() == "look"
    assert taste.predict(KINDS, fresh={"eat": 1})["eat"] > 0.4


def test_forced_choices_and_empty_offers_teach_nothing():
    taste = Taste(KINDS, seed=1)
    taste.observe_many([(KINDS, "talk")] * 10)
    before = taste.estimate()
    taste.observe_many([Turn(KINDS, "eat", forced=True), ([], None)] * 500)
    assert (taste.estimate(), taste.shifts, taste.turns) == (before, [], 1010)
    assert taste.predict([]) == {None: 1.0}


def test_a_mix_follows_the_shares(chooser):
    taste = Taste(KINDS, seed=1)
    chooser(favouring("eat"), "settles", 1).play(taste, 100, size=5)
    mix = taste.mix(20)
    assert (len(mix), mix[0], taste.mix(0)) == (20, "eat", [])
    assert all(abs(mix.count(kind) - 20 * share) < 1 for kind, share in taste.shares().items())
    assert set(taste.mix(9, among=["look", "talk"])) == {"look", "talk"}


@pytest.mark.parametrize("count", [2, 30, 1000])
def test_kinds_may_arrive_at_any_time(chooser, count):
    kinds = [f"kind {number}" for number in range(count)]
    taste, player = Taste(seed=1), chooser(dict.fromkeys(kinds, 1) | {"late": 40}, "picky", 1)
    assert taste.estimate() == {}
    player.play(taste, 400, among=kinds, size=min(count, 6))
    player.play(taste, 60, among=["late", *taste.kinds[:3]], size=2)
    assert taste.recommend(["late", *taste.kinds[:3]]) == "late"
    assert taste.shares()["late"] > 3 * np.median(list(taste.shares().values()))


def test_a_large_catalogue_is_learned_better_than_by_counts(chooser):
    kinds = [f"kind {number}" for number in range(300)]
    likes = drawn(1, kinds)
    player, taste, counts = chooser(likes, "picky", 1), Taste(kinds), dict.fromkeys(kinds, 1)
    for _ in range(3000):
        offered = player.random.sample(kinds[:30], 2) + player.random.sample(kinds[30:], 3)
        chosen = player.choose(offered)
        taste.observe(offered, chosen)
        if chosen:
            counts[chosen] += 1
    counted = {kind: count / sum(counts.values()) for kind, count in counts.items()}
    assert kl(taste.shares(), likes) < 0.5 * kl(counted, likes)


def test_real_picks_are_predicted_as_well_as_by_a_batch_fit(reference_data):
    with (reference_data / "spire-picks.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    ours, batch = [], []
    for player in {row["player"] for row in rows}:
        turns = [
            (r["offered"].split("|"), r["chosen"] or None) for r in rows if r["player"] == player
        ]
        cut, kinds = int(0.7 * len(turns)), sorted({k for offered, _ in turns for k in offered})
        number = {kind: n for n, kind in enumerate([*kinds, None])}
        contests = [(number[c], [number[k] for k in [*o, None] if k != c]) for o, c in turns[:cut]]
        worth = np.exp(choix.ilsr_top1(len(number), contests, alpha=0.01, max_iter=1000))
        taste = Taste(kinds)
        taste.observe_many(turns[:cut])
        for offered, chosen in turns[cut:]:
            ours.append(taste.predict(offered)[chosen])
            batch.append(worth[number[chosen]] / sum(worth[number[k]] for k in [*offered, None]))
            taste.observe(offered, chosen)
    assert -np.log(ours).mean() <= -np.log(batch).mean()


TURNS = st.lists(st.sampled_from("abcdefghijkl"), max_size=6).flatmap(
    lambda offer: st.builds(
        Turn,
        st.just(offer),
        st.sampled_from([None, *offer]),
        st.none() | st.fixed_dictionaries({kind: st.floats(0, 1) for kind in offer}),
        st.sampled_from([None, *offer]),
        st.sampled_from([False, False, True]),
    )
)


@settings(max_examples=40)
@given(st.lists(st.tuples(TURNS, st.integers(1, 30)), max_size=12))
def test_any_history_gives_sound_answers_and_survives_saving(runs):
    kept, reloaded = Taste(seed=1), Taste(seed=1)
    for turn, repeats in runs:
        for _ in range(repeats):
            assert kept.probe(turn.offered) == reloaded.probe(turn.offered)
            kept.observe_many([turn])
            reloaded = Taste.from_json(json.loads(json.dumps(reloaded.to_json(), allow_nan=False)))
            reloaded.observe(**turn._asdict())
        estimate, chances = kept.estimate(), kept.predict(turn.offered)
        assert all(0 <= v.low <= v.mean <= v.high <= 1 for v in estimate.values())
        assert not estimate or sum(v.mean for v in estimate.values()) == pytest.approx(1)
        assert min(chances.values()) > 0
        assert sum(chances.values()) == pytest.approx(1)
        assert not estimate or {kept.recommend(), *kept.mix(3)} <= set(estimate)
    assert kept.to_json() == reloaded.to_json()  # so the reads changed nothing either


def test_a_file_goes_on_alike_in_another_process_without_heavy_imports(chooser, tmp_path):
    taste = Taste(KINDS, seed=5, cooldown=1, allowed=["read", "eat"])
    chooser(favouring("eat"), "seeks", 1).play(taste, 50, among=PRESENT)
    taste.save(tmp_path / "taste.json")
    going_on = (
        "for _ in range(30): taste.observe([taste.probe(['look']) or 'talk', 'look'], 'look')"
    )
    script = (
        "import sys, playsense\n"
        "taste = playsense.Taste.load(sys.argv[1])\n"
        "assert not {'polars', 'matplotlib', 'scipy.stats', 'scipy.optimize'} & set(sys.modules)\n"
        f"{going_on}\n"
        "taste.save(sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "taste.json"], check=True, timeout=300)
    exec(going_on)
    assert Taste.load(tmp_path / "taste.json").to_json() == taste.to_json()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.observe(["look", "new"], "read"), "'read' was chosen, but was not on offer"),
        (lambda t: t.observe("look", "look"), "must be a list of kinds"),
        (lambda t: t.observe(["new", 3], None), "holds 3"),
        (lambda t: t.observe(["new"], None, quest="eat"), "quest step 'eat' is not on offer"),
        (lambda t: t.observe(["new"], None, fresh={"new": math.nan}), "from 0 to 1"),
        (lambda t: t.probe(["new"], fresh=["eat"]), "called fresh, but is not on offer"),
        (lambda t: t.observe_many([(["new"], None), ([], "x")]), "Turn 2 of the batch"),
        (lambda t: t.observe(map(str, range(10_000)), None), "at most 10,000 kinds"),
        (lambda t: t.predict(["look", "raed"]), "never been seen. Did you mean 'read'"),
        (lambda t: t.estimate()["swim"], "'swim' has never been seen"),
        (lambda t: t.shares()["swim"], "'swim' has never been seen"),
        (lambda t: t.recommend(["swim"]), "'swim' has never been seen"),
        (lambda t: t.recommend([]), "no kind to recommend"),
        (lambda t: t.mix(-1), "whole number"),
        (lambda t: Taste(budget=101), "from 0 to 100"),
        (lambda t: Taste(watch=2), "from 0 to 1"),
        (lambda t: Taste(cooldown=-1), "from 0 up"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, message):
    taste = Taste(KINDS, seed=1)
    taste.observe(PRESENT, "talk")
    before = taste.to_json()
    with pytest.raises(InputError, match=message):
        call(taste)
    assert taste.to_json() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state["kinds"].append("more"),
        lambda state: state["kinds"].pop(),
        lambda state: state.update(probe="swim"),
        lambda state: state.update(allowed=["swim"]),
        lambda state: state.update(turns=-1),
        lambda state: state.update(familiarity="not base 64"),
        lambda state: state["hypotheses"].update(labels=""),
        lambda state: state["hypotheses"].update(labels="f" * len(state["hypotheses"]["labels"])),
        lambda state: state["hypotheses"].update(means="/" * len(state["hypotheses"]["means"])),
        lambda state: state["pacing"].update(budget=-1),
        lambda state: state["baseline"].update(favourite=5),
        lambda state: state["baseline"].update(open_until=9),
    ],
)
def test_a_damaged_state_is_refused(damage):
    state = Taste(KINDS).to_json()
    damage(state)
    with pytest.raises(InputError, match="The saved taste"):
        Taste.from_json(state)


def test_a_file_of_the_first_format_version_opens():
    taste = Taste.load(Path(__file__).with_name("taste-version-1.json"))
    assert (taste.turns, taste.recommend(), taste.shifts[0].before) == (200, "b", "a")
    taste.observe(["a", "b"], "b")
    assert taste.predict(["a", "b"])["b"] > 0.6
