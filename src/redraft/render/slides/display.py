"""The engine's display list. Its lengths are CSS pixels; each `box` and `points` here gives points."""

import math
from collections.abc import Iterator
from itertools import accumulate

from msgspec import Struct

from redraft.render.scene import Rect

PX = 0.75
Point = tuple[float, float]


class _Record(Struct, rename="camel", frozen=True, gc=False):
    pass


class Stop(_Record, frozen=True):
    position: float
    color: str


class Paint(_Record, frozen=True):
    """Colours are `#RRGGBB` or `#RRGGBBAA`."""

    color: str = "#00000000"
    stops: list[Stop] = []
    gradient_type: str = "linear"
    angle_deg: float = 0


class LineEnd(_Record, frozen=True):
    kind: str
    width: float
    length: float


class Stroke(_Record, frozen=True):
    color: str
    width: float
    dashed: bool = False
    join: str = "round"
    paint: Paint | None = None
    head_end: LineEnd | None = None
    tail_end: LineEnd | None = None


class Shadow(_Record, frozen=True):
    color: str
    blur: float = 0
    dx: float = 0
    dy: float = 0


class Transform(_Record, frozen=True):
    rotation_deg: float = 0
    flip_h: bool = False
    flip_v: bool = False


class Step(_Record, frozen=True):
    """A step of a path, in fractions of the box."""

    type: str
    x: float = 0
    y: float = 0
    cpx: float = 0
    cpy: float = 0
    cp1x: float = 0
    cp1y: float = 0
    cp2x: float = 0
    cp2y: float = 0

    def points(self, box: Rect) -> list[Point]:
        """Its control points, then its end."""
        controls = {"quad": [(self.cpx, self.cpy)], "cubic": [(self.cp1x, self.cp1y), (self.cp2x, self.cp2y)]}
        fractions = [] if self.type == "close" else [*controls.get(self.type, ()), (self.x, self.y)]
        return [(box.left + x * box.width, box.top + y * box.height) for x, y in fractions]


class Crop(_Record, frozen=True):
    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0

    def whole(self, shown: Rect) -> Rect:
        """Where the whole picture lies, when this much of it fills `shown`."""
        width = shown.width / max(1 - self.left - self.right, 0.001)
        height = shown.height / max(1 - self.top - self.bottom, 0.001)
        return Rect(shown.left - self.left * width, shown.top - self.top * height, width, height)


class Tile(_Record, frozen=True):
    scale_x: float = 1
    scale_y: float = 1


class Effect(_Record, frozen=True, rename={"source": "from", "target": "to"}):
    kind: str
    amount: float = 1
    brightness: float = 0
    contrast: float = 0
    threshold: float = 0.5
    shadow: str = "#000000"
    highlight: str = "#FFFFFF"
    source: str = "#FFFFFF"
    target: str = "#FFFFFF"


class Glyph(_Record, frozen=True):
    """`y_offset` is where its baseline lies on the slide."""

    glyph_id: int
    cluster: int
    x: float
    advance: float
    x_offset: float
    y_offset: float


class Run(_Record, frozen=True):
    text: str
    start: int
    end: int
    x: float
    width: float
    font_id: int
    font_size_px: float
    color: str
    glyphs: list[Glyph]
    bold: bool = False
    italic: bool = False
    underline: bool = False
    letter_spacing_px: float = 0


class Line(_Record, frozen=True):
    y: float
    height: float
    baseline: float
    runs: list[Run]

    @property
    def is_bulleted(self) -> bool:
        return len(self.runs) > 1 and self.runs[0].start == self.runs[0].end


class Piece(_Record, frozen=True):
    text: str
    font_size_pt: float
    color: str
    font_family: str = ""
    bold: bool = False
    italic: bool = False
    underline: bool = False


class Wording(_Record, frozen=True):
    """A paragraph before it is broken into lines, with all that it inherits worked out."""

    runs: list[Piece] = []
    align: str = "left"

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


class Primitive(_Record, frozen=True):
    """`kind` is shape, textBox, image, table, chart or placeholder. What the layout draws has no `shape_id`."""

    kind: str
    x: float
    y: float
    w: float
    h: float
    object_id: int = 0
    shape_id: str | None = None
    story_id: str | None = None
    name: str = ""
    label: str | None = None
    transform: Transform = Transform()
    path: list[Step] = []
    clip: list[Step] = []
    even_odd: bool = False
    fill: Paint | None = None
    stroke: Stroke | None = None
    shadow: Shadow | None = None
    asset_id: str | None = None
    crop: Crop = Crop()
    tile: Tile | None = None
    effects: tuple[Effect, ...] = ()
    paragraphs: list[Wording] = []
    lines: list[Line] = []
    text_shadow: Shadow | None = None
    primitives: list[Primitive] = []

    @property
    def box(self) -> Rect:
        """Before it is turned."""
        return Rect(self.x * PX, self.y * PX, self.w * PX, self.h * PX)

    @property
    def is_in_diagram(self) -> bool:
        """Its `object_id` then comes from the SmartArt's own numbering, not the slide's."""
        return (self.shape_id or "").count(":") > 4

    def flattened(self) -> Iterator[Primitive]:
        yield self
        for inner in self.primitives:
            yield from inner.flattened()

    def paragraph_starts(self) -> Iterator[tuple[int, Wording]]:
        """Each paragraph, after the `start` of its first run."""
        lengths = (len(each.text.encode("utf-16-le")) // 2 + 1 for each in self.paragraphs)
        return zip(accumulate(lengths, initial=0), self.paragraphs, strict=False)

    def to_slide(self, point: Point) -> Point:
        """Where a point of `box` lies once it is flipped and turned."""
        return self._turned(self._flipped(point), self.transform.rotation_deg)

    def from_slide(self, point: Point) -> Point:
        return self._flipped(self._turned(point, -self.transform.rotation_deg))

    @property
    def middle(self) -> Point:
        return (self.x + self.w / 2) * PX, (self.y + self.h / 2) * PX

    def _flipped(self, point: Point) -> Point:
        (x, y), (across, down) = point, self.middle
        return 2 * across - x if self.transform.flip_h else x, 2 * down - y if self.transform.flip_v else y

    def _turned(self, point: Point, degrees: float) -> Point:
        if not degrees:
            return point
        (across, down), cos, sin = self.middle, math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        x, y = point[0] - across, point[1] - down
        return across + x * cos - y * sin, down + x * sin + y * cos


class DisplayList(_Record, frozen=True):
    width: float
    height: float
    primitives: list[Primitive]
    background: Paint | None = None

    @property
    def page(self) -> Rect:
        return Rect(0, 0, self.width * PX, self.height * PX)
