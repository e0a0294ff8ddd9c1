"""The one place where "this Unit, on trunk or in that Worktree" is resolved, read and committed to."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from redraft.collab import trunk, worktrees
from redraft.collab.call import Call, retried
from redraft.collab.policy import Action
from redraft.collab.records import Look, Member, Unit, Worktree, line_of
from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.core.snapshot import Snapshot
from redraft.store.contract import Batch, Collision, Revision, Store


@dataclass(frozen=True)
class Target:
    """A Unit at its head. `worktree` is None on trunk."""

    call: Call
    unit: Unit
    worktree: Worktree | None
    head: Revision

    @property
    def member(self) -> Member | None:
        return self.worktree.members[self.unit.id] if self.worktree else None

    def revision(self, number: int | None) -> Revision:
        if number is None or number == self.head.number:
            return self.head
        if 0 < number < self.head.number and (found := self.call.store.revisions(self.head.line, number, number)):
            return found[0]
        message = f"{self.unit.name!r} has no revision {number} here; the newest is {self.head.number}."
        raise RedraftError("not-found", message, "`redraft history` lists them.")

    def snapshot(self, number: int | None = None) -> Snapshot:
        return self.call.snapshot(self.revision(number).root)

    def authorize(self, action: Action) -> None:
        if self.worktree and action == "write":
            worktrees.check_writable(self.call, self.worktree, self.unit)
        elif self.worktree:
            self.call.authorize_worktree(action, self.worktree, self.unit)
        else:
            self.call.authorize_trunk(action, self.unit)

    def stage(self, batch: Batch, content: Snapshot, **about: Any) -> Revision:
        """Adds the next revision to the batch. It collides if the head or the Worktree's state has moved."""
        if not self.worktree:
            return trunk.stage(self.call, batch, self.unit, self.head.number + 1, content, **about)
        batch.unchanged.append(self.worktree)
        return worktrees.stage(self.call, batch, self.worktree, self.unit, self.head.number + 1, content, **about)

    def note_look(self, number: int | None = None) -> None:
        """Remembers what a possible reviewer has seen, so that a merge without a preview can refuse anything newer."""
        if not self.worktree or self.call.worktree_refusal("merge", self.worktree, self.unit):
            return
        look, number = last_look(self.call, self.worktree), number or self.head.number
        if look.revisions.get(self.unit.id, 0) < number:
            _save_look(self.call, self.worktree, self.unit.id, number)


def last_look(call: Call, worktree: Worktree) -> Look:
    id = f"{worktree.id}/{call.actor.name}"
    return call.store.get(Look, id) or Look(id=id, time=time.time())


@retried
def _save_look(call: Call, worktree: Worktree, unit_id: str, number: int) -> None:
    look = last_look(call, worktree)
    look.revisions[unit_id] = number
    call.store.commit(Batch(saved=[look]))


def resolve(call: Call, worktree_reference: str | None, unit_reference: str, action: Action = "read") -> Target:
    """A Unit of trunk joins a draft on first use, if the caller may edit that draft."""
    if worktree_reference is None:
        worktree, unit = None, trunk.find_unit(call, unit_reference)
    else:
        worktree = worktrees.find(call, worktree_reference)
        unit = worktrees.find_unit(call, worktree, unit_reference)
        may_join = worktree.state == "draft" and not call.worktree_refusal("write", worktree, unit)
        if unit.id not in worktree.members and (may_join or action == "write"):
            worktree = worktrees.add(call, worktree.id, unit.id)
        worktrees.member_of(worktree, unit)
    target = Target(call, unit, worktree, trunk.head(call, worktree, unit))
    target.authorize(action)
    return target


@dataclass(frozen=True)
class Edit:
    """New content for a target. `receipt` is what the caller is told, now and, unless it is large, on a retry."""

    content: Snapshot
    reads: Sequence[Any] = ()
    receipt: Any = None


@dataclass(frozen=True)
class Outcome:
    committed: bool
    revision: Revision
    receipt: Any


_RECEIPT_BYTES = 16_000
_turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
_turns_lock = threading.Lock()


def commit(
    call: Call, worktree: str | None, unit: str, make: Callable[[Target], Edit], message: str, key: str | None
) -> Outcome:
    """Commits what `make` builds on the head, exactly once for each `key`. It is called again if the head moves."""
    with _turns_lock:
        turn = _turns.setdefault(line_of(worktree, unit), threading.Semaphore())
    # Writers in this process take turns, which spares them work that would only collide.
    with turn:
        return _commit(call, worktree, unit, make, message, key)


@retried
def _commit(
    call: Call, worktree: str | None, unit: str, make: Callable[[Target], Edit], message: str, key: str | None
) -> Outcome:
    target = resolve(call, worktree, unit)
    key = key and stored_key(call, key)
    if key and (earlier := call.store.revision_with_key(target.head.line, key)):
        return Outcome(True, earlier, msgspec.json.decode(earlier.receipt))
    target.authorize("write")
    edit = make(target)
    if edit.content.root == target.head.root:
        return Outcome(False, target.head, edit.receipt)
    reads, receipt = (msgspec.Raw(msgspec.json.encode(value)) for value in (edit.reads, edit.receipt))
    if not key or len(receipt) > _RECEIPT_BYTES:
        receipt = msgspec.Raw(b"null")
    revision = target.stage(batch := Batch(), edit.content, message=message, key=key, reads=reads, receipt=receipt)
    call.store.commit(batch)
    return Outcome(True, revision, edit.receipt)


def stored_key(call: Call, key: str) -> str:
    """Keys are each caller's own: two people who pick the same one do not swallow each other's commits."""
    return digest(call.actor.name, key)


def commit_if_first(store: Store, batch: Batch) -> None:
    """For bookkeeping that a concurrent caller would have written just as well."""
    with suppress(Collision):
        store.commit(batch)
