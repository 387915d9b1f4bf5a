from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from playsense.cli.store_options import Database
from playsense.errors import InputError

if TYPE_CHECKING:
    from playsense.profiles.store import Store

app = typer.Typer()
player = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(player, name="player", help="Show, export, import or delete one player's records.")

Player = Annotated[str, Argument(metavar="PLAYER")]


@player.command()
def show(name: Player, database: Database = None) -> None:
    """Print a player's rating and taste in each game."""
    with _holding(name, database) as store:
        for game, events in store.games(name).items():
            profile = store.profile(game, name)
            print(f"{game}: {events:,} events")
            if (standing := profile.standing())["matches"] or standing["left"]:
                left = f", and {standing['left']} left" if standing["left"] else ""
                print(f"  Matches: {standing['matches']}{left}. {standing['summary']}")
            if profile.difficulty:
                print(f"  Next level: {profile.difficulty.next()!r}")
            if profile.taste.turns:
                shares = sorted(profile.taste.shares().items(), key=lambda pair: -pair[1])
                print("  Likes:", ", ".join(f"{kind!r} {share:.0%}" for kind, share in shares[:5]))


@player.command()
def export(name: Player, file: Path, database: Database = None) -> None:
    """Write all that is stored about a player to a JSON file."""
    from playsense.groups.players import export_player
    from playsense.saving import replacing

    with _holding(name, database) as store, replacing(file) as draft, draft.open("wb") as out:
        count = export_player(store, name, out)
    print(f"Wrote {count:,} events to {file}.")


@player.command("import")
def import_(file: Path, database: Database = None) -> None:
    """Take in an exported player, all or nothing."""
    from playsense.groups.players import import_player
    from playsense.profiles.store import Store
    from playsense.saving import reading_json

    with reading_json(file) as document, Store(database) as store:
        print(f"Imported {import_player(store, document):,} new events.")


@player.command()
def delete(
    name: Player,
    database: Database = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a player: records, ratings, place in a class and token."""
    from playsense.profiles.store import Store

    with Store(database) as store:
        if not yes:
            events = sum(store.games(name).values())
            typer.confirm(f"Erase {name} and their {events:,} events for good?", abort=True)
        if not store.delete(name):
            raise _no_player(name, store)
    print(f"Erased {name}.")


def _holding(name: str, database: str | None) -> "Store":
    from playsense.groups.classes import class_of
    from playsense.profiles.store import Store

    store = Store(database)
    if not (store.games(name) or class_of(store, name)):
        raise _no_player(name, store)
    return store


def _no_player(name: str, store: "Store") -> InputError:
    return InputError(f"There is no player {name!r} in {store.database.name}.")
