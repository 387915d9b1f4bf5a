import pytest

from playsense import InputError, Taste
from playsense.story import ExperienceManager, Offer, Story, new_player
from playsense.story.managers import TasteManager
from playsense.story.narrator import Narrator


def test_the_default_manager_furnishes_notices_a_shift_and_refurnishes():
    story = Story("town", seed=1)
    player = new_player("goal", story.world.kinds, seed=1)
    for favourite in ("read", "eat"):
        likes = dict.fromkeys(story.world.kinds, 1) | {favourite: 11}
        for _ in range(120):
            story.play(player.choose(story, likes))
        assert all(favourite in turn.offered for turn in story.manager.history[-60:])
    assert sum("read" in turn.offered for turn in story.manager.history[-60:]) < 20
    assert "your taste shifted: from read to" in Narrator(story).answer("learned")


def test_it_goes_on_from_a_saved_taste_in_a_world_that_gives_only_counts():
    kinds, taste = ("fight", "trade", "sing"), Taste(seed=1, budget=0)
    taste.observe_many([(["fight", "sing"], "sing")] * 30)
    manager = ExperienceManager(kinds, TasteManager(kinds, 1, Taste.from_json(taste.to_json())))
    assert manager.begin(Offer({"fight": 2})) == ("sing",)
    assert manager.end("sing", distraction=True) == ("sing",)


def test_a_kind_that_the_world_has_dropped_is_neither_added_nor_modelled():
    taste = Taste(["juggle"], seed=1)
    taste.observe_many([(["look", "swim"], "swim")] * 30)
    story = Story("town", TasteManager((), 1, taste), seed=1)
    player = new_player("goal", story.world.kinds, seed=1)
    for _ in range(60):
        story.play(player.choose(story, {"eat": 1}))
    model = story.manager.model()
    assert tuple(model) == story.world.kinds
    assert max(model, key=model.get) == "eat"


def test_the_rest_of_a_kind_that_is_not_on_offer_is_ignored_and_a_bad_one_refused():
    manager = ExperienceManager(["fight", "sing"], TasteManager((), 1, Taste(budget=0)))
    with pytest.raises(InputError, match="'fight' needs a number from 0 up"):
        manager.begin(Offer({"fight": 1}, rested={"fight": -4}))
    manager.begin(Offer({"fight": 1, "sing": 0}, rested={"fight": 20, "sing": 20}))
    manager.end("fight")
    assert manager.history[-1].fresh == ("fight",)
