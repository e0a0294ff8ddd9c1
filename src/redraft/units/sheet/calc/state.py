"""One state of a workbook, as calculation reads and writes it."""

from collections.abc import Iterator

from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.calc.groups import Group, Piece
from redraft.units.sheet.calc.overlay import Overlay
from redraft.units.sheet.calc.runs import Mode
from redraft.units.sheet.calc.spills import Spills
from redraft.units.sheet.cells import Value
from redraft.units.sheet.formula.address import Area


class State:
    def __init__(self, snapshot: Snapshot) -> None:
        self.book = Book(snapshot)
        self.overlay = Overlay(self.book)
        self.spills = Spills(self.overlay)

    def value(self, group: Group, row: int) -> Value:
        row_id = group.id_at(row)
        cell = self.book.sheet_by_id(group.sheet).cell_by_id(row_id, group.column_id)
        return self.overlay.value(group.sheet, row_id, group.column_id, cell.value)

    def outputs(self, piece: Piece) -> Iterator[Area]:
        """The areas that its array formulas fill."""
        group = piece.group
        if group.block:
            yield group.block
        elif group.run.mode == Mode.DYNAMIC and (spills := self.spills[group.sheet]).by_anchor:
            yield from (area for row in piece.rows if (area := spills.filled((group.id_at(row), group.column_id))))

    def snapshot(self) -> Snapshot:
        self.spills.flush()
        return self.overlay.snapshot()
