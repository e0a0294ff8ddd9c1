"""New blocks and objects, built from a script's arguments."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from redraft.core import richtext
from redraft.core.errors import RedraftError
from redraft.core.richtext import Format, Span, checked_text
from redraft.core.tree import Node, Seed, Tree
from redraft.ooxml import fragments
from redraft.ooxml.images import Image
from redraft.units.doc import atoms, editing, formats, inline, markup, places, resources, tables
from redraft.units.doc.markup import tag
from redraft.units.doc.styles import style_id

_ADDRESS = re.compile(r"(https?|ftp)://\S+|(mailto|tel):\S+", re.IGNORECASE)
_NARROWEST_SHARE = 8
_WIDEST_SHARE = 40


def end_of(tree: Tree, parent: int) -> int:
    """The index after a container's content."""
    children = tree.children(parent)
    if tree.kind(parent) != "body":
        return len(children)
    return next(index for index in reversed(range(len(children))) if tree.kind(children[index]) == "section")


def add_block(tree: Tree, parent: int, block: Node | Seed, index: int) -> int:
    """Word joins tables that touch, so an empty paragraph goes between them."""
    id = tree.add(parent, block, index)
    for at in (index + 1, index - 1) if tree.kind(id) == "table" else ():
        if 0 <= at < len(siblings := tree.children(parent)) and tree.kind(siblings[at]) == "table":
            tree.add(parent, editing.paragraph(""), max(at, index))
    editing.close(tree, parent)
    return id


def table(
    tree: Tree, near: int, rows: list[list[str]], header: bool, style: str, widths: Sequence[object] | None
) -> Seed:
    """Without `widths` it fills the line, and columns with more text get more of it."""
    count = max(map(len, rows), default=0)
    if not 1 <= count <= tables.MOST_COLUMNS:
        message = f"A table needs a row, and from 1 to {tables.MOST_COLUMNS} columns."
        raise RedraftError("invalid-argument", message, 'Pass rows such as [["Region", "Sales"], ["East", 4]].')
    if widths is None:
        longest = (max(len(row[key].encode()) for row in rows if key < len(row)) for key in range(count))
        shares = [min(max(length, _NARROWEST_SHARE), _WIDEST_SHARE) + 4 for length in longest]
        widths = [tables.room_in(tree, near) * share / sum(shares) for share in shares]
    return tables.new_table(rows, column_widths(widths, count), style_id(tree, style, "table"), bool(header))


def column_widths(widths: Sequence[object], count: int) -> list[float]:
    if len(widths) != count:
        message = f"The table has {count} columns, but {len(widths)} widths were given."
        raise RedraftError("invalid-argument", message, "Give one for each column, in points.")
    return [formats.measure(width, "A width", 1) for width in widths]


def picture(
    tree: Tree, near: int, image: Image, size: tuple[float | None, float | None], description: str, strict: bool
) -> Span:
    """With no size it has its own, made smaller if the line is too short for that."""
    width, height = (None if side is None else formats.measure(side, "A picture's size", 1) for side in size)
    if width is None and height is None:
        width = min(image.width, tables.room_in(tree, near))
    return atoms.inline_picture(
        resources.image_link(tree, image), *image.sized(width, height), checked_text(description), strict
    )


def link_format(tree: Tree, target: str) -> tuple[str, Format]:
    """The start of a link's element, and the look of its text."""
    target = checked_text(target).strip()
    if target.startswith("#") and len(target) > 1:
        attributes = {"w:anchor": target[1:]}
    elif _ADDRESS.fullmatch(target := target.replace(" ", "%20")):
        attributes = {"r:id": resources.web_link(tree, target)}
    else:
        hint = "Start it with https://, http://, mailto: or tel:, or with # for a bookmark."
        raise RedraftError("invalid-argument", f"{target!r} is not an address to link to.", hint)
    head = markup.opening("w:hyperlink", {markup.ATTRIBUTES: attributes})
    return head, {"w:rStyle": tag("rStyle", style_id(tree, "Hyperlink", "character"))}


def unlinked(format: Format) -> Format:
    within = [head for head in format.get(inline.WITHIN, []) if not head.startswith("<w:hyperlink")]
    look = {"w:rStyle": None} if within != format.get(inline.WITHIN, []) else {}
    return richtext.updated(format, {inline.WITHIN: within or None, **look})


def footnote(tree: Tree, paragraph: int, offset: int, text: str) -> int:
    _require_body(tree, paragraph, "footnote")
    id, raised = (
        markup.token("footnote"),
        {"w:rStyle": tag("rStyle", style_id(tree, "footnote reference", "character"))},
    )
    spans = [inline.run_atom(tag("footnoteRef"), raised), Span(f" {checked_text(text)}")]
    note = _add_note(tree, "footnote", {"w:id": id}, [Node("paragraph", editing.styled(tree, "footnote text"), spans)])
    head, tail = richtext.cut(tree.node(paragraph).text or [], offset)
    tree.update(paragraph, text=[*head, inline.run_atom(tag("footnoteReference", id=id), raised), *tail])
    return note


def comment(tree: Tree, paragraph: int, start: int, end: int, text: str, author: str) -> int:
    _require_body(tree, paragraph, "comment")
    id, props = markup.token("comment"), editing.styled(tree, "annotation text")
    about = {"w:id": id, "w:author": checked_text(author) or "Redraft", "w:date": now()}
    note = _add_note(
        tree, "comment", about, [editing.paragraph(line, props) for line in checked_text(text).split("\n")]
    )
    head, middle, tail = richtext.cut_range(tree.node(paragraph).text or [], start, end)
    opening, closing = (inline.atom(tag(f"commentRange{edge}", id=id)) for edge in ("Start", "End"))
    tree.update(
        paragraph, text=[*head, opening, *middle, closing, inline.run_atom(tag("commentReference", id=id)), *tail]
    )
    return note


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def story_reference(noun: str, type: str, key: str) -> str:
    return fragments.element(f"w:{noun}Reference", {"w:type": type, "r:id": markup.token("story", key)})


def _add_note(tree: Tree, kind: str, attributes: dict[str, Any], paragraphs: list[Node]) -> int:
    seed = Seed(Node(kind, {markup.ATTRIBUTES: attributes}), [Seed(each) for each in paragraphs])
    return tree.add(places.story(tree, f"{kind}s"), seed)


def _require_body(tree: Tree, paragraph: int, what: str) -> None:
    kinds = [tree.kind(id) for id in tree.ancestors(paragraph)]
    if kinds[-1] != "body" or "textbox" in kinds:
        message = f"Word allows no {what} in {places.location(tree, paragraph)}."
        raise RedraftError("invalid-argument", message, "Put it on a paragraph of the body or of one of its tables.")
