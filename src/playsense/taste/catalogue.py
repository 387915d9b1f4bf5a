"""The kinds that a taste knows, and the checks on what a game says about a turn."""

import difflib
import numbers
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, NoReturn, TypeVar

import numpy as np

from playsense.compiled import Ints
from playsense.errors import InputError
from playsense.taste.model.state import BUDGET_WINDOW, NO_KIND
from playsense.taste.results import Fresh

MOST_KINDS = 10_000
MOST_PLACES = 1_000_000  # in a mix
LONGEST_COOLDOWN = 10**15  # a longer one is the same, and would not fit the state

_Value = TypeVar("_Value")


class UnknownKindError(InputError, KeyError):
    """A question about a kind that has never been seen."""

    __str__ = Exception.__str__  # KeyError would put quotes around the message


class ByKind(dict[str, _Value]):
    """A dict that explains a wrong key."""

    def __missing__(self, kind: str) -> NoReturn:
        raise _unknown(kind, self)


class Catalogue:
    """Gives each kind a number, in order of arrival."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._numbers: dict[str, int] = {}

    def newcomers(self, kinds: Iterable[str]) -> list[str]:
        """Return those of these distinct kinds that are unknown, if there is room for them."""
        new = [kind for kind in kinds if kind not in self._numbers]
        if len(self.names) + len(new) > MOST_KINDS:
            raise InputError(
                f"A taste holds at most {MOST_KINDS:,} kinds, and this would make "
                f"{len(self.names) + len(new):,}. Use kinds of things, not single things."
            )
        return new

    def extend(self, newcomers: list[str]) -> None:
        self._numbers.update({kind: n for n, kind in enumerate(newcomers, len(self.names))})
        self.names += newcomers

    def number(self, kind: str | None) -> int:
        try:
            return NO_KIND if kind is None else self._numbers[kind]
        except KeyError:
            raise _unknown(kind, self.names) from None

    def numbers(self, kinds: Iterable[str]) -> Ints:
        return np.array([*map(self.number, kinds)], np.int64)


class Observation(NamedTuple):
    """One turn as the game told it, after the checks."""

    offered: list[str]
    chosen: str | None
    fresh: dict[str, float] | None
    quest: str | None
    forced: bool


def checked_turn(
    offered: Iterable[str],
    chosen: str | None,
    fresh: Fresh | None = None,
    quest: str | None = None,
    forced: bool = False,
) -> Observation:
    kinds = distinct_kinds(offered, "The offer")
    if chosen is not None and not (isinstance(chosen, str) and chosen in kinds):
        raise InputError(f"{chosen!r} was chosen, but was not on offer ({_listed(kinds)}).")
    if quest is not None and quest not in kinds:
        raise InputError(f"The quest step {quest!r} is not on offer ({_listed(kinds)}).")
    freshness = None if fresh is None else _checked_fresh(fresh, kinds)
    return Observation(kinds, chosen, freshness, quest, bool(forced))


def check_pacing(budget: int, watch: float, cooldown: int) -> dict[str, float]:
    """Return the designer's limits on probes by name, as plain numbers."""
    if not (isinstance(budget, numbers.Integral) and 0 <= int(budget) <= BUDGET_WINDOW):
        raise InputError(
            f"The budget is the most probes in any {BUDGET_WINDOW} turns: a whole number from 0 to "
            f"{BUDGET_WINDOW}, not {budget!r}."
        )
    if not (isinstance(watch, numbers.Real) and 0.0 <= float(watch) <= 1.0):
        raise InputError(f"watch must be a share of turns from 0 to 1, not {watch!r}.")
    if not (isinstance(cooldown, numbers.Integral) and int(cooldown) >= 0):
        raise InputError(
            f"The cooldown must be a whole number of turns from 0 up, not {cooldown!r}."
        )
    rest = min(int(cooldown), LONGEST_COOLDOWN)
    return {"budget": int(budget), "watch": float(watch), "cooldown": rest}


def distinct_kinds(kinds: Iterable[str], what: str) -> list[str]:
    """Return the kinds once each. A set has no order of its own, so it is sorted."""
    if isinstance(kinds, str | bytes) or not hasattr(kinds, "__iter__"):
        raise InputError(f"{what} must be a list of kinds, not {kinds!r}.")
    listed = list(kinds)
    for kind in listed:
        if not (isinstance(kind, str) and kind):
            raise InputError(f"{what} holds {kind!r}, but a kind is a string that is not empty.")
    return sorted(listed) if isinstance(kinds, set | frozenset) else list(dict.fromkeys(listed))


def _checked_fresh(fresh: Fresh, offered: list[str]) -> dict[str, float]:
    freshness = dict.fromkeys(distinct_kinds(fresh, "fresh"), 1.0)
    if strays := freshness.keys() - offered:
        raise InputError(f"{min(strays)!r} is called fresh, but is not on offer.")
    if isinstance(fresh, Mapping):
        for kind, degree in fresh.items():
            if not (isinstance(degree, float | numbers.Real) and 0.0 <= float(degree) <= 1.0):
                raise InputError(f"The freshness of {kind!r} must be from 0 to 1, not {degree!r}.")
            freshness[kind] = float(degree)
    return freshness


def _unknown(kind: object, known: Collection[str]) -> UnknownKindError:
    near = difflib.get_close_matches(str(kind), known, 1)
    hint = f"Did you mean {near[0]!r}?" if near else f"The kinds so far: {_listed(known)}."
    return UnknownKindError(f"The kind {kind!r} has never been seen. {hint}")


def _listed(kinds: Collection[str]) -> str:
    shown = ", ".join(map(repr, list(kinds)[:8]))
    return shown + (f" and {len(kinds) - 8} more" if len(kinds) > 8 else "") or "nothing"
