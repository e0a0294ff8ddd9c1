"""Find and replace, and removing duplicate rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from redraft.units.sheet import hooks
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.edits import contents, guards, relocations
from redraft.units.sheet.edits.values import to_value
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.storage import to_stored
from redraft.units.sheet.objects import table_upkeep
from redraft.units.sheet.objects.pivot_items import item_key
from redraft.units.sheet.shown import display_text, is_number
from redraft.units.sheet.table_columns import data_rows, table_at
from redraft.units.sheet.text import decode_text, encode_text, parse_fragment
from redraft.units.sheet.worksheet import Worksheet

NewText = Callable[[re.Match[str]], str]


class Replacement(NamedTuple):
    """`content` is a cell of text, or a typed formula."""

    sheet: Worksheet
    cell: Area
    content: Cell | str
    times: int


def text_pattern(text: str, match_case: bool, whole_cell: bool) -> re.Pattern[str]:
    escaped = re.escape(guards.label(text, "The text to find", 32_767))
    return re.compile(rf"\A{escaped}\Z" if whole_cell else escaped, 0 if match_case else re.IGNORECASE)


def find(sheet: Worksheet, area: Area, pattern: re.Pattern[str], formulas: bool) -> Iterator[Area]:
    """In what cells show and hold, or else in their formulas. The book must be settled."""
    known: dict[tuple[object, ...], bool] = {}
    for row, column, cell in sheet.cells(area):
        if formulas:
            is_found = bool(pattern.search(_formula(sheet, row, column, cell)))
        elif (key := (cell.value, type(cell.value), cell.style)) in known:
            is_found = known[key]
        else:
            texts = [cell.value if isinstance(cell.value, str) else display_text(sheet.book, cell)]
            texts += [f"{cell.value:.15g}"] if is_number(cell.value) else []
            is_found = known[key] = any(map(pattern.search, texts))
        if is_found:
            yield Area(row, column, row, column)


def entered_cells(sheet: Worksheet, area: Area) -> Iterator[tuple[int, int, Cell]]:
    """The results of array formulas and pivot tables are not text to edit."""
    derived = [pivot.areas()[0] for pivot in sheet.features("pivotTable")]
    derived += [block for block in sheet.array_areas() if block.size > 1]
    for row, column, cell in sheet.cells(area, results=False):
        if not any(each.holds(row, column) for each in derived):
            yield row, column, sheet.input_cell(sheet.rows.id_at(row), sheet.columns.id_at(column), cell)


def plan_replacements(
    sheet: Worksheet, area: Area, pattern: re.Pattern[str], new: NewText, formulas: bool
) -> Iterator[Replacement]:
    """Checks them all before any is made."""
    for row, column, cell in entered_cells(sheet, area):
        old = _formula(sheet, row, column, cell) if formulas else None if cell.formula else cell.value
        if not isinstance(old, str) or not pattern.search(old):
            continue
        text, count = pattern.subn(new, old)
        guards.check_writable(sheet, place := Area(row, column, row, column))
        if formulas:
            to_stored(text, "Table")
            yield Replacement(sheet, place, text, count)
        else:
            value = to_value(text, False)[0]
            rich = _replace_in_runs(cell.rich, pattern, new) if cell.rich and value else None
            yield Replacement(sheet, place, Cell(value, cell.style, rich=rich), count)


def replace(planned: Sequence[Replacement]) -> int:
    # Formulas go first: a header that changes rewrites them too.
    for sheet, cell, content, _ in sorted(planned, key=lambda each: isinstance(each.content, Cell)):
        if isinstance(content, str):
            formula = sheet.cell(cell.top, cell.left).formula
            contents.write_formula(
                sheet, cell, content, as_array=bool(formula and formula.array and not formula.dynamic)
            )
            continue
        sheet.put_cells(sheet.rows.id_at(cell.top), {sheet.columns.id_at(cell.left): content})
        if table_at(sheet, cell.top, cell.left):
            hooks.after_write(sheet, cell)
    return sum(each.times for each in planned)


def remove_duplicates(sheet: Worksheet, area: Area, offsets: Sequence[int]) -> int:
    """Keeps the first of each, and closes the gaps within `area`. The book must be settled.

    It is a sort that puts repeats last, so that in a merge another's edit follows its row.
    """
    ids, first = sheet.rows.ids(area.top, area.bottom), dict[tuple[object, ...], int]()
    for id, values in zip(ids, sheet.values(area), strict=True):
        first.setdefault(tuple(item_key(values[offset]) for offset in offsets), id)
    if not (removed := len(ids) - len(first)):
        return 0
    if any(sheet.row_formats.get(id).get("hidden") for id in ids):
        raise guards.invalid(f"Some rows of {area} are hidden.", "Show them first, or call sheet.clear_filters().")
    kept = set(first.values())
    relocations.check_sortable(sheet, area)
    relocations.reorder_rows(sheet, area, ids, sorted(ids, key=lambda id: id not in kept))
    contents.clear(sheet, area._replace(top=area.bottom - removed + 1), contents=True, formats=False)
    table = table_at(sheet, area.top, area.left)
    if table and data_rows(table) == area and table.areas()[0].bottom == area.bottom:
        table_upkeep.resize(table, table.areas()[0]._replace(bottom=area.bottom - removed))
    return removed


def _formula(sheet: Worksheet, row: int, column: int, cell: Cell) -> str:
    if not cell.formula or cell.formula.attributes:
        return ""
    return sheet.formula_text(cell, sheet.rows.id_at(row), sheet.columns.id_at(column)) or ""


def _replace_in_runs(rich: str, pattern: re.Pattern[str], new: NewText) -> str:
    """New text takes the format of the run where the old began. Phonetic guides no longer fit, and go."""
    item = parse_fragment(rich.encode())
    pieces = item.findall("t") + item.findall("r/t")
    characters = [(piece, character) for piece in pieces for character in decode_text(piece.text or "")]
    for match in reversed(list(pattern.finditer("".join(character for _, character in characters)))):
        characters[match.start() : match.end()] = [(characters[match.start()][0], new(match))]
    for piece in pieces:
        piece.text = encode_text("".join(text for owner, text in characters if owner is piece))
        piece.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return "".join(etree.tostring(child, encoding="unicode") for child in item if child.tag != "rPh")
