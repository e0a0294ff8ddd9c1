"""A block of a sheet, read for drawing: its cells, how each looks, and where its text goes."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from redraft.render.scene import Rect
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.formula.address import MAX_COLUMNS, Area, match_area
from redraft.units.sheet.layout.geometry import Geometry
from redraft.units.sheet.layout.lettering import MARGIN, Block
from redraft.units.sheet.markup import is_true
from redraft.units.sheet.styles import Style
from redraft.units.sheet.worksheet import Worksheet

Position = tuple[int, int]


class Placed(NamedTuple):
    """A cell's text. It is aligned in `box`, starts at `left`, and is cut off outside `room`."""

    block: Block
    box: Rect
    left: float
    room: Rect


def view_flag(sheet: Worksheet, name: str) -> bool:
    """A switch of the sheet's view that is on by default, such as `showGridLines`."""
    views = sheet.setting("sheetViews")
    view = None if views is None else views.find("{*}sheetView")
    return view is None or is_true(view.get(name, "1"))


def filter_buttons(sheet: Worksheet) -> dict[Position, bool]:
    """The cells that have a filter button, and whether that filter is in use."""
    filters = [
        sheet.setting("autoFilter"),
        *(table.element().find("{*}autoFilter") for table in sheet.features("table")),
    ]
    buttons = {}
    for filter in filters:
        if filter is not None and (area := match_area(filter.get("ref", ""))):
            settings = {area.left + int(each.get("colId", 0)): each for each in filter.iterfind("{*}filterColumn")}
            for column in range(area.left, area.right + 1):
                own = settings.get(column)
                if own is None or (is_true(own.get("showButton", "1")) and not is_true(own.get("hiddenButton"))):
                    buttons[area.top, column] = own is not None and len(own) > 0
    return buttons


def place_text(
    geometry: Geometry, position: Position, cell: Cell, style: Style, row: dict[int, Cell], box: Rect
) -> Placed | None:
    """`box` is the cell's rectangle, or its merged area's. `row` holds the cells of its row, by column."""
    merged = geometry.merges.at(*position)
    if style.get("horizontal") == "centerContinuous" and not merged:
        styles, last = geometry.sheet.book.styles, position[1]
        while (after := row.get(last + 1)) and after.is_blank:
            if styles.get(after.style).get("horizontal") != "centerContinuous":
                break
            last += 1
        box = box._replace(width=geometry.columns.length(position[1], last))
    if not box.width or not (block := geometry.lettering.set(cell, style, box.width, box.height)):
        return None
    width = block.size[0]
    spare = box.width - 1.5 * MARGIN - width
    start_side = "right" if geometry.is_mirrored else "left"
    inset = {start_side: block.indent, "center": spare / 2}.get(block.align, spare - block.indent)
    left = box.left + 0.75 * MARGIN + inset
    room = box
    if block.spills and not merged and spare < block.indent:
        start = _reach(geometry, position, row, -1, box.left - left)
        end = _reach(geometry, position, row, 1, left + width - box.left - geometry.columns.size(position[1]))
        room = box._replace(
            left=box.left - start, width=max(start + geometry.columns.size(position[1]) + end, box.width)
        )
    return Placed(block, box, left, room)


def _reach(geometry: Geometry, position: Position, row: dict[int, Cell], step: int, wanted: float) -> float:
    """The width of the empty cells on one side, as far as they are wanted."""
    length, column = 0.0, position[1] + step
    while length < wanted and 1 <= column <= MAX_COLUMNS:
        size = geometry.columns.size(column)
        if size and ((column in row and not row[column].is_blank) or geometry.merges.at(position[0], column)):
            break
        length, column = length + size, column + step
    return length


class Window:
    """Rectangles here are measured from the top left corner of `area`.

    It also reads one row and column around the area, whose borders and fills reach into it.
    """

    def __init__(self, geometry: Geometry, area: Area) -> None:
        self.geometry, self.sheet, self.area = geometry, geometry.sheet, area
        self.colors = geometry.lettering.colors
        self.origin = geometry.rect(area)
        self.frame = Rect(0, 0, self.origin.width, self.origin.height)
        top, bottom = geometry.rows.around(area.top, area.bottom)
        left, right = geometry.columns.around(area.left, area.right)
        self.surroundings = Area(top, left, bottom, right)
        self.rows, self.columns = geometry.rows.visible(top, bottom), geometry.columns.visible(left, right)
        self.merged = geometry.merges.touching(self.surroundings)
        self.cells: dict[int, dict[int, Cell]] = {}
        """By row and column. Rows are whole, since text spills in from far away."""
        anchors = {area.top for area in self.merged}.difference(self.rows)
        for stretch in (*geometry.rows.stretches(top, bottom), *(range(row, row + 1) for row in anchors)):
            for row, column, cell in self.sheet.cells(Area(stretch[0], 1, stretch[-1], MAX_COLUMNS)):
                self.cells.setdefault(row, {})[column] = cell
        self.subjects = self._subjects()
        """Each cell that can show here, with the area that it covers."""
        self.styles = {
            position: self.sheet.book.styles.get(self.cell(*position).style) for position in self.positions()
        }

    def cell(self, row: int, column: int) -> Cell:
        found = self.cells.get(row, {}).get(column)
        return found or self.sheet.blank(self.sheet.rows.id_at(row), self.sheet.columns.id_at(column))

    def positions(self) -> set[Position]:
        return {(row, column) for row in self.rows for column in self.columns}.union(self.subjects)

    def within(self, area: Area) -> list[Position]:
        """The styled positions that lie in an area."""
        if area.bottom < self._top or area.top > self.surroundings.bottom:
            return []
        if area.size < len(self.styles):
            cells = ((r, c) for r in range(area.top, area.bottom + 1) for c in range(area.left, area.right + 1))
            return [position for position in cells if position in self.styles]
        return [position for position in self.styles if area.holds(*position)]

    def rect(self, area: Area) -> Rect:
        return self.shifted(self.geometry.rect(area))

    def shifted(self, box: Rect) -> Rect:
        """A rectangle that was measured from the corner of the sheet."""
        return Rect(box.left - self.origin.left, box.top - self.origin.top, box.width, box.height)

    @property
    def _top(self) -> int:
        return min(self.surroundings.top, self.merged[0].top) if self.merged else self.surroundings.top

    def _subjects(self) -> dict[Position, Area]:
        subjects = {(row, column): Area(row, column, row, column) for row in self.rows for column in self.columns}
        for row in self.rows:
            subjects |= {(row, column): Area(row, column, row, column) for column in self._nearest_outside(row)}
        for area in self.merged:
            rows = self.rows[bisect_left(self.rows, area.top) : bisect_left(self.rows, area.bottom + 1)]
            for row in rows:
                for column in range(
                    max(area.left, self.surroundings.left), min(area.right, self.surroundings.right) + 1
                ):
                    subjects.pop((row, column), None)
            subjects[area.top, area.left] = area
        return subjects

    def _nearest_outside(self, row: int) -> Iterator[int]:
        """The first cell with content on each side, as its text may spill in."""
        size, merges = self.geometry.columns.size, self.geometry.merges
        used = [column for column, cell in self.cells.get(row, {}).items() if not cell.is_blank and size(column)]
        before = [column for column in used if column < self.surroundings.left][-1:]
        after = [column for column in used if column > self.surroundings.right][:1]
        return (column for column in before + after if not merges.at(row, column))
