"""The arena for Gymnasium: one agent against any of our opponents, or many against each other.

Importing this module registers "playsense/Arena-v0".
"""

import numbers
from typing import TYPE_CHECKING, Any

import numpy as np

from playsense.bridges import episodes
from playsense.bridges.episodes import Observations
from playsense.bridges.sides import contender
from playsense.errors import InputError, import_extra
from playsense.fighting.game import FightingGame
from playsense.games.arena.arena import Arena, Round
from playsense.games.arena.records import SIGHT_DELAY

if TYPE_CHECKING:
    import gymnasium
else:
    gymnasium = import_extra("gymnasium", "pettingzoo")

_MOST_ENVS = 2**16


class ArenaEnv(gymnasium.Env[Observations, Any]):
    """One round an episode, and one frame a step.

    The opponent remembers the agent from episode to episode, until `reset` is given a seed.

    Args:
        opponent: An opponent such as "even", or a bot such as "rush" or "hard".
        side: The agent's: 0 for player 1, and 1 for player 2.
        target, simulations: As for `Opponent`.
        delay: How many frames old the agent's observations are. The opponent's are always 14.
        terms: The arena's `characters`, `p1`, `p2`, `hp`, `seconds` and `rules`.
    """

    metadata = episodes.METADATA
    __copy__ = episodes.independent_copy

    def __init__(
        self,
        opponent: str = "even",
        *,
        side: int = 0,
        target: float | None = None,
        simulations: int | None = None,
        delay: int = SIGHT_DELAY,
        render_mode: str | None = None,
        **terms: Any,
    ) -> None:
        if side not in (0, 1):
            raise InputError(f"side is 0 or 1, not {side!r}.")
        self.render_mode = episodes.checked_render_mode(render_mode)
        self.observation_space = episodes.observation_space()
        self.action_space = episodes.action_space()
        self._arena, self._side = FightingGame(**terms), int(side)
        self._episodes = episodes.Episodes(self._arena, 1, delay)
        self._name, self._options = opponent, {"target": target, "simulations": simulations}
        self._take_side = contender(self._arena, opponent, None, **self._options)
        self._round: Round | None = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Observations, Any]:
        super().reset(seed=seed)
        if seed is not None:
            self._take_side = contender(self._arena, self._name, seed, **self._options)
        self._opponent = self._take_side(1 - self._side)
        self._round, self._seat = Round(self._arena), self._opponent.new_seat()
        return self._episodes.reset()[self._side], {}

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        current, side = self._round, self._side
        if current is None or current.over:
            raise InputError("No round is under way. Call reset().")
        own, theirs = episodes.keys_of(side, action), current.ask(self._seat, 1 - side)
        keys = (theirs, own) if side else (own, theirs)
        frame, observations = current.step(*keys), self._episodes.step_one(*keys)
        info = self._outcome(current) if frame.over else {}
        return observations[side], self._episodes.rewards.item(side), frame.over, False, info

    def _outcome(self, played: Round) -> dict[str, Any]:
        """Only the even opponent's effort rates the agent without a search of the agent's moves."""
        self._opponent.end_round(played.frame.health, len(played.key_log))
        report = self._opponent.finish()
        rated = {"hva": report.hva, "elo": report.rating.elo}
        return {"result": report.result} | (rated if self._name.strip().lower() == "even" else {})

    def render(self) -> Any:
        return self._episodes.picture(0) if self.render_mode else None


class ArenaVectorEnv(gymnasium.vector.VectorEnv[Observations, Any, Any]):
    """Self-play in `num_envs` / 2 rounds at once: rows 0 and 1 fight each other, and so on.

    A round that has ended restarts on the next step, which ignores its actions.
    """

    metadata = episodes.METADATA | {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}
    __copy__ = episodes.independent_copy

    def __init__(
        self,
        num_envs: int,
        *,
        delay: int = SIGHT_DELAY,
        render_mode: str | None = None,
        **terms: Any,
    ) -> None:
        if not (
            isinstance(num_envs, int | numbers.Integral) and num_envs in range(2, _MOST_ENVS + 1, 2)
        ):
            raise InputError(f"num_envs must be even, from 2 to {_MOST_ENVS:,}, not {num_envs!r}.")
        self.num_envs, self.render_mode = int(num_envs), episodes.checked_render_mode(render_mode)
        self.single_observation_space = episodes.observation_space()
        self.single_action_space = episodes.action_space()
        batched = gymnasium.vector.utils.batch_space
        self.observation_space = batched(self.single_observation_space, self.num_envs)
        self.action_space = batched(self.single_action_space, self.num_envs)
        self._episodes = episodes.Episodes(Arena(**terms), self.num_envs // 2, delay)
        self._sides = np.arange(self.num_envs) % 2
        self._episodes.reset()

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Observations, Any]:
        """The rules have no luck in them, so `seed` changes nothing in the rounds."""
        if options:
            raise InputError(f"reset takes no options here, and restarts every round: {options!r}.")
        super().reset(seed=seed)
        return self._episodes.reset(), {}

    def step(self, actions: Any) -> tuple[Observations, Any, Any, Any, dict[str, Any]]:
        actions, last = np.asarray(actions), episodes.ACTION_COUNT - 1
        well_formed = actions.shape == self._sides.shape and actions.dtype.kind in "iu"
        if not (well_formed and actions.min() >= 0 and actions.max() <= last):
            raise InputError(f"The actions must be {self.num_envs} whole numbers from 0 to {last}.")
        observations = self._episodes.step(episodes.KEYS[self._sides, actions])
        over = self._episodes.over
        return observations, self._episodes.rewards.copy(), over.copy(), np.zeros_like(over), {}

    def render(self) -> Any:
        if not self.render_mode:
            return None
        return tuple(self._episodes.picture(row // 2) for row in range(self.num_envs))


gymnasium.register("playsense/Arena-v0", f"{__name__}:ArenaEnv")
