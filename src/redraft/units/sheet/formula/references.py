"""A stored formula as literal text and references, by position."""

import re
from functools import lru_cache
from typing import NamedTuple

from redraft.units.sheet.formula.address import (
    MAX_COLUMNS,
    MAX_ROWS,
    Area,
    column_name,
    column_number,
    quote_sheet,
    unquote_sheet,
)
from redraft.units.sheet.formula.lexer import Kind, tokenize

# A reference's flags: which sides have `$`, and how it is written.
FIXED_TOP, FIXED_LEFT, FIXED_BOTTOM, FIXED_RIGHT = 1, 2, 4, 8
ONE_CELL, WHOLE_COLUMNS, WHOLE_ROWS = 16, 32, 64
NO_AREA = 128
"""Only the sheet is meant, as before a name or `#REF!`."""

FIXED_ROWS, FIXED_COLUMNS = FIXED_TOP | FIXED_BOTTOM, FIXED_LEFT | FIXED_RIGHT
FIXED = FIXED_ROWS | FIXED_COLUMNS
_END = re.compile(r"(?:(\$?)([A-Za-z]+))?(?:(\$?)([0-9]+))?")

Sheets = tuple[str, ...] | str
"""No name for the formula's own sheet, one name, or the two ends of a 3D span. Another workbook is kept as text."""


class Reference(NamedTuple):
    sheets: Sheets
    flags: int
    top: int = 0
    left: int = 0
    bottom: int = 0
    right: int = 0

    @property
    def area(self) -> Area:
        return Area(self.top, self.left, self.bottom, self.right)

    def shifted(self, rows: int, columns: int) -> Reference | None:
        """As a copy that far away has it, or None if it leaves the grid."""
        flags = self.flags
        if flags & NO_AREA:
            return self
        # A range that runs to the last row is an open end: it stays there.
        is_open = self.bottom == MAX_ROWS and not flags & ONE_CELL
        top = self.top + (0 if flags & (FIXED_TOP | WHOLE_COLUMNS) else rows)
        bottom = self.bottom + (0 if flags & FIXED_BOTTOM or is_open else rows)
        left = self.left + (0 if flags & (FIXED_LEFT | WHOLE_ROWS) else columns)
        right = self.right + (0 if flags & (FIXED_RIGHT | WHOLE_ROWS) else columns)
        if min(top, bottom, left, right) < 1 or max(top, bottom) > MAX_ROWS or max(left, right) > MAX_COLUMNS:
            return None
        return Reference(self.sheets, flags, top, left, bottom, right).ordered()

    def ordered(self) -> Reference:
        """With its top left corner first. Each `$` stays with its row or column."""
        sheets, flags, top, left, bottom, right = self
        if top <= bottom and left <= right:
            return self
        if top > bottom:
            top, bottom = bottom, top
            flags ^= FIXED_ROWS if flags & FIXED_ROWS in (FIXED_TOP, FIXED_BOTTOM) else 0
        if left > right:
            left, right = right, left
            flags ^= FIXED_COLUMNS if flags & FIXED_COLUMNS in (FIXED_LEFT, FIXED_RIGHT) else 0
        return Reference(sheets, flags, top, left, bottom, right)

    def __str__(self) -> str:
        rows, columns = (str(self.top), str(self.bottom)), (self.left, self.right)
        return sheet_prefix(self.sheets) + area_text(self.flags, rows, columns)


Part = str | Reference


def sheet_prefix(sheets: Sheets) -> str:
    return sheets if isinstance(sheets, str) else f"{quote_sheet(*sheets)}!" if sheets else ""


def area_text(flags: int, rows: tuple[str, str], columns: tuple[int, int]) -> str:
    """The rows are text, so that a caller may put placeholders there."""
    if flags & NO_AREA:
        return ""
    ends = []
    for side in range(1 if flags & ONE_CELL else 2):
        fixed = flags >> 2 * side
        column = "" if flags & WHOLE_ROWS else "$" * bool(fixed & FIXED_LEFT) + column_name(columns[side])
        row = "" if flags & WHOLE_COLUMNS else "$" * bool(fixed & FIXED_TOP) + rows[side]
        ends.append(column + row)
    return ":".join(ends)


def broken(reference: Reference) -> list[Part]:
    """What a reference becomes when its cells are gone."""
    return [Reference(reference.sheets, NO_AREA), "#REF!"] if reference.sheets else ["#REF!"]


@lru_cache(maxsize=4096)
def split(stored: str) -> tuple[Part, ...]:
    parts: list[Part] = []
    for kind, text in tokenize(stored):
        last = parts[-1] if parts else ""
        if kind is Kind.SHEET:
            parts.append(Reference(_sheets(text), NO_AREA))
        elif kind is Kind.REFERENCE and isinstance(last, Reference) and last.flags & NO_AREA:
            parts[-1] = _reference(last.sheets, text)
        elif kind is Kind.REFERENCE:
            parts.append(_reference((), text))
        elif parts and isinstance(last, str):
            parts[-1] = last + text
        else:
            parts.append(text)
    return tuple(parts)


def shift_text(stored: str, rows: int, columns: int) -> str:
    """The formula as a copy that far away has it: for a shared formula, or a rule over a range."""
    pieces: list[Part] = []
    for part in split(stored):
        if isinstance(part, str):
            pieces.append(part)
        else:
            pieces += [moved] if (moved := part.shifted(rows, columns)) else broken(part)
    return "".join(map(str, pieces))


def _sheets(prefix: str) -> Sheets:
    return prefix if "[" in prefix or prefix == "#REF!" else tuple(unquote_sheet(prefix[:-1]).split(":", 1))


def _reference(sheets: Sheets, text: str) -> Reference:
    ends = [match.groups("") for end in text.split(":") if (match := _END.fullmatch(end))]
    (fixed_left, left, fixed_top, top), (fixed_right, right, fixed_bottom, bottom) = ends[0], ends[-1]
    flags = bool(fixed_top) | bool(fixed_left) << 1 | bool(fixed_bottom) << 2 | bool(fixed_right) << 3
    flags |= ONE_CELL if len(ends) == 1 else 0 if top and left else WHOLE_ROWS if top else WHOLE_COLUMNS
    first, last = (column_number(left), column_number(right)) if left else (1, MAX_COLUMNS)
    return Reference(sheets, flags, int(top or 1), first, int(bottom or MAX_ROWS), last).ordered()
