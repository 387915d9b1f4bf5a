"""Keeps what was used last, up to a size."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


class Cache(Generic[_Value]):
    """A least-recently-used cache. `take` removes a value, and its user puts it back.

    So no two threads share a value, and one that a failure left half changed is never reused.
    """

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self._bytes = most_bytes, 0
        self._entries: OrderedDict[Hashable, tuple[_Value, int]] = OrderedDict()
        self._lock = threading.RLock()

    def take(self, key: Hashable) -> _Value | None:
        with self._lock:
            value, size = self._entries.pop(key, (None, 0))
            self._bytes -= size
        return value

    def put(self, key: Hashable, value: _Value, size: int) -> None:
        with self._lock:
            self.take(key)
            self._entries[key] = value, size
            self._bytes += size
            while self._bytes > self.most_bytes:
                self.take(next(iter(self._entries)))
