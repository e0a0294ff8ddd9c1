"""Trunk: the shared main line of each Unit. Edits, imports and merges all reach it through `stage`."""

import time
from typing import Any

from redraft.collab.call import Call, pick
from redraft.collab.records import Unit, Worktree, id_of, line_of
from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.store.contract import Batch, Revision


def is_readable(call: Call, unit: Unit) -> bool:
    return unit.on_trunk and not call.trunk_refusal("read", unit)


def list_units(call: Call) -> list[Unit]:
    return sorted((unit for unit in call.store.find(Unit) if is_readable(call, unit)), key=lambda unit: unit.name)


def find_unit(call: Call, reference: str) -> Unit:
    return pick(call, Unit, reference, "unit list --trunk", lambda unit: is_readable(call, unit))


def head(call: Call, worktree: Worktree | None, unit: Unit) -> Revision:
    if (revision := call.store.head(line_of(id_of(worktree), unit.id))) is None:
        raise RedraftError("not-found", f"{unit.name!r} has no content here: a discarded draft's is freed by `gc`.")
    return revision


def append(
    call: Call, batch: Batch, worktree: Worktree | None, unit: Unit, number: int, content: Snapshot, /, **about: Any
) -> Revision:
    """Adds a revision to the batch, with no questions asked. `about` gives the other fields of Revision."""
    about = {"author": call.actor.name, "time": time.time(), **about}
    revision = Revision(line=line_of(id_of(worktree), unit.id), number=number, root=content.root, **about)
    batch.pages |= content.unsaved_pages()
    batch.revisions.append(revision)
    batch.events.append(call.event("revision", worktree, unit, revision=number, key=revision.key))
    return revision


def stage(
    call: Call, batch: Batch, unit: Unit, number: int, content: Snapshot, merging: Worktree | None = None, **about: Any
) -> Revision:
    """Adds trunk's revision `number` to the batch, if trunk's policy lets the caller write it."""
    call.authorize_trunk("write" if unit.on_trunk else "create", unit, merging)
    if unit.on_trunk:
        batch.unchanged.append(unit)
    else:
        unit.on_trunk = True
        batch.saved.append(unit)
    if merging:
        about |= {"author": merging.author, "worktree": merging.id, "approver": call.actor.name}
    return append(call, batch, None, unit, number, content, **about)


def stage_withdrawal(call: Call, batch: Batch, unit: Unit, revision: Revision, merging: Worktree) -> None:
    """Takes a Unit off trunk, as it is at `revision`. Its history stays."""
    call.authorize_trunk("write", unit, merging)
    unit.on_trunk = False
    batch.saved.append(unit)
    batch.heads[revision.line] = revision.number
    batch.events.append(call.event("unit-withdrawn", None, unit))
