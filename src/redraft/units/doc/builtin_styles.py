"""The styles that Facade methods may need, for documents that lack them, and a blank document."""

from redraft.ooxml import fragments
from redraft.ooxml.package import RELATIONSHIPS, Package
from redraft.units.doc.markup import CONTENT_TYPE, MAIN, tag

ACCENT = "1F4E79"
_RULE = "BFC9D4"
_GREY = tag("color", "595959")


def _size(points: float) -> str:
    return tag("sz", round(points * 2)) + tag("szCs", round(points * 2))


def _style(kind: str, name: str, parent: str | None, *content: str, default: bool = False) -> tuple[str, str]:
    id = "TOC" + name[4:] if name.startswith("toc ") else "".join(word[0].upper() + word[1:] for word in name.split())
    based_on = tag("basedOn", parent) if parent else ""
    custom = 1 if name == "Report Table" else None
    body = tag("name", name) + based_on + "".join(content)
    return name.lower(), tag(
        "style", None, body, type=kind, default=1 if default else None, customStyle=custom, styleId=id
    )


def _paragraph(name: str, layout: str = "", font: str = "", then_normal: bool = False) -> tuple[str, str]:
    content = tag("next", "Normal") * then_normal + tag("qFormat")
    return _style(
        "paragraph", name, "Normal", content, layout and tag("pPr", None, layout), font and tag("rPr", None, font)
    )


def _heading(level: int) -> tuple[str, str]:
    spacing = tag("spacing", before=(360, 240, 200)[min(level, 3) - 1], after=120 if level == 1 else 80)
    layout = tag("keepNext") + tag("keepLines") + spacing + tag("outlineLvl", level - 1)
    font = tag("b") + tag("bCs") + tag("color", ACCENT) + _size((16, 13, 12, 11)[min(level, 4) - 1])
    return _paragraph(f"heading {level}", layout, font, then_normal=True)


def _borders(color: str, *edges: str) -> str:
    return tag("tblBorders", None, "".join(tag(edge, "single", sz=4, space=0, color=color) for edge in edges))


def _margins(down: int) -> str:
    sides = {"top": down, "left": 108, "bottom": down, "right": 108}
    return tag("tblCellMar", None, "".join(tag(side, w=width, type="dxa") for side, width in sides.items()))


_TIGHT = tag("spacing", after=0, line=240, lineRule="auto")
_RAISED = tag("rPr", None, tag("vertAlign", "superscript"))
_HEADER_ROW = tag("rPr", None, tag("b") + tag("bCs") + tag("color", "FFFFFF"))
_HEADER_ROW += tag("tcPr", None, tag("shd", "clear", color="auto", fill=ACCENT))
_ALL_EDGES = ("top", "left", "bottom", "right", "insideH", "insideV")

BUILT_IN = dict(
    [
        _style("paragraph", "Normal", None, tag("qFormat"), default=True),
        _paragraph("Title", tag("spacing", after=80), tag("b") + tag("color", ACCENT) + _size(28), then_normal=True),
        _paragraph("Subtitle", tag("spacing", after=280), _GREY + _size(14), then_normal=True),
        *map(_heading, range(1, 10)),
        _paragraph("Quote", tag("ind", left=567, right=567), tag("i") + tag("iCs") + _GREY, then_normal=True),
        _paragraph("caption", tag("spacing", before=80), tag("i") + _GREY + _size(9), then_normal=True),
        _paragraph("List Paragraph", tag("ind", left=720) + tag("contextualSpacing")),
        _paragraph("header", _TIGHT, _GREY + _size(9)),
        _paragraph("footer", _TIGHT, _GREY + _size(9)),
        _paragraph("footnote text", _TIGHT, _size(9)),
        _paragraph("annotation text", _TIGHT, _size(10)),
        *(_paragraph(f"toc {n}", tag("spacing", after=80) + tag("ind", left=220 * (n - 1))) for n in range(1, 10)),
        _style("character", "Strong", None, tag("rPr", None, tag("b") + tag("bCs"))),
        _style("character", "Emphasis", None, tag("rPr", None, tag("i") + tag("iCs"))),
        _style("character", "Hyperlink", None, tag("rPr", None, tag("color", "0563C1") + tag("u", "single"))),
        _style("character", "footnote reference", None, _RAISED),
        _style(
            "table",
            "Table Grid",
            None,
            tag("pPr", None, _TIGHT),
            tag("tblPr", None, _borders("auto", *_ALL_EDGES) + _margins(0)),
        ),
        _style(
            "table",
            "Report Table",
            None,
            tag("pPr", None, _TIGHT),
            tag("tblPr", None, _borders(_RULE, "top", "bottom", "insideH") + _margins(70)),
            tag("tblStylePr", None, _HEADER_ROW, type="firstRow"),
        ),
    ]
)
"""Name in lower case -> markup."""


def blank_package() -> Package:
    """An A4 page with margins of an inch, and no paragraph yet."""
    fonts = tag("rFonts", ascii="Calibri", hAnsi="Calibri", eastAsia="Microsoft JhengHei", cs="Calibri")
    defaults = tag("rPrDefault", None, tag("rPr", None, fonts + _size(11) + tag("lang", "en-US", eastAsia="zh-TW")))
    defaults += tag("pPrDefault", None, tag("pPr", None, tag("spacing", after=160, line=264, lineRule="auto")))
    margins = tag("pgMar", top=1440, right=1440, bottom=1440, left=1440, header=720, footer=720, gutter=0)
    current = tag("compatSetting", 15, name="compatibilityMode", uri="http://schemas.microsoft.com/office/word")
    contents = {
        "document": tag("body", None, tag("sectPr", None, tag("pgSz", w=11906, h=16838) + margins)),
        "styles": tag("docDefaults", None, defaults) + "".join(BUILT_IN.values()),
        "settings": tag("compat", None, current),
    }
    package = Package.blank()
    for kind, content in contents.items():
        text = fragments.element(f"w:{kind}", {"xmlns:w": MAIN, "xmlns:r": RELATIONSHIPS}, content)
        content_type = CONTENT_TYPE.format("document.main" if kind == "document" else kind)
        package.write(f"word/{kind}.xml", (fragments.DECLARATION + text).encode(), content_type)
        source, type = ("", "officeDocument") if kind == "document" else ("word/document.xml", kind)
        package.relate(source, type, f"word/{kind}.xml")
    return package
