"""Builds the models for one language, into a folder."""

import importlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from playsense.errors import InputError
from playsense.portable.libraries import Say, make_libraries
from playsense.portable.platforms import NATIVE, WEB
from playsense.saving import check_writable, replacing

TARGETS = ("web", "csharp", "c")
# The modules of `classes/` that each model needs.
MODELS = {
    "difficulty": ["difficulty"],
    "matcher": ["matcher"],
    "taste": ["taste"],
    "director": ["content", "director"],
}


def build(
    target: str,
    out: Path,
    *,
    game: str = "",
    platforms: Sequence[str] = (),
    only: Sequence[str] = (),
    say: Say = print,
) -> list[Path]:
    """Return the files that were written. Others in `out` are left alone.

    With no `platforms` it builds for all, and with no `only` it builds every model.
    """
    target, *others = _among([target], TARGETS, "target")
    if others:
        raise InputError("Build one target at a time, each into a folder of its own.")
    if target == "web" and platforms:
        raise InputError("The web build runs everywhere, so it takes no platform.")
    wanted = _among(platforms or NATIVE, NATIVE, "platform")
    chosen = [WEB] if target == "web" else [NATIVE[name] for name in wanted]
    models = _among(only or MODELS, [*MODELS, "opponent"], "model")
    if "opponent" in models and not game:
        raise InputError("The opponent needs a game. Name one with --game.")
    classes = [name for model in models for name in MODELS.get(model, [])]
    check_writable(out / "package.json")
    _refuse_another_package(out / "package.json")
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as draft:
        folders = make_libraries(chosen, classes, game, Path(scratch), say)
        libraries = dict(zip(chosen, folders, strict=True))
        importlib.import_module(f"{__package__}.packages.{target}").write(Path(draft), libraries)
        files = sorted(path for path in Path(draft).rglob("*") if path.is_file())
        return [_install(path, out / path.relative_to(draft)) for path in files]


def _among(names: Iterable[str], known: Iterable[str], what: str) -> list[str]:
    """Return the names in the order of those that are known, so that equal builds share a cache."""
    given = {part.strip().lower() for name in names for part in name.split(",")}
    if unknown := given.difference(known):
        raise InputError(f"There is no {what} {min(unknown)!r}. Choose from {', '.join(known)}.")
    return [name for name in known if name in given]


def _refuse_another_package(manifest: Path) -> None:
    """`--out .` in a game's own folder must not overwrite the game's package.json."""
    try:
        name = json.loads(manifest.read_bytes())["name"]
    except FileNotFoundError:
        return
    except (OSError, ValueError, KeyError, TypeError):
        name = None
    if name not in ("playsense-core", "com.playsense.core"):
        raise InputError(f"{manifest} belongs to another package. Build into a folder of its own.")


def _install(source: Path, path: Path) -> Path:
    """A library is replaced and not rewritten, since a running game may have it in memory."""
    with replacing(path) as draft:
        shutil.copyfile(source, draft)
    return path
