"""The text that a person typed, apart from what a program works out or pads it with on saving."""

import re
from collections import Counter

from redraft.core import richtext
from redraft.core.richtext import RichText
from redraft.core.tree import Node, Tree
from redraft.core.words import word_hunks
from redraft.units.doc import atoms, inline, markup, places

_COMPUTED = re.compile(
    r"\s*(PAGE|\w+PAGES|\w*REF|\w*DATE|TIME|SEQ|SYMBOL|FILENAME|NUM\w+|ADVANCE|EQ|LISTNUM|AUTONUM\w*)\b", re.IGNORECASE
).match
_PADDING = re.compile("[\u200b\ue000-\uf8ff]")


def computed_ranges(text: RichText) -> list[tuple[int, int]]:
    """Where the results of fields such as page numbers lie. Symbols count too: some programs save them as text."""
    found, fields, at = [], list[tuple[int, str]](), 0
    for span in text:
        edge, atom = atoms.field_edge(span), span.atom or ""
        if edge == "begin":
            fields.append((at, ""))
        elif edge == "end" and fields:
            start, code = fields.pop()
            found += [(start, at)] * bool(_COMPUTED(code))
        elif fields and atom:
            fields[-1] = fields[-1][0], fields[-1][1] + atoms.field_code(span)
        heads = [atom, *span.format.get(inline.WITHIN, [])]
        if any(_COMPUTED(markup.attribute(head, "instr") or "") for head in heads) or atom.startswith("<w:r><w:sym "):
            found.append((at, at + len(span.text)))
        at += len(span.text)
    return found


def as_typed(old: RichText, new: RichText) -> str:
    """The new text, with the old wherever only a computed result or padding differs."""
    before, after = richtext.plain(old), richtext.plain(new)
    ranges, new_ranges = computed_ranges(old), computed_ranges(new)
    results = {after[start:end] for start, end in new_ranges}
    for hunk in reversed(word_hunks(before, after)):
        start, end, new_start, new_end = hunk.trimmed(before, after)
        added = after[new_start:new_end]
        inside = [last - first for first, last in ranges if first <= start and end <= last]
        # Deleting a whole field is an edit. A symbol has no characters, and comes back as one.
        recomputed = added and inside and (any(added in result for result in results) or len(added) == 1 > min(inside))
        shortened = inside and end - start < max(inside) and any(a <= new_start <= new_end <= b for a, b in new_ranges)
        padded = _PADDING.search(added) and not _PADDING.sub("", added + before[start:end]).strip()
        kept = before[start:end] if recomputed or shortened or padded else added.replace("\u200b", "")
        after = after[:new_start] + kept + after[new_end:]
    return after


def line(paragraph: Node) -> str:
    """What was typed in it."""
    characters = list(paragraph.plain)
    for start, end in computed_ranges(paragraph.text or []):
        characters[start:end] = [""] * (end - start)
    return " ".join(_PADDING.sub("", "".join(characters)).split())


def lines(tree: Tree, id: int) -> set[str]:
    """What was typed in the paragraphs under a node, however it is arranged."""
    return {line(tree.node(paragraph)) for paragraph in places.paragraphs_under(tree, id)} - {""}


def strayed(base: Tree, id: int, file: Tree, file_id: int) -> bool:
    """Whether the fields of a paragraph and its text boxes are as many as they were, but shared out otherwise."""
    old, new = _field_counts(base, id), _field_counts(file, file_id)
    return old != new and sum(old) == sum(new)


def _field_counts(tree: Tree, id: int) -> list[int]:
    anchor = next((each for each in tree.ancestors(id) if tree.kind(each) == "paragraph"), id)
    return [len(computed_ranges(tree.node(each).text or [])) for each in places.paragraphs_under(tree, anchor)]


def objects(node: Node, with_breaks: bool = False) -> Counter[object]:
    """A paragraph's pictures and charts, which are only counted, and its notes."""
    names = (atoms.describe(span.atom) for span in node.text or [] if span.atom)
    counted = ("picture", "chart", "page break") if with_breaks else ("picture", "chart")
    return Counter([*(name for name in names if name in counted), *atoms.notes_in(node)])


def page_breaks(tree: Tree) -> int:
    return sum(atoms.marks_of(node).count('<w:br w:type="page"') for _, node in tree.load_all())
