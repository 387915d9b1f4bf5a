"""The web build, in Node and in Chromium."""

import gzip
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

import playsense
from tests.portable import cases
from tests.portable.recording import check
from tests.portable.web import serving

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", cases.NAMES)
def test_node_agrees_with_python(node, name):
    steps = cases.steps_of(name)
    check(steps, node.run(steps), cases.module_of(name).PACKED)


def test_a_page_and_a_worker_agree_with_python(node, browser):
    (node.folder / "index.html").write_text("<!doctype html><title>A game</title>")
    (node.folder / "worker.js").write_text(
        'import { run } from "./steps.js";'
        "onmessage = async (it) => postMessage(await run(it.data));"
    )
    in_page = 'async (steps) => (await import("./steps.js")).run(steps)'
    in_worker = """(steps) => new Promise((resolve, reject) => {
        const worker = new Worker("worker.js", { type: "module" });
        [worker.onmessage, worker.onerror] = [(it) => resolve(it.data), reject];
        worker.postMessage(steps);
    })"""
    with serving(node.folder) as address, browser.new_page() as page:
        page.goto(address)
        for name, script in [*((name, in_page) for name in cases.NAMES), ("taste", in_worker)]:
            steps = cases.steps_of(name)
            outcomes = json.loads(page.evaluate(script, json.dumps(steps)))
            check(steps, outcomes, cases.module_of(name).PACKED)


def test_python_goes_on_from_what_javascript_saved(node):
    saves, answers = node.evaluate("""
        const difficulty = new playsense.Difficulty([0, 1], { real: true });
        const [taste, matcher] = [new playsense.Taste(), new playsense.Matcher()];
        difficulty.record(difficulty.next(), true);
        taste.observe(new Set(["10", "2", "__proto__", "\\uFEFFa"]), "2");
        matcher.finish(1);
        const scores = new Map([[10, 0.5], [2, -0.5], [7, 0]]);
        const saves = JSON.stringify([difficulty, taste, matcher]);
        return [saves, [difficulty.next(), taste.shares(), matcher.choose(scores)]];
    """)
    difficulty, taste, matcher = json.loads(saves)
    assert playsense.Difficulty.from_json(difficulty).next() == pytest.approx(answers[0])
    assert playsense.Taste.from_json(taste).shares() == pytest.approx(answers[1], abs=1e-5)
    assert playsense.Matcher.from_json(matcher).choose({10: 0.5, 2: -0.5, 7: 0}) == answers[2]


def test_a_content_keeps_its_order_and_its_real_knobs_through_javascript(node):
    levels = playsense.Content({"10": ["b"], "2": ["9", "1"], "cave": []}, difficulties={"2": 1})
    waves = playsense.Content(knobs={"2": (1.0, 5.0), "1": (2, 30)})
    directors = [playsense.Director(content, seed=1) for content in (levels, waves)]
    for director in directors:
        director.record(director.next(), 1)
    saves = node.evaluate(f"""
        const saves = {json.dumps([director.to_json() for director in directors])};
        return saves.map((saved) => playsense.Director.fromJSON(saved));
    """)
    for director, saved in zip(directors, saves, strict=True):
        back = playsense.Director.from_json(saved)
        assert back.content.to_json() == director.content.to_json()
        assert back.offer(2) == director.offer(2)


MISTAKES = {
    'new playsense.Taste(["a"], { sead: 1 })': "no option 'sead'",
    'new playsense.Difficulty(["a", "b"], 0.7)': "Options go in an object",
    "new playsense.Difficulty()": "must be a list",
    'taste.observe("ab", "a")': "must be a list",
    'taste.observe(["a", () => 1], "a")': "A function",
    'taste.observe(["a\\ud800"], null)': "half of a letter",
    "{ const loop = []; loop.push(loop); taste.add(loop); }": "nested",
    'new playsense.Taste(["null"]).predict(["null"])': 'named "null"',
    "new playsense.Difficulty([1, 9]).record(3, NaN)": "not NaN",
    "playsense.Taste.fromJSON(JSON.stringify(taste).slice(0, -40))": "not whole JSON",
    "playsense.Taste.fromJSON(null)": "not a saved playsense.taste",
    "playsense.Matcher.fromJSON(taste.toJSON())": "not a saved playsense.matcher",
    "{ const gone = new playsense.Taste(); gone.free(); gone.free(); gone.shares(); }": "freed",
}


def test_a_mistake_is_named_and_changes_nothing(node):
    messages, unchanged = node.evaluate(f"""
        const taste = new playsense.Taste(["a", "b"]), before = JSON.stringify(taste);
        const messages = [{", ".join(f"() => {code}" for code in MISTAKES)}].map(refusal);
        return [messages, JSON.stringify(taste) === before];
    """)
    for expected, message in zip(MISTAKES.values(), messages, strict=True):
        assert expected in message
    assert unchanged


def test_a_model_has_the_tag_that_keeps_vue_from_proxying_it(node):
    tags = node.evaluate("""
        const made = [new playsense.Taste(), new playsense.Opponent().newMatch()];
        return made.map((it) => Object.prototype.toString.call(it));
    """)
    assert tags == ["[object PlaysenseModel]", "[object PlaysenseMatch]"]


def test_the_declarations_name_every_method(node):
    members = node.evaluate("""
        const classes = Object.values(playsense).filter((it) => it.fromJSON);
        return classes.map((it) => [it.name, Object.getOwnPropertyNames(it.prototype)]);
    """)
    declarations = (node.folder / "playsense-core.d.ts").read_text(encoding="utf-8")
    for name, methods in members:
        body = re.search(rf"export class {name}\b.*?^}}", declarations, re.M | re.S)[0]
        assert set(re.findall(r"^  (?:get |set )?(\w+)[(<:]", body, re.M)) == set(methods)


def test_the_module_imports_nothing(node):
    assert (
        node.evaluate("""
        const bytes = (await import("fs")).readFileSync("playsense-core.wasm");
        return WebAssembly.Module.imports(new WebAssembly.Module(bytes));
    """)
        == []
    )


def test_the_four_models_fit_in_150_kb(node, cli, tmp_path):
    cli("build", "web", "--out", tmp_path)  # `node` has put all but the last step in the cache
    shipped = [tmp_path / f"playsense-core.{suffix}" for suffix in ("js", "wasm")]
    assert sum(len(gzip.compress(path.read_bytes())) for path in shipped) < 150_000


def test_a_build_without_a_game_says_how_to_get_an_opponent(node, cli, tmp_path):
    cli("build", "web", "--out", tmp_path)
    script = 'import("./playsense-core.js").then(it => it.load()).then(it => new it.Opponent())'
    done = subprocess.run([node.program, "-e", script], cwd=tmp_path, capture_output=True)
    assert b"no Opponent. Build with --game" in done.stderr


@pytest.mark.parametrize("page", ["developer.md", "portable.md"])
def test_the_manuals_examples_run(node, page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"^```js\n(.*?)^```", text, re.M | re.S)
    (node.folder / "example.js").write_text("".join(examples), encoding="utf-8")
    assert examples
    subprocess.run([node.program, "example.js"], cwd=node.folder, check=True)


def test_the_sample_game_adapts_and_reopens_with_the_network_off(built, browser, tmp_path):
    site = shutil.copytree(ROOT / "examples/web", tmp_path / "web")
    shutil.copytree(built("web"), site / "playsense", dirs_exist_ok=True)
    with browser.new_page() as page:
        with serving(site) as address:
            page.goto(address)
            page.evaluate("navigator.serviceWorker.ready.then(() => null)")
        page.reload()  # the server has stopped
        buttons, sums = page.locator("#buttons button"), page.locator("tr", has_text="sums")
        first = int(sums.locator("td").nth(1).inner_text())
        wins = 0
        while wins < 8:
            offer = buttons.all_inner_texts()
            kind = "sums" if "sums" in offer else next(it for it in offer if it != "memory")
            buttons.get_by_text(kind).click()
            if kind == "sums":
                total = sum(map(int, page.locator("#shown").inner_text().split("+")))
                buttons.get_by_text(str(total), exact=True).click()
                wins += 1
            else:
                buttons.first.click()
        learnt = page.locator("#learnt").inner_text()
        page.reload()
        expect(page.locator("#learnt")).to_have_text(learnt, use_inner_text=True)
        assert int(sums.locator("td").nth(1).inner_text()) > first + 3
        assert float(sums.locator("meter").get_attribute("value")) > 0.25
