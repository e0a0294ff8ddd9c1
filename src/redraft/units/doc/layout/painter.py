"""Draws the engine's page again as a Scene: outlines for its text, and the real pictures and charts for its markers."""

import re
from contextlib import ExitStack

from redraft.core.snapshot import Snapshot
from redraft.ooxml import xml
from redraft.ooxml.package import Package
from redraft.render.fonts import EM, Face, missing_characters, split_by_face
from redraft.render.picture import Picture
from redraft.render.scene import Rect, Scene
from redraft.render.slides.bitmaps import bitmap_uri
from redraft.render.slides.lettering import SYMBOLS
from redraft.render.text import Font, text_width
from redraft.units.doc import markup
from redraft.units.doc.layout.corrections import INVISIBLE
from redraft.units.doc.layout.page import Page
from redraft.units.doc.layout.stand_ins import SQUARE_FAMILY
from redraft.units.doc.resources import LINKS
lazy from redraft.units.chart import draw_chart

_STROKE = ("stroke", "stroke-opacity", "stroke-width", "stroke-linecap", "stroke-linejoin", "stroke-dasharray")
_PAINT = (*_STROKE, "fill-opacity", "fill-rule", "transform", "opacity")
_REFERENCE = re.compile(r"url\(#([^)]*)\)")
_LOST = re.compile(r"could not be rendered|omitted|not rendered|unsupported", re.IGNORECASE).search


def paint(snapshot: Snapshot, page: Page) -> Picture:
    scene = Scene(page.sheet.width, page.sheet.height)
    root = xml.parse(page.sheet.svg)
    _Painter(scene, snapshot, page, root).children(root)
    scene.undrawn += [f"Left out: {problem}" for problem in page.sheet.problems if _LOST(problem)]
    return scene.picture(0, "")


class _Painter:
    def __init__(self, scene: Scene, snapshot: Snapshot, page: Page, root: xml.Element) -> None:
        self._scene, self._snapshot, self._page = scene, snapshot, page
        self._definitions = {each.get("id"): each for each in root.iterfind("{*}defs/*")}
        self._package = Package.stored(snapshot)

    def children(self, parent: xml.Element) -> None:
        scene = self._scene
        for element in parent:
            match xml.local_name(element):
                case "g":
                    style = _style(element)
                    if (clip := self._referred(element.get("clip-path"))) is not None:
                        style["clip_path"] = scene.clip_path("".join(path.get("d", "") for path in clip))
                    with ExitStack() as stack:
                        if style:
                            stack.enter_context(scene.group(**style))
                        self.children(element)
                case "text":
                    self._text(element)
                case "rect":
                    # Smoothed edges would leave a seam between shaded cells.
                    scene.rect(_box(element), self._fill(element), shape_rendering="crispEdges", **_style(element))
                case "path":
                    scene.path(element.get("d", ""), self._fill(element), **_style(element))
                case "line" if element.get("stroke") != f"#{INVISIBLE}":
                    x1, y1, x2, y2 = (float(element.get(name, 0)) for name in ("x1", "y1", "x2", "y2"))
                    scene.polyline([(x1, y1), (x2, y2)], "none", **_style(element))
                case "image":
                    self._image(element)

    def _referred(self, value: str | None) -> xml.Element | None:
        return self._definitions.get(found[1]) if (found := _REFERENCE.match(value or "")) else None

    def _fill(self, element: xml.Element) -> str:
        if (gradient := self._referred(fill := element.get("fill", "none"))) is None:
            return fill
        stops = [(float(stop.get("offset", 0)), stop.get("stop-color", "#FFFFFF")) for stop in gradient.iter("{*}stop")]
        return self._scene.gradient(stops, 90 if gradient.get("y1") != gradient.get("y2") else 0) if stops else "none"

    def _text(self, element: xml.Element) -> None:
        text = (element.text or "").translate(SYMBOLS)
        if not text.strip() or element.get("textLength") == "0":
            return
        family, weight = element.get("font-family", ""), element.get("font-weight", "normal")
        # The engine imitates bold with a stroke and italic with a skew, which our faces do themselves.
        bold = weight == "bold" or (weight.isdigit() and int(weight) >= 600) or "stroke" in element.attrib
        italic = element.get("font-style") == "italic" or "transform" in element.attrib
        family = "Noto Sans TC" if family == SQUARE_FAMILY else family
        font = Font(family, float(element.get("font-size", 11)), bold, italic, element.get("fill", "#000000"))
        lefts, baseline = [float(x) for x in element.get("x", "0").split()], float(element.get("y", 0))
        with ExitStack() as stack:
            if (opacity := element.get("fill-opacity", "1")) != "1":
                stack.enter_context(self._scene.group(fill_opacity=opacity))
            if len(lefts) == len(text) and not missing_characters(text):
                self._scene.glyphs(_glyphs(text, font, lefts), font.size, font.color, lefts[0], baseline)
                return
            natural = text_width(text, font)
            if natural and abs((scale := float(element.get("textLength", natural)) / natural) - 1) > 0.005:
                stack.enter_context(
                    self._scene.group(transform=f"matrix({scale:.4f} 0 0 1 {lefts[0] * (1 - scale):.2f} 0)")
                )
            self._scene.text(text, font, lefts[0], baseline)

    def _image(self, element: xml.Element) -> None:
        box = _box(element)
        if (found := self._page.asset(element.get("href", "").partition(",")[2])) is None:
            self._scene.placeholder(box, "Picture")
            return
        asset, source = found
        data = self._linked(source, asset.link)
        if data and asset.name == "chart" and b"chartSpace" in data and b"/chartex" not in data:
            theme = self._package.related(self._package.main_part, "theme")
            chart = draw_chart(
                xml.parse(data), self._package.parse(theme) if theme else None, box.width, box.height, framed=True
            )
            self._scene.embed(chart, box)
        elif data and (uri := bitmap_uri(data, ())):
            self._scene.image(uri, box)
        else:
            reason = " in a format that cannot be drawn" if data else " that is not in the file"
            self._scene.placeholder(box, asset.name.capitalize() + reason * (asset.name == "picture"))

    def _linked(self, source: str | None, id: str) -> bytes | None:
        if found := markup.TOKEN.fullmatch(id):
            data: bytes | None = self._snapshot.get(LINKS, found[2], {}).get("data")
            return data
        links = (link for link in self._package.relationships(source or "") if link.id == id and not link.external)
        return next((self._package.read(link.target) for link in links if link.target in self._package), None)


def _glyphs(text: str, font: Font, lefts: list[float]) -> list[tuple[Face, int, int, int]]:
    faces = [face for piece, face in split_by_face(text, font.family, font.bold, font.italic) for _ in piece]
    return [
        (face, face.font.get_nominal_glyph(ord(character)) or 0, round((left - lefts[0]) * EM / font.size), 0)
        for character, face, left in zip(text, faces, lefts, strict=True)
    ]


def _box(element: xml.Element) -> Rect:
    return Rect(*(float(element.get(name, 0)) for name in ("x", "y", "width", "height")))


def _style(element: xml.Element) -> dict[str, str]:
    values = ((name, element.get(name)) for name in _PAINT)
    return {
        name.replace("-", "_"): value for name, value in values if value and not (value == "1" and "opacity" in name)
    }
