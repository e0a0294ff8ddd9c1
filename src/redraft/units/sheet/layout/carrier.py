"""A one-slide deck that holds one of a sheet's drawings, so that the slide engine can draw it."""

import re
from html import escape

from redraft.ooxml import xml
from redraft.ooxml.package import RELATIONSHIPS, Package, relationships_part
from redraft.render.scene import Rect
from redraft.units.sheet.chart_cache import refresh_caches
from redraft.units.sheet.features import Feature, Links
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.layout.anchors import EMU_PER_POINT, Drawing
from redraft.units.sheet.markup import dump

_SLIDE, _LAYOUT, _MASTER = (
    "ppt/slides/slide1.xml",
    "ppt/slideLayouts/slideLayout1.xml",
    "ppt/slideMasters/slideMaster1.xml",
)
_PRESENTATION, _THEME = "ppt/presentation.xml", "ppt/theme/theme1.xml"
_P = "http://schemas.openxmlformats.org/presentationml/2006/main"
_A = "http://schemas.openxmlformats.org/drawingml/2006/main"
_NAMESPACES = f'xmlns:p="{_P}" xmlns:a="{_A}" xmlns:r="{RELATIONSHIPS}"'
_TYPE = "application/vnd.openxmlformats-officedocument.presentationml.{}+xml"
_TREE = (
    '<p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>'
    "<p:grpSpPr/>{}</p:spTree></p:cSld>"
)
_COLOR_MAP = 'bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" hlink="hlink" folHlink="folHlink" ' + " ".join(
    f'accent{n}="accent{n}"' for n in range(1, 7)
)
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/(?=\w)")


def carrier_deck(drawing: Drawing, box: Rect, width: float, height: float) -> bytes:
    """The drawing lies at `box` on a slide of that size."""
    package, book = Package.blank(), drawing.feature.owner.book
    package.relate("", "officeDocument", _PRESENTATION)
    master, slide = (
        package.relate(_PRESENTATION, kind, part) for kind, part in (("slideMaster", _MASTER), ("slide", _SLIDE))
    )
    _write(
        package,
        _PRESENTATION,
        "presentation",
        f'<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="{master}"/></p:sldMasterIdLst>'
        f'<p:sldIdLst><p:sldId id="256" r:id="{slide}"/></p:sldIdLst>'
        f'<p:sldSz cx="{_emu(width)}" cy="{_emu(height)}"/><p:notesSz cx="6858000" cy="9144000"/>'
        '<p:defaultTextStyle><a:lvl1pPr><a:defRPr sz="1100"/></a:lvl1pPr></p:defaultTextStyle>',
        "presentation.main",
    )
    layout = package.relate(_MASTER, "slideLayout", _LAYOUT)
    layouts = f'<p:sldLayoutIdLst><p:sldLayoutId id="2147483649" r:id="{layout}"/></p:sldLayoutIdLst>'
    _write(package, _MASTER, "sldMaster", f"{_TREE.format('')}<p:clrMap {_COLOR_MAP}/>{layouts}", "slideMaster")
    _write(package, _LAYOUT, "sldLayout", _TREE.format(""), "slideLayout")
    package.relate(_LAYOUT, "slideMaster", _MASTER)
    if (theme := book.theme()) is not None:
        package.write(_THEME, _transitional(dump(theme)), "application/vnd.openxmlformats-officedocument.theme+xml")
        package.relate(_MASTER, "theme", _THEME)
    _write(package, _SLIDE, "sld", _TREE.format(_shape(drawing, box)), "slide")
    _copy_links(package, drawing.feature, _SLIDE, drawing.feature.links)
    package.relate(_SLIDE, "slideLayout", _LAYOUT)
    return package.zip()


def _write(package: Package, name: str, root: str, content: str, kind: str) -> None:
    package.write(name, f"<p:{root} {_NAMESPACES}>{content}</p:{root}>".encode(), _TYPE.format(kind))


def _shape(drawing: Drawing, box: Rect) -> str:
    text = _transitional(dump(drawing.content)).replace(
        b"drawingml/2006/spreadsheetDrawing", b"presentationml/2006/main"
    )
    shape = xml.parse(text)
    holder = next(shape.iterchildren("{*}spPr", "{*}grpSpPr"), shape)
    if (frame := holder.find("{*}xfrm")) is None:
        holder.insert(0, frame := shape.makeelement(f"{{{_A}}}xfrm"))
    # The anchor of a shape that is nearer upright than flat holds its turned outline.
    if 45 <= int(frame.get("rot", 0)) / 60_000 % 180 < 135:
        box = box.inset((box.width - box.height) / 2, (box.height - box.width) / 2)
    frame[:] = [
        shape.makeelement(f"{{{_A}}}off", {"x": _emu(box.left), "y": _emu(box.top)}),
        shape.makeelement(f"{{{_A}}}ext", {"cx": _emu(box.width), "cy": _emu(box.height)}),
        *frame.iterchildren("{*}chOff", "{*}chExt"),
    ]
    return dump(shape).decode()


def _copy_links(package: Package, feature: Feature, source: str, links: Links) -> None:
    """Keeps the relationship ids, which the XML uses."""
    entries = []
    for id, link in links.items():
        if link.external:
            continue
        name = f"ppt/{link.target.removeprefix('xl/')}"
        if chart := feature.owner.feature_for_part(link.target):
            name = f"{name.removesuffix('.xml')}.xml"
            refresh_caches(space := chart.element(), feature.owner.book.sheets()[0])
            package.write(name, _transitional(dump(space)), KINDS[chart.kind].content_type)
            _copy_links(package, chart, name, chart.links)
        elif (content := feature.owner.book.file(link.target)) is not None:
            package.write(name, _transitional(content) if name.endswith(".xml") else content)
        type = _transitional(link.type.encode()).decode()
        entries.append(f'<Relationship Id="{escape(id)}" Type="{escape(type)}" Target="/{escape(name)}"/>')
    root = 'Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'
    package.write(relationships_part(source), f"<{root}>{''.join(entries)}</Relationships>".encode())


def _transitional(content: bytes) -> bytes:
    return _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", content)


def _emu(points: float) -> str:
    return str(round(points * EMU_PER_POINT))
