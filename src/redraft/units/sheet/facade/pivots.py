"""A pivot table."""

from typing import TYPE_CHECKING, Any

from redraft.core.changes import Notice
from redraft.units.sheet.facade.object_base import ObjectBase
from redraft.units.sheet.objects import pivot_sources, pivots
from redraft.units.sheet.places import place_of

if TYPE_CHECKING:
    from redraft.units.sheet.facade.range import Range


class PivotTable(ObjectBase):
    """A pivot table, from `sheet.add_pivot_table(...)` or `sheet.pivot_tables()`.

    As in Excel, its cells change only on `refresh()`. If its source changed, Excel refreshes it on opening the file.
    """

    def __repr__(self) -> str:
        return f"<PivotTable {self.name!r} {self._feature.areas()[0]}>"

    @property
    def name(self) -> str:
        """Its name.

        >>> workbook.add_sheet("Pivot").add_pivot_table("Budget!A3:H9", rows="Owner", values="Q1").name
        'PivotTable1'
        """
        return self._feature.attribute("name")

    def describe(self) -> dict[str, Any]:
        """Its name, range and source, and the fields in its rows, columns, values and filters.

        >>> workbook.add_sheet("Pivot").add_pivot_table("Budget!A3:H9", rows="Owner", values="Q1").describe()["values"]
        [['Q1', 'sum']]
        """
        return pivots.describe_pivot(self._feature)

    def range(self) -> Range:
        """Its cells, without the filters above them.

        Also: read pivot results

        >>> pivot = workbook.add_sheet("Pivot").add_pivot_table("Budget!A3:H9", rows="Owner", values="Q1")
        >>> pivot.range().get_values()[-1]
        ['Grand Total', 432500]
        """
        return self._range_proxy(self._sheet, self._feature.areas()[0])

    def refresh(self) -> bool:
        """Work it out again from its source, together with the pivot tables that share its cache.

        False, with a warning, if it uses something that only Excel can work out, such as grouped dates.

        Also: update a pivot table

        >>> pivot = workbook.add_sheet("Pivot").add_pivot_table("Budget!A3:H9", rows="Owner", values="Q1")
        >>> workbook.range("Budget!C4").set_value(0)
        >>> pivot.refresh(), pivot.range().get_values()[-1]
        (True, ['Grand Total', 250500])
        """
        self._session.calculated()
        if obstacle := pivots.refresh(self._feature):
            message = f"The pivot table {self.name!r} was not refreshed: only Excel can work out {obstacle}."
            self._session.warn(Notice("pivot-not-refreshed", message, place_of(self._sheet, self._feature.areas()[0])))
        else:
            self._note_source()
        return obstacle is None

    def delete(self) -> None:
        """Remove the pivot table and clear its cells.

        >>> workbook.add_sheet("Pivot").add_pivot_table("Budget!A3:H9", rows="Owner", values="Q1").delete()
        >>> workbook.sheet("Pivot").pivot_tables()
        []
        """
        pivots.delete(self._feature)

    def _note_source(self) -> None:
        """So that a merge warns if trunk changed the data since."""
        if (cache := pivot_sources.cache_of(self._feature)) and (found := pivot_sources.source_cells(cache)):
            self._session.note_read(*found)
