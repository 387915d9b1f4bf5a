"""Games by name."""

import functools
import importlib
import inspect
from collections.abc import Callable
from typing import Any

from playsense.errors import InputError
from playsense.matches.game import Game
from playsense.plugins import import_named

# As in Gymnasium's registry, each is imported on demand, so that no game waits for another to load.
# A name's factory gets the text after the colon, and the options.
_BUILT_IN = {
    "arena": "playsense.fighting.game:arena",
    "chess": "playsense.chess.named:chess",
    "connect-four": "playsense.turns.built_in:connect_four",
    "in-a-row:ROWS,COLUMNS,LENGTH": "playsense.turns.built_in:in_a_row",
    "openspiel:NAME": "playsense.turns.built_in:openspiel",
}
_RECORDED_BY_NAME = ("arena",)  # and not, as other games are, by their fingerprint
_FROM_RULES = "playsense.turns.built_in:from_rules"

NAMES = f"{', '.join(_BUILT_IN)} or module:name"


class UnknownGameError(InputError):
    pass


def game(source: object, **options: Any) -> Any:
    """Return a game by its name, or from your own rules.

    The names are "arena", "chess", "connect-four", "in-a-row:ROWS,COLUMNS,LENGTH", "openspiel:NAME"
    and "module:name". The last imports your code, so never pass it text from a network. The arena's
    options are `characters`, `p1`, `p2`, `hp`, `seconds`, `rounds` and `rules`, and those of chess
    are `engine`, `fen` and `draws`. Any other turn-based game takes `simulations`, its usual
    budget, or an `evaluator` to value its moves in place of ours.
    """
    if isinstance(source, str):
        named = _by_name(source.strip(), options)
        named.opened_as = source, options
        return named
    if isinstance(source, type) and issubclass(source, Game):
        refuse_unknown_options(source.__name__, source, options)
        return source(**options)
    if isinstance(source, Game):
        refuse_options(source.name, options)
        return source
    return _load(_FROM_RULES)(source, **options)


@functools.cache
def record_names() -> dict[str, str]:
    """By fingerprint, the games whose records are stored under another name."""
    return {game(name).fingerprint: name for name in _RECORDED_BY_NAME}


def refuse_options(name: str, options: dict[str, Any]) -> None:
    if options:
        raise InputError(f"{name} has no option {min(options)}.")


def refuse_unknown_options(name: str, make: Callable[..., object], options: dict[str, Any]) -> None:
    known = inspect.signature(make).parameters
    refuse_options(name, {option: None for option in options if option not in known})


def _by_name(name: str, options: dict[str, Any]) -> Any:
    family, _, detail = name.partition(":")
    for known, factory in _BUILT_IN.items():
        if family.lower() == known.partition(":")[0] and (":" in known or not detail):
            return _load(factory)(detail, **options)
    if not detail:
        raise UnknownGameError(f"There is no game {name!r}. Choose {NAMES}.")
    named = import_named(name)
    if isinstance(named, str):
        raise InputError(f"{name} is text, not a game.")
    return game(named, **options)


def _load(entry_point: str) -> Any:
    module, _, name = entry_point.partition(":")
    return getattr(importlib.import_module(module), name)
