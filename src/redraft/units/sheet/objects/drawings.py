"""The frames that charts and pictures float in. A new one moves with its first cell, and keeps its size."""

from collections.abc import Iterator
from typing import Any

from redraft.ooxml import xml
from redraft.ooxml.charts.markup import quoted
from redraft.ooxml.images import Image
from redraft.ooxml.namespaces import declarations
from redraft.units.sheet.edits import guards
from redraft.units.sheet.features import Feature, Link
from redraft.units.sheet.formula.address import MAX_COLUMNS, Area, cell_name
from redraft.units.sheet.markup import load, set_attribute
from redraft.units.sheet.objects.common import add, detach, numbered, sheet_of, stated
from redraft.units.sheet.worksheet import Worksheet
lazy from redraft.render.scene import Rect
lazy from redraft.units.sheet.layout.anchors import drawings
lazy from redraft.units.sheet.layout.geometry import Geometry

EMU_PER_POINT = 12_700
CHART_KINDS = ("chart", "chartEx")

_LARGEST = 10_000
_ANCHORS = ("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor")
_ANCHOR = (
    '<xdr:oneCellAnchor xmlns:xdr="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing"'
    f" {declarations('a')}>{{}}<xdr:clientData/></xdr:oneCellAnchor>"
)
_CHART = (
    '<xdr:graphicFrame macro=""><xdr:nvGraphicFramePr><xdr:cNvPr id="0" name="{name}"/><xdr:cNvGraphicFramePr/>'
    '</xdr:nvGraphicFramePr><xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm><a:graphic>'
    '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">'
    f'<c:chart {declarations("c", "r")} r:id="chart"/></a:graphicData></a:graphic></xdr:graphicFrame>'
)
_PICTURE = (
    '<xdr:pic><xdr:nvPicPr><xdr:cNvPr id="0" name="{name}"/><xdr:cNvPicPr><a:picLocks noChangeAspect="1"/>'
    f'</xdr:cNvPicPr></xdr:nvPicPr><xdr:blipFill><a:blip {declarations("r")} r:embed="image"/>'
    '<a:stretch><a:fillRect/></a:stretch></xdr:blipFill><xdr:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/>'
    '</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></xdr:spPr></xdr:pic>'
)


def add_chart_frame(
    sheet: Worksheet, space: xml.Element, at: Area, size: tuple[float, float], name: str | None
) -> Feature:
    element = _new_anchor(sheet, _CHART, "Chart ", at, size, name)
    chart = sheet.add_feature("chart", space)
    return sheet.add_feature("anchor", element, {"chart": Link.of_kind("chart", chart.part)})


def add_picture(sheet: Worksheet, image: Image, at: Area, size: tuple[float, float], name: str | None) -> Feature:
    element = _new_anchor(sheet, _PICTURE, "Picture ", at, size, name)
    file = sheet.add_file(f"xl/media/image{{}}.{image.extension}", image.data, image.content_type)
    return sheet.add_feature("anchor", element, {"image": Link.of_kind("image", file)})


def charts_in(anchor: Feature) -> list[Feature]:
    """Several if it is a group."""
    links = (link for link in anchor.links.values() if link.kind in CHART_KINDS)
    return [chart for link in links if (chart := anchor.owner.feature_for_part(link.target))]


def pictures(sheet: Worksheet) -> Iterator[Feature]:
    return (anchor for anchor in sheet.features("anchor") if anchor.element().find("{*}pic") is not None)


def name_of(anchor: Feature, chart: Feature | None = None) -> str:
    return _properties(anchor.element(), anchor, chart).get("name", "")


def set_properties(anchor: Feature, chart: Feature | None, **attributes: str | None) -> None:
    guards.check_unprotected(sheet_of(anchor), "objects")
    element = anchor.element()
    for name, value in attributes.items():
        set_attribute(
            _properties(element, anchor, chart), name, (value and guards.label(value, "The text", 2000)) or None
        )
    anchor.update(element)


def describe_frame(anchor: Feature, chart: Feature | None = None) -> dict[str, Any]:
    properties = _properties(anchor.element(), anchor, chart)
    facts: dict[str, Any] = {"name": properties.get("name"), "alt_text": properties.get("descr")}
    if sheet_of(anchor).is_grid and (box := _box(geometry := _geometry(sheet_of(anchor)), anchor)):
        under = geometry.area_under(box)
        facts |= {"cell": cell_name(*under[:2]), "range": str(under), "width": box.width, "height": box.height}
    return stated({name: round(value, 1) if isinstance(value, float) else value for name, value in facts.items()})


def place(anchor: Feature, at: Area | None, width: float | None = None, height: float | None = None) -> None:
    """A side that is not given stays, or keeps the proportions if the other is."""
    sheet, element = sheet_of(anchor), anchor.element()
    guards.check_allowed(sheet, "objects")
    geometry = _geometry(sheet)
    if (box := _box(geometry, anchor)) is None:
        raise guards.invalid("That drawing is hidden, or has no size.", "Delete it, and add another.")
    scale = (width or box.width) / (box.width or 1) if height is None else length(height) / (box.height or 1)
    size = length(box.width * scale if width is None else width), length(height or box.height * scale)
    left, top = box[:2] if at is None else geometry.rect(at)[:2]
    for frame in element.iter(*_ANCHORS):
        far = _point(geometry, left + size[0], top + size[1]) if xml.local_name(frame) == "twoCellAnchor" else None
        _write_place(frame, _point(geometry, left, top) if at is None else (at.left, 0, at.top, 0), size, far)
    anchor.update(element)


def delete(anchor: Feature, chart: Feature | None = None) -> None:
    """A chart in a group leaves the rest of the group."""
    guards.check_unprotected(sheet_of(anchor), "objects")
    if chart and not sheet_of(anchor).is_grid:
        raise guards.invalid("That chart is a sheet of its own.", "Delete the sheet.")
    element = anchor.element()
    if chart and element.find("{*}grpSp") is not None:
        detach(next(_properties(element, anchor, chart).iterancestors("{*}graphicFrame")))
        anchor.update(element, {id: link for id, link in anchor.links.items() if link.target != chart.part})
        chart.delete()
        return
    for each in charts_in(anchor):
        each.delete()
    anchor.delete()


def free_place(sheet: Worksheet, row: int, size: tuple[float, float]) -> Area:
    """Right of the cells that are in use, from `row` down, and under whatever floats there."""
    column = min(used.right + 2, MAX_COLUMNS) if (used := sheet.used_area()) else 1
    row = row if used else 1
    if sheet.features("anchor"):
        geometry = _geometry(sheet)
        left = geometry.columns.offset(column)
        for box in sorted(_boxes(geometry).values(), key=lambda box: box.top):
            top = geometry.rows.offset(row)
            if box.left < left + size[0] and left < box.right and box.top < top + size[1] and top < box.bottom:
                row = geometry.area_under(box).bottom + 2
    return Area(row, column, row, column)


def size_of(sheet: Worksheet, area: Area) -> tuple[float, float]:
    box = _geometry(sheet).rect(area)
    return box.width, box.height


def _new_anchor(
    sheet: Worksheet, content: str, stem: str, at: Area, size: tuple[float, float], name: str | None
) -> xml.Element:
    guards.check_allowed(sheet, "objects")
    name = numbered(stem, map(name_of, sheet.features("anchor"))) if name is None else guards.label(name, "The name")
    element = load(_ANCHOR.format(content.format(name=quoted(name))).encode())
    _write_place(element, (at.left, 0, at.top, 0), (length(size[0]), length(size[1])), None)
    return element


def _write_place(
    frame: xml.Element, near: tuple[int, ...], size: tuple[float, float], far: tuple[int, ...] | None
) -> None:
    for old in list(frame.iterchildren("{*}from", "{*}to", "{*}pos", "{*}ext")):
        frame.remove(old)
    extent = {"cx": str(round(size[0] * EMU_PER_POINT)), "cy": str(round(size[1] * EMU_PER_POINT))}
    for inner in frame.iterfind("{*}*/{*}spPr/{*}xfrm/{*}ext"):
        inner.attrib.update(extent)
    if far is None:
        frame.tag = f"{str(frame.tag).rpartition('}')[0]}}}oneCellAnchor"
    frame.insert(0, _corner(frame, "from", near))
    frame.insert(1, add(frame, "ext", **extent) if far is None else _corner(frame, "to", far))


def _corner(frame: xml.Element, tag: str, point: tuple[int, ...]) -> xml.Element:
    corner = add(frame, tag)
    for name, number, start in zip(("col", "colOff", "row", "rowOff"), point, (1, 0, 1, 0), strict=True):
        add(corner, name, str(number - start))
    return corner


def _point(geometry: Geometry, left: float, top: float) -> tuple[int, ...]:
    """Column, EMU into it, row, EMU into it."""
    found: list[int] = []
    for track, offset in ((geometry.columns, left), (geometry.rows, top)):
        found += [at := track.position_at(offset), round((offset - track.offset(at)) * EMU_PER_POINT)]
    return tuple(found)


def _properties(element: xml.Element, anchor: Feature, chart: Feature | None) -> xml.Element:
    ids = {id for id, link in anchor.links.items() if chart and link.target == chart.part}
    own = (each for each in element.iter("{*}chart") if ids & set(each.values()))
    frame = next((frame for each in own for frame in each.iterancestors("{*}graphicFrame")), element)
    return next(frame.iter("{*}cNvPr"), frame)


def length(points: object) -> float:
    return guards.number(points, "The size in points", 1, _LARGEST)


def _geometry(sheet: Worksheet) -> Geometry:
    return Geometry(sheet)


def _boxes(geometry: Geometry) -> dict[int, Rect]:
    return {drawing.feature.id: drawing.box for drawing in drawings(geometry)}


def _box(geometry: Geometry, anchor: Feature) -> Rect | None:
    return _boxes(geometry).get(anchor.id)
