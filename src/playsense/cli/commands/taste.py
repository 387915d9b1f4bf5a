from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from playsense.cli.options import AsJson, Cluster, Cores, Seed
from playsense.cli.text import plain

if TYPE_CHECKING:
    from playsense.taste.logs import PlayerTaste

app = typer.Typer()

_MOST_PLAYERS, _MOST_KINDS, _MOST_SHIFTS = 30, 5, 5


@app.command()
def taste(
    log: Annotated[
        Path,
        Argument(
            help="A table with the columns player, offered (kinds joined by |) and chosen (empty "
            "for none). It is in time order, or has a column of dates or times."
        ),
    ],
    out: Annotated[
        Path | None,
        Option(file_okay=False, help="A folder for a report, the full tables and the JSON."),
    ] = None,
    player: Annotated[
        list[str] | None, Option(help="Only this player. May be given more than once.")
    ] = None,
    time: Annotated[
        str | None,
        Option(
            metavar="COLUMN", help='The column to sort by, or "rows" for the order of the file.'
        ),
    ] = None,
    as_json: AsJson = False,
    seed: Seed = 0,
    cores: Cores = None,
    cluster: Cluster = None,
) -> None:
    """Find each player's preferences, and when they shifted, from a log of choices."""
    from playsense.errors import InputError
    from playsense.parallel import workers
    from playsense.taste.logs import analyse, json_text, read_choices

    choices = read_choices(log, time=time)
    if missing := [name for name in player or () if name not in choices]:
        raise InputError(f"{log} has no player {missing[0]!r}.")
    choices = {name: choices[name] for name in player or choices}
    with workers(cores, cluster):
        tastes = analyse(choices, seed=seed)
    if out is not None:
        from playsense.studies.taste_log import write_files

        write_files(tastes, choices, out)
    if as_json:
        print(json_text(tastes))
        return
    _print_table(tastes)
    if out is not None:
        print(f"Open {out / 'report.html'}. The tables and the JSON are beside it.")


def _print_table(tastes: list[PlayerTaste]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table("Player", "Turns", "Best liked", "Share (90% interval)", "Shifts")
    for result in tastes[:_MOST_PLAYERS]:
        best = list(result.preferences.items())[:_MOST_KINDS]
        more = len(result.preferences) - len(best)
        shifts = [
            f"turn {shift.turn}: {plain(shift.summary)}" for shift in result.shifts[-_MOST_SHIFTS:]
        ]
        table.add_row(
            plain(result.player),
            f"{result.turns:,}",
            "\n".join([plain(kind) for kind, _ in best] + [f"({more} more)"] * (more > 0)),
            "\n".join(f"{v.mean:5.1%} ({v.low:.1%} to {v.high:.1%})" for _, v in best),
            "\n".join(shifts) or "none",
            end_section=True,
        )
    for column in table.columns[2:4]:
        column.no_wrap = True  # so that each share stays beside its kind
    Console(markup=False, emoji=False, highlight=False).print(table)
    if len(tastes) > _MOST_PLAYERS:
        print(f"These are the first {_MOST_PLAYERS} of {len(tastes):,}. --out and --json give all.")
