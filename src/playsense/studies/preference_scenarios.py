"""The shifts of preference that the study tries, its scores, and the paper's own figures."""

import functools
import itertools
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import rel_entr

from playsense.compiled import Floats
from playsense.errors import InputError
from playsense.story import Story, Turn, World, load_world, new_player
from playsense.story.arguments import derived_seed, whole_number

UNMANAGED_TURNS = 10  # between the shift and the manager's start
GROUPS = (
    "environment_to_environment",
    "missing_to_environment",
    "environment_to_missing",
    "missing_to_missing",
)


@dataclass(frozen=True, kw_only=True)
class Design:
    """The terms of every run. The defaults are the paper's."""

    turns: int = 100
    weight: float = 11
    """How much the favourite kind is liked, against 1 for each other kind."""
    lifetime: int = 1
    """The turns that a distraction lasts."""

    def __post_init__(self) -> None:
        whole_number(self.turns, "Turns", 1, 10_000)
        whole_number(self.lifetime, "A distraction's lifetime", 1)
        if not (isinstance(self.weight, Real) and 0 < self.weight <= 1e6):
            raise InputError(
                f"The weight must be above 0 and at most a million, not {self.weight!r}."
            )


@dataclass(frozen=True)
class Scenario:
    """A shift from one favourite kind to another."""

    old: str
    new: str
    group: str
    earlier_turns: tuple[Turn, ...]
    """What the player did between the shift and the manager's start."""


@functools.cache
def paper() -> dict[str, Any]:
    """Return the published cells and the authors' histories."""
    return tomllib.loads(Path(__file__).with_name("preference_paper.toml").read_text("utf-8"))


def is_papers(world: World) -> bool:
    return world.file == load_world(paper()["world"]).file


def favouring(
    kinds: Sequence[str], favourite: str, weight: float = Design.weight
) -> dict[str, float]:
    """Return the preferences of a player who has one favourite kind."""
    total = weight + len(kinds) - 1
    return {kind: (weight if kind == favourite else 1) / total for kind in kinds}


def group_of(world: World, old: str, new: str) -> str:
    """Return which of `GROUPS` a shift of favourite belongs to."""
    return "_to_".join("missing" if k in world.missing_kinds else "environment" for k in (old, new))


def scenarios(world: World, *, weight: float = Design.weight, seed: int = 0) -> list[Scenario]:
    """List every shift. In the paper's world its history has the authors' counts of actions."""
    seeds = paper()["history_seeds"] if is_papers(world) else None
    return [
        Scenario(
            old,
            new,
            group_of(world, old, new),
            _history(world, new, weight, seeds[old][new] if seeds else derived_seed(seed, n)),
        )
        for n, (old, new) in enumerate(itertools.permutations(world.kinds, 2))
    ]


def _history(world: World, favourite: str, weight: float, seed: int) -> tuple[Turn, ...]:
    story, player = Story(world, "none", seed=seed), new_player("goal", world.kinds, seed=seed)
    while len(story.manager.history) < UNMANAGED_TURNS and not story.over:
        story.play(player.choose(story, favouring(world.kinds, favourite, weight)))
    return tuple(story.manager.history)


def kl_divergence(models: Floats, truth: Floats) -> Floats:
    """KL(model ‖ truth) in nats, along the last axis."""
    return np.asarray(np.maximum(rel_entr(models, truth).sum(axis=-1), 0.0))


def js_distance(models: Floats, truth: Floats) -> Floats:
    """The square root of the Jensen-Shannon divergence in nats, along the last axis."""
    middle = (models + truth) / 2
    return np.sqrt((kl_divergence(models, middle) + kl_divergence(truth, middle)) / 2)
