import pytest

from playsense.story import Manager, Story, load_world
from playsense.story.interpreter import Effect, Interpreter
from playsense.story.narrator import Narrator

TOWN, STATION = load_world("town"), load_world("station")


class Sights(Manager):
    def choose(self, offer):
        return self.kinds[0]


def playing(*typed, world=TOWN, manager=Sights):
    interpreter = Interpreter(Story(world, manager, seed=1))
    for line in typed:
        interpreter.answer(line)
    return interpreter


@pytest.mark.parametrize("typed", ["look", "l", " LOOK around. ", "x", "examine", "look at"])
def test_a_bare_look_shows_the_room_and_takes_no_distraction(typed):
    interpreter = playing()
    assert any(command.kind == "look" for command in interpreter.story.commands)
    assert interpreter.answer(typed).effect is Effect.ROOM
    assert interpreter.story.manager.history == []


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("help", "take no turn"),
        ("i", "You carry: nothing."),
        ("x guard", "helmet is a size too large"),
        ("look at the clown", "You could 'ask clown about juggling' or"),
        ("examine door", "The door is locked."),
        ("x dragon", "nothing like that"),
        ("hint", "Try 'go south'."),
        ("undo", "nothing to undo"),
        ("xyzzy", "Type 'help'"),
    ],
)
def test_free_commands_answer_and_take_no_turn(typed, reply):
    interpreter = playing()
    assert reply in interpreter.answer(typed).text
    assert interpreter.story.manager.history == []


def test_looking_at_a_sight_is_a_turn():
    assert playing("e", "x advertisement").story.manager.history[-1].chosen == "look"


@pytest.mark.parametrize("manager", ["taste", "hybrid", "one_of_each"])
def test_undo_takes_back_turns_and_a_restart(manager):
    interpreter = playing("take key", "n", "restart", "hint", manager=manager)
    story, places = interpreter.story, []
    for _ in range(4):
        places.append((story.room, story.carrying))
        interpreter.answer("undo")
        assert story.commands
    start = ("North Road", ())
    assert places == [start, ("Forest", ("key",)), ("North Road", ("key",)), start]
    assert interpreter.answer("take key").effect is Effect.TURN


def test_a_won_story_waits_until_it_is_restarted():
    interpreter = playing(world=STATION)
    while not interpreter.story.over:
        interpreter.answer(interpreter.story.quest_step.text)
    assert "You have won" in interpreter.answer("down").text
    interpreter.answer("restart")
    assert (interpreter.story.over, interpreter.story.room) == (False, "Hub")
    interpreter.answer("undo")
    assert interpreter.story.over


def test_a_talker_hears_several_lines():
    interpreter = playing("south", world=STATION)
    assert len({interpreter.answer("ask cook about dinner").text for _ in range(8)}) == 8


def test_the_prose_names_everything_that_is_here():
    narrator = Narrator(Story(TOWN, Sights, seed=1), width=1000)
    sight = next(command.target for command in narrator.story.commands if command.distraction)
    assert f"You can see the {sight}, the guard, the clown and the key." in narrator.opening()
