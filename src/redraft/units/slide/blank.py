"""A new deck: a 16:9 master with its theme and layouts, and no slide yet."""

from redraft.ooxml import fragments
from redraft.ooxml.namespaces import declarations
from redraft.ooxml.package import Package
from redraft.ooxml.theme import THEME_TYPE, theme_markup
from redraft.render.scene import Rect
from redraft.units.slide.export.output import CONTENT_TYPE
from redraft.units.slide.geometry import extent_markup, offset_markup
from redraft.units.slide.notes import EMPTY_TREE

TABLE_STYLE = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"
"""PowerPoint's default, which it knows by this name without a definition in the file."""

_COLORS = {
    "dk1": "1D2433",
    "lt1": "FFFFFF",
    "dk2": "1F3A5F",
    "lt2": "EEF2F7",
    "accent1": "2563A8",
    "accent2": "0E8074",
    "accent3": "D97A16",
    "accent4": "7A4FB0",
    "accent5": "C2414B",
    "accent6": "5F6F85",
    "hlink": "2563A8",
    "folHlink": "7A4FB0",
}
_COLOR_MAP = '<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" {} hlink="hlink" folHlink="folHlink"/>'.format(
    " ".join(f'accent{number}="accent{number}"' for number in range(1, 7))
)
_FIRST_MASTER_ID = 1 << 31
_TITLE, _BODY = Rect(48, 28, 864, 76), Rect(48, 116, 864, 372)
_FOOTERS = {
    'type="ftr" sz="quarter" idx="11"': ("Footer", Rect(48, 500, 560, 24), "l"),
    'type="dt" sz="half" idx="10"': ("Date", Rect(620, 500, 200, 24), "r"),
    'type="sldNum" sz="quarter" idx="12"': ("Slide Number", Rect(832, 500, 80, 24), "r"),
}
PAGE_NUMBER = (
    '<a:fld id="{7B1F5D52-3A60-4C19-9E47-2D8A6C05B3F1}" type="slidenum"><a:rPr lang="en-US"/><a:t>‹#›</a:t></a:fld>'
)


def blank_package() -> Package:
    package, main, master = Package.blank(), "ppt/presentation.xml", "ppt/slideMasters/slideMaster1.xml"

    def write(source: str, kind: str, part: str, markup: str, content_type: str = "") -> str:
        package.write(part, (fragments.DECLARATION + markup).encode(), content_type or CONTENT_TYPE.format(kind))
        return package.relate(source, kind, part)

    package.relate("", "officeDocument", main)
    listed = ""
    for number, markup in enumerate(_layouts(), 1):
        link = write(master, "slideLayout", part := f"ppt/slideLayouts/slideLayout{number}.xml", markup)
        listed += f'<p:sldLayoutId id="{_FIRST_MASTER_ID + number}" r:id="{link}"/>'
        package.relate(part, "slideMaster", master)
    link = write(main, "slideMaster", master, _master(listed))
    write(master, "theme", "ppt/theme/theme1.xml", theme(), THEME_TYPE)
    package.relate(main, "theme", "ppt/theme/theme1.xml")
    write(main, "presProps", "ppt/presProps.xml", f"<p:presentationPr {declarations('p')}/>")
    write(main, "viewProps", "ppt/viewProps.xml", f"<p:viewPr {declarations('p')}/>")
    write(main, "tableStyles", "ppt/tableStyles.xml", f'<a:tblStyleLst {declarations("a")} def="{TABLE_STYLE}"/>')
    presentation = (
        f'<p:presentation {declarations("a", "r", "p")} saveSubsetFonts="1">'
        f'<p:sldMasterIdLst><p:sldMasterId id="{_FIRST_MASTER_ID}" r:id="{link}"/></p:sldMasterIdLst>'
        '<p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/>'
        f"<p:defaultTextStyle>{_plain_levels(18)}</p:defaultTextStyle></p:presentation>"
    )
    package.write(main, (fragments.DECLARATION + presentation).encode(), CONTENT_TYPE.format("presentation.main"))
    return package


def theme(strict: bool = False) -> str:
    return theme_markup(_COLORS, strict)


def notes_master(strict: bool) -> str:
    shapes = [
        _placeholder("Slide", 'type="sldImg" idx="2"', Rect(54, 60, 432, 243)),
        _placeholder("Notes", 'type="body" idx="1"', Rect(54, 324, 432, 340)),
    ]
    return (
        f"<p:notesMaster {declarations('a', 'r', 'p', strict=strict)}><p:cSld>{_tree(shapes)}</p:cSld>{_COLOR_MAP}"
        f"<p:notesStyle>{_plain_levels(12)}</p:notesStyle></p:notesMaster>"
    )


def _master(layouts: str) -> str:
    shapes = [
        _placeholder("Title", 'type="title"', _TITLE, anchor="ctr"),
        _placeholder("Text", 'type="body" idx="1"', _BODY, anchor="t"),
        *(
            _placeholder(name, mark, box, _level(12, "accent6", align), "ctr")
            for mark, (name, box, align) in _FOOTERS.items()
        ),
        _bar(Rect(0, 46, 10, 40), "accent1"),
    ]
    title = (
        '<a:lvl1pPr algn="l"><a:lnSpc><a:spcPct val="90000"/></a:lnSpc><a:buNone/>'
        f'<a:defRPr sz="3200" b="1">{_solid("tx2")}{_fonts("mj")}</a:defRPr></a:lvl1pPr>'
    )
    body = "".join(
        f'<a:lvl{level}pPr marL="{level * 304800}" indent="-304800" algn="l">'
        f'<a:spcBef><a:spcPts val="{1400 if level == 1 else 500}"/></a:spcBef>'
        f'<a:buClr><a:schemeClr val="accent1"/></a:buClr>'
        f'<a:buFont typeface="Arial"/><a:buChar char="{"–•"[level % 2]}"/>'
        f'<a:defRPr sz="{size}00">{_solid("tx1")}{_fonts("mn")}</a:defRPr></a:lvl{level}pPr>'
        for level, size in enumerate((24, 20, 18, 16, 14, 14, 14, 14, 14), 1)
    )
    return (
        f"<p:sldMaster {declarations('a', 'r', 'p')}><p:cSld>{_background('bg1')}{_tree(shapes)}</p:cSld>{_COLOR_MAP}"
        f"<p:sldLayoutIdLst>{layouts}</p:sldLayoutIdLst><p:txStyles><p:titleStyle>{title}</p:titleStyle>"
        f"<p:bodyStyle>{body}</p:bodyStyle><p:otherStyle>{_plain_levels(18)}</p:otherStyle></p:txStyles></p:sldMaster>"
    )


def _layouts() -> list[str]:
    title, footers = (
        _placeholder("Title", 'type="title"'),
        [_placeholder(name, mark) for mark, (name, *_) in _FOOTERS.items()],
    )
    left, right = _BODY._replace(width=420), _BODY._replace(left=492, width=420)
    wide, aside = _BODY._replace(width=560), _BODY._replace(left=632, width=280)
    caption = _placeholder("Caption", 'type="body" sz="half" idx="2"', aside, _level(18, "tx1"))
    cover = [
        _bar(Rect(79, 306, 72, 5), "accent3"),
        _placeholder("Title", 'type="ctrTitle"', Rect(72, 120, 816, 172), _level(48, "bg1"), "b"),
        _placeholder("Subtitle", 'type="subTitle" idx="1"', Rect(72, 326, 816, 100), _level(22, "bg2")),
    ]
    section = [
        _bar(Rect(0, 200, 16, 140), "accent1"),
        _placeholder("Title", 'type="title"', Rect(72, 160, 816, 120), _level(40, "tx2"), "b"),
        _placeholder("Text", 'type="body" idx="1"', Rect(72, 286, 816, 80), _level(20, "tx1")),
    ]
    halves = [
        _placeholder("Left Content", 'sz="half" idx="1"', left),
        _placeholder("Right Content", 'sz="half" idx="2"', right),
    ]
    compared = [
        shape
        for side, box, index in (("Left", left, 1), ("Right", right, 3))
        for shape in (
            _placeholder(
                f"{side} Heading", f'type="body" idx="{index}"', box._replace(height=44), _level(24, "accent1"), "b"
            ),
            _placeholder(f"{side} Content", f'sz="half" idx="{index + 1}"', box._replace(top=164, height=324)),
        )
    ]
    return [
        _layout("Title Slide", "title", cover, "tx2"),
        _layout("Title and Content", "obj", [title, _placeholder("Content", 'idx="1"'), *footers]),
        _layout("Section Header", "secHead", [*section, *footers], "bg2"),
        _layout("Two Content", "twoObj", [title, *halves, *footers]),
        _layout("Comparison", "twoTxTwoObj", [title, *compared, *footers]),
        _layout("Title Only", "titleOnly", [title, *footers]),
        _layout("Blank", "blank", footers, "bg1"),
        _layout("Content with Caption", "objTx", [title, _placeholder("Content", 'idx="1"', wide), caption, *footers]),
        _layout(
            "Picture with Caption",
            "picTx",
            [title, _placeholder("Picture", 'type="pic" idx="1"', wide), caption, *footers],
        ),
    ]


def _layout(name: str, type: str, shapes: list[str], background: str = "") -> str:
    """One with a background of its own hides the master's shapes."""
    attributes = f'type="{type}" preserve="1"' + ' showMasterSp="0"' * bool(background)
    return (
        f'<p:sldLayout {declarations("a", "r", "p")} {attributes}><p:cSld name="{name}">'
        f"{background and _background(background)}{_tree(shapes)}</p:cSld>"
        "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sldLayout>"
    )


def _tree(shapes: list[str]) -> str:
    numbered = (shape.replace('id=""', f'id="{number}"') for number, shape in enumerate(shapes, 2))
    return f"<p:spTree>{EMPTY_TREE}{''.join(numbered)}</p:spTree>"


def _placeholder(name: str, mark: str, box: Rect | None = None, level: str = "", anchor: str = "") -> str:
    body = f'<a:bodyPr anchor="{anchor}"><a:noAutofit/></a:bodyPr>' if anchor else "<a:bodyPr/>"
    prompt = f'<a:r><a:rPr lang="en-US"/><a:t>{name}</a:t></a:r>' if name not in ("Footer", "Date") else ""
    prompt = PAGE_NUMBER if "sldNum" in mark else prompt
    text = f"<p:txBody>{body}<a:lstStyle>{level}</a:lstStyle><a:p>{prompt}</a:p></p:txBody>"
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="" name="{name}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>'
        f"<p:nvPr><p:ph {mark}/></p:nvPr></p:nvSpPr><p:spPr>{_frame(box) if box else ''}</p:spPr>"
        f"{text * ('sldImg' not in mark)}</p:sp>"
    )


def _bar(box: Rect, color: str) -> str:
    return (
        '<p:sp><p:nvSpPr><p:cNvPr id="" name="Accent"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>'
        f"<p:spPr>{_frame(box)}{_solid(color)}<a:ln><a:noFill/></a:ln></p:spPr></p:sp>"
    )


def _frame(box: Rect) -> str:
    place = offset_markup(box.left, box.top) + extent_markup(box.width, box.height)
    return f'<a:xfrm>{place}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'


def _level(size: int, color: str, align: str = "l") -> str:
    look = f'<a:defRPr sz="{size}00">{_solid(color)}</a:defRPr>'
    return f'<a:lvl1pPr marL="0" indent="0" algn="{align}"><a:buNone/>{look}</a:lvl1pPr>'


def _plain_levels(size: int) -> str:
    look = f'<a:defRPr sz="{size}00">{_solid("tx1")}{_fonts("mn")}</a:defRPr>'
    return "".join(
        f'<a:lvl{level}pPr marL="{(level - 1) * 457200}" algn="l">{look}</a:lvl{level}pPr>' for level in range(1, 10)
    )


def _fonts(set: str) -> str:
    return f'<a:latin typeface="+{set}-lt"/><a:ea typeface="+{set}-ea"/><a:cs typeface="+{set}-cs"/>'


def _background(color: str) -> str:
    return f"<p:bg><p:bgPr>{_solid(color)}<a:effectLst/></p:bgPr></p:bg>"


def _solid(color: str) -> str:
    return f'<a:solidFill><a:schemeClr val="{color}"/></a:solidFill>'
