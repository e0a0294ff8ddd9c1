"""Brings the values that a chart keeps of its data up to date with the cells."""

from collections.abc import Sequence

from redraft.ooxml import xml
from redraft.units.sheet.cells import Cell, Error
from redraft.units.sheet.formula.address import match_area, split_sheet
from redraft.units.sheet.scope import address, named_range
from redraft.units.sheet.shown import display_text, is_number, number_format
from redraft.units.sheet.sources import source_areas, source_cells
from redraft.units.sheet.text import encode_text
from redraft.units.sheet.worksheet import Worksheet

_CATEGORIES = ("cat", "xVal")


def refresh_caches(space: xml.Element, sheet: Worksheet) -> bool:
    """Changes a chart's XML, in today's addresses. False if some data is not cells of this workbook, and stays."""
    # A pivot chart's references take in the totals too, which it does not plot.
    if space.find("{*}pivotSource") is not None:
        return False
    visible_only = space.find(".//{*}plotVisOnly")
    with_hidden = visible_only is not None and visible_only.get("val") in ("0", "false")
    is_whole = True
    for reference in list(space.iter("{*}numRef", "{*}strRef", "{*}multiLvlStrRef")):
        formula, parent = _through_name(sheet, reference.findtext("{*}f") or ""), reference.getparent()
        role = "" if parent is None else xml.local_name(parent)
        areas = source_areas(sheet, formula)
        if not areas or (cells := source_cells(sheet, formula, with_hidden or role == "tx")) is None:
            is_whole = False
            continue
        area = areas[0][1]
        if role == "cat" and len(areas) == 1 and area.width > 1 and area.height > 1:
            _write_levels(reference, sheet, cells, area.width, is_upright=area.height >= area.width)
        elif role == "tx" or (role in _CATEGORIES and any(isinstance(cell.value, str) for cell in cells)):
            _write_points(_new_cache(reference, "str", len(cells)), [display_text(sheet.book, cell) for cell in cells])
        else:
            first = next((cell for cell in cells if is_number(cell.value)), None)
            cache = _new_cache(reference, "num", len(cells), number_format(sheet.book, first) if first else "General")
            _write_points(cache, [_plotted(cell) for cell in cells])
    return is_whole


def _through_name(sheet: Worksheet, formula: str) -> str:
    """A chart writes a name as `Data!Sales`, or as `[0]!Sales` if it is the workbook's."""
    owner, name = split_sheet(formula)
    local = sheet.book.find_sheet(owner or "")
    found = (local or owner == "[0]") and not match_area(name) and named_range(sheet.book, local, name)
    return address(*found) if found else formula


def _plotted(cell: Cell) -> str:
    if cell.value is None or cell.value == Error("#N/A"):
        return str(cell.value or "")
    return repr(cell.value) if is_number(cell.value) else "0"


def _new_cache(reference: xml.Element, kind: str, count: int, code: str | None = None) -> xml.Element:
    reference.tag = f"{str(reference.tag).rpartition('}')[0]}}}{kind}Ref"
    for old in [each for each in reference if xml.local_name(each).endswith("Cache")]:
        reference.remove(old)
    reference.insert(1, cache := xml.add_child(reference, f"{kind}Cache"))
    if code:
        xml.add_child(cache, "formatCode").text = code
    xml.add_child(cache, "ptCount", {"val": str(count)})
    return cache


def _write_points(parent: xml.Element, texts: Sequence[str]) -> None:
    for index, text in enumerate(texts):
        if text:
            xml.add_child(xml.add_child(parent, "pt", {"idx": str(index)}), "v").text = encode_text(text)


def _write_levels(
    reference: xml.Element, sheet: Worksheet, cells: Sequence[Cell], width: int, is_upright: bool
) -> None:
    """Categories of several columns or rows, the innermost first."""
    texts = [display_text(sheet.book, cell) for cell in cells]
    levels = [texts[start::width] for start in range(width)]
    if not is_upright:
        levels = [texts[start : start + width] for start in range(0, len(texts), width)]
    cache = _new_cache(reference, "multiLvlStr", len(levels[0]) if levels else 0)
    for level in reversed(levels):
        _write_points(xml.add_child(cache, "lvl"), level)
