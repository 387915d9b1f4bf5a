"""A game's difficulty levels, and how one set of them lines up with another."""

import numbers
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from playsense.errors import InputError
from playsense.skill.carrying import Shared, in_one_order
from playsense.skill.next_level import Ends, fraction_at

Level: TypeAlias = str | int | float

MAX_LISTED_LEVELS = 1000
LARGEST_LEVEL = 1e15  # whole numbers above this lose digits as floats


class Levels:
    """A list of levels, or the two ends of a range, from easy to hard."""

    def __init__(self, levels: Sequence[Level], *, real: bool | None = None) -> None:
        self.given = _checked(levels)
        self.named = isinstance(self.given[0], str)
        self.listed = self.named or len(self.given) > 2
        easiest, hardest = (0, len(self.given) - 1) if self.listed else self.given
        if real is None:
            real = isinstance(easiest, float) or isinstance(hardest, float)
        self.ends = Ends(float(easiest), float(hardest), real and not self.listed)
        self._least, self._most = sorted(self.ends[:2])
        self._index = {level: index for index, level in enumerate(self.given)}

    def fraction_of(self, level: Level) -> float:
        """Return how far a level is from the easiest to the hardest, or refuse the level."""
        if self.listed:
            if not isinstance(level, str | numbers.Real) or level not in self._index:
                raise InputError(f"There is no level {level!r}. The levels are {self.given}.")
            return fraction_at(self.ends, self._index[level])
        if not (isinstance(level, numbers.Real) and self._least <= level <= self._most):
            first, last = self.given
            raise InputError(f"A level is a number from {first} to {last}, not {level!r}.")
        return fraction_at(self.ends, float(level))

    def level_at(self, place: float) -> Level:
        if self.listed:
            return self.given[int(place)]
        return place if self.ends.real else int(place)

    def shared_with(self, new: "Levels") -> Shared:
        """Return the levels that both have in one order. Letter case and spaces do not count."""
        pairs = []
        if self.named and new.named:
            spelt = {_spelling(level): level for level in new.given}
            pairs = [(it, spelt[_spelling(it)]) for it in self.given if _spelling(it) in spelt]
        elif not (self.named or new.named):
            both = [it for it in (*self.given, *new.given) if self._has(it) and new._has(it)]
            pairs = [(level, level) for level in both]
        olds = np.array([self.fraction_of(level) for level, _ in pairs])
        news = np.array([new.fraction_of(level) for _, level in pairs])
        return in_one_order(Shared(olds, news), self.listed and new.listed)

    def _has(self, level: Level) -> bool:
        return level in self._index if self.listed else self._least <= float(level) <= self._most


def _spelling(level: Level) -> str:
    return str(level).strip().casefold()


def _checked(levels: Sequence[Level]) -> tuple[Level, ...]:
    if isinstance(levels, range) and levels and abs(levels.step) == 1:
        levels = (levels[0], levels[-1])
    if isinstance(levels, str | bytes) or not isinstance(levels, Sequence | np.ndarray):
        raise InputError(f"Give the levels as a list, from easy to hard, not {levels!r}.")
    if not 2 <= len(levels) <= MAX_LISTED_LEVELS:
        raise InputError(f"List 2 to {MAX_LISTED_LEVELS} levels, or give the two ends of a range.")
    plain = tuple(level.item() if isinstance(level, np.generic) else level for level in levels)
    named = all(isinstance(level, str) for level in plain)
    if not (named or all(isinstance(n, int | float) and abs(n) <= LARGEST_LEVEL for n in plain)):
        raise InputError(f"The levels must be all names, or all numbers within ±1e15: {plain}.")
    if len(set(plain)) < len(plain):
        raise InputError(f"The levels must all differ: {plain}.")
    return plain
