"""A table: a named block with a header, which grows with its data."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from redraft.units.sheet.edits import contents, guards
from redraft.units.sheet.edits.values import Plain
from redraft.units.sheet.facade.object_base import ObjectBase
from redraft.units.sheet.objects import filters, tables
from redraft.units.sheet.table_columns import column_names, data_rows, table_name

if TYPE_CHECKING:
    from redraft.units.sheet.facade.range import Range


class Table(ObjectBase):
    """An Excel table, from `range.add_table()` or `workbook.table(name)`. Formulas read it as `Name[Column]`.

    To rename a column, write in its header cell. Values written right under the table join it.
    """

    def __repr__(self) -> str:
        return f"<Table {self.name} {self._feature.areas()[0]}>"

    @property
    def name(self) -> str:
        """The name that formulas use.

        >>> workbook.range("Budget!A3:H9").add_table().name
        'Table1'
        """
        return table_name(self._feature)

    def columns(self) -> list[str]:
        """The names of its columns.

        Also: table headers, fields

        >>> workbook.range("Budget!A3:C9").add_table().columns()
        ['Department', 'Owner', 'Q1']
        """
        return column_names(self._feature.shown)

    def describe(self) -> dict[str, Any]:
        """Its name, range, columns, column formulas, totals, style and filter.

        >>> workbook.range("Budget!A3:G9").add_table().describe()["formulas"]
        {'Year': '=SUM(C4:F4)'}
        """
        return tables.describe_table(self._feature)

    def range(self) -> Range:
        """All its cells, with the header and the totals.

        >>> workbook.range("Budget!A3:H9").add_table().range().address
        'A3:H9'
        """
        return self._range_proxy(self._sheet, self._feature.areas()[0])

    def data_range(self) -> Range:
        """Its cells without the header and the totals.

        Also: table body

        >>> workbook.range("Budget!A3:H9").add_table().data_range().address
        'A4:H9'
        """
        return self._range_proxy(self._sheet, data_rows(self._feature))

    def column(self, column: int | str) -> Range:
        """The data cells of one column, by its name or its number within the table.

        >>> workbook.range("Budget!A3:H9").add_table().column("Q2").address
        'D4:D9'
        """
        at = tables.column_position(self._feature, column)
        return self._range_proxy(self._sheet, data_rows(self._feature)._replace(left=at, right=at))

    def get_records(self) -> list[dict[str, Plain]]:
        """Read its rows as dicts, keyed by the names of the columns. Rows that a filter hides are included.

        Also: read a table, table rows

        >>> workbook.range("Budget!A3:B9").add_table().get_records()[0]
        {'Department': 'Engineering', 'Owner': 'Mei Lin'}
        """
        names = self.columns()
        return [dict(zip(names, row, strict=True)) for row in self.data_range().get_values()]

    def append_rows(self, rows: Sequence[Sequence[Plain] | Mapping[str, Plain]]) -> Range:
        """Add rows at the end of the table, above its totals. A row is a list, or a dict by column name.

        Calculated columns are filled where no value is given. Sums, charts and rules over a whole column follow.
        If other cells are in the way, rows are inserted in the sheet.

        Also: add a row to a table, new record

        >>> table = workbook.range("Budget!A3:H9").add_table()
        >>> table.append_rows([{"Department": "Legal", "Q1": 9000}]).get_values()[0][:7]
        ['Legal', None, 9000, None, None, None, 9000]
        """
        listed = contents.check_rows(list(map(self._listed, rows)) if isinstance(rows, list | tuple) else rows)
        if not any(listed):
            raise guards.invalid("There are no values to append.", 'Give a list of rows, such as [["East", 4]].')
        self._session.settle_spills()
        area = tables.append_rows(self._feature, listed)
        self._warn_of_formula_text(area, listed)
        return self._range_proxy(self._sheet, area)

    def add_column(self, name: str, formula: str | None = None) -> Range:
        """Add a column on the right, and return its data cells. `formula` fills them, and rows that come later.

        Also: calculated column, new field in a table

        >>> table = workbook.range("Budget!A3:H9").add_table("Costs")
        >>> table.add_column("First half", "=[@Q1]+[@Q2]").get_value()
        370000
        """
        self._session.settle_spills()
        return self._range_proxy(self._sheet, tables.add_column(self._feature, name, formula))

    def set_totals(self, totals: Mapping[str, str | None] | None = None, label: str = "Total") -> None:
        """Show a totals row. `totals` gives columns sum, average, count, countNums, min, max, stdDev, var or a formula.

        By default every column of numbers is summed. Totals leave out rows that are filtered away.

        Also: add a total row to a table, subtotal

        >>> table = workbook.range("Budget!A3:F9").add_table("Costs")
        >>> table.set_totals({"Q1": "sum", "Q2": "max"})
        >>> table.range().get_values()[-1]
        ['Total', None, 432500, 188000, None, None]
        """
        self._session.calculated()
        tables.set_totals(self._feature, totals, label)

    def remove_totals(self) -> None:
        """Remove the totals row, and clear its cells.

        >>> table = workbook.range("Budget!A3:F9").add_table(totals=True)
        >>> table.remove_totals()
        >>> table.range().address
        'A3:F9'
        """
        tables.remove_totals(self._feature)

    def set_style(
        self,
        style: str | None = None,
        *,
        banded_rows: bool | None = None,
        banded_columns: bool | None = None,
        first_column: bool | None = None,
        last_column: bool | None = None,
    ) -> None:
        """Change the table's look: `Light1` to `Light21`, `Medium1` to `Medium28`, `Dark1` to `Dark11`, or `none`.

        Also: table style, stripes, zebra rows

        >>> table = workbook.range("Budget!A3:H9").add_table()
        >>> table.set_style("Light9", banded_rows=False)
        >>> table.describe()["style"]
        'TableStyleLight9'
        """
        flags = {name: value for name, value in locals().items() if name in tables.STYLE_FLAGS}
        tables.set_style(self._feature, style, flags)

    def filter(self, column: int | str, condition: str, *values: Any) -> int:
        """Hide the rows that fail a condition on one column, and return how many show. See `Range.filter`.

        Also: filter a table

        >>> workbook.range("Budget!A3:H9").add_table().filter("Q1", ">", 50000)
        3
        """
        self._session.calculated()
        position, table = tables.column_position(self._feature, column), self._feature
        return filters.set_criteria(filters.add_filter(self._sheet, table.areas()[0]), position, condition, values)

    def sort(self, by: int | str | Sequence[int | str], ascending: bool | Sequence[bool] = True) -> None:
        """Sort the table's rows by a column's name or number. Lists give several keys.

        >>> table = workbook.range("Budget!A3:H9").add_table()
        >>> table.sort("Owner")
        >>> table.column("Owner").get_value()
        'Amara Obi'
        """
        left, keys = data_rows(self._feature).left, [by] if isinstance(by, int | str) else by
        self.data_range().sort([tables.column_position(self._feature, key) - left + 1 for key in keys], ascending)

    def resize(self, address: str | Range) -> None:
        """Make the table cover other cells. Its header stays in its row, and no cell is cleared.

        Also: extend a table, shrink a table

        >>> table = workbook.range("Budget!A3:C9").add_table()
        >>> table.resize("A3:D9")
        >>> table.columns()
        ['Department', 'Owner', 'Q1', 'Q2']
        """
        self._session.calculated()
        sheet, area = self._find(address, self._sheet)
        if sheet is not self._sheet:
            raise guards.invalid("A table stays on its sheet when it is resized.", "Use range().move_to(...).")
        tables.resize(self._feature, area)

    def rename(self, name: str) -> None:
        """Give the table another name. Formulas and pivot tables follow.

        >>> workbook.range("Budget!A3:H9").add_table().rename("Costs")
        >>> workbook.table("Costs").name
        'Costs'
        """
        tables.rename(self._feature, name)

    def delete(self, keep_cells: bool = True) -> None:
        """Turn the table into plain cells, and references to it into addresses. `keep_cells=False` clears them too.

        Also: convert to range, remove a table

        >>> workbook.range("Budget!A3:H9").add_table().delete()
        >>> workbook.tables()
        []
        """
        tables.delete(self._feature, keep_cells)

    def _listed(self, row: Any) -> Any:
        if not isinstance(row, Mapping):
            return row
        left = self._feature.areas()[0].left
        values = {tables.column_position(self._feature, name) - left: value for name, value in row.items()}
        return [values.get(index) for index in range(max(values, default=-1) + 1)]
