"""Simulated players: how to write one, and the paper's three."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, TypeAlias

import numpy as np

from playsense.compiled import new_stream
from playsense.errors import InputError
from playsense.story.arguments import PLAYER_SEED, derived_seed, known_name, shares_by_kind
from playsense.story.grounding import Command
from playsense.story.rules import player_rules
from playsense.story.rules.parameters import PlayerParameters
from playsense.story.session import Story


class Player(ABC):
    """Subclass this to write a simulated player in plain Python. One is made for each play."""

    def __init__(self, kinds: tuple[str, ...], seed: int) -> None:
        self.kinds = kinds
        self.seed = seed

    @abstractmethod
    def choose(self, story: Story, preferences: Mapping[str, float]) -> Command:
        """Return one of `story.commands`, given the share of each kind in what is liked now."""


class CompiledPlayer(Player):
    """A player whose rule is in `player_rules`."""

    PLAYER_TYPE: ClassVar[int]
    PARAMETERS: ClassVar[PlayerParameters] = PlayerParameters()

    def __init__(self, kinds: tuple[str, ...], seed: int) -> None:
        super().__init__(kinds, seed)
        self.stream = new_stream(seed)

    def choose(self, story: Story, preferences: Mapping[str, float]) -> Command:
        shares = np.array(shares_by_kind(preferences, story.world.kinds, "The preferences"))
        story.begin_turn()
        index = player_rules.choose_command(
            story.world.tables,
            story.state,
            self.PLAYER_TYPE,
            self.PARAMETERS,
            shares,
            np.empty_like(shares),
            self.stream,
        )
        return story.world.commands[index]


class ExplorationFocused(CompiledPlayer):
    """Settles for what is on offer, wanders one turn in ten, and ignores the quest."""

    PLAYER_TYPE = player_rules.EXPLORATION


class GoalFocused(CompiledPlayer):
    """Wants one kind each turn. If it is not there, wanders or follows the quest."""

    PLAYER_TYPE = player_rules.GOAL


class NoveltyFocused(CompiledPlayer):
    """Like `GoalFocused`, but is drawn as much by unfamiliar things as by liked ones."""

    PLAYER_TYPE = player_rules.NOVELTY


PlayerChoice: TypeAlias = str | type[Player]

PLAYERS: dict[str, type[Player]] = {
    "exploration": ExplorationFocused,
    "goal": GoalFocused,
    "novelty": NoveltyFocused,
}


def find_player(player: PlayerChoice) -> type[Player]:
    """Look up a name, or check a plug-in."""
    if isinstance(player, str):
        return PLAYERS[known_name(PLAYERS, "player", player)]
    if not (isinstance(player, type) and issubclass(player, Player)):
        raise InputError(f"A player is a name or a subclass of Player, not {player!r}.")
    return player


def new_player(player: PlayerChoice, kinds: tuple[str, ...], *, seed: int | None = None) -> Player:
    """Make a player from its name or class."""
    return find_player(player)(kinds, derived_seed(seed, PLAYER_SEED))
