"""Buttons, tick boxes and the like, and embedded objects: those that a file describes in VML."""

from collections.abc import Iterator
from typing import NamedTuple

from redraft.ooxml import xml
from redraft.render.scene import Rect, Scene
from redraft.render.text import Font
from redraft.units.sheet.layout.geometry import Geometry
from redraft.units.sheet.layout.track import PIXEL
from redraft.units.sheet.layout.window import Window

_FONT = Font("Arial", 8)
_OUTLINE = "#707070"


class Control(NamedTuple):
    """`box` is measured from the corner of the sheet."""

    kind: str
    box: Rect
    text: str
    is_ticked: bool


def controls(geometry: Geometry) -> Iterator[Control]:
    for feature in geometry.sheet.features("shape"):
        shape = feature.element()
        data = shape.find("{*}ClientData")
        if data is None or data.get("ObjectType") == "Note" or "visibility:hidden" in shape.get("style", ""):
            continue
        if box := _box(geometry, data):
            text = "".join(str(each) for caption in shape.iter("{*}textbox") for each in caption.itertext())
            is_ticked = data.findtext("{*}Checked", "0").strip() != "0"
            yield Control(data.get("ObjectType", ""), box, " ".join(text.split()), is_ticked)


def draw_controls(scene: Scene, window: Window) -> None:
    for kind, box, text, is_ticked in controls(window.geometry):
        if (shown := window.shifted(box)).meets(window.frame):
            with scene.upright(shown):
                _draw(scene, kind, shown, text, is_ticked)


def _box(geometry: Geometry, data: xml.Element) -> Rect | None:
    """The anchor is column, pixels, row, pixels for each of two corners."""
    parts = [part.strip() for part in (data.findtext("{*}Anchor") or "").split(",")]
    if len(parts) != 8 or not all(part.isdecimal() for part in parts):
        return None
    tracks = (geometry.columns, geometry.rows) * 2
    lines = zip(tracks, map(int, parts[::2]), map(int, parts[1::2]), strict=True)
    left, top, right, bottom = (
        track.offset(at + 1) + min(pixels * PIXEL, track.size(at + 1)) for track, at, pixels in lines
    )
    return Rect(left, top, right - left, bottom - top) if right > left and bottom > top else None


def _draw(scene: Scene, kind: str, box: Rect, text: str, is_ticked: bool) -> None:
    if kind == "Button":
        scene.rect(box, "#E9E9E9", stroke=_OUTLINE, stroke_width=PIXEL)
        scene.label(text, _FONT._replace(size=10), box.inset(2, 0))
    elif kind in ("Checkbox", "Radio"):
        x, y = box.left + 7, box.top + box.height / 2
        scene.rect(Rect(x - 4, y - 4, 8, 8), "#FFFFFF", stroke=_OUTLINE, stroke_width=PIXEL, rx=4 * (kind == "Radio"))
        if is_ticked and kind == "Radio":
            scene.circle(x, y, 2, "#000000")
        elif is_ticked:
            scene.polyline([(x - 2.5, y), (x - 0.7, y + 2.2), (x + 2.7, y - 2.4)], stroke="#000000", stroke_width=1)
        scene.text(text, _FONT, x + 7, y + 3)
    elif kind in ("GBox", "Label"):
        scene.rect(box, stroke=_OUTLINE if kind == "GBox" else "none", stroke_width=PIXEL)
        scene.text(text, _FONT, box.left + 4, box.top + 8)
    else:
        scene.placeholder(box, "Embedded object" if kind == "Pict" else f"Form control ({kind})")
