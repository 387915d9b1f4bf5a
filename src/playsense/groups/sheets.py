"""A class's figures as spreadsheets: a CSV file for each table, or one workbook with them all."""

import itertools
from collections.abc import Sequence
from datetime import datetime
from typing import TypeAlias

from playsense.groups.progress import ClassRecord, Overview, class_record, overview, overview_of
from playsense.profiles.profile import MODEL
from playsense.profiles.store import Store
from playsense.saving import Json
from playsense.skill.rating import Rating
from playsense.tables import csv_text, workbook_bytes

_Columns: TypeAlias = dict[str, list[object]]
_TIMES = ("at", "last_played")


def groups_csv(store: Store, class_id: str) -> str:
    """One row a learner: the group, its target, and how far the learner has come."""
    return csv_text(_learners(overview(store, class_id)))


def curves_csv(store: Store, class_id: str) -> str:
    """One row a match. One that was left and showed nothing has no number."""
    return csv_text(_matches(store, class_record(store, class_id)))


def workbook(store: Store, class_id: str) -> bytes:
    """The learners come first, so that the workbook can be imported as a roster."""
    record = class_record(store, class_id)
    figures = overview_of(record)
    sheets = {
        "Learners": _with_dates(_learners(figures)),
        "Groups": _groups(figures),
        "Matches": _with_dates(_matches(store, record)),
    }
    return workbook_bytes(sheets)


def _learners(figures: Overview) -> _Columns:
    rows = [vars(row) | _rating(row.rating) for row in figures.learners]
    names = "player name group target matches score rating low high goal progress mastered_at"
    return _columns(f"{names} last_played left roster_id", rows)


def _groups(figures: Overview) -> _Columns:
    names = "group target learners matches left score rating mastered matches_to_mastery"
    return _columns(names, [vars(row) for row in figures.groups])


def _matches(store: Store, record: ClassRecord) -> _Columns:
    versions = {"model": MODEL, "calibration": store.scales[record.plan.game].version}
    rows = []
    for learner in record.members:
        numbers = itertools.count(1)
        for point in record.points[learner.player]:
            if point.unit == record.unit and (point.counted or point.left):
                match = {
                    "match": next(numbers) if point.counted else None,
                    "left": int(point.left),
                    "group": learner.group_at(point.at),
                }
                rows.append(vars(learner) | vars(point) | match | _rating(point.rating) | versions)
    names = "player name group match at target result rating low high unit model calibration"
    return _columns(f"{names} left scale roster_id", rows)


def _rating(rating: Rating | None) -> Json:
    figures = rating.to_json().values() if rating else (None, None, None)
    return dict(zip(("rating", "low", "high"), figures, strict=True))


def _columns(names: str, rows: Sequence[Json]) -> _Columns:
    return {name: [_cell(row[name]) for row in rows] for name in names.split()}


def _cell(value: object) -> object:
    if isinstance(value, str):
        return str(value)  # an enum's member becomes plain text
    return round(value, 3) if isinstance(value, float) else value


def _with_dates(columns: _Columns) -> _Columns:
    return columns | {
        name: [it and datetime.fromisoformat(str(it)) for it in columns[name]]
        for name in _TIMES
        if name in columns
    }
