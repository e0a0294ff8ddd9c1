"""From a ready Worktree to trunk, and back."""

from typing import Any

from msgspec import Struct

from redraft.collab import merging, pipeline
from redraft.collab.plans import Plan
from redraft.collab.records import Result, Unit
from redraft.core.changes import Change, Notice
from redraft.core.merge import Conflict, Resolution, Take
from redraft.server.replies import WorktreeInfo, WorktreeReply, with_public_ids, worktree_info, worktree_reply
from redraft.server.table import Key, Name, OnWorktree, ServerCall, operation


class MakePreview(OnWorktree, kw_only=True):
    """With `brief`, only conflicts and warnings are worked out, and it does not count as having looked."""

    units: tuple[Name, ...] = ()
    skip: tuple[Name, ...] = ()
    brief: bool = False


class UnitPreview(Struct, kw_only=True):
    """`changes` are the draft's, less those `skipped`. `landing` and `recalculated` compare the result with trunk.

    `conflicts` still need a decision, and `resolved` have one. `agreed` lists where both sides made the same change.
    """

    id: str
    name: str
    type: str
    intent: str
    revision: int
    trunk_revision: int | None
    conflicts: list[Conflict]
    resolved: list[Conflict]
    warnings: list[Notice]
    agreed: list[str]
    changes: list[Change] = []
    skipped: list[Change] = []
    landing: list[Change] = []
    recalculated: list[Change] = []
    recalculated_count: int = 0


class PreviewReply(Struct):
    preview: str
    units: list[UnitPreview]


@operation("viewer")
def preview(call: ServerCall, request: MakePreview) -> PreviewReply:
    """Work out what a merge would do. Its id shows the result in other operations, and ties a merge to it."""
    record, plans = merging.preview(call, request.worktree, request.units, request.skip, seen=not request.brief)
    return PreviewReply(record.id, [_unit_preview(call, plan, request.brief) for plan in plans])


def _unit_preview(call: ServerCall, plan: Plan, brief: bool) -> UnitPreview:
    unit, arbiter = plan.unit, plan.merged.arbiter
    shown = UnitPreview(
        id=unit.id,
        name=unit.name,
        type=unit.type,
        intent=plan.member.intent,
        revision=plan.draft_head.number,
        trunk_revision=plan.trunk_head.number if plan.trunk_head else None,
        conflicts=plan.conflicts,
        resolved=[conflict for conflict in arbiter.conflicts.values() if conflict.resolution],
        warnings=plan.warnings,
        agreed=arbiter.agreed,
    )
    if not brief:
        described = call.compute(unit, pipeline.describe, plan.sides, plan.merged)
        shown.changes = with_public_ids(unit, described.changes)
        shown.skipped = with_public_ids(unit, described.skipped)
        shown.landing = with_public_ids(unit, described.result.changes)
        shown.recalculated = described.result.recalculated
        shown.recalculated_count = described.result.recalculated_count
    return shown


class Resolve(OnWorktree, kw_only=True):
    conflict: Name
    take: Take
    value: Any = None


@operation("agent")
def resolve(call: ServerCall, request: Resolve) -> WorktreeReply:
    """Settle a conflict. The decision lapses if either side changes that place again."""
    resolution = Resolution(request.take, request.value if request.take == "value" else None)
    return worktree_reply(call, merging.resolve(call, request.worktree, request.conflict, resolution))


@operation("agent")
def update(call: ServerCall, request: OnWorktree) -> WorktreeReply:
    """Bring trunk's changes into a draft. Its conflicts must be settled first."""
    return worktree_reply(call, merging.update(call, request.worktree))


class Merge(OnWorktree, kw_only=True):
    preview: Name | None = None
    units: tuple[Name, ...] = ()
    key: Key | None = None


class UnitResult(Struct):
    id: str
    name: str
    result: Result | None
    revision: int | None


class MergeReply(Struct):
    worktree: WorktreeInfo
    units: list[UnitResult]


@operation("editor")
def merge(call: ServerCall, request: Merge) -> MergeReply:
    """Write the chosen Units to trunk, all or none."""
    worktree, ids = merging.merge(call, request.worktree, request.preview, request.units, request.key)
    members = worktree.members
    results = [UnitResult(id, call.load(Unit, id).name, members[id].result, members[id].merged_revision) for id in ids]
    return MergeReply(worktree_info(call, worktree), results)


class Revert(OnWorktree, kw_only=True):
    key: Key | None = None


@operation("editor")
def revert(call: ServerCall, request: Revert) -> WorktreeReply:
    """Make a ready Worktree that undoes a merged one and keeps later work."""
    return worktree_reply(call, merging.revert(call, request.worktree, request.key))
