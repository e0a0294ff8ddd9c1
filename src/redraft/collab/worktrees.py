"""Worktrees: their states, and the Units in them."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from redraft.collab import content, trunk
from redraft.collab.call import Call, pick, retried
from redraft.collab.policy import Action
from redraft.collab.records import TRUNK, Member, State, Unit, Worktree
from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.store.contract import Batch, Revision
from redraft.units.protocol import Finding

_WAY_OUT = {
    "draft": "Mark it ready first: `redraft worktree ready {}`.",
    "ready": "Reopen it to change it: `redraft worktree reopen {}`.",
    "merged": "Start another with `redraft worktree create`, or undo it with `redraft worktree revert {}`.",
    "discarded": "Start another with `redraft worktree create`.",
}


def is_readable(call: Call, worktree: Worktree) -> bool:
    """Only to those who may read every Unit in it: its name and summary speak of them all."""
    units = [call.load(Unit, id) for id in worktree.members]
    return not any(call.worktree_refusal("read", worktree, unit) for unit in [None, *units]) and not any(
        call.trunk_refusal("read", unit) for unit in units if unit.on_trunk
    )


def list_worktrees(call: Call, state: State | None = None) -> list[Worktree]:
    found = [each for each in call.store.find(Worktree) if state in (None, each.state) and is_readable(call, each)]
    return sorted(found, key=lambda worktree: -worktree.updated)


def find(call: Call, reference: str) -> Worktree:
    """A name may be used again: an open Worktree is meant before one that has ended."""
    readable = partial(is_readable, call)
    return pick(call, Worktree, reference, "worktree list", readable, lambda each: each.state in ("draft", "ready"))


def find_for(call: Call, reference: str, action: Action, *states: State) -> Worktree:
    worktree = find(call, reference)
    call.authorize_worktree(action, worktree)
    require_state(worktree, *states)
    return worktree


def require_state(worktree: Worktree, *states: State) -> None:
    if worktree.state not in states:
        message = f"Worktree {worktree.name!r} is {worktree.state}, and this needs it to be {' or '.join(states)}."
        raise RedraftError("wrong-state", message, _WAY_OUT[worktree.state].format(worktree.id))


def find_unit(call: Call, worktree: Worktree, reference: str) -> Unit:
    """A Unit of the Worktree, or else one on trunk."""

    def reachable(unit: Unit) -> bool:
        return unit.id in worktree.members or trunk.is_readable(call, unit)

    listing = f"unit list --worktree {worktree.id}"
    return pick(call, Unit, reference, listing, reachable, lambda unit: unit.id in worktree.present())


def member_of(worktree: Worktree, unit: Unit) -> Member:
    if (member := worktree.present().get(unit.id)) is None:
        hint = f"Add it: `redraft worktree add {worktree.id} --unit {unit.id}`."
        raise RedraftError("not-found", f"{unit.name!r} is not in Worktree {worktree.name!r}.", hint)
    return member


def save(call: Call, worktree: Worktree, event: str, batch: Batch | None = None) -> Worktree:
    batch = batch or Batch()
    worktree.updated = time.time()
    batch.saved.append(worktree)
    batch.events.append(call.event(event, worktree, state=worktree.state))
    call.store.commit(batch)
    return worktree


def begin(call: Call, name: str | None, key: str | None = None) -> Worktree:
    """A Worktree that is not stored yet."""
    call.authorize_worktree("create", None)
    if name == TRUNK:
        raise RedraftError("invalid-argument", f"A Worktree cannot be named {TRUNK!r}.", "Choose another name.")
    id, now = call.new_id("w", key), time.time()
    return Worktree(id=id, name=name or id, author=call.actor.name, created=now, updated=now)


@retried
def create(call: Call, name: str | None, units: Sequence[str], key: str | None = None) -> Worktree:
    worktree, batch = begin(call, name, key), Batch()
    if made_before := call.store.get(Worktree, worktree.id):
        return made_before
    for reference in units:
        _join(call, batch, worktree, trunk.find_unit(call, reference))
    return save(call, worktree, "worktree-created", batch)


@retried
def add(call: Call, reference: str, unit_reference: str) -> Worktree:
    worktree, batch = find_for(call, reference, "write", "draft"), Batch()
    _join(call, batch, worktree, find_unit(call, worktree, unit_reference))
    return save(call, worktree, "worktree-units", batch)


@retried
def remove(call: Call, reference: str, unit_reference: str) -> Worktree:
    """The Unit's draft is kept, and comes back if it is added again."""
    worktree = find_for(call, reference, "write", "draft")
    unit = find_unit(call, worktree, unit_reference)
    _unmerged_member(worktree, unit).removed = True
    return save(call, worktree, "worktree-units")


def enrol(
    call: Call, batch: Batch, worktree: Worktree, unit: Unit, number: int, base: Snapshot, **about: Any
) -> Member:
    """Starts the Unit's draft at `base`. Only its root hash is copied."""
    call.authorize_worktree("write", worktree, unit)
    trunk.append(call, batch, worktree, unit, number, base, **about)
    worktree.members[unit.id] = Member(first_revision=number, base_revision=number, base_root=base.root)
    return worktree.members[unit.id]


def check_writable(call: Call, worktree: Worktree, unit: Unit) -> None:
    call.authorize_worktree("write", worktree, unit)
    require_state(worktree, "draft")
    if _unmerged_member(worktree, unit).intent == "withdraw":
        raise RedraftError("read-only", f"This Worktree takes {unit.name!r} off trunk.", "Edit it in another one.")


def stage(
    call: Call, batch: Batch, worktree: Worktree, unit: Unit, number: int, content: Snapshot, **about: Any
) -> Revision:
    """Adds the draft's revision `number` to a batch, which the caller must make depend on the Worktree's version."""
    check_writable(call, worktree, unit)
    return trunk.append(call, batch, worktree, unit, number, content, **about)


@retried
def ready(call: Call, reference: str, summary: str | None) -> Worktree:
    """Freezes every Unit, and attaches the size of its change and the lint findings that the draft brought."""
    worktree, batch = find_for(call, reference, "write", "draft"), Batch()
    freeze(call, batch, worktree)
    worktree.summary = summary or worktree.summary
    return save(call, worktree, "worktree-ready", batch)


def freeze(call: Call, batch: Batch, worktree: Worktree, drafts: dict[str, Snapshot] | None = None) -> None:
    """`drafts` gives the content of Units whose revisions are in the batch, and not stored yet."""
    for id, member in worktree.unmerged().items():
        unit = call.load(Unit, id)
        if (draft := (drafts or {}).get(id)) is None:
            head = trunk.head(call, worktree, unit)
            batch.heads[head.line], draft = head.number, call.snapshot(head.root)
        member.change_count, member.findings = 0, []
        if draft.root != member.base_root:
            base = call.snapshot(member.base_root)
            member.change_count = call.compute(unit, content.count_changes, base, draft)
            member.findings = _new_findings(call, unit, base, draft)
        member.change_count += member.intent != "edit"
    decide(call, worktree, "ready")


@retried
def reopen(call: Call, reference: str, message: str) -> Worktree:
    worktree = find_for(call, reference, "write", "ready")
    for id, member in worktree.unmerged().items():
        member.reviewed_revision = trunk.head(call, worktree, call.load(Unit, id)).number
    decide(call, worktree, "draft", message)
    return save(call, worktree, "worktree-reopened")


@retried
def discard(call: Call, reference: str, message: str) -> Worktree:
    worktree = find_for(call, reference, "write", "draft", "ready")
    decide(call, worktree, "discarded", message)
    return save(call, worktree, "worktree-discarded")


def decide(call: Call, worktree: Worktree, state: State, message: str = "") -> None:
    worktree.state, worktree.message, worktree.decided_by = state, message, call.actor.name


def _new_findings(call: Call, unit: Unit, base: Snapshot, draft: Snapshot) -> list[Finding]:
    """Content that lint cannot lay out must still reach its reviewer, who is told that it went unchecked."""
    try:
        return call.compute(unit, content.introduced, base, draft)
    except RedraftError as error:
        if error.code == "unavailable":
            raise
        rule, message, fix = "not-checked", f"Lint could not run. {error.message}", "Check the layout by eye."
        return [
            Finding(
                key=rule, rule=rule, message=message, location=unit.name, page=1, evidence={}, fix=fix, introduced=True
            )
        ]


def _join(call: Call, batch: Batch, worktree: Worktree, unit: Unit) -> None:
    if member := worktree.members.get(unit.id):
        member.removed, member.returned = False, time.time() if member.removed else member.returned
    else:
        base = trunk.head(call, None, unit)
        enrol(call, batch, worktree, unit, base.number, call.snapshot(base.root), message="Start from trunk")


def _unmerged_member(worktree: Worktree, unit: Unit) -> Member:
    if (member := member_of(worktree, unit)).result:
        hint = "Edit it in a new Worktree: `redraft worktree create`."
        raise RedraftError("read-only", f"{unit.name!r} has already been merged from this Worktree.", hint)
    return member
