"""Makes the libraries: Python to bitcode, bitcode to an object file, and that to a library.

Each step's result is cached, under a hash of all that went into it.
"""

import hashlib
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import platformdirs

from playsense.compile_cache import stamp
from playsense.errors import InputError, PlaysenseError, import_extra
from playsense.games.compiled_game import CompiledGame
from playsense.matches import catalogue
from playsense.matches.calibrations import find_calibration
from playsense.portable.linking import link_commands
from playsense.portable.platforms import WEB, Platform
from playsense.turns.evaluators import Searches
from playsense.turns.game import TurnGame

SOURCES = Path(__file__).parent / "sources"

Say = Callable[[str], object]


class BuildError(PlaysenseError):
    """A compiler refused the code."""


def make_libraries(
    platforms: Sequence[Platform], classes: Sequence[str], game: str, say: Say
) -> list[Path]:
    """Return a folder in the cache for each platform, which holds its library.

    `classes` are modules of `classes/`, and `game` is the opponent's.
    """
    import_extra("ziglang", "portable")
    game_key = _game_key(game) if game else ""

    def translated(name: str) -> Path:
        own_game = (game, game_key) if name == "opponent" else ("", "")
        stamps = [stamp(f"playsense.portable.{it}") for it in (f"classes.{name}", "translating")]
        return _cached(
            [name, *stamps, *own_game, os.environ.get("NUMBA_BOUNDSCHECK")],
            f"Compiling {name.replace('_', ' ')}",
            lambda folder: _run("playsense.portable.translating", name, own_game[0], folder / "it"),
            say,
        )

    def linked(platform: Platform) -> Path:
        parts = [folders[name] for name in names if platform != WEB or name != "json_text"]
        emitted = _cached(
            [platform, stamp("playsense.portable.emitting"), *parts],
            f"Optimising for {platform.name}",
            lambda folder: _run(
                "playsense.portable.emitting",
                *(platform.name, folder / "classes.o", *(part / "it.bc" for part in parts)),
            ),
            say,
        )
        sources = [path.read_bytes() for path in sorted((SOURCES / "c").iterdir())]
        return _cached(
            [emitted, stamp(__name__), importlib.metadata.version("ziglang"), *sources],
            f"Linking for {platform.name}",
            lambda folder: link(platform, parts, emitted / "classes.o", folder),
            say,
        )

    names = [*classes, *["json_text"] * (list(platforms) != [WEB])]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        folders = dict(zip(names, pool.map(translated, names), strict=True))
        return list(pool.map(linked, platforms))


def _game_key(name: str) -> object:
    """It changes whenever the game's code or scale does. A user's code may always have."""
    game = catalogue.game(name)
    if not (isinstance(game, TurnGame) and isinstance(game.rules, CompiledGame)):
        raise InputError(f"{name} is not a CompiledGame, and only such rules can be built in.")
    if not isinstance(game.evaluators, Searches):
        raise InputError(f"{name} has an evaluator of its own, and only our search is built in.")
    module, scale = game.rules.calls.apply.__module__, find_calibration(game)
    if not module.startswith("playsense."):
        return uuid.uuid4()
    return stamp(module), game.rules.simulations, scale and scale.version


def _cached(key: list[object], doing: str, make: Callable[[Path], object], say: Say) -> Path:
    cache = Path(os.environ.get("PLAYSENSE_BUILD_CACHE") or _usual_cache())
    folder = cache / hashlib.sha256(repr(key).encode()).hexdigest()[:20]
    cache.mkdir(parents=True, exist_ok=True)
    if not folder.exists():
        say(doing)
        draft = Path(tempfile.mkdtemp(dir=cache))
        try:
            make(draft)
            if not folder.exists():  # or another build was quicker
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return folder


def _usual_cache() -> Path:
    return platformdirs.user_cache_path("playsense", False) / "builds"


def link(platform: Platform, parts: Sequence[Path], classes: Path, folder: Path) -> None:
    entries = [it for part in parts for it in json.loads((part / "it.json").read_bytes())]
    (table := folder / "entries.c").write_text(_entry_table(entries), encoding="utf-8")
    sources = sorted((SOURCES / "c").glob("runtime.c" if platform == WEB else "*.c"))
    for command in link_commands(platform, [*sources, table], classes, SOURCES / "c", folder):
        _run("ziglang", *command)


def _entry_table(entries: list[dict[str, Any]]) -> str:
    declared = [f"int {it['symbol']}(void *, const Value **);" for it in entries]
    rows = [
        '{{"{class}", "{name}", "{0}", {symbol}, {constructs:d}}},'.format(
            "".join(f"{name} " for name in it["parameters"]), **it
        )
        for it in entries
    ]
    table = ["const Entry playsense_entries[] = {", *rows, "{0}};"]
    return "\n".join(['#include "runtime.h"', *declared, *table])


def _run(module: str, *arguments: object) -> None:
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if lacking := re.search(r"undefined symbol: _?((?:numba_|NRT_|_?Py)\w+)", done.stderr):
        raise BuildError(
            f"The game's rules need {lacking[1]}, which only Python has. Built rules cannot use "
            "lists, dicts, text, printing, random numbers or linear algebra."
        )
    if done.returncode:
        raise BuildError(f"The build failed.\n{done.stderr.strip()[-6000:]}")
