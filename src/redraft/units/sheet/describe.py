"""Features and values in a few words, for diffs and conflicts."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from redraft.ooxml import xml
from redraft.units.sheet.boxes import around_all
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import GRID, Area, cell_name
from redraft.units.sheet.formula.storage import to_typed
from redraft.units.sheet.markup import is_true, whole
from redraft.units.sheet.objects import wording
from redraft.units.sheet.shown import json_value
from redraft.units.sheet.sites import sites_of
from redraft.units.sheet.text import decode_text
from redraft.units.sheet.worksheet import Worksheet

_LONGEST = 300
_SHOWN_VALUES = 12
_UNINTERESTING = {"id", "ref", "sqref", "priority", "dxfId", "count", "displayName", "author", "shapeId"}


def quoted(value: Any) -> str:
    """A plain value inside a sentence."""
    if value is None:
        return "empty"
    if isinstance(value, bool):
        return str(value).upper()
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    text = text if len(text) <= 60 else text[:59] + "…"
    return f"“{text}”" if isinstance(value, str) and not value.startswith("=") else text


def some_values(sheet: Worksheet, area: Area) -> list[Any]:
    """The first few, by which a person can tell some rows or columns."""
    cells = sheet.cells(area._replace(bottom=min(area.bottom, area.top + 200)))
    return list(islice((json_value(sheet.book, cell) for _, _, cell in cells if cell.value is not None), _SHOWN_VALUES))


def properties(style: dict[str, Any]) -> str:
    """`bold, fill #DDEBF7, no italic`."""
    names = {name: name.replace("_", " ") for name in style}
    words = (
        names[key] if value is True else f"{names[key]} {value}" if value else f"no {names[key]}"
        for key, value in style.items()
    )
    return ", ".join(words)


def line_properties(format: Mapping[str, Any], name: str) -> str:
    """The same for `rows` or `columns`, with their size as a height or a width."""
    noun, unit = ("height", "points") if name == "rows" else ("width", "characters")
    size = {noun: f"of {round(format['size'], 1):g} {unit}" if format["size"] else None} if "size" in format else {}
    return properties(size | {key: value for key, value in format.items() if key != "size"})


def feature_area(feature: Feature) -> Area:
    """Where to point at it; the whole grid for a setting."""
    if feature.shown is not None and (start := feature.shown.find("{*}from")) is not None:
        corners = [corner for corner in (start, feature.shown.find("{*}to")) if corner is not None]
        points = [[whole(corner.findtext(f"{{*}}{name}")) + 1 for name in ("row", "col")] for corner in corners]
        return around_all(Area(row, column, row, column) for row, column in points)
    return around_all(feature.areas()) if feature.areas() else GRID


def describe_feature(feature: Feature | None) -> str | None:
    if feature is None or (element := feature.shown) is None:
        return None
    if words := wording.words_for(feature):
        return words if len(words) <= _LONGEST else words[: _LONGEST - 1] + "…"
    match feature.kind:
        case "definedName":
            return f"{feature.attribute('name')} {to_typed(element.text or '')}"
        case "sheetProtection" | "workbookProtection":
            return "protected" if is_true(element.get("sheet") or element.get("lockStructure")) else "not protected"
        case "sheetViews":
            return _describe_view(element)
    sites = sites_of(element).values()
    places = [" ".join(map(str, feature.areas())) or (str(area) if (area := feature_area(feature)) != GRID else "")]
    formulas = [to_typed(site.text) for site in sites if site.type == "formula" and site.text]
    texts = [decode_text("".join(text.text or "" for text in element.iter("{*}t", "{*}text")))]
    names = [each.get("name", "") for each in element.iter("{*}tableColumn", "{*}cNvPr", "{*}dataField")]
    holders = (element, *element.iter("{*}cfRule", "{*}tableStyleInfo", "{*}customFilter", "{*}filter"))
    settings = [
        value if name in ("name", "type", "operator", "val") else f"{name}={value}"
        for holder in holders
        for name, value in holder.items()
        if name not in _UNINTERESTING and "}" not in str(name) and (feature.kind != "pivotTable" or name == "name")
    ]
    kinds = [xml.local_name(plot).removesuffix("Chart") for plot in element.iterfind(".//{*}plotArea/{*}*[{*}ser]")]
    targets = [link.target for link in feature.links.values() if link.external]
    text = ", ".join(filter(None, dict.fromkeys([*places, *kinds, *texts, *targets, *settings, *names, *formulas])))
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


def _describe_view(views: xml.Element) -> str:
    pane = views.find("{*}sheetView/{*}pane[@state]")
    splits = [] if pane is None else [whole(pane.get(name)) + 1 for name in ("ySplit", "xSplit")]
    has_grid = all(is_true(view.get("showGridLines", "1")) for view in views)
    return f"{f'frozen at {cell_name(*splits)}' if splits else 'not frozen'}, gridlines {'on' if has_grid else 'off'}"
