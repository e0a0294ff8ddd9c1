"""Units and Worktrees as callers see them."""

from msgspec import Struct
from msgspec.structs import replace

from redraft.collab import targets
from redraft.collab.call import Call
from redraft.collab.merging import public_change_id
from redraft.collab.records import Member, Result, State, Unit, Worktree, line_of
from redraft.core.changes import Change
from redraft.server.table import ServerCall
from redraft.units.protocol import Finding


class UnitInfo(Struct, kw_only=True):
    """`suffix` is the kind of file that it came as."""

    id: str
    name: str
    type: str
    suffix: str
    revision: int


class MemberInfo(UnitInfo, kw_only=True):
    """`reviewed_revision` was frozen when the Worktree was last reopened; `seen_revision` is the caller's last look.

    `changes` and `findings` are as of the last time that it was marked ready.
    """

    base_revision: int
    first_revision: int
    intent: str
    reviewed_revision: int | None
    seen_revision: int | None
    changes: int | None
    findings: list[Finding]
    result: Result | None
    merged_revision: int | None


class WorktreeInfo(Struct, kw_only=True):
    """`url` carries no credential. `refusals` says why the caller may not `write` or `merge`, where they may not."""

    id: str
    name: str
    state: State
    url: str
    author: str
    summary: str
    message: str
    decided_by: str
    reverts: str | None
    created: float
    updated: float
    units: list[MemberInfo]
    refusals: dict[str, str]


class WorktreeReply(Struct):
    worktree: WorktreeInfo


def unit_info(call: Call, worktree_id: str | None, unit: Unit) -> UnitInfo:
    head = call.store.head(line_of(worktree_id, unit.id))
    return UnitInfo(id=unit.id, name=unit.name, type=unit.type, suffix=unit.suffix, revision=head.number if head else 0)


def worktree_info(call: ServerCall, worktree: Worktree) -> WorktreeInfo:
    seen = targets.last_look(call, worktree).revisions
    units = [call.load(Unit, id) for id in worktree.present()]
    refusals = {
        action: reason
        for action in ("write", "merge")
        for unit in [*units, None]
        if (reason := call.worktree_refusal("write" if action == "write" else "merge", worktree, unit))
    }
    copied = "id", "name", "state", "author", "summary", "message", "decided_by", "reverts", "created", "updated"
    return WorktreeInfo(
        **{field: getattr(worktree, field) for field in copied},
        url=f"{call.base_url}/#/worktrees/{worktree.id}",
        units=[_member_info(unit_info(call, worktree.id, unit), worktree.members[unit.id], seen) for unit in units],
        refusals=refusals,
    )


def worktree_reply(call: ServerCall, worktree: Worktree) -> WorktreeReply:
    return WorktreeReply(worktree_info(call, worktree))


def with_public_ids(unit: Unit, changes: list[Change]) -> list[Change]:
    return [replace(change, id=public_change_id(unit, change.id)) for change in changes]


def _member_info(unit: UnitInfo, member: Member, seen: dict[str, int]) -> MemberInfo:
    copied = "base_revision", "first_revision", "intent", "reviewed_revision", "findings", "result", "merged_revision"
    return MemberInfo(
        **{field: getattr(unit, field) for field in unit.__struct_fields__},
        **{field: getattr(member, field) for field in copied},
        seen_revision=seen.get(unit.id),
        changes=member.change_count,
    )
