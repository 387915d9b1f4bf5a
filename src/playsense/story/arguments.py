"""Checks on what callers and plug-ins hand to the story."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral, Real

from playsense.compiled import new_stream
from playsense.errors import InputError
from playsense.story.worldfile import no_such

# The branches of one seed, so that no part's draws disturb another's.
WORLD_SEED, MANAGER_SEED, PLAYER_SEED = range(3)


def derived_seed(seed: int | None, *branch: int) -> int:
    """Return an independent seed, small enough for any library."""
    return int(new_stream(seed, *branch)[0]) >> 32


def known_name(known: Mapping[str, object], what: str, name: str) -> str:
    """Return a built-in's name, given in any letter case and with - or _."""
    key = name.strip().lower().replace("-", "_")
    if key not in known:
        raise InputError(f"There is no {what} {name!r}. Choose from {', '.join(known)}.")
    return key


def whole_number(value: int, what: str, low: int, high: int = 10**9) -> int:
    if not (isinstance(value, Integral) and low <= value <= high):
        raise InputError(f"{what} must be a whole number from {low} to {high:,}, not {value!r}.")
    return int(value)


def weights_by_kind(weights: Mapping[str, float], kinds: Sequence[str], what: str) -> list[float]:
    """Put weights in the order of `kinds`. A kind that is left out has weight 0."""
    if not isinstance(weights, Mapping):
        raise InputError(f"{what} must map kinds to numbers, not be {weights!r}.")
    for kind, weight in weights.items():
        if kind not in kinds:
            raise InputError(f"{what}: {no_such('kind', kind, kinds)}")
        if not (isinstance(weight, float | int | Real) and 0 <= weight < math.inf):
            raise InputError(f"{what}: {kind!r} needs a number from 0 up, not {weight!r}.")
    return [weights.get(kind, 0) for kind in kinds]


def shares_by_kind(weights: Mapping[str, float], kinds: Sequence[str], what: str) -> list[float]:
    """Like `weights_by_kind`, scaled to add up to 1."""
    ordered = weights_by_kind(weights, kinds, what)
    total = sum(ordered)
    if not 0 < total < math.inf:
        raise InputError(f"{what}: the weights must have a finite sum above 0.")
    return [weight / total for weight in ordered]
