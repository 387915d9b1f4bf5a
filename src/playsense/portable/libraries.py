"""Makes the libraries: Python to bitcode, bitcode to an object file, and that to a library.

Each step's result is cached, under a hash of all that went into it.
"""

import hashlib
import importlib.metadata
import json
import os
import re
import subprocess
import sys
import tempfile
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
from playsense.saving import check_writable
from playsense.turns.evaluators import Searches
from playsense.turns.game import TurnGame

SOURCES = Path(__file__).parent / "sources"

Say = Callable[[str], object]


class BuildError(PlaysenseError):
    """A compiler refused the code."""


def make_libraries(
    platforms: Sequence[Platform], classes: Sequence[str], game: str, scratch: Path, say: Say
) -> list[Path]:
    """Return a folder for each platform, which holds its library.

    `classes` are modules of `classes/`, and a `game` adds the opponent. Whatever holds a user's own
    rules is made in `scratch`, since we cannot tell whether they have changed.
    """
    import_extra("ziglang", "portable")
    shared, game_key = _cache(), _game_key(game) if game else ""
    own = scratch if game_key is None else shared

    def translated(name: str) -> Path:
        its_game = game if name == "opponent" else ""
        stamps = [stamp(f"playsense.portable.{it}") for it in (f"classes.{name}", "translating")]
        key = [name, *stamps, its_game and game_key, os.environ.get("NUMBA_BOUNDSCHECK")]
        return _cached(
            (own if its_game else shared) / _hashed(key),
            lambda folder: _run("playsense.portable.translating", name, its_game, folder / "it"),
            lambda: say(f"Compiling {name.replace('_', ' ')}"),
        )

    def emitted(platform: Platform, what: str, parts: list[Path]) -> Path:
        key = [platform, stamp("playsense.portable.emitting"), *parts]
        inputs, name = [part / "it.bc" for part in parts], f"{what}.o"
        folder = _cached(
            parts[0].parent / _hashed(key),
            lambda out: _run("playsense.portable.emitting", platform.name, out / name, *inputs),
            lambda: say(f"Optimising the {what} for {platform.name}"),
        )
        return folder / name

    def linked(platform: Platform) -> Path:
        # The opponent is optimised apart, so that a change of the rules redoes only that.
        groups = {
            "models": [folders[it] for it in models if platform != WEB or it != "json_text"],
            "opponent": [folders["opponent"]] if game else [],
        }
        objects = [emitted(platform, what, parts) for what, parts in groups.items() if parts]
        sources = [path.read_bytes() for path in sorted((SOURCES / "c").iterdir())]
        key = [*objects, stamp(__name__), importlib.metadata.version("ziglang"), *sources]
        return _cached(
            own / _hashed(key),
            lambda out: link(platform, [*groups["models"], *groups["opponent"]], objects, out),
            lambda: say(f"Linking for {platform.name}"),
        )

    models = [*classes] if list(platforms) == [WEB] else [*classes, "json_text"]
    names = ["opponent", *models] if game else models  # the longest first
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        folders = dict(zip(names, pool.map(translated, names), strict=True))
        return list(pool.map(linked, platforms))


def _game_key(name: str) -> object:
    """It changes whenever a built-in game's code or scale does, and is None for a user's game."""
    game = catalogue.game(name)
    if not (isinstance(game, TurnGame) and isinstance(game.rules, CompiledGame)):
        raise InputError(f"{name} is not a CompiledGame, and only such rules can be built in.")
    if not isinstance(game.evaluators, Searches):
        raise InputError(f"{name} has an evaluator of its own, and only our search is built in.")
    module, scale = game.rules.calls.apply.__module__, find_calibration(game)
    if not module.startswith("playsense."):
        return None
    return name, game.fingerprint, stamp(module), game.rules.simulations, scale and scale.version


def _cache() -> Path:
    usual = platformdirs.user_cache_path("playsense", False) / "builds"
    folder = Path(os.environ.get("PLAYSENSE_BUILD_CACHE") or usual).resolve()
    try:
        check_writable(folder / "a step")
    except InputError as error:
        raise BuildError(
            f"Cannot write to the cache {folder}. Name another folder in PLAYSENSE_BUILD_CACHE."
        ) from error
    return folder


def _hashed(key: list[object]) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:20]


def _cached(folder: Path, make: Callable[[Path], object], announce: Callable[[], object]) -> Path:
    """The folder appears only once it is whole, so a build may be stopped at any point."""
    if not folder.exists():
        announce()
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            (draft := Path(temporary, "draft")).mkdir()
            make(draft)
            if not folder.exists():  # or another build was quicker
                draft.rename(folder)
    return folder


def link(platform: Platform, parts: Sequence[Path], objects: Sequence[Path], folder: Path) -> None:
    entries = [it for part in parts for it in json.loads((part / "it.json").read_bytes())]
    (table := folder / "entries.c").write_text(_entry_table(entries), encoding="utf-8")
    sources = sorted((SOURCES / "c").glob("runtime.c" if platform == WEB else "*.c"))
    for command in link_commands(platform, [*sources, table], objects, SOURCES / "c", folder):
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
