"""What calculation lays over a workbook's cells: results, and the reasons to doubt some of them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Value, decode_value, same_value

NOT_RECALCULATED, UNVERIFIED, CIRCULAR = "not-recalculated", "unverified", "circular"
RESULTS, DOUBTS = "calc/results/", "calc/doubts/"


class CellTable:
    """Collections named by a prefix and a sheet id, of row id -> {column id: record}, with writes held back."""

    def __init__(self, book: Book, prefix: str) -> None:
        self._editor, self._prefix = book.editor, prefix
        self._rows: dict[int, dict[int, dict[int, Any]]] = defaultdict(dict)
        self._written: dict[int, set[int]] = defaultdict(set)
        self._stored_sheets = {int(name.removeprefix(prefix)) for name in book.snapshot().collections(prefix)}

    def is_empty(self, sheet: int) -> bool:
        return sheet not in self._stored_sheets and not self._written[sheet]

    def row(self, sheet: int, row_id: int) -> dict[int, Any]:
        """Not to be changed."""
        if (cells := self._rows[sheet].get(row_id)) is None:
            cells = self._editor.get(f"{self._prefix}{sheet}", row_id, {}) if sheet in self._stored_sheets else {}
            self._rows[sheet][row_id] = cells
        return cells

    def rows(self, sheet: int, ids: range) -> list[dict[int, Any]]:
        """Many at once. Whoever changes them says so with `touch`."""
        known = self._rows[sheet]
        if len(ids) == 1:
            return [self.row(sheet, ids[0])]
        if sheet in self._stored_sheets and not all(map(known.__contains__, ids)):
            for id, cells in self._editor.snapshot().between(f"{self._prefix}{sheet}", ids[0], ids[-1]):
                known.setdefault(id, cells)
        return [known.setdefault(id, {}) for id in ids]

    def touch(self, sheet: int, ids: Iterable[int]) -> None:
        self._written[sheet].update(ids)

    def put(self, sheet: int, row_id: int, column_id: int, record: Any) -> None:
        self.row(sheet, row_id)[column_id] = record
        self._written[sheet].add(row_id)

    def remove(self, sheet: int, row_id: int, column_id: int) -> None:
        if not self.is_empty(sheet) and column_id in (cells := self.row(sheet, row_id)):
            del cells[column_id]
            self._written[sheet].add(row_id)

    def flush(self) -> None:
        for sheet, ids in self._written.items():
            rows = self._rows[sheet]
            records = ((id, _ordered(rows[id]) or None) for id in sorted(ids))
            self._editor.put_all(f"{self._prefix}{sheet}", records)
            self._stored_sheets.update([sheet] * bool(ids))
        self._written.clear()
        self._rows.clear()


class Overlay:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.results = CellTable(book, RESULTS)
        self.doubts = CellTable(book, DOUBTS)

    def value(self, sheet: int, row_id: int, column_id: int, stored: Value) -> Value:
        """Today's value of a cell that itself holds `stored`."""
        results = self.results.row(sheet, row_id)
        return decode_value(results[column_id]) if column_id in results else stored

    def set_value(self, sheet: int, row_id: int, column_id: int, value: Value, stored: Value) -> None:
        if same_value(value, stored):
            self.results.remove(sheet, row_id, column_id)
        else:
            self.results.put(sheet, row_id, column_id, value)

    def snapshot(self) -> Snapshot:
        self.results.flush()
        self.doubts.flush()
        return self.book.snapshot()


def _ordered(cells: dict[int, Any]) -> dict[int, Any]:
    return dict(sorted(cells.items())) if len(cells) > 1 else cells
