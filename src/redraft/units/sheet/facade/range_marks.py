"""What is attached to single cells: links, notes and sparklines."""

from typing import TYPE_CHECKING

from redraft.units.sheet.facade.base import RangeBase
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.objects import links, notes, sparklines
from redraft.units.sheet.objects.common import on_cells
from redraft.units.sheet.shown import notes as note_texts

if TYPE_CHECKING:
    from redraft.units.sheet.facade.range import Range


class RangeMarks(RangeBase):
    def set_link(self, target: str, text: str | None = None, tip: str | None = None) -> None:
        """Make the cells a link to a Web or `mailto:` address, or to a sheet, range or name of this workbook.

        `text` replaces what the first cell holds; an empty cell shows the target. `tip` shows under the pointer.

        Also: hyperlink, URL, jump to a sheet, table of contents

        >>> workbook.range("Summary!A7").set_link("Budget!A3", "See the details")
        >>> workbook.range("Summary!A8").set_link("https://example.com/policy")
        """
        links.set_link(self._sheet, self._area, target, text, tip)

    def get_link(self) -> str | None:
        """Read where the first cell links to, or None.

        >>> workbook.range("Summary!A7").set_link("Budget")
        >>> workbook.range("Summary!A7").get_link()
        'Budget!A1'
        """
        found = on_cells(self._sheet, ["hyperlink"], Area(*self._area[:2] * 2))
        return links.describe_link(found[0]).get("target") if found else None

    def remove_links(self) -> None:
        """Remove the links from these cells. Their text stays.

        Also: delete a hyperlink, unlink

        >>> workbook.range("Summary!A7").set_link("Budget")
        >>> workbook.range("Summary!A:A").remove_links()
        >>> workbook.sheet("Summary").links()
        []
        """
        links.remove_links(self._sheet, self._area)

    def set_note(self, text: str, author: str | None = None) -> None:
        """Put a note on the first cell, in place of any that it has. It shows under the pointer in Excel.

        Also: add a cell comment, annotate, remark

        >>> workbook.range("Budget!F5").set_note("Includes the year-end bonus.")
        """
        notes.set_note(self._sheet, *self._area[:2], text, author or self._session.context.author or "Redraft")

    def get_note(self) -> str | None:
        """Read the first cell's note or its thread of comments, or None.

        >>> workbook.range("Budget!F5").set_note("Check this.")
        >>> workbook.range("Budget!F5").get_note()
        'Check this.'
        """
        return note_texts(self._sheet).get(self._area[:2])

    def remove_notes(self) -> None:
        """Remove the notes and threads of comments from these cells.

        Also: delete a cell comment

        >>> workbook.range("Budget!F5").set_note("Check this.")
        >>> workbook.range("Budget!A1:H10").remove_notes()
        >>> workbook.sheet("Budget").notes()
        []
        """
        notes.remove_notes(self._sheet, self._area)

    def set_sparklines(self, data: str | Range, kind: str = "line", color: str = "#376092") -> None:
        """Draw a small chart in each cell of a column, from the rows of `data`; or of a row, from its columns.

        `kind` is line, column or win loss.

        Also: mini chart, trend in a cell

        >>> workbook.range("Budget!I4:I9").set_sparklines("C4:F9")
        >>> workbook.sheet("Budget").sparklines()[0]
        {'cell': 'I4', 'kind': 'line', 'data': 'Budget!C4:F4'}
        """
        sparklines.set_sparklines(self._sheet, self._filled_area(), *self._find(data, self._sheet), kind, color)

    def clear_sparklines(self) -> None:
        """Remove the sparklines from these cells.

        >>> workbook.range("Budget!I4:I9").set_sparklines("C4:F9", "column")
        >>> workbook.range("Budget!I4:I8").clear_sparklines()
        >>> len(workbook.sheet("Budget").sparklines())
        1
        """
        sparklines.clear_sparklines(self._sheet, self._area)
