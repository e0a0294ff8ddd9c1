"""A commit as it travels: the input records that it writes, never calculated values."""

from collections.abc import Callable

import msgspec

from redraft.core.errors import RedraftError
from redraft.core.snapshot import Id, Record, Snapshot

IsDerived = Callable[[str], bool]
_Writes = dict[str, list[tuple[Id, Record]]]


def encode_writes(base: Snapshot, edited: Snapshot, is_derived: IsDerived) -> bytes:
    """MessagePack of {collection: [[id, record, or nil to delete it], ...]}."""
    inputs = [name for name in base.changed_collections(edited) if not is_derived(name)]
    return msgspec.msgpack.encode({name: [(id, new) for id, _, new in base.changes(edited, name)] for name in inputs})


def apply_writes(base: Snapshot, encoded: bytes, is_derived: IsDerived) -> Snapshot:
    """The result is not settled."""
    hint = "Build changesets with a Runtime of the server's version."
    try:
        writes = msgspec.msgpack.decode(encoded, type=_Writes)
    except msgspec.DecodeError as error:
        raise RedraftError("invalid-argument", f"The changeset is malformed: {error}.", hint) from None
    editor = base.edit()
    for collection, records in writes.items():
        if is_derived(collection):
            raise RedraftError("invalid-argument", f"A changeset cannot write calculated values ({collection}).", hint)
        editor.put_all(collection, records)
    return editor.snapshot()
