"""Units as files: new ones, exports, and exports that come back edited."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from redraft.collab import content, pipeline, targets, trunk, worktrees
from redraft.collab.call import Call, retried
from redraft.collab.pipeline import Merged, Sides
from redraft.collab.records import Origin, Unit, Worktree, id_of
from redraft.collab.targets import Target
from redraft.core import limits
from redraft.core.changes import Notice
from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.core.snapshot import Snapshot
from redraft.store.contract import Batch, Revision
from redraft.units import SUFFIXES, check_type, type_for_suffix
from redraft.units.protocol import Destination, Source, UnitType

_ORIGINS_TRIED = 5


def create(
    call: Call,
    worktree: str | None,
    type: str,
    name: str,
    key: str | None,
    build: Callable[[UnitType], Snapshot] = content.create,
) -> Target:
    """A Unit that comes from no file: a blank one, unless another job builds it."""
    unit = Unit(id=call.new_id("u", key), name=name, type=check_type(type), suffix=SUFFIXES[type][0], on_trunk=False)
    _authorize_new(call, worktree, unit)
    return _add(call, worktree, unit, call.compute(unit, build), "Create")


def import_new(
    call: Call, worktree: str | None, name: str, source: Source, key: str | None
) -> tuple[Target, list[Notice]]:
    _check_size(source)
    type = type_for_suffix(source.suffix)
    unit = Unit(id=call.new_id("u", key), name=name, type=type, suffix=source.suffix, on_trunk=False)
    _authorize_new(call, worktree, unit)
    snapshot, warnings = call.compute(unit, content.read, source)
    if twins := [
        each.id for each in call.store.find(Unit, name) if each.id != unit.id and trunk.is_readable(call, each)
    ]:
        message = f"{twins[0]} is named {name!r} too, so call them by their ids. `import --update` adds no second Unit."
        warnings.append(Notice("same-name", message))
    return _add(call, worktree, unit, snapshot, f"Import {source.name}{source.suffix}"), warnings


def export(
    target: Target, number: int | None, destination: Destination, place: str
) -> tuple[bytes, Revision, list[Notice]]:
    """`place` is where the caller will keep the file, if they said."""
    call, unit, revision = target.call, target.unit, target.revision(number)
    _check_suffix(unit, destination.suffix, "usage")
    data, warnings = call.compute(unit, content.write, call.snapshot(revision.root), destination)
    batch = Batch(events=[call.event("exported", target.worktree, unit, revision=revision.number)])
    _stage_origin(call, batch, _origin(target.worktree, unit, revision.number, revision.root, place))
    targets.commit_if_first(call.store, batch)
    return data, revision, warnings


@dataclass
class Aligned:
    """A file read against one of the states that it may have come from."""

    base: Snapshot
    content: Snapshot
    warnings: list[Notice]
    distance: int
    merged: Merged


def align(kind: UnitType, source: Source, base: Snapshot, head: Snapshot) -> Aligned:
    read, warnings = content.reread(kind, source, base)
    distance = content.count_changes(kind, base, read)
    return Aligned(base, read, warnings, distance, pipeline.merge(kind, Sides(base, head, read)))


@retried
def import_update(
    call: Call, worktree: str | None, unit: str, source: Source, base: int | None, place: str, key: str | None
) -> tuple[Revision, list[Notice]]:
    """Commits what was edited in the file since it was exported, and keeps what others have done meanwhile."""
    target = targets.resolve(call, worktree, unit, "write")
    key = key and targets.stored_key(call, key)
    if key and (earlier := call.store.revision_with_key(target.head.line, key)):
        return earlier, []
    _check_size(source)
    _check_suffix(target.unit, source.suffix, "invalid-file")
    origins = _origins(target) if base is None else [_origin_at(target, base)]
    origin, aligned = _closest(target, source, origins, place)
    warnings = aligned.warnings + aligned.merged.arbiter.warnings
    if origin.root != target.head.root:
        message = f"The file was compared with revision {origin.revision}, and the changes made since then were kept."
        warnings.append(Notice("older-base", f"{message} If it came from another, import it again with --base."))
    if conflicts := aligned.merged.arbiter.unresolved():
        raise pipeline.conflict_error(conflicts, _hold_for_review(target, source, origin, aligned))
    if aligned.merged.content.root == target.head.root:
        return target.head, warnings
    batch = Batch(pages=aligned.content.unsaved_pages())
    revision = target.stage(batch, aligned.merged.content, message=f"Update from {source.name}{source.suffix}", key=key)
    # Its owner still has the file as it was saved, without what was merged into it here.
    _stage_origin(call, batch, _origin(target.worktree, target.unit, revision.number, aligned.content.root, place))
    call.store.commit(batch)
    return revision, warnings


def _authorize_new(call: Call, worktree: str | None, unit: Unit) -> None:
    """Before the work of reading a file, though the commit checks again."""
    if worktree is None:
        call.authorize_trunk("create", unit)
    else:
        worktrees.find_for(call, worktree, "write", "draft")


@retried
def _add(call: Call, reference: str | None, unit: Unit, snapshot: Snapshot, message: str) -> Target:
    if not call.store.get(Unit, unit.id):
        unit.on_trunk = False
        worktree = worktrees.find_for(call, reference, "write", "draft") if reference is not None else None
        batch = Batch(saved=[_origin(worktree, unit, 1, snapshot.root)])
        if worktree:
            worktrees.enrol(call, batch, worktree, unit, 1, snapshot, message=message).intent = "create"
            batch.saved.append(unit)
            worktrees.save(call, worktree, "worktree-units", batch)
        else:
            trunk.stage(call, batch, unit, 1, snapshot, message=message)
            call.store.commit(batch)
    return targets.resolve(call, reference, unit.id)


def _check_size(source: Source) -> None:
    if len(source.data) > limits.FILE_BYTES:
        raise RedraftError("too-large", f"The file is over {limits.FILE_BYTES >> 20} MB.", "Split it.")


def _check_suffix(unit: Unit, suffix: str, code: str) -> None:
    if suffix not in SUFFIXES[unit.type]:
        what = f"a {suffix} file" if suffix else "a file with no extension"
        hint = f"Use a file name that ends in one of: {', '.join(SUFFIXES[unit.type])}."
        raise RedraftError(code, f"{unit.name!r} is a {unit.type}, which cannot be {what}.", hint)


def _origin(worktree: Worktree | None, unit: Unit, revision: int, root: str, place: str = "") -> Origin:
    worktree_id, file = id_of(worktree), digest(place) if place else None
    id = digest(worktree_id, unit.id, revision, root, file)
    return Origin(id=id, unit=unit.id, worktree=worktree_id, revision=revision, root=root, time=time.time(), file=file)


def _stage_origin(call: Call, batch: Batch, origin: Origin) -> None:
    origin.version = stored.version if (stored := call.store.get(Origin, origin.id)) else 0
    batch.saved.append(origin)


def _origin_at(target: Target, number: int) -> Origin:
    if target.member and number < target.member.first_revision:
        target = targets.resolve(target.call, None, target.unit.id)
    return _origin(target.worktree, target.unit, number, target.revision(number).root)


def _origins(target: Target) -> list[Origin]:
    """The states in this target's past that somebody holds as a file, newest first."""

    def is_in_the_past(origin: Origin) -> bool:
        if origin.worktree is None:
            return not target.member or origin.revision <= target.member.base_revision
        if target.worktree and origin.worktree == target.worktree.id:
            return True
        return target.call.load(Worktree, origin.worktree).members[origin.unit].result is not None

    return sorted(filter(is_in_the_past, target.call.store.find(Origin, target.unit.id)), key=lambda each: -each.time)


def _closest(target: Target, source: Source, origins: Sequence[Origin], place: str) -> tuple[Origin, Aligned]:
    """Starts with what was last at the file's place, and tries older origins for as long as the file comes closer."""
    call, tried = target.call, list[tuple[Origin, Aligned]]()
    last_there = [origin for origin in origins if origin.file == digest(place)][:1]
    for origin in [*last_there, *origins]:
        if any(origin.root == earlier.root for earlier, _ in tried):
            continue
        aligned = call.compute(target.unit, align, source, call.snapshot(origin.root), target.snapshot())
        tried.append((origin, aligned))
        best = min(range(len(tried)), key=lambda index: tried[index][1].distance)
        if not aligned.distance or len(tried) - best >= _ORIGINS_TRIED:
            break
    if last_there and best == 0:
        return tried[0]
    # A file that is closer to another export than to its own was either replaced, or had values put back.
    likely = [each for each in tried if each[1].distance == tried[best][1].distance] + tried[: len(last_there)]
    results = [aligned.merged.content for _, aligned in likely]
    conflicted = [each for each in likely if each[1].merged.arbiter.unresolved()]
    if not conflicted and any(call.compute(target.unit, content.count_changes, results[0], each) for each in results):
        numbers = " or ".join(str(origin.revision) for origin, _ in likely)
        message = f"The file could have come from revision {numbers}, and the result would differ."
        raise RedraftError("conflict", message, "Name the revision that was exported with --base.")
    return (conflicted or likely)[0]


def _hold_for_review(target: Target, source: Source, origin: Origin, aligned: Aligned) -> str:
    """Keeps a file that conflicts with trunk in a ready Worktree, and returns the next step."""
    call, unit = target.call, target.unit
    if target.worktree:
        return f"Nothing was changed. To take the file as it is, add --base {target.head.number}."
    worktree, batch = worktrees.begin(call, f"{source.name}{source.suffix}"), Batch()
    number = min(origin.revision, target.head.number)
    worktrees.enrol(call, batch, worktree, unit, number, aligned.base, message="Start from the exported file")
    worktrees.stage(call, batch, worktree, unit, number + 1, aligned.content, message="Edit the file")
    worktree.summary = "Edits made in the file, some of which clash with newer work on trunk."
    worktrees.freeze(call, batch, worktree, {unit.id: aligned.content})
    worktrees.save(call, worktree, "worktree-ready", batch)
    return f"Trunk is unchanged. The file's edits wait in Worktree {worktree.id}: `redraft open {worktree.id}`."
