"""What is on a sheet besides cells and drawings, and how it prints."""

from collections.abc import Mapping, Sequence
from typing import Any

from redraft.units.sheet.facade.base import SheetBase, column_span
from redraft.units.sheet.facade.searching import Searching
from redraft.units.sheet.facade.tables import Table
from redraft.units.sheet.formula.address import GRID, Area
from redraft.units.sheet.objects import conditional_formats, filters, links, notes, printing, sparklines, validations
from redraft.units.sheet.objects.common import FORMAT_KINDS, VALIDATION_KINDS, on_cells
from redraft.units.sheet.worksheet import Worksheet


class SheetObjects(SheetBase, Searching):
    def tables(self) -> list[Table]:
        """The sheet's tables.

        >>> workbook.sheet("Budget").tables()
        []
        """
        return [Table(self._session, table) for table in self._sheet.features("table")]

    def filters(self) -> list[dict[str, Any]]:
        """The sheet's filter and those of its tables, each with its range and criteria.

        >>> shown = workbook.range("Budget!A3:H9").filter("Q1", ">", 50000)
        >>> workbook.sheet("Budget").filters()
        [{'range': 'A3:H9', 'criteria': {'C': '> 50000'}}]
        """
        return list(map(filters.describe_filter, filters.all_filters(self._sheet)))

    def reapply_filters(self) -> None:
        """Hide and show rows again by the filters' criteria. As in Excel, an edit alone does not do that.

        Also: refresh a filter

        >>> workbook.sheet("Budget").reapply_filters()
        """
        self._session.calculated()
        for feature in filters.all_filters(self._sheet):
            filters.reapply(feature)

    def clear_filters(self, remove_buttons: bool = False) -> None:
        """Drop the criteria of every filter on the sheet, and show their rows again.

        Also: show all rows, remove a filter, unfilter

        >>> shown = workbook.range("Budget!A3:H9").filter("Q1", ">", 50000)
        >>> workbook.sheet("Budget").clear_filters(remove_buttons=True)
        >>> workbook.sheet("Budget").filters()
        []
        """
        for feature in filters.all_filters(self._sheet):
            (filters.remove_filter if remove_buttons else filters.clear_criteria)(feature)

    def validations(self) -> list[dict[str, Any]]:
        """The sheet's validation rules and dropdowns.

        >>> workbook.sheet("Budget").validations()
        []
        """
        return list(map(validations.describe_validation, on_cells(self._sheet, VALIDATION_KINDS, GRID)))

    def conditional_formats(self) -> list[dict[str, Any]]:
        """The sheet's conditional formats, the strongest first.

        >>> workbook.sheet("Budget").conditional_formats()
        []
        """
        return conditional_formats.describe_all(on_cells(self._sheet, FORMAT_KINDS, GRID))

    def links(self) -> list[dict[str, Any]]:
        """The sheet's hyperlinks, each with its range and target.

        >>> workbook.sheet("Budget").links()
        []
        """
        return list(map(links.describe_link, self._sheet.features("hyperlink")))

    def notes(self) -> list[dict[str, Any]]:
        """The sheet's notes and threads of comments, each with its cell, text and author.

        >>> workbook.range("Budget!F5").set_note("Check this.", "Mei Lin")
        >>> workbook.sheet("Budget").notes()
        [{'cell': 'F5', 'text': 'Check this.', 'author': 'Mei Lin'}]
        """
        return notes.describe_notes(self._sheet)

    def sparklines(self) -> list[dict[str, Any]]:
        """The sheet's sparklines, each with its cell, kind and data.

        >>> workbook.sheet("Budget").sparklines()
        []
        """
        return [
            each for group in self._sheet.features("sparklineGroup") for each in sparklines.describe_sparklines(group)
        ]

    def set_page_setup(
        self,
        *,
        orientation: str | None = None,
        paper: str | None = None,
        pages_wide: int | None = None,
        pages_tall: int | None = None,
        scale: int | None = None,
        margins: float | Mapping[str, float] | None = None,
        print_area: str | None = None,
        title_rows: int | str | None = None,
        title_columns: str | None = None,
        header: str | Sequence[str] | None = None,
        footer: str | Sequence[str] | None = None,
        center: bool | None = None,
        gridlines: bool | None = None,
    ) -> None:
        """Set how the sheet prints. What is not given stays, and empty text removes an area, titles, header or footer.

        `orientation` is portrait or landscape; `paper` is A3, A4, A5, B4, B5, letter, legal or tabloid.
        `pages_wide` and `pages_tall` shrink it to fit, or else `scale` is a percentage. `margins` are points, for all
        sides or by side. `title_rows` (`"1:3"`) and `title_columns` repeat on each page. A header or footer is one
        centred text or [left, centre, right], and may hold {page}, {pages}, {date}, {time}, {sheet} and {file}.

        Also: print setup, landscape, fit to one page, print area, repeat header rows, page numbers

        >>> workbook.sheet("Budget").set_page_setup(orientation="landscape", pages_wide=1, footer="{page} of {pages}")
        """
        options = {name: value for name, value in locals().items() if name != "self" and value is not None}
        printing.set_page_setup(self._sheet, options)

    def set_page_breaks(self, rows: Sequence[int] = (), columns: Sequence[int | str] = ()) -> None:
        """Start a new printed page at each of these rows and columns, in place of the earlier breaks.

        >>> workbook.sheet("Budget").set_page_breaks([10])
        >>> workbook.sheet("Budget").get_page_setup()["row_breaks"]
        [10]
        """
        starts = [column_span(column)[0] for column in columns]
        printing.set_page_breaks(self._sheet, "rowBreaks", rows)
        printing.set_page_breaks(self._sheet, "colBreaks", starts)

    def get_page_setup(self) -> dict[str, Any]:
        """Read how the sheet prints, in the words of `set_page_setup`.

        >>> workbook.sheet("Budget").set_page_setup(title_rows=3)
        >>> workbook.sheet("Budget").get_page_setup()["title_rows"]
        '3:3'
        """
        return printing.describe_page_setup(self._sheet)

    def _searched(self) -> list[tuple[Worksheet, Area]]:
        return [(self._sheet, GRID)]
