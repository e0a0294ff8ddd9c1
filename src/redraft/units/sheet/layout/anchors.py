"""Where pictures, charts and shapes float over the cells."""

from collections.abc import Iterator
from typing import NamedTuple

from redraft.ooxml import xml
from redraft.render.scene import Rect
from redraft.units.sheet.features import Feature
from redraft.units.sheet.layout.geometry import Geometry
from redraft.units.sheet.layout.track import Track
from redraft.units.sheet.markup import is_true

EMU_PER_POINT = 12_700
CHART_SHEET = Rect(0, 0, 684, 496.5)

_CONTENT = ("sp", "grpSp", "graphicFrame", "cxnSp", "pic", "contentPart")


class Drawing(NamedTuple):
    """`content` is the shape, picture, frame or group. `box` is measured from the corner of the sheet."""

    feature: Feature
    content: xml.Element
    box: Rect

    @property
    def name(self) -> str:
        properties = self.content.find("{*}*/{*}cNvPr")
        return "" if properties is None else properties.get("name", "")

    @property
    def kind(self) -> str:
        data = self.content.find("{*}graphic/{*}graphicData")
        if data is None:
            return {"pic": "picture", "grpSp": "group", "contentPart": "ink"}.get(xml.local_name(self.content), "shape")
        kind = data.get("uri", "").rpartition("/")[2]
        return {"diagram": "SmartArt", "chartex": "chart", "timeslicer": "timeline"}.get(kind, kind)

    def charts(self) -> list[Feature]:
        found = (self.feature.owner.feature_for_part(link.target) for link in self.feature.links.values())
        return [feature for feature in found if feature]


def drawings(geometry: Geometry) -> Iterator[Drawing]:
    """Those that are not hidden, from the back to the front."""
    for feature in geometry.sheet.features("anchor"):
        anchors = feature.element().iter("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor")
        if (anchor := next(anchors, None)) is None:
            continue
        content = next((each for each in anchor.iter("{*}*") if xml.local_name(each) in _CONTENT), None)
        properties = anchor.find(".//{*}cNvPr")
        if content is not None and not (properties is not None and is_true(properties.get("hidden"))):
            box = _box(geometry, anchor) if geometry.sheet.is_grid else CHART_SHEET
            if box.width > 0 or box.height > 0:
                yield Drawing(feature, content, box)


def _box(geometry: Geometry, anchor: xml.Element) -> Rect:
    start, end = (_corner(geometry, anchor.find(f"{{*}}{name}")) for name in ("from", "to"))
    left, top = start or _pair(anchor.find("{*}pos"), "x", "y")
    width, height = (end[0] - left, end[1] - top) if end else _pair(anchor.find("{*}ext"), "cx", "cy")
    return Rect(left, top, max(width, 0), max(height, 0))


def _corner(geometry: Geometry, point: xml.Element | None) -> tuple[float, float] | None:
    if point is None:
        return None
    return _offset(geometry.columns, point, "col"), _offset(geometry.rows, point, "row")


def _offset(track: Track, point: xml.Element, name: str) -> float:
    position = min(int(_number(point.findtext(f"{{*}}{name}"))) + 1, track.count)
    inside = _number(point.findtext(f"{{*}}{name}Off")) / EMU_PER_POINT
    return track.offset(position) + min(inside, track.size(position))


def _pair(element: xml.Element | None, *names: str) -> tuple[float, float]:
    across, down = (0 if element is None else _number(element.get(name)) / EMU_PER_POINT for name in names)
    return across, down


def _number(text: str | None) -> float:
    try:
        return float(text or 0)
    except ValueError:
        return 0
