"""Machine code on disk. Whatever goes wrong with it costs a compile, and nothing stale is loaded.

Numba's own cache falls short in three ways. It misses an edit to a callee in another file. It
raises on a damaged file or a full disk. And it writes its index before the code, so after a failed
write the new index points at old code.
"""

import contextlib
import functools
import hashlib
import marshal
import pickle
import sys
import uuid
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.serialize import dumps

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_PLAIN_MARSHAL = 2  # later versions depend on reference counts, which differ from run to run


def cache_for(function: Callable[..., Any]) -> Any:
    """Return a cache for Numba's dispatcher. It keeps nothing if it could not be trusted."""
    if _bytecode(function.__module__) is None:
        return NullCache()
    try:
        cache = FunctionCache(function)
    except (RuntimeError, OSError, ValueError):  # Numba found no folder that it can write to
        return NullCache()
    stem = Path(cache.cache_path, cache._impl.filename_base)
    cache._cache_file = _CheckedFiles(stem, stamp(function.__module__))
    cache._guard_against_spurious_io_errors = functools.partial(contextlib.suppress, OSError)
    return cache


class _CheckedFiles:
    """One file for each signature. Its checksum covers the stamp too, so stale code fails it."""

    def __init__(self, stem: Path, stamp: bytes) -> None:
        self._stem, self._stamp = stem, stamp

    def load(self, key: object) -> object:
        content = self._path(key).read_bytes()
        checksum, pickled = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        if checksum != self._checksum(pickled):
            return None
        saved_key, code = pickle.loads(pickled)
        return code if saved_key == key else None

    def save(self, key: object, code: object) -> None:
        pickled = dumps((key, code))
        draft = self._stem.with_name(f"{uuid.uuid4().hex}.tmp")
        try:
            draft.write_bytes(self._checksum(pickled) + pickled)
            draft.replace(self._path(key))
        finally:
            draft.unlink(missing_ok=True)

    def _checksum(self, pickled: bytes) -> bytes:
        return hashlib.sha256(self._stamp + pickled).digest()

    def _path(self, key: object) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}.nbc")


@functools.cache
def stamp(module: str) -> bytes:
    """Hash a module together with all of playsense that it imports, however indirectly."""
    reached, waiting = set(), {module}
    while waiting:
        name = waiting.pop()
        reached.add(name)
        waiting |= _imports(name) - reached
    codes = [_bytecode(name) for name in sorted(reached)]
    return hashlib.sha256(marshal.dumps((numba.__version__, codes), _PLAIN_MARSHAL)).digest()


@functools.cache
def _imports(module: str) -> set[str]:
    """Find the modules that `from playsense.x import y` names at a module's top level."""
    code = _bytecode(module)
    names = code.co_names if code else ()
    packages = {name for name in names if name.partition(".")[0] == "playsense"}
    members = {f"{package}.{name}" for package in packages for name in names if "." not in name}
    return {name for name in packages | members if _bytecode(name)}


@functools.cache
def _bytecode(module: str) -> CodeType | None:
    """Return the code of one of our modules. Unlike its source, a frozen app has this too."""
    spec = _find(module)
    get_code = getattr(spec and spec.loader, "get_code", None)
    return get_code(module) if get_code else None


@functools.cache
def _find(module: str) -> ModuleSpec | None:
    """Find one of our modules without importing anything."""
    if "." not in module:
        return sys.modules[module].__spec__ if module == "playsense" else None
    package = _find(module.rpartition(".")[0])
    folders = package and package.submodule_search_locations
    return PathFinder.find_spec(module, folders) if folders else None
