"""The steps of a merge: line up, merge fields, validate, recalculate."""

from collections.abc import Sequence
from typing import Any

from redraft.core.merge import Arbiter
from redraft.core.snapshot import Snapshot
from redraft.units.sheet import calc, hooks
from redraft.units.sheet.book import Book
from redraft.units.sheet.compare import AXIS_NAMES
from redraft.units.sheet.merge import rows, warnings
from redraft.units.sheet.merge.cells import merge_cells
from redraft.units.sheet.merge.features import merge_features
from redraft.units.sheet.merge.missed import mind_added_lines
from redraft.units.sheet.merge.names import follow_names
from redraft.units.sheet.merge.relocations import line_up
from redraft.units.sheet.merge.sides import Sides
from redraft.units.sheet.merge.structure import merge_structure
from redraft.units.sheet.merge.tables import grow_alike, name_apart
from redraft.units.sheet.merge.validation import break_cycles, validate
from redraft.units.sheet.moves import log_move


def merge(base: Snapshot, trunk: Snapshot, draft: Snapshot, arbiter: Arbiter, reads: Sequence[Any] = ()) -> Snapshot:
    if draft.root in (base.root, trunk.root):
        return trunk
    if trunk.root == base.root and _knows_all_of(draft, base):
        return draft
    sides = Sides(base, trunk, draft, arbiter)
    rows.separate_appended(sides)
    line_up(sides)
    name_apart(sides)
    grow_alike(sides)
    sides.find_changes()
    rows.settle_shared_rows(sides)
    rows.settle_shared_columns(sides)
    sides.result = result = Book(sides.trunk.lined_up.snapshot())
    for move in sides.trunk.replayed:
        log_move(result, move)
    merge_structure(sides)
    merge_cells(sides)
    merge_features(sides)
    follow_names(sides)
    _keep_marks(sides)
    validate(sides)
    mind_added_lines(sides)
    hooks.after_combining(result, [sides.trunk.own, sides.draft.own])
    merged = calc.settle(trunk, result.snapshot())
    if break_cycles(sides, trunk, draft, merged):
        merged = calc.settle(trunk, result.snapshot())
    warnings.warn_of_stale_reads(sides, Book(merged), reads)
    warnings.warn_of_resorted_references(sides)
    warnings.warn_of_blocked_spills(sides, merged, trunk)
    sides.report()
    return merged


def _knows_all_of(draft: Snapshot, base: Snapshot) -> bool:
    """False for a draft that is older than its base. What it lacks must stay as tombstones for other drafts' sake."""
    book = Book(draft)
    pairs = [(sheet, book.sheet_by_id(sheet.id)) for sheet in Book(base).all_sheets()]
    axes = ((old.axis(name), new.axis(name)) for old, new in pairs for name in AXIS_NAMES)
    return all(new.name for _, new in pairs) and all(new.including(old).record == new.record for old, new in axes)


def _keep_marks(sides: Sides) -> None:
    base, draft, editor = sides.base.lined_up.snapshot(), sides.draft.lined_up.snapshot(), sides.result.editor
    for sheet in sides.result.sheets():
        for collection in (sheet.appended_collection, sheet.guessed_collection):
            for row, old, new in base.changes(draft, collection):
                if editor.get(collection, row) == old:
                    editor.put(collection, row, new)
