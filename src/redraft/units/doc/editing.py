"""Edits to paragraphs that keep the document around them whole."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from redraft.core import richtext
from redraft.core.errors import RedraftError
from redraft.core.richtext import Format, RichText, Span, updated
from redraft.core.tree import Node, Tree
from redraft.ooxml import fragments
from redraft.units.doc import atoms, fields, inline, markup, places, resources, sections, tidying
from redraft.units.doc.markup import tag
from redraft.units.doc.styles import style_id, styles_of

_NOT_COPIED = (markup.ATTRIBUTES, inline.SECTION, "w:pPrChange", "w:pageBreakBefore", "w:framePr")
_TRACKING = ("w:ins", "w:del", "w:moveFrom", "w:moveTo", "w:rPrChange")
_PLACEHOLDER = re.compile("<w:showingPlcHdr(?: [^>]*)?/>")
_BULLETS = "•◦▪"
_NUMBERS = ("decimal", "lowerLetter", "lowerRoman")


def rewrite(tree: Tree, id: int, text: RichText) -> None:
    """Changes a paragraph's text. A content control that is typed in stops being a prompt."""
    old = tree.node(id).text or []
    # An empty paragraph has its format on its mark, or on an empty content control.
    if not text or richtext.plain(old):
        new = list(text)
    else:
        format = mark_format(tree.node(id).props) | next((span.format for span in old if span.atom == ""), {})
        spans = [span for span in text if not span.text]
        at = next((index + 1 for index, span in enumerate(spans) if span.atom == ""), None)
        typed = [Span(span.text, format | span.format) if span.text else span for span in text]
        new = typed if at is None else [*spans[:at], *(span for span in typed if span.text), *spans[at:]]
    if new == old:
        return
    prompts = {head for span in new for head in span.format.get(inline.WITHIN, []) if _PLACEHOLDER.search(head)}
    for head in prompts:
        if _text_within(old, head) != _text_within(new, head):
            new = [_filled(span, head) for span in new]
    for control in tree.ancestors(id):
        if tree.kind(control) == "control" and _PLACEHOLDER.search(head := tree.node(control).props["markup"]):
            tree.set_props(control, {"markup": _PLACEHOLDER.sub("", head)})
            new = [_filled(span, None) for span in new]
    tree.update(id, text=new)


def set_text(tree: Tree, id: int, text: str) -> None:
    _retype(tree, id, richtext.set_text(tree.node(id).text or [], text, inline.inherit))


def _retype(tree: Tree, id: int, text: RichText) -> None:
    rewrite(tree, id, fields.without_overwritten(tree.node(id).text or [], text))


def replace(tree: Tree, paragraphs: Iterable[int], old: str, new: str) -> int:
    old, new = richtext.checked_text(old), richtext.checked_text(new)
    total = 0
    for id in paragraphs:
        if old in tree.peek(id).plain:
            text, count = richtext.replace(tree.node(id).text or [], old, new, inline.inherit)
            _retype(tree, id, text)
            total += count
    return total


def mark_format(props: dict[str, Any]) -> Format:
    return updated(markup.properties_of(props.get("w:rPr")), dict.fromkeys(_TRACKING))


def usual_format(node: Node) -> Format:
    """The format of most of a paragraph's text, apart from links and the like."""
    spans = [span for span in node.text or [] if span.text]
    if not spans:
        return mark_format(node.props)
    format = max(spans, key=lambda span: (inline.WITHIN not in span.format, len(span.text))).format
    return updated(inline.inherit(None, format, None), {inline.WITHIN: None})


def props_like(node: Node) -> dict[str, Any]:
    """For a new paragraph that is to look like this one."""
    return updated(node.props, dict.fromkeys(_NOT_COPIED) | with_mark(mark_format(node.props)))


def with_mark(format: Format) -> dict[str, Any]:
    """The change of properties that gives a paragraph's mark a format."""
    return {"w:rPr": markup.properties("w:rPr", format) or None}


def styled(tree: Tree, style: str | None) -> dict[str, Any]:
    id = None if style is None else style_id(tree, style, "paragraph")
    return {} if id in (None, styles_of(tree).normal) else {"w:pStyle": tag("pStyle", id)}


def paragraph(text: str, props: dict[str, Any] | None = None, format: Format | None = None) -> Node:
    return Node("paragraph", props or {}, richtext.tidy([Span(richtext.checked_text(text), format or {})]))


def paragraph_like(tree: Tree, model: int, text: str, following: bool) -> Node:
    """As on pressing Enter: a list goes on, and a heading is followed by body text."""
    node, styles = tree.node(model), styles_of(tree)
    style = styles.by_id.get(markup.attribute(node.props.get("w:pStyle")) or "")
    successor = markup.attribute(style.child("next")) if style else None
    if style and successor not in (None, style.id) and following:
        return paragraph(text, {} if successor == styles.normal else {"w:pStyle": tag("pStyle", successor)})
    if styles.heading_level(tree, model):
        return paragraph(text)
    return paragraph(text, props_like(node), usual_format(node))


def split(tree: Tree, id: int, offset: int) -> int:
    """A section break and the text boxes of the second half go with it."""
    node = tree.node(id)
    at_end = offset == len(node.plain)
    second = tree.split(id, offset)
    props = paragraph_like(tree, id, "", following=True).props if at_end else props_like(node)
    tree.update(second, props=updated(props, {inline.SECTION: node.props.get(inline.SECTION)}))
    tree.set_props(id, {inline.SECTION: None})
    for box in _unshown_boxes(tree, id):
        tree.move(box, second)
    return second


def drop_unshown_boxes(tree: Tree, id: int) -> None:
    for box in _unshown_boxes(tree, id):
        tree.delete(box)


def move(tree: Tree, id: int, other: int, after: bool) -> None:
    if places.story_of(tree, id) != places.story_of(tree, other):
        message = "Content cannot move between the body, a header, a footer and a note."
        raise RedraftError("invalid-argument", message, "Add it there, and delete it here.")
    if id != other:
        source, parent = tree.parent(id), tree.parent(other)
        tree.move(id, parent, [each for each in tree.children(parent) if each != id].index(other) + after)
        close(tree, source)
        close(tree, parent)


def close(tree: Tree, parent: int) -> None:
    """Word wants a cell, a header or a note to end with a paragraph."""
    last = next((kind for id in reversed(tree.children(parent)) if (kind := tree.kind(id)) != "other"), None)
    if last is None or (last == "table" and tree.kind(parent) != "control"):
        tree.add(parent, paragraph(""))


def delete(tree: Tree, ids: list[int]) -> None:
    """Deletes neighbouring blocks with their notes. A field or range that reaches beyond them keeps both its ends."""
    paragraphs = [each for id in ids for each in tree.walk(id) if tree.kind(each) == "paragraph"]
    notes = {note for id in paragraphs for note in atoms.notes_in(tree.peek(id))}
    spans = (span for id in paragraphs for span in tree.node(id).text or [])
    loose = [span for span in atoms.unpaired(spans) if not belongs_to(span, notes)]
    if loose:
        others = places.paragraphs_under(tree, places.story_of(tree, ids[0]))
        before, after = others[: others.index(paragraphs[0])], others[others.index(paragraphs[-1]) + 1 :]
        closers = [span for span in loose if span.closes] if before and after else loose * bool(before)
        if closers:
            tree.update(before[-1], text=[*(tree.node(before[-1]).text or []), *closers])
        if (openers := [span for span in loose if span not in closers]) and after:
            tree.update(after[0], text=[*openers, *(tree.node(after[0]).text or [])])
    with dropping_unused_margins(tree, paragraphs):
        for id in ids:
            tree.delete(id)
    for kind in {kind for kind, _ in notes}:
        for note in tree.children(places.story(tree, f"{kind}s"), kind):
            if (kind, atoms.note_id(tree, note)) in notes:
                tree.delete(note)


@contextmanager
def dropping_unused_margins(tree: Tree, paragraphs: list[int]) -> Iterator[None]:
    """The headers and footers of a section whose break goes with these paragraphs go too."""
    ending = any(sections.ends_section(tree.peek(id)) for id in paragraphs)
    before = set(sections.references(tree).values()) if ending else set()
    yield
    for story in before.difference(sections.references(tree).values()) if before else ():
        tree.delete(story)


def delete_note(tree: Tree, note: int) -> None:
    """With its marks in the text."""
    key = {(tree.kind(note), atoms.note_id(tree, note))}
    for id, node in tree.load_all():
        if node.kind == "paragraph" and f"<w:{tree.kind(note)}R" in atoms.marks_of(node):
            tree.update(id, text=[span for span in tree.node(id).text or [] if not belongs_to(span, key)])
    tree.delete(note)


def new_list(tree: Tree, kind: str) -> str:
    """The token of a list that starts at 1."""
    levels = [tag("multiLevelType", "hybridMultilevel")]
    for level in range(9):
        format, text = ("bullet", _BULLETS[level % 3]) if kind == "bullet" else (_NUMBERS[level % 3], f"%{level + 1}.")
        indent = tag("pPr", None, tag("ind", left=720 + 360 * level, hanging=360))
        content = tag("start", 1) + tag("numFmt", format) + tag("lvlText", text) + tag("lvlJc", "left") + indent
        levels.append(tag("lvl", None, content, ilvl=level))
    token = markup.token("list")
    tree.editor.put(resources.LISTS, token[6:-1], "".join(levels))
    return token


def numbering(list_id: str, level: int) -> str:
    return tag("numPr", None, tag("ilvl", level) + tag("numId", list_id))


def _unshown_boxes(tree: Tree, id: int) -> list[int]:
    text = atoms.marks_of(tree.peek(id))
    return [box for box in tree.children(id) if markup.token("box", tree.node(box).props["key"]) not in text]


def belongs_to(span: Span, notes: set[tuple[str, str]]) -> bool:
    atom = span.atom or ""
    found = tidying.REFERENCE.fullmatch(fragments.inner(atom) if atom.startswith("<w:r>") else atom)
    return bool(found and (found[1], found[2]) in notes)


def _text_within(text: RichText, head: str) -> str:
    return "".join(span.text for span in text if head in span.format.get(inline.WITHIN, []))


def _filled(span: Span, head: str | None) -> Span:
    within = span.format.get(inline.WITHIN, [])
    if head is not None and head not in within:
        return span
    changes: Format = {inline.WITHIN: [_PLACEHOLDER.sub("", each) if each == head else each for each in within] or None}
    if markup.attribute(span.format.get("w:rStyle")) == "PlaceholderText":
        changes["w:rStyle"] = None
    return Span(span.text, updated(span.format, changes), span.atom, span.closes)
