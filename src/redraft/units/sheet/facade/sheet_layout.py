"""A sheet's widths and heights, hidden rows and columns, frozen panes, view and protection."""

from redraft.units.sheet.edits import guards, views
from redraft.units.sheet.facade.base import SheetBase, column_span
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, match_area
lazy from redraft.units.sheet.layout.autofit import fit_column_widths, fit_row_heights
lazy from redraft.units.sheet.layout.geometry import Geometry

_WIDEST = 255
_TALLEST = 409


class SheetLayout(SheetBase):
    def set_column_width(
        self, columns: int | str, points: float | None = None, *, characters: float | None = None
    ) -> None:
        """Set the width of columns (`3`, `"C"` or `"C:E"`) in points, or in `characters` as Excel's dialog has it.

        A column is 48 points, or about 9 characters, to begin with.

        Also: widen a column, resize, fix ####

        >>> workbook.sheet("Budget").set_column_width("C:F", 90)
        >>> workbook.sheet("Budget").get_column_width("D")
        90.0
        """
        if (points is None) == (characters is None):
            raise guards.invalid("The width is missing, or given twice.", "Give either points or characters.")
        if points is not None:
            digit = self._geometry().lettering.digit
            characters = guards.number(points, "points", 0, _WIDEST * digit) / digit
        width = round(guards.number(characters, "characters", 0, _WIDEST), 4)
        self._sheet.column_formats.update(self._column_ids(columns), size=width, custom=True)

    def get_column_width(self, column: int | str) -> float:
        """The width of a column in points; 0 if it is hidden.

        >>> workbook.sheet("Budget").get_column_width("Z")
        48.0
        """
        return float(self._geometry().columns.size(column_span(column)[0]))

    def set_row_height(self, rows: int | str, points: float) -> None:
        """Set the height of rows (`3` or `"3:5"`) in points.

        Also: taller row, resize

        >>> workbook.sheet("Budget").set_row_height("4:9", 24)
        >>> workbook.sheet("Budget").get_row_height(5)
        24.0
        """
        height = guards.number(points, "points", 0, _TALLEST)
        self._sheet.row_formats.update(self._row_ids(rows), size=height, custom=True)

    def get_row_height(self, row: int) -> float:
        """The height of a row in points; 0 if it is hidden.

        >>> workbook.sheet("Budget").get_row_height(20)
        15.0
        """
        return float(self._geometry().rows.size(_row_span(row)[0]))

    def autofit_columns(self, columns: int | str | None = None) -> None:
        """Make columns as wide as their content; by default all that are used.

        Also: auto size, fit width, fix #### or clipped text

        >>> workbook.sheet("Budget").autofit_columns("B")
        >>> workbook.sheet("Budget").get_column_width("B") < 100
        True
        """
        book, sheet = self._session.calculated(), self._sheet
        guards.check_allowed(sheet, "formatColumns")
        first, last = (1, MAX_COLUMNS) if columns is None else column_span(columns)
        for column, width in fit_column_widths(book, sheet, range(first, last + 1)).items():
            sheet.column_formats.update([sheet.columns.id_at(column)], size=width, custom=True)

    def autofit_rows(self, rows: int | str | None = None) -> None:
        """Make rows as tall as their content, and let Excel keep them so; by default all that are used.

        Also: auto size, fit height, show wrapped text

        >>> workbook.sheet("Budget").autofit_rows(4)
        >>> workbook.sheet("Budget").get_row_height(4)
        15.0
        """
        book, sheet = self._session.calculated(), self._sheet
        guards.check_allowed(sheet, "formatRows")
        first, last = (1, sheet.last_row()) if rows is None else _row_span(rows)
        usual = self._geometry().usual_height
        for row, height in fit_row_heights(book, sheet, range(first, last + 1)).items():
            sheet.row_formats.update([sheet.rows.id_at(row)], size=None if height == usual else height, custom=False)

    def set_rows_hidden(self, rows: int | str, hidden: bool = True) -> None:
        """Hide rows (`3` or `"3:5"`), or show them again.

        Also: hide a row, unhide

        >>> workbook.sheet("Budget").set_rows_hidden("5:6")
        >>> workbook.sheet("Budget").get_row_height(5)
        0.0
        """
        self._sheet.row_formats.update(self._row_ids(rows), hidden=bool(hidden))

    def set_columns_hidden(self, columns: int | str, hidden: bool = True) -> None:
        """Hide columns (`3`, `"C"` or `"C:E"`), or show them again.

        Also: hide a column, unhide

        >>> workbook.sheet("Budget").set_columns_hidden("B")
        >>> workbook.sheet("Budget").get_column_width("B")
        0.0
        """
        self._sheet.column_formats.update(self._column_ids(columns), hidden=bool(hidden))

    def freeze_panes(self, rows: int = 0, columns: int = 0) -> None:
        """Keep the first rows and columns in view while scrolling. With neither, unfreeze.

        Also: freeze header, lock the top row, pin, sticky

        >>> workbook.sheet("Budget").freeze_panes(rows=3, columns=2)
        >>> workbook.sheet("Budget").get_frozen()
        {'rows': 3, 'columns': 2}
        """
        guards.whole_number(rows, "rows", 0, MAX_ROWS - 1)
        guards.whole_number(columns, "columns", 0, MAX_COLUMNS - 1)
        views.freeze(self._sheet, rows, columns)

    def get_frozen(self) -> dict[str, int]:
        """How many rows and columns are frozen.

        >>> workbook.sheet("Budget").get_frozen()
        {'rows': 3, 'columns': 0}
        """
        return dict(zip(("rows", "columns"), self._sheet.frozen(), strict=True))

    def set_gridlines(self, visible: bool) -> None:
        """Show or hide the grey lines between cells.

        Also: hide the grid

        >>> workbook.sheet("Budget").set_gridlines(True)
        """
        views.show_gridlines(self._sheet, bool(visible))

    def merged_ranges(self) -> list[str]:
        """The addresses of all merged cells.

        >>> workbook.sheet("Budget").merged_ranges()
        []
        """
        return list(map(str, self._sheet.merged_areas()))

    @property
    def protected(self) -> bool:
        """Whether its locked cells refuse edits.

        >>> workbook.sheet("Budget").protected
        False
        """
        return self._sheet.protected

    def protect(self) -> None:
        """Protect the sheet, with no password: only cells with `set_style(locked=False)` can then be changed.

        Also: lock cells, read-only

        >>> workbook.sheet("Budget").protect()
        >>> workbook.sheet("Budget").protected
        True
        """
        views.protect(self._sheet)

    def unprotect(self) -> None:
        """Lift the sheet's protection. The diff shows this; `protect()` brings it back with its password.

        Also: unlock

        >>> workbook.sheet("Budget").unprotect()
        """
        views.unprotect(self._sheet)

    def _geometry(self) -> Geometry:
        return Geometry(self._sheet)

    def _column_ids(self, columns: int | str) -> list[int]:
        guards.check_allowed(self._sheet, "formatColumns")
        return self._sheet.columns.ids(*column_span(columns))

    def _row_ids(self, rows: int | str) -> list[int]:
        guards.check_allowed(self._sheet, "formatRows")
        return self._sheet.rows.ids(*_row_span(rows))


def _row_span(rows: int | str) -> tuple[int, int]:
    if not isinstance(rows, str):
        return guards.whole_number(rows, "The row", 1, MAX_ROWS), rows
    if not rows.replace(":", "").isdecimal() or not (area := match_area(rows if ":" in rows else f"{rows}:{rows}")):
        raise guards.invalid(f"{rows!r} is not a row.", 'Give a number, or "3:5".')
    return area.top, area.bottom
