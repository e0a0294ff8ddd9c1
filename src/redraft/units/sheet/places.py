"""How a diff, a conflict or a comment names some cells."""

from redraft.core.changes import Place
from redraft.units.sheet.formula.address import GRID, MAX_COLUMNS, MAX_ROWS, Area, column_name, quote_sheet
from redraft.units.sheet.worksheet import Worksheet


def range_text(area: Area) -> str:
    """`B2:D9`, or `3:4` and `C:D` for whole rows and columns."""
    if area.width == MAX_COLUMNS:
        return f"{area.top}:{area.bottom}"
    return f"{column_name(area.left)}:{column_name(area.right)}" if area.height == MAX_ROWS else str(area)


def location_of(sheet: Worksheet, area: Area = GRID) -> str:
    return sheet.name if area == GRID else f"{quote_sheet(sheet.name)}!{range_text(area)}"


def place_of(sheet: Worksheet, area: Area = GRID) -> Place:
    return {"sheet": sheet.name} if area == GRID else {"sheet": sheet.name, "range": range_text(area)}


def band(first: int, last: int, axis: str) -> Area:
    """Whole `rows` or `columns`."""
    return GRID._replace(top=first, bottom=last) if axis == "rows" else GRID._replace(left=first, right=last)


def line_words(first: int, last: int, axis: str) -> str:
    """`row 3`, `rows 3 to 5` or `columns C to D`."""
    names = [str(at) if axis == "rows" else column_name(at) for at in (first, last)]
    return f"{axis[:-1]} {names[0]}" if first == last else f"{axis} {names[0]} to {names[1]}"
