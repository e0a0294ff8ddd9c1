"""The cells that array formulas fill beyond their own.

A file stores those as constants. Here such a cell is a *remnant*: it counts as blank, unless its formula fills it.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from redraft.core.memo import remembered
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.calc.columns import read_region
from redraft.units.sheet.calc.outcomes import is_unchanged
from redraft.units.sheet.calc.overlay import CellTable, Overlay
from redraft.units.sheet.calc.spans import Region, Spans, spans_of
from redraft.units.sheet.cells import BLANK, TYPED, Cell, IdBox, Value, same_value
from redraft.units.sheet.formula.address import GRID, Area
from redraft.units.sheet.worksheet import Worksheet

SPILLS, REMNANTS = "calc/spills/", "calc/remnants"

Anchor = tuple[int, int]
"""The row id and column id of an array formula."""


class Spill(NamedTuple):
    """The size that a formula wants, and the ids of what it has: runs of (first row, count), and columns."""

    height: int
    width: int
    rows: list[list[int]]
    columns: list[int]

    @property
    def is_blocked(self) -> bool:
        return not self.columns


class SheetSpills:
    def __init__(self, sheet: Worksheet, overlay: Overlay, table: CellTable) -> None:
        self.sheet, self._overlay, self._table = sheet, overlay, table
        snapshot, name = sheet.book.snapshot(), f"{SPILLS}{sheet.id}"
        stored, widths = remembered((SPILLS, snapshot.fingerprint(name)), lambda: _read(snapshot, name), _size)
        self.by_anchor, self._widths = dict(stored), dict(widths)
        self.disturbed: set[Anchor] = set()
        """Those in whose way something may have come."""

    def over(self, cells: Region) -> list[Anchor]:
        """The spills that want some of those cells."""
        columns = Spans(spans_of(column for (sheet, column), rows in cells.items() if sheet == self.sheet.id and rows))
        near = {
            id
            for id, width in self._widths.items()
            if (left := self._column(id)) and columns.within(left, left + width - 1)
        }
        areas = ((anchor, self.wanted(anchor)) for anchor in self.by_anchor if anchor[1] in near) if near else ()
        return [anchor for anchor, area in areas if area and cells.overlaps(self.sheet.id, area)]

    def wanted(self, anchor: Anchor) -> Area | None:
        """None if it has no spill, or its cell is gone."""
        spill, row, column = self.by_anchor.get(anchor), self.sheet.rows.position(anchor[0]), self._column(anchor[1])
        return Area(row, column, row + spill.height - 1, column + spill.width - 1) if spill and row and column else None

    def filled(self, anchor: Anchor) -> Area | None:
        return None if anchor not in self.by_anchor or self.by_anchor[anchor].is_blocked else self.wanted(anchor)

    def is_in_place(self, anchor: Anchor) -> bool:
        """Whether the cells that it has are still those that it wants."""
        return (area := self.filled(anchor)) is not None and self._covering(area) == self.by_anchor[anchor]

    def is_remnant(self, row_id: int, column_id: int, cell: Cell) -> bool:
        if cell.formula or cell.value is None or row_id not in self._remnants.get((0, column_id), ()):
            return False
        if cell.rich == TYPED:
            return False
        return same_value(cell.value, self.sheet.imported_row(row_id).get(column_id, BLANK).value)

    def adopt(self, boxes: list[IdBox]) -> None:
        """Takes the spills of an imported sheet as they were stored."""
        self.sheet.book.editor.put(REMNANTS, self.sheet.id, boxes or None)
        for top, left, bottom, right in boxes:
            rows, columns = [[top, bottom - top + 1]], list(range(left, right + 1))
            self._record((top, left), Spill(bottom - top + 1, len(columns), rows, columns))

    def clear(self, anchor: Anchor) -> list[tuple[int, int]]:
        """Forgets a spill. Gives the rows and columns of the cells that became blank."""
        if (spill := self.by_anchor.pop(anchor, None)) is None:
            return []
        sheet, blanked = self.sheet, []
        self._table.remove(sheet.id, *anchor)
        for row_id in (id for first, count in spill.rows for id in range(first, first + count)):
            cells, row = sheet.row(row_id), sheet.rows.position(row_id)
            for column_id in spill.columns:
                cell = cells.get(column_id, BLANK)
                if (row_id, column_id) != anchor and (cell.is_blank or self.is_remnant(row_id, column_id, cell)):
                    self._overlay.set_value(sheet.id, row_id, column_id, None, cell.value)
                    blanked += [(row, column)] if row and (column := self._column(column_id)) else []
        return blanked

    def is_free(self, area: Area) -> bool:
        """Whether a formula at its top left may spill over it, as far as values, merged cells and tables go."""
        tables = (table.areas()[0] for table in self.sheet.features("table"))
        if not GRID.covers(area) or any(map(area.overlap, (*self.sheet.merged_areas(), *tables))):
            return False
        value = self._overlay.value
        return all(value(self.sheet.id, *cell) is None for _, cell in self._cells(area))

    def block(self, anchor: Anchor, area: Area) -> None:
        self._record(anchor, Spill(area.height, area.width, [], []))

    def fill(self, anchor: Anchor, area: Area, values: Sequence[Value]) -> None:
        """Lays all but the first of the values over the area."""
        self._record(anchor, self._covering(area))
        self._fetch(area)
        for index, (row_id, column_id, stored) in self._cells(area):
            value = stored if is_unchanged(stored, values[index]) else values[index]
            self._overlay.set_value(self.sheet.id, row_id, column_id, value, stored)

    def values(self, area: Area) -> list[Value]:
        """Today's values of an area, by row, without the first."""
        self._fetch(area)
        found = sorted(self._cells(area), key=lambda item: item[0])
        return [self._overlay.value(self.sheet.id, *cell) for _, cell in found]

    def _fetch(self, area: Area) -> None:
        """Reads the results of its rows in one go."""
        for first, count, _ in self.sheet.rows.runs(area.top, area.bottom):
            self._overlay.results.rows(self.sheet.id, range(first, first + count))

    def _cells(self, area: Area) -> Iterator[tuple[int, tuple[int, int, Value]]]:
        """(index by row, (row id, column id, stored value)) for each cell but the first."""
        region, row_ids = Region(), self.sheet.rows.ids(area.top, area.bottom)
        region.add_area(self.sheet.id, area)
        for _, column, (top, bottom), stored in read_region(self.sheet.book, region, with_results=False):
            column_id = self.sheet.columns.id_at(column)
            for row in range(top, bottom + 1):
                if index := (row - area.top) * area.width + column - area.left:
                    yield index, (row_ids[row - area.top], column_id, stored.get(row))

    def _covering(self, area: Area) -> Spill:
        rows = [[first, count] for first, count, _ in self.sheet.rows.runs(area.top, area.bottom)]
        return Spill(area.height, area.width, rows, self.sheet.columns.ids(area.left, area.right))

    def _record(self, anchor: Anchor, spill: Spill) -> None:
        self.by_anchor[anchor] = spill
        self._widths[anchor[1]] = max(spill.width, self._widths.get(anchor[1], 0))
        self._table.put(self.sheet.id, *anchor, spill)

    def _column(self, column_id: int) -> int | None:
        return self.sheet.columns.position(column_id)

    @cached_property
    def _remnants(self) -> dict[tuple[int, int], Spans]:
        region = Region()
        for box in self.sheet.book.editor.get(REMNANTS, self.sheet.id, ()):
            region.add_area(0, Area(*box))
        return region


def _read(snapshot: Snapshot, collection: str) -> tuple[dict[Anchor, Spill], dict[int, int]]:
    """The spills, and the greatest width for each column that has any."""
    spills = {(row, id): Spill(*spill) for row, cells in snapshot.items(collection) for id, spill in cells.items()}
    return spills, dict(sorted((id, spill.width) for (_, id), spill in spills.items()))


def _size(read: tuple[dict[Anchor, Spill], dict[int, int]]) -> int:
    return 500 * len(read[0])


class Spills(dict[int, SheetSpills]):
    """By sheet id."""

    def __init__(self, overlay: Overlay) -> None:
        super().__init__()
        self._overlay, self._table = overlay, CellTable(overlay.book, SPILLS)

    def __missing__(self, sheet: int) -> SheetSpills:
        self[sheet] = SheetSpills(self._overlay.book.sheet_by_id(sheet), self._overlay, self._table)
        return self[sheet]

    def flush(self) -> None:
        self._table.flush()
