"""Slides as pictures. Each is remembered by its content."""

from functools import cached_property, partial
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.core.memo import remembered
from redraft.core.snapshot import Snapshot
from redraft.ooxml import xml
from redraft.render.picture import Box, Picture
from redraft.render.scene import Rect, Scene
from redraft.render.slides.display import Primitive
from redraft.render.slides.engine import Layout, lay_out
from redraft.render.slides.painter import paint
from redraft.units.protocol import Scope
from redraft.units.slide import geometry
from redraft.units.slide.carrier import Carrier
from redraft.units.slide.charts import chart_link, chart_root
from redraft.units.slide.deck import NUMBER, Deck, slide_digests
from redraft.units.slide.dialect import location
from redraft.units.slide.flat import whole
from redraft.units.slide.objects import is_diagram, is_sketched
from redraft.units.slide.origin import ORIGIN
from redraft.units.slide.spelling_out import spelled_out
from redraft.units.slide.theme import THEME
lazy from redraft.units.chart import draw_chart

_SPARE_NUMBERS = 2_100_000_000
_LONGEST_STRIDE = 16
_PRIMITIVE_BYTES = 4_000


class LaidOut(NamedTuple):
    """`numbers` has the engine's `object_id` for each of `Deck.all_shapes`."""

    layout: Layout
    numbers: list[int]


class Drawer:
    def __init__(self, snapshot: Snapshot) -> None:
        self.deck = Deck(snapshot)
        self.design = snapshot.fingerprint(ORIGIN), snapshot.fingerprint(THEME)
        self._keys: dict[int, str] = {}
        self._numbers: dict[int, list[int]] = {}
        self._chosen: set[int] = set()
        self._ahead: dict[int, LaidOut] = {}
        self._next_page, self._stride = 0, 1

    def chosen(self, scope: Scope) -> list[int]:
        if scope.range:
            raise RedraftError("invalid-argument", "A deck has no ranges.", "Choose slides with --pages.")
        slides = [self.deck.slide_at(page) for page in scope.pages] if scope.pages else self.deck.slides()
        self._chosen = set(slides)
        return slides

    def key(self, slide: int) -> str:
        """Changes only with the slide's picture."""
        if slide not in self._keys:
            deck, layout = self.deck, self.deck.layout(slide)
            texts = (deck.peek(each) for each in deck.walk(slide) if deck.kind(each) == "paragraph")
            numbered = (layout and layout.numbered) or any(
                '"slidenum"' in (each.raw or str(each.text)) for each in texts
            )
            self._keys[slide] = digest(slide_digests(deck.seed(slide))[0], self.design, numbered and deck.page(slide))
        return self._keys[slide]

    def laid_out(self, slide: int) -> LaidOut:
        def size(found: LaidOut) -> int:
            primitives = sum(1 for each in found.layout.display.primitives for _ in each.flattened())
            return sum(map(len, found.layout.assets.values())) + _PRIMITIVE_BYTES * primitives

        return remembered(("slide layout", self.key(slide)), partial(self._lay_out, slide), size)

    def primitives(self, slide: int) -> dict[int, list[Primitive]]:
        """What draws each shape. Empty if the slide cannot be laid out."""
        try:
            layout, numbers = self.laid_out(slide)
        except RedraftError:
            return {}
        shapes, found = dict(zip(numbers, self.deck.all_shapes(slide), strict=True)), dict[int, list[Primitive]]()
        for each in layout.display.primitives:
            if each.shape_id and each.object_id in shapes:
                found.setdefault(shapes[each.object_id], []).extend(each.flattened())
        return found

    def picture(self, slide: int) -> Picture:
        deck = self.deck
        drawn = remembered(("slide picture", self.key(slide)), partial(self._paint, slide), lambda each: len(each.svg))
        boxes = [Box(each, location(deck, each), *geometry.box(deck, each)) for each in deck.all_shapes(slide)]
        return replace(drawn, page=deck.page(slide), title=deck.title(slide), boxes=boxes)

    @cached_property
    def _carrier(self) -> Carrier:
        return Carrier(self.deck)

    def _lay_out(self, slide: int) -> LaidOut:
        """Starting the engine costs more than a slide, so the more slides in a row are new, the more go at once."""
        if slide in self._ahead:
            return self._ahead.pop(slide)
        page, slides = self.deck.page(slide), self.deck.slides()
        self._stride = min(2 * self._stride, _LONGEST_STRIDE) if page == self._next_page else 1
        batch = [slide, *takewhile(self._chosen.__contains__, slides[page : page + self._stride - 1])]
        self._next_page, numbers = page + len(batch), [*map(self._prepared, batch)]
        try:
            layouts = lay_out(self._carrier.parts(batch))
        except RedraftError:
            if len(batch) == 1:
                raise
            self._next_page = 0
            return self._lay_out(slide)
        self._ahead = dict(
            zip(batch, map(self._with_diagrams_numbered, batch, layouts, numbers, strict=True), strict=True)
        )
        return self._ahead.pop(slide)

    def _with_diagrams_numbered(self, slide: int, layout: Layout, numbers: list[int]) -> LaidOut:
        """Each piece of SmartArt gets the number of the frame that it lies in."""
        shapes = zip(numbers, self.deck.all_shapes(slide), strict=True)
        frames = {number: geometry.box(self.deck, shape) for number, shape in shapes if is_diagram(self.deck, shape)}

        def numbered(piece: Primitive) -> Primitive:
            nearest = min(frames, key=lambda number: geometry.overhang(piece.box, frames[number]), default=0)
            return replace(piece, object_id=nearest)

        primitives = [numbered(each) if each.is_in_diagram else each for each in layout.display.primitives]
        return LaidOut(layout._replace(display=replace(layout.display, primitives=primitives)), numbers)

    def _prepared(self, slide: int) -> list[int]:
        """Changes a slide to suit the engine, and returns its shapes' numbers. This tree is never saved."""
        if slide in self._numbers:
            return self._numbers[slide]
        deck, numbers = self.deck, dict[int, None]()
        self.key(slide)
        for shape in deck.all_shapes(slide):
            number = whole(deck.props(shape).get(NUMBER))
            if number in numbers or not 0 < number < _SPARE_NUMBERS:
                deck.set_props(shape, {NUMBER: str(number := _SPARE_NUMBERS + len(numbers))})
            numbers[number] = None
            deck.set_props(shape, spelled_out(deck, shape, self._carrier))
        return self._numbers.setdefault(slide, list(numbers))

    def _paint(self, slide: int) -> Picture:
        deck, origin = self.deck, self.deck.origin
        try:
            layout, numbers = self.laid_out(slide)
        except RedraftError as error:
            scene = Scene(origin.width / geometry.EMU, origin.height / geometry.EMU)
            scene.placeholder(Rect(0, 0, scene.width, scene.height), error.message)
            return scene.picture(0, "")
        shapes = zip(numbers, deck.all_shapes(slide), strict=True)
        charts = {number: partial(self._chart, shape) for number, shape in shapes if deck.kind(shape) == "chart"}
        scene = paint(layout, drawn_apart=charts)
        for shape in deck.all_shapes(slide):
            if is_sketched(deck, shape):
                scene.undrawn.append(f"The layout of SmartArt “{deck.name(shape)}”, whose text shows in plain boxes")
        return scene.picture(0, "")

    def _chart(self, shape: int, box: Rect) -> Picture | None:
        deck, package = self.deck, self._carrier.package
        try:
            link, root = chart_link(deck, deck.props(shape)), chart_root(deck, deck.props(shape))
        except RedraftError:
            return None
        layout, master, part = self._carrier.design_parts(shape)
        own = next(
            (each for each in map(deck.link, link.inner.values()) if each and each.kind == "themeOverride"), None
        )
        theme = xml.parse(deck.blob(own.blob)) if own else package.parse(part) if part else None
        maps = (package.parse(name).iter("{*}overrideClrMapping", "{*}clrMap") for name in (layout, master) if name)
        colors = next((dict(each.items()) for found in maps for each in found), None)
        return draw_chart(root, theme, max(box.width, 1), max(box.height, 1), colors)
