import pytest
from hypothesis import given
from hypothesis import strategies as st

from playsense import InputError
from playsense.story import Manager, Story, load_world

TOWN, STATION = load_world("town"), load_world("station")


def after(*typed, world=TOWN, manager="none", **options):
    story = Story(world, manager, seed=1, **options)
    for line in typed:
        story.play(line)
    return story


def follow_quest(story, turns):
    steps = []
    while len(steps) < turns and not story.over:
        steps.append(story.quest_step.text)
        story.play(story.quest_step)
    return steps


@pytest.mark.parametrize(
    ("way", "room", "counts"),
    [
        ("", "North Road", {"talk": 3, "touch": 1}),
        ("n", "Forest", {}),
        ("s", "Town Square", {}),
        ("e", "Shopping District", {"look": 1, "talk": 1}),
        ("se", "Housing District", {"talk": 2}),
        ("sw", "Side Alley", {}),
        ("swn", "Back Alley", {"talk": 1}),
    ],
)
def test_the_town_offers_what_the_papers_does(way, room, counts):
    story = after(*way, "wait")
    assert (story.room, story.manager.history[-1].offer.counts) == (room, counts)


def test_the_towns_quest_goes_round_the_door_and_never_ends():
    story = after("take key", "try key on door")
    assert follow_quest(story, 13) == [
        "go south", "go east", "ask old lady about her cat",
        "go west", "go west", "go north", "ask vagabond about the cat",
        "go south", "take cat",
        "go east", "go east", "offer cat to old lady", "offer cat to old lady",
    ]  # fmt: skip
    assert not story.over
    assert story.carrying == ("cat", "portrait")
    assert all(turn.quest_step for turn in story.manager.history[2:])


def test_the_first_answer_decides_where_the_cat_is():
    story = after("s", "e", "ask about cat", "w", "n", "ask guard about cat")
    assert follow_quest(story, 7)[-4:] == ["ask vagabond about the cat", "go south", "wait", "wait"]
    assert not story.manager.history[-1].quest_step
    for typed in ["e", "n", "n", "pick up the cat"]:
        story.play(typed)
    assert "cat" in story.carrying


def test_a_door_is_no_exit_until_its_key_is_used():
    story = after()
    assert story.scene().locked == {"west": "door"}
    for typed in ["west", "open door"]:
        with pytest.raises(InputError, match="The door is locked"):
            story.play(typed)
    story = after("take key", "unlock the door with the key", "west")
    assert (story.room, story.carrying, story.scene().locked) == ("Back Alley", (), {})


def test_a_world_that_can_be_won_ends_when_it_is():
    story = after(world=STATION)
    steps = follow_quest(story, 100)
    assert steps[-3:] == ["try passcard on hatch", "go up", "repair beacon"]
    assert story.over
    assert story.scene().commands == ()
    with pytest.raises(InputError, match="over"):
        story.play("down")
    story.play_again()
    assert follow_quest(story, 100) == steps
    assert len(story.manager.history) == 2 * len(steps)


@pytest.mark.parametrize(
    ("typed", "room", "kind"),
    [
        ("  Go NORTH. ", "Forest", None),
        ("walk to the forest", "Forest", None),
        ("5", "Forest", None),
        ("talk to the guard", "North Road", "talk"),
        ("circus", "North Road", "talk"),
        ("pick the key up", "North Road", "touch"),
    ],
)
def test_commands_are_understood_as_people_type_them(typed, room, kind):
    story = after(typed)
    assert (story.room, story.manager.history[0].chosen) == (room, kind)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("talk to clown", "juggling or ask clown about the circus"),
        ("up", "cannot do that"),
        ("0", "from 1 to 8"),
        ("the", "Type a command"),
        ("9" * 5000, "at most 500"),
        (TOWN.commands[-1], "not one of this turn's commands"),
        (None, "not one of this turn's commands"),
    ],
)
def test_what_is_not_understood_takes_no_turn(typed, message):
    story = after()
    with pytest.raises(InputError, match=message):
        story.play(typed)
    assert story.manager.history == []


@given(st.sampled_from([TOWN, STATION]), st.lists(st.integers(0, 99), max_size=60), st.integers(0))
def test_every_command_on_the_menu_can_be_typed(world, picks, seed):
    story = Story(world, "one_of_each", seed=seed)
    for pick in picks:
        if not story.over:
            command = story.commands[pick % len(story.commands)]
            story.play(command.text.upper())
            turn = story.manager.history[-1]
            assert (turn.chosen, turn.target) == (command.kind, command.target)


def test_a_distraction_is_the_same_thing_for_its_lifetime():
    class Bookish(Manager):
        def choose(self, offer):
            return "read"

    story, things = after(manager=Bookish, lifetime=3), []
    for _ in range(30):
        things += [command.target for command in story.commands if command.distraction]
        story.play("wait")
    assert things[0::3] == things[1::3] == things[2::3]
    assert len(set(things)) > 5


def test_a_used_thing_is_not_fresh_for_ten_turns():
    story = after("e", "look at advertisement", *["wait"] * 11)
    fresh = [turn.fresh for turn in story.manager.history[1:]]
    assert fresh == [("look", "talk"), *[("talk",)] * 10, ("look", "talk")]
