import copy
import pickle
import re
import shutil
import subprocess
import sys

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

from playsense.bridges.episodes import KEYS, OBSERVATION
from playsense.bridges.gymnasium import ArenaEnv, ArenaVectorEnv
from playsense.bridges.pettingzoo import arena
from playsense.errors import InputError
from playsense.games.arena.arena import Arena, Round
from playsense.games.arena.characters import BUILT_IN
from playsense.matches.session import STYLES

WAIT, FORWARD, DOWN, DOWN_FORWARD, A = 4, 5, 1, 2, 9


def named(observation):
    return observation.view(OBSERVATION)[0]


def pushy_actions(seed, *shape):
    """Random actions that lean forward, so that blows land."""
    random = np.random.default_rng(seed)
    return np.where(random.random(shape) < 0.7, FORWARD, random.integers(36, size=shape))


@pytest.mark.filterwarnings("error", "ignore:We recommend agents to be named")
def test_pettingzoo_checks():
    parallel_api_test(arena(seconds=5), num_cycles=400)
    parallel_seed_test(arena)
    if hasattr(pettingzoo, "make"):
        assert pettingzoo.make("parallel", "playsense/Arena-v0").possible_agents == ["p1", "p2"]
    api_test(parallel_to_aec(arena(seconds=2)), num_cycles=150)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("opponent", ["even", "rosas", "hard", "random"])
def test_gymnasium_checks(opponent):
    check_env(gymnasium.make("playsense/Arena-v0", opponent=opponent).unwrapped)


@pytest.mark.parametrize("delay", [0, 5, 14])
def test_observes_the_delayed_round_and_earns_the_lead(delay):
    env, truth = arena(delay=delay, hp=100), Round(Arena(hp=100))
    env.reset()
    frames, earned = [truth.frame] * (delay + 1), 0.0
    for first, second in pushy_actions(1, 3600, 2):
        observations, rewards, over, cut, _ = env.step({"p1": first, "p2": second})
        frames.append(truth.step(KEYS[0, first], KEYS[1, second]))
        seen, shown = frames[-1 - delay], named(observations["p2"])
        assert (shown["own"]["action"].argmax(), shown["other"]["action"].argmax()) == (
            seen.p2.action,
            seen.p1.action,
        )
        assert round(100 * shown["other"]["hp"]) == seen.health[0]
        assert shown["control"] == truth.control(1)
        assert env.observation_space("p1").contains(observations["p1"])
        assert (rewards["p2"], over["p1"], cut["p1"]) == (-rewards["p1"], truth.over, False)
        earned += rewards["p1"]
        if truth.over:
            break
    assert not env.agents
    assert earned == pytest.approx(np.subtract(*truth.frame.health) / 100)
    assert earned != 0


def test_both_sides_see_the_same_world(tmp_path):
    motions = shutil.copytree(BUILT_IN / "KESTREL", tmp_path / "KESTREL") / "Motion.csv"
    motions.write_text(
        re.sub(r"(?m)^(STAND_D_DF_FA(,[^,]*){18}),-\d+", r"\1,0", motions.read_text())
    )
    env = arena(characters=tmp_path, delay=0)  # with a fireball that costs no energy
    env.reset()
    fireball, shots = [DOWN, DOWN_FORWARD, FORWARD + A], 0
    for action in [WAIT] * 30 + fireball + [WAIT] * 30:
        observations = env.step({"p1": action, "p2": action})[0]
        np.testing.assert_allclose(observations["p1"], observations["p2"], atol=0.01)
        shots += named(observations["p2"])["own"]["shots"]["speed"][0] > 0
    assert shots


def test_the_three_environments_are_one_game():
    actions = pushy_actions(2, 300, 4)
    actions[:, 2] = WAIT  # as the bot "idle" does
    vector, parallel = ArenaVectorEnv(4, seconds=5), arena(seconds=5)
    single = ArenaEnv("idle", side=1, seconds=5)
    start = vector.reset(seed=1)[0]
    np.testing.assert_array_equal(start[1], parallel.reset()[0]["p2"])
    np.testing.assert_array_equal(start[3], single.reset()[0])
    for row in actions:
        batch = vector.step(row)
        both, alone = parallel.step({"p1": row[0], "p2": row[1]}), single.step(row[3])
        for part in range(4):
            np.testing.assert_array_equal(batch[part][:2], list(both[part].values()))
            np.testing.assert_array_equal(batch[part][3], alone[part])
    assert batch[2].all()
    again, rewards, over, _, _ = vector.step(actions[0])
    np.testing.assert_array_equal(again, start)
    assert not rewards.any() and not over.any()


def test_vector_rounds_restart_apart_and_suit_gymnasiums_wrappers():
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(ArenaVectorEnv(8, hp=30))
    env.reset(seed=1)
    lengths = set()
    for row in pushy_actions(3, 1500, 8):
        observations, _, over, _, info = env.step(row)
        if over.any():
            lengths |= set(info["episode"]["l"][over])
            assert info["episode"]["r"][over].sum() == pytest.approx(0)
    assert env.observation_space.contains(observations)
    assert len(lengths) > 4


def test_runs_in_gymnasiums_worker_processes():
    script = """
import gymnasium, playsense.bridges.gymnasium
envs = gymnasium.make_vec("playsense/Arena-v0", 2, vectorization_mode="async", seconds=1)
envs.reset(seed=1)
print([envs.step([4, 4])[2].sum() for _ in range(60)][-1])
envs.close()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=200)
    assert done.stdout.strip() == b"2", done.stderr


def play_episode(env, seed=None):
    env.reset(seed=seed)
    earned = 0.0
    for action in pushy_actions(4, 3600):
        _, reward, over, _, info = env.step(action)
        earned += reward
        if over:
            return earned, info
    raise AssertionError("The round never ended.")


def test_a_seed_repeats_a_run_of_episodes_and_the_opponent_remembers():
    env = ArenaEnv("even", seconds=5, simulations=100)
    runs = [[play_episode(env, seed), play_episode(env)] for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
    assert runs[0][0] != runs[0][1]
    assert set(runs[0][0][1]) == {"result", "hva", "elo"}


def test_the_even_opponent_holds_back_where_the_strongest_does_not():
    assert abs(play_episode(ArenaEnv("even"), 1)[0]) < 0.15
    earned, info = play_episode(ArenaEnv("strongest", side=1), 1)
    assert (earned < -0.4, info) == (True, {"result": 0.0})


def pickled(env):
    return pickle.loads(pickle.dumps(env))


def going_on(env, actions):
    """Everything that an environment gives, across the ends of rounds."""
    given = []
    for action in actions:
        if isinstance(env, ArenaVectorEnv):
            given.append(env.step([action, FORWARD]))
        elif isinstance(env, pettingzoo.ParallelEnv):
            given.append(env.step({"p1": action, "p2": FORWARD}) if env.agents else env.reset())
        else:
            given.append(env.step(action))
            if given[-1][2]:
                given.append(env.reset())
    return given


def against(opponent):
    return pytest.param(
        lambda **terms: gymnasium.make("playsense/Arena-v0", opponent=opponent, **terms),
        id=opponent,
    )


@pytest.mark.parametrize(
    "make",
    [
        arena,
        lambda **terms: ArenaVectorEnv(2, **terms),
        *map(against, [*STYLES, "rush~0.3", "idle", "easy", "uct:30", "tapper", "clumsy"]),
        *map(against, ["mixed:1", "mixed:2", "mixed:3", "mixed:4"]),
    ],
)
def test_a_copy_goes_on_exactly_as_the_original(make):
    env, actions = make(seconds=3), pushy_actions(5, 650)
    env.reset(seed=1)
    going_on(env, actions[:250])
    copies = [copy.deepcopy(env), pickled(env), copy.copy(getattr(env, "unwrapped", env))]
    expected = going_on(env, actions[250:])
    for other in copies:
        np.testing.assert_equal(going_on(other, actions[250:]), expected)


def test_a_pickled_environment_goes_on_in_another_process():
    env = ArenaEnv("even", seconds=3)
    env.reset(seed=1)
    going_on(env, pushy_actions(6, 100))
    script = """
import pickle, sys
env = pickle.load(sys.stdin.buffer)
pickle.dump([env.step(5) for _ in range(80)], sys.stdout.buffer)
"""
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, input=pickle.dumps(env), capture_output=True, timeout=200)
    assert done.returncode == 0, done.stderr
    np.testing.assert_equal(pickle.loads(done.stdout), [env.step(5) for _ in range(80)])


def test_renders():
    env = arena(render_mode="rgb_array")
    env.reset()
    before = env.render()
    for _ in range(40):
        env.step({"p1": FORWARD, "p2": WAIT})
    assert before.shape == (340, 480, 3)
    assert (before != env.render()).any()
    assert len(ArenaVectorEnv(2, render_mode="rgb_array").render()) == 2


@pytest.mark.parametrize("action", [-1, 36, 1.5, "4", None, [1, 2], 2**70])
def test_refuses_a_bad_action(action):
    parallel, single, vector = arena(), ArenaEnv("idle"), ArenaVectorEnv(2)
    for env, given in (parallel, {"p1": 0, "p2": action}), (single, action), (vector, [action] * 2):
        env.reset()
        with pytest.raises(InputError, match="from 0 to 35"):
            env.step(given)


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: arena(delay=15), "delay"),
        (lambda: arena(rounds=3), "one round"),
        (lambda: arena(render_mode="human"), "rgb_array"),
        (lambda: arena().step({}), "reset"),
        (lambda: ArenaEnv("idle").step(0), "reset"),
        (lambda: ArenaEnv("nobody"), "no bot"),
        (lambda: ArenaEnv(side=2), "side"),
        (lambda: ArenaVectorEnv(3), "even"),
    ],
)
def test_refuses_bad_use(make, complaint):
    with pytest.raises(InputError, match=complaint):
        make()
