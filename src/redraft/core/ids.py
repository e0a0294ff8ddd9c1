"""Ids that never change and do not collide between drafts."""

import hashlib
import secrets
import threading

import msgspec

# Imported things are numbered from 1; fresh ids lie above them, and stay exact in JavaScript.
FIRST_FRESH_ID = 1 << 32
_lock = threading.Lock()
_next = FIRST_FRESH_ID + secrets.randbits(52)


def fresh_id(count: int = 1) -> int:
    """The first of `count` consecutive unused ids. Those made by one process are neighbours, so they share pages."""
    global _next
    with _lock:
        first, _next = _next, _next + count
    return first


def public_id(prefix: str) -> str:
    """An id that people see and type, such as `w_3f9a01c2b7d4`."""
    return f"{prefix}_{secrets.token_hex(6)}"


def digest(*values: object) -> str:
    """A short name for some plain values: the same in every process."""
    return hashlib.sha256(msgspec.msgpack.encode(values)).hexdigest()[:16]
