"""The arena as a PettingZoo parallel environment, which importing registers as
"playsense/Arena-v0"."""

from typing import Any

from playsense.bridges import episodes
from playsense.errors import InputError, import_extra
from playsense.games.arena.arena import Arena
from playsense.games.arena.records import SIGHT_DELAY

_pettingzoo = import_extra("pettingzoo", "pettingzoo")

_P1, _P2 = "p1", "p2"


def arena(*, delay: int = SIGHT_DELAY, render_mode: str | None = None, **terms: Any) -> "ArenaEnv":
    """Return one round between the agents "p1" and "p2". A step is a frame.

    Args:
        delay: How many frames old the observations are. The real game's are 14.
        terms: The arena's `characters`, `p1`, `p2`, `hp`, `seconds` and `rules`.
    """
    return ArenaEnv(Arena(**terms), delay, render_mode)


class ArenaEnv(_pettingzoo.ParallelEnv):  # type: ignore[misc, name-defined]
    metadata = episodes.METADATA | {"name": "playsense_arena_v0"}
    __copy__ = episodes.independent_copy

    def __init__(self, arena: Arena, delay: int, render_mode: str | None) -> None:
        self.render_mode = episodes.checked_render_mode(render_mode)
        self.possible_agents = [_P1, _P2]
        self.agents: list[str] = []
        self.observation_spaces = {agent: episodes.observation_space() for agent in (_P1, _P2)}
        self.action_spaces = {agent: episodes.action_space() for agent in (_P1, _P2)}
        self._episodes = episodes.Episodes(arena, 1, delay)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, Any], ...]:
        """The rules have no luck in them, so `seed` changes nothing."""
        self.agents = [_P1, _P2]
        return dict(zip(self.agents, self._episodes.reset(), strict=True)), {_P1: {}, _P2: {}}

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        if not self.agents:
            raise InputError("No round is under way. Call reset().")
        keys = episodes.keys_of(0, actions.get(_P1)), episodes.keys_of(1, actions.get(_P2))
        observations = self._episodes.step_one(*keys)
        rewards, over = self._episodes.rewards.tolist(), self._episodes.over.item(0)
        if over:
            self.agents = []
        return (
            {_P1: observations[0], _P2: observations[1]},
            {_P1: rewards[0], _P2: rewards[1]},
            {_P1: over, _P2: over},
            {_P1: False, _P2: False},
            {_P1: {}, _P2: {}},
        )

    def render(self) -> Any:
        return self._episodes.picture(0) if self.render_mode else None


if hasattr(_pettingzoo, "register"):  # older versions have no registry
    _pettingzoo.register("parallel", "playsense/Arena-v0", arena)
