"""A1 addresses. Positions count from 1."""

import re
from functools import cache
from typing import NamedTuple

from redraft.core.errors import RedraftError

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384

COLUMN = r"(?i:[A-W][A-Z]{2}|X[A-E][A-Z]|XF[A-D]|[A-Z]{1,2})"
ROW = r"(?:[1-9][0-9]{0,5}|10[0-3][0-9]{4}|104[0-7][0-9]{3}|1048[0-4][0-9]{2}|10485[0-6][0-9]|104857[0-6])"

_CELL = re.compile(rf"\$?({COLUMN})\$?({ROW})")
_COLUMNS = re.compile(rf"\$?({COLUMN}):\$?({COLUMN})")
_ROWS = re.compile(rf"\$?({ROW}):\$?({ROW})")
_PLAIN_SHEET = re.compile(rf"(?!(?i:{COLUMN}{ROW}|R\d*(C\d*)?|C\d*|TRUE|FALSE)$)[^\W\d][\w.]*")


class Area(NamedTuple):
    """A rectangle of positions, ends included."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def size(self) -> int:
        return self.height * self.width

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def covers(self, other: Area) -> bool:
        return self.holds(other.top, other.left) and self.holds(other.bottom, other.right)

    def overlap(self, other: Area) -> Area | None:
        top, bottom = max(self.top, other.top), min(self.bottom, other.bottom)
        left, right = max(self.left, other.left), min(self.right, other.right)
        return Area(top, left, bottom, right) if top <= bottom and left <= right else None

    def shifted(self, rows: int, columns: int) -> Area:
        return Area(self.top + rows, self.left + columns, self.bottom + rows, self.right + columns)

    def __str__(self) -> str:
        """`B2` or `B2:C9`, always by its corners."""
        first = cell_name(self.top, self.left)
        return first if self.size == 1 else f"{first}:{cell_name(self.bottom, self.right)}"


GRID = Area(1, 1, MAX_ROWS, MAX_COLUMNS)


@cache
def column_name(column: int) -> str:
    higher, letter = divmod(column - 1, 26)
    return (column_name(higher) if higher else "") + chr(65 + letter)


@cache
def column_number(name: str) -> int:
    return (column_number(name[:-1]) * 26 if len(name) > 1 else 0) + ord(name[-1].upper()) - 64


def cell_name(row: int, column: int) -> str:
    return f"{column_name(column)}{row}"


def parse_cell(text: str) -> tuple[int, int]:
    """(row, column) of `B2` or `$B$2`."""
    if not (match := _CELL.fullmatch(text.strip())):
        raise RedraftError("invalid-argument", f"{text!r} is not a cell.", "Name one from A1 to XFD1048576.")
    return int(match[2]), column_number(match[1])


def match_area(text: str) -> Area | None:
    """The area of `B2`, `B2:C9`, `B:C` or `2:9`, with or without `$`; None for any other text."""
    text = text.strip()
    first, colon, last = text.partition(":")
    if (start := _CELL.fullmatch(first)) and (end := _CELL.fullmatch(last) if colon else start):
        rows, columns = (int(start[2]), int(end[2])), (column_number(start[1]), column_number(end[1]))
    elif match := _COLUMNS.fullmatch(text):
        rows, columns = (1, MAX_ROWS), (column_number(match[1]), column_number(match[2]))
    elif match := _ROWS.fullmatch(text):
        rows, columns = (int(match[1]), int(match[2])), (1, MAX_COLUMNS)
    else:
        return None
    return Area(min(rows), min(columns), max(rows), max(columns))


def parse_area(text: str) -> Area:
    if (area := match_area(text)) is None:
        hint = "Write it like B2, B2:D9, B:D or 2:9, within A1:XFD1048576."
        raise RedraftError("invalid-argument", f"{text!r} is not a range.", hint)
    return area


def quote_sheet(*names: str) -> str:
    """A sheet's name, or the two ends of a 3D span, as written before `!`."""
    text = ":".join(names)
    return text if all(map(_PLAIN_SHEET.fullmatch, names)) else "'" + text.replace("'", "''") + "'"


def unquote_sheet(text: str) -> str:
    return text[1:-1].replace("''", "'") if len(text) > 1 and text[0] == text[-1] == "'" else text


def split_sheet(text: str) -> tuple[str | None, str]:
    """`'My data'!A1:B2` gives ("My data", "A1:B2"); with no sheet, the first is None."""
    sheet, mark, rest = text.strip().rpartition("!")
    return unquote_sheet(sheet) if mark else None, rest
