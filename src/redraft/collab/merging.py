"""Preview, resolve, update, merge and revert."""

from collections.abc import Sequence

from redraft.collab import content, pipeline, plans, targets, trunk, worktrees
from redraft.collab.call import Call, retried
from redraft.collab.plans import Plan
from redraft.collab.policy import Action
from redraft.collab.records import Preview, PreviewedUnit, Unit, Worktree, line_of
from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.core.merge import Resolution
from redraft.store.contract import Batch


@retried
def preview(
    call: Call, reference: str, units: Sequence[str], skip: Sequence[str], seen: bool = True
) -> tuple[Preview, list[Plan]]:
    """Stores the preview with its merged results, so that they can be shown and then merged by its id."""
    worktree = worktrees.find_for(call, reference, "read", "draft", "ready")
    chosen = _chosen(call, worktree, units)
    skips = _skips_by_unit(call, worktree, chosen, skip)
    made = [plans.plan(call, worktree, unit, skips.get(unit.id, ())) for unit in chosen]
    id = f"p_{digest(worktree.id, [plan.digest for plan in made])}"
    record = call.store.get(Preview, id) or Preview(id=id, worktree=worktree.id, units={})
    previewed = {
        plan.unit.id: PreviewedUnit(digest=plan.digest, skipped=list(plan.sides.skip), root=plan.merged.content.root)
        for plan in made
    }
    if not record.version or record.units != previewed:
        record.units = previewed
        pages = {name: page for plan in made for name, page in plan.merged.content.unsaved_pages().items()}
        call.store.commit(Batch(pages=pages, saved=[record], unchanged=[worktree]))
    for plan in made if seen else ():
        targets.Target(call, plan.unit, worktree, plan.draft_head).note_look()
        plans.name_authors(call, plan)
    return record, made


@retried
def resolve(call: Call, reference: str, conflict_id: str, resolution: Resolution) -> Worktree:
    """The author decides while it is a draft, and the reviewer once it is ready."""
    worktree = worktrees.find(call, reference)
    action: Action = "merge" if worktree.state == "ready" else "write"
    worktrees.find_for(call, worktree.id, action, "draft", "ready")
    previews = call.store.find(Preview, worktree.id)
    for unit in _chosen(call, worktree, ()):
        # Leaving changes out can raise a conflict that the whole draft does not have.
        for skip in sorted({(), *(tuple(each.units[unit.id].skipped) for each in previews if unit.id in each.units)}):
            if conflict := plans.plan(call, worktree, unit, skip).merged.arbiter.conflicts.get(conflict_id):
                call.authorize_worktree(action, worktree, unit)
                if resolution.take not in conflict.choices:
                    message = f"The conflict at {conflict.location} cannot be settled with {resolution.take!r}."
                    raise RedraftError("invalid-argument", message, f"Take one of: {', '.join(conflict.choices)}.")
                worktree.members[unit.id].resolutions[conflict_id] = resolution
                # A typed value that the Unit cannot hold is refused here, before it is stored.
                plans.plan(call, worktree, unit, skip)
                return worktrees.save(call, worktree, "worktree-resolved")
    message = f"There is no conflict {conflict_id!r} now: trunk or the draft may have changed there again."
    raise RedraftError("not-found", message, f"`redraft worktree preview {worktree.id}` lists today's conflicts.")


@retried
def update(call: Call, reference: str) -> Worktree:
    """Brings trunk's changes into the draft, and makes trunk's head its base. Warnings stay for the reviewer."""
    worktree, batch = worktrees.find_for(call, reference, "write", "draft"), Batch()
    edited = [unit for unit in _chosen(call, worktree, ()) if worktree.members[unit.id].intent == "edit"]
    made = [plans.plan(call, worktree, unit) for unit in edited]
    _refuse_conflicts(worktree, made)
    for plan in made:
        if plan.trunk_head and plan.trunk_head.number != plan.member.base_revision:
            message = f"Take in trunk's revision {plan.trunk_head.number}"
            number = plan.draft_head.number + 1
            worktrees.stage(call, batch, worktree, plan.unit, number, plan.merged.content, message=message)
            plan.member.kept_warnings, plan.member.resolutions = plan.warnings, {}
            plan.member.base_revision, plan.member.base_root = plan.trunk_head.number, plan.trunk_head.root
    return worktrees.save(call, worktree, "worktree-updated", batch) if batch.revisions else worktree


@retried
def merge(
    call: Call, reference: str, preview_id: str | None, units: Sequence[str], key: str | None = None
) -> tuple[Worktree, list[str]]:
    """Merges the chosen Units in one transaction, and returns their ids. Sent again with its key, it only answers."""
    worktree, batch = worktrees.find(call, reference), Batch()
    call.authorize_worktree("merge", worktree)
    key = key and targets.stored_key(call, key)
    if key and (done := [id for id, member in worktree.members.items() if member.merge_key == key]):
        return worktree, done
    worktrees.require_state(worktree, "ready")
    previewed = _previewed(call, worktree, preview_id) if preview_id else None
    chosen = _chosen(call, worktree, units or [id for id in previewed or () if id in worktree.unmerged()])
    for unit in chosen:
        call.authorize_worktree("merge", worktree, unit)
    if previewed is None:
        made = [plans.plan(call, worktree, unit) for unit in chosen]
        _refuse_unreviewed(call, worktree, made)
    else:
        if not units and any(id not in worktree.present() for id in previewed):
            raise _stale(worktree, "A Unit has left the Worktree since that preview.")
        made = [_plan_as_previewed(call, worktree, unit, previewed) for unit in chosen]
        _refuse_conflicts(worktree, made)
    for plan in made:
        _stage_on_trunk(call, batch, worktree, plan)
        plan.member.merge_key = key
    if not worktree.unmerged():
        worktrees.decide(call, worktree, "merged")
    return worktrees.save(call, worktree, "worktree-merged", batch), [unit.id for unit in chosen]


@retried
def revert(call: Call, reference: str, key: str | None = None) -> Worktree:
    """A ready Worktree whose draft is trunk as it was before the merge, and whose base is trunk just after."""
    merged = worktrees.find(call, reference)
    call.authorize_worktree("merge", merged)
    landed = {id: member for id, member in merged.members.items() if member.result not in (None, "unchanged")}
    if not landed:
        raise RedraftError("wrong-state", f"Worktree {merged.name!r} has changed nothing on trunk.", "Nothing to undo.")
    worktree, batch, drafts = worktrees.begin(call, f"Undo {merged.name}", key), Batch(), {}
    if made_before := call.store.get(Worktree, worktree.id):
        return made_before
    worktree.reverts, worktree.summary = merged.id, f"Undoes what {merged.name!r} changed, and keeps later work."
    for id, member in landed.items():
        unit, number = call.load(Unit, id), member.merged_revision or 0
        *earlier, after = call.store.revisions(line_of(None, id), number - 1, number)
        drafts[id] = call.snapshot(after.root)
        undoing = worktrees.enrol(call, batch, worktree, unit, number, drafts[id], message="Start from the merge")
        if member.result == "merged":
            drafts[id] = call.snapshot(earlier[0].root)
            worktrees.stage(call, batch, worktree, unit, number + 1, drafts[id], message=worktree.name)
        else:
            undoing.intent = "withdraw" if member.result == "created" else "create"
    worktrees.freeze(call, batch, worktree, drafts)
    return worktrees.save(call, worktree, "worktree-ready", batch)


def _chosen(call: Call, worktree: Worktree, references: Sequence[str]) -> list[Unit]:
    """The named Units, or all that have yet to merge."""
    named = [worktrees.find_unit(call, worktree, reference) for reference in references]
    for unit in named:
        if worktrees.member_of(worktree, unit).result:
            raise RedraftError("wrong-state", f"{unit.name!r} has already been merged.", "Choose another Unit.")
    ids = {unit.id for unit in named}
    return [call.load(Unit, id) for id in worktree.unmerged() if not ids or id in ids]


def _skips_by_unit(call: Call, worktree: Worktree, units: Sequence[Unit], skip: Sequence[str]) -> dict[str, list[str]]:
    if not skip:
        return {}
    skips, found = {}, set[str]()
    for unit in units:
        base, draft = worktree.members[unit.id].base_root, trunk.head(call, worktree, unit).root
        changes = call.compute(unit, content.diff, call.snapshot(base), call.snapshot(draft), 0).changes
        offered = {public_change_id(unit, change.id): change.id for change in changes}
        skips[unit.id] = sorted(offered[id] for id in offered.keys() & skip)
        found |= offered.keys()
    if unknown := sorted(set(skip) - found):
        raise RedraftError(
            "not-found", f"There is no change {unknown[0]!r} to leave out.", "`redraft diff` lists them."
        )
    return skips


def public_change_id(unit: Unit, change_id: str) -> str:
    """Two Units can have changes with the same id, such as cell B2 of each one's first sheet."""
    return f"c_{digest(unit.id, change_id)[:12]}"


def _previewed(call: Call, worktree: Worktree, preview_id: str) -> dict[str, PreviewedUnit]:
    record = call.store.get(Preview, preview_id)
    if record is None or record.worktree != worktree.id:
        raise _stale(worktree, f"{preview_id!r} is not a preview of this Worktree.")
    if record.units.keys().isdisjoint(worktree.unmerged()) and worktree.unmerged():
        raise _stale(worktree, "None of the Units in that preview is waiting to be merged.")
    return record.units


def _plan_as_previewed(call: Call, worktree: Worktree, unit: Unit, previewed: dict[str, PreviewedUnit]) -> Plan:
    if unit.id not in previewed:
        raise _stale(worktree, f"That preview does not cover {unit.name!r}.")
    plan = plans.plan(call, worktree, unit, previewed[unit.id].skipped)
    if plan.digest != previewed[unit.id].digest:
        raise _stale(worktree, f"The draft of {unit.name!r}, its conflicts or its warnings changed after that preview.")
    return plan


def _refuse_unreviewed(call: Call, worktree: Worktree, made: Sequence[Plan]) -> None:
    _refuse_conflicts(worktree, made)
    look = targets.last_look(call, worktree)
    for plan in made if look.revisions else ():
        # A Unit that they passed over then counts as seen up to the time of that look.
        since = look.revisions.get(plan.unit.id)
        later = call.store.revisions(plan.draft_head.line, (since or 0) + 1, plan.draft_head.number)
        is_new = since or plan.member.returned > look.time
        if any(each.author != call.actor.name and (is_new or each.time > look.time) for each in later):
            raise _stale(worktree, f"The draft of {plan.unit.name!r} has changed since you last looked at it.")
    if warnings := [warning.message for plan in made for warning in plan.warnings]:
        hint = f"Read `redraft worktree preview {worktree.id}`, then merge with its --preview id."
        raise RedraftError("unreviewed-warnings", " ".join(warnings[:3]), hint)


def _refuse_conflicts(worktree: Worktree, made: Sequence[Plan]) -> None:
    if conflicts := [conflict for plan in made for conflict in plan.conflicts]:
        hint = f"`redraft worktree preview {worktree.id}` lists the conflicts, and `worktree resolve` settles each."
        raise pipeline.conflict_error(conflicts, hint)


def _stale(worktree: Worktree, cause: str) -> RedraftError:
    return RedraftError("stale-preview", cause, f"Look again with `redraft worktree preview {worktree.id}`.")


def _stage_on_trunk(call: Call, batch: Batch, worktree: Worktree, plan: Plan) -> None:
    member = plan.member
    # A Unit that was withdrawn and now returns goes on from its old history.
    head = plan.trunk_head or call.store.head(line_of(None, plan.unit.id))
    number = head.number if head else 0
    kept = any(each.resolution == Resolution("trunk") for each in plan.merged.arbiter.conflicts.values())
    if head and member.intent == "withdraw" and not kept:
        trunk.stage_withdrawal(call, batch, plan.unit, head, worktree)
        member.result = "withdrawn"
    elif head and plan.unit.on_trunk and (member.intent != "edit" or plan.merged.content.root == head.root):
        member.result = "unchanged"
    else:
        member.result, number = "merged" if plan.unit.on_trunk else "created", number + 1
        trunk.stage(
            call, batch, plan.unit, number, plan.merged.content, worktree, message=worktree.summary or worktree.name
        )
    member.merged_revision = number
