"""Find and replace, for a workbook, a sheet or a range."""

from typing import TYPE_CHECKING

from redraft.units.sheet.edits import guards
from redraft.units.sheet.facade.base import WorkbookBase
from redraft.units.sheet.formula.address import GRID, Area
from redraft.units.sheet.objects import replacing
from redraft.units.sheet.worksheet import Worksheet

if TYPE_CHECKING:
    from redraft.units.sheet.facade.range import Range


class Searching(WorkbookBase):
    def find(
        self, text: str, *, match_case: bool = False, whole_cell: bool = False, formulas: bool = False
    ) -> list[Range]:
        """The cells that show or hold some text, row by row. With `formulas`, those whose formula has it.

        Also: search, look for, locate a value

        >>> workbook.sheet("Budget").find("sales")
        [<Range Budget!A5>]
        """
        pattern = replacing.text_pattern(text, match_case, whole_cell)
        self._session.calculated()
        found = [
            (sheet, cell) for sheet, area in self._searched() for cell in replacing.find(sheet, area, pattern, formulas)
        ]
        for sheet, cell in found:
            self._session.note_read(sheet, cell)
        return [self._range_proxy(sheet, cell) for sheet, cell in found]

    def replace(
        self, old: str, new: str, *, match_case: bool = True, whole_cell: bool = False, formulas: bool = False
    ) -> int:
        """Replace text in the cells that hold text, and return how many times. It stays text, and keeps its formats.

        With `formulas`, replace inside formulas instead. Numbers are never touched, and nothing is a wildcard.

        Also: find and replace, substitute, rename everywhere

        >>> workbook.replace("Marketing", "Growth")
        1
        """
        pattern = replacing.text_pattern(old, match_case, whole_cell)
        if not isinstance(new, str):
            raise guards.invalid(f"The new text is {new!r}.", "Give text; for numbers, use set_value.")
        plans = (replacing.plan_replacements(*where, pattern, lambda _: new, formulas) for where in self._searched())
        return replacing.replace([each for plan in plans for each in plan])

    def _searched(self) -> list[tuple[Worksheet, Area]]:
        return [(sheet, GRID) for sheet in self._book.sheets()]
