"""Translates one class to LLVM bitcode. Run as a module, since it needs a process of its own."""

import importlib
import inspect
import json
import sys
from pathlib import Path
from typing import Any

from playsense.errors import PlaysenseError
from playsense.matches import catalogue
from playsense.portable.numba_internals import lower_class


def translate(name: str, game: str, stem: Path) -> None:
    """Write the bitcode, and beside it the table of its entries."""
    module: Any = importlib.import_module(f"playsense.portable.classes.{name}")
    constructors, methods = (
        module.for_game(catalogue.game(game)) if game else (module.CONSTRUCTORS, module.METHODS)
    )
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
    named = [*zip((it["symbol"] for it in entries), (*constructors, *methods), strict=True)]
    bitcode = lower_class(dict(named[: len(constructors)]), dict(named[len(constructors) :]))
    stem.with_suffix(".bc").write_bytes(bitcode)
    stem.with_suffix(".json").write_text(json.dumps(entries), encoding="utf-8")


if __name__ == "__main__":
    try:
        translate(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except PlaysenseError as error:
        sys.exit(str(error))
