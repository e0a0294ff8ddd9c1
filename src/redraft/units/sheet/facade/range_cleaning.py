"""Cleaning a block of cells that another program exported."""

from typing import TYPE_CHECKING

from redraft.core.changes import Notice
from redraft.units.sheet.edits import guards
from redraft.units.sheet.facade.base import RangeBase
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.objects import cleaning
from redraft.units.sheet.places import place_of
from redraft.units.sheet.scope import address

if TYPE_CHECKING:
    from redraft.units.sheet.facade.range import Range


class RangeCleaning(RangeBase):
    def trim(self) -> int:
        """Take the spaces off both ends of each text, make each run inside it one space, and return how many changed.

        No-break spaces and tabs count as spaces. Line breaks inside the text stay.

        Also: strip whitespace, clean up an export, extra spaces, tidy text

        >>> cells = workbook.range("Summary!D1").set_values([[" North  east ", "South"]])
        >>> cells.trim(), cells.get_values()
        (1, [['North east', 'South']])
        """
        return cleaning.trim(self._sheet, self._filled_area())

    def convert_text(self, *, decimal_mark: str | None = None, date_order: str | None = None) -> int:
        """Turn numbers and dates that are stored as text into values, as a CSV import does, and return how many.

        Codes such as 007 stay text. So does what can be read in two ways, with a warning: `decimal_mark` ("point" or
        "comma") settles 1.234, and `date_order` ("dmy", "mdy" or "ymd") settles 01/02/2026.

        Also: convert text to numbers, parse dates, fix number-as-text, clean up an export

        >>> cells = workbook.range("Summary!D1").set_values([["1.234,5", "01/02/2026", "007"]])
        >>> cells.convert_text(date_order="dmy"), cells.get_values()
        (2, [[1234.5, datetime.date(2026, 2, 1), '007']])
        """
        if decimal_mark not in (None, "point", "comma") or date_order not in (None, "dmy", "mdy", "ymd"):
            hint = 'decimal_mark is "point" or "comma", and date_order is "dmy", "mdy" or "ymd".'
            raise guards.invalid(f"The options are {decimal_mark!r} and {date_order!r}.", hint)
        sheet = self._sheet
        count, doubts = cleaning.convert_text(sheet, self._filled_area(), decimal_mark, date_order)
        for position, doubt in doubts:
            cell = Area(*position, *position)
            message = doubt.message(address(sheet, cell), f"convert_text({doubt.option}=...)")
            self._session.warn(Notice(doubt.code, message, place_of(sheet, cell)))
        return count

    def split_text(self, separator: str, parts: int | None = None) -> Range:
        """Split each text of one column into the empty cells on its right, and return the range that they fill.

        With `parts`, the last piece keeps the rest. The pieces are text; `convert_text` makes numbers of them.

        Also: text to columns, split a column, separate first and last names

        >>> workbook.range("Summary!D1").set_values([["Lee, Ann"], ["Kim"]]).split_text(",").get_values()
        [['Lee', 'Ann'], ['Kim', None]]
        """
        if not isinstance(separator, str) or not separator:
            raise guards.invalid(f"The separator is {separator!r}.", 'Give text such as "," or " ".')
        self._session.calculated()
        return self._range_proxy(self._sheet, cleaning.split_text(self._sheet, self._filled_area(), separator, parts))

    def remove_blank_rows(self) -> int:
        """Delete the sheet's rows in this range that hold nothing in any column, and return how many.

        Formulas and objects follow, as with `sheet.delete_rows`.

        Also: delete empty rows, drop blank lines, close gaps, clean up an export

        >>> workbook.range("Summary!A1:B5").remove_blank_rows()
        1
        """
        self._session.calculated()
        gaps = cleaning.blank_rows(self._sheet, self._filled_area())
        for gap in reversed(gaps):
            self._sheet_proxy(self._sheet).delete_rows(gap.start, len(gap))
        return sum(map(len, gaps))
