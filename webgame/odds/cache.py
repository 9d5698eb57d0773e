"""A cache bounded in bytes."""

from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")

_OVERHEAD = 8192
"""Charged to each entry for its key, and for the objects that hold its data."""


class Cache(Generic[T]):
    """Drops what was used longest ago. Safe to share between threads."""

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return None
            self._entries.move_to_end(key)
            return entry[0]

    def put(self, key: Hashable, value: T, size: int) -> None:
        with self._lock:
            if key in self._entries:
                return
            self._entries[key] = value, size + _OVERHEAD
            self._room -= size + _OVERHEAD
            while self._room < 0:
                _, (_, freed) = self._entries.popitem(last=False)
                self._room += freed
