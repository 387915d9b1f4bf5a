"""Stories compiled by the real Inform 6 and run by the real glulxe."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from playsense import InputError, PlaysenseError, Taste
from playsense.bridges.inform import InformStory
from playsense.bridges.inform_protocol import Conversation
from playsense.story import Manager
from playsense.story.managers import TasteManager

CLIENT = Path(__file__).parents[2] / "clients" / "inform"
WALKTHROUGH = ["n", "talk to innkeeper", "s", "e", "pull rope", "talk to ferryman"]

TEST_STORY = """
Constant Story "T"; Constant Headline "^";
Include "playsense"; Include "Parser"; Include "VerbLib";
[ QuestStep; return vase; ];
Include "playsense";
PlayerKind Looking "look" with covers ##Examine;
PlayerKind Closer "look-closer" with covers ##Search;
Object Hall "Hall" with description "A caf@'e, @{3A9}.", d_to Cellar, has light;
Object Cellar "Cellar" with u_to Hall;
Offering vase "vase" Hall with name 'vase', offers Looking Closer;
Distraction "moth" with name 'moth', offers Looking;
Distraction "crack" with name 'crack', offers Closer;
Array notes -> $E0 'n' 'o' 't' 'e' 's' 0;
[ Initialise; location = Hall; ];
Include "Grammar";
[ SpinSub; for (::); ];
[ CrashSub x; x = -4; @aload x 0 x; ];
[ ForgeSub; print "^did look^read^"; ];
[ KeySub key; key = KeyCharPrimitive(); print_ret "Key ", key, "."; ];
[ NoteSub stream; stream = PS_Open(notes, 5, glk_stream_open_file);
  glk_put_char_stream(stream, 'x'); glk_stream_close(stream, 0); ];
Verb 'spin' * -> Spin; Verb 'crash' * -> Crash; Verb 'forge' * -> Forge;
Verb 'key' * -> Key; Verb 'note' * -> Note;
"""


@pytest.fixture(scope="module")
def compile_story(program, tmp_path_factory):
    program("glulxe")
    inform6 = program("inform6")

    def run(source):
        folder = tmp_path_factory.mktemp("a story")
        (folder / "story.inf").write_text(source)
        includes = f"++include_path={CLIENT},{CLIENT / 'debian'}"
        command = [inform6, "-G", includes, "story.inf"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0 and str(CLIENT) not in done.stdout, done.stdout
        return folder / "story.ulx"

    return run


@pytest.fixture
def ferry(compile_story):
    return compile_story((CLIENT / "ferry.inf").read_text())


@pytest.fixture
def hall(compile_story):
    return compile_story(TEST_STORY)


def always(*wanted):
    class Always(Manager):
        def choose(self, offer):
            return wanted

    return Always


def interpreters(parent=None):
    return [child for child in psutil.Process(parent).children() if child.name() == "glulxe"]


def test_the_manager_hears_each_offer_and_action(ferry):
    with InformStory(ferry, "none") as story:
        assert "THE LAST FERRY" in story.opening
        replies = [story.play(typed) for typed in ["x heron", *WALKTHROUGH]]
        assert "You have won" in replies[-1] and not story.over
        story.play("quit")
        assert story.over
        with pytest.raises(InputError, match="over"):
            story.play("look")
    turns = story.manager.history
    assert [turn.chosen for turn in turns] == ["look", None, "talk", None, None, "touch", "talk"]
    assert [turn.number for turn in turns if turn.quest_step] == [2, 5, 6]
    assert turns[0].offer.counts == {"look": 1, "talk": 1, "touch": 1}
    assert turns[1].offer.fresh == ("talk",)
    assert (turns[5].offer.kinds, turns[5].offer.quest) == (("touch",), "touch")


def test_a_distraction_is_real_and_is_not_counted_as_the_worlds_own(ferry):
    with InformStory(ferry, always("eat")) as story:
        assert "roast chestnut" in story.opening
        story.play("wait")
        reply = story.play("eat chestnut")
        assert "You finish the roast chestnut" in reply and "eel pie" in reply
        assert "can't see" in story.play("eat chestnut")
    waited, ate = story.manager.history
    assert (ate.chosen, ate.used_distraction, waited.chosen) == ("eat", True, None)
    assert "eat" not in ate.offer.kinds


@pytest.mark.parametrize("lifetime", [1, 3])
def test_a_distraction_stays_for_its_lifetime(ferry, lifetime):
    class Once(Manager):
        def choose(self, offer):
            first, self.kinds = self.kinds, ()
            return "read" if first else None

    with InformStory(ferry, Once, lifetime=lifetime) as story:
        gone = ["handbill is gone" in story.play("wait") for _ in range(4)]
    assert gone.index(True) == lifetime - 1 and sum(gone) == 1


def test_a_distraction_is_left_behind(ferry):
    with InformStory(ferry, always("read"), lifetime=9) as story:
        assert "postcard" in story.play("north")
        assert "can't see" in story.play("read handbill")


def test_only_an_action_takes_a_turn(ferry):
    with InformStory(ferry, "none") as story:
        for typed in ["xyzzy", "", "x unicorn", "version", "script", "漢字 " * 999, "a\nb\0"]:
            story.play(typed)
        assert story.manager.history == []
        story.play("wait. touch heron. x heron")
    assert [turn.chosen for turn in story.manager.history] == ["touch"]


@pytest.mark.parametrize("seed", range(3))
def test_taste_finds_a_liking_for_what_the_story_lacks_and_then_a_shift(ferry, seed):
    taste = Taste(seed=seed)
    with InformStory(ferry, TasteManager((), seed, taste)) as story:
        for liked, things in [("eat", ["chestnut", "pie"]), ("read", ["handbill", "postcard"])]:
            for turn in range(60):
                if liked in story.manager.distractions:
                    if "can't see" in story.play(f"{liked} {things[0]}"):
                        story.play(f"{liked} {things[1]}")
                else:
                    story.play(["x heron", "talk to mender", "touch heron", "wait"][turn % 4])
            assert taste.recommend() == liked
        assert "read" in story.manager.distractions
    assert taste.shifts[-1].after == "read"


def test_the_manuals_story_works(compile_story):
    page = (CLIENT.parents[1] / "docs" / "inform.md").read_text()
    source = page.split("```inform6")[1].split("```")[0]
    with InformStory(compile_story(source), always("smell")) as story:
        assert "A rose opens" in story.opening
        story.play("smell rose")
    assert story.manager.history[0].chosen == "smell"


def test_the_same_seed_tells_the_same_story(ferry):
    def told(seed):
        with InformStory(ferry, "random", seed=seed) as story:
            return [story.play("wait") for _ in range(12)]

    assert told(1) == told(1) != told(2)


@pytest.mark.parametrize("jump", [["undo"], ["restore"], ["restart", "yes"]])
def test_going_back_keeps_story_and_manager_in_step(ferry, jump):
    with InformStory(ferry, always("read"), lifetime=9) as story:
        for typed in ["save", "north", *jump]:
            story.play(typed)
        assert "LOST" in story.play("read handbill")
    assert [turn.chosen for turn in story.manager.history] == [None, None, "read"]


def test_a_saved_game_and_a_storys_own_files_outlive_the_run(ferry, hall):
    with InformStory(ferry, "none") as story:
        for typed in [*WALKTHROUGH[:-1], "save"]:
            story.play(typed)
    with InformStory(ferry, "none") as story:
        story.play("restore")
        assert "You have won" in story.play(WALKTHROUGH[-1])
    for _ in range(2):
        with InformStory(hall, "none") as story:
            story.play("note")
    assert (hall.parent / "notes.glkdata").read_text() == "xx"
    assert len(list(hall.parent.iterdir())) == 3


def test_text_keys_darkness_and_kinds_with_like_names(hall):
    with InformStory(hall, always("look-closer")) as story:
        assert "A café, Ω." in story.opening
        assert "crack" in story.opening and "moth" not in story.opening
        assert story.play("forge") == "did look\nread"
        story.play("key")
        assert story.play("a") == "Key 97."
        assert "crack" not in story.play("down")
        story.play("up")
        assert "error" not in story.play("search vase") + story.play("x vase")
    turns = story.manager.history
    assert [turn.chosen for turn in turns] == [None, None, None, "look-closer", "look"]
    assert [turn.quest_step for turn in turns[-2:]] == [False, True]


@pytest.mark.parametrize(("typed", "cause"), [("spin", "within 1 s"), ("crash", "out of range")])
def test_a_story_that_hangs_or_crashes_is_stopped(hall, typed, cause):
    story = InformStory(hall, "none", timeout=1)
    assert len(interpreters()) == 1
    with pytest.raises(InputError, match=cause):
        story.play(typed)
    assert story.over and not interpreters()


def test_the_interpreter_ends_when_its_manager_is_killed(hall, tmp_path):
    script = (
        "import sys; from playsense.bridges.inform import InformStory\n"
        "story = InformStory(sys.argv[1], 'none'); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script, hall], env=environment, **pipes) as parent:
        parent.stdout.readline()
        (glulxe,) = interpreters(parent.pid)
        parent.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 10
    while glulxe.is_running() and glulxe.status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_with_no_manager_the_story_plays_as_written(program, ferry):
    typed = "\n".join([*WALKTHROUGH, "quit", "", ""])
    screen = {"TERM": "vt100", "LINES": "100", "COLUMNS": "100"}
    done = subprocess.run(
        [program("glulxe"), ferry],
        input=typed,
        env=screen,
        capture_output=True,
        text=True,
        timeout=20,
    )
    assert "You have won" in done.stdout and "You notice" not in done.stdout
    assert len(list(ferry.parent.iterdir())) == 2


def test_what_cannot_be_managed_is_refused_with_the_cause(compile_story, ferry, monkeypatch):
    plain = 'Include "Parser"; Include "VerbLib"; [ Initialise; ]; Include "Grammar";'
    ferry.with_name("cut.ulx").write_bytes(b"Glul" + ferry.read_bytes()[40:])
    for path, cause in [
        (ferry.with_name("absent.ulx"), "Cannot read"),
        (CLIENT / "ferry.inf", "inform6 -G"),
        (ferry.with_name("cut.ulx"), "cut.ulx stopped"),
        (compile_story(plain), "without playsense.h"),
        (compile_story(TEST_STORY.replace("'moth', offers Looking", "'moth'")), "offers look\\."),
        (compile_story(TEST_STORY.replace("look-closer", "look closer")), "one word"),
    ]:
        with pytest.raises(InputError, match=cause):
            InformStory(path)
    assert not interpreters()
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    with pytest.raises(PlaysenseError, match="apt-get install glulxe"):
        InformStory(ferry)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["offer a:1:0"], "not said hello"),
        (["hello 2 a:1 b:1"], "protocol 2"),
        (["hello 1 a:1"], "2 to 50"),
        (["hello 1 a:1 b:1", "offer c:1:0"], "no kind 'c'"),
        (["hello 1 a:1 b:1", "offer a"], "KIND:COUNT:RESTED"),
        (["hello 1 a:1 b:1", "did a"], "No turn"),
        (["hello 1 a:1 b:1", "offer a:1:0", "did b"], "not offered"),
        (["hello 1 a:1 b:1", "offer", "did - loudly"], "not in the protocol"),
    ],
)
def test_a_breach_of_the_protocol_is_named(lines, cause):
    conversation = Conversation("none", lifetime=1, seed=1)
    for line in lines[:-1]:
        conversation.answer(line)
    with pytest.raises(InputError, match=cause):
        conversation.answer(lines[-1])


def test_the_command_plays_a_compiled_story(cli, ferry):
    typed = "\n".join(["x heron", "learned", *WALKTHROUGH])
    shown = cli("story", ferry, "--seed", 1, input=typed).stdout
    assert "You have won" in shown and "You notice" in shown
    assert "turns played: 1)" in shown and "turns played: 7)" in shown
    assert "inform6 -G" in cli("story", CLIENT / "ferry.inf", code=1).stderr


def test_a_named_players_taste_is_kept(cli, ferry, tmp_path):
    options = ["--as", "p1", "--database", tmp_path / "profiles.db"]
    cli("story", ferry, *options, input="talk to mender\n" * 15)
    learned = cli("story", ferry, *options, input="").stdout.split("turns played: 0)")[1]
    assert learned.split()[0] == "talk"
