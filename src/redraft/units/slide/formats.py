"""Between the words that scripts and reviewers use for formats, and properties."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from redraft.ooxml import fragments
from redraft.units import arguments
from redraft.units.slide.deck import ALT_TEXT, NAME, Deck
from redraft.units.slide.flat import Props, is_set, whole
from redraft.units.slide.geometry import DEGREE, EMU
from redraft.units.slide.links import Link, store_link

ALIGNMENTS = {"left": "l", "center": "ctr", "right": "r", "justify": "just"}
ANCHORS = {"top": "t", "middle": "ctr", "bottom": "b"}
DASHES = {"solid": "solid", "dash": "dash", "dot": "sysDot", "dash_dot": "dashDot"}
FITS = {"none": "a:noAutofit", "shrink": "a:normAutofit", "grow": "a:spAutoFit"}
_THEME_COLORS = {
    "text1": "tx1",
    "text2": "tx2",
    "background1": "bg1",
    "background2": "bg2",
    "link": "hlink",
    **{f"accent{number}": f"accent{number}" for number in range(1, 7)},
}
_INDENT = 285750
_SAFE_ADDRESS = re.compile(r"(https?://|mailto:|tel:)\S+", re.IGNORECASE)


def hex_color(color: object) -> str:
    if not isinstance(color, str) or not re.fullmatch("#[0-9A-Fa-f]{6}", color):
        hint = f'Write it as "#RRGGBB". Outside set_theme, these also do: {", ".join(_THEME_COLORS)}.'
        raise arguments.invalid(f"The colour is {color!r}.", hint)
    return color.upper()


def color_markup(color: str, opacity: float = 1) -> str:
    alpha = f'<a:alpha val="{round(opacity * 100000)}"/>' * (arguments.number(opacity, "The opacity", 0, 1) < 1)
    if isinstance(color, str) and color in _THEME_COLORS:
        return fragments.element("a:schemeClr", {"val": _THEME_COLORS[color]}, alpha)
    return fragments.element("a:srgbClr", {"val": hex_color(color)[1:]}, alpha)


def fill_markup(color: str, opacity: float = 1) -> str:
    return "<a:noFill/>" if color == "none" else f"<a:solidFill>{color_markup(color, opacity)}</a:solidFill>"


def length(points: object, name: str, most: float = 4000) -> str:
    return str(round(arguments.number(points, name, 0, most) * EMU))


def character_changes(
    bold: bool | None = None,
    italic: bool | None = None,
    underline: bool | None = None,
    strikethrough: bool | None = None,
    font_size: float | None = None,
    font: str | None = None,
    color: str | None = None,
    script: str | None = None,
) -> Props:
    """None leaves a property as it is."""
    switches = {"@b": (bold, "0", "1"), "@i": (italic, "0", "1"), "@u": (underline, "none", "sng")}
    switches["@strike"] = strikethrough, "noStrike", "sngStrike"
    changes: Props = {key: on if value else off for key, (value, off, on) in switches.items() if value is not None}
    if font_size is not None:
        changes["@sz"] = str(round(arguments.number(font_size, "The font size", 1, 4000) * 100))
    if font is not None:
        changes |= {
            key: fragments.element(f"a:{key}", {"typeface": arguments.label(font, "The font")})
            for key in ("latin", "ea")
        }
    if color is not None:
        changes["fill"] = fill_markup(color)
    if script is not None:
        rises = {"normal": "0", "superscript": "30000", "subscript": "-25000"}
        changes["@baseline"] = rises[arguments.choice(script, "The script", rises)]
    return changes


def paragraph_changes(
    props: Props,
    inherits_bullets: bool,
    align: str | None = None,
    bullet: bool | str | None = None,
    level: int | None = None,
    space_before: float | None = None,
    space_after: float | None = None,
    line_spacing: float | None = None,
) -> Props:
    """For a paragraph that has `props` now. A bullet or number comes with the hanging indent that it needs."""
    changes: Props = {}
    if align is not None:
        changes["pPr/@algn"] = ALIGNMENTS[arguments.choice(align, "The alignment", ALIGNMENTS)]
    if level is not None:
        changes["pPr/@lvl"] = str(level - 1) if arguments.whole_number(level, "The level", 1, 9) > 1 else None
    if bullet is not None:
        changes |= _bullet(bullet, inherits_bullets)
    marker = changes.get("pPr/bullet", props.get("pPr/bullet"))
    if bullet is not None or (level is not None and marker):
        depth = whole(changes.get("pPr/@lvl", props.get("pPr/@lvl")))
        hang = 0 if marker == "<a:buNone/>" else _INDENT * 3 // 2 if "AutoNum" in (marker or "") else _INDENT
        changes |= {"pPr/@marL": marker and str(depth * _INDENT + hang), "pPr/@indent": marker and str(-hang)}
    for tag, points in ("spcBef", space_before), ("spcAft", space_after):
        if points is not None:
            hundredths = round(arguments.number(points, "The space", 0, 1584) * 100)
            changes[f"pPr/{tag}"] = f'<a:{tag}><a:spcPts val="{hundredths}"/></a:{tag}>'
    if line_spacing is not None:
        share = round(arguments.number(line_spacing, "The line spacing, in lines,", 0.1, 9.9) * 100000)
        changes["pPr/lnSpc"] = f'<a:lnSpc><a:spcPct val="{share}"/></a:lnSpc>'
    return changes


def line_changes(color: str | None, width: float | None, dash: str | None) -> Props:
    changes: Props = {} if color is None else {"spPr/ln/fill": fill_markup(color)}
    if width is not None:
        changes["spPr/ln/@w"] = length(width, "The line width", 1584)
    if dash is not None:
        changes["spPr/ln/dash"] = f'<a:prstDash val="{DASHES[arguments.choice(dash, "The dash", DASHES)]}"/>'
    return changes


def link_markup(deck: Deck, target: str | int | None) -> str | None:
    """To a web or mail address, or to the slide at a position."""
    if target is None:
        return None
    if isinstance(target, int):
        number = deck.props(deck.slide_at(target))["_number"]
        return f'<a:hlinkClick r:id="slide:{number}" action="ppaction://hlinksldjump"/>'
    if not _SAFE_ADDRESS.fullmatch(arguments.label(target, "The link", 2000)):
        raise arguments.invalid(
            f"The link is {target!r}.", "Give an https:, http:, mailto: or tel: address, or a slide's position."
        )
    return f'<a:hlinkClick r:id="{store_link(deck.editor, Link(deck.link_type("hyperlink"), address=target))}"/>'


def describe(deck: Deck, props: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    """Properties or a character format in the Facade's words. None is for one that is inherited."""
    shown: dict[str, Any] = {}
    for key in keys:
        value, last = props.get(key), key.rpartition("/")[2]
        if last == "hlinkClick":
            shown["link"] = value and _link_target(deck, value)
        elif reader := _READERS.get(key) or _READERS.get(last):
            shown[reader[0]] = None if value is None else reader[1](value)
    return shown


def _bullet(bullet: bool | str, inherits_bullets: bool) -> Props:
    if bullet is False:
        return {"pPr/bullet": "<a:buNone/>"}
    if bullet == "number":
        return {"pPr/bullet": '<a:buAutoNum type="arabicPeriod"/>', "pPr/buFont": '<a:buFont typeface="+mj-lt"/>'}
    if bullet is True and inherits_bullets:
        return {"pPr/bullet": None, "pPr/buFont": None}
    character = "•" if bullet is True else bullet
    if not isinstance(character, str) or len(character) != 1 or not character.isprintable():
        raise arguments.invalid(f"The bullet is {bullet!r}.", 'Give True, False, "number" or one character.')
    return {
        "pPr/bullet": fragments.element("a:buChar", {"char": character}),
        "pPr/buFont": '<a:buFont typeface="Arial"/>',
    }


def _link_target(deck: Deck, markup: str) -> str:
    attributes = fragments.attributes(markup)
    if (token := attributes.get("r:id", "")).startswith("slide:"):
        slide = deck.slide_numbered(int(token[6:]))
        return f"slide {deck.page(slide)}" if slide else "a deleted slide"
    link = deck.link(token) if token else None
    return link.address if link and link.address else attributes.get("action", "a file")


def _word(words: Mapping[str, str]) -> Callable[[str], str]:
    return lambda value: next((word for word, code in words.items() if code == value), value)


def _inner_value(markup: str) -> str:
    found = re.search(r' (?:val|typeface|char|prst)="([^"]*)"', markup)
    return fragments.unescaped(found[1]) if found else ""


def _paint(markup: str) -> str:
    for tag, word in {"gradFill": "gradient", "blipFill": "picture", "pattFill": "pattern", "noFill": "none"}.items():
        if f"<a:{tag}" in markup:
            return word
    return f"#{_inner_value(markup)}" if "<a:srgbClr" in markup else _word(_THEME_COLORS)(_inner_value(markup))


def _spacing(markup: str) -> float:
    return whole(_inner_value(markup)) / (100 if "spcPts" in markup else 100000)


def _marker(markup: str) -> bool | str:
    return "number" if "AutoNum" in markup else "buNone" not in markup and (_inner_value(markup) or True)


def _points(value: str) -> float:
    return round(whole(value) / EMU, 2)


_READERS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "@b": ("bold", is_set),
    "@i": ("italic", is_set),
    "@u": ("underline", "none".__ne__),
    "@strike": ("strikethrough", "noStrike".__ne__),
    "@sz": ("font_size", lambda value: whole(value) / 100),
    "@baseline": (
        "script",
        lambda value: "subscript" if value[:1] == "-" else "superscript" if value.strip("0%") else "normal",
    ),
    "latin": ("font", _inner_value),
    "fill": ("color", _paint),
    "highlight": ("highlight", _paint),
    "@algn": ("align", _word(ALIGNMENTS)),
    "@lvl": ("level", lambda value: whole(value) + 1),
    "bullet": ("bullet", _marker),
    "spcBef": ("space_before", _spacing),
    "spcAft": ("space_after", _spacing),
    "lnSpc": ("line_spacing", _spacing),
    "spPr/fill": ("fill", _paint),
    "tcPr/fill": ("fill", _paint),
    "cSld/bg": ("background", _paint),
    "spPr/ln/fill": ("line_color", _paint),
    "spPr/ln/@w": ("line_width", _points),
    "dash": ("dash", lambda markup: _word(DASHES)(_inner_value(markup))),
    "geometry": ("geometry", lambda markup: _inner_value(markup) if "prstGeom" in markup else "freeform"),
    "lnL": ("border", _paint),
    "@rot": ("rotation", lambda value: whole(value) / DEGREE),
    "@anchor": ("vertical_align", _word(ANCHORS)),
    "@wrap": ("wrap", "none".__ne__),
    "@lIns": ("margin", _points),
    "fit": ("fit", lambda markup: _word(FITS)(fragments.name(markup))),
    "@w": ("width", _points),
    "@h": ("height", _points),
    "@hMerge": ("merged", is_set),
    "@vMerge": ("merged", is_set),
    "@firstRow": ("header_row", is_set),
    "@lastRow": ("total_row", is_set),
    "@firstCol": ("first_column", is_set),
    "@bandRow": ("banded_rows", is_set),
    "@show": ("hidden", lambda value: not is_set(value)),
    "_layout": ("layout", str),
    NAME: ("name", str),
    ALT_TEXT: ("alt_text", str),
}
