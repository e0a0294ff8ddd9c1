"""Remembers what is slow to work out from a snapshot, between the requests that one process serves."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_CAPACITY = 256
_entries: OrderedDict[Hashable, Any] = OrderedDict()
_lock = threading.Lock()


def remembered(key: Hashable, compute: Callable[[], T]) -> T:
    """`key` must name the content that the result comes from. The result is shared: plain data, never changed."""
    with _lock:
        if key in _entries:
            _entries.move_to_end(key)
            known: T = _entries[key]
            return known
    result = compute()
    with _lock:
        _entries[key] = result
        if len(_entries) > _CAPACITY:
            _entries.popitem(last=False)
    return result
