"""A block of cells as data: tables, filters, find and replace, duplicates and data frames."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from redraft.units.sheet.edits import contents, guards
from redraft.units.sheet.edits.values import to_plain
from redraft.units.sheet.facade.base import column_span
from redraft.units.sheet.facade.range_cleaning import RangeCleaning
from redraft.units.sheet.facade.searching import Searching
from redraft.units.sheet.facade.tables import Table
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.objects import filters, frames, replacing, tables
from redraft.units.sheet.shown import display_text
from redraft.units.sheet.table_columns import data_rows, table_at
from redraft.units.sheet.worksheet import Worksheet

if TYPE_CHECKING:
    import pandas

    from redraft.units.sheet.facade.range import Range


class RangeData(RangeCleaning, Searching):
    def add_table(self, name: str | None = None, style: str | None = "Medium2", totals: bool = False) -> Table:
        """Make the cells a table, with the first row as its header. `totals` adds a row that sums the numbers.

        Also: format as table, create a table, list object, structured references

        >>> workbook.range("Budget!A3:H9").add_table("Costs")
        <Table Costs A3:H9>
        >>> workbook.range("Summary!B7").set_formula("=SUM(Costs[Q1])")
        >>> workbook.range("Summary!B7").get_value()
        432500
        """
        self._session.calculated()
        table = Table(self._session, tables.add_table(self._sheet, self._filled_area(), name, style))
        if totals:
            table.set_totals()
        return table

    def add_filter(self) -> None:
        """Put filter buttons on the first row, and hide nothing. A sheet has one filter, besides those of tables.

        Also: autofilter, dropdown arrows on headers

        >>> workbook.range("Budget!A3:H9").add_filter()
        >>> workbook.sheet("Budget").filters()
        [{'range': 'A3:H9', 'criteria': {}}]
        """
        filters.add_filter(self._sheet, self._filled_area())

    def filter(self, column: int | str, condition: str, *values: Any) -> int:
        """Hide the rows that fail a condition on one column, and return how many show. The first row is the header.

        `column` is a header, a letter, or a number within the range. Conditions on several columns add up.
        `condition` is =, <>, >, >=, <, <=, between, not between, in, not in, contains, not contains, begins with,
        ends with, blank, not blank, top, bottom, top percent, bottom percent, above average or below average.

        Also: autofilter, show only matching rows, where, criteria

        >>> workbook.range("Budget!A3:H9").filter("Department", "in", ["Sales", "Support", "People"])
        3
        >>> workbook.range("Budget!A3:H9").filter("Q1", "between", 30000, 100000)
        2
        """
        self._session.calculated()
        area = self._filled_area()
        position = self._column(area, column)
        table = next((table for table in self._sheet.features("table") if table.areas()[0].overlap(area)), None)
        if table and not table.areas()[0].covers(area._replace(top=table.areas()[0].top, bottom=table.areas()[0].top)):
            raise guards.invalid(f"{area} is only partly in a table.", "Filter the table, or cells outside it.")
        return filters.set_criteria(filters.add_filter(self._sheet, area), position, condition, values)

    def remove_duplicates(self, columns: Sequence[int | str] | None = None, header: bool = False) -> int:
        """Remove the rows that repeat an earlier one in `columns` (by default in all), and return how many.

        Text compares without regard to case. The rows below move up, within the range only.
        With `header`, the first row stays and `columns` may name its cells. A table's header and totals always stay.

        Also: dedupe, unique rows, distinct

        >>> workbook.range("Summary!D1").set_values([["a", 1], ["b", 2], ["A", 3]]).remove_duplicates([1])
        1
        """
        self._session.calculated()
        area = self._filled_area()
        named = [columns] if isinstance(columns, int | str) else columns or range(1, area.width + 1)
        offsets = [self._column(area, column) - area.left for column in named]
        table = table_at(self._sheet, area.top, area.left)
        if table and table.areas()[0].covers(area) and area.top < data_rows(table).top:
            area = area.overlap(data_rows(table)) or area
        elif header:
            area = area._replace(top=area.top + 1)
        return replacing.remove_duplicates(self._sheet, area, offsets)

    def to_dataframe(self, header: bool = True) -> pandas.DataFrame:
        """SDK only: read the cells as a pandas DataFrame. With `header`, the first row names the columns.

        Blanks are missing values, dates are datetimes, and errors are their text.

        Also: pandas, read a data frame
        """
        book, rows = self._book, self._sheet.block(self._read_area())
        names = [display_text(book, cell) for cell in rows.pop(0)] if header else None
        style = book.styles.get
        plain = [
            [to_plain(cell.value, style(cell.style).get("number_format"), book.date1904) for cell in row]
            for row in rows
        ]
        return frames.to_frame(plain, names)

    def set_dataframe(self, frame: pandas.DataFrame, header: bool = True, index: bool | None = None) -> Range:
        """SDK only: write a pandas DataFrame from the first cell on, and return the range that it fills.

        NaN and NaT become blanks, and dates stay dates. The index is written if it has a name or holds labels,
        unless `index` says otherwise.

        Also: pandas, write a data frame
        """
        rows = frames.to_rows(frame, header, index)
        area = contents.write_values(self._sheet, *self._area[:2], rows)
        self._warn_of_formula_text(area, rows)
        return self._range_proxy(self._sheet, area)

    def _searched(self) -> list[tuple[Worksheet, Area]]:
        return [(self._sheet, self._area)]

    def _column(self, area: Area, column: int | str) -> int:
        """A header wins over a letter."""
        if not isinstance(column, str):
            return area.left + guards.whole_number(column, "The column within the range", 1, area.width) - 1
        headers = [display_text(self._book, cell) for cell in self._sheet.block(area._replace(bottom=area.top))[0]]
        if column.casefold() in (folded := [header.casefold() for header in headers]):
            return area.left + folded.index(column.casefold())
        if column.isascii() and column.isalpha() and len(column) < 3 and area.holds(area.top, column_span(column)[0]):
            return column_span(column)[0]
        raise guards.invalid(f"{area} has no column {column!r}.", f"Its first row reads: {', '.join(headers[:30])}.")
