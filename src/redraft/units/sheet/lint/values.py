"""Rules about one cell's value: errors, and numbers and formulas that are only text."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from redraft.core.errors import RedraftError
from redraft.units.sheet.cells import BLANK, Cell, Error
from redraft.units.sheet.csv.numbers import bare, read_number
from redraft.units.sheet.formula.address import Area, match_area
from redraft.units.sheet.formula.storage import to_stored
from redraft.units.sheet.lint.faults import Fault, Strip
from redraft.units.sheet.markup import is_true
from redraft.units.sheet.shown import is_number, number_format
from redraft.units.sheet.worksheet import Worksheet

_CAUSES = {
    "#DIV/0!": "Something is divided by zero or by an empty cell.",
    "#N/A": "A lookup finds no match.",
    "#NAME?": "A function or a name is unknown.",
    "#NUM!": "A number is out of range.",
    "#REF!": "It refers to cells that are gone.",
    "#SPILL!": "Other cells are in the way of its results.",
    "#VALUE!": "An input has the wrong type, such as text for a number.",
}
_ON_PURPOSE = re.compile(r"\bNA\(\)|#N/A")


class ValueRules:
    def __init__(self, sheet: Worksheet) -> None:
        self._sheet = sheet

    def check(self, strip: Strip, id: int, column: int, cell: Cell) -> Iterator[Fault]:
        value, at = cell.value, (self._sheet, strip.row, column)
        if isinstance(value, Error):
            formula = self._sheet.formula_text(cell, self._sheet.rows.id_at(strip.row), id)
            # NA() is how people leave a gap in a chart, and a picture in a cell is stored as an error.
            if not cell.metadata and not (value.code == "#N/A" and _ON_PURPOSE.search(formula or "")):
                fix = f"{_CAUSES.get(value.code, '')} `inspect precedents` shows what it reads.".strip()
                yield Fault("formula-error", *at, f"shows {value}", fix, {"error": value.code, "formula": formula})
        elif isinstance(value, str) and not cell.formula:
            if value.startswith("=") and _is_formula(value):
                fix = "Write it with set_formula, so that it is calculated."
                yield Fault("formula-as-text", *at, "holds a formula as text", fix, {"text": value})
            elif _reads_as_number(value) and not self._is_label(strip, id, column, cell):
                fix = "Write it as a number: sums and charts pass over text."
                yield Fault("number-as-text", *at, f"holds the number {value.strip()} as text", fix, {"text": value})

    def _is_label(self, strip: Strip, id: int, column: int, cell: Cell) -> bool:
        if any(area.holds(strip.row, column) for area in self._meant_as_text):
            return True
        beside_numbers = any(is_number(row.get(id, BLANK).value) for row in (strip.above, strip.below))
        return not beside_numbers and number_format(self._sheet.book, cell) == "@"

    @cached_property
    def _meant_as_text(self) -> list[Area]:
        """Table headers, which have to be text, and cells where someone dismissed Excel's own warning."""
        ignored = (
            each for each in self._sheet.features("ignoredError") if is_true(each.element().get("numberStoredAsText"))
        )
        tables = (each.element() for each in self._sheet.features("table"))
        headed = (match_area(table.get("ref", "")) for table in tables if table.get("headerRowCount") != "0")
        return [*(area for each in ignored for area in each.areas()), *(a._replace(bottom=a.top) for a in headed if a)]


def is_suspect(cell: Cell) -> bool:
    """Whether the value alone gives a reason to check the cell."""
    value = cell.value
    return isinstance(value, Error) or (isinstance(value, str) and (value[:1] == "=" or _reads_as_number(value)))


@lru_cache(maxsize=1 << 12)
def _reads_as_number(text: str) -> bool:
    return len(text) < 30 and any(read_number(bare(text), mark) for mark in ".,")


def _is_formula(text: str) -> bool:
    """Not a rule of equals signs, nor a remark such as `= net of tax`."""
    try:
        return bool(re.search(r"\d|\w\(", text) and to_stored(text))
    except RedraftError:
        return False
