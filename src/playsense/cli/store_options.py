"""The options of the commands that keep players' records."""

from typing import Annotated

from typer import Option

Database = Annotated[
    str | None,
    Option(
        envvar="PLAYSENSE_DATABASE",
        metavar="URL",
        help="An SQLite file or a PostgreSQL URL; by default, a file in your data folder.",
    ),
]
KeepAs = Annotated[
    str | None,
    Option("--as", metavar="PLAYER", help="Go on from this player's record, and add to it."),
]
