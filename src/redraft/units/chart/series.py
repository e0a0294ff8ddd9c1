"""How a series looks: its fill, its line and its markers."""

from collections.abc import Sequence

from redraft.render.scene import number
from redraft.units.chart.data import Plot, Series
from redraft.units.chart.look import Attributes, Look, Pen, amount, child, flag, setting

Point = tuple[float, float]

# On a square from -1 to 1.
_MARKERS: dict[str, list[list[Point]]] = {
    "diamond": [[(0, -1), (1, 0), (0, 1), (-1, 0)]],
    "square": [[(-1, -1), (1, -1), (1, 1), (-1, 1)]],
    "triangle": [[(0, -1), (1, 1), (-1, 1)]],
    "x": [[(-1, -1), (1, 1)], [(1, -1), (-1, 1)]],
    "star": [[(-1, -1), (1, 1)], [(1, -1), (-1, 1)], [(0, -1), (0, 1)]],
    "circle": [],
    "plus": [[(0, -1), (0, 1)], [(-1, 0), (1, 0)]],
    "dash": [[(-1, -0.2), (1, -0.2), (1, 0.2), (-1, 0.2)]],
}


def is_filled(plot: Plot) -> bool:
    return plot.kind not in ("line", "scatter", "stock", "radar") or setting(plot.element, "radarStyle") == "filled"


def area_style(look: Look, plot: Plot, series: Series, index: int | None = None) -> Attributes:
    """Of a whole series, or of its bar, slice or bubble at `index`."""
    color = look.automatic(index if plot.varies_colors and index is not None else series.number)
    style = look.shape(child(series.element, "spPr"), color)
    own = None if index is None else child(series.own_points.get(index), "spPr")
    return style if own is None else style | look.shape(own, str(style["fill"]))


def line_style(look: Look, plot: Plot, series: Series) -> Attributes:
    usual = None if plot.kind == "stock" else Pen(look.automatic(series.number), 2.25)
    return look.stroke(child(series.element, "spPr"), usual)


def draw_line(look: Look, plot: Plot, series: Series, points: Sequence[Point]) -> None:
    if len(points) > 1 and (stroke := line_style(look, plot, series)):
        if (
            flag(series.element, "smooth", setting(plot.element, "scatterStyle").startswith("smooth"))
            and len(points) < 2000
        ):
            look.scene.path(_curve(points), "none", **stroke)
        else:
            look.scene.polyline(thinned(points), "none", **stroke)


def draw_markers(look: Look, plot: Plot, series: Series, points: dict[int, Point]) -> None:
    """`points` are keyed by their index in the series."""
    shared = child(series.element, "marker")
    is_usual = plot.kind == "scatter" or flag(plot.element, "marker") or setting(plot.element, "radarStyle") == "marker"
    color = str(line_style(look, plot, series).get("stroke", look.automatic(series.number)))
    groups: dict[int | None, dict[tuple[int, int], Point]] = {}
    for index, (x, y) in points.items():
        has_own = child(series.own_points.get(index), "marker") is not None
        groups.setdefault(index if has_own else None, {})[round(x), round(y)] = x, y
    for own, places in groups.items():
        marker = shared if own is None else child(series.own_points[own], "marker")
        symbol = (
            setting(marker, "symbol")
            or setting(shared, "symbol")
            or ("auto" if is_usual or marker is not None else "none")
        )
        if symbol != "none":
            outline = _MARKERS.get(
                symbol, [] if symbol == "dot" else list(_MARKERS.values())[series.number % len(_MARKERS)]
            )
            radius = (amount(marker, "size") or amount(shared, "size") or 6) / (4 if symbol == "dot" else 2)
            data = "".join(_marker(outline, radius, x, y) for x, y in places.values())
            look.scene.path(data, **look.shape(child(marker, "spPr"), color, Pen(color)))


def thinned(points: Sequence[Point]) -> list[Point]:
    """Of the points that share a sliver of the width, only the first, highest, lowest and last show."""
    kept: list[Point] = []
    start = 0
    for end in range(1, len(points) + 1):
        if end == len(points) or abs(points[end][0] - points[start][0]) > 0.25:
            run = points[start:end]
            kept += run if len(run) <= 4 else [run[0], min(run, key=_height), max(run, key=_height), run[-1]]
            start = end
    return kept


def _height(point: Point) -> float:
    return point[1]


def _marker(outline: Sequence[Sequence[Point]], radius: float, x: float, y: float) -> str:
    if not outline:
        arc = f"a{number(radius)} {number(radius)} 0 1 0"
        return f"M{number(x - radius)} {number(y)}{arc} {number(2 * radius)} 0{arc} {number(-2 * radius)} 0Z"
    strokes = ("L".join(f"{number(x + a * radius)} {number(y + b * radius)}" for a, b in each) for each in outline)
    return "".join(f"M{stroke}Z" for stroke in strokes)


def _curve(points: Sequence[Point]) -> str:
    """A Catmull-Rom spline through the points."""
    padded = [points[0], *points, points[-1]]
    data = f"M{number(points[0][0])} {number(points[0][1])}"
    for before, start, end, after in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        leaving = (start[axis] + (end[axis] - before[axis]) / 6 for axis in (0, 1))
        arriving = (end[axis] - (after[axis] - start[axis]) / 6 for axis in (0, 1))
        data += "C" + " ".join(map(number, (*leaving, *arriving, *end)))
    return data
