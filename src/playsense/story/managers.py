"""What a manager sees, how to write one, and the built-in ones by name."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypeAlias

from playsense.errors import InputError
from playsense.story.arguments import known_name
from playsense.story.rules import manager_rules
from playsense.story.rules.parameters import TasteManagerParameters
from playsense.taste import bandit_rules as rules
from playsense.taste.taste import Taste

FRESH_AFTER = 10


@dataclass(frozen=True, slots=True)
class Offer:
    """What a player can do on one turn. A world need only give `counts`."""

    counts: Mapping[str, int]
    """The number of commands of each kind that is on offer."""
    rested: Mapping[str, int] = field(default_factory=dict)
    """For each kind, the most turns that one of its things has gone unused."""
    quest: str | None = None
    """The kind of the quest's next step, if that can be done here."""

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds on offer."""
        return tuple(kind for kind, count in self.counts.items() if count)

    @property
    def fresh(self) -> tuple[str, ...]:
        """The kinds with a thing that has not been used in the last `FRESH_AFTER` turns."""
        return tuple(kind for kind in self.kinds if self.rested.get(kind, 0) >= FRESH_AFTER)


@dataclass(frozen=True, slots=True)
class Turn:
    """One line of the action history."""

    number: int
    offer: Offer
    """What the world itself offered."""
    distractions: tuple[str, ...]
    """The kinds of distraction that were there too."""
    added: tuple[str, ...]
    """Those of them that appeared on this turn."""
    chosen: str | None
    """The kind of action taken; None for moving or waiting."""
    target: str | None
    used_distraction: bool
    quest_step: bool
    """Whether the action or move was the quest's next step."""

    @property
    def offered(self) -> tuple[str, ...]:
        """Every kind that the player could have chosen."""
        return tuple(dict.fromkeys(self.offer.kinds + self.distractions))

    @property
    def fresh(self) -> tuple[str, ...]:
        """The offer's fresh kinds, and the distractions."""
        return tuple(dict.fromkeys(self.offer.fresh + self.distractions))


class Manager(ABC):
    """Subclass this to write a manager in plain Python. A new one is made for each play."""

    def __init__(self, kinds: tuple[str, ...], seed: int) -> None:
        self.kinds = kinds
        self.seed = seed

    @abstractmethod
    def choose(self, offer: Offer) -> str | Iterable[str] | None:
        """Return the kind of distraction to add, or several kinds, or None."""

    def observe(self, turn: Turn) -> None:  # noqa: B027 (optional)
        """Learn from the turn that has just ended.

        A manager with its own `model` is first shown any turns from before it took over. Those have
        negative numbers, and `choose` is not called for them.
        """

    def model(self) -> Mapping[str, float] | None:
        """Return a weight for each kind, or None to let action counts be the player model."""
        return None


class TasteManager(Manager):
    """Adds the player's favourite kind to each room that lacks it, and any probe of `Taste`'s."""

    ADDS_FAVOURITE: ClassVar[bool] = True
    PARAMETERS: ClassVar[TasteManagerParameters] = TasteManagerParameters()

    def __init__(self, kinds: tuple[str, ...], seed: int, taste: Taste | None = None) -> None:
        """Give a `taste` to change its settings, or to go on from a saved one."""
        super().__init__(kinds, seed)
        self.taste = Taste(seed=seed) if taste is None else taste
        self.probe: str | None = None
        """This turn's probe."""
        self.manage(kinds)

    def manage(self, kinds: tuple[str, ...]) -> None:
        """Take on a world's kinds. Any others that the taste knows are left out of play."""
        self.taste.add(kinds)
        self.kinds = kinds

    def choose(self, offer: Offer) -> list[str]:
        added = []
        if self.ADDS_FAVOURITE:
            shares = self.model()
            favourite = max(shares, key=shares.__getitem__)
            even = sum(shares.values()) / len(shares)
            if (
                shares[favourite] >= self.PARAMETERS.clear_lead * even
                and favourite not in offer.kinds
            ):
                added.append(favourite)
        # Taste never probes what is on offer, and the world cannot show a kind that it lacks.
        foreign = [kind for kind in self.taste.kinds if kind not in self.kinds]
        self.probe = self.taste.probe([*offer.kinds, *added, *foreign], **self.hints(offer, added))
        return [*added, self.probe] if self.probe else added

    def observe(self, turn: Turn) -> None:
        self.taste.observe(turn.offered, turn.chosen, **self.hints(turn.offer, turn.distractions))

    def model(self) -> dict[str, float]:
        shares = self.taste.shares()
        return {kind: shares[kind] for kind in self.kinds}

    def hints(self, offer: Offer, distractions: Iterable[str]) -> dict[str, Any]:
        """What the world can tell `Taste` besides the offer. An unused thing grows fresh."""
        fresh = {
            kind: (turns + 1) / (turns + 1 + self.PARAMETERS.half_fresh)
            for kind, turns in offer.rested.items()
            if offer.counts.get(kind)
        }
        known = fresh | dict.fromkeys(distractions, 1.0) if fresh or not offer.kinds else None
        return {"fresh": known, "quest": offer.quest}


class TasteProber(TasteManager):
    """`Taste` on the terms of the paper's managers: it only probes, and may on every turn."""

    ADDS_FAVOURITE = False

    def __init__(self, kinds: tuple[str, ...], seed: int, taste: Taste | None = None) -> None:
        super().__init__(kinds, seed, taste or Taste(seed=seed, budget=100))


class Strategy(NamedTuple):
    """A compiled manager."""

    strategy: int
    rule: int = 0
    epsilon: float = 0.0


ManagerChoice: TypeAlias = str | type[Manager] | Manager

MANAGERS: dict[str, Strategy | type[Manager]] = {
    "none": Strategy(manager_rules.NOTHING),
    "random": Strategy(manager_rules.RANDOM),
    "provide_missing": Strategy(manager_rules.PROVIDE_MISSING),
    "one_of_each": Strategy(manager_rules.ONE_OF_EACH),
    "epsilon_greedy": Strategy(manager_rules.BANDIT, rules.GREEDY, rules.EPSILON),
    "epsilon_greedy_authors": Strategy(
        manager_rules.BANDIT, rules.OPTIMISTIC_GREEDY, rules.EPSILON
    ),
    "epsilon_decreasing": Strategy(manager_rules.BANDIT, rules.DECREASING, rules.SCALE),
    "ucb1": Strategy(manager_rules.BANDIT, rules.UCB),
    "ucb1_tuned": Strategy(manager_rules.BANDIT, rules.UCB_TUNED),
    "ucb1_tuned_authors": Strategy(manager_rules.BANDIT, rules.AUTHORS_UCB_TUNED),
    "thompson": Strategy(manager_rules.BANDIT, rules.THOMPSON),
    "hybrid": Strategy(manager_rules.HYBRID, rules.THOMPSON),
    "taste": TasteManager,
    "taste_probes": TasteProber,
}
DEFAULT_MANAGER = "taste"


def find_manager(manager: ManagerChoice) -> Strategy | type[Manager] | Manager:
    """Look up a name, perhaps with a setting as in `epsilon_greedy:0.1`, or check a plug-in."""
    if isinstance(manager, str):
        name, colon, setting = manager.partition(":")
        if setting.strip().isidentifier():  # module:Class, which only the command line imports
            name = manager
        found = MANAGERS[known_name(MANAGERS, "manager", name)]
        return _with_setting(found, manager, setting) if colon else found
    if not issubclass(manager if isinstance(manager, type) else type(manager), Manager):
        raise InputError(f"A manager is a name or a subclass of Manager, not {manager!r}.")
    return manager


def _with_setting(found: Strategy | type[Manager], name: str, setting: str) -> Strategy:
    if not (isinstance(found, Strategy) and found.epsilon):
        raise InputError(f"Only the epsilon managers take a number, so {name!r} cannot.")
    most = 1000 if found.rule == rules.DECREASING else 1
    if not (re.fullmatch(r"\s*\d*\.?\d+\s*", setting) and float(setting) <= most):
        raise InputError(f"The number in {name!r} must be from 0 to {most}.")
    return found._replace(epsilon=float(setting))
