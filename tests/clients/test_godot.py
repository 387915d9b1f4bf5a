"""The add-on is for Godot 4. It runs here under Debian's Godot 3, respelt by TO_GODOT_3."""

import json
import os
import re
import subprocess
import sys
import textwrap

import pytest

TO_GODOT_3 = {
    r"@export": "export",
    r"process_mode = PROCESS_MODE_ALWAYS": "pause_mode = PAUSE_MODE_PROCESS",
    r"Time\.get_ticks": "OS.get_ticks",
    r'JSON\.stringify\((\w+), "", false, true\)': r"to_json(\1)",
    r"JSON\.parse_string": "parse_json",
    r"uri_encode": "percent_encode",
    r"headers, method": "headers, true, method",
    r"(\w+)\.emit\(": r'emit_signal("\1", ',
    r"(\w+)\.connect\((\w+)(?:\.bind\((\w+)\))?\)": r'connect("\1", self, "\2", [\3])',
    r"await (.+)\.done": r'yield(\1, "done")',
}

PROJECT = """config_version=4
_global_script_classes=[{
"base": "Node", "class": "Playsense", "language": "GDScript", "path": "res://playsense.gd"
}]
[debug]
settings/fps/force_fps=200
"""

DRIVER = """extends SceneTree
var refusals = []
func refused(detail):
	refusals.append(detail)
func connected(settings):
	var client = Playsense.new()
	for setting in settings:
		client.set(setting, settings[setting])
	root.add_child(client)
	client.connect("refused", self, "refused")
	return client
func report(value):
	print("RESULT ", to_json(value))
	quit()
func _initialize():
	yield(self, "idle_frame")
	var settings = parse_json(OS.get_environment("SETTINGS"))
	var client = connected(settings)
"""


def for_godot_3(source):
    for ours, theirs in TO_GODOT_3.items():
        source = re.sub(ours, theirs, source)
    return source


@pytest.fixture
def run(program, clients, service, player, tmp_path):
    """Run GDScript that has `client` and `refusals`, and return what it gives to `report`."""
    godot = program("godot3-server")
    (tmp_path / "project.godot").write_text(PROJECT)
    for script in (clients / "godot").rglob("*.gd"):
        (tmp_path / script.name).write_text(for_godot_3(script.read_text()))

    def in_godot(body, **settings):
        body = textwrap.indent(textwrap.dedent(body).replace("    ", "\t"), "\t")
        (tmp_path / "driver.gd").write_text(DRIVER + for_godot_3(body))
        usual = {"url": service.url, "token": service.token, "game": "test", "timeout": 20}
        done = subprocess.run(
            [godot, "--path", tmp_path, "--script", "driver.gd"],
            env=os.environ
            | {
                "HOME": str(tmp_path),
                "SETTINGS": json.dumps(usual | settings | {"player": player}),
            },
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert "SCRIPT ERROR" not in done.stderr and "RESULT" in done.stdout, done.stderr
        return json.loads(re.search("RESULT (.*)", done.stdout)[1])

    return in_godot


@pytest.mark.parametrize("tool", [["gdtoolkit.linter"], ["gdtoolkit.formatter", "--check"]])
def test_the_scripts_are_clean_godot_4(clients, tool, tmp_path):
    command = [sys.executable, "-m", *tool, clients / "godot"]
    home = os.environ | {"HOME": str(tmp_path)}
    done = subprocess.run(command, env=home, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_array_is_taken_for_true_or_false(clients):
    """Godot 4.0 does not parse `or`, `and` or `not` on what it knows to be an array."""
    for script in (clients / "godot").rglob("*.gd"):
        source = re.sub("#.*", "", script.read_text())
        for name in re.findall(r"(\w+)(?: := \[|: Array)", source):
            assert not re.search(
                rf"\b(if|elif|while|or|and|not) {name}(:| or | and | else )", source
            )


def test_few_lines_of_the_add_on_depend_on_the_version(clients):
    source = (clients / "godot" / "addons" / "playsense" / "playsense.gd").read_text()
    code = [line for line in source.splitlines() if not line.lstrip().startswith("#")]
    assert sum(for_godot_3(line) != line for line in code) <= 15


def test_the_level_rises_with_wins_and_the_liked_kind_is_found(run):
    first, last, whole, probes, liked, taste, refusals = run("""
        paused = true
        var first = await client.set_levels({"easiest": 1, "hardest": 20}, 0.7).done
        var probes = []
        for turn in 12:
            await client.record(client.level, 1).done
            var probe = await client.probe(["a", "b & c"], {"kinds": ["d"]}).done
            probes.append(probe)
            client.observe(["a", "b & c"], "b & c", {"fresh": ["a"]})
        var liked = await client.recommend(["a", "b & c"]).done
        var taste = await client.taste().done
        report([first, client.level, client.level is int, probes, liked, taste, refusals])
    """)
    assert first < last <= 20 and whole and "d" in probes and set(probes) <= {"d", None}
    assert (liked, taste["turns"], refusals) == ("b & c", 12, [])


@pytest.mark.parametrize("fault", ["lose the answer", "hang", "busy", "not json"])
def test_an_event_is_sent_again_with_its_id_and_counts_once(run, relay, recorded, fault):
    relay.faults.append(fault)
    relay.start()
    waited = run(
        """
        var began = OS.get_ticks_msec()
        client.observe(["a"], "a")
        await client.observe(["b"], "b").done
        var waited = OS.get_ticks_msec() - began
        while client.unsent():
            yield(self, "idle_frame")
        report(waited)
        """,
        url=relay.url,
        timeout=1,
    )
    assert waited < 5000
    assert relay.event_ids[0] == relay.event_ids[1] != relay.event_ids[-1]
    assert [event["chosen"] for event in recorded()] == ["a", "b"]


def test_the_game_goes_on_while_the_service_is_down_and_loses_nothing(run, relay, site, recorded):
    fallbacks, frames, unsent, level = run(
        f"""
        var first = await client.set_levels(["easy", "normal", "hard"]).done
        var frame = Engine.get_idle_frames()
        var next = await client.record("easy", 1).done
        var probe = await client.probe(["a"]).done
        var shift = await client.observe(["a"], "a").done
        var liked = await client.recommend(["a"]).done
        var fallbacks = [first, next, probe, shift, liked, client.online]
        var frames = Engine.get_idle_frames() - frame
        var unsent = client.unsent()
        connected({{"url": "{site.url}/wake"}}).read("it")
        while client.unsent():
            yield(self, "idle_frame")
        report([fallbacks, frames, unsent, client.level])
        """,
        url=relay.url,
        timeout=1,
    )
    assert fallbacks == ["easy", "easy", None, None, "a", False]
    assert frames <= 4 and unsent == 3 and level != "easy"
    assert [event["type"] for event in recorded()] == ["levels", "result", "choice"]


def test_waiting_events_stay_with_their_player(run, relay, site, player, recorded):
    level = run(
        f"""
        client.set_levels(["easy", "hard"])
        client.record("easy", 1)
        await client.observe(["a"], "a").done
        client.player += "2"
        client.level = "unknown"
        client.observe(["b"], "b")
        client.token = "a-third-player's"
        connected({{"url": "{site.url}/wake"}}).read("it")
        while client.unsent():
            yield(self, "idle_frame")
        report(client.level)
        """,
        url=relay.url,
        timeout=1,
    )
    assert [event["type"] for event in recorded()] == ["levels", "result", "choice"]
    assert [event["chosen"] for event in recorded(who=player + "2")] == ["b"]
    assert level == "unknown"


@pytest.mark.parametrize("token", ["wrong", "pasted…", "two\nlines"])
def test_a_bad_token_is_reported(run, token):
    body = 'await client.observe(["a"], "a").done\nreport([refusals, client.online])'
    (refusal,), online = run(body, token=token)
    assert "token" in refusal and online


def test_a_dropped_event_is_reported_and_holds_nothing_up(run, relay, recorded):
    (refusal,) = run("""
        client.observe(["a"], "z")
        await client.observe(["a"], null).done
        report(refusals)
    """)
    assert "422" in refusal and [event["chosen"] for event in recorded()] == [None]
    flood = """
        for turn in 1002:
            client.observe(["a"], "a")
        report([client.unsent(), refusals.size()])
    """
    assert run(flood, url=relay.url) == [1000, 2]


@pytest.mark.parametrize("up", [True, False])
def test_the_sample_game(run, service, relay, recorded, tmp_path, up):
    sample = tmp_path / "lockpick.gd"
    sample.write_text(sample.read_text().replace('playsense.player = "p1"', "pass"))
    levels, news, status = run(
        """
        var sample = load("res://lockpick.gd").new()
        for setting in settings:
            sample.playsense.set(setting, settings[setting])
        root.add_child(sample)
        var levels = []
        var statuses = []
        while true:
            yield(self, "idle_frame")
            if sample.chests.get_child_count():
                levels.append(sample.level)
                statuses.append(sample.status.text)
                if levels.size() > 8:
                    break
                sample.chests.get_child(0).emit_signal("pressed")
                sample.needle.value = 0
                while sample.needle.value == 0:
                    yield(self, "idle_frame")
                sample.needle.value = 50
                sample.stop.emit_signal("pressed")
        report([levels, sample.news.text, statuses[0]])
        """,
        url=service.url if up else relay.url,
        timeout=20 if up else 0.5,
    )
    types = [event["type"] for event in recorded("lockpick")]
    assert types.count("choice") == types.count("result") == (8 if up else 0)
    assert levels[-1] > levels[0] if up else set(levels) == {1}
    assert "It opens" in news and ("cannot tell yet" if up else "is down") in status


def test_the_sample_game_names_a_liking_that_has_shown(run, tmp_path):
    sample = tmp_path / "lockpick.gd"
    sample.write_text(sample.read_text().replace('playsense.player = "p1"', "pass"))
    status = run(
        """
        client.game = "lockpick"
        for _turn in range(30):
            yield(client.observe(["books", "gold", "maps", "potions", "swords"], "swords"), "done")
        var sample = load("res://lockpick.gd").new()
        for setting in settings:
            sample.playsense.set(setting, settings[setting])
        root.add_child(sample)
        while not sample.chests.get_child_count():
            yield(self, "idle_frame")
        report(sample.status.text)
        """
    )
    assert "You seem to like swords" in status


def test_matches_are_resigned_and_left_and_an_open_end_is_null(run):
    left, rating, refusals = run("""
        client.send("moves", {"match": "first", "scores": {"a": 0}})
        var gone = await client.leave("first").done
        for number in 12:
            client.send("moves", {"scores": {"a": 0}, "strength": 0})
            await client.resign().done
        var standing = await client.rating().done
        report([gone["left"], standing["rating"], refusals])
    """)
    assert (left, rating["low"], refusals) == (1, None, []) and rating["high"] > rating["elo"]


def test_it_is_offered_items_and_reports_on_them(run, service, recorded):
    service.put("/v1/games/test/content", json={"items": {"a & b": [], "maze": [], "pit": []}})
    offer, after, rest, refusals = run("""
        var offer = await client.offer(2, ["a & b", "maze"]).done
        client.pick(offer, "a & b")
        client.attempt("a & b", 0.9)
        var after = await client.next(["a & b"]).done
        var rest = await client.offer(3).done
        report([offer, after, rest, refusals])
    """)
    assert (sorted(offer), after, sorted(rest)) == (["a & b", "maze"], None, ["maze", "pit"])
    assert [event["type"] for event in recorded()] == ["pick", "attempt"] and not refusals
