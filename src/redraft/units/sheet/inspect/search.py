"""Finds cells by what they show, hold or calculate."""

import re
from collections.abc import Iterator
from typing import Any

from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.inspect.columns import shortened
from redraft.units.sheet.scope import address
from redraft.units.sheet.shown import display_text, json_value, notes
from redraft.units.sheet.worksheet import Worksheet

_LETTER = re.compile(r"[^\W\d]")
_DIGIT = re.compile(r"\d")


def inspect_search(snapshot: Snapshot, *words: str) -> dict[str, Any]:
    """The cells whose text, value, formula or note contains the words, in any case."""
    if not (wanted := " ".join(words).casefold()).strip():
        raise RedraftError("usage", "There is nothing to search for.", "Add some text: `inspect search Total`.")
    matches: list[dict[str, Any]] = []
    for sheet in Book(snapshot).sheets():
        for match in _search(sheet, wanted):
            if len(matches) == limits.MATCHES_IN_REPLY:
                return {"matches": matches, "note": f"More cells match, from {match['cell']} on. Narrow the search."}
            matches.append(match)
    return {"matches": matches}


def describe_cell(sheet: Worksheet, row: int, column: int, cell: Cell) -> dict[str, Any]:
    return {
        "cell": address(sheet, Area(row, column, row, column)),
        "display": shortened(display_text(sheet.book, cell), 200),
        "formula": sheet.formula_text(cell, sheet.rows.id_at(row), sheet.columns.id_at(column)),
    }


def _search(sheet: Worksheet, wanted: str) -> Iterator[dict[str, Any]]:
    book, position = sheet.book, sheet.columns.position
    noted = {at: text for at, text in notes(sheet).items() if wanted in text.casefold()}
    # Formatting a number and spelling a formula are slow, so each is tried once for all cells that are alike.
    shows: dict[tuple[object, ...], bool] = {}
    spelled: dict[object, bool] = {}
    is_wordy = bool(_LETTER.search(wanted)) and not _DIGIT.search(wanted)
    for row, row_id, cells in sheet.scan_rows(results=True):
        for id, cell in cells.items():
            value, formula = cell.value, cell.formula
            is_plain = is_wordy and type(value) in (int, float) and not book.styles.get(cell.style).get("number_format")
            if (key := (value, cell.style, type(value))) not in shows and not is_plain:
                texts = display_text(book, cell), "" if value is None else str(json_value(book, cell))
                shows[key] = any(wanted in text.casefold() for text in texts)
            found = not is_plain and shows[key]
            if formula and not found:
                source = formula.source
                like = _shape(source) if is_wordy and len(wanted) > 3 else (row_id, id)
                if like not in spelled:
                    spelled[like] = wanted in (sheet.formula_text(cell, row_id, id) or "").casefold()
                found = spelled[like]
            if found and (column := position(id)):
                yield describe_cell(sheet, row, column, cell)
    for (row, column), text in noted.items():
        cell = sheet.cell(row, column)._replace(value=sheet.value(row, column))
        yield {**describe_cell(sheet, row, column, cell), "note": shortened(text, 200)}


def _shape(source: str | bytes) -> str | bytes:
    """The same for formulas that differ only in row numbers."""
    return re.sub(r"(?<=[A-Z$])\d+\b(?![!'])", "1", source) if isinstance(source, str) else source
