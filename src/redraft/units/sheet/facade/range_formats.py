"""How a block of cells looks."""

from typing import Any

from redraft.units.sheet.edits import contents, formats, guards
from redraft.units.sheet.facade.base import RangeBase


class RangeFormats(RangeBase):
    def set_style(
        self,
        *,
        bold: bool | None = None,
        italic: bool | None = None,
        underline: bool | str | None = None,
        strike: bool | None = None,
        font_name: str | None = None,
        font_size: float | None = None,
        color: str | None = None,
        fill: str | None = None,
        number_format: str | None = None,
        align: str | None = None,
        vertical_align: str | None = None,
        wrap: bool | None = None,
        shrink: bool | None = None,
        indent: int | None = None,
        rotation: int | None = None,
        locked: bool | None = None,
    ) -> None:
        """Format the cells. What is not given stays as it is.

        `color` is the text's and `fill` the background's, like `#DDEBF7`; `fill="none"` removes it.
        `number_format` is an Excel code such as `#,##0.00`, `0.0%` or `yyyy-mm-dd`. `align` is left, center, right or
        justify; `vertical_align` is top, center or bottom. `locked` matters once the sheet is protected.

        Also: make bold, font, highlight, background colour, currency, percent, date format, wrap text, centre

        >>> workbook.sheet("Budget").range("C4").set_style(bold=True, fill="#FFF2CC", number_format="$#,##0")
        >>> workbook.sheet("Budget").range("C4").get_display()
        [['$182,000']]
        """
        options = {name: value for name, value in locals().items() if name != "self"}
        formats.restyle(self._sheet, self._area, formats.style_changes(options))

    def get_style(self) -> dict[str, Any]:
        """Read the format of the first cell, in the words of `set_style`. What is at its default is left out.

        Also: read font, colour, number format, border

        >>> workbook.sheet("Budget").range("A3").get_style()["fill"]
        '#1F3A5F'
        """
        return formats.describe_style(self._book, self._sheet.style(*self._area[:2]))

    def set_border(self, edges: str = "all", style: str = "thin", color: str = "#000000") -> None:
        """Draw lines around or between the cells.

        `edges` is all, outside, inside, top, bottom, left, right, horizontal or vertical.
        `style` is thin, medium, thick, double, dashed, dotted or hair; `none` removes the lines.

        Also: outline, box, grid, underline a total

        >>> workbook.sheet("Budget").range("A10:H10").set_border("bottom", "double")
        >>> workbook.sheet("Budget").range("A10").get_style()["border_bottom"]
        'double #000000'
        """
        formats.draw_borders(self._sheet, self._area, edges, style, color)

    def merge(self) -> None:
        """Merge the cells into one. All but the first must be empty.

        Also: combine cells, span, merge and centre

        >>> workbook.sheet("Budget").range("A1:H1").merge()
        >>> workbook.sheet("Budget").merged_ranges()
        ['A1:H1']
        """
        formats.merge_cells(self._sheet, self._area)

    def unmerge(self) -> None:
        """Split all merged cells that touch the range.

        >>> workbook.sheet("Budget").range("A1:H1").merge()
        >>> workbook.sheet("Budget").range("B1").unmerge()
        >>> workbook.sheet("Budget").merged_ranges()
        []
        """
        guards.check_allowed(self._sheet, "sheet")
        contents.unmerge(self._sheet, self._area)
