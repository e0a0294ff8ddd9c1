"""Charts on two axes: column, bar, line, area, scatter, bubble and stock, alone or combined."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from redraft.ooxml import xml
from redraft.render.scene import Rect
from redraft.render.text import Font, text_width
from redraft.units.chart.axes import Axis
from redraft.units.chart.captions import placed
from redraft.units.chart.data import Plot, Series, read_points
from redraft.units.chart.errors import error_spans, with_caps
from redraft.units.chart.labels import Labels
from redraft.units.chart.look import Look, Pen, amount, child, flag, setting
from redraft.units.chart.scales import CategoryScale, Scale, ValueScale
from redraft.units.chart.series import Point, area_style, draw_line, draw_markers, thinned
from redraft.units.chart.trends import trend_points

_BESIDE = {"t": (0, -1), "b": (0, 1), "l": (-1, 0), "ctr": (0, 0)}


class Cartesian:
    def __init__(self, look: Look, chart: xml.Element, plots: Sequence[Plot], font: Font, date1904: bool) -> None:
        self._look, self._scene, self._plots, self._font, self._date1904 = look, look.scene, plots, font, date1904
        self._plot_area = child(chart, "plotArea")
        self._bridges_gaps = setting(chart, "dispBlanksAs") == "span"
        self._elements = {
            setting(each, "axId"): each
            for each in chart.iterfind("{*}plotArea/{*}*")
            if xml.local_name(each).endswith("Ax")
        }
        self._axes: dict[str, Axis] = {}
        self._primary = next((_ids(plot) for plot in plots if self._is_primary(plot)), _ids(plots[0]))
        self._labels = Labels(look, font)

    def draw(self, outer: Rect) -> None:
        pairs = [self._axes_of(plot, outer) for plot in self._plots]
        area = self._lay_out(outer)
        self._scene.rect(area, **self._look.shape(child(self._plot_area, "spPr")))
        for axis in self._axes.values():
            axis.area = area
        for axis in self._axes.values():
            axis.draw_gridlines()
        painters = {"bar": self._draw_bars, "area": self._draw_areas, "bubble": self._draw_bubbles}
        for plot, (along, _) in zip(self._plots, pairs, strict=True):
            with self._scene.clipped(area.inset(-1, -1) if plot.kind in painters else area.inset(-5, -5)):
                painters.get(plot.kind, self._draw_lines)(plot, along)
                self._draw_trends(plot, along)
        for axis in self._axes.values():
            axis.draw(Rect(0, 0, self._scene.width, self._scene.height))
        self._labels.draw()

    def _is_primary(self, plot: Plot) -> bool:
        return next(iter(self._elements), None) in _ids(plot)

    def _ids_of(self, plot: Plot) -> list[str]:
        """As in Excel, a plot whose secondary axis of values was deleted is measured on the primary one."""
        ids = _ids(plot)
        directions = {setting(each.element, "barDir") == "bar" for each in self._plots}
        return (
            [ids[0], self._primary[1]] if flag(self._elements.get(ids[1]), "delete") and len(directions) == 1 else ids
        )

    def _axes_of(self, plot: Plot, outer: Rect) -> tuple[Axis, Axis]:
        """The axis of categories or of x, and that of values."""
        ids = self._ids_of(plot)
        is_sideways = setting(plot.element, "barDir") == "bar"
        for index, id in enumerate(ids):
            if id not in self._axes:
                sharing = [each for each in self._plots if self._ids_of(each)[index] == id]
                is_across = is_sideways == bool(index)
                scale = self._scale(ids, index, sharing, outer.width if is_across else outer.height, is_across)
                self._axes[id] = Axis(self._look, self._elements.get(id), scale, is_across, self._font)
        along, up = self._axes[ids[0]], self._axes[ids[1]]
        along.other = up
        if ids[1] != self._primary[1] or ids[0] == self._primary[0]:
            up.other = along
        return along, up

    def _scale(self, ids: Sequence[str], index: int, plots: Sequence[Plot], length: float, is_across: bool) -> Scale:
        element, first = self._elements.get(ids[index]), plots[0].series[0]
        if index == 0 and plots[0].kind not in ("scatter", "bubble"):
            everyone = (series.categories for plot in (*plots, *self._plots) for series in plot.series)
            categories = next((each for each in everyone if each.texts), first.categories)
            count = max(len(spans) for plot in plots for spans in plot.spans)
            between = setting(self._elements.get(ids[1]), "crossBetween") != "midCat" or any(
                plot.kind == "bar" for plot in plots
            )
            is_dated = element is not None and xml.local_name(element) == "dateAx"
            return CategoryScale(element, categories, count, between, is_dated, self._date1904)
        if index == 0:
            values = [x for plot in plots for series in plot.series for x in _xs(series) if x is not None]
        else:
            values = [span[1] for plot in plots for spans in plot.spans for span in spans if span]
            values += [0] * any(plot.is_stacked for plot in plots)
            values += (end for plot in plots for end in _error_ends(plot))
        code, is_share = (first.values if index else first.categories).code, plots[0].grouping == "percentStacked"
        font, scale = self._look.font(element, self._font), ValueScale(element, values, code, 10, is_share)
        widest = max(text_width(scale.label(tick), font) for tick in scale.ticks())
        pitch = widest + font.size if is_across else font.size * 1.6
        return ValueScale(element, values, code, min(10, int((length - pitch) * 0.85 / pitch)), is_share)

    def _lay_out(self, outer: Rect) -> Rect:
        stated = placed(self._plot_area, outer, self._scene)
        is_inner = setting(self._plot_area, "layout", "manualLayout", "layoutTarget") == "inner"
        area = stated
        # Labels decide the room, and the room decides how labels fit, so go round twice.
        for _ in range(2):
            margins = dict.fromkeys(("left", "top", "right", "bottom"), 0.0)
            for axis in self._axes.values():
                length, depth = (area.width, self._scene.height) if axis.is_across else (area.height, self._scene.width)
                margins[axis.side] = max(margins[axis.side], axis.prepare(length, depth * 0.33))
                for side, reach in zip(
                    ("left", "right") if axis.is_across else ("bottom", "top"), axis.overhang(length), strict=True
                ):
                    margins[side] = max(margins[side], reach)
            left, top, right, bottom = (0, 0, 0, 0) if is_inner else margins.values()
            area = Rect(
                stated.left + left,
                stated.top + top,
                max(stated.width - left - right, 4),
                max(stated.height - top - bottom, 4),
            )
        return area

    def _draw_bars(self, plot: Plot, along: Axis) -> None:
        stated_gap, stated_overlap = amount(plot.element, "gapWidth"), amount(plot.element, "overlap")
        gap = 1.5 if stated_gap is None else stated_gap / 100
        is_solid = plot.is_stacked and "3D" in xml.local_name(plot.element)
        step = 0 if is_solid else 1 - (stated_overlap or 0) / 100
        width = 1 / (1 + step * (len(plot.series) - 1) + gap)
        for order, (series, spans) in enumerate(zip(plot.series, plot.spans, strict=True)):
            tips: dict[int, Point] = {}
            labels, outlines = self._labels.of(plot, series), dict[int | None, list[list[Point]]]()
            for index, (slot, span) in enumerate(zip(_positions(along, series), spans, strict=False)):
                if span is None or slot is None:
                    continue
                middle = slot + width * step * (order - (len(plot.series) - 1) / 2)
                start, end = (along.other.scale.clamped(each) for each in (span[0] or along.crossing, span[1]))
                tips[index] = middle, span[1]
                corners = ((-1, start), (-1, end), (1, end), (1, start), (-1, start))
                own = index if plot.varies_colors or index in series.own_points else None
                outlines.setdefault(own, []).append(
                    [along.point(middle + side * width / 2, at) for side, at in corners]
                )
                if label := labels.get(index):
                    position = label.position or ("ctr" if plot.is_stacked else "outEnd")
                    base, tip = along.point(middle, start), along.point(middle, end)
                    point = {"ctr": ((base[0] + tip[0]) / 2, (base[1] + tip[1]) / 2), "inBase": base}.get(position, tip)
                    sign = {"ctr": 0, "inEnd": -1}.get(position, 1)
                    grows = sign * (-1 if (end < start) != along.other.scale.is_reversed else 1)
                    self._labels.put(label, point, (0, -grows) if along.is_across else (grows, 0))
            for own, bars in outlines.items():
                self._scene.segments(bars, **area_style(self._look, plot, series, own))
            self._draw_errors(series, along, tips)
            links = (
                [along.point(x + width / 2, y), along.point(next_x - width / 2, next_y)]
                for (x, y), (next_x, next_y) in pairwise(tips.values())
            )
            self._draw_thin(child(plot.element, "serLines"), links)

    def _draw_areas(self, plot: Plot, along: Axis) -> None:
        for series, spans in zip(plot.series, plot.spans, strict=True):
            pairs = sorted(
                (x, span) for x, span in zip(_positions(along, series), spans, strict=False) if span and x is not None
            )
            if pairs:
                upper = thinned([along.point(x, span[1]) for x, span in pairs])
                lower = thinned([along.point(x, span[0] or along.crossing) for x, span in pairs])
                self._scene.polyline(upper + lower[::-1], **area_style(self._look, plot, series))
            drops = ([along.point(x, span[1]), along.point(x, along.crossing)] for x, span in pairs)
            self._draw_thin(child(plot.element, "dropLines"), drops)
            for index, label in self._labels.of(plot, series).items():
                self._labels.put(label, along.point(pairs[index][0], sum(pairs[index][1]) / 2))

    def _draw_lines(self, plot: Plot, along: Axis) -> None:
        everyone = [_points(along, series, spans) for series, spans in zip(plot.series, plot.spans, strict=True)]
        self._draw_ranges(plot, along, everyone)
        for series, spans, points in zip(plot.series, plot.spans, everyone, strict=True):
            places = _places(along, series, spans)
            drops = ([along.point(x, y), along.point(x, along.crossing)] for x, y in places.values())
            self._draw_thin(child(plot.element, "dropLines"), drops)
            self._draw_errors(series, along, places)
            # Excel draws across #N/A, and leaves a gap only at an empty cell.
            gaps = [index for index, text in enumerate(series.values.texts) if index in points or not text]
            for is_known, run in groupby(
                list(points) if self._bridges_gaps or plot.is_stacked else gaps or list(points), points.__contains__
            ):
                line = [points[index] for index in run] if is_known else []
                draw_line(self._look, plot, series, line if plot.kind == "scatter" else sorted(line))
            draw_markers(self._look, plot, series, points)
            for index, label in self._labels.of(plot, series).items():
                if index in points:
                    self._labels.put(label, points[index], _BESIDE.get(label.position, (1, 0)))

    def _draw_errors(self, series: Series, along: Axis, places: dict[int, Point]) -> None:
        """`places` are in the axes' own values."""
        for bars in series.element.iterfind("{*}errBars"):
            is_along, lines = setting(bars, "errDir") == "x" and not isinstance(along.scale, CategoryScale), []
            for index, *ends in error_spans(bars, _xs(series) if is_along else series.values.numbers):
                if index in places:
                    x, y = places[index]
                    start, end = (along.point(x + at, y) if is_along else along.point(x, y + at) for at in ends)
                    lines += with_caps(bars, start, end)
            self._draw_thin(bars, lines)

    def _draw_thin(self, owner: xml.Element | None, lines: Iterable[Sequence[Point]]) -> None:
        if owner is not None:
            self._scene.segments(lines, "none", **self._look.stroke(child(owner, "spPr"), Pen("#000000")))

    def _draw_ranges(self, plot: Plot, along: Axis, everyone: Sequence[dict[int, Point]]) -> None:
        """The high-low lines and up-down bars of a stock chart."""
        lines, bars = child(plot.element, "hiLowLines"), child(plot.element, "upDownBars")
        width = abs(along.at(1) - along.at(0)) / (1 + (amount(bars, "gapWidth") or 150) / 100)
        for index, (x, opening) in everyone[0].items() if lines is not None or bars is not None else ():
            heights = [points[index][1] for points in everyone if index in points]
            self._draw_thin(lines, [[(x, min(heights)), (x, max(heights))]])
            if bars is not None:
                name, fill = ("upBars", "#FFFFFF") if heights[-1] < opening else ("downBars", "#404040")
                box = Rect(x - width / 2, min(opening, heights[-1]), width, abs(heights[-1] - opening))
                self._scene.rect(box, **self._look.shape(child(bars, name, "spPr"), fill, Pen("#000000")))

    def _draw_bubbles(self, plot: Plot, along: Axis) -> None:
        sizes = [read_points(child(series.element, "bubbleSize")).numbers for series in plot.series]
        largest = max((size or 0 for each in sizes for size in each), default=0) or 1
        radius = min(along.area.width, along.area.height) / 8 * (amount(plot.element, "bubbleScale") or 100) / 100
        for series, spans, own in zip(plot.series, plot.spans, sizes, strict=True):
            labels = self._labels.of(plot, series)
            for index, point in _points(along, series, spans).items():
                share = max((own[index] or 0) / largest, 0) if index < len(own) else 1
                self._scene.circle(*point, radius * math.sqrt(share), **area_style(self._look, plot, series, index))
                if index in labels:
                    self._labels.put(labels[index], point)

    def _draw_trends(self, plot: Plot, along: Axis) -> None:
        # Categories count from 1 in a trend's equation.
        shift = isinstance(along.scale, CategoryScale)
        for series in plot.series:
            for trend in series.element.iterfind("{*}trendline"):
                pairs = zip(_positions(along, series), series.values.numbers, strict=False)
                fitted = trend_points(trend, [(x + shift, y) for x, y in pairs if x is not None and y is not None])
                if fitted:
                    self._draw_thin(trend, [thinned([along.point(x - shift, y) for x, y in fitted])])


def _ids(plot: Plot) -> list[str]:
    return plot.axis_ids if len(set(plot.axis_ids)) == 2 else ["along", "up"]


def _xs(series: Series) -> Sequence[float | None]:
    """Excel numbers the points from 1 unless every x is a number."""
    return series.categories.numbers if series.categories.is_numeric else range(1, len(series.values.numbers) + 1)


def _positions(along: Axis, series: Series) -> Sequence[float | None]:
    return along.scale.slots if isinstance(along.scale, CategoryScale) else _xs(series)


def _points(along: Axis, series: Series, spans: Sequence[tuple[float, float] | None]) -> dict[int, Point]:
    return {index: along.point(*place) for index, place in _places(along, series, spans).items()}


def _places(along: Axis, series: Series, spans: Sequence[tuple[float, float] | None]) -> dict[int, Point]:
    pairs = enumerate(zip(_positions(along, series), spans, strict=False))
    return {index: (x, span[1]) for index, (x, span) in pairs if span and x is not None}


def _error_ends(plot: Plot) -> Iterator[float]:
    for series, spans in zip(plot.series, plot.spans, strict=True):
        for bars in series.element.iterfind("{*}errBars"):
            for index, *ends in error_spans(bars, series.values.numbers) if setting(bars, "errDir") != "x" else ():
                yield from (span[1] + end for end in ends if (span := spans[index]))
