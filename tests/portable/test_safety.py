"""The build runs in someone else's process, so it must neither crash nor leak.

For a longer search, raise PLAYSENSE_FUZZ_COUNT. NUMBA_BOUNDSCHECK=1 then checks every index in the
models' code as well.
"""

import os

import pytest

from tests.portable import cases
from tests.portable.damage import with_bad_arguments, with_damaged_saves

COUNT = int(os.environ.get("PLAYSENSE_FUZZ_COUNT", 150))
OUT_OF_BOUNDS = "out of range, in an argument"


def run(node, steps):
    steps = list(steps)
    outcomes = node.run(steps)
    for step, outcome in zip(steps, outcomes, strict=True):
        assert outcome.get("error") != "" and OUT_OF_BOUNDS not in outcome.get("error", ""), step
    return steps, outcomes


@pytest.mark.parametrize("name", cases.NAMES)
def test_a_damaged_save_is_refused_or_harmless(node, name):
    steps, outcomes = run(node, with_damaged_saves(cases.steps_of(name), COUNT, seed=1))
    loads = [it for step, it in zip(steps, outcomes, strict=True) if step["method"] == "from_json"]
    assert COUNT / 4 < sum("error" in it for it in loads) < COUNT


@pytest.mark.parametrize("name", cases.NAMES)
def test_a_refused_call_changes_nothing(node, name):
    steps, outcomes = run(node, with_bad_arguments(cases.steps_of(name), COUNT, seed=1))
    refused = [at for at, step in enumerate(steps) if step.get("bad") and "error" in outcomes[at]]
    assert len(refused) > COUNT / 4
    for at in refused:
        assert outcomes[at - 1] == outcomes[at + 1], steps[at]


PLAYER = """
    const kinds = ["a", "b", "c", "d"];
    const content = new playsense.Content({ a: ["x"], b: ["x", "y"], c: ["y"], d: [] });
    const newPlayer = (seed) => [
        new playsense.Difficulty([1, 20], { seed }),
        new playsense.Taste(kinds, { seed }),
        new playsense.Matcher({ seed }),
        new playsense.Director(content, { seed, repeat: true }),
    ];
    const turn = ([difficulty, taste, matcher, director], number) => {
        const offer = [kinds[number % 4], kinds[number % 3]];
        difficulty.record(difficulty.next(), number % 2);
        taste.probe(offer);
        taste.observe(offer, offer[number % 2]);
        director.observe(offer, offer[0]);
        director.record(director.next(), number % 2);
        matcher.choose({ a: 0.3, b: -0.2 });
        if (number % 30 === 29) matcher.finish(number % 4 === 1);
        if (number % 100 === 0) refusal(() => taste.observe(["e"], "f"));
    };
"""


def test_memory_stays_flat_over_many_turns_and_players(node):
    first, *later = node.evaluate(f"""{PLAYER}
        const sizes = [], stays = newPlayer(0);
        for (let number = 0; number < 20000; number++) {{
            turn(stays, number);
            if (number % 2) {{
                const passing = newPlayer(number);
                turn(passing, number);
                if (number % 50 === 1) passing.push(playsense.Taste.fromJSON(passing[1].toJSON()));
                for (const model of passing) model.free();
            }}
            if (number % 2000 === 1999) sizes.push(playsense.memoryBytes());
        }}
        return sizes;
    """)
    assert max(later) <= first + 2**16  # a page, as the list of shifts grows up to its limit


def test_the_garbage_collector_frees_what_is_dropped(node):
    first, *later = node.evaluate(f"""{PLAYER}
        const sizes = [];
        for (let round = 0; round < 10; round++) {{
            for (let number = 0; number < 200; number++) turn(newPlayer(number), number);
            gc();
            await new Promise((resolve) => setTimeout(resolve, 30));
            sizes.push(playsense.memoryBytes());
        }}
        return sizes;
    """)
    assert max(later) < 2.5 * first


def test_directors_share_their_content_and_outlive_its_handle(node):
    each, copy, grown = node.evaluate("""
        const tags = Array.from({ length: 40 }, (_, tag) => `tag ${tag}`);
        const items = Object.fromEntries(tags.map((tag) => [tag.repeat(70), tags]));
        const content = new playsense.Content(items), kept = [];
        const growth = (count, act) => {
            const before = playsense.memoryBytes();
            for (let number = 0; number < count; number++) act(number);
            return (playsense.memoryBytes() - before) / count;
        };
        const each = growth(100, () => kept.push(new playsense.Director(content)));
        const copy = growth(100, () => kept.push(content.withoutItems([])));
        const come = (seed) => {
            const director = new playsense.Director(content, { seed });
            director.record(director.next(), 1);
            if (seed % 100 === 0) director.withContent(content).free();
            director.free();
        };
        growth(200, come);
        const grown = growth(10000, come);
        content.free();
        growth(10, () => kept.push(new playsense.Content(["other"])));
        return kept[0].next() in items && [each, copy, grown];
    """)
    assert each < copy / 3 and grown == 0
