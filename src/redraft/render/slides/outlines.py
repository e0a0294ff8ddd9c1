"""Preset outlines that the engine draws wrongly, given to it as freeforms."""

import re
from itertools import pairwise

_PRESET = re.compile(
    rb'<a:prstGeom prst="(flowChart\w+|(?:bent|curved)Connector[2-5])"(?:/>|>(.*?)</a:prstGeom>)', re.S
)
_ADJUSTMENT = re.compile(rb'name="adj(\d)" fmla="val (-?\d{1,9})"')
_TAGS = {"M": "moveTo", "L": "lnTo", "C": "cubicBezTo", "Z": "close"}
_FRAME = "M0 0 L100 0 L100 100 L0 100 Z"
# In hundredths of the box. A second path is only a line.
_FLOWCHART = {
    "Display": ("M0 50 L17 0 L83 0 C93 0 100 22 100 50 C100 78 93 100 83 100 L17 100 Z",),
    "InternalStorage": (_FRAME, "M12 0 L12 100 M0 12 L100 12"),
    "MagneticDisk": (
        "M0 17 C0 -6 100 -6 100 17 L100 83 C100 106 0 106 0 83 Z",
        "M0 17 C0 39 100 39 100 17",
    ),
    "MagneticDrum": (
        "M17 0 L83 0 C106 0 106 100 83 100 L17 100 C-6 100 -6 0 17 0 Z",
        "M83 0 C61 0 61 100 83 100",
    ),
    "ManualInput": ("M0 20 L100 0 L100 100 L0 100 Z",),
    "ManualOperation": ("M0 0 L100 0 L80 100 L20 100 Z",),
    "OffpageConnector": ("M0 0 L100 0 L100 80 L50 100 L0 80 Z",),
    "PredefinedProcess": (_FRAME, "M12 0 L12 100 M88 0 L88 100"),
    "Preparation": ("M0 50 L20 0 L80 0 L100 50 L80 100 L20 100 Z",),
}


def with_true_outlines(part: bytes) -> bytes:
    return _PRESET.sub(_freeform, part.replace(b'prst="flowChartAlternateProcess"', b'prst="roundRect"'))


def _freeform(preset: re.Match[bytes]) -> bytes:
    name = preset[1].decode()
    if name.startswith("flowChart"):
        paths = [_path(each, at > 0) for at, each in enumerate(_FLOWCHART.get(name.removeprefix("flowChart"), ()))]
    else:
        bends = {int(number): int(value) / 1000 for number, value in _ADJUSTMENT.findall(preset[2] or b"")}
        paths = [_path(_route(int(name[-1]), bends, name.startswith("curved")), True)]
    return f"<a:custGeom><a:pathLst>{''.join(paths)}</a:pathLst></a:custGeom>".encode() if paths else preset[0]


def _route(legs: int, bends: dict[int, float], is_curved: bool) -> str:
    """A connector's legs run across and down in turn, and each but the last two ends at a bend that may be set."""
    corners = [(0.0, 0.0)]
    for leg in range(1, legs + 1):
        (x, y), reach = corners[-1], bends.get(leg, 50) if leg < legs - 1 else 100
        corners.append((reach, y) if leg % 2 else (x, reach))
    if not is_curved:
        return "M0 0" + "".join(f" L{x} {y}" for x, y in corners[1:])
    middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in pairwise(corners[1:-1])]
    return "M0 0" + "".join(
        f" C{(start[0] + x) / 2} {(start[1] + y) / 2} {(end[0] + x) / 2} {(end[1] + y) / 2} {end[0]} {end[1]}"
        for (start, end), (x, y) in zip(pairwise([corners[0], *middles, corners[-1]]), corners[1:-1], strict=True)
    )


def _path(steps: str, is_line: bool) -> str:
    markup = ""
    for letter, numbers in re.findall("([MLCZ])([^MLCZ]*)", steps):
        values = [round(float(each) * 1000) for each in numbers.split()]
        points = "".join(f'<a:pt x="{x}" y="{y}"/>' for x, y in zip(values[::2], values[1::2], strict=True))
        markup += f"<a:{_TAGS[letter]}>{points}</a:{_TAGS[letter]}>"
    return f'<a:path w="100000" h="100000" fill="{"none" if is_line else "norm"}">{markup}</a:path>'
