"""Tables and their cells."""

from collections.abc import Sequence

from redraft.core.errors import RedraftError
from redraft.units import arguments
from redraft.units.slide import formats, tables
from redraft.units.slide.facade.base import nth
from redraft.units.slide.facade.shape import Shape
from redraft.units.slide.facade.text import TextHolder

_SIDES = {"left": "L", "right": "R", "top": "T", "bottom": "B"}
_MOST_LINES = 1000


class Cell(TextHolder):
    """One cell of a table."""

    def set_fill(self, color: str) -> None:
        """Fill it with "#RRGGBB", a theme colour such as "accent1", or "none".

        Also: shade a cell, highlight, cell background

        >>> presentation.slide(4).tables()[0].cell(2, 4).set_fill("#DFF3EA")
        """
        self._set({"tcPr/fill": formats.fill_markup(color)})

    def set_border(self, color: str = "text1", *, width: float = 1, sides: Sequence[str] = tuple(_SIDES)) -> None:
        """Draw its edges, or with "none" hide them.

        >>> presentation.slide(4).tables()[0].cell(2, 1).set_border("accent1", width=2, sides=["bottom"])
        """
        for side in [sides] if isinstance(sides, str) else sides:
            tag = f"ln{_SIDES[arguments.choice(side, 'The side', _SIDES)]}"
            thickness = formats.length(width, "The width", 1584)
            self._set({f"tcPr/{tag}": f'<a:{tag} w="{thickness}">{formats.fill_markup(color)}</a:{tag}>'})

    def set_vertical_align(self, align: str) -> None:
        """Put its text at the "top", "middle" or "bottom"."""
        self._set({"tcPr/@anchor": formats.ANCHORS[arguments.choice(align, "The alignment", formats.ANCHORS)]})


class Table(Shape):
    """A table on a slide. Rows and columns count from 1, and `set_format` reaches every cell."""

    @property
    def row_count(self) -> int:
        """How many rows it has, with the header."""
        return len(self._lines("row"))

    @property
    def column_count(self) -> int:
        """How many columns it has."""
        return len(self._lines("column"))

    def cell(self, row: int, column: int) -> Cell:
        """One of its cells.

        >>> presentation.slide(4).tables()[0].cell(1, 1).get_text()
        'Region'
        """
        key = self._deck.props(nth(self._lines("column"), column, "column"))["key"]
        line = nth(self._lines("row"), row, "row")
        cell = next((each for each in self._deck.children(line) if self._deck.props(each)["column"] == key), None)
        return Cell(self._session, cell or tables.fill_gap(self._deck, line, key))

    def get_values(self) -> list[list[str]]:
        """The text of each cell, by row.

        >>> presentation.slide(4).tables()[0].get_values()[0]
        ['Region', 'Revenue', 'Plan', 'Growth']
        """
        self._session.note_read(*self._paragraph_ids())
        return tables.values(self._deck, self._id)

    def set_values(self, rows: Sequence[Sequence[object]], *, row: int = 1, column: int = 1) -> None:
        """Write a block of cells, keeping their formats. The table grows if it has to.

        Also: fill a table, update table

        >>> presentation.slide(4).tables()[0].set_values([["$2.2M", "$2.0M"]], row=2, column=2)
        """
        texts = checked_rows(rows)
        arguments.whole_number(row, "The row", 1, self.row_count + 1)
        arguments.whole_number(column, "The column", 1, self.column_count + 1)
        while self.row_count < row + len(texts) - 1:
            tables.insert_row(self._deck, self._id, self.row_count)
        while self.column_count < column + max(map(len, texts)) - 1:
            tables.insert_column(self._deck, self._id, self.column_count)
        for down, line in enumerate(texts, row):
            for across, text in enumerate(line, column):
                if text or not tables.is_covered(self._deck, self.cell(down, across)._id):
                    self.cell(down, across).set_text(text)

    def append_rows(self, rows: Sequence[Sequence[object]]) -> None:
        """Add rows at the end, in the format of the last.

        Also: add a row to a table

        >>> presentation.slide(4).tables()[0].append_rows([["Oceania", "$0.1M", "$0.1M", "new"]])
        """
        self.set_values(rows, row=self.row_count + 1)

    def insert_rows(self, before: int, count: int = 1) -> None:
        """Add empty rows before a row.

        >>> presentation.slide(4).tables()[0].insert_rows(2)
        """
        for _ in self._span(before, count, "row", is_new=True):
            tables.insert_row(self._deck, self._id, before - 1)

    def insert_columns(self, before: int, count: int = 1) -> None:
        """Add empty columns before a column, or after the last. The table keeps its width.

        >>> presentation.slide(4).tables()[0].insert_columns(5)
        """
        for _ in self._span(before, count, "column", is_new=True):
            tables.insert_column(self._deck, self._id, before - 1)

    def delete_rows(self, first: int, count: int = 1) -> None:
        """Delete rows.

        >>> presentation.slide(4).tables()[0].delete_rows(3)
        """
        for _ in self._span(first, count, "row", is_new=False):
            tables.delete_row(self._deck, self._id, first - 1)

    def delete_columns(self, first: int, count: int = 1) -> None:
        """Delete columns.

        >>> presentation.slide(4).tables()[0].delete_columns(3)
        """
        for _ in self._span(first, count, "column", is_new=False):
            tables.delete_column(self._deck, self._id, first - 1)

    def set_column_width(self, column: int, width: float) -> None:
        """Set a column's width in points.

        >>> presentation.slide(4).tables()[0].set_column_width(1, 240)
        """
        self._deck.set_props(nth(self._lines("column"), column, "column"), {"@w": formats.length(width, "The width")})
        tables.resized(self._deck, self._id)

    def set_row_height(self, row: int, height: float) -> None:
        """Set a row's least height in points. It grows with its text.

        >>> presentation.slide(4).tables()[0].set_row_height(1, 48)
        """
        self._deck.set_props(nth(self._lines("row"), row, "row"), {"@h": formats.length(height, "The height")})
        tables.resized(self._deck, self._id)

    def merge_cells(self, row: int, column: int, last_row: int, last_column: int) -> None:
        """Make a block of cells one. The text of the others moves into the first.

        Also: span, join cells

        >>> presentation.slide(4).tables()[0].merge_cells(2, 3, 2, 4)
        """
        arguments.whole_number(
            last_row, "The last row", arguments.whole_number(row, "The row", 1, self.row_count), self.row_count
        )
        arguments.whole_number(column, "The column", 1, self.column_count)
        arguments.whole_number(last_column, "The last column", column, self.column_count)
        block = tables.Block(range(row - 1, last_row), range(column - 1, last_column))
        others = tables.blocks(self._deck, self._id)
        if set(block.spots()).intersection(spot for other in others for spot in other.spots()):
            raise arguments.invalid("Some of those cells are merged already.", "Call unmerge_cells on them first.")
        first, *covered = (self.cell(down + 1, across + 1)._id for down, across in block.spots())
        for cell in covered:
            tables.move_text(self._deck, cell, first)
        tables.mark_blocks(self._deck, self._id, [*others, block])

    def unmerge_cells(self, row: int, column: int) -> None:
        """Split the merged cell that covers a position.

        >>> presentation.slide(4).tables()[0].unmerge_cells(2, 3)
        """
        self.cell(row, column)
        others = [block for block in tables.blocks(self._deck, self._id) if (row - 1, column - 1) not in block.spots()]
        tables.mark_blocks(self._deck, self._id, others)

    def set_options(
        self,
        *,
        header_row: bool | None = None,
        total_row: bool | None = None,
        first_column: bool | None = None,
        banded_rows: bool | None = None,
    ) -> None:
        """Choose which parts the table's style sets off.

        Also: table style, stripes, totals

        >>> presentation.slide(4).tables()[0].set_options(first_column=True, banded_rows=False)
        """
        options = {"firstRow": header_row, "lastRow": total_row, "firstCol": first_column, "bandRow": banded_rows}
        self._set(
            {f"graphic/data/tbl/tblPr/@{key}": str(int(bool(on))) for key, on in options.items() if on is not None}
        )

    def _lines(self, kind: str) -> list[int]:
        return self._deck.children(self._id, kind)

    def _span(self, first: int, count: int, kind: str, is_new: bool) -> range:
        total = len(self._lines(kind))
        arguments.whole_number(first, f"The {kind}", 1, total + is_new)
        arguments.whole_number(count, "The count", 1, _MOST_LINES if is_new else total - first + 1)
        if not is_new and count == total:
            raise RedraftError("invalid-argument", f"A table needs at least one {kind}.", "Delete the table instead.")
        return range(count)


def checked_rows(rows: Sequence[Sequence[object]]) -> list[list[str]]:
    if not isinstance(rows, list | tuple) or not rows or not all(isinstance(row, list | tuple) and row for row in rows):
        raise arguments.invalid(
            "The rows are not a list of lists.", 'Give them like [["Region", "Sales"], ["East", 4]].'
        )
    arguments.whole_number(max(len(rows), *map(len, rows)), "The number of rows or columns", 1, _MOST_LINES)
    return [["" if value is None else str(value) for value in row] for row in rows]
