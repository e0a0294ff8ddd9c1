"""Runs the rules about single cells over some rows."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property

from redraft.units.sheet.cells import Cell
from redraft.units.sheet.formula.address import MAX_ROWS, Area
from redraft.units.sheet.layout.geometry import Geometry
from redraft.units.sheet.lint.faults import Fault, Strip
from redraft.units.sheet.lint.fit import FitRules
from redraft.units.sheet.lint.values import ValueRules, is_suspect
from redraft.units.sheet.number_format import is_date_format
from redraft.units.sheet.rawrows import column_of
from redraft.units.sheet.shown import is_number, number_format
from redraft.units.sheet.skimming import OUTLINE, cell_like, joined, rows_to_read, within_spans
from redraft.units.sheet.worksheet import Row, Worksheet

_CLIPPED_IN_COLUMN = 1000
_NINES = bytes.maketrans(b"012345678", b"9" * 9)
_Outline = tuple[bytes, bytes, bytes, bytes]


class ContentRules:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry, self._sheet = geometry, geometry.sheet
        self._values, self._fit = ValueRules(geometry.sheet), FitRules(geometry)
        self._sound: dict[tuple[object, ...], set[_Outline]] = {}
        self._is_amount = cache(self._holds_amounts)
        self._clipped = Counter[int]()
        self.unmeasured: dict[int, int] = {}
        """Column -> the row after which its text was not measured, as so much of it is cut off already."""

    def check(self, area: Area) -> Iterator[Fault]:
        sheet, position = self._sheet, cache(self._sheet.columns.position)
        for rows in rows_to_read(sheet, area.top, area.bottom, self._may_have_faults):
            for strip in _strips(sheet, rows):
                for id, cell in strip.cells.items():
                    if cell.value is not None and (column := position(id)) and area.left <= column <= area.right:
                        yield from self._check_fit(strip, column, cell)
                        if not is_number(cell.value):
                            yield from self._values.check(strip, id, column, cell)

    def _check_fit(self, strip: Strip, column: int, cell: Cell) -> list[Fault]:
        if not self._is_measured(column, cell) or not (fault := self._fit.check(strip, column, cell)):
            return []
        self._clipped[column] += isinstance(cell.value, str)
        if self._clipped[column] == _CLIPPED_IN_COLUMN:
            self.unmeasured.setdefault(column, strip.row)
        return [fault]

    def _is_measured(self, column: int, cell: Cell) -> bool:
        return not self._sheet.hidden and not (column in self.unmeasured and isinstance(cell.value, str))

    def _may_have_faults(self, rows: range, raw: bytes) -> bool:
        """Tries each kind of cell once, at its worst: in the lowest row, hemmed in, and with the widest digits."""
        geometry, is_amount = self._geometry, self._is_amount
        if geometry.merges.touching(Area(rows[0], 1, rows[-1], geometry.columns.count)):
            return True
        outlines = {
            (letters, attributes, whole.translate(_NINES) if is_amount(attributes) else whole, content)
            for letters, attributes, whole, content in OUTLINE.findall(raw)
        }
        filled = frozenset(column_of(outline[0]) for outline in outlines)
        hemmed: Row = dict.fromkeys(filled, Cell(0))
        for row in self._lowest(rows):
            sound = self._sound.setdefault((geometry.stated_rows.size(row), geometry.grows(row), filled), set())
            for outline in outlines - sound:
                if self._is_faulty(Strip(row, {}, hemmed, {}), outline):
                    return True
                sound.add(outline)
        return False

    def _lowest(self, rows: range) -> list[int]:
        """The lowest visible row of those that grow with their text, and that of those that do not."""
        size, grows = self._geometry.stated_rows.size, self._geometry.grows
        if not any(within_spans(self._formatted, rows)):
            return [rows[0]]
        tallest_first = sorted(filter(size, rows), key=size, reverse=True) or rows[:1]
        return list({grows(row): row for row in tallest_first}.values())

    @cached_property
    def _formatted(self) -> list[range]:
        return joined(range(first, last + 1) for first, last, _ in self._sheet.row_formats.runs(self._sheet.rows))

    def _is_faulty(self, strip: Strip, outline: _Outline) -> bool:
        letters, attributes, whole, content = outline
        if not (column := self._sheet.columns.position(column_of(letters))):
            return False
        cell = cell_like(self._sheet, attributes, b"<v>%b</v>" % whole if whole else content)
        if whole and b'"str"' in attributes:
            return True
        if whole and is_number(cell.value):
            # The decimals were left out. These show at their widest as 99.49% and as 22:22:22.
            decimals = 0.9949 if self._is_amount(attributes) else 0.9322
            cell = cell._replace(value=cell.value + (-decimals if whole.startswith(b"-") else decimals))
        if cell.value is None:
            return False
        return is_suspect(cell) or (self._is_measured(column, cell) and bool(self._fit.check(strip, column, cell)))

    def _holds_amounts(self, attributes: bytes) -> bool:
        """Whether cells with these attributes are numbers whose width depends only on their count of digits."""
        is_typed = b"t=" in attributes and b't="n"' not in attributes
        return not is_typed and not is_date_format(
            number_format(self._sheet.book, cell_like(self._sheet, attributes, b""))
        )


def _strips(sheet: Worksheet, rows: range) -> Iterator[Strip]:
    scanned = sheet.scan_rows(max(rows.start - 1, 1), min(rows.stop, MAX_ROWS), results=True)
    found = {row: cells for row, _, cells in scanned}
    return (Strip(row, found.get(row - 1, {}), found[row], found.get(row + 1, {})) for row in rows if row in found)
