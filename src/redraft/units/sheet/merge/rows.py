"""Empty rows and columns that both sides filled: appended rows are all kept, and others conflict or warn."""

from collections import defaultdict
from itertools import groupby
from typing import Any

from redraft.core.ids import digest
from redraft.core.merge import Take
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.merge.making_room import give_draft_new_lines
from redraft.units.sheet.merge.sides import Side, Sides

_SHOWN_VALUES = 12


def separate_appended(sides: Sides) -> None:
    for sheet in sides.base.own.sheets():
        trunk, draft = (_appended(sides, side, sheet.id) for side in (sides.trunk, sides.draft))
        shared = [row for row in draft if row in trunk and draft[row] != trunk[row]]
        position = sides.lined_up(sheet.id).rows.position
        for block in _consecutive(sides, sheet.id, list(trunk)) if shared else ():
            if rows := sorted(set(shared) & set(block), key=lambda row: position(row) or 0):
                give_draft_new_lines(sides, sheet.id, "rows", rows, after=block[-1])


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
            _settle_block(sides, sheet, "rows", block, [at for row in block for at in cells[row]])


def settle_shared_columns(sides: Sides) -> None:
    """Two new columns in one place are one decision, not one for each cell."""
    shared: dict[int, dict[int, list[Host]]] = defaultdict(lambda: defaultdict(list))
    for at in sorted((sides.trunk.changed & sides.draft.changed) - sides.decided.keys()):
        is_filled = all(side.has(at) and not side.cell(at).is_blank for side in (sides.trunk, sides.draft))
        if is_filled and sides.base.cell(at).is_blank and not sides.hold_the_same(sides.trunk, sides.draft, at):
            shared[at.sheet][at.column].append(at)
    for sheet, cells in shared.items():
        empty = [id for id in cells if len(cells[id]) > 1 and not sides.lined_up(sheet).column_has_content(id)]
        for block in _consecutive(sides, sheet, empty, "columns"):
            _settle_block(sides, sheet, "columns", block, [at for id in block for at in cells[id]])


def _settle_block(sides: Sides, sheet_id: int, name: str, ids: list[int], cells: list[Host]) -> None:
    sheet = sides.lined_up(sheet_id)
    cells.sort(key=lambda at: (sheet.rows.position(at.row) or 0, sheet.columns.position(at.column) or 0))
    columns = sorted({at.column for at in cells}, key=lambda id: sheet.columns.position(id) or 0)
    written: list[Any] = [[side.plain(at) for at in cells] for side in (sides.trunk, sides.draft)]
    shown = [values[0] if len(cells) == 1 else values[:_SHOWN_VALUES] for values in written]
    theirs, ours = (side.shown(cells[0]) + " and more" * (len(cells) > 1) for side in (sides.trunk, sides.draft))
    message = f"{{where}} was empty. Trunk wrote {theirs} there, and the draft {ours}. "
    message += f"Keeping both puts the draft's {name} {'under' if name == 'rows' else 'right of'} trunk's."
    where = sheet_id, (cells[0].row, columns[0], cells[-1].row, columns[-1])
    key = cells, digest(written) if len(cells) > _SHOWN_VALUES else None
    more: tuple[Take, ...] = ("both", "value") if len(cells) == 1 else ("both",)
    resolution = sides.decide(key, "value", where, message, [None, *shown], *more)
    if resolution.take == "both":
        give_draft_new_lines(sides, sheet_id, name, ids, after=ids[-1])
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


def _consecutive(sides: Sides, sheet: int, ids: list[int], name: str = "rows") -> list[list[int]]:
    placed = sorted((sides.lined_up(sheet).axis(name).position(id) or 0, id) for id in ids)
    runs = groupby(enumerate(placed), key=lambda entry: entry[1][0] - entry[0])
    return [[id for _, (_, id) in run] for _, run in runs]
