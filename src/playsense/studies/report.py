"""A study's output folder: CSV tables, PNG figures and one self-contained HTML report."""

import base64
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import polars as pl
from matplotlib.figure import Figure

from playsense.saving import FilePath, replacing
from playsense.tables import csv_text


@dataclass(frozen=True)
class Cell:
    """A table cell with emphasis, or with a smaller second line."""

    text: str
    note: str = ""
    bold: bool = False
    italic: bool = False


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def mean(values: pl.Series) -> float:
    return float(values.drop_nulls().to_numpy().mean())


class Report:
    """Collects a report in reading order. All text is escaped, and `write` touches the disk."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._answer: list[str] = []
        self._terms: dict[str, str] = {}
        self._blocks: list[dict[str, Any]] = []
        self._files: dict[str, bytes] = {}

    def answer(self, *sentences: str) -> None:
        """Add a paragraph to the answer, which opens the report whenever it is added."""
        if paragraph := " ".join(filter(None, sentences)):
            self._answer.append(paragraph)

    def terms(self, meanings: Mapping[str, str]) -> None:
        """Explain words, in a list that follows the answer."""
        self._terms |= meanings

    @contextmanager
    def folded(self, title: str) -> Iterator[None]:
        """Hide what is added within, until the reader opens it."""
        outer, self._blocks = self._blocks, []
        yield
        self._blocks = [*outer, {"folded": title, "blocks": self._blocks}]

    def heading(self, text: str) -> None:
        self._blocks.append({"heading": text})

    def text(self, text: str) -> None:
        self._blocks.append({"paragraph": text})

    def table(
        self, header: Sequence[str], rows: Iterable[Sequence[str | Cell]], *, caption: str = ""
    ) -> None:
        """Show a table. The first cell of each row is that row's label."""
        cells = [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        self._blocks.append({"header": header, "rows": cells, "caption": caption})

    def figure(self, name: str, figure: Figure, *, caption: str) -> None:
        """Show a figure, and keep it as NAME.png too."""
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        self._files[f"{name}.png"] = picture.getvalue()
        encoded = base64.b64encode(picture.getvalue()).decode()
        self._blocks.append({"png": encoded, "caption": caption})

    def data(self, name: str, table: pl.DataFrame) -> None:
        """Keep a table as NAME.csv, to six significant figures."""
        rounded = table.with_columns(pl.col(pl.Float64).round_sig_figs(6))
        self._files[f"{name}.csv"] = csv_text(rounded.to_dict()).encode()

    def write(self, folder: FilePath) -> Path:
        """Write every file, and return the path of report.html."""
        templates = jinja2.Environment(
            loader=jinja2.PackageLoader("playsense.studies", "."),
            autoescape=True,
            trim_blocks=True,
        )
        page = templates.get_template("report.html").render(
            title=self._title,
            answer=self._answer,
            terms=self._terms,
            blocks=self._blocks,
            files=sorted(self._files),
        )
        for name, content in {**self._files, "report.html": page.encode()}.items():
            with replacing(Path(folder, name)) as draft:
                draft.write_bytes(content)
        return Path(folder, "report.html")
