import numpy as np
import pytest

from playsense import InputError
from playsense.story import MANAGERS, Manager, Player, load_world, simulate
from playsense.story.managers import Strategy
from playsense.story.players import ExplorationFocused, GoalFocused, NoveltyFocused

TOWN, STATION = load_world("town"), load_world("station")


@pytest.mark.parametrize("world", [TOWN, STATION], ids=["town", "station"])
@pytest.mark.parametrize("player", [ExplorationFocused, GoalFocused, NoveltyFocused])
@pytest.mark.parametrize("manager", [n for n, m in MANAGERS.items() if isinstance(m, Strategy)])
def test_a_compiled_run_equals_the_same_run_through_story(world, player, manager):
    class InPython(player):
        def choose(self, story, preferences):
            return super().choose(story, preferences)

    options = {
        "preferences": dict(zip(world.kinds, range(1, 9), strict=False)),
        "shifts": {40: {world.kinds[0]: 1, world.kinds[-1]: 3}},
        "turns": 150,
        "lifetime": 2,
        "model_from": 10,
        "seed": 5,
    }
    quick, slow = (simulate(world, each, manager, **options) for each in (player, InPython))
    for field in ("models", "added", "used", "lengths"):
        np.testing.assert_array_equal(getattr(quick, field), getattr(slow, field))


def test_later_trials_start_afresh_and_differ():
    options = {"preferences": {"eat": 5, "talk": 1}, "turns": 5, "trials": 400, "seed": 1}
    trials = simulate(TOWN, "exploration", "ucb1", **options)
    assert (trials.models[:, 0] == 0.2).all()
    assert trials.used.sum(axis=1).max() <= 2  # each arm comes once, and only two are liked
    assert len(np.unique(trials.models[:, -1], axis=0)) > 5


def test_the_player_shifts_on_the_given_turn():
    trials = simulate(
        TOWN, "goal", "one_of_each", preferences={"eat": 1}, shifts={30: {"read": 2}}, turns=50
    )
    assert trials.models[0, -1] * 55 == pytest.approx([1, 1, 1, 21, 31])


def test_a_trial_that_is_won_keeps_its_last_model():
    class Hasty(Player):
        def choose(self, story, preferences):
            return story.quest_step

    trials = simulate(STATION, Hasty, "random", preferences={"play": 1}, trials=2, seed=1)
    assert trials.lengths.tolist() == [17, 17]
    assert (trials.models[:, 17:] == trials.models[0, 17]).all()
    assert trials.added.sum() == 34


def test_each_trial_gets_a_new_plug_in_with_its_own_seed():
    seeds = []

    class Noting(Manager):
        def __init__(self, kinds, seed):
            seeds.append(seed)

        def choose(self, offer):
            return None

    for _ in range(2):
        simulate(TOWN, "goal", Noting, preferences={"eat": 1}, turns=1, trials=3, seed=1)
    assert seeds[:3] == seeds[3:]
    assert len(set(seeds)) == 3


class Cheat(Player):
    def choose(self, story, preferences):
        return "win"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"player": Cheat}, "Cheat.choose returned 'win'"),
        ({"player": "killer"}, "Choose from exploration, goal, novelty"),
        ({"preferences": {"eats": 1}}, "did you mean 'eat'"),
        ({"preferences": {"eat": 0}}, "sum above 0"),
        ({"preferences": {"eat": float("nan")}}, "from 0 up"),
        ({"preferences": [1, 2, 3, 4, 5]}, "map kinds to numbers"),
        ({"shifts": {100: {"eat": 1}}}, "from 0 to 99"),
        ({"trials": 10**8}, "at most"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        simulate(TOWN, **{"player": "goal", "preferences": {"eat": 1}, **options})
