"""The errors that playsense raises on purpose. Commands print them without a traceback."""

import importlib
import numbers
from types import ModuleType


class PlaysenseError(Exception):
    """Something that the user can put right; the message says what."""


class InputError(PlaysenseError, ValueError):
    """A bad argument, file or move. Nothing was changed."""


class MissingExtraError(PlaysenseError, ImportError):
    """An optional dependency is not installed."""


def check_seed(seed: int | None) -> int | None:
    if seed is not None and not (isinstance(seed, numbers.Integral) and seed >= 0):
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    return None if seed is None else int(seed)


def check_target(target: float) -> float:
    """Return a target win rate as a float, or refuse it."""
    if not isinstance(target, numbers.Real) or not 0.0 < float(target) < 1.0:
        raise InputError(f"The target win rate must lie between 0 and 1, not {target!r}.")
    return float(target)


def check_days(days: float) -> float:
    """Return a time away as a float, or refuse it."""
    if not isinstance(days, numbers.Real) or not 0.0 <= days <= 1e6:
        raise InputError(f"The time away is a number of days from 0 to a million, not {days!r}.")
    return float(days)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs the '{extra}' extra ({error.name} is missing). "
            f'In the playsense folder, run: pip install ".[{extra}]"'
        ) from error
