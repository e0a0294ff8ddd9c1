"""How far a sheet's values and formulas reach, found without reading every row."""

import heapq
import re
from bisect import insort
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from redraft.units.sheet.formula.address import MAX_COLUMNS, Area, column_name

if TYPE_CHECKING:
    from redraft.units.sheet.worksheet import Worksheet


class Extent:
    """Keeps every place that ever had content, and checks the outermost ones when asked."""

    def __init__(self, sheet: Worksheet) -> None:
        self._sheet = sheet
        self._rows: set[int] = set()
        self._row_in_column: dict[int, int] = {}
        self._positions: tuple[object, list[int]] = None, []
        snapshot = sheet.book.snapshot()
        for id, cells in snapshot.items(sheet.cells_collection):
            self.note(id, (column for column, cell in cells.items() if cell[0] is not None or len(cell) > 2))
        for id, results in snapshot.items(sheet.results_collection):
            self.note(id, results)

    def note(self, row_id: int, filled_columns: Iterable[int]) -> None:
        if filled := dict.fromkeys(filled_columns, row_id):
            self._row_in_column |= filled
            axis, positions = self._positions
            if row_id not in self._rows and axis is self._sheet.rows and (row := self._sheet.rows.position(row_id)):
                insort(positions, row)
            self._rows.add(row_id)

    def area(self) -> Area | None:
        if not (bottom := self.edge_row(last=True)):
            return None
        candidates = {*self._sheet.origin.get("columns", ()), *self._row_in_column}
        columns = sorted((column, id) for id in candidates if (column := self._sheet.columns.position(id)))
        left, right = (next(at for at, id in order if self.is_used(id)) for order in (columns, columns[::-1]))
        return Area(self.edge_row(last=False), left, bottom, right)

    def edge_row(self, *, last: bool) -> int:
        """The position of the first or last row with content; 0 if there is none."""
        rows = self._sheet.rows
        if self._positions[0] is not rows:
            self._positions = rows, sorted(filter(None, map(rows.position, self._rows)))
        first_id, last_id = self._sheet.origin.get("rows") or (1, 0)
        spans = [range(top, bottom + 1) for top, bottom in rows.spans_of(range(first_id, last_id + 1))]
        imported = (row for span in spans[:: -1 if last else 1] for row in span[:: -1 if last else 1])
        written = reversed(self._positions[1]) if last else iter(self._positions[1])
        candidates = heapq.merge(imported, written, reverse=last)
        return next((row for row in candidates if self._filled_columns(rows.id_at(row))), 0)

    def _filled_columns(self, row_id: int) -> set[int]:
        sheet = self._sheet
        cells, results = sheet.row(row_id), sheet.book.editor.get(sheet.results_collection, row_id, {})
        filled = {id for id, cell in cells.items() if cell.formula or (cell.value is not None and id not in results)}
        filled.update(id for id, value in results.items() if value is not None)
        return set(filter(sheet.columns.position, filled))

    def is_used(self, column_id: int) -> bool:
        rows = filter(self._sheet.rows.position, self._likely_rows(column_id))
        return any(column_id in self._filled_columns(id) for id in rows)

    def _likely_rows(self, column_id: int) -> Iterator[int]:
        sheet = self._sheet
        if column_id in self._row_in_column:
            yield self._row_in_column[column_id]
        if column_id <= MAX_COLUMNS and column_id in sheet.origin.get("columns", ()):
            filled = re.compile(rb'<c r="%b\d+"[^>/]*>' % column_name(column_id).encode())
            yield from (id for id, raw in sheet.book.snapshot().items(sheet.raw_collection) if filled.search(raw))
        if column_id in self._row_in_column:
            yield from self._rows
