"""Keeps what is costly to build between the calls that one process serves."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Protocol

from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot


class Follower(Protocol):
    def move_to(self, snapshot: Snapshot) -> None:
        """Brings it in line with another snapshot of the same key, by their difference."""

    @property
    def weight(self) -> int: ...


_MOST_KEPT = 8


class Residents[T: Follower]:
    """One is lent to one caller at a time, and is dropped if that caller fails, since it may be half changed."""

    def __init__(self, build: Callable[[Snapshot], T], key: Callable[[Snapshot], Hashable], capacity: int) -> None:
        self._build, self._key, self._capacity = build, key, capacity
        self._kept: dict[Hashable, T] = {}
        self._lock = threading.Lock()

    @contextmanager
    def lend(self, snapshot: Snapshot) -> Iterator[T]:
        key = self._key(snapshot)
        with self._lock:
            resident = self._kept.pop(key, None)
        try:
            if resident is not None:
                resident.move_to(snapshot)
        except RedraftError:
            # The snapshot that it last saw is no longer stored.
            resident = None
        if resident is None:
            resident = self._build(snapshot)
        yield resident
        with self._lock:
            self._kept[key] = resident
            while len(self._kept) > 1 and (
                len(self._kept) > _MOST_KEPT or sum(kept.weight for kept in self._kept.values()) > self._capacity
            ):
                del self._kept[next(iter(self._kept))]

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()
