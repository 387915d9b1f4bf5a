"""Steps a second in the arena's environments, beside some that ship with the libraries.

Times are processor time, the best of three runs, with actions drawn beforehand and resets included.
A step of the vector environment is counted once for each round, though it serves two agents.
"""

import time

import gymnasium
import numpy as np
import pettingzoo

from playsense.bridges.gymnasium import ArenaVectorEnv
from playsense.bridges.pettingzoo import arena


def best_rate(run, steps):
    times = []
    for _ in range(3):
        started = time.process_time()
        run()
        times.append(time.process_time() - started)
    return steps / min(times)


def draw(space, *shape):
    return np.random.default_rng(1).integers(space.n, size=shape)


def parallel(env, steps):
    agents = env.possible_agents
    drawn = draw(env.action_space(agents[0]), steps, len(agents)).tolist()
    actions = [dict(zip(agents, row, strict=True)) for row in drawn]

    def run():
        env.reset(seed=1)
        for action in actions:
            env.step(action)
            if not env.agents:
                env.reset()

    return best_rate(run, steps)


def single(env, steps):
    actions = draw(env.action_space, steps).tolist()

    def run():
        env.reset(seed=1)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return best_rate(run, steps)


def vector(env, games, steps):
    actions = draw(env.single_action_space, steps, env.num_envs)

    def run():
        env.reset(seed=1)
        for row in actions:
            env.step(row)

    return best_rate(run, steps * games)


def show(label, rate):
    print(f"{label:52}{rate:12,.0f} steps a second", flush=True)


def main():
    show("PettingZoo: the arena", parallel(arena(), 30_000))
    simplest = pettingzoo.make("parallel", "classic/rps-v2")
    show("PettingZoo: its rock-paper-scissors", parallel(simplest, 5000))
    for opponent, steps, options in (
        ("random", 20_000, {}),
        ("rush", 20_000, {}),
        ("even", 7200, {"simulations": 100}),
        ("even", 7200, {}),
    ):
        env = gymnasium.make("playsense/Arena-v0", opponent=opponent, **options)
        show(f"Gymnasium: against {opponent} {options or ''}", single(env, steps))
    show("Gymnasium: its CartPole", single(gymnasium.make("CartPole-v1"), 20_000))
    for rounds in 8, 128, 1280:
        rate = vector(ArenaVectorEnv(2 * rounds), rounds, min(4000, 1_000_000 // rounds))
        show(f"Vector: {rounds:,} rounds", rate)


if __name__ == "__main__":
    main()
