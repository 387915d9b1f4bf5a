"""Finds matches that are listed twice, once from each player's side."""

from typing import Literal, TypeAlias

import polars as pl

from playsense.errors import InputError

Listed: TypeAlias = Literal["once", "twice"]

_FEWEST_TO_SUSPECT, _FEWEST_DESPITE_OCCASIONS = 8, 20
_SUSPECT_BELOW = 0.2


def seem_listed_twice(rows: pl.DataFrame, name: str, *, own_view: bool) -> bool:
    """Say so if it is plain, and refuse a table that could be read either way.

    `rows` has `first`, `second`, `result` and `occasion`: the match's id, date or round, if any.
    """
    # Where only some players kept records, their matches with the others are listed once.
    rows = rows.filter(pl.col("second").is_in(pl.col("first").implode())) if own_view else rows
    if rows.is_empty():
        return False
    has_occasions = (rows["occasion"] != "").any()
    if (own_view or has_occasions) and _imbalance(rows) == 0:
        return True
    fewest = _FEWEST_DESPITE_OCCASIONS if has_occasions else _FEWEST_TO_SUSPECT
    if len(rows) >= fewest and _imbalance(rows.with_columns(occasion=pl.lit(""))) < _SUSPECT_BELOW:
        raise InputError(
            f"{name}: nearly every match seems to be listed twice, once from each side. If so, "
            "pass --listed twice. If each row is a match of its own, pass --listed once."
        )
    return False


def each_once(rows: pl.DataFrame) -> pl.DataFrame:
    """Drop each row that mirrors an earlier one. A row without a mirror stays."""
    turned = _turned(rows)
    repeat = pl.int_range(pl.len()).over(turned.columns)
    kept = turned.with_columns(repeat=repeat).select(
        pl.struct(pl.exclude("swapped")).is_first_distinct()
    )
    return rows.filter(kept.to_series())


def _imbalance(rows: pl.DataFrame) -> float:
    """Return 0 if every row has its mirror, and about 1 if the sides are listed at random."""
    surplus = (2 * pl.col("swapped").cast(pl.Int64) - 1).sum().alias("surplus")
    surpluses = _turned(rows).group_by(pl.exclude("swapped")).agg(surplus)["surplus"]
    return float((surpluses**2).sum()) / len(rows)


def _turned(rows: pl.DataFrame) -> pl.DataFrame:
    """Spell each match the same way from either side."""
    swapped = pl.col("first") > pl.col("second")
    return rows.select(
        "occasion",
        swapped=swapped,
        first=pl.when(swapped).then("second").otherwise("first"),
        second=pl.when(swapped).then("first").otherwise("second"),
        result=pl.when(swapped).then(1 - pl.col("result")).otherwise("result"),
    )
