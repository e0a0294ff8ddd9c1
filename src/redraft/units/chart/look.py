"""DrawingML colours, fills, outlines and fonts, as a chart uses them."""

import colorsys
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from redraft.ooxml import xml
from redraft.ooxml.charts.read import as_number
from redraft.render.scene import Scene
from redraft.render.text import Font
from redraft.units.chart.hatches import SIDE, hatch

Element = xml.Element | None
Attributes = dict[str, Any]
"""SVG attributes, for the methods of a Scene."""

_OFFICE = dict(
    zip(
        ("dk1", "lt1", "dk2", "lt2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6"),
        ("000000", "FFFFFF", "44546A", "E7E6E6", "4472C4", "ED7D31", "A5A5A5", "FFC000", "5B9BD5", "70AD47"),
        strict=True,
    )
)
_USUAL_MAP = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_PRESETS = {
    "white": "FFFFFF",
    "red": "FF0000",
    "green": "008000",
    "blue": "0000FF",
    "yellow": "FFFF00",
    "gray": "808080",
}
# After the six accents, series repeat them darker and lighter: (lumMod, lumOff).
_ROUNDS = ((1, 0), (0.6, 0), (0.8, 0.2), (0.8, 0), (0.6, 0.4), (0.5, 0), (0.7, 0.3), (0.7, 0), (0.5, 0.5))
_DASHES = {"dot": (1, 3), "sysDot": (1, 1), "sysDash": (3, 1), "dash": (4, 3), "lgDash": (8, 3), "solid": ()}


class Pen(NamedTuple):
    color: str
    width: float = 0.75


def child(parent: Element, *path: str) -> Element:
    return None if parent is None else parent.find("/".join(f"{{*}}{name}" for name in path))


def setting(parent: Element, *path: str, default: str = "") -> str:
    """The `val` of a descendant."""
    return default if (found := child(parent, *path)) is None else found.get("val", default)


def flag(parent: Element, name: str, default: bool = False) -> bool:
    return default if (found := child(parent, name)) is None else found.get("val", "1") in ("1", "true")


def amount(parent: Element, *path: str) -> float | None:
    return as_number(setting(parent, *path))


class Look:
    """`style` is the chart's number in Office's gallery, which picks the colours of series that state none."""

    def __init__(self, scene: Scene, theme: Element, color_map: Mapping[str, str], style: int) -> None:
        self.scene = scene
        self._map, self._family = {**_USUAL_MAP, **color_map}, (style - 1) % 8
        self._scheme = dict(_OFFICE)
        for slot in () if (scheme := child(theme, "themeElements", "clrScheme")) is None else scheme:
            self._scheme |= {xml.local_name(slot): each.get("lastClr") or each.get("val", "") for each in slot}
        fonts = {
            key: child(theme, "themeElements", "fontScheme", name, "latin")
            for key, name in (("+mn", "minorFont"), ("+mj", "majorFont"))
        }
        self._fonts = {
            key: "Calibri" if font is None else font.get("typeface", "Calibri") for key, font in fonts.items()
        }
        self.plain_font = Font(self._fonts["+mn"], 10, color=_spelled(self._named("tx1")))

    def automatic(self, index: int) -> str:
        """The colour of a series, or of a slice, that states none."""
        if self._family == 1:
            scale, offset = _ROUNDS[index // 6 % len(_ROUNDS)]
            return _spelled(_relit(self._named(f"accent{index % 6 + 1}"), scale, offset))
        base = self._named(f"accent{self._family - 1}") if self._family else (0.4, 0.4, 0.4)
        return _spelled(_relit(base, *_ROUNDS[(0, 4, 1, 6, 3, 8)[index % 6]]))

    def fill(self, properties: Element, default: str) -> Attributes:
        """From an `spPr`."""
        if child(properties, "noFill") is not None:
            return {"fill": "none"}
        if (gradient := child(properties, "gradFill")) is not None:
            stops = sorted((_share(stop.get("pos")), self._color(stop)[0]) for stop in gradient.iter("{*}gs"))
            line = child(gradient, "lin")
            degrees = (
                int(line.get("ang", 0)) / 60_000
                if line is not None
                else None
                if child(gradient, "path") is not None
                else 90
            )
            return {"fill": self.scene.gradient(stops, degrees) if stops else default}
        if (pattern := child(properties, "pattFill")) is not None:
            front, back = (child(pattern, name) for name in ("fgClr", "bgClr"))
            colors = (
                "#000000" if front is None else self._color(front)[0],
                "#FFFFFF" if back is None else self._color(back)[0],
            )
            return {"fill": self.scene.pattern(hatch(pattern.get("prst", "")), SIDE, *colors)}
        if (solid := child(properties, "solidFill")) is None:
            return {"fill": default}
        color, opacity = self._color(solid)
        return {"fill": color} | ({"fill_opacity": opacity} if opacity < 1 else {})

    def stroke(self, properties: Element, default: Pen | None) -> Attributes:
        """From an `spPr`; empty if there is no line."""
        line = child(properties, "ln")
        paint = self.fill(line, default.color if default else "none")
        if paint["fill"] == "none":
            return {}
        stated = None if line is None else as_number(line.get("w"))
        width = max(stated / 12_700, 0.5) if stated is not None else default.width if default else 0.75
        dashes = _DASHES.get(setting(line, "prstDash", default="solid"), (4, 3, 1, 3))
        stroke: Attributes = {name.replace("fill", "stroke"): value for name, value in paint.items()}
        if dashes:
            stroke["stroke_dasharray"] = " ".join(f"{dash * width:.2f}" for dash in dashes)
        return stroke | {"stroke_width": width, "stroke_linejoin": "round"}

    def shape(self, properties: Element, fill: str = "none", pen: Pen | None = None) -> Attributes:
        return self.fill(properties, fill) | self.stroke(properties, pen)

    def font(self, owner: Element, base: Font) -> Font:
        """The font of an element that has a `txPr`, or text of its own."""
        paragraph = child(owner, "tx", "rich", "p")
        layers = (
            child(owner, "txPr", "p", "pPr", "defRPr"),
            child(paragraph, "pPr", "defRPr"),
            child(paragraph, "r", "rPr"),
        )
        for run in (each for each in layers if each is not None):
            latin, solid = child(run, "latin"), child(run, "solidFill")
            family = base.family if latin is None else latin.get("typeface") or base.family
            base = base._replace(
                family=self._fonts.get(family[:3], family),
                size=(as_number(run.get("sz")) or base.size * 100) / 100,
                bold=run.get("b", str(int(base.bold))) in ("1", "true"),
                italic=run.get("i", str(int(base.italic))) in ("1", "true"),
                color=base.color if solid is None else self._color(solid)[0],
            )
        return base

    def _named(self, name: str) -> tuple[float, ...]:
        return _channels(self._scheme.get(self._map.get(name, name), ""))

    def _color(self, holder: xml.Element) -> tuple[str, float]:
        if (color := holder.find("{*}*")) is None:
            return "#000000", 1
        value, opacity = color.get("lastClr") or color.get("val", ""), 1.0
        rgb = self._named(value) if xml.local_name(color) == "schemeClr" else _channels(_PRESETS.get(value, value))
        for change in color:
            share = _share(change.get("val"))
            match xml.local_name(change):
                case "lumMod":
                    rgb = _relit(rgb, share, 0)
                case "lumOff":
                    rgb = _relit(rgb, 1, share)
                # These two work on light, not on the stored numbers.
                case "shade":
                    rgb = tuple((channel**2.2 * share) ** (1 / 2.2) for channel in rgb)
                case "tint":
                    rgb = tuple(max(0, 1 - (1 - channel**2.2) * share) ** (1 / 2.2) for channel in rgb)
                case "alpha":
                    opacity = share
        return _spelled(rgb), opacity


def _share(text: str | None) -> float:
    text = text or ""
    return (as_number(text) or 0) / (100 if text.endswith("%") else 100_000)


def _channels(text: str) -> tuple[float, ...]:
    return tuple(each / 255 for each in bytes.fromhex(text)) if re.fullmatch("[0-9A-Fa-f]{6}", text) else (0, 0, 0)


def _relit(rgb: tuple[float, ...], scale: float, offset: float) -> tuple[float, ...]:
    hue, light, saturation = colorsys.rgb_to_hls(*rgb)
    return colorsys.hls_to_rgb(hue, min(max(light * scale + offset, 0), 1), saturation)


def _spelled(rgb: tuple[float, ...]) -> str:
    return "#" + bytes(min(255, max(0, round(channel * 255))) for channel in rgb).hex().upper()
