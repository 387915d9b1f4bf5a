"""A table that has been read: its columns as text or numbers, and errors that name the cell."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from playsense.errors import InputError
from playsense.tables.header import MissingColumnsError, column_key, quoted

if TYPE_CHECKING:
    import polars as pl

_TOTALS = {"total", "totals", "grandtotal"}


class Table:
    """The rows under a header, without the empty ones.

    A column is a name or a position among `columns`. Positions and rows count from 0.
    """

    def __init__(
        self,
        name: str,
        columns: Sequence[str],
        cells: pl.DataFrame,
        row_numbers: NDArray[np.int64],
        *,
        points_may_group: bool = False,
    ) -> None:
        import polars as pl

        cells = cells.select(pl.all().fill_null("").str.strip_chars())
        self.name = name
        self.columns = [column.strip() for column in columns]
        kept = _holds_data(cells, self.columns)
        self._cells = cells.filter(kept)
        self._row_numbers = row_numbers[kept.to_numpy()]
        self._keys = [column_key(column) for column in self.columns]
        self._grouping_marks = ",." if points_may_group else ","

    def __len__(self) -> int:
        return self._cells.height

    def has(self, column: str | int) -> bool:
        """Say whether the table has this column."""
        if isinstance(column, str):
            return column_key(column) in self._keys
        return 0 <= column < len(self.columns)

    def text(self, column: str | int) -> list[str]:
        """Return a column's cells, stripped, with "" for an empty one."""
        return self.series(column).to_list()

    def series(self, column: str | int) -> pl.Series:
        """Return the same as `text`, for work on a whole column at once."""
        # The apostrophe that keeps a spreadsheet from running a cell is no part of the text.
        cells = self._raw(column).str.replace(r"^'('*[=+\-@])", "$1")
        # Names that look alike must be alike: accents typed as two signs, and no-break spaces.
        if cells.str.contains(r"[\p{Mark}\u1100-\u11ff\u00a0\u202f]").any():
            cells = cells.str.normalize("NFC").str.replace_all(r"[\u00a0\u202f]", " ")
        return cells

    def integers(self, column: str | int, low: int, high: int) -> NDArray[np.int64]:
        """Return a column of whole numbers from `low` to `high`, both included. 3.0 counts as 3."""
        values = self._raw(column).str.to_integer(strict=False)
        if values.has_nulls():
            values = self._numerals(column).str.replace(r"\.0*$", "").str.to_integer(strict=False)
        wrong = ~values.is_between(low, high).fill_null(False)
        self.refuse(wrong, column, f"expected a whole number from {low} to {high}")
        return values.to_numpy(writable=True)

    def numbers(self, column: str | int) -> NDArray[np.float64]:
        """Return a column of finite numbers, written with a decimal point or a decimal comma."""
        values = self._numerals(column).cast(float, strict=False)
        self.refuse(~values.is_finite().fill_null(False), column, "expected a number")
        return values.to_numpy(writable=True)

    def where(self, kept: Sequence[bool] | NDArray[np.bool_]) -> Table:
        """Return the rows that are marked true. Errors still name their place in the file."""
        mask = np.array(kept, dtype=np.bool_)
        table = copy.copy(self)
        table._cells, table._row_numbers = self._cells.filter(mask), self._row_numbers[mask]
        return table

    def error(self, row: int, column: str | int, message: str) -> InputError:
        """Make an error that names the file, the row as a spreadsheet shows it, and the column."""
        position = self.position(column)
        heading = quoted(self.columns[position]) if self.columns[position] else position + 1
        return InputError(f"{self.name}, row {self.row_number(row)}, column {heading}: {message}")

    def refuse(self, wrong: pl.Series, column: str | int, expected: str) -> None:
        """Raise the error for the first cell that is marked wrong, if any is."""
        if wrong.any():
            row = wrong.arg_true()[0]
            cell = self._raw(column)[row]
            found = quoted(cell) if cell else "an empty cell"
            raise self.error(row, column, f"{expected}, found {found}.")

    def row_number(self, row: int) -> int:
        """Return the number that a spreadsheet shows beside a row."""
        return int(self._row_numbers[row])

    def position(self, column: str | int) -> int:
        """Return a column's place among `columns`."""
        if not isinstance(column, str):
            if not self.has(column):
                raise InputError(f"{self.name} has {len(self.columns)} columns, not {column + 1}.")
            return column
        wanted = column_key(column)
        matches = [position for position, key in enumerate(self._keys) if key == wanted]
        if not matches:
            raise MissingColumnsError(self.name, [column], self.columns)
        if len(matches) > 1:
            raise InputError(f"{self.name} has {len(matches)} columns named {column!r}. Keep one.")
        return matches[0]

    def _raw(self, column: str | int) -> pl.Series:
        return self._cells.to_series(self.position(column))

    def _numerals(self, column: str | int) -> pl.Series:
        """Respell a column's numbers with a plain minus sign and a decimal point."""
        cells = self._raw(column).str.normalize("NFKC").str.replace("−", "-", literal=True)
        cells = cells.str.replace(r"^1/2$|1⁄2$", ".5")  # the second is what NFKC makes of ½
        for mark in self._grouping_marks:
            grouped = cells.str.contains(rf"^[+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$")
            decimal = cells.str.contains(rf"^[+-]?\d*[{mark}]\d+$") & ~grouped
            if not decimal.any():
                self.refuse(
                    grouped,
                    column,
                    f"'{mark}' may mark decimals or thousands. Leave out a thousands mark, or add "
                    "a 0 to the decimals; expected one clear number",
                )
        return cells.str.replace(",", ".", literal=True)


def _holds_data(cells: pl.DataFrame, header: list[str]) -> pl.Series:
    """Mark the rows that are not empty, a ruled line, the header again or a closing total."""
    import polars as pl

    blank = pl.all_horizontal(pl.all().str.contains(r"^([-=_`]{3,})?$"))
    # Files that were joined end to end repeat their header.
    again = pl.all_horizontal(pl.nth(position) == name for position, name in enumerate(header))
    kept = cells.select(~(blank | again)).to_series()
    if len(header) > 1 and kept.any():
        last = kept.arg_true()[-1]
        label, *sums = filter(None, cells.row(last))
        if column_key(label).rstrip(":") in _TOTALS and not any(map(str.isalpha, "".join(sums))):
            kept[last] = False
    return kept
