"""Character and paragraph formats in a person's terms, to and from markup."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from redraft.core.errors import RedraftError
from redraft.core.richtext import Format, checked_text, updated
from redraft.ooxml import fragments
from redraft.units.arguments import choice, number
from redraft.units.doc import markup
from redraft.units.doc.markup import attribute, is_on, points, tag, twips, with_attributes
from redraft.units.doc.styles import Styles

SWITCHES = {
    "bold": "b",
    "italic": "i",
    "strike": "strike",
    "small_caps": "smallCaps",
    "caps": "caps",
    "hidden": "vanish",
}
LAYOUT_SWITCHES = {"keep_with_next": "keepNext", "page_break_before": "pageBreakBefore"}
_ALIGNMENTS = ("left", "center", "right", "justify")
_ALIGNMENT_NAMES = {"both": "justify", "start": "left", "end": "right"}
_HIGHLIGHTS = ("yellow", "green", "cyan", "magenta", "blue", "red", "lightGray", "darkGray", "none")
_SCRIPTS = {"superscript": "superscript", "subscript": "subscript", "normal": "baseline"}
_CHINESE_FONT = re.compile(r"[\u3400-\u9fff]|JhengHei|YaHei|MingLiU|SimSun|DFKai|CJK|\b[TS]C\b|Mincho|Meiryo").search
LONGEST = 1584
"""Word's largest measure, in points."""


def measure(value: object, name: str, least: float = 0, most: float = LONGEST) -> float:
    return number(value, name, least, most)


def hex_color(value: object) -> str:
    if not isinstance(value, str) or not (found := re.fullmatch("#?([0-9A-Fa-f]{6})", value)):
        raise RedraftError("invalid-argument", f"{value!r} is not a colour.", 'Write it as "#1F4E79".')
    return found[1].upper()


def shading(color: object) -> str:
    return tag("shd", "clear", color="auto", fill="auto" if color == "none" else hex_color(color))


def font_changer(inherited: Callable[[Format], Format], **wanted: Any) -> Callable[[Format], Format]:
    """What sets the properties that are not None. `inherited` tells what a format would get from styles."""
    wanted = {key: value for key, value in wanted.items() if value is not None}
    changes: Format = {}
    if "size" in wanted:
        halves = round(measure(wanted["size"], "size", 1, 1638) * 2)
        changes |= {"w:sz": tag("sz", halves), "w:szCs": tag("szCs", halves)}
    if "color" in wanted:
        changes["w:color"] = tag("color", hex_color(wanted["color"]))
    if "highlight" in wanted:
        highlight = choice(wanted["highlight"], "highlight", _HIGHLIGHTS)
        changes["w:highlight"] = None if highlight == "none" else tag("highlight", highlight)
    if "script" in wanted:
        changes["w:vertAlign"] = tag("vertAlign", _SCRIPTS[choice(wanted["script"], "script", _SCRIPTS)])
    if "style" in wanted:
        changes["w:rStyle"] = tag("rStyle", wanted["style"])

    def change(format: Format) -> Format:
        format = updated(format, changes)
        styled = inherited(format)
        for key, name in {**SWITCHES, "underline": "u"}.items():
            if key in wanted:
                on, off = ("single", "none") if name == "u" else (None, 0)
                for each in (name, f"{name}Cs") if name in "bi" else (name,):
                    element = (
                        tag(each, on) if wanted[key] else tag(each, off) if is_on(styled.get(f"w:{name}")) else None
                    )
                    format = updated(format, {f"w:{each}": element})
        if "font" in wanted:
            font = checked_text(wanted["font"])
            slots = ("ascii", "hAnsi", "eastAsia") if _CHINESE_FONT(font) else ("ascii", "hAnsi")
            names = {**dict.fromkeys(slots, font), **dict.fromkeys(f"{slot}Theme" for slot in slots)}
            format = updated(format, {"w:rFonts": with_attributes(format.get("w:rFonts"), "rFonts", **names)})
        return format

    return change


def with_layout(props: Mapping[str, Any], strict: bool = False, **wanted: Any) -> dict[str, Any]:
    """Paragraph properties with those of `wanted` that are not None."""
    wanted = {key: value for key, value in wanted.items() if value is not None}
    left, right = ("start", "end") if strict else ("left", "right")
    changes = {
        f"w:{name}": tag(name, None if wanted[key] else 0) for key, name in LAYOUT_SWITCHES.items() if key in wanted
    }
    if "align" in wanted:
        changes["w:jc"] = tag(
            "jc",
            {"left": left, "right": right, "center": "center", "justify": "both"}[
                choice(wanted["align"], "align", _ALIGNMENTS)
            ],
        )
    spacing: dict[str, object] = {}
    for side in ("before", "after"):
        if (key := f"space_{side}") in wanted:
            spacing |= {side: twips(measure(wanted[key], key)), f"{side}Lines": None, f"{side}Autospacing": None}
    if "line_spacing" in wanted:
        spacing |= {"line": round(measure(wanted["line_spacing"], "line_spacing", 0.1, 10) * 240), "lineRule": "auto"}
    indents: dict[str, object] = {}
    for key, side in (("indent", left), ("right_indent", right)):
        if key in wanted:
            indents |= {side: twips(measure(wanted[key], key, -LONGEST)), f"{side}Chars": None}
    if "first_line_indent" in wanted:
        first = measure(wanted["first_line_indent"], "first_line_indent", -LONGEST)
        indents |= dict.fromkeys(("firstLine", "hanging", "firstLineChars", "hangingChars"))
        indents["hanging" if first < 0 else "firstLine"] = twips(abs(first))
    for name, values in (("spacing", spacing), ("ind", indents)):
        if values:
            changes[f"w:{name}"] = with_attributes(props.get(f"w:{name}"), name, **values)
    if "fill" in wanted:
        changes["w:shd"] = shading(wanted["fill"])
    return updated(props, changes)


def describe(styles: Styles, props: Mapping[str, Any]) -> dict[str, Any]:
    """Any properties, of a run, paragraph, table or section, as readable values. One that is None reads as None."""
    described: dict[str, Any] = {}
    for key, element in props.items():
        if isinstance(element, str | None) and ":" in key and key not in ("w:bCs", "w:iCs", "w:szCs"):
            described |= _describe(styles, key.partition(":")[2], element)
    return described


def own_layout(styles: Styles, props: Mapping[str, Any]) -> dict[str, Any]:
    return describe(styles, updated(props, dict.fromkeys(("w:pStyle", "w:rPr", "w:numPr", "w:pPrChange"))))


def _describe(styles: Styles, name: str, element: str | None) -> dict[str, Any]:
    value = attribute(element)
    switches = {each: key for key, each in {**SWITCHES, **LAYOUT_SWITCHES, "underline": "u"}.items()}
    if name in switches:
        return {switches[name]: element and is_on(element)}
    match name:
        case "pStyle" | "rStyle" | "tblStyle":
            return {"style": styles.name(value) if value or name == "pStyle" else None}
        case "sz":
            return {"size": element and points(element, "val", per_point=2)}
        case "color" | "shd":
            color = attribute(element, "fill") if name == "shd" else value
            return {"fill" if name == "shd" else name: None if color in (None, "auto") else f"#{color}".upper()}
        case "rFonts":
            slots = (attribute(element, slot) for slot in ("ascii", "hAnsi", "eastAsia"))
            return {"font": None if attribute(element, "asciiTheme") else next(filter(None, slots), None)}
        case "vertAlign":
            return {"script": None if value == "baseline" else value}
        case "jc":
            return {"align": _ALIGNMENT_NAMES.get(value or "", value)}
        case "spacing" if value is None:
            exact = attribute(element, "lineRule") in ("exact", "atLeast")
            lines = _measures(element, {"line_height" if exact else "line_spacing": "line"}, 20 if exact else 240)
            return _measures(element, {"space_before": "before", "space_after": "after"}) | lines or {name: None}
        case "ind":
            sides = _measures(element, {"indent": "start", "right_indent": "end"})
            sides |= _measures(element, {"indent": "left", "right_indent": "right", "first_line_indent": "firstLine"})
            hanging = points(element, "hanging")
            return sides | ({"first_line_indent": -hanging} if hanging else {}) or {"indent": None}
        case "numPr":
            listed = attribute(fragments.find(element, "w:numId")) not in (None, "0")
            return {"list_level": markup.integer(fragments.find(element, "w:ilvl")) + 1 if listed else None}
        case "pgSz":
            return _measures(element, {"page_width": "w", "page_height": "h"})
        case "pgMar":
            return _measures(element, {f"{side}_margin": side for side in ("top", "right", "bottom", "left")})
        case "tcW" | "tblW":
            return {"width": points(element, "w") if attribute(element, "type") == "dxa" else None}
    name = {"pBdr": "borders", "tcBorders": "borders", "tblBorders": "borders"}.get(name, name)
    name = {"tblHeader": "header_row", "titlePg": "different_first_page", "vAlign": "vertical_align"}.get(name, name)
    return {name: element and (value or " ".join(re.findall(r'(?<==")[^"]*', element)) or True)}


def _measures(element: str | None, names: Mapping[str, str], per_point: int = 20) -> dict[str, Any]:
    present = {key: name for key, name in names.items() if attribute(element, name) is not None}
    return {key: round(points(element, name, per_point=per_point), 2) for key, name in present.items()}
