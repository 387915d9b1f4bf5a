import dataclasses
from typing import Annotated

import typer
from typer import Option

from playsense.cli.store_options import Database

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    host: Annotated[str, Option(help="Any address but loopback requires tokens.")] = "127.0.0.1",
    database: Database = None,
    tokens: Annotated[bool, Option("--tokens", help="Require tokens on loopback too.")] = False,
    allow_origin: Annotated[
        list[str] | None, Option(metavar="ORIGIN", help="Let this site's pages call. Repeatable.")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Answer to this host name, and require tokens. Repeatable."),
    ] = None,
    experiment: Annotated[
        list[str] | None,
        Option(
            metavar="FILE",
            help="Run this experiment, and require tokens: a TOML file, skill-paper or "
            "preference-paper. Repeatable.",
        ),
    ] = None,
    workers: Annotated[int, Option(min=1, help="Processes; several need PostgreSQL.")] = 1,
    live_matches: Annotated[int, Option(min=0, help="The most arena matches a worker runs.")] = 40,
    rate: Annotated[int, Option(min=1, help="The operator's most requests a second.")] = 10_000,
) -> None:
    """Serve the HTTP API, the games' pages and the class view."""
    from playsense.service import running

    # Without tokens every player would be the operator, and could look up their arm.
    settings = running.settings_for(
        host, tokens=tokens or bool(experiment), hosts=allow_host or [], origins=allow_origin or []
    )
    chosen = {"live_matches": live_matches, "rate": rate, "experiments": tuple(experiment or ())}
    running.serve(dataclasses.replace(settings, database=database, **chosen), host, port, workers)  # type: ignore[arg-type]
