"""Finds the cells whose contents differ between two snapshots, and keeps the index of formulas in step."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from redraft.core.snapshot import Snapshot, same
from redraft.units.sheet.calc.columns import differing_keys, imported_values
from redraft.units.sheet.calc.runs import Run, decode_runs, run_of, runs_collection, with_cells
from redraft.units.sheet.calc.scan import scan
from redraft.units.sheet.calc.spans import Region, spans_of
from redraft.units.sheet.calc.state import State
from redraft.units.sheet.cells import BLANK, TYPED, Cell, decode_cell, decode_value, same_value
from redraft.units.sheet.worksheet import Worksheet

_Record = list[Any] | None


def index_sheet(state: State, sheet: Worksheet, unsolved: Region) -> None:
    """Indexes the imported rows of a sheet, and adds the formulas that have no stored result to `unsolved`."""
    scanned, editor = scan(sheet), state.book.editor
    editor.put_all(runs_collection(sheet.id), scanned.runs.items())
    boxes = (formula.array for _, _, formula in scanned.dynamic if formula.array)
    state.spills[sheet.id].adopt([box for box in boxes if box[:2] != box[2:]])
    for column_id, row_ids in scanned.unsolved.items():
        _add_cells(unsolved, sheet, column_id, row_ids)


def index_edits(state: State, before: Snapshot, edited: Snapshot, sheet: Worksheet, changed: Region) -> None:
    """Adds to `changed` each cell with another value or formula, and forgets its result. Formats do not count."""
    edits: dict[int, dict[int, tuple[_Record, _Record]]] = defaultdict(dict)
    for row_id, old, new in before.changes(edited, sheet.cells_collection):
        old, new = old or {}, new or {}
        for column_id in differing_keys(old, new):
            edits[column_id][row_id] = old.get(column_id), new.get(column_id)
    first_edits = {row_id for cells in edits.values() for row_id, (old, _) in cells.items() if old is None}
    imported = imported_values(sheet, edits, spans_of(first_edits))
    editor, spills, overlay = state.book.editor, state.spills[sheet.id], state.overlay
    for column_id, cells in edits.items():
        runs = decode_runs(editor.get(runs_collection(sheet.id), column_id))
        firsts, new_runs, rows = [run.first for run in runs], dict[int, Run | None](), []
        for row_id, (old, new) in cells.items():
            cell = decode_cell(new) if new else sheet.imported_row(row_id).get(column_id, BLANK)
            index = bisect_right(firsts, row_id) - 1
            had = runs[index] if index >= 0 and row_id < runs[index].stop else None
            old_value = decode_value(old[0]) if old else imported[column_id].get(row_id)
            if had or cell.formula:
                if _keeps_formula(old, new, cell) and had:
                    continue
                run = new_runs[row_id] = cell.formula and run_of(sheet, cell.formula, row_id, column_id)
                if run and had and run[2:] == had[2:] and same_value(old_value, cell.value):
                    continue
            elif same_value(old_value, cell.value) and TYPED not in (cell.rich, old and decode_cell(old).rich):
                continue
            rows.append(row_id)
            overlay.doubts.remove(sheet.id, row_id, column_id)
            overlay.results.remove(sheet.id, row_id, column_id)
            if spills.is_remnant(row_id, column_id, cell):
                overlay.results.put(sheet.id, row_id, column_id, None)
        if new_runs:
            editor.put(runs_collection(sheet.id), column_id, with_cells(runs, new_runs) or None)
        _add_cells(changed, sheet, column_id, rows)
        for row_id in (id for id in rows if (id, column_id) in spills.by_anchor):
            clear_spill(state, sheet.id, (row_id, column_id), changed)


def clear_spill(state: State, sheet: int, anchor: tuple[int, int], changed: Region) -> None:
    for row, column in state.spills[sheet].clear(anchor):
        changed[sheet, column].add(row, row)


def _keeps_formula(old: _Record, new: _Record, cell: Cell) -> bool:
    """A quick test for an edit that only formats a formula. Imported text never moves to another cell."""
    if old and new:
        return same(old[0], new[0]) and old[2:3] == new[2:3]
    formula = decode_cell(old).formula if old else cell.formula
    return formula is not None and isinstance(formula.source, str)


def _add_cells(region: Region, sheet: Worksheet, column_id: int, row_ids: Iterable[int]) -> None:
    if column := sheet.columns.position(column_id):
        for span in spans_of(row for row in map(sheet.rows.position, row_ids) if row):
            region[sheet.id, column].add(*span)
