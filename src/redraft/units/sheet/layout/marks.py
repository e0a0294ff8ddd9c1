"""Small things inside cells: data bars, icons, note marks and filter buttons."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from redraft.render.scene import Rect, Scene, number
from redraft.units.sheet.colors import mixed
from redraft.units.sheet.layout.track import PIXEL
from redraft.units.sheet.layout.window import Position, Window, filter_buttons

_RED, _YELLOW, _GREEN, _BLUE = "#D65532", "#EAB23C", "#4F9C74", "#4A7EBB"
_GREY, _BLACK, _PINK = "#8C8C8C", "#404040", "#F0A8A0"
_LIGHTS = _RED, _YELLOW, _GREEN
_ICON_SIDE = 11
# Shapes on a square from -6 to 6.
_ARROW = "M0-6L6 0H2.2V6H-2.2V0H-6Z"
_DISC = "M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0Z"
_TRIANGLE = "M0-5L6 5H-6Z"
_STAR = "M0-6L1.7-2 6-1.7 2.7 1.2 3.7 5.5 0 3.2-3.7 5.5-2.7 1.2-6-1.7-1.7-2Z"
_HALF_STAR = "M0-6V3.2L-3.7 5.5-2.7 1.2-6-1.7-1.7-2Z"
_SYMBOLS = "M-4-4L4 4M4-4L-4 4", "M0-5V1.5M0 3V5", "M-4.5 0L-1.5 4 4.5-4"
_SHAPES = {
    "3Signs": ("M0-6L6 0 0 6-6 0Z", _TRIANGLE, _DISC),
    "3Flags": ("M-5-6L6-2-3.6 1.6V6H-5Z",) * 3,
    "3Triangles": ("M0 3.5L6-3H-6Z", "M-5.5-1.5H5.5V1.5H-5.5Z", "M0-3.5L6 3H-6Z"),
}
_DISC_COLORS = {"4RedToBlack": (_BLACK, "#B0B0B0", _PINK, _RED), "4TrafficLights": (_BLACK, *_LIGHTS)}
_ARROW_TURNS = {3: (180, 90, 0), 4: (180, 135, 45, 0), 5: (180, 135, 90, 45, 0)}


class Bar(NamedTuple):
    """It grows from `start` to `end`, which are shares of the cell's width."""

    start: float
    end: float
    color: str
    fades: bool
    outlined: bool
    has_axis: bool


class Decoration(NamedTuple):
    """`icon` is the name of a set and an index into it, from the lowest."""

    bar: Bar | None = None
    icon: tuple[str, int] | None = None
    hides_value: bool = False

    def with_missing(self, other: Decoration) -> Decoration:
        return Decoration(self.bar or other.bar, self.icon or other.icon, self.hides_value or other.hides_value)


def draw_bar(scene: Scene, cell: Rect, bar: Bar) -> None:
    inner = Rect(cell.left + PIXEL, cell.top + PIXEL, cell.width - 3 * PIXEL, cell.height - 3 * PIXEL)
    start, end = (inner.left + inner.width * share for share in (bar.start, bar.end))
    fill = bar.color
    if bar.fades:
        fill = scene.gradient([(0, bar.color), (1, mixed(bar.color, "#FFFFFF", 0.9))], 0 if end > start else 180)
    box = inner._replace(left=min(start, end), width=abs(end - start))
    scene.rect(box, fill, stroke=bar.color if bar.outlined else "none", stroke_width=PIXEL)
    if bar.has_axis:
        axis = [(start, cell.top), (start, cell.bottom)]
        scene.polyline(axis, stroke="#000000", stroke_width=PIXEL, stroke_dasharray="1.5 1.5")


def draw_icon(scene: Scene, cell: Rect, icon: tuple[str, int], vertical: str) -> None:
    name, index = icon
    if name[:1] not in ("3", "4", "5") or not 0 <= index < int(name[0]):
        return
    side = min(_ICON_SIDE, cell.height - 2 * PIXEL)
    spare = cell.height - side - 4 * PIXEL
    y = cell.top + 1.5 * PIXEL + side / 2 + spare * {"top": 0, "center": 0.5}.get(vertical, 1)
    with scene.group(transform=f"translate({number(cell.left + 2 + side / 2)} {number(y)}) scale({number(side / 12)})"):
        _draw_icon(scene, name, index, int(name[0]))


def _draw_icon(scene: Scene, name: str, index: int, count: int) -> None:
    light = _RED if index == 0 else _GREEN if index == count - 1 else _YELLOW
    if "Arrows" in name:
        scene.path(_ARROW, _GREY if "Gray" in name else light, transform=f"rotate({_ARROW_TURNS[count][index]})")
    elif name == "3Symbols2":
        scene.path(_SYMBOLS[index], stroke=light, stroke_width=2.4)
    elif name == "3Stars":
        scene.path(_STAR, "#FFFFFF", stroke=_YELLOW if index else _GREY, stroke_width=0.8)
        scene.path(("", _HALF_STAR, _STAR)[index], _YELLOW)
    elif name == "5Quarters":
        scene.path(_DISC, _BLACK if index == 4 else "#FFFFFF", stroke=_BLACK, stroke_width=0.8)
        x, y = 5.5 * math.sin(index * math.pi / 2), -5.5 * math.cos(index * math.pi / 2)
        scene.path(f"M0 0V-5.5A5.5 5.5 0 {int(index > 2)} 1 {number(x)} {number(y)}Z", _BLACK)
    elif name in ("4Rating", "5Rating", "5Boxes"):
        for step in range(4):
            box = Rect(-6 + 3.1 * step, 3 - 3 * step, 2.5, 3 + 3 * step)
            if name == "5Boxes":
                box = Rect(-5.5 + 6 * (step % 2), 0.5 - 6 * (step // 2), 5, 5)
            scene.rect(box, _BLUE if step < index + 5 - count else "#C8C8C8")
    else:
        if name == "3TrafficLights2":
            scene.rect(Rect(-6.5, -6.5, 13, 13), _BLACK, rx=2)
        scene.path(
            _SHAPES[name][index] if name in _SHAPES else _DISC,
            _DISC_COLORS[name][index] if name in _DISC_COLORS else light,
        )
        if name == "3Symbols":
            scene.path(_SYMBOLS[index], stroke="#FFFFFF", stroke_width=2.4, transform="scale(.62)")


def draw_corner_marks(scene: Scene, window: Window, boxes: Mapping[Position, Rect]) -> None:
    for position, in_use in filter_buttons(window.sheet).items():
        if (box := boxes.get(position)) and box.height and box.width:
            _draw_filter_button(scene, box, in_use)
    for kind, color in (("comment", "#E02020"), ("threadedComment", "#7B3FA0")):
        for area in (area for feature in window.sheet.features(kind) for area in feature.areas()):
            if (box := boxes.get((area.top, area.left))) and box.height and box.width:
                right = box.right - PIXEL
                scene.polyline([(right - 4.5, box.top), (right, box.top), (right, box.top + 4.5)], color)


def _draw_filter_button(scene: Scene, cell: Rect, in_use: bool) -> None:
    side = min(15 * PIXEL, cell.height - 3 * PIXEL, cell.width - 3 * PIXEL)
    box = Rect(cell.right - side - 2.5 * PIXEL, cell.bottom - side - 2.5 * PIXEL, side, side)
    scene.rect(box, "#FAFAFA", stroke="#ABABAB", stroke_width=PIXEL, fill_opacity=0.85)
    middle = f"M{number(box.left + side / 2)} {number(box.top + side / 2)}"
    scene.path(middle + ("m-3.5-3h7l-2.7 3v3.3h-1.6v-3.3z" if in_use else "m-2.7-1.2h5.4l-2.7 3z"), "#505050")
