"""The ES module's Outbox against the real service."""

import pytest

# Node has no localStorage without a flag, so it gets the same interface over a Map.
OPENING = """
    const held = new Map(), storage = globalThis.document ? localStorage : {
        get length() { return held.size; },
        key: (place) => [...held.keys()].at(-1 - place),
        getItem: (key) => held.get(key) ?? null,
        setItem: (key, text) => held.set(key, text),
        removeItem: (key) => held.delete(key),
    };
    options.onRefusal = (detail, event) => refusals.push([detail, event]);
    const choose = (outbox, kind) => outbox.add("choice", { offered: [kind], chosen: kind });
"""


@pytest.fixture
def chosen(recorded):
    return lambda: "".join(event["chosen"] for event in recorded())


@pytest.mark.parametrize("fault", ["lose the answer", "busy", "not json"])
def test_nothing_is_dropped_until_the_service_has_it(run, relay, site, chosen, fault):
    relay.faults += [None, fault]
    tries = run(
        f"""{OPENING}
        const outbox = new Outbox(options), tries = [];
        for (let turn = 0; turn < 110; turn++) choose(outbox, "abc"[turn % 3]);
        for (let time = 0; time < 3; time++) {{
            tries.push([await outbox.send(), outbox.unsent, outbox.problem !== ""]);
            await fetch("{site.url}/wake");
        }}
        return tries;
        """,
        url=relay.url,
    )
    assert tries == [[False, 110, True], [False, 10, True], [True, 0, False]]
    assert chosen() == ("abc" * 37)[:110]


def test_tabs_share_a_storage_and_it_outlives_them_and_a_clock_set_back(run, chosen):
    body = """
        const open = (more) => new Outbox({ ...options, storage, ...more });
        const one = open(), other = open(), stranger = open({ player: options.player + "2" });
        storage.setItem("the game's save", "{}");
        choose(stranger, "z");
        Date.now = () => 2e12;
        choose(one, "a");
        Date.now = () => 2e12 + 1;
        choose(other, "b");
        Date.now = () => 0;
        const reloaded = open();
        choose(reloaded, "c");
        return [one.unsent, await Promise.all([reloaded.send(), one.send()]), storage.length];
    """
    assert run(OPENING + body) == [3, [True, True], 2]
    assert chosen() == "abc"


def test_an_older_save_repeats_nothing_and_hides_nothing_new(run, chosen):
    body = """
        const first = new Outbox(options);
        choose(first, "a");
        const saved = JSON.stringify(first);
        choose(first, "b");
        await first.send();
        Outbox.fromJSON(saved, { ...options, storage });
        const older = Outbox.fromJSON(saved, { ...options, storage });
        choose(older, "c");
        const errors = [[saved, "someone else"], [{}, options.player]].map(([it, player]) => {
            try { Outbox.fromJSON(it, { ...options, player }); }
            catch (error) { return error.message; }
        });
        return [saved.includes(options.token), older.unsent, await older.send(), errors];
    """
    has_token, unsent, sent, (another, no_save) = run(OPENING + body)
    assert (has_token, unsent, sent, chosen()) == (False, 2, True, "abc")
    assert "was saved for" in another and "not a saved Outbox" in no_save


def test_bad_events_are_reported_and_dropped_but_a_bad_token_loses_none(run, chosen):
    body = """
        const outbox = new Outbox({ ...options, storage, token: "wrong" });
        choose(outbox, "x");
        storage.setItem(storage.key(0), '{"type": "cho');
        outbox.add("choice", { offered: ["a"], chosen: "z" });
        choose(outbox, "€".repeat(200_000));
        for (let time = 0; time < 8; time++) choose(outbox, "€".repeat(100_000));
        storage.setItem = () => { throw new Error("It is full."); };
        choose(outbox, "a");
        const before = [await outbox.send(), outbox.unsent, outbox.problem];
        outbox.token = options.token;
        const sent = await outbox.send();
        return [before, sent, refusals.map(([detail, it]) => [detail, it.chosen?.[0] ?? it])];
    """
    (sent_before, kept, problem), sent, refusals = run(OPENING + body)
    assert (sent_before, kept, sent, chosen()) == (False, 11, True, "a") and "401" in problem
    assert [event for _, event in refusals] == ["€", '{"type": "cho', "z", *"€" * 8]
    assert "too large" in refusals[0][0] and "choice: 422" in refusals[2][0]


def test_a_full_outbox_drops_and_says_so(run):
    body = """
        const outbox = new Outbox(options);
        for (let turn = 0; turn < 10_002; turn++) choose(outbox, "a");
        return [await outbox.unsent, refusals.length];
    """
    assert run(OPENING + body) == [10_000, 2]


def test_saves_that_lack_an_event_are_withheld(run):
    body = """
        const outbox = new Outbox(options);
        await outbox.send();
        const early = outbox.saves();
        choose(outbox, "a");
        return [await early, (await outbox.saves()).taste.format];
    """
    assert run(OPENING + body) == [None, "playsense.taste"]
