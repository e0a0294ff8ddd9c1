"""A chart's plots and series, from the values that its part holds."""

from typing import NamedTuple

from redraft.core import limits
from redraft.ooxml import xml
from redraft.ooxml.charts.read import as_number
from redraft.units.chart.look import Element, amount, child, flag, setting
from redraft.units.sheet.number_format import display


class Points(NamedTuple):
    """`numbers` has None for text and gaps. `code` is their number format."""

    texts: list[str]
    numbers: list[float | None]
    code: str

    @property
    def is_numeric(self) -> bool:
        return any(self.texts) and all(number is not None for text, number in zip(*self[:2], strict=True) if text)


class Series(NamedTuple):
    element: xml.Element
    number: int
    name: str
    categories: Points
    values: Points
    own_points: dict[int, xml.Element]
    """The `dPt` of each point that has a look of its own."""


class Plot(NamedTuple):
    """`kind` is bar, line, area, pie and so on, with no `3D`. `spans` are where each point starts and ends."""

    element: xml.Element
    kind: str
    series: list[Series]
    spans: list[list[tuple[float, float] | None]]

    @property
    def grouping(self) -> str:
        return setting(self.element, "grouping")

    @property
    def is_stacked(self) -> bool:
        return self.grouping in ("stacked", "percentStacked")

    @property
    def is_round(self) -> bool:
        return self.kind in ("pie", "doughnut", "ofPie")

    @property
    def varies_colors(self) -> bool:
        varies = flag(self.element, "varyColors", self.is_round)
        if self.is_round or not varies:
            return varies
        return (
            self.kind in ("bar", "bubble")
            and len(self.series) == 1
            and child(self.series[0].element, "spPr", "solidFill") is None
        )

    @property
    def axis_ids(self) -> list[str]:
        return [each.get("val", "") for each in self.element.iterfind("{*}axId")][:2]


def read_plots(chart: xml.Element, date1904: bool) -> list[Plot]:
    """In the order that they are painted."""
    plots, blanks = [], setting(chart, "dispBlanksAs", default="gap")
    for element in chart.iterfind("{*}plotArea/{*}*"):
        if (name := xml.local_name(element)).endswith("Chart"):
            members = sorted(element.iterfind("{*}ser"), key=lambda each: amount(each, "order") or 0)
            plot = Plot(
                element,
                name.removesuffix("Chart").removesuffix("3D"),
                [_series(each, date1904) for each in members],
                [],
            )
            plots += [plot._replace(spans=_spans(plot, blanks == "zero"))] if members else []
    return sorted(plots, key=lambda plot: {"area": 0, "bar": 1}.get(plot.kind, 2))


def read_points(source: Element, date1904: bool = False) -> Points:
    if source is None:
        return Points([], [], "General")
    code = source.findtext(".//{*}formatCode") or "General"
    is_numeric = any(True for _ in source.iter("{*}numRef", "{*}numLit"))
    levels = [
        {int(point.get("idx", 0)): point.findtext("{*}v") or "" for point in level.iter("{*}pt")}
        for level in source.findall(".//{*}lvl") or [source]
    ]
    stated = source.find(".//{*}ptCount")
    count = max(0 if stated is None else int(stated.get("val", 0)), *(max(level, default=-1) + 1 for level in levels))
    texts = [
        "\n".join(level[index] for level in levels if index in level)
        for index in range(min(count, limits.CHART_POINTS))
    ]
    numbers = [as_number(text) if is_numeric else None for text in texts]
    if xml.local_name(source) not in ("val", "yVal", "bubbleSize"):
        texts = [
            text if number is None else display(number, code, date1904)
            for text, number in zip(texts, numbers, strict=True)
        ]
    return Points(texts, numbers, code)


def text_of(owner: Element) -> str:
    """What the `tx` of a title or a series says."""
    if (text := child(owner, "tx")) is None:
        return ""
    if paragraphs := text.findall("{*}rich/{*}p"):
        return "\n".join("".join(run.text or "\n" for run in each.iter("{*}t", "{*}br")) for each in paragraphs).strip()
    return " ".join(value.text or "" for value in text.iter("{*}v"))


def _series(element: xml.Element, date1904: bool) -> Series:
    number = int(amount(element, "idx") or 0)
    categories, values = (
        next(element.iterchildren(*names), None) for names in (("{*}cat", "{*}xVal"), ("{*}val", "{*}yVal"))
    )
    own = {int(amount(point, "idx") or 0): point for point in element.iterfind("{*}dPt")}
    name = text_of(element) or f"Series{number + 1}"
    return Series(element, number, name, read_points(categories, date1904), read_points(values), own)


def _spans(plot: Plot, blanks_are_zero: bool) -> list[list[tuple[float, float] | None]]:
    count = max(len(series.values.numbers) for series in plot.series)
    rows = [series.values.numbers + [None] * (count - len(series.values.numbers)) for series in plot.series]
    if plot.kind == "area" or (plot.kind == "line" and (plot.is_stacked or blanks_are_zero)):
        rows = [[value or 0 for value in row] for row in rows]
    totals = [1.0] * count
    if plot.grouping == "percentStacked":
        totals = [sum(abs(value or 0) for value in column) or 1 for column in zip(*rows, strict=True)]
    # Bars pile up on both sides of the axis, while lines and areas add up.
    levels: dict[tuple[int, bool], float] = {}
    spans: list[list[tuple[float, float] | None]] = []
    for row in rows:
        spans.append([None] * count)
        for index, value in enumerate(row):
            if value is not None:
                key = index, plot.kind == "bar" and value < 0
                start = levels.get(key, 0) if plot.is_stacked else 0
                levels[key] = start + value / totals[index]
                spans[-1][index] = start, levels[key]
    return spans
