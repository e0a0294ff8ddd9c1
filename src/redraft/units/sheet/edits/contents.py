"""Writes values and formulas, and clears and copies cells."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from redraft.core.ids import fresh_id
from redraft.units.sheet import calc, hooks
from redraft.units.sheet.cells import Cell, Formula
from redraft.units.sheet.edits import guards
from redraft.units.sheet.edits.values import to_value
from redraft.units.sheet.formula import rewrite
from redraft.units.sheet.formula.address import Area, cell_name
from redraft.units.sheet.formula.bound import bind_typed
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.number_format import is_date_format
from redraft.units.sheet.table_columns import table_at, table_name
from redraft.units.sheet.worksheet import Row, Worksheet

Block = dict[int, dict[int, Cell | None]]
"""Row id -> column id -> cell."""


def check_rows(rows: object) -> list[Sequence[Any]]:
    is_table = isinstance(rows, list | tuple) and all(isinstance(row, list | tuple) for row in rows)
    if not isinstance(rows, list | tuple) or not is_table:
        raise guards.invalid(
            "The values are not a list of rows.", "Write one row as [[1, 2]], one column as [[1], [2]]."
        )
    return list(rows)


def write_values(sheet: Worksheet, top: int, left: int, rows: Sequence[Sequence[object]]) -> Area:
    """A row that is shorter than the others leaves its last cells as they are."""
    area = Area(top, left, top + len(rows) - 1, left + max(map(len, rows)) - 1)
    guards.check_size(area)
    guards.check_writable(sheet, area)
    date1904, columns = sheet.book.date1904, sheet.columns.ids(area.left, area.right)
    block: Block = {}
    before: dict[int, Row] = {}
    has_arrays = bool(sheet.origin.get("arrays"))
    for row_id, values in zip(sheet.rows.ids(area.top, area.bottom), rows, strict=True):
        cells = block[row_id] = {}
        before[row_id] = dict(zip(columns, sheet.cells_by_id(row_id, columns), strict=True))
        for (column_id, old), plain in zip(before[row_id].items(), values, strict=False):
            value, format = to_value(plain, date1904)
            cell = Cell(value, _showing_dates(sheet, old.style, format) if format else old.style)
            cells[column_id] = sheet.typed(row_id, column_id, cell) if has_arrays else cell
    write_block(sheet, area, block, before)
    return area


def append_values(sheet: Worksheet, left: int, rows: Sequence[Sequence[object]]) -> Area:
    """New rows take the formats that the last two rows share."""
    last = sheet.last_row()
    area = write_values(sheet, last + 1, left, rows)
    above, higher = (sheet.row(sheet.rows.id_at(row)) if row > 0 else {} for row in (last, last - 1))
    styles = {id: cell.style for id, cell in above.items() if id in higher and cell.style == higher[id].style != 0}
    mark = fresh_id()
    for row_id in sheet.rows.ids(area.top, area.bottom):
        sheet.book.editor.put(sheet.appended_collection, row_id, mark)
        cells = {id: sheet.cell_by_id(row_id, id) for id in styles}
        restyled = {
            id: cell._replace(style=styles[id]) for id, cell in cells.items() if _may_take(sheet, cell, styles[id])
        }
        sheet.put_cells(row_id, restyled)
    return area


def write_formula(sheet: Worksheet, area: Area, typed: str, as_array: bool = False) -> None:
    """`typed` is for the first cell. The others get it as if filled, unless all are one array formula."""
    if not isinstance(typed, str):
        raise guards.invalid(f"The formula is {typed!r}.", 'Give text such as "=B2*C2".')
    guards.check_size(area)
    guards.check_writable(sheet, area)
    sheet.book.wrote_formula = True
    host, table = host_at(sheet, area.top, area.left), table_at(sheet, area.top, area.left)
    first = bind_typed(typed, sheet.book, host, table_name(table) if table else "")
    hooks.before_formula(sheet, area, first, host)
    formulas: dict[int, dict[int, Formula | None]] = defaultdict(dict)
    if as_array:
        if table:
            raise guards.invalid("A table cannot hold an array formula.", "Use set_formula, or cells outside it.")
        for row_id in sheet.rows.ids(area.top, area.bottom):
            formulas[row_id] = dict.fromkeys(sheet.columns.ids(area.left, area.right))
        formulas[host.row][host.column] = Formula(first, array=sheet.box(area))
    else:
        dynamic = calc.needs_array(sheet.book, sheet, first)
        for column, top, bottom, bound in rewrite.fill(first, sheet.book, host, sheet.id, area):
            formula, column_id = Formula(bound, dynamic=dynamic), sheet.columns.id_at(column)
            for row_id in sheet.rows.ids(top, bottom):
                formulas[row_id][column_id] = formula
    block: Block = {}
    for row_id, row in formulas.items():
        cells = zip(row.items(), sheet.cells_by_id(row_id, list(row)), strict=True)
        block[row_id] = {id: _with_formula(sheet, row_id, id, old, formula) for (id, formula), old in cells}
    write_block(sheet, area, block)


def clear(sheet: Worksheet, area: Area, contents: bool, formats: bool) -> None:
    if contents:
        guards.check_writable(sheet, area)
    if formats:
        guards.check_allowed(sheet, "formatCells")
    block: Block = defaultdict(dict)
    for row, column, cell in sheet.cells(area, results=False):
        kept = Cell(None, cell.style) if contents else cell
        block[sheet.rows.id_at(row)][sheet.columns.id_at(column)] = kept._replace(style=0) if formats else kept
    write_block(sheet, area, block)


def copy_cells(source: Worksheet, area: Area, sheet: Worksheet, target: Area, paste: str) -> None:
    """Repeats `area` over `target`. `paste` is all, values, formulas or formats. The book must be settled."""
    guards.check_size(target)
    guards.check_writable(sheet, target)
    if paste in ("all", "formats"):
        guards.check_allowed(sheet, "formatCells")
    if paste in ("all", "formulas"):
        guards.check_whole_arrays(source, area)
        sheet.book.wrote_formula = True
    found = {(row, column): cell for row, column, cell in source.cells(area, results=paste == "values")}
    block: Block = defaultdict(dict)
    for row in range(target.top, target.bottom + 1):
        for column in range(target.left, target.right + 1):
            at = area.top + (row - target.top) % area.height, area.left + (column - target.left) % area.width
            origin, host = host_at(source, *at), host_at(sheet, row, column)
            cell, old = found.get(at) or source.blank(*origin[1:]), sheet.cell_by_id(*host[1:])
            if paste == "formats":
                cell = old._replace(style=cell.style)
            elif paste == "values":
                cell = Cell(cell.value)
            elif not (formula := cell.formula):
                cell = source.input_cell(*origin[1:], cell)
            else:
                array = formula.array and not formula.dynamic and source.area(formula.array)
                box = sheet.box(array.shifted(row - at[0], column - at[1])) if array else None
                bound = rewrite.copy(source.bound(formula, *origin[1:]), sheet.book, origin, host)
                is_table = formula.attributes is not None
                copied = Formula(bound, array=box, dynamic=formula.dynamic)
                cell = Cell(cell.value, cell.style) if is_table else Cell(None, cell.style, copied)
            cell = cell if paste == "formats" else sheet.typed(*host[1:], cell)
            block[host.row][host.column] = cell._replace(style=old.style) if paste in ("values", "formulas") else cell
    merges = (
        [merged for merged in source.merged_areas() if area.covers(merged)] if paste in ("all", "formats") else None
    )
    if merges is not None:
        guards.check_whole_merges(sheet, target)
        unmerge(sheet, target)
    write_block(sheet, target, block)
    for merged in merges or ():
        for down in range(target.top - area.top, target.bottom - area.top + 1, area.height):
            for across in range(target.left - area.left, target.right - area.left + 1, area.width):
                if target.covers(repeated := merged.shifted(down, across)):
                    sheet.add_merged(repeated)


def unmerge(sheet: Worksheet, area: Area) -> None:
    for feature in sheet.features("mergeCell"):
        if feature.areas()[0].overlap(area):
            feature.delete()


def write_block(sheet: Worksheet, area: Area, block: Block, before: Mapping[int, Row] | None = None) -> None:
    hooks.before_write(sheet, area)
    _check_visible(sheet, (merged for merged in sheet.merged_areas() if merged.overlap(area)), block)
    for row_id, cells in block.items():
        sheet.put_cells(row_id, cells, before[row_id] if before else None)
    hooks.after_write(sheet, area)


def host_at(sheet: Worksheet, row: int, column: int) -> Host:
    return Host(sheet.id, sheet.rows.id_at(row), sheet.columns.id_at(column))


def _check_visible(sheet: Worksheet, merges: Iterable[Area], block: Block) -> None:
    for merged in merges:
        for row, row_id in enumerate(sheet.rows.ids(merged.top, merged.bottom), merged.top):
            for column_id, cell in block.get(row_id, {}).items():
                column = sheet.columns.position(column_id) or 0
                is_covered = merged.holds(row, column) and (row, column) != merged[:2]
                if is_covered and cell and not cell.is_blank and sheet.cell_by_id(row_id, column_id).is_blank:
                    message = f"{cell_name(row, column)} is hidden inside the merged cells {merged}."
                    raise guards.invalid(message, f"Write to {cell_name(*merged[:2])}, or unmerge() them first.")


def _with_formula(sheet: Worksheet, row: int, column: int, old: Cell, formula: Formula | None) -> Cell:
    is_alike = formula and old.formula and (old.formula.dynamic or old.formula.array == formula.array)
    if formula and old.formula and is_alike and sheet.bound(old.formula, row, column) == formula.source:
        return old
    return Cell(None, old.style, formula)


def _showing_dates(sheet: Worksheet, style: int, format: str) -> int:
    styles = sheet.book.styles
    code = styles.get(style).get("number_format")
    return style if code and is_date_format(code) else styles.changed(style, {"number_format": format})


def _may_take(sheet: Worksheet, cell: Cell, style: int) -> bool:
    """A cell with no format of its own, or with only the one that its date was given."""
    styles = sheet.book.styles
    base, changes = styles.parts(cell.style)
    if base or changes.keys() - {"number_format"}:
        return False
    return not changes or is_date_format(styles.get(style).get("number_format", "General"))
