"""Finds the row that names the columns that we need."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from playsense.errors import InputError

HEADER_WITHIN_ROWS = 100


class MissingColumnsError(InputError):
    """No row holds all the `required` names. `found` is the likeliest header."""

    advice = ""

    def __init__(self, name: str, required: Sequence[str], found: Sequence[str]) -> None:
        super().__init__(name, required, found)
        self.name, self.required, self.found = name, list(required), list(found)

    def __str__(self) -> str:
        present = set(map(column_key, self.found))
        missing = [column for column in self.required if column_key(column) not in present]
        found = ", ".join(map(quoted, self.found[:40]))
        content = f"Its columns are {found}. {self.advice}" if found else "It is empty."
        lacking = " or ".join(map(quoted, missing))
        return f"{self.name} has no column named {lacking}. {content}".rstrip()


def quoted(text: str) -> str:
    """Show a user's text in a message, shortened and with control characters escaped."""
    return repr(text if len(text) <= 60 else text[:60] + "…")


def column_key(name: str) -> str:
    """Return what is left of a column's name without case, spaces, underscores and hyphens."""
    return re.sub(r"[\s_\-\ufeff]", "", unicodedata.normalize("NFKC", name)).casefold()


def find_header(rows: Iterable[Sequence[str]], required: Sequence[str], name: str) -> int:
    """Return the position of the first row that holds every required name."""
    wanted = set(map(column_key, required))
    likeliest: list[str] = []
    best = (0, 0)
    for position, row in enumerate(rows):
        cells = [cell.strip() for cell in row if cell.strip()]
        matched = len(wanted.intersection(map(column_key, cells)))
        if cells and matched == len(wanted):
            return position
        # A title has fewer cells than the header, and a row of data has no more words.
        likeness = (matched, sum(any(map(str.isalpha, cell)) for cell in cells))
        if likeness > best or not likeliest:
            best, likeliest = likeness, cells
    if not required:
        raise InputError(f"{name} is empty.")
    raise MissingColumnsError(name, required, likeliest)
