"""A laid-out slide, ready to be judged: where each glyph's ink lies, and what colour is at a point."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from redraft.core.words import excerpt
from redraft.render.scene import Rect
from redraft.render.slides.display import Paint, Primitive, Run, Step
from redraft.render.slides.lettering import letter
from redraft.units.protocol import Finding
from redraft.units.slide.contrast import Color, mixed, over, rgba
from redraft.units.slide.deck import Deck
from redraft.units.slide.dialect import location, place
from redraft.units.slide.drawing import LaidOut
from redraft.units.slide.geometry import Point, middle, union
from redraft.units.slide.objects import is_sketched
lazy from redraft.render.slides.bitmaps import thumbnail

CLEAR = (0.0, 0.0, 0.0, 0.0)
_OPAQUE = 0.85
_WHITE = (1.0, 1.0, 1.0, 1.0)
_COMES_OR_GOES = re.compile(r'presetClass="(?:entr|exit|path)".*?spid="(\d+)"', re.DOTALL)


class Ink(NamedTuple):
    """A run's glyphs: `upright` in its own box before that is turned, `glyphs` on the slide."""

    run: Run
    size: float
    upright: list[Rect]
    glyphs: list[Rect]
    missing: set[str]


class Text(NamedTuple):
    """The text of a shape or a table cell. `layer` indexes `Stage.layers`; `shape` is None for the layout's own."""

    shape: int | None
    layer: int
    primitive: Primitive
    inks: list[Ink]
    glyphs: list[Rect]
    bounds: Rect

    @property
    def words(self) -> str:
        return excerpt(
            " ".join("".join(run.text for run in line.runs if run.end > run.start) for line in self.primitive.lines), 40
        )


class Stage:
    def __init__(self, deck: Deck, slide: int, laid_out: LaidOut) -> None:
        self.deck, self.slide, self.layout = deck, slide, laid_out.layout
        self.page = self.layout.display.page
        shapes = dict(zip(laid_out.numbers, deck.all_shapes(slide), strict=True))
        self.layers: list[Primitive] = []
        self.owners: list[int | None] = []
        for top in self.layout.display.primitives:
            inner = list(top.flattened())
            self.layers += inner
            self.owners += [shapes.get(top.object_id) if top.shape_id else None] * len(inner)
        guessed = {shape for shape in shapes.values() if is_sketched(deck, shape)}
        lettered = (at for at, each in enumerate(self.layers) if each.lines and self.owners[at] not in guessed)
        self.all_texts = [*filter(None, map(self._text, lettered))]
        self.texts = [text for text in self.all_texts if text.shape]
        moving = (shapes.get(int(number)) for number in _COMES_OR_GOES.findall(deck.props(slide).get("timing", "")))
        self.animated = {each for shape in moving if shape for each in (shape, *deck.all_shapes(shape))}
        self._bounds = [bounds_on_slide(each, each.box) for each in self.layers]
        self._outlines: dict[int, list[list[Point]]] = {}

    def finding(
        self, rule: str, shape: int | None, message: str, box: Rect, fix: str, other: int | None = None, **evidence: Any
    ) -> Finding:
        id = shape or self.slide
        return Finding(
            key=f"{rule} {sorted(filter(None, (id, other)))}",
            rule=rule,
            message=message,
            location=location(self.deck, id),
            page=self.deck.page(id),
            evidence={name: round(value, 1) if isinstance(value, float) else value for name, value in evidence.items()},
            fix=fix,
            place=place(self.deck, id),
            box=(round(box.left, 1), round(box.top, 1), round(box.width, 1), round(box.height, 1)),
        )

    def name(self, layer: int) -> str:
        owner = self.owners[layer]
        return location(self.deck, owner).partition(", ")[2] if owner else "part of the layout"

    def painted_near(self, area: Rect, layers: range) -> list[int]:
        """Those of some layers that may put colour into an area."""
        solid = (
            layer for layer in layers if self.layers[layer].fill or self.layers[layer].kind in ("image", "placeholder")
        )
        return [layer for layer in solid if self._bounds[layer].meets(area)]

    def backdrop(self, point: Point, layers: Sequence[int]) -> Color | None:
        """The colour at a point once those layers are painted, or None if one of them cannot be drawn."""
        color: Color | None = over(_paint_at(self.layout.display.background, self.page, point), _WHITE)
        for layer in layers:
            top = self.color_at(layer, point)
            color = None if top is None else top if top[3] == 1 else color and over(top, color)
        return color

    def cover(self, glyph: Rect, layers: Iterable[int]) -> int | None:
        """The first of some layers that hides a glyph."""
        colors = (
            (layer, self.color_at(layer, middle(glyph)))
            for layer in layers
            if self.layers[layer].kind in ("shape", "image")
        )
        return next((layer for layer, color in colors if color and color[3] >= _OPAQUE), None)

    def color_at(self, layer: int, point: Point) -> Color | None:
        primitive = self.layers[layer]
        (x, y), box = (point := primitive.from_slide(point)), primitive.box
        if not (box.left <= x <= box.right and box.top <= y <= box.bottom and box.width and box.height):
            return CLEAR
        if layer not in self._outlines:
            self._outlines[layer] = list(_polygons(primitive.path, box))
        if primitive.path and not _encloses(self._outlines[layer], point):
            return CLEAR
        if primitive.kind == "shape":
            return _paint_at(primitive.fill, box, point)

        image = thumbnail(self.layout.assets.get(primitive.asset_id or "", b""), primitive.effects)
        if image is None:
            return None
        whole = primitive.crop.whole(box)
        across, down = (x - whole.left) / whole.width, (y - whole.top) / whole.height
        pixel = (
            image.getpixel((int(across * image.width), int(down * image.height)))
            if 0 <= across < 1 and 0 <= down < 1
            else 0
        )
        return tuple(channel / 255 for channel in pixel) if isinstance(pixel, tuple) else CLEAR

    def _text(self, layer: int) -> Text | None:
        primitive, inks = self.layers[layer], []
        for run in (run for line in primitive.lines for run in line.runs if rgba(run.color)[3]):
            lettering = letter(run, self.layout.families[run.font_id])
            if upright := lettering.ink():
                glyphs = [bounds_on_slide(primitive, each) for each in upright]
                inks.append(Ink(run, lettering.size, upright, glyphs, lettering.missing))
        glyphs = [glyph for ink in inks for glyph in ink.glyphs]
        return Text(self.owners[layer], layer, primitive, inks, glyphs, union(glyphs)) if inks else None


def bounds_on_slide(primitive: Primitive, area: Rect) -> Rect:
    if not primitive.transform.rotation_deg:
        return area
    corners = (primitive.to_slide((x, y)) for x in (area.left, area.right) for y in (area.top, area.bottom))
    return union([Rect(x, y, 0, 0) for x, y in corners])


def shared_area(one: Rect, other: Rect) -> float:
    across = min(one.right, other.right) - max(one.left, other.left)
    return max(across, 0) * max(min(one.bottom, other.bottom) - max(one.top, other.top), 0)


def _paint_at(paint: Paint | None, box: Rect, point: Point) -> Color:
    if paint is None or not paint.stops:
        return rgba(paint.color) if paint else CLEAR
    centre, angle = middle(box), math.radians(paint.angle_deg)
    x, y = (point[0] - centre[0]) / box.width, (point[1] - centre[1]) / box.height
    along = 0.5 + (x * math.cos(angle) + y * math.sin(angle)) / (abs(math.cos(angle)) + abs(math.sin(angle)))
    at = along if paint.gradient_type == "linear" else math.hypot(x, y) / 0.7
    stops = sorted((stop.position, rgba(stop.color)) for stop in paint.stops)
    for (start, one), (end, other) in pairwise(stops):
        if at < end:
            return mixed(one, other, max(0, (at - start) / (end - start or 1)))
    return stops[-1][1]


def _polygons(steps: Sequence[Step], box: Rect) -> Iterator[list[Point]]:
    """Curves become four straight pieces each."""
    corners: list[Point] = []
    for step in steps:
        points = step.points(box)
        if step.type == "move" and corners:
            yield corners
            corners = []
        controls = [*corners[-1:], *points]
        corners += [_along(controls, quarter / 4) for quarter in (1, 2, 3, 4)] if len(points) > 1 else points
    yield corners


def _along(controls: list[Point], share: float) -> Point:
    while len(controls) > 1:
        controls = [(a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share) for a, b in pairwise(controls)]
    return controls[0]


def _encloses(polygons: list[list[Point]], point: Point) -> bool:
    (x, y), winding = point, 0
    for (x1, y1), (x2, y2) in (edge for corners in polygons for edge in pairwise([*corners, *corners[:1]])):
        if (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1):
            winding += 1 if y2 > y1 else -1
    return winding != 0
