"""The build runs in someone else's process, so it must neither crash nor leak.

For a longer search, raise PLAYSENSE_FUZZ_COUNT; past about 600, the steps may not fit in one of
Node's strings. NUMBA_BOUNDSCHECK=1 then checks every index in the models' code as well.
"""

import json
import os
import random

import pytest

import playsense
from tests.portable import cases
from tests.portable.damage import with_bad_arguments, with_damaged_saves

COUNT = int(os.environ.get("PLAYSENSE_FUZZ_COUNT", 100))
OUT_OF_BOUNDS = "out of range, in an argument"


@pytest.fixture(params=["node", "library"])
def run(request):
    """Run steps in WebAssembly or in the native library, each on its own damage."""
    build = request.getfixturevalue(request.param)

    def run_damaged(damage, name):
        steps = list(damage(cases.steps_of(name), COUNT, seed=request.param))
        outcomes = build.run(steps) if request.param == "node" else list(map(build.run, steps))
        for step, outcome in zip(steps, outcomes, strict=True):
            error = outcome.get("error", "none")
            assert error and OUT_OF_BOUNDS not in error, step
        return steps, outcomes

    return run_damaged


@pytest.mark.parametrize("name", cases.NAMES)
def test_a_damaged_save_is_refused_or_harmless(run, name):
    steps, outcomes = run(with_damaged_saves, name)
    loads = [it for step, it in zip(steps, outcomes, strict=True) if step["method"] == "from_json"]
    assert COUNT / 4 < sum("error" in it for it in loads) < COUNT


@pytest.mark.parametrize("name", cases.NAMES)
def test_a_refused_call_changes_nothing(run, name):
    steps, outcomes = run(with_bad_arguments, name)
    refused = [at for at, step in enumerate(steps) if step.get("bad") and "error" in outcomes[at]]
    assert len(refused) > COUNT / 4
    for at in refused:
        assert outcomes[at - 1] == outcomes[at + 1], steps[at]


def test_the_native_reader_of_json_refuses_what_pythons_does(library):
    luck, saved = random.Random(1), playsense.Difficulty(["é\n", "😀"], seed=1).to_json()
    step = {"object": "read", "class": "Difficulty", "method": "from_json"}
    for _ in range(20 * COUNT):
        text = bytearray(json.dumps(saved, ensure_ascii=luck.random() < 0.5).encode())
        at = luck.randrange(luck.choice([120, len(text)]))
        cut = luck.choice([0, 1, 1, 5, len(text)])
        text[at : at + cut] = luck.choices(b'"\\{}[]:,-.eu019 \0\xff\xc3', k=luck.randrange(3))
        outcome = library.run(step | {"arguments": {"state": bytes(text)}})
        try:
            json.loads(text.decode())
        except ValueError:
            assert outcome.get("error"), text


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
