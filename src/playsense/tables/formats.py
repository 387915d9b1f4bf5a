"""Each file format as a grid of text. Libraries do the parsing."""

import codecs
import csv
import io
import itertools
import json
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import fastexcel
import numpy as np
import polars as pl
from bs4.dammit import UnicodeDammit
from numpy.typing import NDArray

from playsense.errors import InputError
from playsense.tables.header import HEADER_WITHIN_ROWS, MissingColumnsError, find_header
from playsense.tables.shown_numbers import with_shown_numbers
from playsense.tables.table import Table

PARSER_ERRORS = (
    pl.exceptions.PolarsError,
    pl.exceptions.PanicException,
    fastexcel.FastExcelError,
    csv.Error,
    ElementTree.ParseError,
    RecursionError,
)
MAX_COLUMNS = 1000
_LONGEST_HEADER = 20_000
_JSON_PIECE = 1000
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
    if not source.content.removeprefix(codecs.BOM_UTF8):
        raise MissingColumnsError(source.name, source.required, [])
    decoded = UnicodeDammit(source.content, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup
    known = str(decoded.original_encoding).startswith(("utf", "windows-1252"))
    if not text or not known or decoded.contains_replacement_characters or "\0" in text:
        raise InputError(f"{source.name} holds bytes that are not text. Save it as CSV in UTF-8.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if re.search(r'^[ \t\[]*\{\s*"', text[:200], re.MULTILINE):
        return _json(source, text)
    return _csv(source, text)


def _csv(source: Source, text: str) -> Table:
    top = text[: HEADER_WITHIN_ROWS * _LONGEST_HEADER].split("\n")[:HEADER_WITHIN_ROWS]
    lines = [line[:_LONGEST_HEADER] for line in top]
    above = find_header(map(_split, lines), source.required, source.name)
    separator, width = _separator(lines[above]), len(_split(lines[above]))
    source.check_shape(text.count("\n"), width)
    if f"{separator} " in lines[above]:  # Polars honours a quote only right after the separator
        text = text.replace(f'{separator} "', f'{separator}"')
    # Under a header of our own, with one column to spare, cells past the file's header show.
    numbered = separator.join(map(str, range(width + 1)))
    try:
        grid = pl.read_csv(
            "\n".join([numbered, text.split("\n", above)[-1]]).encode(),
            separator=separator,
            infer_schema=False,
            truncate_ragged_lines=True,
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
    content = source.content
    if content.startswith(b"PK"):
        _check_workbook_size(source)
        content = with_shown_numbers(content)
    book = fastexcel.read_excel(content)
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
    batches, size = [], 0
    for batch in itertools.chain([scan.head(0).collect()], scan.collect_batches()):
        batches.append(pl.DataFrame([_as_text(column) for column in batch]))
        size += sum(int(column.str.len_bytes().cast(pl.Int64).sum()) for column in batches[-1])
        source.check_bytes(size)
    return _records(source, pl.concat(batches), np.arange(1, rows + 1))


def _json(source: Source, text: str) -> Table:
    if text.lstrip().startswith("["):
        text = "\n".join(map(json.dumps, _decode_json(source, text, 1)))
    lines = pl.Series([text]).str.split("\n").explode().str.strip_chars()
    row_numbers = np.flatnonzero((lines != "").to_numpy()) + 1
    lines = lines.filter(lines != "")
    # Read as text, long ids keep their digits and nested objects stay one cell.
    as_text: dict[str, pl.String] = {}
    try:
        # Polars finds keys in quadratic time if objects keep bringing new ones, hence the pieces.
        for start in range(0, len(lines), _JSON_PIECE):
            piece = lines.slice(start, _JSON_PIECE).str.join("\n").item().encode()
            keys = pl.scan_ndjson(piece, infer_schema_length=None).collect_schema()
            as_text |= dict.fromkeys(keys, pl.String())
            source.check_shape(len(lines), len(as_text))
        records = pl.read_ndjson(text.encode(), schema=as_text)
    except pl.exceptions.PolarsError:
        for line, number in zip(lines, row_numbers, strict=True):  # Polars does not say where
            _decode_json(source, line, int(number))
        raise
    return _records(source, pl.DataFrame(list(map(_lists_joined, records))), row_numbers)


def _lists_joined(column: pl.Series) -> pl.Series:
    """Turn each cell that is a JSON list of words or numbers into those joined by `|`."""
    item = r'(-?\d+|"[^"\\\x00-\x1f]*")'
    listed = column.filter(column.str.contains(rf"^\[({item}(, ?{item})*)?\]$")).unique()
    return column.replace(listed, listed.str.json_decode(pl.List(pl.String)).list.join("|"))


def _decode_json(source: Source, text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"{source.name}, line {line}: not valid JSON. {error.msg}.") from error


def _records(source: Source, records: pl.DataFrame, row_numbers: NDArray[np.int64]) -> Table:
    find_header([records.columns], source.required, source.name)
    return Table(source.name, records.columns, records, row_numbers)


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
