"""Paints a laid-out slide."""

import io
import math
import zipfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack

from redraft.render.picture import Picture
from redraft.render.scene import Rect, Scene, number
from redraft.render.slides.adapting import is_struck
from redraft.render.slides.display import PX, LineEnd, Paint, Point, Primitive, Shadow, Step, Stroke, Transform
from redraft.render.slides.engine import Layout, lay_out
from redraft.render.slides.lettering import letter
lazy from redraft.render.slides.bitmaps import bitmap_uri, pixel_size

Draw = Callable[[Rect], Picture | None]

_LETTERS = {"move": "M", "line": "L", "quad": "Q", "cubic": "C", "close": "Z"}
_FRAME = [
    Step(type="move"),
    Step(type="line", x=1),
    Step(type="line", x=1, y=1),
    Step(type="line", y=1),
    Step(type="close"),
]
# Line ends as (along, across), in fractions of their length and width from the line's end.
_TIPS = {
    "triangle": [(-0.9, -0.5), (0.1, 0), (-0.9, 0.5)],
    "stealth": [(-0.9, -0.5), (0.1, 0), (-0.9, 0.5), (-0.55, 0)],
    "diamond": [(-0.5, 0), (0, -0.5), (0.5, 0), (0, 0.5)],
    "oval": [(math.cos(step * math.pi / 8) / 2, math.sin(step * math.pi / 8) / 2) for step in range(16)],
    "arrow": [(-0.9, -0.5), (0, 0), (-0.9, 0.5)],
}


def draw_deck(data: bytes) -> list[Picture]:
    """The slides of a pptx file that Redraft itself put together, without their backgrounds."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        layouts = lay_out({name: archive.read(name) for name in archive.namelist()})
    return [paint(layout, background=False).picture(page, "") for page, layout in enumerate(layouts, 1)]


def paint(layout: Layout, background: bool = True, drawn_apart: Mapping[int, Draw] | None = None) -> Scene:
    """`drawn_apart` draws, by `object_id`, those of the slide's own shapes that the engine was not given."""
    page = layout.display.page
    painter = _Painter(layout, Scene(page.width, page.height), drawn_apart or {})
    if background:
        painter.scene.rect(page, "#FFFFFF")
        painter.scene.rect(page, painter.paint_of(layout.display.background))
    for primitive in layout.display.primitives:
        painter.draw(primitive)
    return painter.scene


class _Painter:
    def __init__(self, layout: Layout, scene: Scene, drawn_apart: Mapping[int, Draw]) -> None:
        self.layout, self.scene, self._drawn_apart = layout, scene, drawn_apart

    def draw(self, primitive: Primitive) -> None:
        with ExitStack() as stack:
            if primitive.shadow and (primitive.fill or primitive.stroke or primitive.asset_id):
                self._shadow(primitive, primitive.shadow)
            if primitive.transform != Transform():
                stack.enter_context(self.scene.group(transform=_transform(primitive)))
            if primitive.clip:
                stack.enter_context(
                    self.scene.group(clip_path=self.scene.clip_path(_path(primitive.clip, primitive.box)))
                )
            draw = self._drawn_apart.get(primitive.object_id) if primitive.shape_id else None
            match primitive.kind:
                case _ if draw and (picture := draw(primitive.box)):
                    self.scene.embed(picture, primitive.box)
                case "shape":
                    self._outline(primitive, self.paint_of(primitive.fill))
                case "textBox":
                    self._text(primitive)
                case "image":
                    self._image(primitive)
                case "table" | "chart":
                    for inner in primitive.primitives:
                        self.draw(inner)
                case _:
                    self._placeholder(primitive, primitive.label or "Object")

    def paint_of(self, paint: Paint | None) -> str:
        if paint is None or not paint.stops:
            return paint.color if paint else "none"
        stops = sorted((stop.position, stop.color) for stop in paint.stops)
        return self.scene.gradient(stops, paint.angle_deg if paint.gradient_type == "linear" else None)

    def _placeholder(self, primitive: Primitive, what: str) -> None:
        self.scene.placeholder(primitive.box, f"{what} “{primitive.name}”" if primitive.name else what)

    def _shadow(self, primitive: Primitive, shadow: Shadow) -> None:
        # Only a JPEG is sure to fill its frame; the shadow of a frame around a cut-out would be wrong.
        if primitive.asset_id and not self.layout.assets.get(primitive.asset_id, b"").startswith(b"\xff\xd8"):
            return
        style: dict[str, str | float] = {
            "transform": f"translate({shadow.dx * PX:.2f} {shadow.dy * PX:.2f}) {_transform(primitive)}"
        }
        if shadow.blur:
            style["filter"] = self.scene.blur(primitive.box, shadow.blur * PX)
        if is_hollow := not (primitive.fill or primitive.asset_id):
            style |= {"stroke": shadow.color, "stroke_width": primitive.stroke.width * PX if primitive.stroke else 0}
        self.scene.path(_path(primitive.path or _FRAME, primitive.box), "none" if is_hollow else shadow.color, **style)

    def _outline(self, primitive: Primitive, fill: str) -> None:
        box, stroke, steps = primitive.box, primitive.stroke, primitive.path or _FRAME
        style: dict[str, str | float] = {"fill_rule": "evenodd"} if primitive.even_odd else {}
        if stroke:
            width = max(stroke.width * PX, 0.25)
            # A gradient needs an area to spread over, which a level line lacks.
            color = self.paint_of(stroke.paint) if stroke.paint and box.width and box.height else stroke.color
            style |= {"stroke": color, "stroke_width": width, "stroke_linejoin": stroke.join}
            if stroke.dashed:
                style["stroke_dasharray"] = f"{number(4 * width)} {number(3 * width)}"
        if stroke or fill != "none":
            self.scene.path(_path(steps, box), fill, **style)
        if stroke and (stroke.head_end or stroke.tail_end):
            points = [point for step in steps for point in step.points(box)]
            self._line_end(stroke, stroke.head_end, points)
            self._line_end(stroke, stroke.tail_end, points[::-1])

    def _line_end(self, stroke: Stroke, end: LineEnd | None, points: Sequence[Point]) -> None:
        before = next((point for point in points if math.dist(point, points[0]) > 0.01), None)
        if end is None or end.kind not in _TIPS or before is None:
            return
        (x, y), length, width = points[0], end.length * PX, end.width * PX
        cos, sin = (x - before[0]) / math.dist(before, (x, y)), (y - before[1]) / math.dist(before, (x, y))
        corners = [
            (x + a * length * cos - b * width * sin, y + a * length * sin + b * width * cos) for a, b in _TIPS[end.kind]
        ]
        if end.kind == "arrow":
            self.scene.polyline(corners, stroke=stroke.color, stroke_width=stroke.width * PX, stroke_linecap="round")
        else:
            self.scene.polyline(corners, stroke.color)

    def _image(self, primitive: Primitive) -> None:
        box, data = primitive.box, self.layout.assets.get(primitive.asset_id or "", b"")
        if (uri := bitmap_uri(data, primitive.effects)) is None:
            suffix = (primitive.asset_id or "").rpartition(".")[2].upper()
            self._placeholder(primitive, f"{suffix} picture" if data else "Linked picture")
            return
        outline = _path(primitive.path or _FRAME, box)
        if (tile := primitive.tile) and (size := pixel_size(data)):
            first = box._replace(width=size[0] * tile.scale_x * PX, height=size[1] * tile.scale_y * PX)
            self.scene.path(outline, self.scene.tiling(uri, first))
        elif primitive.path or primitive.crop.whole(box) != box:
            with self.scene.group(clip_path=self.scene.clip_path(outline)):
                self.scene.image(uri, primitive.crop.whole(box))
        else:
            self.scene.image(uri, box)
        self._outline(primitive, "none")

    def _text(self, primitive: Primitive) -> None:
        for run in (run for line in primitive.lines for run in line.runs):
            glyphs, size, x, baseline, missing = letter(run, self.layout.families[run.font_id])
            self.scene.missing |= missing
            if shadow := primitive.text_shadow:
                with self.scene.group(opacity=0.5 if shadow.blur else 1):
                    self.scene.glyphs(glyphs, size, shadow.color, x + shadow.dx * PX, baseline + shadow.dy * PX)
            self.scene.glyphs(glyphs, size, run.color, x, baseline)
            for drop in [0.1] * run.underline + [-0.3] * is_struck(run) if glyphs and run.end > run.start else ():
                self.scene.rect(Rect(x, baseline + drop * size, run.width * PX, max(0.5, size / 16)), run.color)


def _path(steps: Sequence[Step], box: Rect) -> str:
    return "".join(
        _LETTERS[step.type] + " ".join(f"{number(x)} {number(y)}" for x, y in step.points(box)) for step in steps
    )


def _transform(primitive: Primitive) -> str:
    (x, y), turn = primitive.middle, primitive.transform
    flip = f"scale({-1 if turn.flip_h else 1} {-1 if turn.flip_v else 1})"
    return f"translate({x:.2f} {y:.2f}) rotate({turn.rotation_deg:.2f}) {flip} translate({-x:.2f} {-y:.2f})"
