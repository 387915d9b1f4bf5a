"""Translates one class to LLVM bitcode. Run as a module, since it needs a process of its own."""

import importlib
import inspect
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playsense.errors import PlaysenseError
from playsense.matches import catalogue
from playsense.portable.numba_internals import Function, lower_class


def translate(
    name: str, constructors: Sequence[Function], methods: Sequence[Function], stem: Path
) -> None:
    """Write the bitcode, and beside it the table of its entries."""
    entries = [
        {
            "class": name.title().replace("_", ""),
            "name": function.__name__,
            "symbol": f"playsense_entry_{name}_{function.__name__}",
            "parameters": list(inspect.signature(function).parameters)[function in methods :],
            "constructs": function in constructors,
        }
        for function in (*constructors, *methods)
    ]
    named = [*zip((str(it["symbol"]) for it in entries), (*constructors, *methods), strict=True)]
    bitcode = lower_class(dict(named[: len(constructors)]), dict(named[len(constructors) :]))
    stem.with_suffix(".bc").write_bytes(bitcode)
    stem.with_suffix(".json").write_text(json.dumps(entries), encoding="utf-8")


def _main(name: str, game: str, stem: str) -> None:
    module: Any = importlib.import_module(f"playsense.portable.classes.{name}")
    constructors, methods = (
        module.for_game(catalogue.game(game)) if game else (module.CONSTRUCTORS, module.METHODS)
    )
    translate(name, constructors, methods, Path(stem))


if __name__ == "__main__":
    try:
        _main(*sys.argv[1:])
    except PlaysenseError as error:
        sys.exit(str(error))
