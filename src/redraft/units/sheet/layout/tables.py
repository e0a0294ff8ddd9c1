"""Lays the styles of tables and pivot tables under the cells' own."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple

from redraft.ooxml import xml
from redraft.units.sheet.formula.address import Area, match_area
from redraft.units.sheet.layout.table_styles import TableStyle, table_style
from redraft.units.sheet.layout.track import Track
from redraft.units.sheet.layout.window import Window
from redraft.units.sheet.markup import is_true
from redraft.units.sheet.styles import Style
from redraft.units.sheet.worksheet import Worksheet


class _Table(NamedTuple):
    area: Area
    headers: int
    totals: int
    info: xml.Element


def apply_table_styles(window: Window) -> None:
    normal = window.geometry.lettering.normal
    for table in _tables(window.sheet):
        if positions := window.within(table.area):
            parts = table_style(window.sheet.book.styles, table.info.get("name", ""))
            hidden_above = cache(partial(_hidden_between, window.geometry.stated_rows, table.area.top + table.headers))
            for row, column in positions:
                under: dict[str, Any] = {}
                for name, area in _parts_at(table, parts, row, column, hidden_above(row)):
                    under |= _for_cell(parts.get(name, {}), area, row, column)
                own = dict(window.styles[row, column])
                if "font_color" in under and own.get("font_color") == normal.get("font_color"):
                    own.pop("font_color", None)
                window.styles[row, column] = under | own


def _tables(sheet: Worksheet) -> Iterator[_Table]:
    for feature in sheet.features("table"):
        root = feature.element()
        if (info := root.find("{*}tableStyleInfo")) is not None and (area := match_area(root.get("ref", ""))):
            yield _Table(area, int(root.get("headerRowCount", 1)), int(root.get("totalsRowCount", 0)), info)
    for feature in sheet.features("pivotTable"):
        root = feature.element()
        info, place = root.find("{*}pivotTableStyleInfo"), root.find("{*}location")
        if info is not None and place is not None and (area := match_area(place.get("ref", ""))):
            has_total = root.find("{*}rowItems/{*}i[@t='grand']") is not None
            yield _Table(area, int(place.get("firstDataRow", 1)), int(has_total), info)


def _parts_at(table: _Table, parts: TableStyle, row: int, column: int, hidden: int) -> Iterator[tuple[str, Area]]:
    """The parts that hold a cell, each with its area, from the weakest to the strongest. Stripes skip `hidden` rows."""
    area, info = table.area, table.info
    body = area._replace(top=area.top + table.headers, bottom=area.bottom - table.totals)
    yield "wholeTable", area
    if body.holds(row, column) and is_true(info.get("showColumnStripes")):
        name, left, right = _stripe(parts, "Column", area.left, column)
        yield name, body._replace(left=left, right=right)
    if body.holds(row, column) and is_true(info.get("showRowStripes")):
        name, top, bottom = _stripe(parts, "Row", body.top + hidden, row)
        yield name, body._replace(top=top, bottom=bottom)
    edges = (("Last", area.right), ("First", area.left))
    ends = [end for end, at in edges if column == at and is_true(info.get(f"show{end}Column"))]
    yield from ((f"{end.lower()}Column", area._replace(left=column, right=column)) for end in ends)
    if row < body.top:
        yield "headerRow", area._replace(bottom=body.top - 1)
    elif row > body.bottom:
        yield "totalRow", area._replace(top=body.bottom + 1)
    if not body.holds(row, column):
        band = "Header" if row < body.top else "Total"
        yield from ((f"{end.lower()}{band}Cell", Area(row, column, row, column)) for end in ends)


def _hidden_between(rows: Track, top: int, row: int) -> int:
    return max(row - top, 0) and row - top - sum(map(len, rows.stretches(top, row - 1)))


def _stripe(parts: TableStyle, direction: str, start: int, position: int) -> tuple[str, int, int]:
    names = f"first{direction}Stripe", f"second{direction}Stripe"
    first, second = (parts.get(name, {}).get("size", 1) for name in names)
    begin = position - (position - start) % (first + second)
    if position < begin + first:
        return names[0], begin, begin + first - 1
    return names[1], begin + first, begin + first + second - 1


def _for_cell(part: Style, area: Area, row: int, column: int) -> Style:
    """A part's outer borders reach only the cells on its edges; the others take its inner ones."""
    style = {name: value for name, value in part.items() if not name.startswith("border_")}
    sides = (
        ("top", row == area.top, "horizontal"),
        ("bottom", row == area.bottom, "horizontal"),
        ("left", column == area.left, "vertical"),
        ("right", column == area.right, "vertical"),
    )
    for side, is_outer, inner in sides:
        if line := part.get(f"border_{side if is_outer else inner}"):
            style[f"border_{side}"] = line
    return style
