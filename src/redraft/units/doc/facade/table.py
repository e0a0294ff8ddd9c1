"""A table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from redraft.units.arguments import invalid, whole_number
from redraft.units.doc import editing, inserting, inspect, places, tables
from redraft.units.doc.facade.base import Part, cell_texts, listed
from redraft.units.doc.facade.container import Cell
from redraft.units.doc.markup import tag
from redraft.units.doc.styles import style_id

if TYPE_CHECKING:
    from redraft.units.doc.facade.paragraph import Paragraph

_MOST_ROWS = 32_767


class Table(Part):
    """A table of a document. Rows and columns count from 1."""

    @property
    def location(self) -> str:
        """Where it is now."""
        return places.location(self._tree, self._id)

    @property
    def row_count(self) -> int:
        """How many rows it has, with the header."""
        return len(self._rows)

    @property
    def column_count(self) -> int:
        """How many columns its grid has."""
        return len(self._tree.children(self._id, "column"))

    def cell(self, row: int, column: int) -> Cell:
        """One cell. Each place that a merged cell covers gives that cell.

        >>> document.table(1).cell(2, 2).set_text("1,300")
        """
        row, column = whole_number(row, "row", 1, self.row_count), whole_number(column, "column", 1, self.column_count)
        if (id := tables.cell_at(self._tree, self._id, row - 1, column - 1)) is None:
            raise invalid(f"Row {row} has no cell in column {column}.", "get_values() shows None where there is none.")
        return Cell(self._session, id)

    def get_values(self) -> list[list[str | None]]:
        """The text of each cell, as rows. A place that is covered by a merged cell, or has no cell, is None.

        Also: read a table

        >>> document.table(1).get_values()[0]
        ['Region', 'Revenue', 'Growth']
        """
        self._session.note_read(*places.paragraphs_under(self._tree, self._id))
        return inspect.table_values(self._tree, self._id)

    def set_values(self, rows: Sequence[Sequence[Any]], row: int = 1, column: int = 1) -> Self:
        """Fill cells from a top left one, keeping their formats. None leaves a cell as it is.

        >>> document.table(1).set_values([["1,300", "9%"]], row=2, column=2).get_values()[1]
        ['North', '1,300', '9%']
        """
        texts = cell_texts(rows)
        cells = [
            (self.cell(row + down, column + across), text)
            for down, line in enumerate(texts)
            for across, text in enumerate(line)
            if rows[down][across] is not None
        ]
        for cell, text in cells:
            cell.set_text(text)
        return self

    def append_rows(self, rows: Sequence[Sequence[Any]]) -> Self:
        """Add rows at the bottom, formatted like the last.

        Also: add a row to a table

        >>> document.table(1).append_rows([["West", 410, "2%"]]).row_count
        5
        """
        return self.insert_rows(self.row_count + 1, rows)

    def insert_rows(self, before: int, rows: Sequence[Sequence[Any]] | int = 1) -> Self:
        """Add rows before a row: these values, or so many empty ones.

        >>> document.table(1).insert_rows(2, [["West", 410, "2%"]]).cell(2, 1).get_text()
        'West'
        """
        whole_number(before, "before", 1, self.row_count + 1)
        values = [[]] * whole_number(rows, "rows", 1, _MOST_ROWS) if isinstance(rows, int) else listed("rows", rows)
        texts = cell_texts(values)
        if any(len(line) > self.column_count for line in texts):
            raise invalid(f"A row has more values than the {self.column_count} columns.", "Insert columns first.")
        for number, line in enumerate(texts):
            row = tables.insert_row(self._tree, self._id, before - 1 + number, len(line))
            cells = {slot.start: slot.id for slot in tables.slots(self._tree, row)}
            for column, text in enumerate(line):
                if text and (column not in cells or tables.continues(self._tree, cells[column])):
                    hint = "Pass None for the places that a merged cell covers."
                    raise invalid(f"Column {column + 1} of the new row is part of a merged cell.", hint)
                if text:
                    Cell(self._session, cells[column]).set_text(text)
        return self

    def delete_rows(self, first: int, count: int = 1) -> Self:
        """Delete rows.

        >>> document.table(1).delete_rows(2).row_count
        3
        """
        for _ in self._doomed("row", first, count, self.row_count):
            tables.delete_row(self._tree, self._id, first - 1)
        return self

    def insert_columns(self, before: int, count: int = 1) -> Self:
        """Add empty columns before a column, or after the last with `column_count + 1`. The table keeps its width.

        Also: add a column to a table

        >>> document.table(1).insert_columns(4).set_values([["Target"]], column=4).get_values()[0]
        ['Region', 'Revenue', 'Growth', 'Target']
        """
        whole_number(before, "before", 1, self.column_count + 1)
        for _ in range(whole_number(count, "count", 1, tables.MOST_COLUMNS - self.column_count)):
            tables.insert_column(self._tree, self._id, before - 1)
        return self

    def delete_columns(self, first: int, count: int = 1) -> Self:
        """Delete columns.

        >>> document.table(1).delete_columns(2).get_values()[0]
        ['Region', 'Growth']
        """
        for _ in self._doomed("column", first, count, self.column_count):
            tables.delete_column(self._tree, self._id, first - 1)
        return self

    def get_column_widths(self) -> list[float]:
        """In points.

        >>> len(document.table(1).get_column_widths())
        3
        """
        return tables.widths(self._tree, self._id)

    def set_column_widths(self, widths: Sequence[float]) -> Self:
        """Set the width of every column, in points.

        Also: resize a table, make it fit the page

        >>> document.table(1).set_column_widths([200, 100, 100]).get_column_widths()
        [200.0, 100.0, 100.0]
        """
        tables.set_widths(self._tree, self._id, inserting.column_widths(listed("widths", widths), self.column_count))
        return self

    def merge_cells(self, row: int, column: int, rows: int = 1, columns: int = 1) -> Cell:
        """Merge a block of cells, given its top left one and its size. The merged cell keeps the text of all.

        Also: span, combine cells

        >>> document.table(1).merge_cells(2, 2, columns=2).get_text()
        '1,240\\n7%'
        """
        self.cell(row, column)
        down = range(row - 1, row - 1 + whole_number(rows, "rows", 1, self.row_count - row + 1))
        across = range(column - 1, column - 1 + whole_number(columns, "columns", 1, self.column_count - column + 1))
        return Cell(self._session, tables.merge_cells(self._tree, self._id, down, across))

    def set_style(self, name: str) -> Self:
        """Give it a table style of the document's, or `Table Grid` or `Report Table`.

        Also: borders

        >>> table = document.table(1).set_style("Table Grid")
        """
        self._tree.set_props(self._id, {"w:tblStyle": tag("tblStyle", style_id(self._tree, name, "table"))})
        return self

    def insert_paragraph_after(self, text: str = "", style: str | None = None) -> Paragraph:
        """Add a paragraph under it.

        Also: caption

        >>> document.table(1).insert_paragraph_after("Thousands of dollars", style="Caption").get_style()
        'Caption'
        """
        tree, id = self._tree, self._id
        node = editing.paragraph(text, editing.styled(tree, style))
        return self._session.paragraph(tree.add(tree.parent(id), node, tree.index(id) + 1))

    def move_after(self, other: Paragraph | Table) -> Self:
        """Move it to just after a paragraph.

        >>> table = document.table(1).move_after(document.paragraph(4))
        """
        editing.move(self._tree, self._id, self._block(other), after=True)
        return self

    def delete(self) -> None:
        """Delete it.

        >>> document.table(1).delete()
        >>> document.tables()
        []
        """
        parent = self._tree.parent(self._id)
        editing.delete(self._tree, [self._id])
        editing.close(self._tree, parent)

    @property
    def _rows(self) -> list[int]:
        return places.members(self._tree, self._id, "row")

    def _doomed(self, noun: str, first: int, count: int, size: int) -> range:
        whole_number(count, "count", 1, size - whole_number(first, "first", 1, size) + 1)
        if count == size:
            raise invalid(f"A table must keep one {noun}.", "Call delete() to delete the whole table.")
        return range(count)
