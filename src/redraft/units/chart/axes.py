"""The axes of a chart: the room that they take, their lines, ticks, labels and titles."""

import math
from collections.abc import Sequence
from itertools import pairwise

from redraft.ooxml import xml
from redraft.render.scene import Rect
from redraft.render.text import Font, text_width
from redraft.units.chart.captions import Caption, abridged, stated_turn
from redraft.units.chart.data import text_of
from redraft.units.chart.look import Element, Look, Pen, amount, child, flag, setting
from redraft.units.chart.scales import CategoryScale, Scale, ValueScale

AXIS_PEN = Pen("#868686")

_GAP = 6
_TICK = 3


class Axis:
    """`other` is the axis that it crosses. `area` is the rectangle inside all the axes."""

    other: Axis
    area: Rect

    def __init__(self, look: Look, element: Element, scale: Scale, is_across: bool, font: Font) -> None:
        self.look, self.element, self.scale, self.is_across = look, element, scale, is_across
        self.is_shown = element is not None and not flag(element, "delete")
        self.font = look.font(element, font)
        self._title_font = font._replace(bold=True)
        self._labels: list[tuple[float, Caption]] = []
        self._title: Caption | None = None

    def at(self, value: float) -> float:
        """The x or y of a value."""
        share = min(max(self.scale.share(value), -100), 100)
        return (
            self.area.left + share * self.area.width if self.is_across else self.area.bottom - share * self.area.height
        )

    def point(self, value: float, other_value: float) -> tuple[float, float]:
        along, beside = self.at(value), self.other.at(other_value)
        return (along, beside) if self.is_across else (beside, along)

    @property
    def crossing(self) -> float:
        """Where it meets the other axis, in that one's values."""
        scale, stated = self.other.scale, amount(self.element, "crossesAt")
        if stated is not None:
            return scale.clamped(stated - 1.5 if isinstance(scale, CategoryScale) else stated)
        usual = scale.low if isinstance(scale, CategoryScale) else scale.clamped(0)
        return {"max": scale.high, "min": scale.low}.get(setting(self.element, "crosses"), usual)

    @property
    def side(self) -> str:
        """Where its labels and title go."""
        is_far = self.other.scale.share(self._label_line) > 0.999
        return (("left", "right"), ("bottom", "top"))[self.is_across][is_far]

    def prepare(self, length: float, depth: float) -> float:
        """Lays out its text for an axis of that length, and returns the room that it takes beside the area."""
        if not self.is_shown:
            return 0
        self._labels = [] if setting(self.element, "tickLblPos") == "none" else self._fit_labels(length, depth)
        title = child(self.element, "title")
        text = "" if title is None else text_of(title) or "Axis Title"
        if isinstance(self.scale, ValueScale) and child(self.element, "dispUnits", "dispUnitsLbl") is not None:
            text = f"{text} (× {self.scale.unit:,.0f})".strip()
        if text:
            turn = stated_turn(title)
            turn = (0 if self.is_across else -90) if turn is None else turn
            room = length if self.is_across or turn else depth
            self._title = Caption.of(text, self.look.font(title, self._title_font), room, turn)
        return self._label_depth + (self._title.size[self.is_across] + _GAP / 2 if self._title else 0)

    def overhang(self, length: float) -> tuple[float, float]:
        """How far its labels reach past its two ends."""
        reaches = [(self.scale.share(value) * length, self._reach(caption)) for value, caption in self._labels]
        before = max((reach[0] - at for at, reach in reaches), default=0)
        return max(before, 0), max(0, *(at + reach[1] - length for at, reach in reaches), 0)

    def draw_gridlines(self) -> None:
        ends = self.other.scale.low, self.other.scale.high
        ticks = self._tick_values()
        minor = [low + (high - low) * step / 5 for low, high in pairwise(ticks) for step in range(1, 5)]
        for name, values, pen in (("minorGridlines", minor, Pen("#E0E0E0")), ("majorGridlines", ticks, Pen("#B8B8B8"))):
            if (lines := child(self.element, name)) is not None:
                self._draw_segments([[self.point(value, end) for end in ends] for value in values], lines, pen)

    def draw(self, outer: Rect) -> None:
        if not self.is_shown:
            return
        outward = 1 if self.side in ("bottom", "right") else -1
        across, down = (0, outward) if self.is_across else (outward, 0)
        segments = [[self.point(end, self.crossing) for end in (self.scale.low, self.scale.high)]]
        reach = {"out": (0, 1), "in": (-1, 0), "cross": (-1, 1)}.get(
            setting(self.element, "majorTickMark", default="out")
        )
        for x, y in (self.point(value, self.crossing) for value in self._tick_values()) if reach else ():
            segments.append([(x + across * _TICK * end, y + down * _TICK * end) for end in reach or ()])
        self._draw_segments(segments, self.element, AXIS_PEN)
        for value, caption in self._labels:
            x, y = self.point(value, self._label_line)
            box = caption.box(x + across * _GAP, y + down * _GAP, across, down)
            caption.draw(self.look.scene, box._replace(left=x - self._reach(caption)[0]) if self.is_across else box)
        if self._title:
            edge = getattr(self.area, self.side) + outward * (self._label_depth + _GAP / 2)
            x, y = self.area.left + self.area.width / 2, self.area.top + self.area.height / 2
            box = self._title.box(x if self.is_across else edge, edge if self.is_across else y, across, down)
            inside = Rect(max(box.left, 1), min(box.top, outer.bottom - box.height), box.width, box.height)
            self.look.scene.rect(inside.inset(-2, -1), **self.look.shape(child(self.element, "title", "spPr")))
            self._title.draw(self.look.scene, inside)

    @property
    def _label_line(self) -> float:
        scale = self.other.scale
        return {"low": scale.low, "high": scale.high}.get(setting(self.element, "tickLblPos"), self.crossing)

    @property
    def _label_depth(self) -> float:
        """Labels that run through the middle of the area need no room beside it."""
        if 0.15 < self.other.scale.share(self._label_line) < 0.999:
            return 0
        return max((caption.size[self.is_across] + _GAP for _, caption in self._labels), default=0)

    def _reach(self, caption: Caption) -> tuple[float, float]:
        """A label's length before and after its tick. A slanted one ends at the tick."""
        length = caption.size[not self.is_across]
        if not self.is_across or not caption.turn % 90:
            return length / 2, length / 2
        tip = caption.flat_size[1] * abs(math.sin(math.radians(caption.turn))) / 2
        return (length - tip, tip) if (caption.turn < 0) == (self.side == "bottom") else (tip, length - tip)

    def _tick_values(self) -> Sequence[float]:
        scale = self.scale
        if not isinstance(scale, CategoryScale):
            return scale.ticks()
        step = int(self._labels[1][0] - self._labels[0][0]) if len(self._labels) > 1 else scale.count // 50 + 1
        return [scale.low + index for index in range(0, int(scale.high - scale.low) + 1, step)]

    def _fit_labels(self, length: float, depth: float) -> list[tuple[float, Caption]]:
        """Flat if they fit, wrapped if that helps, and else slanted; then as many as have room."""
        font, turn, values = self.font, stated_turn(self.element), self.scale.ticks()
        stated_skip = int(amount(self.element, "tickLblSkip") or 1) if isinstance(self.scale, CategoryScale) else 1
        values = (
            values[:: max(1, round(stated_skip / (values[1] - values[0])))]
            if len(values) > 1 and stated_skip > 1
            else values
        )
        texts = [self.scale.label(value) for value in values]
        pitch = length * abs(self.scale.share(values[1]) - self.scale.share(values[0])) if len(values) > 1 else length
        room = (pitch - 2 if self.is_across else depth) if isinstance(self.scale, CategoryScale) else math.inf
        widest_word = max((text_width(word, font) for text in texts for word in text.split()), default=0)
        captions = [Caption.of(text, font, max(room, min(widest_word, depth) + 0.1), turn or 0) for text in texts]
        crowded = any(caption.size[not self.is_across] > pitch or len(caption.lines) > 3 for caption in captions)
        if crowded or turn:
            if turn is None and self.is_across and room < math.inf and widest_word > 2 * font.size:
                turn = -45
            longest = depth / abs(math.sin(math.radians(turn))) if turn and self.is_across else depth
            captions = [Caption.of(abridged(text, font, longest), font, turn=turn or 0) for text in texts]
        needed = max(caption.size[not self.is_across] for caption in captions) + 4 * crowded * self.is_across
        if turn and self.is_across:
            needed = min(needed, font.size * 1.2 / abs(math.sin(math.radians(turn))))
        skip = math.ceil(needed * (1 if self.is_across else 0.85) / max(pitch, 0.01) - 0.01)
        return list(zip(values, captions, strict=True))[:: max(skip, 1)]

    def _draw_segments(self, segments: list[list[tuple[float, float]]], owner: xml.Element | None, pen: Pen) -> None:
        if stroke := self.look.stroke(child(owner, "spPr"), pen):
            self.look.scene.segments(segments, **stroke)
