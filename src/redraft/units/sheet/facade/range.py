"""A block of cells: its values and formulas, and moving them about."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from redraft.units.sheet.cells import BLANK
from redraft.units.sheet.edits import contents, formats, guards, relocations
from redraft.units.sheet.edits.entry import read_typed
from redraft.units.sheet.edits.values import Plain, to_plain
from redraft.units.sheet.facade.base import column_span
from redraft.units.sheet.facade.range_data import RangeData
from redraft.units.sheet.facade.range_formats import RangeFormats
from redraft.units.sheet.facade.range_marks import RangeMarks
from redraft.units.sheet.facade.range_rules import RangeRules
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area
from redraft.units.sheet.formula.storage import to_stored
from redraft.units.sheet.shown import display_text

if TYPE_CHECKING:
    from redraft.units.sheet.facade.sheet import Sheet


class Range(RangeData, RangeRules, RangeMarks, RangeFormats):
    """A cell or a block of cells. It keeps to its cells when rows or columns are inserted or deleted."""

    @property
    def address(self) -> str:
        """Where the range is now, such as `B2:D9`.

        >>> workbook.sheet("Budget").range("$c$4:d5").address
        'C4:D5'
        """
        return str(self._area)

    @property
    def sheet(self) -> Sheet:
        """The sheet that the range is on.

        >>> workbook.range("Budget!A1").sheet.name
        'Budget'
        """
        return self._sheet_proxy(self._sheet)

    @property
    def row(self) -> int:
        """The number of its first row.

        >>> workbook.range("Budget!C4:F9").row
        4
        """
        return self._area.top

    @property
    def column(self) -> int:
        """The number of its first column; A is 1.

        >>> workbook.range("Budget!C4:F9").column
        3
        """
        return self._area.left

    @property
    def row_count(self) -> int:
        """How many rows it has.

        Also: height, size

        >>> workbook.range("Budget!C4:F9").row_count
        6
        """
        return self._area.height

    @property
    def column_count(self) -> int:
        """How many columns it has.

        Also: width, size

        >>> workbook.range("Budget!C4:F9").column_count
        4
        """
        return self._area.width

    def offset(self, rows: int = 0, columns: int = 0) -> Range:
        """The range of the same size that far down and to the right.

        Also: next cell, neighbour, shift

        >>> workbook.range("Budget!C4").offset(1, 2).address
        'E5'
        """
        area = self._area
        guards.whole_number(rows, "rows", 1 - area.top, MAX_ROWS - area.bottom)
        guards.whole_number(columns, "columns", 1 - area.left, MAX_COLUMNS - area.right)
        return self._range_proxy(self._sheet, area.shifted(rows, columns))

    def resize(self, rows: int, columns: int) -> Range:
        """The range of that size with the same first cell.

        >>> workbook.range("Budget!C4").resize(2, 3).address
        'C4:E5'
        """
        top, left, _, _ = self._area
        bottom = top + guards.whole_number(rows, "rows", 1, MAX_ROWS - top + 1) - 1
        right = left + guards.whole_number(columns, "columns", 1, MAX_COLUMNS - left + 1) - 1
        return self._range_proxy(self._sheet, Area(top, left, bottom, right))

    def get_value(self) -> Plain:
        """Read the value of the first cell; for a formula, its result.

        A blank is None, a cell with a date format is a `date` or `datetime`, and an error is its text, such as `#N/A`.

        Also: read a cell, result, total

        >>> workbook.sheet("Budget").range("C4").get_value()
        182000
        """
        book, sheet, (row, column, _, _) = self._session.calculated(), self._sheet, self._area
        self._session.note_read(sheet, Area(row, column, row, column))
        return to_plain(sheet.value(row, column), sheet.style(row, column).get("number_format"), book.date1904)

    def get_values(self) -> list[list[Plain]]:
        """Read the values as a list of rows. Whole columns, such as `A:C`, end at the last used row.

        Also: read cells, data, table

        >>> workbook.sheet("Budget").range("A4:B5").get_values()
        [['Engineering', 'Mei Lin'], ['Sales', 'Omar Haddad']]
        """
        book, rows = self._book, self._sheet.block(self._read_area())
        style = book.styles.get
        return [
            [to_plain(cell.value, style(cell.style).get("number_format"), book.date1904) for cell in row]
            for row in rows
        ]

    def get_display(self) -> list[list[str]]:
        """Read the text that the cells show, with their number formats, as a list of rows.

        Also: formatted value, displayed text

        >>> workbook.sheet("Budget").range("C4").get_display()
        [['182,000']]
        """
        return [[display_text(self._book, cell) for cell in row] for row in self._sheet.block(self._read_area())]

    def set_value(self, value: Plain) -> None:
        """Write one value into every cell. Text stays text, None clears, and a date gets a date format.

        Also: change a cell, edit, update, put a number, write text

        >>> workbook.sheet("Budget").range("C4").set_value(190000)
        >>> workbook.sheet("Budget").range("G4").get_value()
        770000
        """
        area = self._filled_area()
        self._write([[value] * area.width] * area.height)

    def set_values(self, rows: Sequence[Sequence[Plain]]) -> Range:
        """Write a list of rows, and return the range that they fill.

        They must fit the range exactly, unless it is one cell: then they start there.

        Also: write a block, paste data, bulk update, fill in a table

        >>> workbook.sheet("Budget").range("A13").set_values([["Legal", 900], ["Travel", 450]]).address
        'A13:B14'
        """
        area, rows = self._area, contents.check_rows(rows)
        height, width = len(rows), max(map(len, rows), default=0)
        fits = height in (area.height, height * (area.height == MAX_ROWS))
        fits &= width in (area.width, width * (area.width == MAX_COLUMNS))
        if not width or (area.size > 1 and not fits):
            message = (
                f"{area} is {area.height} × {area.width} cells (rows × columns), and the values are {height} × {width}."
            )
            raise guards.invalid(message, "Name only the first cell, or a range of the same size.")
        return self._range_proxy(self._sheet, self._write(rows))

    def enter(self, rows: Sequence[Sequence[str]]) -> None:
        """Write text as if a person typed it, from the first cell on.

        `=` starts a formula and `'` plain text. Numbers, percentages, TRUE, FALSE and ISO dates become values.

        Also: type, parse input

        >>> workbook.sheet("Budget").range("A13").enter([["12%", "=A13*2", "007"]])
        >>> workbook.sheet("Budget").range("A13:C13").get_values()
        [[0.12, 0.24, '007']]
        """
        sheet, (top, left, _, _) = self._sheet, self._area
        typed = [[str(text) for text in row] for row in contents.check_rows(rows)]
        places = {
            (top + down, left + across): text for down, row in enumerate(typed) for across, text in enumerate(row)
        }
        as_text = {place for place in places if sheet.style(*place).get("number_format") == "@"}
        formulas = {
            place: text for place, text in places.items() if text[1:] and text[0] == "=" and place not in as_text
        }
        for text in formulas.values():
            to_stored(text, "Table")
        read = {
            place: (text.removeprefix("'"), None) if place in as_text else read_typed("" if place in formulas else text)
            for place, text in places.items()
        }
        if not places:
            return
        values = [[read[top + down, left + across][0] for across in range(len(row))] for down, row in enumerate(typed)]
        contents.write_values(sheet, top, left, values)
        for place, (_, code) in read.items():
            if place in formulas:
                contents.write_formula(sheet, Area(*place, *place), formulas[place])
            elif code and code != "General" and "number_format" not in sheet.style(*place) and not sheet.protected:
                formats.restyle(sheet, Area(*place, *place), {"number_format": code})

    def get_formula(self) -> str | None:
        """Read the formula of the first cell, or None if it has none.

        >>> workbook.sheet("Budget").range("G4").get_formula()
        '=SUM(C4:F4)'
        """
        sheet = self._sheet
        ids = contents.host_at(sheet, *self._area[:2])[1:]
        return sheet.formula_text(sheet.row(ids[0]).get(ids[1], BLANK), *ids)

    def get_formulas(self) -> list[list[str | None]]:
        """Read the formulas as a list of rows, with None where there is none.

        >>> workbook.sheet("Budget").range("F4:G4").get_formulas()
        [[None, '=SUM(C4:F4)']]
        """
        sheet, area = self._sheet, self._filled_area()
        columns = sheet.columns.ids(area.left, area.right)
        return [
            [sheet.formula_text(cell, row, column) for cell, column in zip(cells, columns, strict=True)]
            for cells, row in zip(sheet.block(area), sheet.rows.ids(area.top, area.bottom), strict=True)
        ]

    def set_formula(self, formula: str) -> None:
        """Write a formula, in English with commas. It is for the first cell, and fills the others as Excel does.

        References without `$` shift from cell to cell. A formula that gives several values spills.

        Also: calculate, sum, fill down, computed column

        >>> workbook.sheet("Budget").range("I4:I9").set_formula("=G4/4")
        >>> workbook.sheet("Budget").range("I5").get_formula()
        '=G5/4'
        """
        contents.write_formula(self._sheet, self._filled_area(), formula)

    def set_array_formula(self, formula: str) -> None:
        """Write one formula over the whole range, as Ctrl+Shift+Enter does, for versions of Excel that cannot spill.

        Also: CSE, legacy array

        >>> workbook.sheet("Budget").range("J4:J5").set_array_formula("=C4:C5*2")
        >>> workbook.sheet("Budget").range("J5").get_value()
        192000
        """
        contents.write_formula(self._sheet, self._filled_area(), formula, as_array=True)

    def clear(self, what: str = "contents") -> None:
        """Empty the cells. `what` is `contents`, `formats` or `all`.

        Also: erase, remove values, blank, reset format

        >>> workbook.sheet("Budget").range("C4:F4").clear()
        >>> workbook.sheet("Budget").range("G4").get_value()
        0
        """
        guards.choice(what, "what", ("contents", "formats", "all"))
        contents.clear(self._sheet, self._area, what != "formats", what != "contents")

    def sort(
        self, by: int | str | Sequence[int | str], ascending: bool | Sequence[bool] = True, header: bool = False
    ) -> None:
        """Sort the rows by the range's `by`-th column, or by a column's letter. Lists give several keys.

        With `header`, the first row stays. Blanks go last, ties keep their order, and hidden rows stay.

        Also: order, rank, arrange, descending

        >>> workbook.sheet("Budget").range("A4:H9").sort(3)
        >>> workbook.sheet("Budget").range("A4").get_value()
        'People'
        """
        self._session.calculated()
        area = self._filled_area()
        columns = list(by) if isinstance(by, list | tuple) else [by]
        directions = list(ascending) if isinstance(ascending, list | tuple) else [ascending] * len(columns)
        if len(directions) != len(columns) or not all(isinstance(direction, bool) for direction in directions):
            raise guards.invalid(f"ascending is {ascending!r}.", "Give True or False, or one of them for each key.")
        numbers = (column_span(key)[0] - area.left + 1 if isinstance(key, str) else key for key in columns)
        offsets = [guards.whole_number(number, "The column within the range", 1, area.width) - 1 for number in numbers]
        if area.height > 1 + bool(header):
            keys = list(zip(offsets, map(bool, directions), strict=True))
            relocations.sort_rows(self._sheet, area._replace(top=area.top + bool(header)), keys)

    def move_to(self, destination: str | Range) -> Range:
        """Cut the cells and paste them at `destination`, which may be on another sheet. References follow them.

        Also: cut and paste, relocate, drag

        >>> workbook.sheet("Budget").range("G10").move_to("J2").address
        'J2'
        >>> workbook.sheet("Budget").range("H4").get_formula()
        '=G4/$J$2'
        """
        self._session.calculated()
        area, (sheet, (top, left, _, _)) = self._filled_area(), self._find(destination, self._sheet)
        target = area.shifted(top - area.top, left - area.left)
        relocations.cut_and_paste(self._sheet, area, sheet, target)
        return self._range_proxy(sheet, target)

    def copy_to(self, destination: str | Range, paste: str = "all") -> Range:
        """Copy the cells to `destination`, repeating them over a larger one. Formulas shift as in Excel.

        `paste` is `all`, `values`, `formulas` or `formats`.

        Also: copy and paste, duplicate cells, paste special, paste values, format painter

        >>> workbook.sheet("Budget").range("A4:H4").copy_to("A13").address
        'A13:H13'
        >>> workbook.sheet("Budget").range("G13").get_formula()
        '=SUM(C13:F13)'
        """
        guards.choice(paste, "paste", ("all", "values", "formulas", "formats"))
        area = self._filled_area() if paste == "formats" else self._read_area()
        sheet, asked = self._find(destination, self._sheet)
        target = area.shifted(asked.top - area.top, asked.left - area.left)
        bottom = asked.bottom if area.height < asked.height < MAX_ROWS else target.bottom
        right = asked.right if area.width < asked.width < MAX_COLUMNS else target.right
        contents.copy_cells(self._sheet, area, sheet, target := target._replace(bottom=bottom, right=right), paste)
        return self._range_proxy(sheet, target)

    def fill_down(self) -> None:
        """Copy the first row, with its formats, into the rows under it.

        Also: extend a formula, autofill, drag down

        >>> workbook.sheet("Budget").range("H4:H10").fill_down()
        >>> workbook.sheet("Budget").range("H10").get_formula()
        '=G10/$G$10'
        """
        area = self._filled_area()
        if area.height > 1:
            first, rest = area._replace(bottom=area.top), area._replace(top=area.top + 1)
            contents.copy_cells(self._sheet, first, self._sheet, rest, "all")

    def fill_right(self) -> None:
        """Copy the first column, with its formats, into the columns on its right.

        Also: extend a formula, autofill, drag across

        >>> workbook.sheet("Budget").range("C4:F4").fill_right()
        >>> workbook.sheet("Budget").range("F4").get_value()
        182000
        """
        area = self._filled_area()
        if area.width > 1:
            first, rest = area._replace(right=area.left), area._replace(left=area.left + 1)
            contents.copy_cells(self._sheet, first, self._sheet, rest, "all")

    def _write(self, rows: Sequence[Sequence[object]]) -> Area:
        area = contents.write_values(self._sheet, *self._area[:2], rows)
        self._warn_of_formula_text(area, rows)
        return area
