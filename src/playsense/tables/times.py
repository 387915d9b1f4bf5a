"""Reads a column of dates and times, in any usual spelling, as seconds."""

import calendar
import datetime
import re

import numpy as np
import polars as pl
from dateutil import parser
from numpy.typing import NDArray

from playsense.tables.table import Table

_CLOCK = (
    r"(?i)^(?<before>.*?)(?:\s*(?:T|at|,|_)\s*)?(?<hour>\d{1,2}):(?<minute>[0-5]\d)"
    r"(?::(?<second>[0-6]\d(?:[.,]\d+)?))?\s*(?:(?<half>[ap])\.?m\b\.?)?\s*"
    r"(?<zone>(?:UTC|GMT)?\s*[+-]\d{1,2}(?::?\d\d)?|[a-z]{1,4}\b)?\s*(?:[(\[].*)?(?<after>.*)$"
)
_ZONE_HOURS = {
    **dict.fromkeys(["", "Z", "UTC", "GMT", "WET"], 0),
    **{"BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9},
    **{"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8},
}
_THREE_NUMBERS = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})[-/. ] ?(\d{4}|\d\d)\.?")


def read_times(table: Table, column: str | int) -> list[NDArray[np.float64]]:
    """Return each way to read the whole column: 01/02/2026 may be in January or in February.

    Numbers stay as they are, a time of day alone counts from midnight, and an empty cell is NaN.
    """
    cells = table.series(column)
    empty = cells == ""
    numbers = cells.str.replace(",", ".").cast(pl.Float64, strict=False)
    if (numbers.is_finite().fill_null(False) | empty).all():
        return [numbers.to_numpy()]
    cells = cells.str.replace(r"^(\d{8})[T _](\d\d)(\d\d)(\d\d)", "$1 $2:$3:$4")
    parts = cells.str.extract_groups(_CLOCK).struct.unnest()
    dates = (parts["before"] + " " + parts["after"]).str.strip_chars(" ,-").fill_null(cells)
    seconds = _since_midnight(table, column, parts).set(empty, None)
    if (dates == "").all():
        return [seconds.to_numpy()]
    distinct = dates.filter(~empty).unique().to_list()
    readings = [{text: _midnight(text, order) for text in distinct} for order in _orders(distinct)]
    readings.sort(key=lambda reading: list(reading.values()).count(None))
    days = [
        dates.replace_strict(reading, default=None, return_dtype=pl.Float64) for reading in readings
    ]
    table.refuse(days[0].is_null() & ~empty, column, "expected a date such as 2026-01-31")
    return [(day + seconds).to_numpy() for day in days if day.null_count() == empty.sum()]


def _since_midnight(table: Table, column: str | int, parts: pl.DataFrame) -> pl.Series:
    hour, minute, second = (
        parts[unit].str.replace(",", ".").cast(pl.Float64).fill_null(0)
        for unit in ("hour", "minute", "second")
    )
    half = parts["half"].str.to_lowercase()
    hour = hour.zip_with(half.is_null(), hour % 12 + 12 * (half == "p").cast(pl.Float64))
    zones = parts["zone"].fill_null("").str.to_uppercase()
    offsets = {zone: _offset(zone) for zone in zones.unique()}
    if len(offsets) == 1:  # one zone throughout keeps the order, whichever it is
        offsets = dict.fromkeys(offsets, 0)
    offset = zones.replace_strict(offsets, return_dtype=pl.Float64)
    table.refuse(offset.is_null(), column, "expected a time zone such as +01:00")
    return 3600 * hour + 60 * minute + second - offset


def _offset(zone: str) -> int | None:
    if signed := re.search(r"([+-])(\d{1,2}?):?(\d\d)?$", zone):
        return int(signed[1] + "60") * (60 * int(signed[2]) + int(signed[3] or 0))
    return 3600 * _ZONE_HOURS[zone] if zone in _ZONE_HOURS else None


def _orders(dates: list[str]) -> list[str]:
    """List the orders of day, month and year that dates like these are written in."""
    found = list(filter(None, map(_THREE_NUMBERS.fullmatch, dates)))
    if not found:
        return ["ymd"]
    orders = ["dmy"] if all(date[2] == "." for date in found) else ["dmy", "mdy"]
    return orders + ["ymd"] * all(len(date[4]) == 2 and date[2] != "." for date in found)


def _midnight(text: str, order: str) -> int | None:
    try:
        if numbers := _THREE_NUMBERS.fullmatch(text):
            part = dict(zip(order, map(int, numbers.group(1, 3, 4)), strict=True))
            year = parser.parserinfo().convertyear(part["y"])
            date = datetime.datetime(year, part["m"], part["d"])
        else:
            spaced = re.sub("[年月日]", " ", text[:100])
            date = parser.parse(spaced, default=datetime.datetime(4, 1, 1), ignoretz=True)
    except (ValueError, OverflowError):
        return None
    return calendar.timegm(date.timetuple()) if date.year > 1000 else None
