"""Sparklines: a small chart in each cell of a row or column."""

from typing import Any

from lxml import etree

from redraft.units.sheet.edits import formats, guards
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area, cell_name, match_area
from redraft.units.sheet.markup import X14
from redraft.units.sheet.objects.common import XM, add, detach, on_cells
from redraft.units.sheet.scope import address
from redraft.units.sheet.worksheet import Worksheet

_TYPES = {"line": "line", "column": "column", "win loss": "stacked"}
_MARKS = ("colorNegative", "colorAxis", "colorMarkers", "colorFirst", "colorLast", "colorHigh", "colorLow")


def set_sparklines(sheet: Worksheet, area: Area, source: Worksheet, data: Area, kind: str, color: str) -> None:
    type = _TYPES[guards.choice(kind, "kind", _TYPES)]
    if area.width == 1 and data.height == area.height:
        lines = [data._replace(top=row, bottom=row) for row in range(data.top, data.bottom + 1)]
    elif area.height == 1 and data.width == area.width:
        lines = [data._replace(left=column, right=column) for column in range(data.left, data.right + 1)]
    else:
        hint = "Give one column of cells with a row of data for each, or one row with a column for each."
        raise guards.invalid(f"The data {data} does not fit the cells {area}.", hint)
    settings = {"type": type, "displayEmptyCellsAs": "gap", **({} if kind == "line" else {"negative": "1"})}
    group = etree.Element(f"{{{X14}}}sparklineGroup", settings, {"x14": X14, "xm": XM})
    add(group, "colorSeries", **formats.color(color))
    for mark in _MARKS:
        add(group, mark, rgb="FF000000" if mark == "colorAxis" else "FFD00000")
    listing = add(group, "sparklines")
    for index, line in enumerate(lines):
        sparkline = add(listing, "sparkline")
        etree.SubElement(sparkline, f"{{{XM}}}f").text = address(source, line)
        place = (area.top + index, area.left) if area.width == 1 else (area.top, area.left + index)
        etree.SubElement(sparkline, f"{{{XM}}}sqref").text = cell_name(*place)
    clear_sparklines(sheet, area)
    sheet.add_feature("sparklineGroup", group)


def clear_sparklines(sheet: Worksheet, area: Area) -> None:
    guards.check_allowed(sheet, "sheet")
    for group in on_cells(sheet, ["sparklineGroup"], area):
        element = group.element()
        for sparkline in list(element.iter("{*}sparkline")):
            if (cell := match_area(sparkline.findtext("{*}sqref") or "")) and area.overlap(cell):
                detach(sparkline)
        if element.find(".//{*}sparkline") is None:
            group.delete()
        else:
            group.update(element)


def describe_sparklines(group: Feature) -> list[dict[str, Any]]:
    kind = next((kind for kind, type in _TYPES.items() if type == group.attribute("type")), "line")
    lines = group.element().iter("{*}sparkline")
    return [{"cell": line.findtext("{*}sqref"), "kind": kind, "data": line.findtext("{*}f")} for line in lines]
