"""The experience manager, for any world that can say what it offers and what the player did."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from playsense.compiled import new_stream
from playsense.errors import InputError
from playsense.story.arguments import (
    MANAGER_SEED,
    derived_seed,
    shares_by_kind,
    weights_by_kind,
    whole_number,
)
from playsense.story.managers import (
    DEFAULT_MANAGER,
    Manager,
    ManagerChoice,
    Offer,
    Strategy,
    TasteManager,
    Turn,
    find_manager,
)
from playsense.story.rules import manager_rules
from playsense.story.rules.manager_rules import ABSENT
from playsense.taste.bandit_rules import ARM


class ExperienceManager:
    """Runs a manager: call `begin` before each of the player's actions, and `end` after it.

    A distraction goes after `lifetime` turns, or sooner if the player uses it or leaves the room.
    The player model counts the actions from turn `model_from` on, on top of `earlier_actions`.
    `earlier_turns` were played before the manager took over. Their actions are counted too, and a
    manager that has its own model observes them.
    """

    def __init__(
        self,
        kinds: Iterable[str],
        manager: ManagerChoice = DEFAULT_MANAGER,
        *,
        lifetime: int = 1,
        model_from: int = 0,
        earlier_actions: Mapping[str, float] | None = None,
        earlier_turns: Sequence[Turn] = (),
        seed: int | None = None,
    ) -> None:
        self.kinds = tuple(kinds)
        self._numbers = {kind: number for number, kind in enumerate(self.kinds)}
        if isinstance(kinds, str) or not 0 < len(self._numbers) == len(self.kinds):
            raise InputError(f"Give a list of kinds, each once, not {kinds!r}.")
        seed = derived_seed(seed, MANAGER_SEED)
        found = find_manager(manager)
        if isinstance(found, type):
            found = found(self.kinds, seed)
        self.plugin = found if isinstance(found, Manager) else None
        self.history: list[Turn] = []

        policy = (
            *(found if isinstance(found, Strategy) else Strategy(manager_rules.NOTHING)),
            whole_number(lifetime, "A distraction's lifetime", 1),
            whole_number(model_from, "The player model's first turn", 0),
            0,
            ABSENT,
        )
        earlier = weights_by_kind(earlier_actions or {}, self.kinds, "The earlier actions")
        self.state = manager_rules.ManagerState(
            policy=np.array([policy], manager_rules.POLICY),
            kinds=np.arange(len(self.kinds)),
            ages=np.full(len(self.kinds), ABSENT),
            arms=np.zeros(len(self.kinds), ARM),
            actions=np.array(earlier, np.float64),
            stream=new_stream(seed),
        )
        self._offer: Offer | None = None
        self._added: tuple[str, ...] = ()
        self.distractions: tuple[str, ...] = ()
        """The kinds of distraction that are in the room now."""
        if isinstance(manager, TasteManager):
            manager.manage(self.kinds)
        self._catch_up(earlier_turns)

    def _catch_up(self, turns: Sequence[Turn]) -> None:
        if not (isinstance(turns, Sequence) and all(isinstance(turn, Turn) for turn in turns)):
            raise InputError("The earlier turns must be a list of Turn records, such as a history.")
        for turn in turns:
            named = filter(None, (*turn.offered, turn.chosen))
            weights_by_kind(dict.fromkeys(named, 1), self.kinds, "The earlier turns")
        for number, turn in enumerate(turns, -len(turns)):
            if turn.chosen is not None:
                self.state.actions[self._numbers[turn.chosen]] += 1.0
            if self.plugin is not None and type(self.plugin).model is not Manager.model:
                self.plugin.observe(dataclasses.replace(turn, number=number))

    def begin(self, offer: Offer) -> tuple[str, ...]:
        """Show the manager the world's own offer, and return the kinds of distraction to add."""
        if self._offer is not None:
            raise InputError("This turn has begun already. End it first.")
        counts = weights_by_kind(offer.counts, self.kinds, "The offer")
        weights_by_kind(offer.rested, self.kinds, "The offer's rested turns")
        if self.plugin is None:
            manager_rules.begin_turn(self.state, np.array(counts, np.int64))
        else:
            for kind in self._ask(self.plugin, offer):
                manager_rules.add_distraction(self.state, self._numbers[kind])
        ages = self._ages()
        self._offer, self.distractions = offer, tuple(ages)
        self._added = tuple(kind for kind, age in ages.items() if age == 0)
        return self._added

    def end(
        self,
        chosen: str | None,
        *,
        target: str | None = None,
        distraction: bool = False,
        moved: bool = False,
        quest_step: bool = False,
    ) -> tuple[str, ...]:
        """Record the kind of the player's action, and return the kinds of distraction to remove."""
        if self._offer is None:
            raise InputError("No turn has begun.")
        from_world = chosen is None or self._offer.counts.get(chosen)
        if not (chosen in self.distractions if distraction else from_world):
            source = "a distraction" if distraction else "the world"
            raise InputError(f"{chosen!r} was not offered by {source} on this turn.")
        record = Turn(
            len(self.history),
            self._offer,
            self.distractions,
            self._added,
            chosen,
            target,
            distraction,
            quest_step,
        )
        number = ABSENT if chosen is None else self._numbers[chosen]
        manager_rules.end_turn(self.state, number, bool(distraction), bool(moved))
        self.history.append(record)
        self._offer, self.distractions = None, tuple(self._ages())
        if self.plugin is not None:
            self.plugin.observe(record)
        return tuple(kind for kind in record.distractions if kind not in self.distractions)

    def withdraw(self) -> None:
        """Drop a turn that has begun, and every distraction, with no reward or penalty."""
        self.state.ages[:] = self.state.policy["watched"] = ABSENT
        self._offer, self.distractions = None, ()

    def model(self) -> dict[str, float]:
        """Return each kind's share of the player's liking, as the manager now sees it."""
        if self.plugin is not None and (own := self.plugin.model()) is not None:
            shares = shares_by_kind(own, self.kinds, f"{type(self.plugin).__name__}.model")
            return dict(zip(self.kinds, shares, strict=True))
        counted = np.empty(len(self.kinds))
        manager_rules.count_shares(self.state, counted)
        return dict(zip(self.kinds, counted.tolist(), strict=True))

    def _ages(self) -> dict[str, int]:
        ages = zip(self.kinds, self.state.ages.tolist(), strict=True)
        return {kind: age for kind, age in ages if age != ABSENT}

    def _ask(self, plugin: Manager, offer: Offer) -> list[str]:
        answer = plugin.choose(offer)
        if answer is None:
            return []
        several = isinstance(answer, Iterable) and not isinstance(answer, str)
        kinds = list(answer) if several else [answer]
        if unknown := [kind for kind in kinds if kind not in self.kinds]:
            raise InputError(
                f"{type(plugin).__name__}.choose returned {unknown[0]!r}, which is not one of "
                f"the kinds ({', '.join(self.kinds)})."
            )
        return [str(kind) for kind in kinds]
