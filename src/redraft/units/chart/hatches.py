"""DrawingML's pattern fills, as eight rows of eight pixels."""

from collections.abc import Callable

SIDE = 6.0
_PIXEL = SIDE / 8
# The order in which pixels darken, for the patterns that are a percentage.
_DITHER = (0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5)
_LINES: dict[str, tuple[Callable[[int, int], int], ...]] = {
    "horz": (lambda x, y: y,),
    "vert": (lambda x, y: x,),
    "dndiag": (lambda x, y: x - y,),
    "updiag": (lambda x, y: x + y,),
    "diagcross": (lambda x, y: x - y, lambda x, y: x + y),
    "dmnd": (lambda x, y: x - y, lambda x, y: x + y),
    "trellis": (lambda x, y: x - y, lambda x, y: x + y),
    "cross": (lambda x, y: x, lambda x, y: y),
    "grid": (lambda x, y: x, lambda x, y: y),
}
# By the start of the name: (pixels from line to line, pixels of line).
_WEIGHTS = {"lt": (4, 1), "dk": (4, 2), "nar": (2, 1), "wd": (8, 3), "sm": (4, 1), "trellis": (4, 2)}


def hatch(name: str) -> str:
    """The path of one tile's dark pixels. Ornaments such as `weave` become a half tone."""
    lines = next((lines for word, lines in _LINES.items() if word in name.lower()), None)
    pitch, width = next((weight for start, weight in _WEIGHTS.items() if name.startswith(start)), (8, 1))
    share = int(name[3:]) / 100 if name.startswith("pct") and name[3:].isdecimal() else 0.5

    def is_dark(x: int, y: int) -> bool:
        return any(line(x, y) % pitch < width for line in lines) if lines else _DITHER[y % 4][x % 4] < share * 16

    dark = ((x * _PIXEL, y * _PIXEL) for y in range(8) for x in range(8) if is_dark(x, y))
    return "".join(f"M{x} {y}h{_PIXEL}v{_PIXEL}h-{_PIXEL}z" for x, y in dark)
