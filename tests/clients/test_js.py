"""The ES module against the real service, in Node and in Chromium."""

import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect


def test_the_level_rises_with_wins_and_the_liked_kind_is_found(run):
    first, last, probes, liked, taste, refusals = run("""
        const first = await client.setLevels({ easiest: 1, hardest: 20 }, 0.7), probes = [];
        for (let turn = 0; turn < 12; turn++) {
            await client.record(client.level, 1);
            probes.push(await client.probe(["a", "b & c"], { kinds: ["d"] }));
            client.observe(["a", "b & c"], "b & c", { fresh: ["a"] });
        }
        const liked = await client.recommend(["a", "b & c"]);
        return [first, client.level, probes, liked, await client.taste(), refusals];
    """)
    assert first < last <= 20 and "d" in probes and set(probes) <= {"d", None}
    assert (liked, taste["turns"], refusals) == ("b & c", 12, [])


@pytest.mark.parametrize("fault", ["lose the answer", "hang", "busy", "not json"])
def test_an_event_is_sent_again_with_its_id_and_counts_once(run, relay, recorded, fault):
    relay.faults.append(fault)
    relay.start()
    waited, delivered = run(
        """
        const began = performance.now();
        await Promise.all([client.observe(["a"], "a"), client.observe(["b"], "b")]);
        return [performance.now() - began, await client.flush(30)];
        """,
        url=relay.url,
        timeout=1,
    )
    assert delivered and waited < 5000
    assert relay.event_ids[0] == relay.event_ids[1] != relay.event_ids[-1]
    assert [event["chosen"] for event in recorded()] == ["a", "b"]


def test_the_game_goes_on_while_the_service_is_down_and_loses_nothing(run, relay, site, recorded):
    fallbacks, unsent, after = run(
        f"""
        const first = await client.setLevels(["easy", "normal", "hard"]);
        let slept = false;
        setTimeout(() => (slept = true));
        const fallbacks = [
            first, await client.record("easy", 1), await client.probe(["a"]),
            await client.observe(["a"], "a"), await client.recommend(["a"]), await client.taste(),
            client.online, slept,
        ];
        const unsent = client.unsent;
        await fetch("{site.url}/wake");
        return [fallbacks, unsent, [await client.flush(30), client.online, client.level]];
        """,
        url=relay.url,
        timeout=1,
    )
    assert fallbacks == ["easy", "easy", None, None, "a", None, False, False] and unsent == 3
    assert after[:2] == [True, True] and after[2] != "easy"
    assert [event["type"] for event in recorded()] == ["levels", "result", "choice"]


def test_waiting_events_stay_with_their_player(run, relay, site, player, recorded):
    level = run(
        f"""
        client.setLevels(["easy", "hard"]);
        client.record("easy", 1);
        await client.observe(["a"], "a");
        client.player += "2";
        client.level = "unknown";
        client.observe(["b"], "b");
        client.token = "a-third-player's";
        await fetch("{site.url}/wake");
        await client.flush(30);
        return client.level;
        """,
        url=relay.url,
        timeout=1,
    )
    assert [event["type"] for event in recorded()] == ["levels", "result", "choice"]
    assert [event["chosen"] for event in recorded(who=player + "2")] == ["b"]
    assert level == "unknown"


@pytest.mark.parametrize("token", ["wrong", "pasted…", "two\nlines"])
def test_a_bad_token_is_reported(run, token):
    body = 'await client.observe(["a"], "a"); return [refusals, client.online];'
    (refusal,), online = run(body, token=token)
    assert "token" in refusal and online


def test_a_full_outbox_drops_and_says_so_and_node_still_exits(run, relay):
    body = """
        await Promise.all(Array.from({ length: 1002 }, () => client.observe(["a"], "a")));
        return [await client.flush(0.1), client.unsent, refusals.length];
    """
    assert run(body, url=relay.url, timeout=0.2) == [False, 1000, 2]


def test_a_refused_event_is_reported_and_holds_nothing_up(run, recorded):
    body = 'await client.observe(["a"], "z"); await client.observe(["a"], "a"); return refusals;'
    (refusal,) = run(body)
    assert "422" in refusal and "'z'" in refusal
    assert len(recorded()) == 1
    numeric = "try { new Playsense({ ...options, player: 7 }) } catch (it) { return it.message }"
    assert "must each be a string" in run(numeric)


def test_a_site_that_was_not_named_gets_nothing_through(page, site, service, player, recorded):
    page.goto(f"http://localhost:{site.server_port}/blank.html")
    options = {"url": service.url, "token": service.token, "game": "test", "player": player}
    script = """async (options) => {
        const client = new (await import("./playsense.js")).Playsense({ ...options, timeout: 1 });
        await client.observe(["a"], "a");
        return client.unsent;
    }"""
    assert page.evaluate(script, options) == 1 and recorded() == []


@pytest.mark.parametrize("up", [True, False])
def test_the_sample_game(page, clients, site, service, relay, player, recorded, up):
    source = (clients / "js" / "sample" / "lockpick.js").read_text()
    for ours, theirs in {
        "http://127.0.0.1:8000": service.url if up else relay.url,
        '"p1"': f"{json.dumps(player)}, token: '{service.token}'",
    }.items():
        assert ours in source
        source = source.replace(ours, theirs)
    (site.folder / "sample" / "lockpick.js").write_text(source)
    page.goto(f"{site.url}/sample/")
    expect(page.locator("#status")).to_contain_text("cannot tell yet" if up else "is down")
    levels = []
    for _ in range(8):
        chests = page.locator("#chests button")
        expect(chests.first).to_be_visible(timeout=20_000)
        levels.append(int(page.inner_text("#status").split()[1].rstrip(".")))
        chests.first.click()
        page.evaluate("""() => {
            const [sweep] = document.getAnimations();
            sweep.pause();
            sweep.currentTime = sweep.effect.getTiming().duration / 2;
        }""")
        page.keyboard.press("Space")
        expect(page.locator("#news")).to_contain_text("It opens")
    expect(chests.first).to_be_visible()
    types = [event["type"] for event in recorded("lockpick")]
    assert types.count("choice") == types.count("result") == (8 if up else 0)
    assert levels[-1] > levels[0] if up else set(levels) == {1}

    pick = {"offered": ["books", "gold", "maps", "potions", "swords"], "chosen": "swords"}
    picks = [pick | {"event_id": str(turn)} for turn in range(40)]
    batch = f"/v1/games/lockpick/players/{quote(player)}/choices/batch"
    service.post(batch, json={"choices": picks}).raise_for_status()
    page.reload()
    expect(page.locator("#status")).to_contain_text("You seem to like swords" if up else "is down")


def test_matches_are_resigned_and_left_and_an_open_end_is_null(run):
    left, rating, refusals = run("""
        await client.send("moves", { match: "first", scores: { a: 0 } });
        const { left } = await client.leave("first");
        for (let match = 0; match < 12; match++) {
            await client.send("moves", { scores: { a: 0 }, strength: 0 });
            await client.resign();
        }
        return [left, (await client.rating()).rating, refusals];
    """)
    assert (left, rating["low"], refusals) == (1, None, []) and rating["high"] > rating["elo"]


def test_it_is_offered_items_and_reports_on_them(run, service, recorded):
    service.put("/v1/games/test/content", json={"items": {"a & b": [], "maze": [], "pit": []}})
    offer, after, rest, refusals = run("""
        const offer = await client.offer(2, ["a & b", "maze"]);
        client.pick(offer, "a & b");
        client.attempt("a & b", 0.9);
        return [offer, await client.next(["a & b"]), await client.offer(3), refusals];
    """)
    assert (sorted(offer), after, sorted(rest)) == (["a & b", "maze"], None, ["maze", "pit"])
    assert [event["type"] for event in recorded()] == ["pick", "attempt"] and not refusals
