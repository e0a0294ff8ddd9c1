"""Tables of contents: writing their entries, and marking those that edits have outdated."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from redraft.core.ids import digest, fresh_id
from redraft.core.richtext import Span
from redraft.core.tree import Node, Seed, Tree
from redraft.units.doc import atoms, editing, inline, markup, places, tables
from redraft.units.doc.markup import tag
from redraft.units.doc.styles import styles_of
lazy from redraft.units.doc.layout.book import pages_of

_OF_HEADINGS = re.compile(r"TOC\b(?!.*\\[acfb]\b)", re.IGNORECASE).match
_LEVELS = re.compile(r'\\o\s+"(\d)-(\d)"')
_START = re.compile(r'(<w:fldChar (?![^>]*w:dirty)[^>]*"begin")(?=(?:(?!<w:fldChar ).)*?<w:instrText[^>]*>\s*TOC\b)')
_BOOKMARK = re.compile(r'w:name="(_Toc\d+)"')
_EDGES = {"begin": 1, "end": -1}


class _Field(NamedTuple):
    """The paragraphs that a field covers, its code, and what those paragraphs hold before and after it."""

    paragraphs: list[int]
    instruction: str
    before: list[Span]
    after: list[Span]


def headings(tree: Tree) -> list[tuple[int, int]]:
    """(paragraph, level) for the body's headings that have text."""
    tree.load_all()
    styles, paragraphs = styles_of(tree), places.members(tree, places.story(tree, "body"), "paragraph")
    return [
        (id, level) for id in paragraphs if (level := styles.heading_level(tree, id)) and tree.peek(id).plain.strip()
    ]


def outline_digest(tree: Tree) -> str:
    """Changes with the headings, and with the number of paragraphs before any of them."""
    return digest([(tree.peek(id).plain, level, places.number(tree, id)) for id, level in headings(tree)])


def note_current(tree: Tree) -> None:
    """Records that the tables of contents, if there are any, agree with the headings."""
    if any(_fields(tree)):
        tree.set_props(places.story(tree, "body"), {"headings": outline_digest(tree)})


def lists_the_headings(tree: Tree) -> bool:
    """Whether each table of contents names every heading of its levels."""
    return all(
        " ".join(tree.peek(id).plain.split()) in entries
        for field in _fields(tree)
        for entries in [" ".join(" ".join(map(tree.plain, field.paragraphs)).split())]
        for id, _ in _listed(tree, field)
    )


def is_outdated(tree: Tree) -> bool:
    recorded = tree.peek(places.story(tree, "body")).props.get("headings")
    return recorded is not None and recorded != outline_digest(tree) and any(_fields(tree))


def marked(seeds: Sequence[Seed]) -> list[Seed]:
    """Blocks whose tables of contents ask Word to update them."""
    found = []
    for node, children in seeds:
        if node.kind == "paragraph" and "TOC" in (text := atoms.markup_of(node)):
            node = replace(node, raw=_START.sub(r'\1 w:dirty="true"', text))
        found.append(Seed(node, marked(children) if node.kind == "control" else children))
    return found


def insert(tree: Tree, paragraph: int, levels: int) -> None:
    tree.update(paragraph, text=inline.field(f'TOC \\o "1-{levels}" \\h \\z \\u', ""))
    refresh(tree)


def refresh(tree: Tree) -> int:
    """The entries go in first, because they move the headings to other pages."""
    pages: dict[int, int] = {}
    for final in (False, True):
        for field in (fields := list(_fields(tree))):
            _write_entries(tree, field, pages)
        if fields and not final:
            pages = pages_of(tree.snapshot(), [id for id, _ in headings(tree)])
    note_current(tree)
    return len(fields)


def _fields(tree: Tree) -> Iterator[_Field]:
    tree.load_all()
    paragraphs = places.members(tree, places.story(tree, "body"), "paragraph")
    for index, id in enumerate(paragraphs):
        node = tree.peek(id)
        if node.raw is not None and "TOC" not in node.raw:
            continue
        spans = tree.node(id).text or []
        for at in (at for at, span in enumerate(spans) if atoms.field_edge(span) == "begin"):
            code = ""
            for span in spans[at + 1 :]:
                if atoms.field_edge(span):
                    break
                code += atoms.field_code(span)
            if _OF_HEADINGS(code.strip()) and (end := _field_end(tree, paragraphs[index:], at)):
                yield _Field(paragraphs[index : index + end[0] + 1], code.strip(), spans[:at], end[1])


def _field_end(tree: Tree, paragraphs: list[int], start: int) -> tuple[int, list[Span]] | None:
    depth = 0
    for count, id in enumerate(paragraphs):
        spans = tree.node(id).text or []
        for at in range(0 if count else start, len(spans)):
            if not (depth := depth + _EDGES.get(atoms.field_edge(spans[at]) or "", 0)):
                return count, spans[at + 1 :]
    return None


def _listed(tree: Tree, field: _Field) -> list[tuple[int, int]]:
    first, last = map(int, found.groups()) if (found := _LEVELS.search(field.instruction)) else (1, 9)
    return [(id, level) for id, level in headings(tree) if first <= level <= last and id not in field.paragraphs]


def _write_entries(tree: Tree, field: _Field, pages: dict[int, int]) -> None:
    listed, old = _listed(tree, field), list(field.paragraphs)
    # Word often ends the field in a paragraph of its own.
    closing = old.pop() if len(old) > 1 and not tree.peek(old[-1]).plain.strip() else None
    stop = tag("tabs", None, tag("tab", "right", leader="dot", pos=markup.twips(tables.room_in(tree, old[0]))))
    entries = [
        Node("paragraph", editing.styled(tree, f"toc {level}") | {"w:tabs": stop}, _entry(tree, id, pages.get(id, 1)))
        for id, level in listed
    ] or [editing.paragraph("No headings yet.")]
    texts = [list(entry.text or []) for entry in entries]
    texts[0][:0] = [*field.before, *inline.field_start(field.instruction)]
    texts[-1] += [] if closing else [inline.field_end(), *field.after]
    section = tree.node(old[-1]).props.get(inline.SECTION)
    while len(old) < len(entries):
        old.append(tree.add(tree.parent(old[-1]), entries[len(old)], tree.index(old[-1]) + 1))
    for id, entry, text in zip(old, entries, texts, strict=False):
        kept = editing.props_like(tree.node(id))
        tree.update(id, props=kept if kept.get("w:pStyle") == entry.props.get("w:pStyle") else entry.props, text=text)
    tree.set_props(old[len(entries) - 1], {inline.SECTION: section})
    for id in old[len(entries) :]:
        tree.delete(id)


def _entry(tree: Tree, heading: int, page: int) -> list[Span]:
    if found := _BOOKMARK.search(atoms.markup_of(tree.peek(heading))):
        name = found[1]
    else:
        name = f"_Toc{fresh_id() % 10**9:09}"
        tree.update(heading, text=atoms.bookmarked(tree.node(heading).text or [], name))
    link = {inline.WITHIN: [f'<w:hyperlink w:anchor="{name}">']}
    title = " ".join(tree.peek(heading).plain.split())
    return [Span(f"{title}\t", link), *inline.field(f"PAGEREF {name} \\h", str(page), link)]
