from playsense import Taste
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
