"""WordprocessingML's small change: schema orders, measures, and ids that are numbered only at export."""

import re
from collections.abc import Mapping
from typing import Any

from redraft.core.ids import fresh_id
from redraft.ooxml import fragments

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
ATTRIBUTES = "@"
"""The property that holds an element's own attributes."""

TOKEN = re.compile("\x01(\\w+):([^\x02]*)\x02")
"""Stands for a number or relationship id, as (family, key). XML cannot hold these characters, so no text matches."""

EMU_PER_POINT = 12_700
_POINTS_PER_UNIT = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "pi": 12}
_MEASURE = re.compile(r"(-?\d+(?:\.\d+)?)(pt|in|cm|mm|pc|pi)?")


def _order(names: str) -> list[str]:
    return [name if name == "*" else f"w:{name}" for name in names.split()]


ORDER = {
    "w:rPr": _order(
        "ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint "
        "noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText "
        "vertAlign rtl cs em lang eastAsianLayout specVanish oMath * rPrChange"
    ),
    "w:pPr": _order(
        "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr shd tabs "
        "suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd "
        "snapToGrid spacing ind contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment "
        "textboxTightWrap outlineLvl divId cnfStyle * rPr sectPr pPrChange"
    ),
    "w:tblPr": _order(
        "tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW jc tblCellSpacing tblInd "
        "tblBorders shd tblLayout tblCellMar tblLook tblCaption tblDescription * tblPrChange"
    ),
    "w:trPr": _order(
        "cnfStyle divId gridBefore gridAfter wBefore wAfter cantSplit trHeight tblHeader tblCellSpacing jc hidden * "
        "ins del trPrChange"
    ),
    "w:tcPr": _order(
        "cnfStyle tcW gridSpan hMerge vMerge tcBorders shd noWrap tcMar textDirection tcFitText vAlign hideMark "
        "headers * cellIns cellDel cellMerge tcPrChange"
    ),
    "w:sectPr": _order(
        "headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc pgBorders lnNumType pgNumType "
        "cols formProt vAlign noEndnote titlePg textDirection bidi rtlGutter docGrid printerSettings * sectPrChange"
    ),
    "w:style": _order(
        "name aliases basedOn next link autoRedefine hidden uiPriority semiHidden unhideWhenUsed qFormat locked "
        "personal personalCompose personalReply rsid pPr rPr tblPr trPr tcPr tblStylePr"
    ),
}


def token(family: str, key: object = None) -> str:
    return f"\x01{family}:{f'{fresh_id():x}' if key is None else key}\x02"


def tag(name: str, value: object = None, content: str = "", /, **attributes: object) -> str:
    """An element of the main namespace: `tag("jc", "center")`."""
    named = {f"w:{key}": each for key, each in {"val": value, **attributes}.items()}
    return fragments.element(f"w:{name}", named, content)


def attribute(fragment: str | None, name: str = "val") -> str | None:
    return fragments.attributes(fragment).get(f"w:{name}") if fragment else None


def with_attributes(fragment: str | None, name: str, /, **changes: object) -> str:
    return fragments.with_attributes(fragment or tag(name), {f"w:{key}": value for key, value in changes.items()})


def is_on(fragment: str | None) -> bool:
    return fragment is not None and attribute(fragment) not in ("0", "false", "off", "none")


def integer(fragment: str | None, name: str = "val", default: int = 0) -> int:
    value = attribute(fragment, name) or ""
    return int(value) if re.fullmatch(r"-?\d{1,12}", value) else default


def points(fragment: str | None, name: str, default: float = 0, per_point: int = 20) -> float:
    """A measure, which is in twentieths of a point unless it names its unit."""
    if not (found := _MEASURE.fullmatch(attribute(fragment, name) or "")):
        return default
    return float(found[1]) * _POINTS_PER_UNIT[found[2]] if found[2] else float(found[1]) / per_point


def twips(points: float | None) -> int | None:
    return None if points is None else round(points * 20)


def properties_of(fragment: str | None) -> dict[str, Any]:
    return fragments.by_name(fragments.children(fragment))


def properties(name: str, props: Mapping[str, Any]) -> str:
    """The element `name` with those of `props` that are its children, or nothing if there are none."""
    children = {key: value for key, value in props.items() if ":" in key}
    return f"<{name}>{fragments.in_order(children, ORDER[name])}</{name}>" if children else ""


def own_attributes(fragment: str) -> dict[str, Any]:
    found = fragments.attributes(fragment)
    return {ATTRIBUTES: found} if found else {}


def opening(name: str, props: Mapping[str, Any]) -> str:
    return fragments.element(name, props.get(ATTRIBUTES))[:-2] + ">"


def read_section(fragment: str) -> dict[str, Any]:
    """Header and footer references are kept apart, as `header default` and so on, so that each merges by itself."""
    props, others = own_attributes(fragment), []
    for child in fragments.children(fragment):
        if (name := fragments.name(child)) in ("w:headerReference", "w:footerReference"):
            props[f"{name[2:8]} {attribute(child, 'type') or 'default'}"] = child
        else:
            others.append(child)
    return props | fragments.by_name(others)


def write_section(props: Mapping[str, Any]) -> str:
    references = "".join(value for key, value in props.items() if " " in key)
    children = fragments.inner(properties("w:sectPr", props))
    return fragments.element("w:sectPr", props.get(ATTRIBUTES), references + children)


def with_children(fragment: str, children: Mapping[str, Any]) -> str:
    name = fragments.name(fragment)
    return fragments.element(name, fragments.attributes(fragment), fragments.in_order(children, ORDER[name]))
