"""The objects that are known throughout a workbook."""

from redraft.units.sheet.facade.object_base import pick
from redraft.units.sheet.facade.pivots import PivotTable
from redraft.units.sheet.facade.searching import Searching
from redraft.units.sheet.facade.tables import Table


class WorkbookObjects(Searching):
    def tables(self) -> list[Table]:
        """The tables of all sheets.

        >>> workbook.tables()
        []
        """
        return [Table(self._session, table) for table in self._book.all_features("table")]

    def table(self, name: str) -> Table:
        """Get a table by its name.

        >>> added = workbook.range("Budget!A3:H9").add_table("Costs")
        >>> workbook.table("Costs").column("Q1").get_value()
        182000
        """
        return pick("table", name, {table: (table.name,) for table in self.tables()})

    def pivot_tables(self) -> list[PivotTable]:
        """The pivot tables of all sheets.

        Also: refresh all pivot tables

        >>> [pivot.refresh() for pivot in workbook.pivot_tables()]
        []
        """
        return [PivotTable(self._session, pivot) for pivot in self._book.all_features("pivotTable")]
