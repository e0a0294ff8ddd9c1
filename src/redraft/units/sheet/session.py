"""One workbook, open for Facade calls."""

from typing import Any

from redraft.core.changes import Notice
from redraft.core.snapshot import Snapshot
from redraft.units.protocol import Context
from redraft.units.sheet import calc
from redraft.units.sheet.book import Book
from redraft.units.sheet.boxes import around_all
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.worksheet import Worksheet
lazy from redraft.units.sheet.facade.workbook import Workbook

_MOST_WARNINGS = 20


class SheetSession:
    """Edits go to `book`. Whatever reads a value asks for `calculated()` first."""

    def __init__(self, snapshot: Snapshot, context: Context) -> None:
        self.context = context
        self.load(snapshot)

    def load(self, snapshot: Snapshot) -> None:
        self.book = Book(snapshot)
        self.book.index_formulas = self.settle_spills
        self.warnings: list[Notice] = []
        self._settled = snapshot
        self._reads: dict[tuple[int, ...], None] = {}
        self._last_read: tuple[int, Area, tuple[int, ...]] | None = None

    @property
    def facade(self) -> Workbook:
        return Workbook(self)

    def calculated(self) -> Book:
        edited = self.book.snapshot()
        if edited.root != self._settled.root:
            self._take(calc.settle(self._settled, edited))
        return self.book

    def settle_spills(self) -> None:
        """Calculates if a formula was written since the last time, since it may have spilled into more rows."""
        if self.book.wrote_formula:
            self.calculated()

    def recalculate(self) -> None:
        self._take(calc.recalculate(self.snapshot()))

    def snapshot(self) -> Snapshot:
        return self.calculated().snapshot()

    def warn(self, notice: Notice) -> None:
        if len(self.warnings) < _MOST_WARNINGS and notice not in self.warnings:
            self.warnings.append(notice)

    def note_read(self, sheet: Worksheet, area: Area) -> None:
        """A read that continues the last one, as in a loop over cells, joins it."""
        if (last := self._last_read) and last[0] == sheet.id and sheet.area(last[2][1:]) == last[1]:
            around = around_all([last[1], area])
            if around.size <= last[1].size + area.size:
                self._reads.pop(last[2], None)
                area = around
        self._last_read = sheet.id, area, (sheet.id, *sheet.box(area))
        self._reads[self._last_read[2]] = None

    def reads(self) -> list[Any]:
        return [list(read) for read in self._reads]

    def _take(self, settled: Snapshot) -> None:
        self.book.take_derived(settled)
        self._settled = settled
