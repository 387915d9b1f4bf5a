"""Joins tables of results into one list of the matches that were played."""

import logging
import sys
from collections.abc import Sequence

import polars as pl

from playsense.errors import InputError
from playsense.saving import FilePath
from playsense.skill.rating import Result
from playsense.skill.results.both_sides import Listed, each_once, seem_listed_twice
from playsense.skill.results.layouts import Layout, read_layout
from playsense.skill.results.outcomes import read_outcomes
from playsense.skill.results.spellings import UNPLAYED
from playsense.tables import Table, column_key

_OCCASIONS = ["gameid", "matchid", "date", "gamedate", "matchdate", "round", "week"]
_ROWS_NAMED = 5

_log = logging.getLogger("playsense")


def read_results(
    source: FilePath | bytes,
    *more: FilePath | bytes,
    names: Sequence[str] | None = None,
    scores: Sequence[str] | None = None,
    result: str | None = None,
    winner: str | None = None,
    loser: str | None = None,
    draw: str | None = None,
    listed: Listed | None = None,
    name: str | None = None,
) -> list[Result]:
    """Return each match as `(first, second, result)`, with the first's 1, 0.5 or 0.

    Usual column names are found by themselves. Name others as two `names` beside two `scores` or
    a `result`, or as `winner` and `loser`, perhaps with `draw`. `listed` says whether each match
    stands "once", or "twice", from both sides. `name` is an upload's file name. The `playsense`
    logger tells of rows that are left out.
    """
    if listed not in (None, "once", "twice"):
        raise InputError(f'listed must be "once" or "twice", not {listed!r}.')
    tables = [
        read_layout(
            file, name, names=names, scores=scores, result=result,
            winner=winner, loser=loser, draw=draw,
        )
        for file in (source, *more)
    ]  # fmt: skip
    rows = pl.concat([_played(table, layout) for table, layout in tables])
    where = tables[0][0].name + (" and the others" if more else "")
    if listed is None and not any(layout.has_roles for _, layout in tables):
        own_view = all(layout.is_own_view for _, layout in tables)
        listed = "twice" if seem_listed_twice(rows, where, own_view=own_view) else "once"
    if listed == "twice":
        before, rows = len(rows), each_once(rows)
        twice = before - len(rows)
        _log.warning("%s: matches listed twice, from both sides, count once (%d).", where, twice)
    _tell_of_like_names(rows, where)
    firsts, seconds = (map(sys.intern, rows[side].to_list()) for side in ("first", "second"))
    return list(zip(firsts, seconds, rows["result"].to_list(), strict=True))


def _tell_of_like_names(rows: pl.DataFrame, where: str) -> None:
    """They may be one player mistyped, or ids whose case matters, so they are not merged."""
    names = pl.concat([rows["first"], rows["second"]]).unique(maintain_order=True)
    spellings: dict[str, str] = {}
    for name in names:
        earlier = spellings.setdefault(column_key(name).rstrip("."), name)
        if earlier != name:
            _log.warning(
                "%s: names that are nearly alike, such as %r and %r, count as different players.",
                where, earlier, name,
            )  # fmt: skip
            return


def _played(table: Table, layout: Layout) -> pl.DataFrame:
    rows = read_outcomes(table, layout)
    keys = list(map(column_key, table.columns))
    occasions = (table.series(keys.index(key)) for key in _OCCASIONS if key in keys)
    rows = rows.with_columns(occasion=next(occasions, pl.lit("")))
    unplayed = rows["result"] == UNPLAYED
    if unplayed.all():
        for column in layout.names:
            table.refuse(table.series(column) == "", column, "expected a name")
    if count := int(unplayed.sum()):
        places = [str(table.row_number(row)) for row in unplayed.arg_true()[:_ROWS_NAMED]]
        _log.warning(
            "%s: left out %s with a bye, a forfeit, an unknown player or no result (%s %s).",
            table.name,
            f"{count:,} rows" if count > 1 else "1 row",
            "rows" if count > 1 else "row",
            ", ".join(places) + (" and more" if count > _ROWS_NAMED else ""),
        )
    return rows.filter(~unplayed)
