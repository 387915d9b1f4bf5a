from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from playsense.cli.options import AsJson, Seed
from playsense.cli.text import plain

if TYPE_CHECKING:
    from playsense.fitting.content.report import ContentReport, ItemReport

app = typer.Typer()

_SHOWN_AT_EACH_END = 8


@app.command()
def fit(
    out: Annotated[Path, Option(help="The file to save the fitted content to.")],
    items: Annotated[
        Path | None,
        Option(help="A table with the columns item, tags (joined by |) and, if any, difficulty."),
    ] = None,
    attempts: Annotated[
        Path | None, Option(help="A table with the columns player, item and result (0 to 1).")
    ] = None,
    picks: Annotated[
        Path | None,
        Option(help="A table with the columns player, offered and chosen (items joined by |)."),
    ] = None,
    content: Annotated[
        Path | None, Option(help="A saved content to fit again, which --items adds to.")
    ] = None,
    report: Annotated[
        Path | None, Option(help="A table to write with a row for every item.")
    ] = None,
    time: Annotated[
        str | None, Option(help="The column that tells the time, or rows for the files' order.")
    ] = None,
    as_json: AsJson = False,
    seed: Seed = 0,
) -> None:
    """Learn how hard and how well liked a game's items are, from all of its players."""
    from playsense.content.content import Content
    from playsense.errors import InputError
    from playsense.fitting.content import logs as log_files
    from playsense.fitting.content import report as reporting
    from playsense.parallel import showing_progress
    from playsense.saving import replacing
    from playsense.tables import write_table

    if not (items or attempts or picks):
        raise InputError("Give at least one of --items, --attempts and --picks.")
    for written in filter(None, (out, report)):
        if any(written.resolve() == read.resolve() for read in (items, attempts, picks) if read):
            raise InputError(f"{written} is one of the tables to read. Write to another file.")
    with replacing(out) as draft, showing_progress("Fitting") as show:
        draft.touch()  # a place that cannot be written to fails now, and not after the work
        start = Content.load(content) if content else None
        logs = log_files.read_logs(items, attempts, picks, content=start, time=time)
        fitted = logs.content.fit(
            attempts=logs.attempts, picks=logs.picks, seed=seed, progress=show
        )
        fitted.save(draft)
    found = reporting.report(fitted, logs.attempts, logs.picks)
    if report and found.items:
        names = list(vars(found.items[0]))
        write_table(report, {name: [getattr(row, name) for row in found.items] for name in names})
    if as_json:
        print(json.dumps(found.to_json()))
        return
    _print_report(found)
    print(f"Saved to {out}. Open it with playsense.Content.load.")


def _print_report(found: ContentReport) -> None:
    print(f"Players: {found.players:,}. Attempts: {found.attempts:,}. Picks: {found.picks:,}.")
    for knob, logits in found.knobs.items():
        print(f"{plain(knob)} adds {logits:.1f} logits of difficulty from end to end.")
    tried = [row for row in found.items if row.attempts]
    _print_table(
        "Difficulty, in logits over the average",
        sorted(tried, key=lambda row: -(row.difficulty or 0)),
        {
            "Difficulty (90%)": lambda row: (
                f"{row.difficulty:+.1f} ({row.low:+.1f} to {row.high:+.1f})"
            ),
            "A newcomer's result": lambda row: f"{row.first_try:.0%}",
            "Attempts": lambda row: f"{row.attempts:,}",
        },
    )
    walls = sorted((row for row in tried if row.wall), key=lambda row: -row.stopped)
    _print_table(
        "Walls, where players lost and never played again",
        walls,
        {
            "Players": lambda row: f"{row.players:,}",
            "Stopped": lambda row: f"{row.stopped:,} ({row.stopped / row.players:.0%})",
        },
    )
    if tried and not walls:
        print("No item is a wall, where far more players stop than elsewhere.")
    _print_table(
        "Appeal, in logits over the average",
        sorted((row for row in found.items if row.offers), key=lambda row: -(row.appeal or 0)),
        {
            "Appeal": lambda row: f"{row.appeal:+.1f}",
            "Offers": lambda row: f"{row.offers:,}",
            "Taken": lambda row: f"{row.picks / row.offers:.0%}",
        },
    )


def _print_table(
    title: str, rows: Sequence[ItemReport], columns: dict[str, Callable[[ItemReport], str]]
) -> None:
    from rich.console import Console
    from rich.table import Table

    if not rows:
        return
    table, hidden = Table("Item", *columns), len(rows) - 2 * _SHOWN_AT_EACH_END
    for place, row in enumerate(rows):
        if hidden < 2 or not 0 <= place - _SHOWN_AT_EACH_END < hidden:
            table.add_row(plain(row.item), *(cell(row) for cell in columns.values()))
        elif place == _SHOWN_AT_EACH_END:
            table.add_row(f"({hidden:,} more; see --report)")
    print(f"\n{title}")
    Console(markup=False, emoji=False, highlight=False).print(table)
