"""Builds an SVG picture in points. Text becomes outlines, so it looks the same everywhere and is never markup."""

import base64
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from html import escape
from typing import NamedTuple

from redraft.core.ids import digest
from redraft.render.fonts import EM, Face, describe_missing
from redraft.render.picture import Box, Picture
from redraft.render.text import Font, Line, shape, text_width, wrap

_IMAGE_TYPES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}
_LABEL = Font(size=9, color="#595959")


class Rect(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def inset(self, across: float, down: float) -> Rect:
        return Rect(self.left + across, self.top + down, self.width - 2 * across, self.height - 2 * down)

    def meets(self, other: Rect) -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def image_uri(data: bytes) -> str | None:
    """A `data:` address, or None for a format that browsers and the rasterizer don't both read."""
    kind = next((kind for start, kind in _IMAGE_TYPES.items() if data.startswith(start)), None)
    return kind and f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


class Scene:
    """Later things cover earlier ones. A paint is `#RRGGBB`, `none`, or what `gradient` and `pattern` return."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.undrawn: list[str] = []
        self._is_mirrored = False
        self.missing: set[str] = set()
        self._definitions: dict[str, str] = {}
        self._body: list[str] = []

    def rect(self, box: Rect, fill: str = "none", **style: str | float) -> None:
        """`style` is SVG attributes, with `_` for `-`."""
        self._body.append(f"<rect {_placed(box)}{_attributes({'fill': fill, **style})}/>")

    def path(self, data: str, fill: str = "none", **style: str | float) -> None:
        self._body.append(f"<path{_attributes({'d': data, 'fill': fill, **style})}/>")

    def polyline(self, points: Sequence[tuple[float, float]], fill: str = "none", **style: str | float) -> None:
        self.segments([points], fill, **style)

    def segments(
        self, lines: Iterable[Sequence[tuple[float, float]]], fill: str = "none", **style: str | float
    ) -> None:
        """Several polylines as one path."""
        self.path("".join("M" + "L".join(f"{number(x)} {number(y)}" for x, y in line) for line in lines), fill, **style)

    def circle(self, x: float, y: float, radius: float, fill: str, **style: str | float) -> None:
        self._body.append(f"<circle{_attributes({'cx': x, 'cy': y, 'r': radius, 'fill': fill, **style})}/>")

    def image(self, uri: str, box: Rect) -> None:
        """Stretches what `image_uri` gave over `box`."""
        self._body.append(f'<image {_placed(box)} preserveAspectRatio="none" href="{escape(uri)}"/>')

    def embed(self, picture: Picture, box: Rect) -> None:
        """Draws another picture. It goes in as an image, so that its ids cannot clash with ours."""
        self.image(f"data:image/svg+xml;base64,{base64.b64encode(picture.svg.encode()).decode()}", box)
        self.undrawn += picture.undrawn

    def text(self, text: str, font: Font, x: float, baseline: float) -> None:
        if font.color == "none":
            return
        shaped = shape(text, font.family, font.bold, font.italic)
        self.missing |= shaped.missing
        scale, baseline = font.size / EM, baseline - font.rise
        self.glyphs(shaped.glyphs, font.size, font.color, x, baseline)
        thickness = max(0.75, font.size / 16)
        drops = [font.size * 0.08 + 2 * thickness * index for index in range(font.underline)]
        for drop in drops + [-font.size * 0.3] * font.strike:
            self.rect(Rect(x, baseline + drop, shaped.advance * scale, thickness), font.color)

    def glyphs(
        self, glyphs: Iterable[tuple[Face, int, int, int]], size: float, color: str, x: float, baseline: float
    ) -> None:
        """Glyphs that are placed already: (face, glyph, across, up), in thousandths of `size` from (x, baseline)."""
        uses = []
        for face, glyph, across, up in glyphs:
            id = f"{face.key}{glyph}"
            if id not in self._definitions:
                if not (outline := face.outline(glyph)):
                    continue
                self._definitions[id] = f'<path id="{id}" d="{outline}"/>'
            uses.append(f'<use href="#{id}" x="{across}" y="{up}"/>' if up else f'<use href="#{id}" x="{across}"/>')
        if uses:
            matrix = f"matrix({size / EM:.5g} 0 0 {-size / EM:.5g} {number(x)} {number(baseline)})"
            self._body.append(f'<g transform="{matrix}" fill="{escape(color)}">{"".join(uses)}</g>')

    def line(self, line: Line, x: float, baseline: float) -> None:
        for text, font in line.spans:
            self.text(text, font, x, baseline)
            x += text_width(text, font)

    def label(self, text: str, font: Font, box: Rect) -> None:
        """Text that is wrapped and centred in `box`."""
        lines = wrap([(text, font)], box.width)
        top = box.top + (box.height - sum(line.height for line in lines)) / 2
        for line in lines:
            self.line(line, box.left + (box.width - line.width) / 2, top + line.ascent)
            top += line.height

    def placeholder(self, box: Rect, what: str) -> None:
        """Stands for something that cannot be drawn, and names it in the picture's `undrawn`."""
        self.rect(box, "#F2F2F2", stroke="#A6A6A6", stroke_width=0.75, stroke_dasharray="3 2")
        with self.clipped(box):
            self.label(what, _LABEL, box.inset(2, 0))
        self.undrawn.append(what)

    def gradient(self, stops: Sequence[tuple[float, str]], degrees: float | None = 0) -> str:
        """A paint that runs clockwise from left-to-right by `degrees`, or outward from the middle if that is None."""
        inner = "".join(f"<stop{_attributes({'offset': offset, 'stop_color': color})}/>" for offset, color in stops)
        if degrees is None:
            return self._paint("radialGradient", ' r=".7"', inner)
        x, y = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        reach = (abs(x) + abs(y)) / 2
        ends = {"x1": 0.5 - x * reach, "y1": 0.5 - y * reach, "x2": 0.5 + x * reach, "y2": 0.5 + y * reach}
        return self._paint("linearGradient", _attributes(dict(ends)), inner)

    def pattern(self, data: str, side: float, color: str, background: str = "none") -> str:
        """A paint that repeats a square tile, on which the path `data` is filled with `color`."""
        size = _attributes({"width": side, "height": side, "patternUnits": "userSpaceOnUse"})
        under = f"<rect {_placed(Rect(0, 0, side, side))}{_attributes({'fill': background})}/>"
        return self._paint("pattern", size, f"{under}<path{_attributes({'d': data, 'fill': color})}/>")

    def tiling(self, uri: str, first: Rect) -> str:
        """A paint that repeats an image, with one copy over `first`."""
        image = f'<image {_placed(first._replace(left=0, top=0))} preserveAspectRatio="none" href="{escape(uri)}"/>'
        return self._paint("pattern", f' {_placed(first)} patternUnits="userSpaceOnUse"', image)

    def clip_path(self, data: str) -> str:
        """A value for a group's `clip_path`."""
        return self._paint("clipPath", "", f"<path{_attributes({'d': data})}/>")

    def blur(self, box: Rect, radius: float) -> str:
        """A value for the `filter` of something that lies within `box`."""
        region = f' {_placed(box.inset(-2 * radius, -2 * radius))} filterUnits="userSpaceOnUse"'
        return self._paint("filter", region, f'<feGaussianBlur stdDeviation="{number(radius / 2)}"/>')

    @contextmanager
    def group(self, **style: str | float) -> Iterator[None]:
        self._body.append(f"<g{_attributes(style)}>")
        try:
            yield
        finally:
            self._body.append("</g>")

    @contextmanager
    def mirrored(self, wanted: bool) -> Iterator[None]:
        """Left and right change places, but for what is drawn `upright`."""
        self._is_mirrored = wanted
        with self.upright(Rect(0, 0, self.width, self.height)):
            yield
        self._is_mirrored = False

    def upright(self, box: Rect) -> AbstractContextManager[None]:
        """In a mirrored scene, turns what is drawn in `box` back, so that it can be read."""
        if not self._is_mirrored:
            return nullcontext()
        return self.group(transform=f"matrix(-1 0 0 1 {number(box.left + box.right)} 0)")

    @contextmanager
    def clipped(self, box: Rect) -> Iterator[None]:
        box = box._replace(width=max(box.width, 0.01), height=max(box.height, 0.01))
        self._body.append(f'<svg {_placed(box)} viewBox="{" ".join(map(number, box))}">')
        try:
            yield
        finally:
            self._body.append("</svg>")

    def picture(self, page: int, title: str, boxes: Sequence[Box] = ()) -> Picture:
        width, height = number(self.width), number(self.height)
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
            f'viewBox="0 0 {width} {height}"><defs>{"".join(self._definitions.values())}</defs>'
            f"{''.join(self._body)}</svg>"
        )
        undrawn = [*dict.fromkeys(self.undrawn), *describe_missing(self.missing)]
        return Picture(
            page=page, title=title, width=self.width, height=self.height, svg=svg, boxes=list(boxes), undrawn=undrawn
        )

    def _paint(self, tag: str, attributes: str, inner: str) -> str:
        id = f"p{digest(tag, attributes, inner)}"
        self._definitions[id] = f'<{tag} id="{id}"{attributes}>{inner}</{tag}>'
        return f"url(#{id})"


def _placed(box: Rect) -> str:
    width, height = max(box.width, 0), max(box.height, 0)
    return f'x="{number(box.left)}" y="{number(box.top)}" width="{number(width)}" height="{number(height)}"'


def _attributes(values: dict[str, str | float]) -> str:
    return "".join(
        f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else number(value)}"'
        for name, value in values.items()
    )
