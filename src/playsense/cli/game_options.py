"""The options that describe a game, which every command about one takes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from playsense.matches.game import Game

GameName = Annotated[
    str,
    Argument(
        metavar="GAME",
        help="arena, chess, connect-four, in-a-row:ROWS,COLUMNS,LENGTH, openspiel:NAME or "
        "module:name.",
    ),
]
Characters = Annotated[
    Path | None, Option(help="Arena: a folder of characters in FightingICE's format.")
]
P1 = Annotated[str | None, Option("--p1", help="Arena: player 1's character.")]
P2 = Annotated[str | None, Option("--p2", help="Arena: player 2's character.")]
Hp = Annotated[int | None, Option(help="Arena: each fighter's health; 400 by default.")]
Seconds = Annotated[int | None, Option(help="Arena: the length of a round; 60 by default.")]
Rounds = Annotated[int | None, Option(help="Arena: the rounds in a match; 1 by default.")]
RuleSet = Annotated[
    str | None, Option("--rules", help="Arena: FightingICE's 4.5 (the default; 7.0 too) or 7.1.")
]
Engine = Annotated[
    str | None, Option(metavar="PATH", help="Chess: a UCI engine; Stockfish by default.")
]


def open_game(name: str, *given: object, **others: object) -> "Game[Any]":
    """`given` are the options above, in that order. Any that is None is left out."""
    from playsense.matches.catalogue import game

    options = {option: value for option, value in others.items() if value is not None}
    return game(name, **arena_options(*given), **options)  # type: ignore[no-any-return]


def arena_options(*given: object) -> dict[str, object]:
    names = ("characters", "p1", "p2", "hp", "seconds", "rounds", "rules")
    return {name: value for name, value in zip(names, given, strict=False) if value is not None}
