import json
import sys
from typing import Annotated

import typer
from typer import Argument, Option

from playsense.cli.options import AsJson, OutFolder

app = typer.Typer()


@app.command()
def build(
    target: Annotated[str, Argument(help="web, csharp or c.")],
    out: OutFolder,
    game: Annotated[
        str,
        Option(
            metavar="NAME",
            help="Add the opponent for connect-four, in-a-row:ROWS,COLUMNS,LENGTH or module:name.",
        ),
    ] = "",
    platform: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="C# and C: build only for this one, such as windows-x64. It may be repeated.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        Option(
            metavar="MODEL",
            help="Build only difficulty, matcher, taste, director or opponent. It may be repeated.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Build the models for a game that has no Python: in a browser, in C# or in C."""
    from playsense.portable import building

    def say(step: str) -> None:
        sys.stderr.write(f"{step}...\n")  # one write, since steps run in several threads

    files = building.build(
        target, out, game=game, platforms=platform or (), only=only or (), say=say
    )
    sizes = {path.relative_to(out).as_posix(): path.stat().st_size for path in files}
    if as_json:
        print(json.dumps([{"file": name, "bytes": size} for name, size in sizes.items()]))
        return
    print(f"Wrote to {out}:")
    for name, size in sizes.items():
        if not name.endswith(".meta"):
            print(f"{size / 1000:9,.1f} kB  {name}")
