"""Our CSV output, in which no text can become a spreadsheet formula."""

import gzip
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from playsense.saving import FilePath, replacing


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
