"""The sizes that show all of a column's or a row's text."""

import heapq
import math
from collections.abc import Iterable

from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area
from redraft.units.sheet.layout.geometry import Geometry
from redraft.units.sheet.layout.lettering import MARGIN, wraps
from redraft.units.sheet.layout.track import PIXEL
from redraft.units.sheet.layout.window import filter_buttons
from redraft.units.sheet.worksheet import Worksheet

_MEASURED = 40
_WIDEST_WRAPPED = 60
_BUTTON = 17 * PIXEL


def fit_column_widths(book: Book, sheet: Worksheet, columns: Iterable[int]) -> dict[int, float]:
    """Position -> width in characters, as a file stores it. Empty columns are left out, and merged cells ignored."""
    geometry, wanted = Geometry(sheet), set(columns)
    lettering, buttons = geometry.lettering, filter_buttons(sheet)
    groups: dict[tuple[int, int, type, bool], set[Cell]] = {}
    for row, column, cell in sheet.cells(Area(1, min(wanted, default=1), MAX_ROWS, max(wanted, default=1))):
        if cell.value is not None and column in wanted and not geometry.merges.at(row, column):
            key = column, cell.style, type(cell.value), (row, column) in buttons
            groups.setdefault(key, set()).add(Cell(cell.value, cell.style, rich=cell.rich))
    widths: dict[int, float] = {}
    for (column, style_id, _, has_button), cells in groups.items():
        style = book.styles.get(style_id)
        for cell in _likely_widest(cells):
            if block := lettering.set(cell, style, None):
                points = block.size[0] + block.indent + 2 * MARGIN + 2 * PIXEL + _BUTTON * has_button
                width = math.ceil(points / PIXEL) * PIXEL / lettering.digit
                width = min(width, _WIDEST_WRAPPED if wraps(style) else 255)
                widths[column] = max(widths.get(column, 0), round(width, 2))
    return widths


def fit_row_heights(book: Book, sheet: Worksheet, rows: Iterable[int]) -> dict[int, float]:
    """Position -> height in points."""
    geometry = Geometry(sheet)
    cells: dict[int, list[tuple[int, Cell]]] = {row: [] for row in rows}
    for row, column, cell in sheet.cells(Area(min(cells, default=1), 1, max(cells, default=1), MAX_COLUMNS)):
        if row in cells:
            cells[row].append((column, cell))
    return {row: geometry.needed_height(row, found) for row, found in cells.items()}


def _likely_widest(cells: set[Cell]) -> set[Cell]:
    """Of cells with one style and type: the longest as typed, and the least and greatest."""
    if len(cells) <= 10 * _MEASURED:
        return cells
    longest = heapq.nlargest(_MEASURED, cells, key=lambda cell: len(str(cell.value).encode()))
    numbers = sorted((cell for cell in cells if isinstance(cell.value, int | float)), key=lambda cell: cell[:1])
    return {*longest, *numbers[:_MEASURED], *numbers[-_MEASURED:], *numbers[:: len(numbers) // _MEASURED or 1]}
