"""A workbook's colours (theme, palette or RGB, with a tint) as `#RRGGBB`."""

import colorsys
import re
from collections.abc import Mapping, Sequence

from redraft.ooxml import xml

Spec = Mapping[str, str]
"""The attributes of a colour element."""

# Cells number the first four theme colours light before dark, unlike the theme itself.
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_OFFICE_THEME = "FFFFFF 000000 E7E6E6 44546A 4472C4 ED7D31 A5A5A5 FFC000 5B9BD5 70AD47 0563C1 954F72"
DEFAULT_THEME = dict(zip(_THEME_ORDER, _OFFICE_THEME.split(), strict=True))
_PALETTE = (
    "000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF 000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF "
    "800000 008000 000080 808000 800080 008080 C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF "
    "000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99 "
    "3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966 003300 333300 993300 993366 333399 333333"
)
_HEX = re.compile(r"(?:[0-9A-Fa-f]{2})?([0-9A-Fa-f]{6})")


class Colors:
    def __init__(self, theme: xml.Element | None, palette: Sequence[str] = ()) -> None:
        self._theme = _OFFICE_THEME.split()
        for index, name in enumerate(_THEME_ORDER):
            color = None if theme is None else theme.find(f".//{{*}}clrScheme/{{*}}{name}/{{*}}*")
            if color is not None and _HEX.fullmatch(value := color.get("lastClr") or color.get("val", "")):
                self._theme[index] = value
        self._palette = [*palette, *_PALETTE.split()[len(palette) :]][:64]

    def resolve(self, spec: Spec | None, automatic: str = "#000000") -> str:
        """`automatic` stands for no colour, the system's, and one that makes no sense."""
        spec = spec or {}
        value = spec.get("rgb", "")
        for name, table in (("indexed", self._palette), ("theme", self._theme)):
            index = spec.get(name, "")
            if index.isdecimal() and int(index) < len(table) and (name == "theme" or not value):
                value = table[int(index)]
        if not (match := _HEX.fullmatch(value)):
            return automatic
        return tinted(f"#{match[1].upper()}", float(spec.get("tint") or 0))

    def of(self, element: xml.Element | None, automatic: str = "#000000") -> str:
        return automatic if element is None else self.resolve({str(k): str(v) for k, v in element.items()}, automatic)


def tinted(color: str, tint: float) -> str:
    """Toward white for a positive tint, and black for a negative one."""
    if not tint:
        return color
    hue, light, saturation = colorsys.rgb_to_hls(*_channels(color))
    light = light * (1 + tint) if tint < 0 else light + (1 - light) * tint
    return _spelled(colorsys.hls_to_rgb(hue, light, saturation))


def mixed(start: str, end: str, share: float) -> str:
    return _spelled([a + (b - a) * share for a, b in zip(_channels(start), _channels(end), strict=True)])


def _channels(color: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(color[1:])]


def _spelled(channels: Sequence[float]) -> str:
    return "#" + bytes(min(255, max(0, round(channel * 255))) for channel in channels).hex().upper()
