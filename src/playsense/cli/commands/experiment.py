from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from playsense.cli.store_options import Database

app = typer.Typer()
experiment = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(experiment, name="experiment", help="Export or end an experiment with people.")

Name = Annotated[str, Argument(metavar="NAME", help="By default, that of its file without .toml.")]


@experiment.command()
def export(
    name: Name,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    database: Database = None,
) -> None:
    """Write tables of players, matches, decisions and answers, and the arena's key logs."""
    from playsense.groups.experiments.registry import stored_experiment
    from playsense.groups.experiments.tables import write_tables
    from playsense.profiles.store import Store

    with Store(database) as store:
        records = write_tables(store, stored_experiment(store, name).design, out)
    matches = sum(len(record.matches) for record in records)
    print(f"Wrote the tables to {out}. Players: {len(records):,}. Matches: {matches:,}.")


@experiment.command()
def end(
    name: Name,
    database: Database = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """End an experiment for good. Its results stay, and its players can read their records."""
    from playsense.groups.experiments.registry import end_experiment, stored_experiment
    from playsense.profiles.store import Store

    with Store(database) as store:
        stored_experiment(store, name)
        if not yes:
            typer.confirm(f"End {name} for good, and let its players see their arms?", abort=True)
        end_experiment(store, name)
    print(f"Ended {name}. Leave out its --experiment when you next start the service.")
