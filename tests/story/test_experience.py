from collections import Counter

import pytest

from playsense import InputError
from playsense.story import MANAGERS, ExperienceManager, Manager, Offer

KINDS = ["fight", "trade", "sing"]
OFFER = Offer({"fight": 2, "trade": 1})


class Scripted(Manager):
    def __init__(self, *answers):
        self.answers, self.seen = iter(answers), []

    def choose(self, offer):
        return next(self.answers, None)

    def observe(self, turn):
        self.seen.append(turn)


def run(name, likes, turns=300):
    """Count what is added for a player who takes one kind whenever it is there."""
    manager, added = ExperienceManager(KINDS, name, seed=1), Counter()
    for _ in range(turns):
        added.update(manager.begin(OFFER))
        if likes in manager.distractions:
            manager.end(likes, distraction=True)
        else:
            manager.end(likes if likes in OFFER.kinds else None)
    return added


def test_the_baselines_ignore_the_player():
    assert run("none", "sing") == {}
    assert run("one_of_each", "sing") == dict.fromkeys(KINDS, 300)
    assert run("Provide-Missing", "fight") == {"sing": 300}
    assert all(75 < count < 125 for count in run("random", "sing").values())


@pytest.mark.parametrize(
    "name", [name for name in MANAGERS if name.startswith(("epsilon", "ucb", "thompson"))]
)
def test_a_bandit_adds_one_a_turn_and_mostly_what_is_used(name):
    added = run(name, "trade")
    assert added.total() == 300
    assert added["trade"] > 240


def test_the_hybrid_adds_only_what_the_room_lacks():
    assert run("hybrid", "trade").total() < 15
    added = run("hybrid", "sing")
    assert set(added) == {"sing"}
    assert added["sing"] > 280


@pytest.mark.parametrize(
    ("actions", "lasts"),
    [
        ([{}, {}, {}], 3),
        ([{}, {"moved": True}], 2),
        ([{"chosen": "sing", "distraction": True}], 1),
    ],
)
def test_a_distraction_goes_when_out_of_time_left_behind_or_used(actions, lasts):
    manager = ExperienceManager(KINDS, Scripted("sing", "sing"), lifetime=3)
    added, removed = [], []
    for action in actions:
        added.append(manager.begin(OFFER))
        removed.append(manager.end(**{"chosen": None, **action}))
    assert added == removed[::-1] == [("sing",)] + [()] * (lasts - 1)


def test_the_history_holds_each_turn_and_the_plug_in_sees_it():
    plugin = Scripted(["sing", "fight"])
    manager = ExperienceManager(KINDS, plugin)
    manager.begin(OFFER)
    manager.end("trade", target="pedlar", quest_step=True)
    [turn] = manager.history
    assert plugin.seen == [turn]
    assert (turn.offered, turn.added) == (("fight", "trade", "sing"), ("fight", "sing"))
    assert (turn.chosen, turn.target, turn.quest_step) == ("trade", "pedlar", True)
    assert not turn.used_distraction


def test_the_model_counts_actions_from_the_given_turn():
    manager = ExperienceManager(KINDS, "none", model_from=2, earlier_actions={"sing": 4})
    for chosen in ["fight", "fight", "trade", None, "trade", "fight"]:
        manager.begin(OFFER)
        manager.end(chosen)
    assert manager.model() == {"fight": 0.2, "trade": 0.3, "sing": 0.5}


def test_a_plug_in_can_keep_its_own_model():
    class Sure(Scripted):
        def model(self):
            return {"sing": 3, "trade": 1}

    assert ExperienceManager(KINDS, Sure()).model() == {"fight": 0, "trade": 0.25, "sing": 0.75}


def test_mistakes_in_a_turn_are_refused_and_change_nothing():
    manager = ExperienceManager(KINDS, Scripted(["sing", "dance"], None))
    with pytest.raises(InputError, match="No turn has begun"):
        manager.end(None)
    with pytest.raises(InputError, match="no kind 'dance'"):
        manager.begin(Offer({"dance": 1}))
    with pytest.raises(InputError, match=r"Scripted\.choose returned 'dance'"):
        manager.begin(OFFER)
    assert manager.begin(OFFER) == ()
    with pytest.raises(InputError, match="begun already"):
        manager.begin(OFFER)
    with pytest.raises(InputError, match="'sing' was not offered by the world"):
        manager.end("sing")
    with pytest.raises(InputError, match="'fight' was not offered by a distraction"):
        manager.end("fight", distraction=True)
    assert manager.history == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"manager": "os:system"}, "no manager 'os:system'. Choose from none, random"),
        ({"manager": dict}, "subclass of Manager"),
        ({"kinds": ["a", "a"]}, "each once"),
        ({"lifetime": 0}, "lifetime must be a whole number"),
        ({"earlier_actions": {"sing": -1}}, "from 0 up"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        ExperienceManager(**{"kinds": KINDS, **options})
