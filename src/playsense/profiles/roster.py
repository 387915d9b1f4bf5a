"""Reads a class list as a school's system or a teacher's spreadsheet saves it."""

from pydantic import ValidationError

from playsense.errors import InputError
from playsense.profiles.classes import MOST_LEARNERS, Learner
from playsense.profiles.events import complaint
from playsense.saving import FilePath
from playsense.tables import MissingColumnsError, Table, read_table

# The first of each that the file has is used.
_IDS = ("player", "id", "student id", "learner", "username", "email", "student", "name")
_NAMES = ("name", "full name", "student name", "student")
_GROUPS = ("group", "section", "team")


def read_roster(source: FilePath | bytes) -> list[Learner]:
    """Read a table with a column of ids, and perhaps names and groups."""
    table = _table(source)
    if not 0 < len(table) <= MOST_LEARNERS:
        raise InputError(f"A roster has 1 to {MOST_LEARNERS:,} learners; this has {len(table):,}.")
    wanted = {"player": _IDS, "name": _NAMES, "group": _GROUPS}
    headings = {field: next(filter(table.has, names), "") for field, names in wanted.items()}
    columns = {field: table.text(heading) for field, heading in headings.items() if heading}
    if "name" not in columns and table.has("first name") and table.has("last name"):
        parts = zip(table.text("first name"), table.text("last name"), strict=True)
        columns["name"] = [" ".join(part) for part in parts]

    learners: dict[str, Learner] = {}
    for row, cells in enumerate(zip(*columns.values(), strict=True)):
        try:
            tidied = (" ".join(cell.split()) for cell in cells)
            learner = Learner(**dict(zip(columns, tidied, strict=True)))
        except ValidationError as error:
            heading = headings[str(error.errors()[0]["loc"][0])] or "last name"
            raise table.error(row, heading, complaint(error.errors())) from error
        if learner.player in learners:
            message = f"{learner.player!r} is there twice. Each learner needs an id of their own."
            raise table.error(row, headings["player"], message)
        learners[learner.player] = learner
    return list(learners.values())


def _table(source: FilePath | bytes) -> Table:
    name = "The roster" if isinstance(source, bytes) else None
    complaints = []
    for heading in _IDS:
        try:
            return read_table(source, [heading], name=name)
        except MissingColumnsError as error:
            complaints.append(error)
    complaints[0].advice = f"One of these would do as well: {', '.join(_IDS[1:])}."
    raise complaints[0]
