"""One player's state on one content, and the calls into compiled code. It trusts its input."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from playsense.content import knobs, liking, offering, success
from playsense.content.content import Content
from playsense.content.picks import single_picks
from playsense.content.tables import NOTHING, new_state

# The latest events are kept, to be learnt again when the content changes.
KEPT_ATTEMPTS = 1000
KEPT_PICKS = 300
_LEVELS_FOR_A_PLACE = 4  # generated, for the player's taste to choose from


class Player:
    """A *thing* here is an item's number, or the fractions of a level's knobs."""

    def __init__(self, content: Content, key: int) -> None:
        self.knobs = content.catalogue.knobs
        self.tables, components = content.tables
        if self.knobs:
            self.tables = knobs.with_own_levels(self.tables)
            self._fractions = np.zeros((len(self.tables.items), len(self.knobs.steps)))
        self.state = new_state(self.tables, components, key)
        self._items = self.state.candidates["item"]
        self.attempts: deque[tuple[Any, float]] = deque(maxlen=KEPT_ATTEMPTS)
        """A thing and its result, or None and a number of days away."""
        self.picks: deque[tuple[list[Any], list[int]]] = deque(maxlen=KEPT_PICKS)
        self.refresh()

    def refresh(self) -> None:
        if len(self.state.factors):
            liking.refresh(self.tables, self.state)

    def chance(self, thing: Any) -> float:
        return success.chance(self.tables, self.state, self._index(thing))

    def record(self, thing: Any, result: float, target: float) -> None:
        success.record(self.tables, self.state, self._index(thing), result, target)
        self.attempts.append((thing, result))

    def away(self, days: float) -> None:
        if self.attempts:
            success.away(self.tables, self.state, days)
            self.attempts.append((None, days))

    def predict(self, offer: Sequence[Any]) -> list[float]:
        """Return the chance of each thing, and last that of nothing."""
        nothing = liking.predict(self.tables, self.state, self._put(offer))
        return [*self.state.candidates["chance"][: len(offer)].tolist(), nothing]

    def likes(self) -> list[float]:
        utilities = np.zeros(self.tables.scale["tags"][0])
        liking.likes(self.tables, self.state, utilities)
        return list(utilities.tolist())

    def observe(self, offer: list[Any], places: list[int]) -> int:
        """Return the feature that has ceased to be the favourite, or NOTHING."""
        tables, state = self.tables, self.state
        if len(places) < 2:
            chosen = places[0] if places else NOTHING
            former = liking.observe(tables, state, self._put(offer), chosen, len(offer))
        else:
            former, others = NOTHING, [offer[place] for place in places[1:]]
            for things, chosen in single_picks(offer, places):
                shown = self._put([*things, *others])
                shown = shown if others else 0
                former = max(former, liking.observe(tables, state, len(things), chosen, shown))
                others = []
        self.picks.append((offer, places))
        return former

    def offer(
        self, among: Sequence[Any] | None, wanted: int, target: float, repeat: bool
    ) -> list[Any]:
        if among is not None:
            count = self._put(among)
        elif self.knobs:
            count = min(_LEVELS_FOR_A_PLACE * wanted, len(self._items))
            steps = self.knobs.steps
            knobs.generate(self.tables, self.state, self._fractions, steps, count, target)
        else:
            count = len(self._items)
            self._items[:] = np.arange(count)
        if count:
            count = offering.offer(self.tables, self.state, count, wanted, target, repeat)
        best = self._items[:count]
        things: list[Any] = (self._fractions[best] if self.knobs else best).tolist()
        return things

    def _index(self, thing: Any) -> int:
        if not self.knobs:
            return int(thing)
        self._put([thing])
        return 0

    def _put(self, things: Sequence[Any]) -> int:
        """Make these the first candidates, and return their number."""
        count = len(things)
        if not self.knobs:
            self._items[:count] = things
        elif count:
            self._fractions[:count], self._items[:count] = things, range(count)
            knobs.set_levels(self.tables, self._fractions, 0, count)
        return count
