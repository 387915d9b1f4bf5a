from collections import Counter

import pytest

from playsense.story import Story, new_player

LIKES = {"look": 0.1, "talk": 0.2, "touch": 0.3, "read": 0.4, "eat": 0.0}


def choices(player, *typed, preferences=LIKES, draws=6000):
    """How often each command is chosen after `typed`, which leads from the town's start."""
    story = Story("town", "none")
    for line in typed:
        story.play(line)
    simulated = new_player(player, story.world.kinds, seed=1)
    counts = Counter(simulated.choose(story, preferences).text for _ in range(draws))
    return {text: count / draws for text, count in counts.items()}


def expect(talk, key, wander, quest=0.0):
    topics = ["guard about the gate", "clown about juggling", "clown about the circus"]
    shares = {f"ask {topic}": share for topic, share in zip(topics, talk, strict=False)}
    shares |= {"take key": key, **{f"go {way}": wander / 3 for way in ["north", "south", "east"]}}
    shares["go south"] += quest
    return pytest.approx(shares, abs=0.02)


def test_the_goal_player_falls_back_when_the_wanted_kind_is_absent():
    assert choices("goal") == expect([0.2 / 3] * 3, key=0.3, wander=0.25, quest=0.25)


def test_the_exploration_player_settles_for_what_is_there():
    assert choices("exploration") == expect([0.9 * 0.4 / 3] * 3, key=0.9 * 0.6, wander=0.1)


def test_the_exploration_player_leaves_when_it_likes_nothing_here():
    assert set(choices("exploration", preferences={"eat": 1}, draws=100)) == {
        "go north", "go south", "go east",
    }  # fmt: skip


def test_the_novelty_player_adds_as_much_weight_for_novelty():
    assert choices("novelty") == expect([0.7 / 2], key=0.8 / 2, wander=0.125, quest=0.125)


def test_the_novelty_player_avoids_what_it_has_just_used():
    assert "ask guard about the gate" not in choices("novelty", "talk to guard", draws=100)
    # The advertisement's familiarity is 1 + 1/2, so its novelty is 0.4 against the merchant's 1.
    shares = choices("novelty", "east", "look at advertisement", "look at advertisement")
    assert shares["look at advertisement"] == pytest.approx((0.1 + 0.4 / 1.4) / 2, abs=0.02)
