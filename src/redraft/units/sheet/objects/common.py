"""Small things that several kinds of object need."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from redraft.ooxml import xml
from redraft.units.sheet.boxes import around_all
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import MAX_ROWS, Area
from redraft.units.sheet.formula.references import FIXED, ONE_CELL, Reference, shift_text
from redraft.units.sheet.markup import set_attribute
from redraft.units.sheet.scope import within
from redraft.units.sheet.sites import sites_of
from redraft.units.sheet.table_columns import data_rows
from redraft.units.sheet.worksheet import Worksheet

FORMAT_KINDS = ("conditionalFormatting", "x14:conditionalFormatting")
VALIDATION_KINDS = ("dataValidation", "x14:dataValidation")
RULE_KINDS = (*FORMAT_KINDS, *VALIDATION_KINDS)
XM = "http://schemas.microsoft.com/office/excel/2006/main"


def sheet_of(feature: Feature) -> Worksheet:
    return feature.owner.book.sheet_by_id(feature.owner.id)


def absolute(sheet: Worksheet | None, area: Area, flags: int = FIXED) -> str:
    """`Data!$B$2:$B$9`."""
    return str(Reference((sheet.name,) if sheet else (), flags | ONE_CELL * (area.size == 1), *area))


def add(parent: xml.Element, tag: str, text: str | None = None, /, **attributes: object) -> xml.Element:
    """Appends an element in its parent's namespace, without the attributes that are None."""
    child = xml.add_child(parent, tag)
    child.text = text
    for name, value in attributes.items():
        set_attribute(child, name, value)
    return child


def detach(element: xml.Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def numbered(stem: str, taken: Iterable[str]) -> str:
    """`Table1`, or the first such name that is free."""
    used = {name.casefold() for name in taken}
    return next(name for number in count(1) if (name := f"{stem}{number}").casefold() not in used)


def stated(facts: Mapping[str, Any]) -> dict[str, Any]:
    """Without what is None or empty."""
    return {name: value for name, value in facts.items() if value not in (None, "", [], {})}


def data_area(sheet: Worksheet, area: Area) -> Area:
    """To plot or summarize: whole columns end with the content, and a table's totals are left out."""
    is_open, area = area.bottom == MAX_ROWS, within(area, sheet.used_area())
    while (
        is_open and area.height > 1 and all(value is None for value in sheet.values(area._replace(top=area.bottom))[0])
    ):
        area = area._replace(bottom=area.bottom - 1)
    for table in sheet.features("table"):
        if (whole := table.areas()[0]).covers(area) and area.top < area.bottom == whole.bottom:
            return area._replace(bottom=data_rows(table).bottom)
    return area


def cells_text(feature: Feature) -> str:
    return " ".join(map(str, feature.areas()))


def on_cells(sheet: Worksheet, kinds: Iterable[str], area: Area) -> list[Feature]:
    features = (feature for kind in kinds for feature in sheet.features(kind))
    return [feature for feature in features if any(each.overlap(area) for each in feature.areas())]


def set_areas(element: xml.Element, areas: Iterable[Area]) -> None:
    next(site for site in sites_of(element).values() if site.type == "areas").write(" ".join(map(str, areas)))


def take_off(sheet: Worksheet, kinds: Iterable[str], area: Area) -> None:
    """Rules stop applying to `area`, and go on meaning the same in their other cells."""
    for rule in on_cells(sheet, kinds, area):
        if not (left := [piece for each in rule.areas() for piece in outside(each, area)]):
            rule.delete()
            continue
        element, old, new = rule.element(), around_all(rule.areas()), around_all(left)
        set_areas(element, left)
        for site in sites_of(element).values():
            if site.type == "formula":
                site.write(shift_text(site.text, new.top - old.top, new.left - old.left))
        rule.update(element)


def outside(area: Area, hole: Area) -> list[Area]:
    if not (cut := area.overlap(hole)):
        return [area]
    pieces = (
        area._replace(bottom=cut.top - 1),
        cut._replace(left=area.left, right=cut.left - 1),
        cut._replace(left=cut.right + 1, right=area.right),
        area._replace(top=cut.bottom + 1),
    )
    return [piece for piece in pieces if piece.height > 0 and piece.width > 0]
