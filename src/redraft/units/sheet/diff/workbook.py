"""A workbook's diff, and a draft with some of its changes left out."""

import heapq
from collections.abc import Collection

from redraft.core.changes import Change, Diff
from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.units.sheet import hooks
from redraft.units.sheet.book import Book
from redraft.units.sheet.compare import AXIS_NAMES, changed_cells, changed_features, has_cell, owner_of, replay, widen
from redraft.units.sheet.diff.cells import SheetCells
from redraft.units.sheet.diff.comparison import Comparison, Edit
from redraft.units.sheet.diff.features import feature_edits
from redraft.units.sheet.diff.structure import line_edits, move_changes, sheet_edits
from redraft.units.sheet.edits.contents import host_at
from redraft.units.sheet.edits.sheets import spare_name
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.bound import count_broken
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.moves import MOVES, Move, log_move
from redraft.units.sheet.objects.common import sheet_of
from redraft.units.sheet.worksheet import Worksheet


def diff(base: Snapshot, draft: Snapshot, recalculated_limit: int) -> Diff:
    states = Comparison(base, draft)
    edits, sheets = _edits(states)
    results = [(index, *found) for index, cells in enumerate(sheets) for found in cells.recalculated()]
    first = heapq.nsmallest(recalculated_limit, results, key=lambda result: result[:3])
    changes = move_changes(states) + [edit.change for edit in edits]
    return Diff(changes, [describe() for *_, describe in first], len(results))


def without(base: Snapshot, draft: Snapshot, change_ids: Collection[str]) -> Snapshot:
    """Not settled. An edit goes too if it is on, or refers to, a sheet, row or column that is left out."""
    states, book = Comparison(base, draft), Book(draft)
    edits, moves = _edits(states)[0], move_changes(states)
    if unknown := set(change_ids) - {edit.change.id for edit in edits} - {change.id for change in moves}:
        message = f"This workbook's draft has no change {min(unknown)}."
        raise RedraftError("not-found", message, "`redraft diff` lists the changes with their ids.")
    for edit in edits:
        if edit.change.id in change_ids:
            edit.undo(book)
    skipped = _skipped_moves(states, book, moves, change_ids)
    for move in (each for index in skipped for each in (states.moves[index], states.moves[index].inverse())):
        _keep_lines_of(move, states.base.sheet_by_id(move.sheet), book)
    _restore_what_came_back(states, book)
    _drop_what_broke(states, book)
    _undo_moves(states, book, skipped)
    _uncover_what_came_back(states, book)
    _keep_sheets_valid(states, book)
    hooks.after_combining(book, [states.base, states.draft])
    return book.snapshot()


def _edits(states: Comparison) -> tuple[list[Edit], list[SheetCells]]:
    edits, sheets = list(sheet_edits(states)), []
    for sheet in states.draft.sheets():
        sheets.append(SheetCells(states, sheet))
        edits += [*line_edits(states.base.sheet_by_id(sheet.id), sheet), *sheets[-1].edits()]
    features = list(feature_edits(states, edits))
    return edits + features, sheets


def _keep_lines_of(move: Move, base: Worksheet, book: Book) -> None:
    """A delete that came after a move named other records than it would without it, so it goes too."""
    sheet = book.sheet_by_id(move.sheet)
    if sheet.deleted > base.deleted:
        sheet = book.put_sheet(base.id, base.record)
    for name in AXIS_NAMES:
        ids = [range(id, id + 1) for id in getattr(move, name) if base.axis(name).position(id)]
        sheet.put_axes(**{name: sheet.axis(name).with_life(ids, alive=True)})


def _restore_what_came_back(states: Comparison, book: Book) -> None:
    """Edits that were made before a delete are in no diff, so they must not come back with the cells."""
    before, draft = states.aligned, states.draft
    for sheet in book.sheets():
        old, drafted = before.sheet_by_id(sheet.id), draft.sheet_by_id(sheet.id)
        if drafted.deleted:
            base = states.base.sheet_by_id(sheet.id)
            sheet.put_axes(*(base.axis(name).including(sheet.axis(name)) for name in AXIS_NAMES))
        for name in AXIS_NAMES:
            for id, _, _ in before.snapshot().changes(draft.snapshot(), old.formats(name).collection):
                if drafted.deleted or not drafted.axis(name).position(id):
                    sheet.formats(name).put(id, old.formats(name).get(id))
    for at in changed_cells(before, draft):
        if has_cell(book, at) and not has_cell(draft, at):
            book.sheet_by_id(at.sheet).put_cells(at.row, {at.column: before.sheet_by_id(at.sheet).cell_by_id(*at[1:])})
    for was, now in changed_features(before, draft):
        feature = now or was
        if feature and (feature.shown is None or (feature.owner.id and draft.sheet_by_id(feature.owner.id).deleted)):
            owner_of(book, feature.owner.id).put_feature(feature.kind, feature.id, was.record if was else None)


def _drop_what_broke(states: Comparison, book: Book) -> None:
    def broke(formula: bytes, host: Host) -> bool:
        return count_broken(formula, book, host) > count_broken(formula, states.draft, host)

    def refs(feature: Feature) -> list[bytes]:
        return [ref for ref in feature.bound()["refs"].values() if isinstance(ref, bytes)]

    if not {"axes", "sheets"} & set(states.draft.snapshot().changed_collections(book.snapshot())):
        return
    for host in list(changed_cells(states.aligned, book)):
        sheet = book.sheet_by_id(host.sheet)
        if (formula := sheet.cell_by_id(*host[1:]).formula) and broke(sheet.bound(formula, *host[1:]), host):
            sheet.put_cells(host.row, {host.column: states.aligned.sheet_by_id(host.sheet).cell_by_id(*host[1:])})
    for old, new in list(changed_features(states.aligned, book)):
        if new and any(broke(ref, Host(new.owner.id)) for ref in refs(new)):
            owner = owner_of(book, new.owner.id)
            for frame in owner.features("anchor") if new.part and not old else ():
                if any(link.target == new.part for link in frame.links.values()):
                    frame.delete()
            owner.put_feature(new.kind, new.id, old.record if old else None)


def _uncover_what_came_back(states: Comparison, book: Book) -> None:
    """New merged cells and array formulas depend on the clearing of the cells under them."""
    added = (new for old, new in changed_features(states.base, book) if new and not old and new.kind == "mergeCell")
    blocks: list[tuple[Worksheet, Area, Feature | None]]
    blocks = [(sheet_of(merged), area, merged) for merged in added for area in merged.areas()]
    blocks += [(sheet, area, None) for sheet in book.sheets() for area in sheet.array_areas()]
    for sheet, area, merged in blocks:
        drafted, first = states.draft.sheet_by_id(sheet.id), host_at(sheet, *area[:2])
        filled = (host_at(sheet, *place) for *place, cell in sheet.cells(area, results=False) if not cell.is_blank)
        if not any(at != first and drafted.cell_by_id(*at[1:]).is_blank for at in filled):
            continue
        if merged:
            merged.delete()
        else:
            sheet.put_cells(first.row, {first.column: states.aligned.sheet_by_id(sheet.id).cell_by_id(*first[1:])})


def _skipped_moves(states: Comparison, book: Book, changes: list[Change], change_ids: Collection[str]) -> list[int]:
    """Those that were named, those that use lines that are left out, and later ones that overlap any of these."""

    def lost_lines(move: Move) -> bool:
        now, drafted = book.sheet_by_id(move.sheet), states.draft.sheet_by_id(move.sheet)
        lines = ((name, id) for name in AXIS_NAMES for id in getattr(move, name))
        is_lost = any(drafted.axis(name).position(id) and not now.axis(name).position(id) for name, id in lines)
        return is_lost or now.deleted > drafted.deleted

    skipped: list[int] = []
    for index, (move, change) in enumerate(zip(states.moves, changes, strict=True)):
        depends = (
            lost_lines(move) or lost_lines(move.inverse()) or any(move.overlaps(states.moves[at]) for at in skipped)
        )
        skipped += [index] * (depends or change.id in change_ids)
    return skipped


def _undo_moves(states: Comparison, book: Book, skipped: list[int]) -> None:
    if not skipped:
        return
    final = Book(book.snapshot())
    widen([book, Book(states.base.snapshot()), Book(states.draft.snapshot())], states.moves)
    readers = set(changed_cells(states.base, book))
    for index in reversed(skipped):
        for host, cell in states.pasted_over[index].items():
            book.sheet_by_id(host.sheet).put_cells(host.row, {host.column: cell})
        replay(book, states.moves[index].inverse(), readers)
    for sheet in book.all_sheets():
        kept = final.sheet_by_id(sheet.id)
        book.put_sheet(sheet.id, sheet.record | {"deleted": kept.deleted or None}).put_axes(kept.rows, kept.columns)
    book.editor.adopt(MOVES, states.base.snapshot())
    for index, move in enumerate(states.moves):
        if index not in skipped:
            log_move(book, move)


def _keep_sheets_valid(states: Comparison, book: Book) -> None:
    """A sheet that comes back, or gets its old name back, has the right to that name. One sheet must show."""
    if all(sheet.hidden for sheet in book.sheets()):
        shown = next(sheet for sheet in states.base.sheets() if not sheet.hidden)
        book.put_sheet(shown.id, shown.record)
    for sheet in list(book.sheets()):
        twins = [other for other in book.sheets() if other.name.casefold() == sheet.name.casefold()]
        if len(twins) > 1 and sheet.name != states.base.sheet_by_id(sheet.id).name:
            book.put_sheet(sheet.id, sheet.record | {"name": spare_name(book, sheet.name)})
