"""Excel's built-in table styles, which a file names but does not contain, and the file's own."""

import re
from typing import Any

from redraft.ooxml import xml
from redraft.units.sheet.styles import Style, Styles, read_properties

TableStyle = dict[str, Style]
"""Keyed by part, such as `headerRow`. A part may also have `border_horizontal`, `border_vertical` and `size`."""

_BUILT_IN = re.compile(r"(Table|Pivot)Style(Light|Medium|Dark)([1-9]\d?)")
_WHITE, _BLACK = {"theme": "0"}, {"theme": "1"}
_OUTLINE = "top bottom left right"
_GRID = f"{_OUTLINE} horizontal vertical"
_BOLD = {"bold": True}


def differential_style(element: xml.Element | None) -> Style:
    """What a `<dxf>` changes."""
    style: dict[str, Any] = {}
    for child in () if element is None else element:
        style |= read_properties(child)
        for line in child if xml.local_name(child) == "border" else ():
            if xml.local_name(line) in ("horizontal", "vertical") and line.get("style", "none") != "none":
                color = line.find("{*}color")
                style[f"border_{xml.local_name(line)}"] = [
                    line.get("style"),
                    None if color is None else dict(color.items()),
                ]
    # Here, unlike in a cell's style, a solid fill is the background colour.
    if style.get("fill_pattern", "solid") == "solid" and (fill := style.get("fill_background") or style.get("fill")):
        style |= _fill(fill)
    return style


def table_style(styles: Styles, name: str) -> TableStyle:
    for own in styles.root.iterfind("{*}tableStyles/{*}tableStyle"):
        if own.get("name") == name:
            return {
                part.get("type", ""): {
                    **differential_style(styles.differential(int(part.get("dxfId", -1)))),
                    "size": max(1, int(part.get("size", 1))),
                }
                for part in own.iterfind("{*}tableStyleElement")
            }
    if not (match := _BUILT_IN.fullmatch(name)):
        return {}
    family, accent = divmod(int(match[3]) - 1, 7)
    if match[1] == "Pivot":
        return _pivot(match[2], accent)
    parts = {"Light": _light, "Medium": _medium, "Dark": _dark}[match[2]](family, accent)
    strong = ("headerRow", "totalRow", "firstColumn", "lastColumn")
    parts |= {
        part: {**_BOLD, **parts.get(part, parts.get("firstColumn", {}) if part == "lastColumn" else {})}
        for part in strong
    }
    return {"firstColumnStripe": parts["firstRowStripe"], **parts}


def _shade(accent: int, tint: float = 0) -> dict[str, str]:
    """Accent 0 is black, whose light tints are a little lighter."""
    grey = {0.8: 0.85, 0.6: 0.65, 0.4: 0, -0.25: 0.25, -0.5: 0.15}.get(tint, tint)
    return {"theme": str(3 + accent if accent else 1), "tint": str(tint if accent else grey)}


def _fill(color: dict[str, str]) -> dict[str, Any]:
    return {"fill_pattern": "solid", "fill": color}


def _reversed(color: dict[str, str]) -> dict[str, Any]:
    return {**_fill(color), "font_color": _WHITE}


def _lines(sides: str, kind: str, color: dict[str, str]) -> dict[str, Any]:
    return {f"border_{side}": [kind, color] for side in sides.split()}


def _light(family: int, accent: int) -> TableStyle:
    color, stripe = _shade(accent), _fill(_shade(accent, 0.8))
    if family == 0:
        return {
            "wholeTable": _lines("top bottom", "thin", color)
            | {"font_color": _shade(accent, -0.25) if accent else _BLACK},
            "headerRow": _lines("bottom", "thin", color),
            "totalRow": _lines("top", "thin", color),
            "firstRowStripe": stripe,
        }
    total = _lines("top", "double", color)
    if family == 1:
        return {
            "wholeTable": _lines(_OUTLINE, "thin", color),
            "headerRow": _reversed(color),
            "totalRow": total,
            "firstRowStripe": _lines("top bottom", "thin", color),
            "firstColumnStripe": _lines("left right", "thin", color),
        }
    header = _lines("bottom", "medium", color)
    return {
        "wholeTable": _lines(_GRID, "thin", color),
        "headerRow": header,
        "totalRow": total,
        "firstRowStripe": stripe,
    }


def _medium(family: int, accent: int) -> TableStyle:
    color, pale, stripe = _shade(accent), _fill(_shade(accent, 0.8)), _fill(_shade(accent, 0.6))
    if family == 0:
        return {
            "wholeTable": _lines(f"{_OUTLINE} horizontal", "thin", _shade(accent, 0.4)),
            "headerRow": _reversed(color),
            "totalRow": _lines("top", "double", color),
            "firstRowStripe": pale,
        }
    if family == 1:
        return {
            "wholeTable": pale | _lines("horizontal vertical", "thin", _WHITE),
            "headerRow": _reversed(color) | _lines("bottom", "thick", _WHITE),
            "totalRow": _reversed(color) | _lines("top", "thick", _WHITE),
            "firstColumn": _reversed(color),
            "firstRowStripe": stripe,
        }
    if family == 2:
        return {
            "wholeTable": _lines("" if accent else _GRID, "thin", _BLACK) | _lines("top bottom", "medium", _BLACK),
            "headerRow": _reversed(color) | _lines("bottom", "medium", _BLACK),
            "totalRow": _lines("top", "double", _BLACK),
            "firstColumn": _reversed(color),
            "firstRowStripe": _fill(_shade(0, 0.8)),
        }
    whole = pale | _lines(_GRID, "thin", _shade(accent, 0.4))
    return {"wholeTable": whole, "totalRow": _lines("top", "medium", color), "firstRowStripe": stripe}


def _dark(family: int, accent: int) -> TableStyle:
    if family == 0:
        darker = _fill(_shade(accent, -0.25))
        return {
            "wholeTable": _reversed(_shade(accent, 0 if accent else 0.45)),
            "headerRow": _fill(_BLACK) | _lines("bottom", "medium", _WHITE),
            "totalRow": _fill(_shade(accent, -0.5)) | _lines("top", "medium", _WHITE),
            "firstColumn": darker,
            "firstRowStripe": darker,
        }
    body = max(0, 2 * accent - 1)
    return {
        "wholeTable": _fill(_shade(body, 0.8)),
        "headerRow": _reversed(_shade(2 * accent)) | {"bold": False},
        "totalRow": _lines("top", "double", _BLACK),
        "firstRowStripe": _fill(_shade(body, 0.6)),
    }


def _pivot(weight: str, accent: int) -> TableStyle:
    """Only the header and the grand total, in the style's colour."""
    pale = _fill(_shade(accent, 0.8))
    header = {"Light": pale, "Medium": _reversed(_shade(accent))}.get(weight, _reversed(_shade(accent, -0.5)))
    line = _shade(accent, 0.4)
    return {
        "headerRow": header | _BOLD | _lines("bottom", "thin", line),
        "totalRow": ({} if weight == "Medium" else header) | _BOLD | _lines("top", "thin", line),
    }
