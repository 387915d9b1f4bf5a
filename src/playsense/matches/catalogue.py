"""Games by name."""

import inspect
import re
from typing import Any, Literal, TypeAlias, overload

from playsense.errors import InputError
from playsense.games.arena.arena import Arena
from playsense.games.turns import TurnGame
from playsense.plugins import import_named

Game: TypeAlias = Arena | TurnGame

_NAMES = "arena, connect-four, in-a-row:ROWS,COLUMNS,LENGTH, openspiel:NAME or module:name"


@overload
def game(source: Literal["arena"], **options: Any) -> Arena: ...
@overload
def game(source: object, **options: Any) -> Any: ...
def game(source: object, **options: Any) -> Game:
    """Return a game by its name, or from a class of your own that makes the first position.

    The names are "arena", "connect-four", "in-a-row:ROWS,COLUMNS,LENGTH", "openspiel:NAME" and
    "module:name". The last imports your code, so never pass it text from a network. Only the arena
    has options: `characters`, `p1`, `p2`, `hp`, `seconds`, `rounds` and `rules`.
    """
    if isinstance(source, str) and source.strip().lower() == "arena":
        if unknown := options.keys() - inspect.signature(Arena).parameters.keys():
            raise InputError(f"The arena has no option {min(unknown)}.")
        return Arena(**options)
    if options:
        raise InputError(f"Only the arena takes {', '.join(options)}.")
    if isinstance(source, str):
        named = _by_name(source.strip())
        if isinstance(named, TurnGame):
            named.recipe = game, (source,)
        return named
    if isinstance(source, Arena | TurnGame):
        return source
    if not callable(source):
        raise InputError(f"{source!r} is not a game. Give a CompiledGame, a class, or {_NAMES}.")
    from playsense.games.python_game import PythonGame

    return PythonGame(source)


def _by_name(name: str) -> Game:
    # Each is imported on demand, so that no game waits for another's compiled code to load.
    family, _, detail = name.partition(":")
    match family.lower():
        case "connect-four" if not detail:
            from playsense.games.connect_four import connect_four

            return connect_four()
        case "in-a-row":
            from playsense.games.in_a_row import in_a_row

            if not re.fullmatch(r"(\s*\d{1,4}\s*,){2}\s*\d{1,4}", detail):
                raise InputError(f"Write in-a-row:ROWS,COLUMNS,LENGTH, not {name!r}.")
            return in_a_row(*map(int, detail.split(",")))
        case "openspiel":
            from playsense.games.openspiel import OpenSpielGame

            return OpenSpielGame(detail)
    if not detail:
        raise InputError(f"There is no game {name!r}. Choose {_NAMES}.")
    named = import_named(name)
    if isinstance(named, str):
        raise InputError(f"{name} is text, not a game.")
    return game(named)  # type: ignore[no-any-return]
