"""Charts that fit in a cell."""

from collections.abc import Mapping, Sequence

from redraft.ooxml import xml
from redraft.render.scene import Rect, Scene
from redraft.units.sheet.colors import Colors
from redraft.units.sheet.formula.address import match_area
from redraft.units.sheet.layout.window import Position, Window
from redraft.units.sheet.markup import is_true
from redraft.units.sheet.shown import is_number
from redraft.units.sheet.sources import source_cells

Points = Sequence[float | None]


def draw_sparklines(scene: Scene, window: Window, boxes: Mapping[Position, Rect]) -> None:
    for feature in window.sheet.features("sparklineGroup"):
        group = feature.element()
        lines = group.findall("{*}sparklines/{*}sparkline")
        places = [(line, area[:2]) for line in lines if (area := match_area(line.findtext("{*}sqref", "")))]
        if not (shown := [(line, boxes[place]) for line, place in places if place in boxes]):
            continue
        shares_axis = "group" in (group.get("minAxisType"), group.get("maxAxisType"))
        everyone = [point for line in lines for point in _points(window, group, line)] if shares_axis else []
        for line, box in shown:
            points = _points(window, group, line)
            if any(point is not None for point in points):
                low, high = (_limit(group, end, points, everyone) for end in ("Min", "Max"))
                _draw(scene, window.colors, group, points, (low, high), box.inset(2.5, 2.5))


def _points(window: Window, group: xml.Element, line: xml.Element) -> Points:
    cells = source_cells(window.sheet, line.findtext("{*}f", ""), is_true(group.get("displayHidden"))) or []
    blank = 0 if group.get("displayEmptyCellsAs", "zero") == "zero" else None
    values = [cell.value for cell in cells]
    points = [value if is_number(value) else blank for value in values]
    return points[::-1] if is_true(group.get("rightToLeft")) else points


def _limit(group: xml.Element, end: str, points: Points, everyone: Points) -> float:
    kind = group.get(f"{end.lower()}AxisType")
    if kind == "custom":
        return float(group.get(f"manual{end}", 0))
    numbers = [point for point in (everyone if kind == "group" else points) if point is not None]
    return min(numbers) if end == "Min" else max(numbers)


def _draw(
    scene: Scene, colors: Colors, group: xml.Element, points: Points, limits: tuple[float, float], box: Rect
) -> None:
    kind, series = group.get("type", "line"), colors.of(group.find("{*}colorSeries"), "#376092")
    low, high = (-1, 1) if kind == "stacked" else limits
    marked = {
        index: colors.of(group.find(f"{{*}}color{name}"), series) for index, name in _marks(group, points).items()
    }

    def level(value: float) -> float:
        return box.bottom - box.height * (min(max((value - low) / (high - low), 0), 1) if high > low else 0.5)

    step = box.width / len(points)
    known = [(index, box.left + step * (index + 0.5), value) for index, value in enumerate(points) if value is not None]
    if kind == "line":
        bridged = group.get("displayEmptyCellsAs") == "span"
        moves = (
            "L" if order and (bridged or points[at - 1] is not None) else "M" for order, (at, _, _) in enumerate(known)
        )
        data = "".join(f"{move}{x:.2f} {level(value):.2f}" for move, (_, x, value) in zip(moves, known, strict=True))
        scene.path(data, stroke=series, stroke_width=float(group.get("lineWeight", 0.75)), stroke_linejoin="round")
    for index, x, value in known:
        if kind != "line" and value:
            base = level(0) if high > low else box.bottom
            tip = level((1 if value > 0 else -1) if kind == "stacked" else value)
            bar = Rect(x - step * 0.4, min(base, tip), step * 0.8, max(abs(tip - base), 0.75))
            scene.rect(bar, marked.get(index, series))
        elif kind == "line" and index in marked:
            scene.circle(x, level(value), 1.5, marked[index])
    if is_true(group.get("displayXAxis")) and low <= 0 <= high:
        axis = [(box.left, level(0)), (box.right, level(0))]
        scene.polyline(axis, stroke=colors.of(group.find("{*}colorAxis")), stroke_width=0.5)


def _marks(group: xml.Element, points: Points) -> dict[int, str]:
    """Which points stand out, and as what."""
    known = {index: value for index, value in enumerate(points) if value is not None}
    low, high = min(known.values()), max(known.values())
    chosen = {
        "Markers": list(known) if group.get("type", "line") == "line" else [],
        "Negative": [index for index, value in known.items() if value < 0],
        "First": [min(known)],
        "Last": [max(known)],
        "Low": [index for index, value in known.items() if value == low],
        "High": [index for index, value in known.items() if value == high],
    }
    return {index: name for name, indexes in chosen.items() if is_true(group.get(name.lower())) for index in indexes}
