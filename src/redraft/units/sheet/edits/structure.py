"""Inserts and deletes rows and columns. Only an axis changes: references follow because they hold ids."""

from redraft.core.errors import RedraftError
from redraft.core.ids import fresh_id
from redraft.units.sheet import hooks
from redraft.units.sheet.boxes import around_all
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.edits import guards
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area
from redraft.units.sheet.formula.references import shift_text
from redraft.units.sheet.places import band as whole_lines
from redraft.units.sheet.scope import address
from redraft.units.sheet.sites import sites_of
from redraft.units.sheet.table_columns import data_rows, table_name
from redraft.units.sheet.worksheet import Worksheet

_RULES = ("conditionalFormatting", "dataValidation", "x14:conditionalFormatting", "x14:dataValidation")
_INHERITED = ("size", "custom", "style", "level")


def insert_rows(sheet: Worksheet, before: int, count: int) -> Area:
    """New rows take the formats of the row above."""
    area = _band(before, count, across=True)
    guards.check_allowed(sheet, "insertRows")
    _check_insert(sheet, sheet.last_row(), before, count, MAX_ROWS)
    first = fresh_id(count)
    model = sheet.rows.id_at(before - 1) if before > 1 else 0
    sheet.put_axes(rows=sheet.rows.insert(before, count, first))
    format = {name: value for name, value in sheet.row_formats.get(model).items() if name in _INHERITED}
    cells = {column: Cell(None, cell.style) for column, cell in sheet.row(model).items() if cell.style}
    for id in range(first, first + count) if format or cells else ():
        sheet.row_formats.put(id, format)
        sheet.put_cells(id, cells)
    hooks.after_structure(sheet)
    hooks.after_insert(sheet, area)
    return area


def insert_columns(sheet: Worksheet, before: int, count: int) -> Area:
    """New columns take the formats of the column on their left."""
    area = _band(before, count, across=False)
    guards.check_allowed(sheet, "insertColumns")
    _check_insert(sheet, used.right if (used := sheet.used_area()) else 0, before, count, MAX_COLUMNS)
    first = fresh_id(count)
    ids, model = range(first, first + count), sheet.columns.id_at(before - 1) if before > 1 else 0
    sheet.put_axes(columns=sheet.columns.insert(before, count, first))
    format = {name: value for name, value in sheet.column_formats.get(model).items() if name in _INHERITED}
    for id in ids:
        sheet.column_formats.put(id, format)
    for row_id, style in sheet.column_styles(model).items() if model else ():
        sheet.put_cells(row_id, dict.fromkeys(ids, Cell(None, style)))
    hooks.after_structure(sheet)
    return area


def delete_rows(sheet: Worksheet, first: int, count: int) -> None:
    area = _band(first, count, across=True)
    guards.check_allowed(sheet, "deleteRows")
    for table in sheet.features("table"):
        whole, data = table.areas()[0], data_rows(table)
        takes_edge = any(area.holds(row, 1) and not data.holds(row, data.left) for row in (whole.top, whole.bottom))
        if not area.covers(whole) and (area.covers(data) or takes_edge):
            message = f"The table {table_name(table)} needs its header, its totals and at least one row of data."
            raise guards.invalid(
                message, f"Clear those cells instead, or delete all of rows {whole.top} to {whole.bottom}."
            )
    _prepare_delete(sheet, area)
    sheet.put_axes(rows=sheet.rows.delete(first, count))
    hooks.after_structure(sheet)


def delete_columns(sheet: Worksheet, first: int, count: int) -> None:
    area = _band(first, count, across=False)
    guards.check_allowed(sheet, "deleteColumns")
    _prepare_delete(sheet, area)
    sheet.put_axes(columns=sheet.columns.delete(first, count))
    hooks.after_structure(sheet)


def _band(first: int, count: int, across: bool) -> Area:
    limit = MAX_ROWS if across else MAX_COLUMNS
    guards.whole_number(first, "The row" if across else "The column", 1, limit)
    last = first + guards.whole_number(count, "count", 1, limit - first + 1) - 1
    return whole_lines(first, last, "rows" if across else "columns")


def _check_insert(sheet: Worksheet, last_used: int, before: int, count: int, limit: int) -> None:
    if before <= last_used > limit - count:
        raise RedraftError("too-large", "That would push cells off the edge of the sheet.", "Insert fewer.")
    for block in _rigid_blocks(sheet):
        start, end = (block.top, block.bottom) if limit == MAX_ROWS else (block.left, block.right)
        if start < before <= end:
            raise _cuts(sheet, block)


def _prepare_delete(sheet: Worksheet, band: Area) -> None:
    guards.check_writable(sheet, band)
    for block in _rigid_blocks(sheet):
        if block.overlap(band) and not band.covers(block):
            raise _cuts(sheet, block)
    # A rule's formulas are written for its first cell, so they must be moved to the first one that is left.
    for rule in (rule for kind in _RULES for rule in sheet.features(kind)):
        corner = around_all(rule.areas())[:2]
        left = [area for area in rule.areas() if not band.covers(area)]
        if left and band.holds(*corner):
            row, column = around_all(_past(area, band) for area in left)[:2]
            element = rule.element()
            for site in sites_of(element).values():
                if site.type == "formula":
                    site.write(shift_text(site.text, row - corner[0], column - corner[1]))
            rule.update(element)


def _past(area: Area, band: Area) -> Area:
    if not band.holds(area.top, area.left):
        return area
    return area._replace(top=band.bottom + 1) if band.width == MAX_COLUMNS else area._replace(left=band.right + 1)


def _rigid_blocks(sheet: Worksheet) -> list[Area]:
    return [*sheet.array_areas(), *(area for pivot in sheet.features("pivotTable") for area in pivot.areas()[:1])]


def _cuts(sheet: Worksheet, block: Area) -> RedraftError:
    message = f"That would cut through the array formula or pivot table at {address(sheet, block)}."
    return guards.invalid(message, "Insert or delete outside it, or take in all of it.")
