"""What one player likes, learned from what was on offer and what was taken."""

import numbers
from collections.abc import Iterable
from typing import ClassVar, Self

import numpy as np

from playsense.compiled import Floats, Ints, new_stream
from playsense.errors import InputError
from playsense.saving import Json, Saveable
from playsense.taste import snapshot
from playsense.taste.catalogue import (
    MOST_PLACES,
    ByKind,
    Catalogue,
    Observation,
    check_pacing,
    checked_turn,
    distinct_kinds,
)
from playsense.taste.model import calls
from playsense.taste.model.hypotheses import FIRST_COUNT
from playsense.taste.model.state import NO_KIND, block, header, new_memory
from playsense.taste.parameters import TasteParameters
from playsense.taste.results import Fresh, Liking, Shift, Turn

_NOT_TOLD: Floats = np.zeros(0)


class Taste(Saveable):
    """Learns what one player likes, probes sparingly, and notices when the liking shifts.

    Args:
        kinds: The kinds known so far. A new kind in an offer is added.
        seed: Breaks ties between probes and draws mixes. The estimate does not depend on it.
        budget: The most probes in any 100 turns, and the most spent on learning one taste.
        watch: The share of turns that may be probed after that, to watch for a shift.
        cooldown: The fewest turns without a probe after each one.
        allowed: The kinds that may be used as probes; all by default.
    """

    FORMAT = "taste"
    MIGRATIONS = (snapshot.from_version_1,)
    PARAMETERS: ClassVar[TasteParameters] = TasteParameters()

    def __init__(
        self,
        kinds: Iterable[str] = (),
        *,
        seed: int | None = None,
        budget: int = 60,
        watch: float = 0.1,
        cooldown: int = 0,
        allowed: Iterable[str] | None = None,
    ) -> None:
        limits = check_pacing(budget, watch, cooldown)
        self._catalogue = Catalogue()
        self._memory = new_memory(self.PARAMETERS, 0, FIRST_COUNT, 0)
        state = header(self._memory)
        state["key"], state["allows_all"] = new_stream(seed)[0], allowed is None
        for name, limit in limits.items():
            state["pacing"][name] = limit
        calls.start(self._memory)
        probes = [] if allowed is None else distinct_kinds(allowed, "allowed")
        self.add([*distinct_kinds(kinds, "kinds"), *probes])
        known = block(self._memory, "kinds", len(self._catalogue.names))
        known["allowed"][self._catalogue.numbers(probes)] = True

    @property
    def kinds(self) -> tuple[str, ...]:
        """Every kind known, in order of arrival."""
        return tuple(self._catalogue.names)

    @property
    def turns(self) -> int:
        """How many turns have been observed."""
        return int(header(self._memory)["turns"])

    @property
    def shifts(self) -> list[Shift]:
        """The shifts so far, oldest first. Later choices may correct or withdraw the last."""
        return snapshot.shifts_in(self._memory, self._catalogue.names)

    @property
    def suspicion(self) -> float:
        """The chance that the taste has shifted since the last shift that was announced."""
        return calls.suspicion(self._memory)

    @property
    def nbytes(self) -> int:
        """The size of the state in memory, without the kinds' names."""
        return self._memory.nbytes

    def add(self, kinds: Iterable[str]) -> None:
        """Make kinds known before they are first offered, so that they can be probed."""
        self._grow(distinct_kinds(kinds, "kinds"))

    def probe(
        self, offered: Iterable[str], *, fresh: Fresh | None = None, quest: str | None = None
    ) -> str | None:
        """Return a kind worth adding to this offer, or None.

        The next `observe` counts it against the budget. Until then, asking again replaces it.
        """
        turn = checked_turn(offered, None, fresh, quest)
        self._grow(turn.offered)
        kind = calls.probe(self._memory, *self._offer(turn))
        return None if kind == NO_KIND else self._catalogue.names[kind]

    def observe(
        self,
        offered: Iterable[str],
        chosen: str | None,
        *,
        fresh: Fresh | None = None,
        quest: str | None = None,
        forced: bool = False,
    ) -> Shift | None:
        """Learn from one turn, and return the shift that it revealed, if any.

        Args:
            offered: The kinds on offer, a probe included.
            chosen: The kind taken, or None for nothing.
            fresh: The offered kinds that are new to the player, or how new each is, from 0 to 1.
            quest: The kind of the step that the quest asks for now.
            forced: The player had no say, so the turn tells nothing about liking.
        """
        announced = self._observe(checked_turn(offered, chosen, fresh, quest, forced))
        return self.shifts[-1] if announced else None

    def observe_many(self, turns: Iterable[Turn | tuple[Iterable[str], str | None]]) -> list[Shift]:
        """Observe each turn, and return the shifts revealed, as they stand after the last turn.

        If one turn is bad, none is taken.
        """
        checked = []
        for number, turn in enumerate(turns, 1):
            try:
                checked.append(checked_turn(*turn))
            except (InputError, TypeError) as error:
                cause = error if isinstance(error, InputError) else "give (offered, chosen)."
                raise InputError(f"Turn {number} of the batch: {cause}") from error
        self._catalogue.newcomers({kind for turn in checked for kind in turn.offered})
        first = self.turns
        for observation in checked:
            self._observe(observation)
        return [shift for shift in self.shifts if shift.noticed >= first]

    def estimate(self) -> dict[str, Liking]:
        """Return each kind's share of the liking: how often it would be wanted among them all."""
        columns = np.empty((3, len(self._catalogue.names)))
        calls.estimate(self._memory, *columns)
        return ByKind(zip(self._catalogue.names, map(Liking, *columns.tolist()), strict=True))

    def shares(self) -> dict[str, float]:
        """Return the means of `estimate` alone, which is much quicker."""
        means = np.empty(len(self._catalogue.names))
        calls.shares(self._memory, means)
        return ByKind(zip(self._catalogue.names, means.tolist(), strict=True))

    def predict(
        self, offered: Iterable[str], *, fresh: Fresh | None = None, quest: str | None = None
    ) -> dict[str | None, float]:
        """Return the chance that the player takes each kind of this offer, or None of them."""
        turn = checked_turn(offered, None, fresh, quest)
        if not turn.offered:
            return {None: 1.0}
        chances = np.empty(len(turn.offered) + 1)
        calls.predict(self._memory, *self._offer(turn), chances)
        return dict(zip([*turn.offered, None], chances.tolist(), strict=True))

    def recommend(self, among: Iterable[str] | None = None) -> str:
        """Return the kind that the player likes best now, of `among` or of all."""
        return self._catalogue.names[calls.recommend(self._memory, self._candidates(among))]

    def mix(self, count: int, among: Iterable[str] | None = None) -> list[str]:
        """Return kinds for `count` places, in proportion to their shares, the best liked first."""
        if not (isinstance(count, numbers.Integral) and 0 <= count <= MOST_PLACES):
            raise InputError(
                f"The count must be a whole number from 0 to a million, not {count!r}."
            )
        places = np.empty(count, np.int64)
        calls.mix(self._memory, self._candidates(among), places)
        return [self._catalogue.names[kind] for kind in places.tolist()]

    def _candidates(self, among: Iterable[str] | None) -> Ints:
        names = self._catalogue.names if among is None else distinct_kinds(among, "among")
        if not names:
            raise InputError("There is no kind to recommend.")
        return np.arange(len(names)) if among is None else self._catalogue.numbers(names)

    def _offer(self, turn: Observation) -> tuple[Ints, Floats, int]:
        fresh = _NOT_TOLD
        if turn.fresh is not None:
            fresh = np.array([turn.fresh.get(kind, 0.0) for kind in turn.offered])
        return self._catalogue.numbers(turn.offered), fresh, self._catalogue.number(turn.quest)

    def _grow(self, kinds: Iterable[str]) -> None:
        if newcomers := self._catalogue.newcomers(kinds):
            self._make_room(len(self._catalogue.names) + len(newcomers))
            self._catalogue.extend(newcomers)

    def _make_room(self, kind_count: int) -> None:
        if size := calls.size_needed(self._memory, kind_count):
            memory = np.zeros(size, np.uint8)
            calls.move(self._memory, memory, kind_count)
            self._memory = memory

    def _observe(self, turn: Observation) -> bool:
        self._grow(turn.offered)
        self._make_room(len(self._catalogue.names))
        chosen = self._catalogue.number(turn.chosen)
        return calls.observe(self._memory, *self._offer(turn), chosen, turn.forced)

    def _state(self) -> Json:
        return snapshot.to_snapshot(self._memory, self._catalogue.names)

    @classmethod
    def _restore(cls, state: Json) -> Self:
        taste = cls.__new__(cls)
        taste._catalogue = catalogue = Catalogue()
        catalogue.extend(catalogue.newcomers(distinct_kinds(state["kinds"], "kinds")))
        taste._memory = snapshot.from_snapshot(state, catalogue, cls.PARAMETERS)
        return taste
