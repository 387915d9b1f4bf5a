from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from playsense.cli.store_options import Database, KeepAs
from playsense.errors import InputError

app = typer.Typer()


@app.command()
def story(
    world: Annotated[str, Argument(help="town, station, a world file or a .ulx story.")] = "town",
    manager: Annotated[
        str | None, Option(help="A manager's name, or module:Class for your own.")
    ] = None,
    lifetime: Annotated[int, Option(min=1, help="How many turns a distraction stays.")] = 1,
    seed: Annotated[int | None, Option(min=0, help="The same seed tells the same story.")] = None,
    keep_as: KeepAs = None,
    database: Database = None,
) -> None:
    """Play a text world while an experience manager learns what you like."""
    import shutil
    import sys

    from playsense.bridges.inform import InformNarrator, InformStory, is_inform
    from playsense.story import Manager, Story
    from playsense.story.managers import DEFAULT_MANAGER, ManagerChoice, TasteManager, find_manager
    from playsense.story.narrator import Narrator
    from playsense.story.plugins import name_or_class

    chosen: ManagerChoice = name_or_class(manager or DEFAULT_MANAGER, Manager)
    taste = None
    if keep_as is not None:
        from playsense.profiles.playing import StoredTaste
        from playsense.profiles.store import Store

        kind = find_manager(chosen)
        if not (isinstance(kind, type) and issubclass(kind, TasteManager)):
            raise InputError(f"--as keeps a taste, and the manager {manager} has none.")
        taste = StoredTaste.of(Store(database), Path(world).stem, keep_as)
        chosen = kind((), seed or 0, taste)  # the story gives it the kinds
    width = min(shutil.get_terminal_size().columns, 100)
    narrator = (
        InformNarrator(InformStory(world, chosen, lifetime=lifetime, seed=seed), width=width)
        if is_inform(world)
        else Narrator(Story(world, chosen, lifetime=lifetime, seed=seed), width=width)
    )
    print(narrator.opening())
    while not narrator.finished:
        try:
            typed = input("\n> ")
        except (EOFError, KeyboardInterrupt):
            typed = "quit"
            print()
        else:
            if not sys.stdin.isatty():
                print(typed)
        answer = narrator.answer(typed)
        if taste is not None:
            taste.keep()
        print(f"\n{answer}")
