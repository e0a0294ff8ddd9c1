"""A shape's markup, from its nodes."""

import re
from collections.abc import Callable
from itertools import takewhile

from redraft.ooxml import fragments
from redraft.units.slide import charts, geometry
from redraft.units.slide.deck import MISSING, NUMBER, TAGS, Deck
from redraft.units.slide.flat import Props, fold, is_set, under
from redraft.units.slide.paragraphs import paragraph_markup
from redraft.units.slide.tables import grid

_TRANSFORM = re.compile(r"(<(?:a|p|p14):xfrm[^>]*>)<a:off [^>]*/><a:ext [^>]*/>")
_NAMES = re.compile(r"<p:cNvPr [^>]*?(/?>)")


def written_props(deck: Deck, shape: int) -> Props:
    """A shape's properties as a file has them."""
    props = geometry.settled(deck, shape)
    if deck.kind(shape) == "chart":
        return charts.baked(deck, props)
    if deck.kind(shape) == "connector":
        slide = deck.slide_of(shape)
        numbers = {
            *deck.props(slide).get(MISSING, ()),
            *(deck.props(each).get(NUMBER) for each in deck.all_shapes(slide)),
        }
        ends = (f"nv/kind/{end}" for end in geometry.ENDS)
        loose = [end for end in ends if end in props and fragments.attributes(props[end]).get("id") not in numbers]
        return {key: value for key, value in props.items() if key not in loose}
    return props


def shapes_markup(deck: Deck, parent: int, numbered: Callable[[str], str]) -> str:
    return "".join(_shape(deck, shape, numbered) for shape in deck.shapes(parent))


def paragraphs_markup(deck: Deck, holder: int) -> str:
    return "".join(paragraph_markup(deck.peek(each)) for each in deck.children(holder, "paragraph")) or "<a:p/>"


def _shape(deck: Deck, shape: int, numbered: Callable[[str], str]) -> str:
    kind, props = deck.kind(shape), written_props(deck, shape)
    if "_markup" in props:
        return numbered(_opaque(props))
    if kind == "group":
        props = props | {"shapes": shapes_markup(deck, shape, numbered)}
    elif kind == "table":
        if not (content := _table(deck, shape)):
            return ""
        props = props | content
    elif deck.children(shape) or under(props, "txBody"):
        props = _with_text(deck, shape, props)
    required = {"nv/nvPr": ""} | ({"nv/kind": ""} if kind == "connector" else {})
    return numbered(fold(TAGS.get(kind, "p:graphicFrame"), required | props))


def _with_text(deck: Deck, holder: int, props: Props) -> Props:
    return {"txBody/bodyPr": "", **props, "txBody/p": paragraphs_markup(deck, holder)}


def _opaque(props: Props) -> str:
    """Every alternative in it gets the name and box."""
    names = {key.rpartition("@")[2]: value for key, value in under(props, "nv/cNvPr/@").items()}
    markup: str = props["_markup"]
    for branch in fragments.children(markup) if markup.startswith("<mc:") else [markup]:
        changed = _NAMES.sub(lambda tag: fragments.element("p:cNvPr", names)[:-2] + tag[1], branch, count=1)
        if "xfrm/off" in props and "xfrm/ext" in props:
            changed = _TRANSFORM.sub(lambda tag: tag[1] + props["xfrm/off"] + props["xfrm/ext"], changed, count=1)
        markup = markup.replace(branch, changed, 1)
    return markup


def _table(deck: Deck, table: int) -> Props:
    """Nothing for a table that has lost all its rows or columns."""
    columns, rows, ids = deck.children(table, "column"), deck.children(table, "row"), grid(deck, table)
    if not columns or not rows:
        return {}
    cells = [
        [
            _with_text(deck, cell, deck.props(cell)) if cell else {"txBody/bodyPr": "", "txBody/p": "<a:p/>"}
            for cell in row
        ]
        for row in ids
    ]
    for line in cells:
        _flags_to_spans(line, "@hMerge", "@gridSpan")
    for across in zip(*cells, strict=True):
        _flags_to_spans(list(across), "@vMerge", "@rowSpan")
    lines = ("".join(fold("a:tc", _without(cell, "column")) for cell in line) for line in cells)
    return {
        "graphic/data/tbl/tblGrid/gridCol": "".join(
            fold("a:gridCol", _without(deck.props(each), "key")) for each in columns
        ),
        "graphic/data/tbl/tr": "".join(
            fold("a:tr", deck.props(row) | {"tc": line}) for row, line in zip(rows, lines, strict=True)
        ),
    }


def _flags_to_spans(line: list[Props], flag: str, span: str) -> None:
    line[0].pop(flag, None)
    for index, cell in enumerate(line):
        if not is_set(cell.get(flag)) and (
            covered := list(takewhile(lambda each: is_set(each.get(flag)), line[index + 1 :]))
        ):
            cell[span] = str(len(covered) + 1)


def _without(props: Props, unwanted: str) -> Props:
    return {key: value for key, value in props.items() if key != unwanted}
