"""Puts a log's rows in time order, by whichever of its columns tell the time."""

import re
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from playsense.errors import InputError
from playsense.tables.header import column_key, quoted
from playsense.tables.table import Table
from playsense.tables.times import read_times

_Times: TypeAlias = NDArray[np.float64]
_Rows: TypeAlias = NDArray[np.int64]

_DATE_NAME = re.compile(
    r"(event|log|client|server|utc|local|unix)?(date(time)?|(time)?stamp|epoch|ts)(utc|m?s)?"
    r"|(created|played|logged|recorded|occurred)(at|on)?|chosen(at|on)|when|datum|fecha"
)
_PERHAPS_DATE_NAME = re.compile(r"time|date|stamp|zeit|^(day|t|at)$|ed(at|on)$")
_TIME_NAME = re.compile(r"(event|local|utc)?(time(stamp|ofday|utc|m?s)?|clock|(uhr)?zeit|hora)")
_COUNTER_NAME = re.compile(r"(turn|step|trial|tick|frame|round|seq|sequence)(no|num|number|index)?")
_DATE = r"\d[-/.] ?\d+[-/.] ?\d|\pL{3}.*\d{4}|\d[- ]\pL{3}[- ]\d|^\d{8}"
_CLOCK = r"^(1899-12-3\d )?\d{1,2}:\d\d\S*( \S+)?$"  # Excel gives a time of day a date in 1899
_NUMBER = r"^\d+([.,]\d+)?$"
_MOSTLY = 0.8
_HOUR, _DAY = 3600, 86_400


def time_order(table: Table, owner: str, column: str | None = None) -> _Rows:
    """Return the rows' positions, owner by owner and earliest first.

    `column` names the time, or is "rows" to keep the file's order. Without it the usual names are
    tried. Rows of one time keep their order, or are reversed if the file runs newest first.
    """
    log = _Log(table, owner)
    if column == "rows":
        return log.as_listed
    clocks, counters = log.find(_TIME_NAME, _CLOCK), log.find(_COUNTER_NAME, _NUMBER)
    if column is not None:
        dates = [table.position(column)]
    else:
        dates = log.find(_DATE_NAME, r"\d") + log.find(_TIME_NAME, _DATE)
        dates = dates or log.find(_PERHAPS_DATE_NAME, _DATE, anywhere=True)
        dates = [at for at in dates if at not in clocks]
    if dates:
        finest = max(dates, key=lambda at: table.series(at).n_unique())
        try:
            return log.by_date(finest, [at for at in clocks if at != finest][:1] + counters)
        except InputError as error:
            raise InputError(f"{error} To keep the file's order, pass --time rows.") from error
    if times := clocks or log.find(_TIME_NAME, _NUMBER):
        return log.by_bare_time(times[0], counters, is_clock=bool(clocks))
    return log.by_counter(counters)


class _Log:
    def __init__(self, table: Table, owner: str) -> None:
        self._table = table
        self._owners = table.series(owner).rank("dense").to_numpy()
        self.as_listed: _Rows = np.argsort(self._owners, stable=True)
        self._reversed: _Rows = np.lexsort((-np.arange(len(table)), self._owners))

    def find(self, name: re.Pattern[str], content: str, *, anywhere: bool = False) -> list[int]:
        """List the columns of such a name and content that change within some owner's rows."""
        named = name.search if anywhere else name.fullmatch
        same_owner, found = np.diff(self._owners[self.as_listed]) == 0, []
        for at, heading in enumerate(self._table.columns):
            if named(column_key(heading)):
                cells = self._table.series(at).gather(self.as_listed)
                varies = ((cells[1:] != cells[:-1]).to_numpy() & same_owner).any()
                fits = cells.filter(cells != "").str.contains(content)
                if varies and fits.sum() > _MOSTLY * len(fits):
                    found.append(at)
        return found

    def by_date(self, column: int, finer: list[int]) -> _Rows:
        """A time of day or a turn's number, in a `finer` column, orders the rows of one date."""
        readings = read_times(self._table, column)
        for at in finer:
            detail = read_times(self._table, at)[0]
            if not _COUNTER_NAME.fullmatch(column_key(self._table.columns[at])):
                detail = detail % _DAY
            elif not self._tell_apart(readings[0], detail):
                continue
            readings = [_ranks(times) * len(times) + _ranks(detail) for times in readings]
        # A file that is in order under one reading of its dates is hardly so by chance.
        in_order = [times for times in readings if self._rising(times) in (0, 1)]
        first, *others = (self._sorted(times, column) for times in in_order or readings)
        for other in others:
            if (other != first).any():
                message = "cannot tell the day from the month. Write the dates as 2026-01-31."
                raise self._table.error(int(first[(other != first).argmax()]), column, message)
        return first

    def by_counter(self, counters: list[int]) -> _Rows:
        """A count that starts again with each session can tell only which way the file runs."""
        for column in counters:
            counts = read_times(self._table, column)[0]
            if self._tell_apart(counts):
                return self._sorted(counts, column)
            if self._rising(counts) < 1 - _MOSTLY:
                return self._reversed
        return self.as_listed

    def by_bare_time(self, column: int, counters: list[int], *, is_clock: bool) -> _Rows:
        """A time without a date may pass midnight, start again, or be how long a choice took."""
        times = read_times(self._table, column)[0]
        times = times % _DAY if is_clock else times
        if (rising := self._rising(times)) > _MOSTLY:
            return self.as_listed
        if rising < 1 - _MOSTLY:
            return self._reversed
        counted = self._tell_apart(times) and (times % 1 == 0).all() and np.ptp(times) < len(times)
        if counted or np.nanmin(times) > (_HOUR if is_clock else _DAY):
            return self._sorted(times, column)
        if counters:
            return self.by_counter(counters)
        heading = quoted(self._table.columns[column])
        raise InputError(
            f"{self._table.name}: the rows are not in the order of column {heading}, which may be "
            f"a time or a duration. Sort by it with --time {heading}, or keep the file's order "
            "with --time rows."
        )

    def _rising(self, times: _Times) -> float:
        """Return the share of the steps within an owner's rows that go forward in time."""
        known = self.as_listed[~np.isnan(times[self.as_listed])]
        steps = np.diff(times[known])[np.diff(self._owners[known]) == 0]
        return float(np.mean(steps[steps != 0] > 0)) if steps.any() else 1.0

    def _tell_apart(self, *keys: _Times) -> bool:
        rows = pl.DataFrame([self._owners, *keys], orient="col")
        return not (rows.is_duplicated().any() or np.isnan(keys[-1]).any())

    def _sorted(self, times: _Times, column: int) -> _Rows:
        if (rising := self._rising(times)) in (0, 1):
            return self.as_listed if rising else self._reversed
        message = "expected a date and time, as the rows are not in order"
        self._table.refuse(pl.Series(np.isnan(times)), column, message)
        return np.lexsort((times, self._owners))


def _ranks(times: _Times) -> _Times:
    return np.where(np.isnan(times), np.nan, np.unique(times, return_inverse=True)[1])
