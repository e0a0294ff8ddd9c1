"""Error bars."""

import math
import statistics
from collections.abc import Iterator, Sequence

from redraft.ooxml import xml
from redraft.units.chart.data import read_points
from redraft.units.chart.look import amount, child, flag, setting
from redraft.units.chart.series import Point

_CAP = 2.5


def error_spans(bars: xml.Element, values: Sequence[float | None]) -> Iterator[tuple[int, float, float]]:
    """For each point: its index, and where its bar starts and ends, measured from its value."""
    known = [value for value in values if value is not None]
    kind, size = setting(bars, "errValType", default="fixedVal"), amount(bars, "val") or 0
    deviation = statistics.stdev(known) if len(known) > 1 else 0
    mean = statistics.fmean(known or [0])
    own = [read_points(child(bars, side)).numbers for side in ("minus", "plus")]
    sides = setting(bars, "errBarType", default="both")
    for index, value in enumerate(values):
        if value is None:
            continue
        sizes = {"percentage": abs(value) * size / 100, "stdDev": deviation * size}
        below = above = deviation / math.sqrt(len(known)) if kind == "stdErr" else sizes.get(kind, size)
        if kind == "cust":
            below, above = (_stated(each, index) for each in own)
        middle = mean - value if kind == "stdDev" else 0
        yield index, middle - below * (sides != "plus"), middle + above * (sides != "minus")


def with_caps(bars: xml.Element, start: Point, end: Point) -> list[list[Point]]:
    across, down = (_CAP, 0.0) if start[0] == end[0] else (0.0, _CAP)
    ends = {"plus": [end], "minus": [start]}.get(setting(bars, "errBarType"), [start, end])
    caps = [[(x - across, y - down), (x + across, y + down)] for x, y in ends]
    return [] if start == end else [[start, end], *([] if flag(bars, "noEndCap") else caps)]


def _stated(sizes: Sequence[float | None], index: int) -> float:
    """One size serves for every point."""
    return (sizes[0] if len(sizes) == 1 else sizes[index] if index < len(sizes) else 0) or 0
