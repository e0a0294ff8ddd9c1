"""The ways to commit: a script, a person's Facade calls, an undo, and a Runtime's changeset."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from redraft.collab import pipeline, targets
from redraft.collab.targets import Edit, Outcome, Target
from redraft.core import limits
from redraft.core.changes import Notice
from redraft.core.errors import RedraftError
from redraft.runtime import jobs
from redraft.runtime.runtime import Mode
from redraft.server.table import Key, Number, OnUnit, ServerCall, Text, operation
from redraft.units.protocol import Context


class Committed(Struct, kw_only=True):
    """`root` names the revision's content. `value` is a script's last expression, and `output` what it printed."""

    status: Literal["confirmed", "nothing-to-commit"]
    revision: int
    root: str
    value: Any = None
    output: str = ""
    warnings: list[Notice] = []


class Commit(OnUnit, kw_only=True):
    message: Text = ""
    key: Key | None = None


class Execute(Commit, kw_only=True):
    """Scripts find `attachments` by name, under that same word."""

    code: str
    mode: Mode = "write"
    attachments: dict[str, bytes] = msgspec.field(default_factory=dict)
    seconds: Annotated[float, Meta(gt=0, le=limits.SCRIPT_SECONDS)] = limits.SCRIPT_SECONDS


@operation("viewer")
def execute(call: ServerCall, request: Execute) -> Committed:
    """Run a Python script on the newest revision and commit its edits, all or nothing."""
    context = Context(author=call.actor.name, attachments=request.attachments)

    def run(target: Target) -> Edit:
        script = request.code, request.mode, request.seconds
        return call.compute(target.unit, jobs.execute, target.snapshot(), *script, context)

    if request.mode == "read":
        target = request.target(call)
        return _committed(Outcome(False, target.head, run(target).receipt))
    return _committed(targets.commit(call, request.worktree, request.unit, run, request.message, request.key))


class ApplyCalls(Commit, kw_only=True):
    """Each chain of `calls` starts at the Facade. Positions in them are those of `base_revision`."""

    base_revision: Number
    calls: list[list[jobs.Step]]


@operation("agent")
def edit(call: ServerCall, request: ApplyCalls) -> Committed:
    """Make Facade calls on the revision that the caller sees, and merge them into the newest."""

    def apply(target: Target) -> Edit:
        base = target.snapshot(request.base_revision)
        return call.compute(target.unit, jobs.apply_steps, base, target.snapshot(), request.calls, call.actor.name)

    return _committed(targets.commit(call, request.worktree, request.unit, apply, request.message, request.key))


class Undo(Commit, kw_only=True):
    revision: Number


@operation("agent")
def undo(call: ServerCall, request: Undo) -> Committed:
    """Take back one of the caller's own revisions, and keep all that came after. Undoing an undo redoes."""

    def take_back(target: Target) -> Edit:
        undone = target.revision(request.revision)
        if undone.author != call.actor.name or undone.approver:
            raise RedraftError("forbidden", "Only your own edits can be undone.", "To undo a merge, revert it.")
        sides = pipeline.Sides(call.snapshot(undone.root), target.snapshot(), target.snapshot(undone.number - 1))
        return Edit(sides.obvious_result() or call.compute(target.unit, pipeline.rebase, sides)[0])

    message = request.message or f"Undo revision {request.revision}"
    return _committed(targets.commit(call, request.worktree, request.unit, take_back, message, request.key))


class Submit(Commit, kw_only=True):
    """`writes` is the MessagePack of `redraft.core.changeset`; `reads` is what the Unit type says was read."""

    base_revision: Number
    writes: bytes
    reads: tuple[Any, ...] = ()


@operation("agent")
def submit(call: ServerCall, request: Submit) -> Committed:
    """Commit a Runtime's changeset. The server recalculates, and merges it with anything newer than its base."""

    def apply(target: Target) -> Edit:
        sides = target.snapshot(request.base_revision), target.snapshot()
        content, warnings = call.compute(target.unit, pipeline.submit, *sides, request.writes, request.reads)
        return Edit(content, request.reads, {"warnings": warnings})

    return _committed(targets.commit(call, request.worktree, request.unit, apply, request.message, request.key))


def _committed(outcome: Outcome) -> Committed:
    status: Literal["confirmed", "nothing-to-commit"] = "confirmed" if outcome.committed else "nothing-to-commit"
    return Committed(
        status=status, revision=outcome.revision.number, root=outcome.revision.root, **outcome.receipt or {}
    )
