"""Charts around a centre: pie, doughnut and radar."""

import math
from typing import NamedTuple

from redraft.render.scene import Rect, number
from redraft.render.text import Font
from redraft.units.chart.axes import AXIS_PEN
from redraft.units.chart.captions import Caption
from redraft.units.chart.data import Plot
from redraft.units.chart.labels import Labels
from redraft.units.chart.look import Element, Look, amount, child, flag
from redraft.units.chart.scales import CategoryScale, ValueScale
from redraft.units.chart.series import Point, area_style, draw_line, draw_markers, is_filled

_NARROWEST_LABELLED = 0.04


class _Circle(NamedTuple):
    x: float
    y: float
    radius: float

    @classmethod
    def inside(cls, box: Rect) -> _Circle:
        return cls(box.left + box.width / 2, box.top + box.height / 2, max(min(box.width, box.height) / 2, 4))

    def at(self, turn: float, share: float = 1) -> Point:
        """`turn` is the share of a full turn, clockwise from the top."""
        across, down = _direction(turn)
        return self.x + across * self.radius * share, self.y + down * self.radius * share

    def sector(self, start: float, end: float, inner: float, outer: float) -> str:
        def arc(share: float, turns: tuple[float, float], sweep: int) -> str:
            radius = number(self.radius * share)
            ends = (" ".join(map(number, self.at(turn, share))) for turn in turns)
            return "".join(f"A{radius} {radius} 0 0 {sweep} {point}" for point in ends)

        middle = (start + end) / 2
        first, turning = (" ".join(map(number, self.at(*place))) for place in ((start, outer), (end, inner)))
        return f"M{first}{arc(outer, (middle, end), 1)}L{turning}{arc(inner, (middle, start), 0)}Z"


def draw_pie(look: Look, plot: Plot, font: Font, box: Rect, is_exact: bool) -> None:
    """Unless the box `is_exact`, labels outside the pie take their room from it."""
    labels, rings = Labels(look, font), plot.series if plot.kind == "doughnut" else plot.series[:1]
    captions = [labels.of(plot, series) for series in rings]
    if not is_exact and (outside := [each.caption.size for each in captions[0].values() if each.position == "outEnd"]):
        box = box.inset(min(max(outside)[0], box.width / 4), min(max(height for _, height in outside), box.height / 4))
    pulls = [amount(owner, "explosion") or 0 for owner in (rings[0].element, *rings[0].own_points.values())]
    circle = _Circle.inside(box)
    circle = circle._replace(radius=circle.radius / (1 + max(pulls) / 100))
    hole = (amount(plot.element, "holeSize") or 50) / 100 if plot.kind == "doughnut" else 0
    thickness = (1 - hole) / len(rings)
    for ring, series in enumerate(rings):
        inner, outer = hole + ring * thickness, hole + (ring + 1) * thickness
        total = sum(abs(value or 0) for value in series.values.numbers) or 1
        start = (amount(plot.element, "firstSliceAng") or 0) / 360
        for index, value in enumerate(series.values.numbers):
            if not (share := abs(value or 0) / total):
                continue
            middle, pull = start + share / 2, amount(series.own_points.get(index), "explosion")
            own = _Circle(*circle.at(middle, (pulls[0] if pull is None else pull) / 100), circle.radius)
            look.scene.path(own.sector(start, start + share, inner, outer), **area_style(look, plot, series, index))
            if label := captions[ring].get(index):
                is_free = not hole and label.position in ("", "bestFit")
                if label.position == "outEnd" or (is_free and share < _NARROWEST_LABELLED):
                    labels.put(label, own.at(middle), _direction(middle))
                else:
                    labels.put(label, own.at(middle, (inner + outer) / 2 if hole or label.position == "ctr" else 0.68))
            start += share
    labels.draw()


def draw_radar(look: Look, plot_area: Element, plot: Plot, font: Font, box: Rect) -> None:
    around, outward, first = child(plot_area, "catAx"), child(plot_area, "valAx"), plot.series[0]
    count, scene, labels = max(map(len, plot.spans)) or 1, look.scene, Labels(look, font)
    names = CategoryScale(around, first.categories, count, False, False, False)
    circle = _Circle.inside(box.inset(font.size * 3, font.size * 1.5))
    values = [span[1] for spans in plot.spans for span in spans if span]
    scale = ValueScale(outward, values, first.values.code, int(circle.radius / font.size / 1.4))
    turns = [slot / count for slot in names.ticks()]
    web = [[circle.at(turn, scale.share(tick)) for turn in (*turns, 0)] for tick in scale.ticks()]
    if (grid := child(outward, "majorGridlines")) is not None:
        spokes = [[circle.at(0, 0), circle.at(turn)] for turn in turns]
        scene.segments(web + spokes, "none", **look.stroke(child(grid, "spPr"), AXIS_PEN))
    for series, spans in zip(plot.series, plot.spans, strict=True):
        shares = {index: scale.share(scale.clamped(span[1])) for index, span in enumerate(spans) if span}
        points = {index: circle.at(index / count, share) for index, share in shares.items()}
        outline = [*points.values(), *list(points.values())[:1]]
        if is_filled(plot) and outline:
            scene.polyline(outline, **area_style(look, plot, series))
        else:
            draw_line(look, plot, series, outline)
            draw_markers(look, plot, series, points)
        for index, label in labels.of(plot, series).items():
            labels.put(label, points[index], _direction(index / count))
    for slot in () if flag(around, "delete") else names.ticks()[:: len(turns) // 36 + 1]:
        caption = Caption.of(names.label(slot), look.font(around, font), box.width / 4)
        caption.draw(scene, caption.box(*circle.at(slot / count, 1.04), *_direction(slot / count)))
    for tick in () if flag(outward, "delete") else scale.ticks():
        caption = Caption.of(scale.label(tick), look.font(outward, font))
        caption.draw(scene, caption.box(*circle.at(0, scale.share(tick)), -1.2))
    labels.draw()


def _direction(turn: float) -> Point:
    return math.sin(turn * math.tau), -math.cos(turn * math.tau)
