"""Remembers what is slow to work out from a snapshot, between the requests that one process serves."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any

from redraft.core.limits import MEGABYTE

_CAPACITY = 96 * MEGABYTE
_LEAST_SIZE = MEGABYTE // 12
_entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
_lock = threading.Lock()


def remembered[T](key: Hashable, compute: Callable[[], T], size: Callable[[T], int] = lambda result: 0) -> T:
    """`key` must name the content that the result comes from. The result is shared: plain data, never changed.

    `size` guesses the bytes of a result that may be large.
    """
    with _lock:
        if key in _entries:
            _entries.move_to_end(key)
            known: T = _entries[key][0]
            return known
    result = compute()
    with _lock:
        _entries[key] = result, max(size(result), _LEAST_SIZE)
        excess = sum(taken for _, taken in _entries.values()) - _CAPACITY
        while excess > 0:
            excess -= _entries.popitem(last=False)[1][1]
    return result
