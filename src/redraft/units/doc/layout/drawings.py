"""Drawings in the two forms that the engine lays out well: a picture, and a floating box with text."""

import re
from collections.abc import Callable

from redraft.ooxml import fragments
from redraft.ooxml.fragments import element
from redraft.units.doc import atoms, markup
from redraft.units.doc.markup import EMU_PER_POINT

Marker = Callable[[str, str], str]
"""(what it is, the relationship that has it) -> the id of a marker to link to."""

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_SHAPE = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
_BLIP = re.compile(r'<a:blip\b[^>]*? r:(?:embed|link)="([^"]*)"[^>]*?(/?>)')
_ALTERNATIVES = re.compile(r"<(\w+):AlternateContent[ >]")
_VML_SHAPE = re.compile(r"<v:(?:shape|rect|roundrect|oval|line|polyline|group|image) [^>]*>")
_BOX = re.compile("\x01box:\\d+\x02")
_WRAPS = {"square": '<wp:wrapSquare wrapText="bothSides"/>', "topAndBottom": "<wp:wrapTopAndBottom/>"}
_NAMED_COLORS = {"white": "FFFFFF", "black": "000000", "gray": "808080", "silver": "C0C0C0", "red": "FF0000"}


def with_markers(atom: str, marker: Marker) -> str:
    """An atom whose pictures are markers. What the engine would leave out becomes a marker too."""
    while found := _ALTERNATIVES.search(atom):
        whole = fragments.find(atom, f"{found[1]}:AlternateContent") or ""
        parts = {fragments.name(each): fragments.inner(each) for each in reversed(fragments.children(whole))}
        choice, fallback = (parts.get(f"{found[1]}:{name}", "") for name in ("Choice", "Fallback"))
        atom = atom.replace(whole, choice if "<w:drawing" in choice or not fallback else fallback)
    if data := fragments.find(atom, "a:graphicData"):
        return _drawing(atom, data, marker)
    # The engine draws a watermark, which is text on a path.
    shape = None if "<v:textpath" in atom else _VML_SHAPE.search(atom)
    return _legacy(atom, fragments.attributes(shape[0]), fragments.name(shape[0]), marker) if shape else atom


def _drawing(atom: str, data: str, marker: Marker) -> str:
    kind = fragments.attributes(data).get("uri", "").rpartition("/")[2]
    width, height = atoms.drawing_size(atom) or (72, 72)
    if kind == "wordprocessingShape" and "<wp:inline" in atom:
        return _floating(data, width, height, {}, "topAndBottom")
    if kind in ("picture", "wordprocessingShape") or (kind == "wordprocessingGroup" and "<wp:anchor" in atom):
        return _BLIP.sub(lambda found: f'<a:blip r:embed="{marker("picture", found[1])}"{found[2]}', atom)
    link = re.search(r' r:(?:id|dm)="([^"]*)"', data) if kind in ("chart", "chartex", "diagram") else None
    key = marker(kind.removesuffix("ex"), link[1]) if link else marker("drawing", "")
    return atom.replace(data, atoms.picture_data(key, width, height, strict=False))


def _legacy(atom: str, shape: dict[str, str], name: str, marker: Marker) -> str:
    """A drawing in VML, as Word wrote them before 2010."""
    style = {
        key.strip(): value.strip()
        for key, _, value in (each.partition(":") for each in shape.get("style", "").split(";"))
    }
    width, height = _length(style.get("width")), _length(style.get("height"))
    if name == "v:line":
        (left, top), (right, bottom) = ([*map(_length, shape.get(end, "").split(",")), 0][:2] for end in ("from", "to"))
        width, height = abs(right - left), abs(bottom - top)
        style |= {"margin-left": f"{min(left, right)}pt", "margin-top": f"{min(top, bottom)}pt"}
    floats, image = style.get("position") == "absolute", fragments.attributes(fragments.find(atom, "v:imagedata"))
    wrap = fragments.attributes(fragments.find(atom, "w10:wrap")).get("type", "").replace("tight", "square")
    plain = name in ("v:rect", "v:roundrect", "v:oval") or min(width, height) < 2
    if name != "v:group" and not image.get("r:id") and (plain or _BOX.search(atom)):
        return _floating(_box(atom, shape, width, height), width, height, style, wrap if floats else "topAndBottom")
    what = "drawing" if name == "v:group" else atoms.describe(atom) or "drawing"
    key = marker(what, "" if name == "v:group" else image.get("r:id", ""))
    if floats:
        return _floating(atoms.picture_data(key, width, height, strict=False), width, height, style, wrap)
    return atoms.inline_picture(key, width or 72, height or 72, "", strict=False).atom or ""


def _box(atom: str, shape: dict[str, str], width: float, height: float) -> str:
    def paint(switch: str, name: str, usual: str) -> str:
        color = shape.get(name, usual).partition(" ")[0].lstrip("#")
        color = _NAMED_COLORS.get(color) or ("".join(each * 2 for each in color) if len(color) == 3 else color)
        if shape.get(switch) in ("f", "false") or not re.fullmatch("[0-9A-Fa-f]{6}", color):
            return "<a:noFill/>"
        return f'<a:solidFill><a:srgbClr val="{color}"/></a:solidFill>'

    frame = f'<a:xfrm><a:off x="0" y="0"/>{element("a:ext", atoms.extent(width, height))}</a:xfrm>'
    look = paint("filled", "fillcolor", "white") + element(
        "a:ln", {"w": 9525}, paint("stroked", "strokecolor", "black")
    )
    content = element("wps:spPr", None, f'{frame}<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{look}')
    content += f"<wps:txbx>{found[0]}</wps:txbx>" if (found := _BOX.search(atom)) else ""
    return element(
        "a:graphicData",
        {"uri": _SHAPE},
        element("wps:wsp", {"xmlns:wps": _SHAPE}, f"<wps:cNvSpPr/>{content}<wps:bodyPr/>"),
    )


def _floating(data: str, width: float, height: float, style: dict[str, str], wrap: str) -> str:
    content = '<wp:simplePos x="0" y="0"/>'
    for axis, word, side, usual in ("H", "horizontal", "left", "column"), ("V", "vertical", "top", "paragraph"):
        frame, align = style.get(f"mso-position-{word}-relative"), style.get(f"mso-position-{word}", "absolute")
        offset = round((_length(style.get(f"margin-{side}")) + _length(style.get(side))) * EMU_PER_POINT)
        place = (
            element("wp:posOffset", None, str(offset))
            if align == "absolute"
            else element("wp:align", None, fragments.escaped(align))
        )
        content += element(
            f"wp:position{axis}", {"relativeFrom": frame if frame in ("page", "margin") else usual}, place
        )
    content += element("wp:extent", atoms.extent(width, height)) + _WRAPS.get(wrap, "<wp:wrapNone/>")
    content += element("wp:docPr", {"id": markup.token("drawing"), "name": "Drawing"})
    content += element("a:graphic", {"xmlns:a": f"{_DRAWING}/main"}, data)
    own = {"xmlns:wp": f"{_DRAWING}/wordprocessingDrawing", "simplePos": 0, "relativeHeight": 1, "allowOverlap": 1}
    own |= {"behindDoc": int(style.get("z-index", "").startswith("-")), "locked": 0, "layoutInCell": 1}
    return f"<w:r><w:drawing>{element('wp:anchor', own, content)}</w:drawing></w:r>"


def _length(text: str | None) -> float:
    text = re.sub(r"^(-?)\.", r"\g<1>0.", text or "")
    return markup.points(markup.tag("length", text.removesuffix("px")), "val", per_point=1) * (
        0.75 if text[-2:] == "px" else 1
    )
