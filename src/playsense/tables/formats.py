"""Each file format as a grid of text. Libraries do the parsing."""

import csv
import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

import fastexcel
import numpy as np
import polars as pl
from bs4.dammit import UnicodeDammit
from numpy.typing import NDArray

from playsense.errors import InputError
from playsense.tables.header import HEADER_WITHIN_ROWS, MissingColumnsError, find_header
from playsense.tables.table import Table

PARSER_ERRORS = (
    pl.exceptions.PolarsError,
    pl.exceptions.PanicException,
    fastexcel.FastExcelError,
    csv.Error,
)
MAX_COLUMNS = 1000
_LONGEST_HEADER = 20_000
_SEPARATORS = "\t;,|"  # in order of trust: a comma is the likeliest to stand inside a name


@dataclass(frozen=True)
class Source:
    """A file's bytes, the columns wanted from it, and the most that it may unpack to."""

    name: str
    content: bytes
    required: Sequence[str]
    limit: int

    def check_bytes(self, size: int) -> None:
        if size > self.limit:
            raise InputError(f"{self.name} unpacks to over {self.limit // 10**6} MB. Split it.")

    def check_shape(self, rows: int, columns: int) -> None:
        if columns > MAX_COLUMNS or rows * columns > self.limit // 4:
            raise InputError(
                f"{self.name} spans {rows:,} rows and {columns:,} columns. The limits are "
                f"{MAX_COLUMNS:,} columns and {self.limit // 4:,} cells."
            )


def parse(source: Source) -> Table:
    """Tell the format from the content, since files are often misnamed."""
    source.check_bytes(len(source.content))
    if source.content.startswith(b"PAR1"):
        return _parquet(source)
    if source.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(source)
    text = UnicodeDammit(source.content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{source.name} is not readable text. Save it as CSV in UTF-8.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _json(source, text) if re.match(r'[\s\[]*\{\s*"', text) else _csv(source, text)


def _csv(source: Source, text: str) -> Table:
    top = text[: HEADER_WITHIN_ROWS * _LONGEST_HEADER].split("\n")[:HEADER_WITHIN_ROWS]
    lines = [line[:_LONGEST_HEADER] for line in top]
    above = find_header(map(_split, lines), source.required, source.name)
    separator, width = _separator(lines[above]), len(_split(lines[above]))
    source.check_shape(text.count("\n"), width)
    if f"{separator} " in lines[above]:  # Polars honours a quote only right after the separator
        text = text.replace(f'{separator} "', f'{separator}"')
    try:
        grid = pl.read_csv(
            text.encode(),
            has_header=False,
            separator=separator,
            skip_lines=above,
            schema={str(position): pl.String for position in range(width + 1)},
            truncate_ragged_lines=True,
            missing_columns="insert",
            extra_columns="ignore",
        )
    except pl.exceptions.ComputeError as error:
        raise _stray_quote(source, text, separator, above) from error
    spilled = grid.to_series(width).str.strip_chars().fill_null("") != ""
    if spilled.any():
        raise InputError(
            f"{source.name}, row {above + 1 + spilled.arg_true()[0]}: there are more cells than "
            f"the header's {width}. Put quotes around a cell that holds {separator!r}."
        )
    return _under_header(source, grid[:, :width], above, points_may_group=separator == ";")


def _stray_quote(source: Source, text: str, separator: str, above: int) -> InputError:
    cell = rf'(?:"(?:[^"]|"")*+"|[^"\n{separator}]*+)[\n{separator}]'
    sound = re.match(rf"(?:.*\n){{{above}}}(?:{cell})*+", text)
    line = text.count("\n", 0, sound.end() if sound else 0) + 1
    return InputError(
        f'{source.name}, line {line}: a quote (") is out of place. Put quotes around the whole '
        "cell, and double those inside it."
    )


def _separator(line: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff(re.sub("[\"']", "", line), _SEPARATORS).delimiter
    except csv.Error:  # a single column has no separator
        return ","


def _split(line: str) -> list[str]:
    return next(csv.reader([line], delimiter=_separator(line), skipinitialspace=True))


def _workbook(source: Source) -> Table:
    """Read the first sheet that has the required columns."""
    if source.content.startswith(b"PK"):
        _check_workbook_size(source)
    book = fastexcel.read_excel(source.content)
    misses = []
    for sheet in book.sheet_names:
        grid = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string").to_polars()
        top = grid.head(HEADER_WITHIN_ROWS).fill_null("").rows()
        try:
            above = find_header(top, source.required, source.name)
        except MissingColumnsError as miss:
            misses.append(miss)
        else:
            return _under_header(source, grid[above:], above)
    empty = MissingColumnsError(source.name, source.required, [])
    raise max(misses, key=lambda miss: len(miss.found), default=empty)


def _check_workbook_size(source: Source) -> None:
    """The Excel parser allocates the whole rectangle around the cells, however few they are."""
    with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
        source.check_bytes(sum(part.file_size for part in archive.infolist()))
        for part in archive.namelist():
            if "worksheets/" in part:
                filled = rb'c [^>]*?r="([A-Z]{1,3})(\d{1,9})"[^>/]*>'
                cells = re.findall(filled, archive.read(part))
                rows = max((int(row) for _, row in cells), default=0)
                columns = max(map(_column_number, {letters for letters, _ in cells}), default=0)
                source.check_shape(rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _under_header(
    source: Source, grid: pl.DataFrame, above: int, *, points_may_group: bool = False
) -> Table:
    columns = [cell or "" for cell in grid.row(0)]
    row_numbers = np.arange(above + 2, above + 1 + grid.height)
    return Table(source.name, columns, grid[1:], row_numbers, points_may_group=points_may_group)


def _parquet(source: Source) -> Table:
    scan = pl.scan_parquet(io.BytesIO(source.content))
    rows = scan.select(pl.len()).collect().item()
    source.check_shape(rows, len(scan.collect_schema()))
    return _records(source, scan.collect(), np.arange(1, rows + 1))


def _json(source: Source, text: str) -> Table:
    if text.lstrip().startswith("["):
        records = pl.read_json(text.encode(), infer_schema_length=None)
        return _records(source, records, np.arange(1, records.height + 1))
    filled = pl.Series(text.split("\n")).str.strip_chars() != ""
    records = pl.read_ndjson(text.encode(), infer_schema_length=None)
    return _records(source, records, np.flatnonzero(filled.to_numpy()) + 1)


def _records(source: Source, records: pl.DataFrame, row_numbers: NDArray[np.int64]) -> Table:
    find_header([records.columns], source.required, source.name)
    cells = pl.DataFrame([_as_text(column) for column in records])
    return Table(source.name, records.columns, cells, row_numbers)


def _as_text(column: pl.Series) -> pl.Series:
    """Spell typed values as they would stand in a CSV file. A list is joined by `|`."""
    if column.dtype.is_float():  # pandas turns ids into floats wherever one is missing
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if isinstance(column.dtype, pl.List) and not column.dtype.inner.is_nested():
        return column.cast(pl.List(pl.String)).list.join("|")
    if column.dtype.is_nested() or column.dtype in (pl.Duration, pl.Binary):
        spelled = [None if value is None else str(value) for value in column.to_list()]
        return pl.Series(column.name, spelled, pl.String)
    return column.cast(pl.String)
