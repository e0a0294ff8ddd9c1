"""A sheet: its ranges, rows and columns, and its place in the workbook."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from redraft.core.changes import Notice
from redraft.units.sheet.edits import contents, guards, sheets, structure
from redraft.units.sheet.edits.values import Plain
from redraft.units.sheet.facade.base import column_span
from redraft.units.sheet.facade.sheet_drawings import SheetDrawings
from redraft.units.sheet.facade.sheet_layout import SheetLayout
from redraft.units.sheet.facade.sheet_objects import SheetObjects
from redraft.units.sheet.formula.address import GRID, MAX_COLUMNS, MAX_ROWS, Area

if TYPE_CHECKING:
    from redraft.units.sheet.facade.range import Range


class Sheet(SheetDrawings, SheetObjects, SheetLayout):
    """One sheet of the workbook. Rows and columns count from 1."""

    def __repr__(self) -> str:
        return f"<Sheet {self.name!r}>"

    @property
    def name(self) -> str:
        """The name on its tab.

        >>> workbook.sheets()[0].name
        'Budget'
        """
        return self._sheet.name

    @property
    def hidden(self) -> bool:
        """Whether its tab is hidden.

        >>> workbook.sheet("Budget").hidden
        False
        """
        return self._sheet.hidden

    def range(self, address: str) -> Range:
        """Get cells by address (`B2`, `B2:D9`, `B:D`, `2:9`), or by the name of a range or table.

        Also: select cells, cell, column, row

        >>> workbook.sheet("Budget").range("A4").get_value()
        'Engineering'
        """
        return self._range_proxy(*self._find(address, self._sheet))

    def cell(self, row: int, column: int | str) -> Range:
        """Get one cell by its row and column.

        >>> workbook.sheet("Budget").cell(4, 3).address
        'C4'
        """
        place = guards.whole_number(row, "The row", 1, MAX_ROWS), column_span(column)[0]
        return self._range_proxy(self._sheet, Area(*place, *place))

    def used_range(self) -> Range:
        """The smallest range around every value and formula; A1 on an empty sheet.

        Also: last row, all data, extent, size

        >>> workbook.sheet("Budget").used_range().address
        'A1:H10'
        """
        self._session.calculated()
        return self._range_proxy(self._sheet, self._sheet.used_area() or Area(1, 1, 1, 1))

    def append_rows(self, rows: Sequence[Sequence[Plain]], column: int | str = 1) -> Range:
        """Add rows under the last used one, starting in `column`. Nothing shifts.

        They take the formats that the last two rows share. To add a row above a total, use `insert_rows`.

        Also: add a row, new record, extend, add data at the end

        >>> workbook.sheet("Budget").append_rows([["Legal", "Ana Silva", 9000]]).address
        'A11:C11'
        """
        if not any(rows := contents.check_rows(rows)):
            raise guards.invalid("There are no values to append.", 'Give a list of rows, such as [["East", 4]].')
        self._session.settle_spills()
        area = contents.append_values(self._sheet, column_span(column)[0], rows)
        self._warn_of_formula_text(area, rows)
        return self._range_proxy(self._sheet, area)

    def insert_rows(self, before: int, count: int = 1) -> Range:
        """Insert empty rows before a row, formatted like the one above. Every reference follows.

        Also: add a row, new row in the middle, make room

        >>> workbook.sheet("Budget").insert_rows(6, 2).row
        6
        >>> workbook.sheet("Budget").range("C12").get_formula()
        '=SUM(C4:C11)'
        """
        return self._range_proxy(self._sheet, structure.insert_rows(self._sheet, before, count))

    def delete_rows(self, first: int, count: int = 1) -> None:
        """Delete rows and close the gap. Ranges shrink, and a reference to a deleted cell becomes `#REF!`.

        Also: remove a row, drop a record

        >>> workbook.sheet("Budget").delete_rows(9)
        >>> workbook.sheet("Budget").range("C9").get_formula()
        '=SUM(C4:C8)'
        """
        structure.delete_rows(self._sheet, first, count)

    def insert_columns(self, before: int | str, count: int = 1) -> Range:
        """Insert empty columns before a column (`3` or `"C"`), formatted like the one on their left.

        Also: add a column, new field

        >>> workbook.sheet("Budget").insert_columns("D").column
        4
        >>> workbook.sheet("Budget").range("H4").get_formula()
        '=SUM(C4:G4)'
        """
        return self._range_proxy(self._sheet, structure.insert_columns(self._sheet, *_columns(before, count)))

    def delete_columns(self, first: int | str, count: int = 1) -> None:
        """Delete columns (`3`, `"C"` or `"C:E"`) and close the gap.

        Also: remove a column, drop a field

        >>> workbook.sheet("Budget").delete_columns("B")
        >>> workbook.sheet("Budget").range("F4").get_formula()
        '=SUM(B4:E4)'
        """
        structure.delete_columns(self._sheet, *_columns(first, count))

    def rename(self, name: str) -> None:
        """Give the sheet another name. Every reference follows.

        Also: change the tab's title

        >>> workbook.sheet("Budget").rename("Plan 2027")
        >>> workbook.sheet("Summary").range("B3").get_formula()
        "='Plan 2027'!G10"
        """
        sheets.rename_sheet(self._sheet, name)

    def move_to(self, position: int) -> None:
        """Move the sheet's tab to a position, counting from 1.

        Also: reorder sheets

        >>> workbook.sheet("Summary").move_to(1)
        >>> [sheet.name for sheet in workbook.sheets()]
        ['Summary', 'Budget']
        """
        sheets.move_sheet(self._sheet, position)

    def duplicate(self, name: str | None = None) -> Sheet:
        """Copy the sheet with its formats, tables, charts and rules. The copy follows the original.

        Also: copy a sheet, clone a tab

        >>> workbook.sheet("Budget").duplicate().name
        'Budget (2)'
        """
        copy, left_out = sheets.copy_sheet(self._sheet, name)
        self._session.note_read(self._sheet, GRID)
        for noun in left_out:
            self._session.warn(Notice("not-copied", f"The {noun} of {self.name!r} are not on its copy."))
        return self._sheet_proxy(copy)

    def set_hidden(self, hidden: bool = True) -> None:
        """Hide the sheet, or show it again.

        Also: hide a tab, unhide, visible

        >>> workbook.sheet("Summary").set_hidden()
        >>> workbook.sheet("Summary").hidden
        True
        """
        sheets.hide_sheet(self._sheet, hidden)

    def delete(self) -> None:
        """Delete the sheet. References to it become `#REF!`.

        Also: remove a sheet, drop a tab

        >>> workbook.sheet("Summary").delete()
        >>> len(workbook.sheets())
        1
        """
        sheets.delete_sheet(self._sheet)


def _columns(columns: int | str, count: int) -> tuple[int, int]:
    first, last = column_span(columns)
    return first, last - first + guards.whole_number(count, "count", 1, MAX_COLUMNS)
