"""Rules of Word's that the engine lacks, worked into the copy that it is given."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from redraft.core.richtext import updated
from redraft.core.tree import Tree
from redraft.ooxml import fragments
from redraft.units.doc import atoms, markup, places, sections
from redraft.units.doc.markup import attribute, is_on, points, tag, twips, with_attributes
from redraft.units.doc.styles import Styles, styles_of

INVISIBLE = "FEFDFC"
"""The colour of a border that must hide a style's. The painter leaves it out."""

THIN = {"w:spacing": tag("spacing", before=0, after=0, line=1, lineRule="exact")}

_SMALL_SHIFT = 36
_AUTOMATIC_SPACE = 280
_LINE = 1.17
_NO_BORDER = re.compile(r'<w:(top|left|bottom|right|insideH|insideV) [^>]*?w:val="(?:none|nil)"[^>]*/>')
_BULLETS = {0xF0B7: "•", 0xF0A7: "▪", 0xF0D8: "➢", 0xF0FC: "✓", 0xF076: "❖", 0xF0A8: "□", 0xF06E: "■", 0xF02D: "–"}
_SYMBOL_BULLET = re.compile('(?<=<w:lvlText w:val=")[\uf000-\uf0ff]')
_SYMBOL_FONT = re.compile(r'<w:rFonts [^>]*"(?:Symbol|Wingdings[^"]*)"[^>]*/>')


def paragraph(styles: Styles, props: Mapping[str, Any], like_previous: bool, like_next: bool) -> dict[str, Any]:
    """Automatic and contextual spacing, and the alignment of a frame."""
    layout, spacing = styles.layout(props), {}
    for side, alike in ("before", like_previous), ("after", like_next):
        if alike and is_on(layout.get("w:contextualSpacing")):
            spacing[side] = 0
        elif attribute(layout.get("w:spacing"), f"{side}Autospacing") in ("1", "true", "on"):
            spacing[side] = 0 if alike and "w:numPr" in layout else _AUTOMATIC_SPACE
    changes = {"w:spacing": with_attributes(props.get("w:spacing"), "spacing", **spacing)} if spacing else {}
    if (side_of_frame := attribute(layout.get("w:framePr"), "xAlign")) in ("center", "right"):
        changes["w:jc"] = tag("jc", side_of_frame)
    return updated(props, changes)


def table(head: str) -> str:
    borders = fragments.find(head, "w:tblBorders") or ""
    return head.replace(borders, _NO_BORDER.sub(rf'<w:\1 w:val="single" w:sz="2" w:color="{INVISIBLE}"/>', borders))


def sections_of(tree: Tree, holders: list[int]) -> dict[int, dict[str, Any]]:
    """The engine starts a page at any change of margins, where Word goes on if the break is continuous."""
    found = {holder: _section(tree, holder) for holder in holders}
    for before, props in pairwise(found.values()):
        old, new = sections.page_of(before), sections.page_of(props)
        near = max(abs(old.left - new.left), abs(old.right - new.right), abs(old.width - new.width)) < _SMALL_SHIFT
        if attribute(props.get("w:type")) == "continuous" and near:
            keys = ["w:pgSz", "w:pgMar", *["w:cols"] * (abs(old.column - new.column) < 2 * _SMALL_SHIFT)]
            props.update({key: before[key] for key in keys if key in before})
    return found


def _section(tree: Tree, holder: int) -> dict[str, Any]:
    """A header or footer that is taller than its margin pushes the text away, unless the margin is negative."""
    props = updated(sections.settings(tree, holder), {markup.ATTRIBUTES: None, "w:sectPrChange": None})
    earlier = sections.holders(tree)[: sections.holders(tree).index(holder)]
    # A stretch may start after the section from which this one has its headers.
    props = {key: each for id in earlier for key, each in sections.settings(tree, id).items() if " " in key} | props
    if (margins := props.get("w:pgMar")) is None:
        return props
    sides = {}
    for side, noun in ("top", "header"), ("bottom", "footer"):
        own = points(margins, side, 72)
        story = sections.story_at(tree, holder, f"{noun} default") if own >= 0 else None
        needed = points(margins, noun, 36) + _height(tree, story) if story else 0
        sides[side] = twips(max(abs(own), min(needed, sections.page_of(props).height / 3)))
    return props | {"w:pgMar": with_attributes(margins, "pgMar", **sides)}


def numbering(text: str, styles: Styles) -> str:
    """Bullets from symbol fonts become characters that our fonts have, and numbers take the font of the text."""
    font = styles.font({}, {}).get("w:rFonts", "")
    text = _SYMBOL_FONT.sub(font, _SYMBOL_BULLET.sub(lambda found: _BULLETS.get(ord(found[0]), "•"), text))
    return re.sub("(?<!</w:rPr>)</w:lvl>", lambda _: f"<w:rPr>{font}</w:rPr></w:lvl>", text)


def _height(tree: Tree, id: int) -> float:
    """About how tall some blocks are, if no line wraps."""
    kind = tree.kind(id)
    if kind != "paragraph":
        heights = [_height(tree, child) for child in places.blocks(tree, id)]
        return max(heights, default=0) if kind == "row" else sum(heights)
    node, styles = tree.node(id), styles_of(tree)
    layout = styles.layout(node.props)
    formats = [span.format for span in node.text or [] if span.text] or [{}]
    line = _LINE * max(points(styles.font(node.props, each).get("w:sz"), "val", 10, per_point=2) for each in formats)
    pictures = (atoms.drawing_size(span.atom) for span in node.text or [] if span.atom and "<wp:inline" in span.atom)
    tallest = max([line * (node.plain.count("\n") + 1), *(size[1] for size in pictures if size)])
    return 0 if "w:framePr" in layout else tallest + points(layout.get("w:spacing"), "before")
