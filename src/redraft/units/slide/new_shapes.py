"""The nodes of shapes that scripts add."""

import math
import re

from redraft.core.richtext import Span, tidy
from redraft.core.tree import Node, Seed
from redraft.ooxml import fragments
from redraft.ooxml.namespaces import declarations, namespace
from redraft.units import arguments
from redraft.units.slide import geometry
from redraft.units.slide.blank import TABLE_STYLE
from redraft.units.slide.deck import CONTENT, NUMBER, Deck
from redraft.units.slide.flat import Props
from redraft.units.slide.geometry import EMU, Point
from redraft.units.slide.paragraphs import end_mark
from redraft.units.slide.writing import split_lines

# Each outline, and its connection sites at the top, left, bottom and right.
_BOX, _ROUND = (0, 1, 2, 3), (0, 2, 4, 6)
OUTLINES = {
    "rectangle": ("rect", _BOX),
    "rounded_rectangle": ("roundRect", _BOX),
    "ellipse": ("ellipse", _ROUND),
    "diamond": ("diamond", _BOX),
    "pill": ("flowChartTerminator", _BOX),
    "document": ("flowChartDocument", _BOX),
    "cylinder": ("can", (1, 2, 3, 4)),
    "triangle": ("triangle", None),
    "right_triangle": ("rtTriangle", None),
    "parallelogram": ("parallelogram", None),
    "trapezoid": ("trapezoid", None),
    "pentagon": ("pentagon", None),
    "hexagon": ("hexagon", None),
    "octagon": ("octagon", None),
    "star": ("star5", None),
    "plus": ("mathPlus", None),
    "ring": ("donut", None),
    "cloud": ("cloud", None),
    "heart": ("heart", None),
    "chevron": ("chevron", None),
    "step": ("homePlate", None),
    "right_arrow": ("rightArrow", None),
    "left_arrow": ("leftArrow", None),
    "up_arrow": ("upArrow", None),
    "down_arrow": ("downArrow", None),
    "double_arrow": ("leftRightArrow", None),
    "callout": ("wedgeRoundRectCallout", None),
    "left_brace": ("leftBrace", None),
    "right_brace": ("rightBrace", None),
}
ROUTES = {"straight": "straightConnector1", "elbow": "bentConnector3", "curved": "curvedConnector3"}
ARROWS = {"none": (), "end": ("tailEnd",), "start": ("headEnd",), "both": ("headEnd", "tailEnd")}
_SITES = dict(OUTLINES.values())
_CORNER_RADIUS = 10
_FIGURE = re.compile(r"[-+−(]?\s*[A-Z]{0,3}[$€£¥]?\s*[\d.,]+\s*[%kKMBx×]?\)?|[-–—]")


def preset(name: str, adjustment: int | None = None) -> str:
    guide = "" if adjustment is None else f'<a:gd name="adj" fmla="val {adjustment}"/>'
    return f'<a:prstGeom prst="{name}">{fragments.element("a:avLst", None, guide)}</a:prstGeom>'


def paragraphs(text: object, format: Props, props: Props) -> list[Seed]:
    mark = {"endParaRPr": end_mark(format)} if format else {}
    return [
        Seed(Node("paragraph", props | ({} if line else mark), tidy([Span(line, format)])))
        for line in split_lines(text)
    ]


def text_box() -> Props:
    return {
        "nv/kind": '<p:cNvSpPr txBox="1"/>',
        "spPr/geometry": preset("rect"),
        "spPr/fill": "<a:noFill/>",
        "txBody/bodyPr/@wrap": "square",
    }


def drawn_shape(kind: str, width: float, height: float) -> Props:
    name = kind if kind in _SITES else OUTLINES[arguments.choice(kind, "The kind of shape", OUTLINES)][0]
    # PowerPoint rounds a corner by a sixth of the shorter side, which makes a large card look swollen.
    rounding = min(16667, round(100000 * _CORNER_RADIUS / max(min(width, height), 1))) if name == "roundRect" else None
    is_line = "Brace" in name
    return {
        "nv/kind": "<p:cNvSpPr/>",
        "spPr/geometry": preset(name, rounding),
        "style": _style(line=2 * is_line, fill=int(not is_line), text="tx1" if is_line else "lt1"),
        "txBody/bodyPr/@wrap": "square",
        "txBody/bodyPr/@anchor": "ctr",
    }


def line(route: str, arrows: str) -> Props:
    ends = ARROWS[arguments.choice(arrows, "The arrows", ARROWS)]
    return {
        "nv/kind": "",
        "spPr/geometry": preset(ROUTES[arguments.choice(route, "The route", ROUTES)]),
        "style": _style(line=2, fill=0, text="tx1"),
        **{f"spPr/ln/{end}": f'<a:{end} type="triangle"/>' for end in ends},
    }


def tied(deck: Deck, slide: int, start: int, end: int, route: str) -> Props:
    """What makes a connector join the facing sides of two shapes."""
    one, other = geometry.box(deck, start), geometry.box(deck, end)
    gaps = (one.top - other.bottom, one.left - other.right, other.top - one.bottom, other.left - one.right)
    side = max((3, 2, 1, 0), key=gaps.__getitem__)
    props: Props = {}
    points: list[Point] = []
    for tag, shape, area, facing in ("stCxn", start, one, side), ("endCxn", end, other, (side + 2) % 4):
        across, down = ((0.5, 0), (0, 0.5), (0.5, 1), (1, 0.5))[facing]
        points.append((area.left + across * area.width, area.top + down * area.height))
        outline = re.search(r'prst="(\w+)"', deck.props(shape).get("spPr/geometry", 'prst="rect"'))
        site = (_SITES.get(outline[1] if outline else "") or _BOX)[facing]
        props[f"nv/kind/{tag}"] = f'<a:{tag} id="{deck.props(shape).get(NUMBER, 0)}" idx="{site}"/>'
    # A bent connector leaves sideways, so one that leaves up or down is turned.
    turn = 90 if route != "straight" and side % 2 == 0 else 0
    props |= geometry.between(deck, slide, points[0], points[1], turn)
    return props | {"spPr/xfrm/@rot": str(turn * geometry.DEGREE) if turn else None}


def frame(deck: Deck, kind: str) -> Props:
    """The properties of a table's or chart's graphic frame."""
    uri = namespace("table" if kind == "table" else "c", deck.origin.strict)
    return {
        "nv/kind": '<p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr>',
        "graphic/data/@uri": uri,
    }


def chart(deck: Deck, token: str) -> Props:
    declared = declarations("c", strict=deck.origin.strict)
    return frame(deck, "chart") | {CONTENT: f'<c:chart {declared} r:id="{token}"/>'}


def table(
    deck: Deck, rows: list[list[str]], width: float, height: float, format: Props, header: bool
) -> tuple[Props, list[Seed]]:
    """Columns with longer text are wider, and those that hold figures line up on the right."""
    count = max(map(len, rows))
    rows = [row + [""] * (count - len(row)) for row in rows]
    columns = list(zip(*rows, strict=True))
    weights = [math.sqrt(max(6, *(len(text.encode()) for text in column))) for column in columns]
    bodies = [[text for text in column[header:] if text] for column in columns]
    aligned = [
        {"pPr/@algn": "r"} if key and body and all(map(_FIGURE.fullmatch, body)) else {}
        for key, body in enumerate(bodies)
    ]
    children = [
        Seed(Node("column", {"@w": str(round(width * EMU * weight / sum(weights))), "key": key}))
        for key, weight in enumerate(weights)
    ]
    for row in rows:
        cells = [
            Seed(Node("cell", {"tcPr/@anchor": "ctr", "column": key}), paragraphs(text, format, aligned[key]))
            for key, text in enumerate(row)
        ]
        children.append(Seed(Node("row", {"@h": str(round(height * EMU / len(rows)))}), cells))
    look = {"@firstRow": str(int(header)), "@bandRow": "1", "style": f"<a:tableStyleId>{TABLE_STYLE}</a:tableStyleId>"}
    return frame(deck, "table") | {f"graphic/data/tbl/tblPr/{key}": value for key, value in look.items()}, children


def _style(line: int, fill: int, text: str) -> str:
    accent = '<a:schemeClr val="accent1"/>'
    return (
        f'<p:style><a:lnRef idx="{line}">{accent}</a:lnRef><a:fillRef idx="{fill}">{accent}</a:fillRef>'
        f'<a:effectRef idx="0">{accent}</a:effectRef>'
        f'<a:fontRef idx="minor"><a:schemeClr val="{text}"/></a:fontRef></p:style>'
    )
