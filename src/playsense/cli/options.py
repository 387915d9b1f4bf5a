"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Seed = Annotated[int, Option(min=0, help="The same seed gives the same output.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON and nothing else.")]
OutFolder = Annotated[Path, Option("--out", file_okay=False, help="The folder to write to.")]
Cores = Annotated[int | None, Option(min=1, help="How many cores to use; all by default.")]
Cluster = Annotated[str | None, Option(help="The address of a Dask scheduler to run on.")]
