"""Sections: page setup, and which header and footer each has.

A section's properties are those of the body's `section` node, or the `w:sectPr` of the paragraph that ends it.
"""

from typing import Any, NamedTuple

from redraft.core.richtext import updated
from redraft.core.tree import ROOT, Node, Tree
from redraft.core.tree_delta import reading_order
from redraft.ooxml import fragments
from redraft.units.doc import markup, places
from redraft.units.doc.inline import SECTION
from redraft.units.doc.markup import points
from redraft.units.doc.styles import package_of


class Page(NamedTuple):
    """In points. `column` is the width that text has."""

    width: float
    height: float
    top: float
    right: float
    bottom: float
    left: float
    column: float


def ends_section(node: Node) -> bool:
    return node.kind == "section" or SECTION in node.props or "<w:sectPr" in (node.raw or "")


def holders(tree: Tree) -> list[int]:
    """The node that ends each section. Do not change the list."""
    if tree.memo.get("holders", (None,))[0] != tree.writes:
        tree.load_all()
        body = places.story(tree, "body")
        paragraphs = [id for id in places.members(tree, body, "paragraph") if ends_section(tree.peek(id))]
        ends = [id for id in paragraphs if SECTION in tree.node(id).props] + tree.children(body, "section")[-1:]
        tree.memo["holders"] = tree.writes, ends
    found: list[int] = tree.memo["holders"][1]
    return found


def holder_for(tree: Tree, id: int) -> int:
    """The section that a node of the body lies in; the last one for any other node."""
    *earlier, last = holders(tree)
    if not earlier or id in tree.children(ROOT) or tree.kind(places.story_of(tree, id)) != "body":
        return last
    at = reading_order(tree, id)
    return next((holder for holder in earlier if reading_order(tree, holder) >= at), last)


def settings(tree: Tree, holder: int) -> dict[str, Any]:
    node = tree.node(holder)
    props: dict[str, Any] = node.props if node.kind == "section" else node.props.get(SECTION, {})
    return props


def change(tree: Tree, holder: int, changes: dict[str, Any]) -> None:
    inside = tree.kind(holder) != "section"
    tree.set_props(holder, {SECTION: updated(settings(tree, holder), changes)} if inside else changes)


def page_of(props: dict[str, Any]) -> Page:
    size, margins, columns = props.get("w:pgSz"), props.get("w:pgMar"), props.get("w:cols")
    width, height = points(size, "w", 612), points(size, "h", 792)
    top, right, bottom, left = (points(margins, side, 72) for side in ("top", "right", "bottom", "left"))
    count = max(1, markup.integer(columns, "num", 1))
    text = width - left - right - points(margins, "gutter") - (count - 1) * points(columns, "space", 36)
    return Page(width, height, top, right, bottom, left, text / count)


def story_at(tree: Tree, holder: int, key: str) -> int | None:
    """The header or footer for a key such as `header default`. A section with none has that of the one before."""
    ids = holders(tree)
    earlier = ids[: ids.index(holder) + 1] if holder in ids else []
    reference = next((found for id in reversed(earlier) if (found := settings(tree, id).get(key))), None)
    return story_for_link(tree, fragments.attributes(reference).get("r:id", ""))


def references(tree: Tree) -> dict[tuple[int, str], int]:
    """(section, key such as `header default`) -> story."""
    pairs = (
        (holder, key, each) for holder in holders(tree) for key, each in settings(tree, holder).items() if " " in key
    )
    found = {
        (holder, key): story_for_link(tree, fragments.attributes(each).get("r:id", "")) for holder, key, each in pairs
    }
    return {place: story for place, story in found.items() if story}


def story_for_link(tree: Tree, link: str) -> int | None:
    stories = {id: tree.peek(id).props for id in tree.children(ROOT, "header", "footer")}
    if found := markup.TOKEN.fullmatch(link):
        return next((id for id, props in stories.items() if props.get("key") == found[2]), None)
    package = package_of(tree)
    parts = [each.target for each in package.relationships(package.main_part) if each.id == link]
    return next((id for id, props in stories.items() if props.get("part") in parts), None)


def describe(props: dict[str, Any]) -> dict[str, Any]:
    page = page_of(props)
    return {
        "width": round(page.width, 2),
        "height": round(page.height, 2),
        "orientation": "landscape" if page.width > page.height else "portrait",
        "margins": [round(side, 2) for side in (page.top, page.right, page.bottom, page.left)],
        "text_width": round(page.column, 2),
    }
