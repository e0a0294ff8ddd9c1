"""Trendlines."""

import math
import statistics
from collections.abc import Sequence

from redraft.ooxml import xml
from redraft.units.chart.look import amount, setting
from redraft.units.chart.series import Point

_STEPS = 48


def trend_points(trend: xml.Element, points: Sequence[Point]) -> list[Point]:
    """Along the fitted curve, in the series' own values. Empty if there is no such curve."""
    kind = setting(trend, "trendlineType", default="linear")
    if kind == "movingAvg":
        period = max(2, int(amount(trend, "period") or 2))
        windows = (points[end - period : end] for end in range(period, len(points) + 1))
        return [(window[-1][0], statistics.fmean(y for _, y in window)) for window in windows]
    into_x = math.log if kind in ("log", "power") else float
    into_y, out_of_y = (math.log, math.exp) if kind in ("exp", "power") else (float, float)
    try:
        xs, ys = [into_x(x) for x, _ in points], [into_y(y) for _, y in points]
        intercept = amount(trend, "intercept")
        # Fitting about the middle keeps high powers of large numbers, such as dates, exact enough.
        middle, offset = (statistics.fmean(xs), 0.0) if intercept is None else (0.0, into_y(intercept))
        powers = range(intercept is not None, (min(int(amount(trend, "order") or 2), 6) if kind == "poly" else 1) + 1)
        weights = _least_squares([[(x - middle) ** power for power in powers] for x in xs], [y - offset for y in ys])
        first, last = (
            min(points)[0] - (amount(trend, "backward") or 0),
            max(points)[0] + (amount(trend, "forward") or 0),
        )
        along = (first + (last - first) * step / _STEPS for step in range(_STEPS + 1))
        terms = list(zip(weights, powers, strict=True))
        return [
            (x, out_of_y(offset + sum(weight * (into_x(x) - middle) ** power for weight, power in terms)))
            for x in along
        ]
    except ValueError, ArithmeticError:
        return []


def _least_squares(rows: Sequence[Sequence[float]], targets: Sequence[float]) -> list[float]:
    columns = [*zip(*rows, strict=True), tuple(targets)]
    system = [[sum(a * b for a, b in zip(left, right, strict=True)) for right in columns] for left in columns[:-1]]
    for pivot in range(len(system)):
        system[pivot] = lead = [value / system[pivot][pivot] for value in system[pivot]]
        for index, row in enumerate(system):
            if index != pivot:
                system[index] = [value - row[pivot] * unit for value, unit in zip(row, lead, strict=True)]
    return [row[-1] for row in system]
