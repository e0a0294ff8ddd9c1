"""Cell fills and borders."""

from redraft.render.scene import Rect, Scene, number
from redraft.units.sheet.colors import Colors, mixed
from redraft.units.sheet.layout.track import PIXEL
from redraft.units.sheet.markup import load
from redraft.units.sheet.styles import Style

# Width in pixels and dashes, from the weakest to the strongest. Where two cells meet, the stronger line shows.
LINE_STYLES = {
    "hair": (1, "1 1"),
    "dotted": (1, "2 2"),
    "dashDotDot": (1, "9 3 3 3 3 3"),
    "dashDot": (1, "9 3 3 3"),
    "dashed": (1, "3 1"),
    "thin": (1, ""),
    "mediumDashDotDot": (2, "9 3 3 3 3 3"),
    "slantDashDot": (2, "11 1 5 1"),
    "mediumDashDot": (2, "9 3 3 3"),
    "mediumDashed": (2, "9 3"),
    "medium": (2, ""),
    "thick": (3, ""),
    "double": (1, ""),
}
STRENGTH = {name: rank for rank, name in enumerate(LINE_STYLES)}

_SHADES = {"darkGray": 0.75, "mediumGray": 0.5, "lightGray": 0.25, "gray125": 0.125, "gray0625": 0.0625}
# Four rows of four pixels; each hex digit is a row.
_HATCHES = {
    "darkHorizontal": "FF00",
    "darkVertical": "CCCC",
    "darkDown": "C639",
    "darkUp": "36C9",
    "darkGrid": "CC33",
    "darkTrellis": "F6F9",
    "lightHorizontal": "F000",
    "lightVertical": "8888",
    "lightDown": "8421",
    "lightUp": "1248",
    "lightGrid": "F888",
    "lightTrellis": "A4A1",
}


def fill_paints(scene: Scene, colors: Colors, style: Style) -> tuple[str, ...]:
    """The paints of a cell's background, from the bottom up."""
    if markup := style.get("gradient"):
        fill = load(markup)
        stops = [(float(stop.get("position", 0)), colors.of(stop.find("{*}color"))) for stop in fill]
        return (scene.gradient(stops, None if fill.get("type") == "path" else float(fill.get("degree", 0))),)
    if (pattern := style.get("fill_pattern", "none")) == "none":
        return ()
    if pattern == "solid":
        return (colors.resolve(style.get("fill"), "#FFFFFF"),)
    front, back = colors.resolve(style.get("fill")), colors.resolve(style.get("fill_background"), "#FFFFFF")
    if pattern not in _HATCHES:
        return (mixed(back, front, _SHADES.get(pattern, 0.5)),)
    dots = ((x, y) for y, row in enumerate(_HATCHES[pattern]) for x in range(4) if int(row, 16) & 8 >> x)
    squares = "".join(f"M{x * PIXEL} {y * PIXEL}h{PIXEL}v{PIXEL}h-{PIXEL}z" for x, y in dots)
    return back, scene.pattern(squares, 4 * PIXEL, front)


class Lines:
    """Collects cell edges, to draw each kind as one path. An edge lies on the last pixel of the cell before it."""

    def __init__(self) -> None:
        self._paths: dict[tuple[str, str], list[str]] = {}

    def across(self, kind: str, color: str, left: float, right: float, y: float) -> None:
        for shift in _shifts(kind):
            self._add(kind, color, f"M{number(left - PIXEL)} {y + shift}H{number(right)}")

    def down(self, kind: str, color: str, x: float, top: float, bottom: float) -> None:
        for shift in _shifts(kind):
            self._add(kind, color, f"M{x + shift} {number(top - PIXEL)}V{number(bottom)}")

    def diagonal(self, kind: str, color: str, box: Rect, rising: bool) -> None:
        start, end = (box.bottom, box.top) if rising else (box.top, box.bottom)
        self._add(kind, color, f"M{number(box.left)} {number(start)}L{number(box.right)} {number(end)}")

    def draw(self, scene: Scene) -> None:
        for (kind, color), data in sorted(self._paths.items(), key=lambda item: STRENGTH.get(item[0][0], 0)):
            width, dashes = LINE_STYLES.get(kind, (1, ""))
            pattern = " ".join(number(int(dash) * PIXEL) for dash in dashes.split())
            scene.path("".join(data), stroke=color, stroke_width=width * PIXEL, stroke_dasharray=pattern or "none")

    def _add(self, kind: str, color: str, data: str) -> None:
        self._paths.setdefault((kind, color), []).append(data)


def _shifts(kind: str) -> tuple[float, ...]:
    """From the edge to the middle of each stroke, so that it covers whole pixels."""
    if kind == "double":
        return -1.5 * PIXEL, 0.5 * PIXEL
    return (-PIXEL,) if LINE_STYLES.get(kind, (1,))[0] == 2 else (-PIXEL / 2,)
