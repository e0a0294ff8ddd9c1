"""Rules about what the reader cannot see: numbers that show as ####, and text that is cut off."""

from functools import lru_cache

from redraft.render.text import text_width
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.layout.geometry import Geometry
from redraft.units.sheet.layout.lettering import wraps
from redraft.units.sheet.layout.window import Placed, place_text
from redraft.units.sheet.lint.faults import Fault, Strip
from redraft.units.sheet.number_format import display, format_value, is_date_format
from redraft.units.sheet.shown import display_text, is_number, number_format
from redraft.units.sheet.styles import Style

# A cut of less than this, in points, leaves every letter legible.
_LEEWAY = 2.5
_REMEMBERED = 100_000
_ZEROS = str.maketrans("123456789", "0" * 9)


class FitRules:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry, self._sheet = geometry, geometry.sheet
        self._fitting: set[tuple[object, ...]] = set()
        self._advances: dict[int, list[int]] = {}

    def check(self, strip: Strip, column: int, cell: Cell) -> Fault | None:
        geometry, row, value = self._geometry, strip.row, cell.value
        area = geometry.merges.at(row, column) or Area(row, column, row, column)
        style, height = self._sheet.book.styles.get(cell.style), geometry.stated_rows.size(row)
        key = self._likeness(cell, style), cell.style, cell.rich, area.left, area.right, height
        if key in self._fitting or area[:2] != (row, column) or not height:
            return None
        box = geometry.rect(area)
        placed = place_text(geometry, (row, column), cell, style, {}, box)
        if placed and placed.block.hashes:
            return self._hashes(row, column, cell)
        if placed and isinstance(value, str) and max(_lost(placed._replace(room=placed.box))) > _LEEWAY:
            position = self._sheet.columns.position
            neighbours = {at: other for id, other in strip.cells.items() if (at := position(id))}
            placed = place_text(geometry, (row, column), cell, style, neighbours, box)
            return placed and self._clipped(area, value, placed)
        if len(self._fitting) < _REMEMBERED and area.height == 1:
            self._fitting.add(key)
        return None

    def _likeness(self, cell: Cell, style: Style) -> object:
        """The same for values that take the same room, so that one measure serves for them all."""
        value, code = cell.value, style.get("number_format")
        is_one_line = not (wraps(style) or style.get("rotation"))
        if isinstance(value, str) and value.isascii() and is_one_line and not value.endswith(" "):
            if cell.style not in self._advances:
                font = self._geometry.lettering.font(style)._replace(size=1000)
                self._advances[cell.style] = [round(text_width(chr(code), font)) for code in range(128)]
            return "text", sum(map(self._advances[cell.style].__getitem__, value.encode()))
        if not is_number(value):
            return value
        if code and is_date_format(code):
            return "date", _shown_date(value, code, self._sheet.book.date1904)
        # Digits are all one width.
        return len(str(abs(int(value * 100 if code and "%" in code else value)))), value < 0, value == 0

    def _hashes(self, row: int, column: int, cell: Cell) -> Fault:
        book, value = self._sheet.book, cell.value
        message, fix = f"shows #### in place of {display_text(book, cell).strip()}", "Widen or autofit the column."
        if is_number(value) and not format_value(value, number_format(book, cell), book.date1904).showable:
            message, fix = f"shows ####, as {value} is no date", "Correct the value, or give it another number format."
        evidence = {"value": str(value), "number_format": number_format(book, cell)}
        return Fault("number-shows-hashes", self._sheet, row, column, message, fix, evidence)

    def _clipped(self, area: Area, text: str, placed: Placed) -> Fault | None:
        across, down = _lost(placed)
        if area.size == 1 and self._geometry.grows(area.top):
            down = 0
        if max(across, down) > _LEEWAY:
            fix = (
                "Widen the column, or wrap the text." if across > down else "Make the row taller, or the column wider."
            )
            evidence = {"text": text[:200], "hidden_points": round(max(across, down), 1)}
            return Fault("text-clipped", self._sheet, area.top, area.left, "has text that is cut off", fix, evidence)
        return None


@lru_cache(maxsize=1 << 12)
def _shown_date(serial: float, code: str, date1904: bool) -> str:
    return display(serial, code, date1904).translate(_ZEROS)


def _lost(placed: Placed) -> tuple[float, float]:
    """How much of the text's width and height is hidden. The space above and below letters does not count."""
    block, _, left, room = placed
    if block.turn % 90:
        return 0, 0
    width, height = block.size
    trailing = block.trailing_space if block.align == "left" else 0
    across = max(room.left - left, 0) + max(left + width - trailing - room.right, 0)
    ink = height if block.turn else sum(line.height for line in block.lines) * 0.92 - block.lines[0].height * 0.2
    return across, ink - room.height
