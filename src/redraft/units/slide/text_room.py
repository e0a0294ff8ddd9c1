"""The part of a preset shape that its text may use. The layout engine knows it only for ellipses and round corners."""

import re

from redraft.render.scene import Rect

Sides = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_PRESET = re.compile(r'<a:prstGeom prst="(\w+)"')
_ADJUSTMENT = re.compile(r'name="adj(\d?)" fmla="val (-?\d{1,9})"')
_FRACTIONS: dict[str, Sides] = {
    name: sides
    for names, sides in {
        "diamond flowChartDecision": (0.25, 0.25, 0.25, 0.25),
        "donut flowChartConnector wedgeEllipseCallout": (0.146, 0.146, 0.146, 0.146),
        "cloud cloudCallout": (0.138, 0.151, 0.209, 0.197),
        "flowChartInputOutput flowChartManualOperation flowChartPreparation": (0.2, 0, 0.2, 0),
        "flowChartDocument": (0, 0, 0, 0.198),
        "flowChartMagneticDisk": (0, 0.333, 0, 0.167),
        "flowChartPredefinedProcess": (0.125, 0, 0.125, 0),
        "flowChartTerminator": (0.047, 0.146, 0.047, 0.146),
        "heart": (0.167, 0.25, 0.167, 0.333),
        "pentagon": (0.191, 0.236, 0.191, 0),
        "rtTriangle": (0.083, 0.583, 0.417, 0.083),
        "star5": (0.309, 0.382, 0.309, 0.236),
    }.items()
    for name in names.split()
}
_QUARTER = ("can", "hexagon", "parallelogram", "trapezoid")


def text_margins(geometry: str, box: Rect) -> Sides | None:
    """In points, by the formulas of the format's preset definitions."""
    name, (width, height) = found[1] if (found := _PRESET.match(geometry)) else "", box[2:]
    if not (short := min(width, height)) > 0:
        return None
    given = {int(number or 1): max(0, int(value) / 100000) for number, value in _ADJUSTMENT.findall(geometry)}
    first = given.get(1, 0.25 if name in _QUARTER else 0.293 if name == "octagon" else 0.5)
    reach, head, edge = short * first, short * given.get(2, 0.5) * min(first, 1), (1 - min(first, 1)) / 2
    match name:
        case "chevron" if 2 * reach < width:
            return reach, 0, reach, 0
        case "homePlate":
            return 0, 0, reach / 2, 0
        case "can":
            return 0, reach, 0, reach / 2
        case "octagon":
            return reach / 2, reach / 2, reach / 2, reach / 2
        case "triangle":
            return width * first / 2, height / 2, width * (1 - first) / 2, 0
        case "trapezoid":
            return reach * 2 / 3, height / width * reach * 2 / 3, reach * 2 / 3, 0
        case "hexagon" | "parallelogram":
            share = (1 + (4 if name == "hexagon" else 5) * min(reach / width, 0.5)) / 12
            return width * share, height * share, width * share, height * share
        case "leftArrow" | "rightArrow" | "leftRightArrow":
            return head * name.startswith("left"), height * edge, head * (name != "leftArrow"), height * edge
        case "upArrow" | "downArrow":
            return width * edge, head * (name == "upArrow"), width * edge, head * (name == "downArrow")
    sides = _FRACTIONS.get(name)
    return sides and (width * sides[0], height * sides[1], width * sides[2], height * sides[3])
