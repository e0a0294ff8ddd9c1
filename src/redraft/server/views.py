"""What the Web app draws, worked out once for everyone who is looking."""

import threading
from collections.abc import Mapping
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from redraft.collab import content
from redraft.collab.call import Call
from redraft.collab.records import Unit
from redraft.core.memo import remembered
from redraft.core.snapshot import Snapshot

_turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_turns_lock = threading.Lock()


def view_of(call: Call, unit: Unit, snapshot: Snapshot, query: Mapping[str, Any]) -> dict[str, Any]:
    """A Unit's views take turns, and go by a name of their own in the pool.

    So they keep to the worker that has its pages laid out, and do not draw its edits away from the calculation engine.
    """
    viewed = msgspec.structs.replace(unit, id=f"{unit.id}/views")
    with _turns_lock:
        turn = _turns.setdefault(unit.id, threading.Lock())
    with turn:
        return remembered(
            ("view", snapshot.root, msgspec.json.encode(query)),
            lambda: call.compute(viewed, content.view, snapshot, query),
            lambda view: 2 * len(view.get("svg", "")),
        )
