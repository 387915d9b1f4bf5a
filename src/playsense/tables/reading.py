"""Opens a user's file within the size limits, and hands it to the parser of its format."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from playsense.errors import InputError
from playsense.tables.table import Table

MAX_FILE_BYTES = 512_000_000
MAX_UPLOAD_BYTES = 32_000_000


def read_table(
    source: str | PathLike[str] | bytes, required: Sequence[str], *, name: str | None = None
) -> Table:
    """Read CSV, Excel, JSON Lines or Parquet, gzipped or not, from a path or an upload's bytes.

    The header is the first row that holds all the `required` names, whatever their case, spaces,
    underscores and hyphens. `name` is what messages call the file.
    """
    from playsense.tables import formats

    uploaded = isinstance(source, bytes)
    name = name or ("The upload" if uploaded else str(source))
    limit = MAX_UPLOAD_BYTES if uploaded else MAX_FILE_BYTES
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
            content = file.read(limit + 1)
        if content.startswith(b"\x1f\x8b") and len(content) <= limit:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
        return formats.parse(formats.Source(name, content, required, limit))
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, *formats.PARSER_ERRORS) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0][:200]
        raise InputError(f"Cannot read {name}: {reason.rstrip('.')}.") from error
