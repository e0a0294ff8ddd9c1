"""The one merge pipeline, as jobs for a worker. Pull, submit, undo, update, preview, merge and revert all use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from redraft.collab import content
from redraft.core import limits
from redraft.core.changes import Change, Diff, Notice
from redraft.core.changeset import apply_writes
from redraft.core.errors import RedraftError
from redraft.core.merge import Arbiter, Conflict, Resolution
from redraft.core.snapshot import Snapshot
from redraft.units.protocol import UnitType


@dataclass
class Sides:
    """What goes into a merge. `skip` holds ids of the changes from `base` to `draft` that are left out."""

    base: Snapshot
    trunk: Snapshot
    draft: Snapshot
    reads: Sequence[Any] = ()
    resolutions: Mapping[str, Resolution] = field(default_factory=dict)
    skip: Sequence[str] = ()

    def obvious_result(self) -> Snapshot | None:
        """The result where one side has not changed, which takes no look at the content."""
        if self.skip:
            return None
        if self.draft.root == self.base.root:
            return self.trunk
        return self.draft if self.trunk.root == self.base.root else None


@dataclass
class Merged:
    """`taken` is the draft less its skipped changes."""

    content: Snapshot
    taken: Snapshot
    arbiter: Arbiter


@dataclass
class Description:
    """`changes` are the draft's own, with the ids that `skip` takes. `result` is what trunk will gain."""

    changes: list[Change]
    skipped: list[Change]
    result: Diff


def merge(kind: UnitType, sides: Sides, keep_all_text: bool = False) -> Merged:
    arbiter = Arbiter(sides.resolutions, keep_all_text)
    draft = kind.without(sides.base, sides.draft, sides.skip) if sides.skip else sides.draft
    merged = Sides(sides.base, sides.trunk, draft).obvious_result()
    return Merged(merged or kind.merge(sides.base, sides.trunk, draft, arbiter, sides.reads), draft, arbiter)


def describe(kind: UnitType, sides: Sides, merged: Merged) -> Description:
    result = content.diff(kind, sides.trunk, merged.content, limits.CHANGES_IN_REPLY)
    trunk_moved = sides.trunk.root != sides.base.root
    changes = content.diff(kind, sides.base, merged.taken, 0).changes if trunk_moved else result.changes
    kept = {change.id for change in changes}
    offered = content.diff(kind, sides.base, sides.draft, 0).changes if sides.skip else []
    return Description(changes, [change for change in offered if change.id not in kept], result)


def rebase(kind: UnitType, sides: Sides, keep_all_text: bool = False) -> tuple[Snapshot, list[Notice]]:
    """A merge that nobody reviews, so it stops at a conflict."""
    merged = merge(kind, sides, keep_all_text)
    if conflicts := merged.arbiter.unresolved():
        raise conflict_error(conflicts, "Your edit was not saved. Look at the newer content, and make it again.")
    return merged.content, merged.arbiter.warnings


def submit(
    kind: UnitType, base: Snapshot, head: Snapshot, writes: bytes, reads: Sequence[Any]
) -> tuple[Snapshot, list[Notice]]:
    """Applies a changeset that was made on `base`."""
    edited = kind.settle(base, apply_writes(base, writes, kind.is_derived))
    # Reading the result the way a review will shows up malformed records before they are stored.
    content.diff(kind, base, edited, 0)
    return rebase(kind, Sides(base, head, edited, reads))


def first_with_conflict(kind: UnitType, sides: Sides, trunks: Sequence[Snapshot], ids: Sequence[str]) -> dict[str, int]:
    """Conflict id -> the index of the earliest of these states of trunk that has it: who wrote that one caused it."""
    found: dict[str, int] = {}
    for index, trunk in enumerate(trunks):
        arbiter = merge(kind, Sides(sides.base, trunk, sides.draft, (), sides.resolutions, sides.skip)).arbiter
        found = {id: index for id in ids if id in arbiter.conflicts} | found
    return found


def conflict_error(conflicts: Sequence[Conflict], hint: str) -> RedraftError:
    more = f" There are {len(conflicts) - 3} more." if len(conflicts) > 3 else ""
    return RedraftError("conflict", " ".join(conflict.message for conflict in conflicts[:3]) + more, hint)
