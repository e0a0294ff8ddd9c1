"""The words by which a person knows a cell: the text that starts its row, and the heading above it."""

from functools import cached_property

from redraft.units.sheet.cells import BLANK
from redraft.units.sheet.formula.address import GRID
from redraft.units.sheet.inspect.columns import header_row, sample_rows
from redraft.units.sheet.worksheet import Worksheet

_SEARCHED_LINES = 12
_LONGEST = 40


class Labels:
    def __init__(self, sheet: Worksheet) -> None:
        self._sheet = sheet

    def of_cell(self, row: int, column: int) -> str | None:
        heading = self.of_column(column) if row > self._headings[0] else None
        return " · ".join(filter(None, (self.of_row(row, before=column), heading))) or None

    def of_row(self, row: int, before: int = _SEARCHED_LINES) -> str | None:
        sheet = self._sheet
        cells = {} if row == self._headings[0] else sheet.row(sheet.rows.id_at(row))
        on_left = (cells.get(id, BLANK).value for id in sheet.columns.ids(1, min(before - 1, _SEARCHED_LINES)))
        return next((value[:_LONGEST] for value in on_left if isinstance(value, str)), None)

    def of_column(self, column: int) -> str | None:
        return self._headings[1].get(column)

    @cached_property
    def _headings(self) -> tuple[int, dict[int, str]]:
        """The row of headings, and their text by column."""
        rows = sample_rows(self._sheet, GRID._replace(bottom=_SEARCHED_LINES))[0]
        row = header_row(self._sheet, rows) or 0
        return row, {at: cell.value[:_LONGEST] for at, cell in rows.get(row, {}).items() if isinstance(cell.value, str)}
