"""Finds cells by what they show, hold or calculate."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.calc import formula_runs
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.formula.address import MAX_ROWS, Area
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.references import split
from redraft.units.sheet.inspect.columns import shortened
from redraft.units.sheet.number_format import is_date_format
from redraft.units.sheet.scope import address
from redraft.units.sheet.shown import display_text, is_number, json_value, notes
from redraft.units.sheet.skimming import CONTENT, cell_like, joined, rows_to_read, within_spans
from redraft.units.sheet.worksheet import Worksheet

_NUMBER = re.compile(r"[0-9.]+")
_NUMBERED = re.compile(r"[a-z]?[0-9]+")
_DIGITS = re.compile(r"[0-9]+")
# Formats that show a number's own digits: no fraction, no numerals of another script, no digits as text.
_PLAIN_FORMAT = re.compile(r"(?:\[\$[^\]]*\]|\[Red\]|[^\[/1-9])*")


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
    query, position = _Query(sheet, wanted), sheet.columns.position
    noted = {at: text for at, text in notes(sheet).items() if wanted in text.casefold()}
    runs = [run for run in formula_runs(sheet) if query.may_be_in_run(run.top, run.column, run.bound)]
    with_formulas = joined(range(run.top, run.bottom + 1) for run in runs)

    def may_match(rows: range, raw: bytes) -> bool:
        has_formulas = any(within_spans(with_formulas, rows))
        return (has_formulas and query.may_be_in_formulas(raw)) or query.may_be_in_values(raw)

    for rows in rows_to_read(sheet, 1, MAX_ROWS, may_match):
        for row, row_id, cells in sheet.scan_rows(rows[0], rows[-1], results=True):
            for id, cell in cells.items():
                is_found = query.is_shown_by(cell) or (cell.formula and query.is_in_formula(cell, row_id, id))
                if is_found and (column := position(id)):
                    yield describe_cell(sheet, row, column, cell)
    for (row, column), text in noted.items():
        cell = sheet.cell(row, column)._replace(value=sheet.value(row, column))
        yield {**describe_cell(sheet, row, column, cell), "note": shortened(text, 200)}


class _Query:
    """Formatting a number and spelling a formula are slow, so each is ruled out first, or tried once for its like."""

    def __init__(self, sheet: Worksheet, wanted: str) -> None:
        self._sheet, self._wanted = sheet, wanted
        self._is_number = bool(_NUMBER.fullmatch(wanted))
        # Rounding may change the last digit that is not a zero, and those after it.
        self._kept_digits = "".join(_DIGITS.findall(wanted)).strip("0")[:-1]
        self._shown: dict[tuple[object, ...], bool] = {}
        self._in_run: dict[tuple[int, Bound], bool] = {}
        self._ruled_out: set[tuple[bytes, bytes]] = set()
        self._in_numbers, self._in_stored = cache(self._may_be_in_numbers), cache(self._may_be_in_stored)

    def is_shown_by(self, cell: Cell) -> bool:
        book, value = self._sheet.book, cell.value
        if value is None:
            return False
        digits = self._in_numbers(cell.style) if is_number(value) else ""
        if digits is None or (digits and digits not in repr(value).replace(".", "")):
            return False
        if (key := (value, cell.style, type(value))) not in self._shown:
            texts = display_text(book, cell), str(json_value(book, cell))
            self._shown[key] = any(self._wanted in text.casefold() for text in texts)
        return self._shown[key]

    def is_in_formula(self, cell: Cell, row_id: int, column_id: int) -> bool:
        """A number is not looked for among the rows that a formula refers to."""
        sheet = self._sheet
        row, column = sheet.rows.position(row_id), sheet.columns.position(column_id)
        if not (cell.formula and row and column):
            return False
        if not self.may_be_in_run(row, column, sheet.bound(cell.formula, row_id, column_id)):
            return False
        return self._is_number or self._wanted in (sheet.formula_text(cell, row_id, column_id) or "").casefold()

    def may_be_in_run(self, row: int, column: int, formula: Bound) -> bool:
        """The formulas of a run differ only in their row numbers."""
        if (column, formula) not in self._in_run:
            sheet = self._sheet
            text = sheet.formula_text(sheet.cell(row, column), sheet.rows.id_at(row), sheet.columns.id_at(column)) or ""
            if self._is_number:
                is_found = any(isinstance(part, str) and self._wanted in part for part in split(text))
            else:
                is_found = _DIGITS.sub("0", self._wanted) in _DIGITS.sub("0", text.casefold())
            self._in_run[column, formula] = is_found
        return self._in_run[column, formula]

    def may_be_in_formulas(self, raw: bytes) -> bool:
        """Numbers are stored as they read, unless a formula is shared or its cells have moved."""
        is_verbatim = self._sheet.book.pristine and b"shared" not in raw
        return not is_verbatim or all(each.upper().encode() in raw.upper() for each in _NUMBERED.findall(self._wanted))

    def may_be_in_values(self, raw: bytes) -> bool:
        in_stored = self._in_stored
        cells = {
            (attributes, content)
            for attributes, content in CONTENT.findall(raw)
            if (digits := in_stored(attributes)) is not None and digits in content.replace(b".", b"")
        }
        for attributes, content in cells - self._ruled_out:
            if self.is_shown_by(cell_like(self._sheet, attributes, content)):
                return True
            self._ruled_out.add((attributes, content))
        return False

    def _may_be_in_numbers(self, style: int) -> str | None:
        """Digits that a number of this style must have to match; None if no number can."""
        code = self._sheet.book.styles.get(style).get("number_format", "General")
        if is_date_format(code) or not _PLAIN_FORMAT.fullmatch(code):
            return ""
        return self._kept_digits if set(self._wanted) <= {*code.casefold(), *"0123456789.,-+e "} else None

    def _may_be_in_stored(self, attributes: bytes) -> bytes | None:
        if b"t=" in attributes and b't="n"' not in attributes:
            return b""
        digits = self._in_numbers(cell_like(self._sheet, attributes, b"").style)
        return None if digits is None else digits.encode()
