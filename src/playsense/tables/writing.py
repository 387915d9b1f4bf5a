"""Our CSV and Excel output, in which no text can become a spreadsheet formula."""

import gzip
import io
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from playsense.errors import InputError
from playsense.saving import FilePath, replacing

_EXCEL_ROWS = 2**20
_WIDEST_COLUMN = 60  # characters


def csv_text(columns: Mapping[str, Collection[Any]]) -> str:
    """Return CSV with a header. Text that starts like a formula gets an apostrophe before it."""
    import polars as pl

    def defused(text: pl.Series) -> pl.Series:
        return text.str.replace(r"^(\s*'*[=+\-@])", "'$1")

    names = defused(pl.Series(list(columns), dtype=pl.String))
    frame = pl.DataFrame(dict(zip(names, columns.values(), strict=True)), strict=False)
    safe = [defused(column) if column.dtype == pl.String else column for column in frame]
    return pl.DataFrame(safe).write_csv()


def write_table(path: FilePath, columns: Mapping[str, Collection[Any]]) -> None:
    """Write `csv_text(columns)`, gzipped if the name ends in .gz, whole or not at all."""
    content = csv_text(columns).encode()
    if Path(path).suffix.lower() == ".gz":
        content = gzip.compress(content, compresslevel=6, mtime=0)
    with replacing(path) as draft:
        draft.write_bytes(content)


def workbook_bytes(sheets: Mapping[str, Mapping[str, Collection[Any]]]) -> bytes:
    """Return an .xlsx file. Text stays text, with its leading zeros, and times are dates in UTC."""
    import xlsxwriter

    # Rows are passed on as they are written, so a long sheet takes no more memory than a short one.
    with xlsxwriter.Workbook(content := io.BytesIO(), {"constant_memory": True}) as book:
        for name, columns in sheets.items():
            _write_sheet(book, name, columns)
    return content.getvalue()


def _write_sheet(book: Any, name: str, columns: Mapping[str, Collection[Any]]) -> None:
    if (rows := max(map(len, columns.values()))) >= _EXCEL_ROWS:
        raise InputError(f"{name} has {rows:,} rows, which is more than Excel holds. Export CSV.")
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    text, time = (book.add_format({"num_format": it}) for it in ("@", "yyyy-mm-dd hh:mm:ss"))
    for place, (heading, cells) in enumerate(columns.items()):
        texts = [it for it in cells if isinstance(it, str)]
        width = min(max(map(len, [heading, *texts])) + 4, _WIDEST_COLUMN)
        if any(isinstance(it, datetime) for it in cells):
            heading, width = f"{heading} (UTC)", 20
        # With the whole column as text, an id that is typed in later keeps its zeros too.
        sheet.set_column(place, place, width, text if texts else None)
        sheet.write_string(0, place, heading, bold)
    for row, cells in enumerate(zip(*columns.values(), strict=True), 1):
        for place, cell in enumerate(cells):
            if isinstance(cell, datetime):
                sheet.write_datetime(row, place, cell.astimezone(UTC).replace(tzinfo=None), time)
            elif isinstance(cell, int | float):
                sheet.write_number(row, place, cell)
            elif cell:
                sheet.write_string(row, place, cell, text)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, rows, len(columns) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
