"""One sheet of a Book: its axes, cells and formats, by position and by id."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

from redraft.core.axis import Axis
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.boxes import UNMOVED, to_area, to_box
from redraft.units.sheet.cells import (
    BLANK,
    TYPED,
    Cell,
    Formula,
    IdBox,
    Value,
    decode_cell,
    decode_value,
    encode_cell,
    same_cell,
)
from redraft.units.sheet.extent import Extent
from redraft.units.sheet.features import FeatureOwner
from redraft.units.sheet.formula.address import GRID, MAX_COLUMNS, MAX_ROWS, Area, column_name
from redraft.units.sheet.formula.bound import Bound, bind_imported, typed_text
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.own_row import count_own_row
from redraft.units.sheet.lines import Lines
from redraft.units.sheet.markup import decimal, is_true, make, whole
from redraft.units.sheet.rawrows import FILLED, RowContext, read_cell, read_cells
from redraft.units.sheet.styles import Style

if TYPE_CHECKING:
    from redraft.units.sheet.book import Book

AXES = "axes"

Row = Mapping[int, Cell]
"""Column id -> cell. It may hold deleted columns."""

_CACHED_ROWS = 4096
_FEW_CELLS = 4
_DEFAULT_WIDTH_PADDING = 1.140625


class Worksheet(FeatureOwner):
    """A chart sheet is one too, with no cells. `origin` is empty for a sheet that was added since the import."""

    def __init__(self, book: Book, id: int, record: dict[str, Any]) -> None:
        super().__init__(book)
        self.id = id
        self.record = record
        self.raw_collection = f"raw/{id}"
        self.cells_collection = f"cells/{id}"
        self.appended_collection = f"appended/{id}"
        self.guessed_collection = f"guessed/{id}"
        self.results_collection = f"calc/results/{id}"
        self.row_formats = Lines(book.editor, f"row-formats/{id}")
        self.column_formats = Lines(book.editor, f"column-formats/{id}")
        self._rows: dict[int, Row] = {}
        self._imported_rows: dict[int, Row] = {}
        self._shared: dict[int, tuple[int, int, str] | None] = {}
        self._merged: tuple[object, list[Area]] = None, []
        self._filled_down: dict[tuple[object, ...], Bound] = {}
        self._context = RowContext(book.string, self.shared_formula, book.date1904)

    @property
    def name(self) -> str:
        return str(self.record["name"])

    @property
    def deleted(self) -> bool:
        return "deleted" in self.record

    @property
    def hidden(self) -> bool:
        return "state" in self.record

    @property
    def rank(self) -> tuple[float, int]:
        return self.record["order"], self.id

    @property
    def is_grid(self) -> bool:
        return bool(self.origin.get("grid", True))

    @property
    def pristine(self) -> bool:
        """Whether it has the name, rows and columns that it was imported with."""
        is_named = not self.deleted and self.name == self.origin.get("name")
        return is_named and self.rows.pristine and self.columns.pristine

    @cached_property
    def origin(self) -> dict[str, Any]:
        return dict(self.book.editor.get("origin", self.id, {}))

    @cached_property
    def rows(self) -> Axis:
        return Axis(record) if (record := self.book.editor.get(AXES, f"{self.id}/rows")) else UNMOVED

    @cached_property
    def columns(self) -> Axis:
        return Axis(record) if (record := self.book.editor.get(AXES, f"{self.id}/columns")) else UNMOVED

    def axis(self, name: str) -> Axis:
        """`rows` or `columns`."""
        return self.rows if name == "rows" else self.columns

    def formats(self, name: str) -> Lines:
        return self.row_formats if name == "rows" else self.column_formats

    def put_axes(self, rows: Axis | None = None, columns: Axis | None = None) -> None:
        self.rows, self.columns = rows or self.rows, columns or self.columns
        self.book.editor.put(AXES, f"{self.id}/rows", self.rows.record)
        self.book.editor.put(AXES, f"{self.id}/columns", self.columns.record)
        self.book.restructured()

    def box(self, area: Area) -> IdBox:
        return to_box(area, self.rows, self.columns)

    def area(self, box: Iterable[int]) -> Area | None:
        """Where a box is now; None if all of its rows or columns were deleted."""
        return to_area(box, self.rows, self.columns)

    def row(self, row_id: int) -> Row:
        if (cells := self._rows.get(row_id)) is None:
            if len(self._rows) >= _CACHED_ROWS:
                self._rows.clear()
            imported, edits = self.imported_row(row_id), self.book.editor.get(self.cells_collection, row_id)
            cells = self._rows[row_id] = {**imported, **decode_edits(edits)} if edits else imported
        return cells

    def imported_row(self, row_id: int) -> Row:
        if (cells := self._imported_rows.get(row_id)) is None:
            if len(self._imported_rows) >= _CACHED_ROWS:
                self._imported_rows.clear()
            raw = self.book.editor.get(self.raw_collection, row_id) if row_id <= self.last_imported_row else None
            cells = self._imported_rows[row_id] = self.read_row(row_id, raw) if raw else {}
        return cells

    def read_row(self, row_id: int, raw: bytes) -> dict[int, Cell]:
        return dict(read_cells(raw, row_id, self._context))

    def cell_by_id(self, row_id: int, column_id: int) -> Cell:
        if (cells := self._rows.get(row_id)) is not None:
            return cells.get(column_id) or self.blank(row_id, column_id)
        if column_id in (edits := self.book.editor.get(self.cells_collection, row_id, ())):
            return decode_cell(edits[column_id])
        return self.imported_cell(row_id, column_id) or self.blank(row_id, column_id)

    def cells_by_id(self, row_id: int, column_ids: Sequence[int]) -> list[Cell]:
        if len(column_ids) > _FEW_CELLS:
            self.row(row_id)
        return [self.cell_by_id(row_id, id) for id in column_ids]

    def cell(self, row: int, column: int) -> Cell:
        return self.cell_by_id(self.rows.id_at(row), self.columns.id_at(column))

    def blank(self, row_id: int, column_id: int) -> Cell:
        """What stands where there is no cell: the style of its row, or else of its column."""
        style = self.row_formats.get(row_id).get("style") or self.column_formats.get(column_id).get("style")
        return Cell(None, style) if style else BLANK

    def style(self, row: int, column: int) -> Style:
        return self.book.styles.get(self.cell(row, column).style)

    def value(self, row: int, column: int) -> Value:
        return self.value_by_id(self.rows.id_at(row), self.columns.id_at(column))

    def value_by_id(self, row_id: int, column_id: int) -> Value:
        if column_id in (results := self.book.editor.get(self.results_collection, row_id, ())):
            return decode_value(results[column_id])
        return self.cell_by_id(row_id, column_id).value

    def bound(self, formula: Formula, row_id: int, column_id: int) -> Bound:
        """The bound form of the formula in that cell, whether it was imported or written."""
        if not isinstance(formula.source, str):
            return formula.source
        first = Host(self.id, row_id - formula.offset[0], column_id - formula.offset[1])
        pattern = first.column, *formula.source.split(str(first.row))
        if (known := self._filled_down.get(pattern)) is None:
            known = bind_imported(formula.source, self.book, first)
            # If the row's number stands only in references to that row, any row with this pattern binds alike.
            if count_own_row(known) == len(pattern) - 2 and len(self._filled_down) < _CACHED_ROWS:
                self._filled_down[pattern] = known
        return known

    def formula_text(self, cell: Cell, row_id: int, column_id: int) -> str | None:
        """As people read it, with its `=`."""
        if not (formula := cell.formula):
            return None
        if formula.attributes:
            return "=TABLE()"
        return typed_text(self.bound(formula, row_id, column_id), self.book, Host(self.id, row_id, column_id))

    def scan_rows(self, top: int = 1, bottom: int = MAX_ROWS, results: bool = False) -> Iterator[tuple[int, int, Row]]:
        """(position, id, cells) for the rows that have any, in order. With `results`, values are today's."""
        snapshot = self.book.snapshot()
        for first, count, position in self.rows.runs(top, bottom):
            last = first + count - 1
            edits = dict(snapshot.between(self.cells_collection, first, last))
            found = dict(snapshot.between(self.results_collection, first, last)) if results else {}
            raws = snapshot.between(self.raw_collection, first, last)
            for id, raw in with_ids(raws, sorted(edits.keys() | found.keys())):
                cells = self.read_row(id, raw) if raw else {}
                if id in edits:
                    cells |= decode_edits(edits[id])
                for column, value in found.get(id, {}).items():
                    cells[column] = Cell(decode_value(value), *(cells.get(column) or self.blank(id, column))[1:])
                yield position + id - first, id, cells

    def cells(self, area: Area = GRID, results: bool = True) -> Iterator[tuple[int, int, Cell]]:
        """(row, column, cell) for the cells that exist in an area, by row. Values are today's, spills included."""
        position = self.columns.position
        for row, _, cells in self.scan_rows(area.top, area.bottom, results):
            placed = sorted((column, cell) for id, cell in cells.items() if (column := position(id)))
            yield from ((row, column, cell) for column, cell in placed if area.left <= column <= area.right)

    def block(self, area: Area) -> list[list[Cell]]:
        """Every cell of an area, with today's value, as a list of rows."""
        ids = self.columns.ids(area.left, area.right)
        block = [[BLANK] * len(ids) for _ in range(area.top, area.bottom + 1)]
        for row, _, cells in self.scan_rows(area.top, area.bottom, results=True):
            block[row - area.top] = [cells.get(id, BLANK) for id in ids]
        return block

    def values(self, area: Area) -> list[list[Value]]:
        return [[cell.value for cell in row] for row in self.block(area)]

    def put_cells(self, row_id: int, cells: Mapping[int, Cell | None], before: Row | None = None) -> None:
        """Writes cells of one row, with no checks. None removes a cell. `before` saves reading them again."""
        editor = self.book.editor
        if len(cells) > _FEW_CELLS and not before:
            self.imported_row(row_id)
        edits = editor.get(self.cells_collection, row_id, {})
        for column, cell in cells.items():
            original = before.get(column) if before and column not in edits else None
            original = original or self.imported_cell(row_id, column) or self.blank(row_id, column)
            if same_cell(cell := cell or self.blank(row_id, column), original):
                edits.pop(column, None)
            else:
                edits[column] = encode_cell(cell)
                if cell.formula and cell.formula.array:
                    self._note_array(row_id, column)
        editor.put(self.cells_collection, row_id, dict(sorted(edits.items())) or None)
        self._rows.pop(row_id, None)
        if "_extent" in vars(self):
            self._extent.note(row_id, (column for column, cell in cells.items() if cell and not cell.is_blank))

    def note_results(self, before: Snapshot, after: Snapshot) -> None:
        if "_extent" in vars(self):
            for row_id, _, results in before.changes(after, self.results_collection):
                self._extent.note(row_id, results or ())

    def array_areas(self) -> list[Area]:
        """The blocks of array formulas that were entered with Ctrl+Shift+Enter, and of data tables."""
        formulas = (self.cell_by_id(*place).formula for place in sorted(self._array_places))
        boxes = (formula.array for formula in formulas if formula and formula.array and not formula.dynamic)
        return [area for box in boxes if (area := self.area(box))]

    def stored_array_results(self, dynamic_only: bool = True) -> set[tuple[int, int]]:
        """(row id, column id) of the cells that the file has as constants, though an array formula fills them."""
        found = set()
        for first in map(tuple, self.origin.get("arrays", ())):
            formula = self.imported_row(first[0])[first[1]].formula
            if formula and formula.array and not formula.attributes and (formula.dynamic or not dynamic_only):
                top, left, bottom, right = formula.array
                found |= set(product(range(top, bottom + 1), range(left, right + 1))) - {first}
        return found

    def input_cell(self, row_id: int, column_id: int, cell: Cell) -> Cell:
        """The cell to copy or move: without a value that only spilled there."""
        if (row_id, column_id) not in self._spilled or cell.rich == TYPED:
            return cell
        return Cell(None, cell.style) if cell[0::2] == self.imported_row(row_id).get(column_id, BLANK)[0::2] else cell

    def typed(self, row_id: int, column_id: int, cell: Cell) -> Cell:
        """A cell that somebody writes, told apart from the result that the file has spilled there."""
        is_on_spill = (place := (row_id, column_id)) in self._spilled or (self._spilled and place in self._array_places)
        is_plain = cell.value is not None and not (cell.formula or cell.rich)
        return cell._replace(rich=TYPED) if is_on_spill and is_plain else cell

    def column_styles(self, column_id: int) -> dict[int, int]:
        """Row id -> style, for the cells of a column that have one, without reading the others."""
        snapshot, styles = self.book.snapshot(), {}
        if column_id <= MAX_COLUMNS:
            styled = re.compile(rb"""<c r="%b\d+"[^>]*\ss=["'](\d+)""" % column_name(column_id).encode())
            styles = {
                id: int(found[1]) for id, raw in snapshot.items(self.raw_collection) if (found := styled.search(raw))
            }
        edited = snapshot.items(self.cells_collection)
        return styles | {id: decode_cell(cells[column_id]).style for id, cells in edited if column_id in cells}

    def add_merged(self, area: Area) -> None:
        self.add_feature("mergeCell", make("mergeCell", ref=area))

    def has_content(self, row_id: int) -> bool:
        """Whether any cell of a row holds a value or formula."""
        if not self.book.editor.get(self.cells_collection, row_id):
            return FILLED.search(self.book.editor.get(self.raw_collection, row_id, b"")) is not None
        return any(not cell.is_blank for cell in self.row(row_id).values())

    def column_has_content(self, column_id: int) -> bool:
        return self._extent.is_used(column_id)

    def last_row(self) -> int:
        """The last row with a value or formula; 0 on an empty sheet."""
        return self._extent.edge_row(last=True)

    def used_area(self) -> Area | None:
        """The smallest area around every value and formula. Formats do not count."""
        return self._extent.area()

    def merged_areas(self) -> list[Area]:
        if (features := self.features("mergeCell")) is not self._merged[0]:
            self._merged = features, [area for feature in features for area in feature.areas() if area.size > 1]
        return self._merged[1]

    def frozen(self) -> tuple[int, int]:
        """How many rows and columns stay in view."""
        views = self.setting("sheetViews")
        pane = None if views is None else views.find("{*}sheetView/{*}pane")
        if pane is None or not pane.get("state", "").startswith("frozen"):
            return 0, 0
        return min(whole(pane.get("ySplit")), MAX_ROWS - 1), min(whole(pane.get("xSplit")), MAX_COLUMNS - 1)

    def default_column_width(self) -> float:
        """In characters, padding included, as the file counts widths."""
        sizes = self.setting("sheetFormatPr")
        stated = {} if sizes is None else dict(sizes.items())
        return decimal(stated.get("defaultColWidth")) or whole(stated.get("baseColWidth"), 8) + _DEFAULT_WIDTH_PADDING

    @property
    def protected(self) -> bool:
        return (protection := self.setting("sheetProtection")) is not None and is_true(protection.get("sheet"))

    def shared_formula(self, index: int) -> tuple[int, int, str] | None:
        if index not in self._shared:
            record = self.book.editor.get(f"shared/{self.id}", index)
            self._shared[index] = record and (record[0], record[1], record[2])
        return self._shared[index]

    @cached_property
    def last_imported_row(self) -> int:
        return int(self.origin.get("last_row", 0))

    def imported_cell(self, row_id: int, column_id: int) -> Cell | None:
        """Reads no other cell of its row."""
        if row_id > self.last_imported_row or column_id > MAX_COLUMNS:
            return None
        if (cells := self._imported_rows.get(row_id)) is not None:
            return cells.get(column_id)
        raw = self.book.editor.get(self.raw_collection, row_id)
        return read_cell(raw, row_id, column_id, self._context) if raw else None

    @cached_property
    def _spilled(self) -> set[tuple[int, int]]:
        return self.stored_array_results()

    @cached_property
    def _array_places(self) -> set[tuple[int, int]]:
        """Where an array formula is, or once was."""
        written = self.book.snapshot().items(f"arrays/{self.id}")
        return {*map(tuple, self.origin.get("arrays", ())), *((row, id) for row, ids in written for id in ids)}

    def _note_array(self, row_id: int, column_id: int) -> None:
        self._array_places.add((row_id, column_id))
        ids = sorted(id for row, id in self._array_places if row == row_id)
        self.book.editor.put(f"arrays/{self.id}", row_id, ids)

    @cached_property
    def _extent(self) -> Extent:
        return Extent(self)


def decode_edits(record: Mapping[int, list[Any]]) -> dict[int, Cell]:
    return {column: decode_cell(cell) for column, cell in record.items()}


def with_ids(raws: Iterable[tuple[int, bytes]], ids: list[int]) -> Iterator[tuple[int, bytes | None]]:
    """The raw rows, with None for each of `ids` that has none; both ascend."""
    waiting = ids[::-1]
    for id, raw in raws:
        while waiting and waiting[-1] <= id:
            if (earlier := waiting.pop()) != id:
                yield earlier, None
        yield id, raw
    yield from ((id, None) for id in reversed(waiting))
