"""Rows that both sides filled: appended ones are all kept, and others are a conflict or a warning."""

from collections import defaultdict
from itertools import count, groupby
from typing import Any

import msgspec

from redraft.core.ids import FIRST_FRESH_ID, digest
from redraft.units.sheet.cells import IdBox
from redraft.units.sheet.compare import changed_cells, changed_features
from redraft.units.sheet.formula import rewrite
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.merge.sides import Side, Sides
from redraft.units.sheet.moves import remap_formula
from redraft.units.sheet.rewriting import rewrite_cells

_SHOWN_VALUES = 12


def separate_appended(sides: Sides) -> None:
    for sheet in sides.base.own.sheets():
        trunk, draft = (_appended(sides, side, sheet.id) for side in (sides.trunk, sides.draft))
        shared = [row for row in draft if row in trunk and draft[row] != trunk[row]]
        position = sides.lined_up(sheet.id).rows.position
        for block in _consecutive(sides, sheet.id, list(trunk)) if shared else ():
            if rows := sorted(set(shared) & set(block), key=lambda row: position(row) or 0):
                _give_draft_new_rows(sides, sheet.id, rows, after=block[-1])


def settle_shared_rows(sides: Sides) -> None:
    """Rows that were empty in the base, and that both sides wrote into."""
    filled = [_by_row(side) for side in (sides.trunk, sides.draft)]
    clashing: dict[int, dict[int, list[Host]]] = defaultdict(dict)
    apart: dict[int, list[int]] = defaultdict(list)
    for sheet, row in sorted(filled[0].keys() & filled[1].keys()):
        before = sides.lined_up(sheet).row(row)
        if any(not cell.is_blank and sides.base.has(Host(sheet, row, id)) for id, cell in before.items()):
            continue
        trunk, draft = (
            {at for at in cells[sheet, row] if side.has(at) and not side.cell(at).is_blank}
            for side, cells in zip((sides.trunk, sides.draft), filled, strict=True)
        )
        if differing := [at for at in trunk & draft if not sides.hold_the_same(sides.trunk, sides.draft, at)]:
            clashing[sheet][row] = differing
        elif trunk - draft and draft - trunk:
            apart[sheet].append(row)
    for sheet, rows in apart.items():
        for block in _consecutive(sides, sheet, rows):
            message = "Trunk and the draft each wrote in {where}, which was empty. Check that it all belongs together."
            sides.warn("shared-row", (sheet, (block[0], 0, block[-1], 0)), message)
    for sheet, cells in clashing.items():
        for block in _consecutive(sides, sheet, list(cells)):
            _settle_block(sides, sheet, block, [at for row in block for at in cells[row]])


def _settle_block(sides: Sides, sheet_id: int, rows: list[int], cells: list[Host]) -> None:
    sheet = sides.lined_up(sheet_id)
    cells.sort(key=lambda at: (sheet.rows.position(at.row) or 0, sheet.columns.position(at.column) or 0))
    columns = sorted({at.column for at in cells}, key=lambda id: sheet.columns.position(id) or 0)
    written: list[Any] = [[side.plain(at) for at in cells] for side in (sides.trunk, sides.draft)]
    shown = [values[0] if len(cells) == 1 else values[:_SHOWN_VALUES] for values in written]
    message = (
        "Trunk and the draft both filled {where}, which was empty. Keeping both puts the draft's rows under trunk's."
    )
    where = sheet_id, (rows[0], columns[0], rows[-1], columns[-1])
    key = cells, digest(written) if len(cells) > _SHOWN_VALUES else None
    if len(cells) == 1:
        resolution = sides.decide(key, "value", where, message, [None, *shown], "both", "value")
    else:
        resolution = sides.decide(key, "value", where, message, [None, *shown], "both")
    if resolution.take == "both":
        _give_draft_new_rows(sides, sheet_id, rows, after=rows[-1])
        sides.find_changes()
    else:
        sides.decided |= dict.fromkeys(cells, resolution)


def _appended(sides: Sides, side: Side, sheet_id: int) -> dict[int, int]:
    sheet = side.own.sheet_by_id(sheet_id)
    changes = sides.base.own.snapshot().changes(side.own.snapshot(), sheet.appended_collection)
    return {row: mark for row, _, mark in changes if mark and not sheet.deleted and sheet.rows.position(row)}


def _by_row(side: Side) -> dict[tuple[int, int], list[Host]]:
    rows = defaultdict(list)
    for at in side.changed:
        rows[at.sheet, at.row].append(at)
    return rows


def _consecutive(sides: Sides, sheet: int, rows: list[int]) -> list[list[int]]:
    placed = sorted((sides.lined_up(sheet).rows.position(row) or 0, row) for row in rows)
    runs = groupby(enumerate(placed), key=lambda entry: entry[1][0] - entry[0])
    return [[row for _, (_, row) in run] for _, run in runs]


def _give_draft_new_rows(sides: Sides, sheet_id: int, rows: list[int], after: int) -> None:
    """As if the draft had inserted rows after `after` and written there what it wrote in `rows`."""
    draft, base = sides.draft, sides.lined_up(sheet_id)
    # The same merge must give the same ids, since a preview is made again when it is merged.
    candidates = (FIRST_FRESH_ID + int(digest(sheet_id, rows, attempt)[:12], 16) for attempt in count())
    first = next(id for id in candidates if not base.rows.knows(id))
    new = dict(zip(rows, count(first)))
    wide = base.rows.insert((base.rows.position(after) or 0) + 1, len(rows), first)
    for side in sides.all:
        side.lined_up.sheet_by_id(sheet_id).put_axes(rows=wide)
    own, sheet = draft.own.sheet_by_id(sheet_id), draft.lined_up.sheet_by_id(sheet_id)
    own.put_axes(rows=own.rows.including(wide).with_life([range(first, first + len(rows))], alive=True))

    def remap(on: int, box: IdBox) -> tuple[int, IdBox]:
        return on, (new.get(box[0], box[0]), box[1], new.get(box[2], box[2]), box[3]) if on == sheet_id else box

    def followed(formula: Bound, host: Host) -> Bound:
        return remap_formula(formula, host, remap)

    draft.known = {}
    changed = changed_cells(sides.base.lined_up, draft.lined_up)
    rewrite_cells(draft.lined_up, [at for at in changed if not sides.hold_the_same(sides.base, draft, at)], followed)
    for old, feature in list(changed_features(sides.base.lined_up, draft.lined_up)):
        if feature:
            record, kept = feature.bound(), old.bound()["refs"] if old else {}
            refs = dict(record["refs"])
            for slot, ref in refs.items():
                if ref != kept.get(slot) and isinstance(ref, bytes):
                    refs[slot] = followed(ref, Host(feature.owner.id))
                elif ref != kept.get(slot) and slot.startswith("areas"):
                    refs[slot] = [list(remap(feature.owner.id, tuple(box))[1]) for box in ref]
                elif ref != kept.get(slot) and slot.startswith("noteRow") and feature.owner.id == sheet_id:
                    refs[slot] = new.get(ref, ref)
            feature.owner.put_feature(feature.kind, feature.id, record | {"refs": refs})
    for row, new_row in new.items():
        cells = dict(sheet.row(row))
        for column, cell in cells.items():
            if formula := cell.formula:
                source = rewrite.rehost(
                    sheet.bound(formula, row, column), Host(sheet_id, row, column), Host(sheet_id, new_row, column)
                )
                array = formula.array and remap(sheet_id, formula.array)[1]
                cells[column] = cell._replace(formula=formula._replace(source=source, offset=(0, 0), array=array))
        sheet.row_formats.put(new_row, sheet.row_formats.get(row))
        sheet.row_formats.put(row, base.row_formats.get(row))
        sheet.put_cells(new_row, cells)
        sheet.put_cells(row, {column: base.row(row).get(column) for column in cells})
        editor = draft.lined_up.editor
        editor.put(sheet.appended_collection, new_row, editor.get(sheet.appended_collection, row))
        editor.put(sheet.appended_collection, row, sides.base.own.editor.get(sheet.appended_collection, row))
    for index, move in enumerate(draft.moves):
        taken = [new.get(row, row) for row in move.rows] if move.sheet == sheet_id else move.rows
        given = [new.get(row, row) for row in move.to_rows] if move.to_sheet == sheet_id else move.to_rows
        draft.moves[index] = msgspec.structs.replace(move, rows=taken, to_rows=given)
    draft.pasted_over = {
        at._replace(row=new.get(at.row, at.row)) if at.sheet == sheet_id else at for at in draft.pasted_over
    }
