"""A game's difficulty levels, and how one set of them lines up with another."""

import difflib
import numbers
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from playsense.errors import InputError

Level: TypeAlias = str | int | float

MAX_LISTED_LEVELS = 1000
_LARGEST_LEVEL = 1e15  # whole numbers above this lose digits as floats


class Levels:
    """A list of levels, or the two ends of a range, from easy to hard.

    A level's *place* is its index in a list, or its own number in a range. Its *fraction* runs
    from 0 at the easiest level to 1 at the hardest.
    """

    def __init__(self, levels: Sequence[Level], *, real: bool | None = None) -> None:
        self.given = _checked(levels)
        self.named = isinstance(self.given[0], str)
        self.listed = self.named or len(self.given) > 2
        ends = (0, len(self.given) - 1) if self.listed else self.given
        if real is None:
            real = any(isinstance(end, float) for end in ends)
        self.real = real and not self.listed
        self._easiest, self._hardest = map(float, ends)
        self._least, self._most = sorted(map(float, ends))
        self._index = {level: index for index, level in enumerate(self.given)}

    @property
    def steps(self) -> float:
        """The number of steps from the easiest level to the hardest, or 0 if they are real."""
        return 0.0 if self.real else self._most - self._least

    def fraction_of(self, level: Level) -> float:
        """Return a level's fraction, or refuse the level."""
        if self.listed:
            if not isinstance(level, str | numbers.Real) or level not in self._index:
                raise InputError(f"There is no level {level!r}. The levels are {self.given}.")
            return self._index[level] / self._hardest
        if not (isinstance(level, numbers.Real) and self._least <= level <= self._most):
            first, last = self.given
            raise InputError(f"A level is a number from {first} to {last}, not {level!r}.")
        return (float(level) - self._easiest) / (self._hardest - self._easiest)

    def place_at(self, fraction: float) -> float:
        return self._easiest + fraction * (self._hardest - self._easiest)

    def level_at(self, fraction: float) -> Level:
        """Return the level nearest to a fraction."""
        place = min(max(self.place_at(fraction), self._least), self._most)
        if self.real:
            return place
        return self.given[round(place)] if self.listed else round(place)

    def shared_with(self, other: "Levels") -> list[tuple[float, float]]:
        """Return the fractions, here and in `other`, of the levels that both have in one order.

        Of a stretch of numbers that both cover, it gives the ends and any listed numbers between.
        """
        if self.listed and other.listed:
            return self._shared_entries(other)
        if self.named or other.named:
            return []
        pairs = sorted(
            (self.fraction_of(level), other.fraction_of(level))
            for level in {*self.given, *other.given}
            if self._has(level) and other._has(level)
        )
        in_order = all(np.diff([fraction for _, fraction in pairs]) > 0)
        return pairs if in_order else []

    def _shared_entries(self, other: "Levels") -> list[tuple[float, float]]:
        ours, theirs = self._spellings(), other._spellings()
        blocks = difflib.SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        pairs = [
            ((block.a + step) / self.steps, (block.b + step) / other.steps)
            for block in blocks
            for step in range(block.size)
        ]
        # Levels that have mostly changed their order no longer mean what they did.
        return pairs if 2 * len(pairs) > len(set(ours) & set(theirs)) else []

    def _spellings(self) -> list[Level]:
        return [name.strip().casefold() if isinstance(name, str) else name for name in self.given]

    def _has(self, level: Level) -> bool:
        return level in self._index if self.listed else self._least <= float(level) <= self._most


class Spacing(NamedTuple):
    """Where the levels lie on the ability scale: straight lines through these points.

    Levels start evenly spaced. One that is put between two others later leaves them where they are.
    """

    fractions: Sequence[float] = (0.0, 1.0)
    positions: Sequence[float] = (0.0, 1.0)


def interpolate(value: float, inputs: Sequence[float], outputs: Sequence[float]) -> float:
    """Follow straight lines through rising points, and go on past the ends."""
    low, high = 0, len(inputs) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if inputs[middle] <= value:
            low = middle
        else:
            high = middle
    share = (value - inputs[low]) / (inputs[high] - inputs[low])
    return outputs[low] + share * (outputs[high] - outputs[low])


def placed(new: Levels, old: Levels, spacing: Spacing) -> Spacing | None:
    """Return where new levels lie on the old levels' scale, or None if they share none.

    Shared levels stay where they are. Those past them go on at their average spacing.
    """
    shared = old.shared_with(new)
    if not shared:
        return None
    olds, news = np.array(shared).T
    if not new.listed:
        bends = [at for at in spacing.fractions if olds[0] + 1e-9 < at < olds[-1] - 1e-9]
        points = np.unique(np.round([*olds, *bends], 15))
        olds, news = points, np.interp(points, olds, news)
    positions = np.asarray(np.interp(olds, spacing.fractions, spacing.positions))
    if len(olds) > 1:
        pace = (positions[-1] - positions[0]) / (news[-1] - news[0])
    else:
        pace = new.steps / old.steps if new.steps and old.steps else 1.0
    ends = positions[0] - pace * news[0], positions[-1] + pace * (1 - news[-1])
    inner = (news > 1e-12) & (news < 1 - 1e-12) & (np.diff(news, prepend=-1) > 1e-12)
    return Spacing(
        [0.0, *news[inner].tolist(), 1.0],
        [float(ends[0]), *positions[inner].tolist(), float(ends[1])],
    )


def _checked(levels: Sequence[Level]) -> tuple[Level, ...]:
    if isinstance(levels, range) and levels and abs(levels.step) == 1:
        levels = (levels[0], levels[-1])
    if isinstance(levels, str | bytes) or not isinstance(levels, Sequence | np.ndarray):
        raise InputError(f"Give the levels as a list, from easy to hard, not {levels!r}.")
    if not 2 <= len(levels) <= MAX_LISTED_LEVELS:
        raise InputError(f"List 2 to {MAX_LISTED_LEVELS} levels, or give the two ends of a range.")
    plain = tuple(level.item() if isinstance(level, np.generic) else level for level in levels)
    named = all(isinstance(level, str) for level in plain)
    if not (named or all(isinstance(n, int | float) and abs(n) <= _LARGEST_LEVEL for n in plain)):
        raise InputError(f"The levels must be all names, or all numbers within ±1e15: {plain}.")
    if len(set(plain)) < len(plain):
        raise InputError(f"The levels must all differ: {plain}.")
    return plain
