"""Reads a game's items, attempts and picks from tables."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from playsense.compiled import Floats
from playsense.content.content import Content
from playsense.errors import InputError
from playsense.saving import FilePath
from playsense.tables import MissingColumnsError, Table, read_table
from playsense.tables.time_order import time_order

_ITEM_COLUMNS = ("item", "level", "item_id", "level_id", "id")
_RESULT_WORDS = {
    **dict.fromkeys(
        ["win", "won", "w", "true", "yes", "pass", "passed", "success", "correct"], 1.0
    ),
    **dict.fromkeys(["loss", "lost", "lose", "l", "false", "no", "fail", "failed", "wrong"], 0.0),
    **dict.fromkeys(["failure", "incorrect"], 0.0),
    **dict.fromkeys(["draw", "tie"], 0.5),
}


@dataclass(frozen=True)
class Logs:
    """What `Content.fit` takes, with each player's rows in time order."""

    content: Content
    attempts: list[tuple[str, Any, float]]
    picks: list[tuple[str, tuple[str, ...], tuple[str, ...]]]


def read_logs(
    items: FilePath | None,
    attempts: FilePath | None,
    picks: FilePath | None,
    *,
    content: Content | None = None,
    time: str | None = None,
) -> Logs:
    """Read any of the three tables. `items` adds to `content`; with neither, the logs name them."""
    if content and content.knobs:
        if items or picks or not attempts:
            raise InputError("Content with knobs is fitted from a table of attempts alone.")
        return Logs(content, _knob_attempts(attempts, content, time), [])
    closed = bool(items or content)
    described = _Items(content)
    if items:
        described.describe(*_with_item_column(items, []), closed=False)
    attempt_rows: list[tuple[str, Any, float]] = []
    if attempts:
        table, column = _with_item_column(attempts, ["player", "result"])
        attempt_rows = _attempts(table, described.describe(table, column, closed=closed), time)
    pick_rows = _picks(picks, described, closed, time) if picks else []
    if content is None:
        content = Content(described.tags, difficulties=described.difficulties)
    else:
        changed = {
            item: tags
            for item, tags in described.tags.items()
            if content.catalogue.items.get(item) != tags
        }
        content = content.with_items(changed, difficulties=described.difficulties)
    return Logs(content, attempt_rows, pick_rows)


class _Items:
    """Collects the tags and the designer's difficulties that any table gives."""

    def __init__(self, content: Content | None) -> None:
        self.known = dict(content.catalogue.items) if content else {}
        self.tags: dict[str, tuple[str, ...]] = {}
        self.difficulties: dict[str, float] = {}

    def __contains__(self, item: str) -> bool:
        return item in self.tags or item in self.known

    def describe(self, table: Table, column: str, *, closed: bool) -> list[str]:
        """Return a table's items. Unless the list is `closed`, take what it says of them."""
        table.refuse(table.series(column) == "", column, "expected an item's id")
        items = table.text(column)
        if closed:
            unknown = pl.Series([item not in self for item in items])
            table.refuse(unknown, column, "expected one of the content's items")
            return items
        cells = table.text("tags") if table.has("tags") else [""] * len(items)
        for item, cell in dict.fromkeys(zip(items, cells, strict=True)):
            kept = self.tags.get(item, () if table.has("tags") else self.known.get(item, ()))
            self.tags[item] = tuple(dict.fromkeys([*kept, *_names(cell)]))
        if table.has("difficulty") and not table.has("player"):
            guessed = table.where((table.series("difficulty") != "").to_list())
            guesses = guessed.numbers("difficulty").tolist()
            self.difficulties |= zip(guessed.text(column), guesses, strict=True)
        return items


def _with_item_column(path: FilePath, others: list[str]) -> tuple[Table, str]:
    errors = []
    for column in _ITEM_COLUMNS:
        try:
            return _read(path, [column, *others]), column
        except MissingColumnsError as error:
            errors.append(error)
    errors[0].advice = "The item's column may also be named level or id."
    raise errors[0]


def _read(path: FilePath, columns: Sequence[str]) -> Table:
    table = read_table(path, columns)
    if not len(table):
        raise InputError(f"{table.name} has a header but no rows.")
    if "player" in columns:
        table.refuse(table.series("player") == "", "player", "expected a name or an id")
    return table


def _attempts(table: Table, items: Sequence[Any], time: str | None) -> list[tuple[str, Any, float]]:
    players, results = table.text("player"), _results(table).tolist()
    order = time_order(table, "player", time).tolist()
    return [(players[row], items[row], results[row]) for row in order]


def _knob_attempts(
    path: FilePath, content: Content, time: str | None
) -> list[tuple[str, Any, float]]:
    table, columns = _read(path, ["player", "result", *content.knobs]), []
    for knob, ends in content.knobs.items():
        values = table.numbers(knob)
        outside = pl.Series((values < min(ends)) | (values > max(ends)))
        table.refuse(outside, knob, f"expected a number from {ends[0]} to {ends[1]}")
        columns.append(values.tolist())
    levels = [dict(zip(content.knobs, row, strict=True)) for row in zip(*columns, strict=True)]
    return _attempts(table, levels, time)


def _results(table: Table) -> Floats:
    cells = table.series("result").str.to_lowercase()
    words = cells.replace_strict(_RESULT_WORDS, default=None, return_dtype=pl.Float64)
    results, numeric = words.to_numpy(writable=True), words.is_null().to_numpy()
    if numeric.any():
        results[numeric] = table.where(numeric.tolist()).numbers("result")
    outside = pl.Series((results < 0) | (results > 1))
    table.refuse(outside, "result", "expected a result from 0 (lost) to 1 (won)")
    return np.asarray(results, np.float64)


def _picks(
    path: FilePath, described: _Items, closed: bool, time: str | None
) -> list[tuple[str, tuple[str, ...], tuple[str, ...]]]:
    table, rows = _read(path, ["player", "offered", "chosen"]), []
    players, offers, picks = map(table.text, ("player", "offered", "chosen"))
    ids = {item: item for item in (*described.known, *described.tags)}  # so that rows share them

    def listed(row: int, column: str, names: Iterable[str]) -> tuple[str, ...]:
        for name in names:
            if name not in ids:
                if closed:
                    advice = "Join the items with |."
                    raise table.error(row, column, f"the content has no item {name!r}. {advice}")
                ids[name], described.tags[name] = name, ()
        return tuple(map(ids.__getitem__, names))

    for row in time_order(table, "player", time).tolist():
        offered, chosen = listed(row, "offered", _names(offers[row])), _names(picks[row])
        if missing := [item for item in chosen if item not in offered]:
            raise table.error(
                row,
                "chosen",
                f"{missing[0]!r} is not among what was offered. Join the items with |, and leave "
                "this empty if nothing was taken.",
            )
        rows.append((players[row], offered, chosen))
    return rows


@functools.lru_cache(maxsize=4096)
def _names(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split("|"))))
