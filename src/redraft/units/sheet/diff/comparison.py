"""The two states that a diff looks at, lined up so that a sorted or moved cell is compared with itself."""

from collections.abc import Callable
from typing import NamedTuple

from redraft.core.changes import Change
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.compare import changed_cells, replay, widen
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.moves import moves_between


class Edit(NamedTuple):
    """`undo` takes the change back in a copy of the draft."""

    change: Change
    undo: Callable[[Book], None]


class Comparison:
    """`aligned` is the base after the draft's moves. `pasted_over[i]` is what move i replaced, by the cell it left."""

    def __init__(self, base: Snapshot, draft: Snapshot) -> None:
        self.base, self.draft = Book(base), Book(draft)
        self.aligned = self.base
        self.moves = moves_between(base, draft)
        self.pasted_over: list[dict[Host, Cell]] = []
        if not self.moves:
            return
        self.aligned = Book(base)
        widen([self.aligned, Book(draft)], self.moves)
        readers = set(changed_cells(self.base, self.draft)) if any(move.is_cut for move in self.moves) else set()
        for move in self.moves:
            replay(self.aligned, move, readers)
            left = {cell: self.aligned.sheet_by_id(cell.sheet) for cell in map(move.place, move.pasted_over())}
            self.pasted_over.append({cell: sheet.cell_by_id(*cell[1:]) for cell, sheet in left.items()})
            for cell, sheet in left.items():
                sheet.put_cells(cell.row, {cell.column: None})
        self._backward = [move.inverse() for move in reversed(self.moves)]

    def origin(self, cell: Host) -> Host:
        """Where the content of a draft's cell was in the base."""
        for move in self._backward if self.moves else ():
            cell = move.place(cell)
        return cell
