"""An element as flat properties that merge one by one, and back.

A key is a path, such as `spPr/xfrm/off` for an element's markup or `nv/cNvPr/@name` for an attribute. Elements that
exclude one another share a key (`spPr/fill`), so no merge gives a shape two fills. Unknown elements keep their tag.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from redraft.ooxml import fragments

Props = dict[str, Any]

_FILL = "fill=a:noFill|a:solidFill|a:gradFill|a:blipFill|a:pattFill|a:grpFill"
_EFFECT = "effect=a:effectLst|a:effectDag"
_GROUP = "nv=p:nvGrpSpPr spPr=p:grpSpPr shapes=* p:extLst"
_TEXT_BODY = "a:bodyPr a:lstStyle a:p"
_TRANSFORM = "a:off a:ext a:chOff a:chExt"
_NAMES = "p:cNvPr kind=p:{} p:nvPr"

# The children of each element that is opened up, in schema order. `slot=*` also takes what is not listed.
_SCHEMA = {
    "p:sld": "p:cSld p:clrMapOvr transition=p:transition|mc:AlternateContent p:timing p:extLst",
    "p:cSld": "p:bg p:spTree p:custDataLst p:controls p:extLst",
    "p:spTree": _GROUP,
    "p:grpSp": _GROUP,
    "p:sp": "nv=p:nvSpPr p:spPr p:style p:txBody p:extLst",
    "p:cxnSp": "nv=p:nvCxnSpPr p:spPr p:style p:extLst",
    "p:pic": "nv=p:nvPicPr blipFill=p:blipFill|mc:AlternateContent p:spPr p:style p:extLst",
    "p:graphicFrame": "nv=p:nvGraphicFramePr p:xfrm a:graphic p:extLst",
    "p:nvSpPr": _NAMES.format("cNvSpPr"),
    "p:nvCxnSpPr": _NAMES.format("cNvCxnSpPr"),
    "p:nvPicPr": _NAMES.format("cNvPicPr"),
    "p:nvGrpSpPr": _NAMES.format("cNvGrpSpPr"),
    "p:nvGraphicFramePr": _NAMES.format("cNvGraphicFramePr"),
    "p:cNvPr": "a:hlinkClick a:hlinkHover a:extLst",
    "p:cNvCxnSpPr": "a:cxnSpLocks a:stCxn a:endCxn a:extLst",
    "p:nvPr": "p:ph media=* p:custDataLst p:extLst",
    "p:spPr": f"a:xfrm geometry=a:custGeom|a:prstGeom {_FILL} a:ln {_EFFECT} a:scene3d a:sp3d a:extLst",
    "p:grpSpPr": f"a:xfrm {_FILL} {_EFFECT} a:scene3d a:extLst",
    "a:xfrm": _TRANSFORM,
    "p:xfrm": _TRANSFORM,
    "a:ln": f"{_FILL} dash=a:prstDash|a:custDash join=a:round|a:bevel|a:miter a:headEnd a:tailEnd a:extLst",
    "p:blipFill": "a:blip a:srcRect mode=a:stretch|a:tile",
    "p:txBody": _TEXT_BODY,
    "a:txBody": _TEXT_BODY,
    "a:bodyPr": "a:prstTxWarp fit=a:noAutofit|a:normAutofit|a:spAutoFit a:scene3d depth=a:sp3d|a:flatTx a:extLst",
    "a:p": "a:pPr runs=* a:endParaRPr",
    "a:pPr": "a:lnSpc a:spcBef a:spcAft buClr=a:buClrTx|a:buClr buSz=a:buSzTx|a:buSzPct|a:buSzPts "
    "buFont=a:buFontTx|a:buFont bullet=a:buNone|a:buAutoNum|a:buChar|a:buBlip a:tabLst a:defRPr a:extLst",
    "a:rPr": f"line=a:ln| {_FILL} {_EFFECT} a:highlight uLn=a:uLnTx|a:uLn uFill=a:uFillTx|a:uFill "
    "a:latin a:ea a:cs a:sym a:hlinkClick a:hlinkMouseOver a:rtl a:extLst",
    "a:graphic": "data=a:graphicData",
    "a:graphicData": "a:tbl content=*",
    "a:tbl": "a:tblPr a:tblGrid a:tr",
    "a:tblPr": f"{_FILL} {_EFFECT} style=a:tableStyle|a:tableStyleId a:extLst",
    "a:tblGrid": "a:gridCol",
    "a:gridCol": "a:extLst",
    "a:tr": "a:tc a:extLst",
    "a:tc": "a:txBody a:tcPr a:extLst",
    "a:tcPr": f"a:lnL a:lnR a:lnT a:lnB a:lnTlToBr a:lnBlToTr a:cell3D {_FILL} a:headers a:extLst",
}
# These become nodes of their own.
_REPEATED = ("a:p", "a:tr", "a:tc", "a:gridCol")
# Short elements, such as a placeholder's names, recur on slide after slide.
_COMMON_LENGTH = 500


class _Children:
    """What one line of the schema says."""

    def __init__(self, line: str) -> None:
        self.order: list[str] = []
        self.slots: dict[str, str] = {}
        self.opened: dict[str, str] = {}
        for entry in line.split():
            slot, _, tags = entry.rpartition("=")
            slot = slot or tags.partition(":")[2]
            self.order.append(slot)
            self.slots |= dict.fromkeys(tags.split("|"), slot)
            if (first := tags.partition("|")[0]) in _SCHEMA and first not in _REPEATED and not tags.endswith("|"):
                self.opened[slot] = first
        self.order.insert(len(self.order) - (self.order[-1] == "extLst"), "*")


_CHILDREN = {tag: _Children(line) for tag, line in _SCHEMA.items()}


def flatten(fragment: str, path: str = "") -> Props:
    schema = _CHILDREN[fragments.name(fragment)]
    props: Props = {f"{path}@{key}": value for key, value in fragments.attributes(fragment).items()}
    for child in fragments.children(fragment):
        tag = fragments.name(child)
        slot = schema.slots.get(tag) or schema.slots.get("*", tag)
        if schema.opened.get(slot) == tag:
            # An element with nothing in it is still there.
            opening = _flatten_common if len(child) < _COMMON_LENGTH else flatten
            props |= opening(child, f"{path}{slot}/") or {path + slot: ""}
        else:
            props[path + slot] = props.get(path + slot, "") + child
    return props


_flatten_common = lru_cache(maxsize=1024)(flatten)


def fold(tag: str, props: Mapping[str, Any]) -> str:
    """Keys that start with `_` are Redraft's own, and are left out."""
    schema = _CHILDREN[tag]
    attributes: dict[str, str] = {}
    children: dict[str, str] = {}
    opened: dict[str, Props] = {}
    for key, value in props.items():
        slot, _, rest = key.partition("/")
        if key.startswith("@"):
            attributes[key[1:]] = value
        elif slot in schema.opened and (rest or not value):
            opened.setdefault(slot, {}).update({rest: value} if rest else {})
        elif not key.startswith("_"):
            children[key] = value
    children |= {slot: fold(schema.opened[slot], inner) for slot, inner in opened.items()}
    return fragments.element(tag, attributes, fragments.in_order(children, schema.order))


def under(props: Mapping[str, Any], path: str) -> Props:
    return {key: value for key, value in props.items() if key.startswith(path)}


def is_set(value: str | None) -> bool:
    return value in ("1", "true", "on")


def whole(value: str | None, default: int = 0) -> int:
    """A number from a file, which may hold anything."""
    return int(value) if value and value.isascii() and value.removeprefix("-").isdigit() else default
