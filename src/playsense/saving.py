"""Versioned JSON, and writing that never leaves half a file."""

import json
import os
import shutil
import tempfile
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias

from playsense.errors import InputError

Json: TypeAlias = dict[str, Any]
FilePath: TypeAlias = str | PathLike[str]
Migration: TypeAlias = Callable[[Json], Json]
"""Returns a state in the next format version, and leaves the one that it was given as it is."""


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a path to write to, which becomes `path` only if the block ends without an error.

    A symbolic link is followed, and a file that is there keeps its permissions.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}{''.join(Path(path).suffixes)}")
    try:
        if target.exists() and not target.is_file():
            kind = "a folder" if target.is_dir() else "not an ordinary file"
            raise InputError(f"Cannot write {path}: it is {kind}.")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            if target.exists():
                draft.touch(0o600)
                shutil.copymode(target, draft)
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def check_writable(path: FilePath) -> None:
    """Refuse a place that cannot be written to, before long work whose result would go there."""
    if Path(path).is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=Path(path).parent).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


class Saveable(ABC):
    """Something whose whole state saves to versioned JSON. Loading and going on loses nothing."""

    FORMAT: ClassVar[str]
    MIGRATIONS: ClassVar[Sequence[Migration]] = ()
    """From version 1 to 2, from 2 to 3, and so on. Adding one makes a new version."""

    @abstractmethod
    def _state(self) -> Json: ...

    @classmethod
    @abstractmethod
    def _restore(cls, state: Json) -> Self:
        """Rebuild from `_state()`. Check whatever compiled code will trust, such as shapes."""

    def to_json(self) -> Json:
        """Return the state as plain dicts, lists, strings and numbers."""
        return stamped(self._state(), self.FORMAT, self.MIGRATIONS)

    @classmethod
    def from_json(cls, state: Json) -> Self:
        """Rebuild from what `to_json` returned."""
        with restoring(state, cls.FORMAT, cls.MIGRATIONS) as current:
            return cls._restore(current)

    def save(self, path: FilePath) -> None:
        """Write the state to a JSON file."""
        write_json(path, self.to_json())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a file that `save` wrote."""
        with reading_json(path) as state:
            return cls.from_json(state)


def latest_version(migrations: Sequence[Migration]) -> int:
    return len(migrations) + 1


def stamped(state: Json, kind: str, migrations: Sequence[Migration]) -> Json:
    return {"format": f"playsense.{kind}", "version": latest_version(migrations), **state}


@contextmanager
def restoring(state: Json, kind: str, migrations: Sequence[Migration]) -> Iterator[Json]:
    """Yield a state in today's format, and report whatever then goes wrong as damage to it."""
    if not isinstance(state, dict) or state.get("format") != f"playsense.{kind}":
        raise InputError(f"This is not a saved {kind}.")
    version, latest = state.get("version"), latest_version(migrations)
    if isinstance(version, int | float) and version > latest:
        raise InputError(
            f"This {kind} has format version {version}, and this playsense reads up to "
            f"version {latest}. Upgrade playsense."
        )
    if version not in range(1, latest + 1):
        raise InputError(f"The saved {kind} is damaged: its format version is {version!r}.")
    try:
        for migrate in migrations[int(state["version"]) - 1 :]:
            state = migrate(state)
        yield state | {"version": latest}
    except KeyError as error:
        raise InputError(f"The saved {kind} lacks {error}.") from error
    except (TypeError, ValueError, IndexError, OverflowError, AttributeError) as error:
        raise InputError(f"The saved {kind} cannot be used: {error}") from error


def write_json(path: FilePath, state: Json) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(state, allow_nan=False) + "\n", encoding="utf-8")


@contextmanager
def reading_json(path: FilePath) -> Iterator[Json]:
    """Yield a JSON file's content, and name the file in any complaint about it."""
    try:
        yield json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: It is not valid JSON. {error}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error
