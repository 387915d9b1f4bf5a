"""Versioned JSON, and writing that never leaves half a file."""

import json
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias

from playsense.errors import InputError

Json: TypeAlias = dict[str, Any]
FilePath: TypeAlias = str | PathLike[str]


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a path to write to, which becomes `path` only if the block ends without an error."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"Cannot write {target}: it is a folder.")
    draft = target.with_name(f".{uuid.uuid4().hex}{''.join(target.suffixes)}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror or error}.") from error


class Saveable(ABC):
    """Something whose whole state saves to versioned JSON. Loading and going on loses nothing."""

    FORMAT: ClassVar[str]
    VERSION: ClassVar[int] = 1

    @abstractmethod
    def _state(self) -> Json: ...

    @classmethod
    @abstractmethod
    def _restore(cls, state: Json) -> Self:
        """Rebuild from `_state()`. Check whatever compiled code will trust, such as shapes."""

    def to_json(self) -> Json:
        """Return the state as plain dicts, lists, strings and numbers."""
        return stamped(self._state(), self.FORMAT, self.VERSION)

    @classmethod
    def from_json(cls, state: Json) -> Self:
        """Rebuild from what `to_json` returned."""
        with restoring(state, cls.FORMAT, cls.VERSION):
            return cls._restore(state)

    def save(self, path: FilePath) -> None:
        """Write the state to a JSON file."""
        write_json(path, self.to_json())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a file that `save` wrote."""
        with reading_json(path) as state:
            return cls.from_json(state)


def stamped(state: Json, kind: str, version: int) -> Json:
    return {"format": f"playsense.{kind}", "version": version, **state}


@contextmanager
def restoring(state: Json, kind: str, version: int) -> Iterator[None]:
    """Check a state's stamp, and report whatever then goes wrong as damage to the state."""
    if not isinstance(state, dict) or state.get("format") != f"playsense.{kind}":
        raise InputError(f"This is not a saved {kind}.")
    if state.get("version") != version:
        raise InputError(
            f"This {kind} has format version {state.get('version')!r}, and this "
            f"playsense reads version {version}. Upgrade playsense."
        )
    try:
        yield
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
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error
