"""Draws pictures, charts and shapes."""

from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.core.memo import remembered
from redraft.render.picture import Picture
from redraft.render.scene import Rect, Scene
from redraft.units.sheet.layout.anchors import Drawing, drawings
from redraft.units.sheet.layout.geometry import Geometry
from redraft.units.sheet.layout.window import Window
lazy from redraft.render.slides.painter import draw_deck
lazy from redraft.units.chart import draw_chart
lazy from redraft.units.sheet.chart_cache import refresh_caches
lazy from redraft.units.sheet.layout.carrier import carrier_deck

_SLIDE_KINDS = ("shape", "picture", "group", "SmartArt")
_OVERHANG = 36


def draw_drawings(scene: Scene, window: Window) -> None:
    for drawing in drawings(window.geometry):
        if _reach(drawing, box := window.shifted(drawing.box)).meets(window.frame):
            with scene.upright(box):
                draw_drawing(scene, window.geometry, drawing, box)


def draw_drawing(scene: Scene, geometry: Geometry, drawing: Drawing, box: Rect) -> None:
    name = f"{drawing.kind[:1].upper()}{drawing.kind[1:]} “{drawing.name}”"
    try:
        if drawing.kind == "chart" and drawing.charts():
            key = geometry.key, "chart", drawing.feature.id, box.width, box.height
            scene.embed(remembered(key, lambda: _chart(geometry, drawing), _size), box)
        elif drawing.kind in _SLIDE_KINDS:
            scene.embed(_shape(geometry, drawing), _reach(drawing, box))
        else:
            scene.placeholder(box, name)
    except (RedraftError, ValueError, ArithmeticError) as error:
        scene.placeholder(box, f"{name} ({error})")


def _chart(geometry: Geometry, drawing: Drawing) -> Picture:
    sheet, space = geometry.sheet, drawing.charts()[0].element()
    is_current = refresh_caches(space, sheet)
    picture = draw_chart(space, sheet.book.theme(), max(drawing.box.width, 1), max(drawing.box.height, 1), framed=True)
    if not is_current:
        picture.undrawn.append(f"Today's data in chart “{drawing.name}”: it plots the values that were saved with it")
    return picture


def _shape(geometry: Geometry, drawing: Drawing) -> Picture:
    slide = _reach(drawing, drawing.box)
    box = drawing.box._replace(left=drawing.box.left - slide.left, top=drawing.box.top - slide.top)
    # Only a group with a chart in it looks different when cells change.
    content = geometry.key if drawing.charts() else geometry.sheet.book.snapshot().fingerprint("parts")
    key = content, "shape", digest(drawing.feature.record), box
    return remembered(key, lambda: draw_deck(carrier_deck(drawing, box, slide.width, slide.height))[0], _size)


def _size(picture: Picture) -> int:
    return len(picture.svg)


def _reach(drawing: Drawing, box: Rect) -> Rect:
    """With room for what sticks out: lines, shadows, text and turned corners."""
    if drawing.kind not in _SLIDE_KINDS:
        return box
    is_turned = drawing.content.find("{*}*/{*}xfrm[@rot]") is not None
    margin = _OVERHANG + is_turned * max(box.width, box.height) / 2
    return box.inset(-margin, -margin)
