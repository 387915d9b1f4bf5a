"""An ES module, its WebAssembly and its type declarations, as an npm package."""

import json
import shutil
from importlib.metadata import version
from pathlib import Path

from playsense.portable.libraries import SOURCES
from playsense.portable.platforms import WEB, Platform

_MODULE, _TYPES = "playsense-core.js", "playsense-core.d.ts"


def write(out: Path, libraries: dict[Platform, Path]) -> None:
    for source in (SOURCES / "web" / _MODULE, SOURCES / "web" / _TYPES):
        shutil.copyfile(source, out / source.name)
    shutil.copyfile(libraries[WEB] / WEB.library, out / WEB.library)
    package = {
        "name": "playsense-core",
        "version": version("playsense"),
        "description": "playsense's models of skill and taste, for browsers, workers and Node.",
        "license": "MIT",
        "private": True,
        "type": "module",
        "sideEffects": False,
        "types": f"./{_TYPES}",
        "exports": {
            ".": {"types": f"./{_TYPES}", "default": f"./{_MODULE}"},
            f"./{WEB.library}": f"./{WEB.library}",
        },
    }
    (out / "package.json").write_text(json.dumps(package, indent=2) + "\n", encoding="utf-8")
