"""Reads a class list as a school's system or a teacher's spreadsheet saves it.

The headings are those of Canvas, Moodle, Google Classroom, PowerSchool and OneRoster, and others
that people type. In each list, an earlier heading is preferred.
"""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from pydantic import ValidationError

from playsense.errors import InputError
from playsense.groups.classes import MOST_LEARNERS
from playsense.groups.learners import Learner
from playsense.profiles.fields import describe_errors
from playsense.saving import FilePath
from playsense.tables import MissingColumnsError, Table, column_key, read_table


def _listed(text: str) -> list[str]:
    return [heading.strip() for heading in text.split(",")]


_LOGINS = _listed(
    """username, sis login id, login id, login, email, email address, student email, user email,
    primary email"""
)
# The school's own number comes before a bare "id", which is often a row's or a database's number.
_IDS = [
    *_listed(
        """player, player id, student id, student number, student no, student no., student num,
        student #, student id number, sis user id, sis id, id number, learner id, pupil id,
        person id, employee id, admission number, matriculation number, roll number, roll no,
        identifier, sourced id, id, user id, learner"""
    ),
    *_LOGINS,
]
_NAMES = _listed(
    """name, full name, student name, learner name, pupil name, display name, last first, student,
    pupil"""
)
_FIRST_NAMES = _listed("first name, given name, given names, forename, forenames, first")
_LAST_NAMES = _listed("last name, family name, surname, last")
_GROUPS = _listed("group, groups, group name, section, section name, team, home room")
_ROLES = _listed("role, roles, role name, user role, enrollment type")
_STATUSES = _listed("status, enrollment status, enrolment status")

_STAFF = re.compile(
    r"teach|instructor|professor|lecturer|tutor|trainer|faculty|staff|aide|admin|manager|creator|"
    r"designer|grader|observer|proctor|parent|guardian|relative|counsel|principal|^ta(enrollment)?$"
)
_LEARNER = re.compile(r"student|learner|pupil|trainee|participant")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")
_GONE = {"tobedeleted", "deleted", "inactive", "dropped", "withdrawn", "suspended"}
# Gradebooks put these beside the learners: rows about the assignments, and Canvas's dummy account.
_NOT_PEOPLE = {"pointspossible", "points", "date", "classaverage", "student,test", "teststudent"}


@dataclass(frozen=True)
class Columns:
    """The heading of each column. None leaves it to us to find, and "" means that there is none."""

    player: str | None = None
    name: str | None = None
    last_name: str | None = None
    """Where names are in two columns."""
    group: str | None = None
    headed: bool = True
    """If not, the first row is a learner, and the headings are "Column 1", "Column 2" and so on."""


def read_roster(source: FilePath | bytes, columns: Columns | None = None) -> list[Learner]:
    """Read a table with a column of ids, and perhaps names and groups. Blank cells set nothing."""
    return RosterFile(source, columns or Columns()).learners()


class RosterFile:
    def __init__(self, source: FilePath | bytes, chosen: Columns) -> None:
        whole = _table(source) if chosen.headed else _table_without_headings(source)
        self._table = table = whole.where(_are_learners(whole))
        self.left_out = len(whole) - len(table)
        self.headings = [heading for heading in table.columns if heading]
        given = {part: it for part, it in vars(chosen).items() if isinstance(it, str)}
        headings = _likely_headings(table) | ({"last_name": ""} if "name" in given else {}) | given
        spelled = {part: it and table.columns[table.position(it)] for part, it in headings.items()}
        self.columns = Columns(**spelled, headed=chosen.headed)

    def learners(self) -> list[Learner]:
        table, columns = self._table, self.columns
        name_heading = columns.name or columns.last_name or ""
        if table and not (columns.player or name_heading):
            error = MissingColumnsError(table.name, ["player"], self.headings)
            error.advice = "A column of ids can also be named id, student id, username or email."
            raise (
                InputError(f"{table.name} has no ids or names.") if _known(table.columns) else error
            )
        if not 0 < len(table) <= MOST_LEARNERS:
            raise InputError(
                f"A roster has 1 to {MOST_LEARNERS:,} learners; this has {len(table):,}."
            )
        parts = zip(_cells(table, columns.name), _cells(table, columns.last_name), strict=True)
        names = [" ".join(filter(None, part)) for part in parts]
        ids = _ids(table, columns.player) if columns.player else names
        headings = {
            "player": columns.player or name_heading,
            "name": name_heading,
            "group": columns.group or "",
        }
        learners: dict[str, Learner] = {}
        for row, cells in enumerate(zip(ids, names, _cells(table, columns.group), strict=True)):
            learner = _learner(table, row, headings, cells)
            if learner.player in learners:
                message = (
                    f"{learner.player!r} is there twice. Each learner needs an id of their own."
                )
                raise table.error(row, headings["player"], message)
            learners[learner.player] = learner
        return list(learners.values())


def _learner(table: Table, row: int, headings: dict[str, str], cells: tuple[str, ...]) -> Learner:
    if not cells[0]:
        raise table.error(row, headings["player"], "it is empty. Each learner needs an id.")
    if _ROUNDED.fullmatch(cells[0]):
        message = f"a spreadsheet has rounded the id to {cells[0]}. Format the column as text."
        raise table.error(row, headings["player"], message)
    try:
        return Learner(**{key: it for key, it in zip(headings, cells, strict=True) if it})
    except ValidationError as error:
        heading = headings[str(error.errors()[0]["loc"][0])]
        raise table.error(row, heading, describe_errors(error.errors())) from error


def _table(source: FilePath | bytes) -> Table:
    """Find the header: the row with the most known headings, as data can look like one too."""
    name, tables = _file_name(source), []
    try:
        likeliest = (table := read_table(source, ["player"], name=name)).columns
        tables.append(table)
    except MissingColumnsError as error:
        likeliest = error.found
    headings = _known(likeliest)
    # One known heading among others may be a title's or a cell's. Then all are looked for.
    sure = len(headings) > 1 or len(headings) == len(likeliest) == 1
    for heading in headings[:2] if sure else _IDS + _NAMES + _LAST_NAMES:
        with suppress(MissingColumnsError):
            table = read_table(source, [heading], name=name)
            # A word that comes again further down, such as the role "student", heads nothing.
            if sure or column_key(heading) not in map(column_key, table.text(heading)):
                tables.append(table)
    if not tables:  # the columns can still be picked by hand
        return read_table(source, likeliest or ["player"], name=name)
    return max(tables, key=lambda it: (len(_known(it.columns)), len(it)))


def _table_without_headings(source: FilePath | bytes) -> Table:
    import polars as pl

    table = read_table(source, [], name=_file_name(source))
    cells = {f"Column {at + 1}": [it, *table.text(at)] for at, it in enumerate(table.columns)}
    below = [table.row_number(row) for row in range(len(table))]
    numbers = np.array([below[0] - 1 if below else 1, *below])
    return Table(table.name, list(cells), pl.DataFrame(cells), numbers)


def _file_name(source: FilePath | bytes) -> str | None:
    return "The roster" if isinstance(source, bytes) else None


def _known(columns: list[str]) -> list[str]:
    present = set(map(column_key, columns))
    known = _IDS + _NAMES + _LAST_NAMES + _FIRST_NAMES + _GROUPS + _ROLES
    return [heading for heading in known if column_key(heading) in present]


def _first(table: Table, headings: list[str]) -> str:
    """Return the first of these columns that has something in it, or else ""."""
    return next((it for it in headings if any(_cells(table, it))), "")


def _cells(table: Table, heading: str | None) -> list[str]:
    if not (heading and table.has(heading)):
        return [""] * len(table)
    # Exporters write ="007" to keep a spreadsheet from dropping the zeros.
    return [" ".join(re.sub(r'^="(.*)"$', r"\1", it).split()) for it in table.text(heading)]


def _ids(table: Table, heading: str) -> list[str]:
    """Someone whom the school has not numbered, such as a guest, goes by their login or email."""
    spare = [] if column_key(heading) == "player" else [it for it in _LOGINS if table.has(it)]
    columns = (_cells(table, it) for it in (heading, *spare))
    return [next(filter(None, cells), "") for cells in zip(*columns, strict=True)]


def _likely_headings(table: Table) -> dict[str, str]:
    name, last_name = _name_headings(table)
    # A column called "student" holds ids if the names are in another.
    player = _first(table, _IDS if name == "student" else [*_IDS, "student"])
    return {"player": player, "name": name, "last_name": last_name, "group": _first(table, _GROUPS)}


def _name_headings(table: Table) -> tuple[str, str]:
    whole, first, last = (_first(table, it) for it in (_NAMES, _FIRST_NAMES, _LAST_NAMES))
    if whole == "name" and last and not first:  # as in "Name, Surname"
        whole, first = "", whole
    if whole and not (whole == "student" and first and last):
        return whole, ""
    if not (first or last) and table.has("learner") and _first(table, _IDS) != "learner":
        return "learner", ""
    return first, last


def _are_learners(table: Table) -> list[bool]:
    """Leave out staff, those who have left, and a gradebook's rows about its assignments."""
    id_columns = [_cells(table, it) for it in _IDS if table.has(it)]
    name_columns = [
        _cells(table, it) for it in _NAMES + _LAST_NAMES + _FIRST_NAMES if table.has(it)
    ]
    roles, statuses = (_cells(table, _first(table, it)) for it in (_ROLES, _STATUSES))
    enabled, enrolled = _cells(table, "enabled user"), _cells(table, "enroll status")
    groups, from_canvas = _cells(table, _first(table, _GROUPS)), table.has("sis login id")

    def is_learner(row: int) -> bool:
        role, has_id = roles[row].casefold(), any(it[row] for it in id_columns)
        label = column_key(",".join(filter(None, (it[row] for it in name_columns))))
        return not (
            (_STAFF.search(role) and not _LEARNER.search(role))
            or column_key(statuses[row]) in _GONE
            or enabled[row].casefold() == "false"
            or enrolled[row] in ("1", "2", "3", "4")  # PowerSchool's 0 is active
            or (label in _NOT_PEOPLE and (from_canvas or not has_id))
            or (from_canvas and not (has_id or label or groups[row]))
        )

    return [is_learner(row) for row in range(len(table))]
