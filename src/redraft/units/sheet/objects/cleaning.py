"""Tidying the text that other programs export: stray spaces, numbers and dates as text, fields in one cell."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import pairwise

from redraft.units.sheet.cells import Cell
from redraft.units.sheet.csv.columns import Column, Doubt, read_columns
from redraft.units.sheet.dates import to_serial
from redraft.units.sheet.edits import contents, guards
from redraft.units.sheet.formula.address import GRID, Area
from redraft.units.sheet.number_format import is_date_format
from redraft.units.sheet.objects import replacing
from redraft.units.sheet.table_columns import data_rows, table_at
from redraft.units.sheet.worksheet import Worksheet

Position = tuple[int, int]

_INVISIBLE = "\u200b\ufeff"
# At either end; or inside a line, unless it is one ordinary space already.
_STRAY_SPACE = re.compile(rf"\A[\s{_INVISIBLE}]+|[\s{_INVISIBLE}]+\Z|(?P<inside>[ \t\xa0]{{2,}}|[\t\xa0])")


def trim(sheet: Worksheet, area: Area) -> int:
    def tidied(match: re.Match[str]) -> str:
        return " " if match["inside"] else ""

    planned = [each._replace(times=1) for each in replacing.plan_replacements(sheet, area, _STRAY_SPACE, tidied, False)]
    return replacing.replace(planned)


def convert_text(
    sheet: Worksheet, area: Area, decimal_mark: str | None, date_order: str | None
) -> tuple[int, list[tuple[Position, Doubt]]]:
    """How many cells were converted, and the first of each column that stays text because it is in doubt."""
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in _texts(sheet, area):
        texts[column][row] = text
    columns = read_columns((each.values() for each in texts.values()), decimal_mark, date_order)
    converted, doubts = {}, []
    for (column, fields), meanings in zip(texts.items(), columns, strict=True):
        for row in fields:
            if cell := _converted(sheet, sheet.cell(row, column), meanings):
                converted[row, column] = cell
        for doubt in meanings.doubts():
            doubts.append(((next(row for row, text in fields.items() if text == doubt.field), column), doubt))
    _write(sheet, area, converted)
    return len(converted), doubts


def split_text(sheet: Worksheet, area: Area, separator: str, parts: int | None) -> Area:
    """The pieces go right of each cell, and never over another."""
    if area.width > 1:
        raise guards.invalid(f"{area} is more than one column.", "Split one column at a time.")
    most = -1 if parts is None else guards.whole_number(parts, "parts", 2, 1000) - 1
    pieces = {
        (row, column + across): piece.strip()
        for (row, column), text in _texts(sheet, area)
        if separator in text
        for across, piece in enumerate(text.split(None if separator == " " else separator, most))
    }
    filled = area._replace(right=max((column for _, column in pieces), default=area.left))
    guards.check_size(filled)
    for row, column, cell in sheet.cells(filled):
        if column > area.left and not cell.is_blank:
            hint = f"Make room first: sheet.insert_columns({area.left + 1}, {filled.width - 1})."
            raise guards.invalid(f"The pieces need {filled}, and {Area(row, column, row, column)} is in use.", hint)
    _write(sheet, filled, {at: Cell(piece or None, sheet.cell(*at).style) for at, piece in pieces.items()})
    return filled


def blank_rows(sheet: Worksheet, area: Area) -> list[range]:
    """The runs of rows in which no cell of the sheet has a value or formula. The book must be settled."""
    cells = sheet.cells(GRID._replace(top=area.top, bottom=area.bottom))
    filled = dict.fromkeys(row for row, _, cell in cells if cell.formula or cell.value not in (None, ""))
    edges = pairwise([area.top - 1, *filled, area.bottom + 1])
    return [range(above + 1, below) for above, below in edges if below - above > 1]


def _texts(sheet: Worksheet, area: Area) -> Iterator[tuple[Position, str]]:
    """Without the headers of tables, which have to stay as they are."""
    for row, column, cell in replacing.entered_cells(sheet, area):
        if isinstance(cell.value, str) and not cell.formula:
            table = table_at(sheet, row, column)
            if not table or row >= data_rows(table).top:
                yield (row, column), cell.value


def _converted(sheet: Worksheet, cell: Cell, column: Column) -> Cell | None:
    value, code = column.typed[str(cell.value)]
    if isinstance(value, str):
        return None
    if sheet.book.date1904 and isinstance(value, int | float) and code.startswith("y"):
        value -= to_serial(date(1904, 1, 1), date1904=False)
        if value < 0:
            return None
    styles = sheet.book.styles
    own = styles.get(cell.style).get("number_format", "General")
    fits = own not in ("General", "@") and is_date_format(own) == is_date_format(code)
    return Cell(value, cell.style if fits or own == code else styles.changed(cell.style, {"number_format": code}))


def _write(sheet: Worksheet, area: Area, cells: Mapping[Position, Cell]) -> None:
    block: contents.Block = defaultdict(dict)
    for (row, column), cell in cells.items():
        block[sheet.rows.id_at(row)][sheet.columns.id_at(column)] = cell
    if block:
        guards.check_writable(sheet, area)
        contents.write_block(sheet, area, block)
