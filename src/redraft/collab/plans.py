"""What merging one Unit of a Worktree into trunk would do right now."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import msgspec

from redraft.collab import pipeline, trunk
from redraft.collab.call import Call
from redraft.collab.pipeline import Merged, Sides
from redraft.collab.records import Member, Unit, Worktree
from redraft.core.changes import Notice
from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.core.merge import Arbiter, Conflict
from redraft.store.contract import Revision

_MOST_STATES_TO_BLAME = 12


@dataclass
class Plan:
    """`trunk_head` is None for a Unit that the draft created."""

    unit: Unit
    member: Member
    draft_head: Revision
    trunk_head: Revision | None
    sides: Sides
    merged: Merged

    @property
    def conflicts(self) -> list[Conflict]:
        return self.merged.arbiter.unresolved()

    @property
    def warnings(self) -> list[Notice]:
        return self.member.kept_warnings + self.merged.arbiter.warnings

    @property
    def digest(self) -> str:
        """Covers all that a reviewer approves. Trunk's head is left out: it may move where that changes none of it."""
        conflicts = sorted((id, repr(each.resolution)) for id, each in self.merged.arbiter.conflicts.items())
        warnings = sorted((warning.code, warning.message) for warning in self.warnings)
        return digest(self.draft_head.line, self.draft_head.number, sorted(self.sides.skip), conflicts, warnings)


def plan(call: Call, worktree: Worktree, unit: Unit, skip: Sequence[str] = ()) -> Plan:
    member, draft_head = worktree.members[unit.id], trunk.head(call, worktree, unit)
    if member.intent != "create" and not unit.on_trunk:
        hint = f"Export the draft to keep it, then `redraft worktree remove {worktree.id} --unit {unit.id}`."
        raise RedraftError("conflict", f"{unit.name!r} has been taken off trunk since this draft began.", hint)
    trunk_head = None if member.intent == "create" else trunk.head(call, None, unit)
    base = call.snapshot(member.base_root)
    on_trunk = call.snapshot(trunk_head.root) if trunk_head else base
    sides = Sides(base, on_trunk, call.snapshot(draft_head.root), resolutions=member.resolutions, skip=skip)
    if obvious := sides.obvious_result():
        merged = Merged(obvious, sides.draft, Arbiter(member.resolutions))
    else:
        revisions = call.store.revisions(draft_head.line, member.first_revision, draft_head.number)
        sides.reads = [read for revision in revisions for read in msgspec.json.decode(revision.reads)]
        merged = call.compute(unit, pipeline.merge, sides)
    if member.intent == "withdraw" and trunk_head and trunk_head.root != member.base_root:
        merged.arbiter.decide(unit.id, _withdrawal_conflict(unit, member, trunk_head))
    return Plan(unit, member, draft_head, trunk_head, sides, merged)


def name_authors(call: Call, plan: Plan) -> None:
    """Says in each conflict who wrote each side."""
    conflicts = plan.merged.arbiter.conflicts
    if not conflicts or plan.trunk_head is None:
        return
    drafted = call.store.revisions(plan.draft_head.line, plan.member.first_revision + 1, plan.draft_head.number)
    since = call.store.revisions(plan.trunk_head.line, plan.member.base_revision + 1, plan.trunk_head.number)
    turns = [list(run)[-1] for _, run in groupby(since, key=lambda revision: revision.author)]
    culprits: dict[str, int] = {}
    if 1 < len(turns) <= _MOST_STATES_TO_BLAME:
        states = [call.snapshot(turn.root) for turn in turns]
        culprits = call.compute(plan.unit, pipeline.first_with_conflict, plan.sides, states, list(conflicts))
    for id, conflict in conflicts.items():
        conflict.trunk_author = turns[culprits[id]].author if id in culprits else _authors(turns)
        conflict.draft_author = _authors(drafted or [plan.draft_head])


def _authors(revisions: Sequence[Revision]) -> str:
    return " or ".join(dict.fromkeys(revision.author for revision in revisions))


def _withdrawal_conflict(unit: Unit, member: Member, trunk_head: Revision) -> Conflict:
    return Conflict(
        kind="unit",
        location=unit.name,
        message=f"This takes {unit.name!r} off trunk, but it has been edited there since it was added.",
        base=f"revision {member.base_revision}",
        trunk=f"revision {trunk_head.number}",
        draft=None,
    )
