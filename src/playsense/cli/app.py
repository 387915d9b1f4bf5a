"""The `playsense` command. Commands import what they need when they run, to keep --help quick."""

import importlib
import io
import pkgutil
import sys
from types import ModuleType

import typer

from playsense.cli import commands, study
from playsense.errors import PlaysenseError


def _group(package: ModuleType, summary: str) -> typer.Typer:
    group = typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        group.add_typer(importlib.import_module(module.name).app)
    return group


app = _group(commands, "Learn how good a player is and what they like, and adapt a game to both.")
app.add_typer(_group(study, "Rerun the papers' experiments and our own."), name="study")


def main() -> None:
    # A pipe may be in a code page that lacks a player's letters, which are then spelt as escapes.
    for stream, errors in ((sys.stdout, "backslashreplace"), (sys.stdin, "replace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    try:
        app(prog_name="playsense")
    except PlaysenseError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
