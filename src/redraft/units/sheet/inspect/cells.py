"""The cells of a range."""

from typing import Any

from redraft.core import limits
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.calc import statuses
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, cell_name, column_name
from redraft.units.sheet.scope import address, find_range, within
from redraft.units.sheet.shown import display_text, json_value


def inspect_range(snapshot: Snapshot, range_address: str) -> dict[str, Any]:
    """Values, display text and formulas, each as a list of rows."""
    book = Book(snapshot)
    sheet, asked = find_range(book, range_address)
    if asked.bottom == MAX_ROWS or asked.right == MAX_COLUMNS:
        asked = within(asked, sheet.used_area())
    area = asked._replace(bottom=min(asked.bottom, asked.top + limits.CELLS_IN_REPLY // asked.width - 1))
    grids: dict[str, list[list[Any]]] = {
        name: [[None] * area.width for _ in range(area.height)] for name in ("values", "display", "formulas")
    }
    for row, column, cell in sheet.cells(area):
        down, across = row - area.top, column - area.left
        if cell.value is not None:
            grids["values"][down][across] = json_value(book, cell)
            grids["display"][down][across] = display_text(book, cell)
        if cell.formula:
            grids["formulas"][down][across] = sheet.formula_text(
                cell, sheet.rows.id_at(row), sheet.columns.id_at(column)
            )
    reply: dict[str, Any] = {"range": address(sheet, area), **grids}
    reply["headings"] = {"first_row": area.top, "columns": list(map(column_name, range(area.left, area.right + 1)))}
    if marked := statuses(sheet, area):
        reply["status"] = {cell_name(*position): status for position, status in sorted(marked.items())}
    if area != asked:
        reply["next"] = address(sheet, asked._replace(top=area.bottom + 1))
        reply["note"] = (
            f"Only the first {area.height:,} of {asked.height:,} rows fit. Ask for {reply['next']} to go on."
        )
    return reply
