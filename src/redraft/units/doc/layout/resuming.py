"""What lets the engine take up a document in the middle: a page to throw away, on which the counts catch up."""

from typing import Any, NamedTuple

from redraft.core.richtext import Span
from redraft.core.tree import Node, Tree
from redraft.units.doc import atoms, editing, markup, places, sections
from redraft.units.doc.layout.corrections import THIN
from redraft.units.doc.markup import tag, with_attributes
from redraft.units.doc.styles import styles_of

_PAGE_OR_MORE = 31_680


class Opening(NamedTuple):
    """Paragraphs that fill one page, the number of that page, and that of the next footnote."""

    paragraphs: list[Node]
    page: int
    footnote: int

    def counted(self, section: dict[str, Any], first: bool) -> dict[str, Any]:
        notes = markup.properties_of(section.get("w:footnotePr")) | {"w:numStart": tag("numStart", self.footnote)}
        pages = with_attributes(section.get("w:pgNumType"), "pgNumType", start=self.page)
        changes = {"w:footnotePr": tag("footnotePr", None, "".join(notes.values()))}
        return section | changes | ({"w:pgNumType": pages} if first else {})


def is_possible(tree: Tree) -> bool:
    """Endnotes all go at the end, and footnotes with a count of their own are more than a start can tell."""
    counts = (sections.settings(tree, holder).get("w:footnotePr", "") for holder in sections.holders(tree))
    own_count = any("<w:numRestart" in count or "<w:numStart" in count for count in counts)
    return not own_count and not tree.children(places.story(tree, "endnotes"), "endnote")


def has_facing_pages(tree: Tree) -> bool:
    settings = [sections.settings(tree, holder) for holder in sections.holders(tree)]
    breaks = {markup.attribute(each.get("w:type")) for each in settings}
    return bool(breaks & {"oddPage", "evenPage"}) or any(key.endswith(" even") for each in settings for key in each)


def opening(tree: Tree, blocks: list[int], first: int, end: int, printed: int) -> Opening:
    """For the blocks from `first` up to `end`, which begin the page that is numbered `printed`."""
    history = _history(tree, blocks)
    styles = styles_of(tree)
    used = {styles.definition(tree, id) for index, id, _ in history.items if first <= index < end}
    counted: list[tuple[str, int]] = []
    for index, id, level in history.items:
        if index < first and styles.definition(tree, id) in used:
            # An item starts the count of the levels below it again.
            while counted and counted[-1][0] == id and counted[-1][1] > level:
                counted.pop()
            counted.append((id, level))
    paragraphs = [_thin({"w:numPr": editing.numbering(id, level)}) for id, level in counted]
    previous = tree.node(blocks[first - 1])
    breaks = previous.kind == "paragraph" and 'w:type="page"' in atoms.marks_of(previous)
    paragraphs.append(_thin({}, [atoms.PAGE_BREAK]) if breaks else _thin({}, after=_PAGE_OR_MORE))
    return Opening(paragraphs, printed - 1, 1 + sum(index < first for index in history.footnotes))


class _History(NamedTuple):
    """(block index, list, level) for each numbered paragraph, and the block index of each footnote's mark."""

    items: list[tuple[int, str, int]]
    footnotes: list[int]


def _history(tree: Tree, blocks: list[int]) -> _History:
    if "history" not in tree.memo:
        styles, history = styles_of(tree), _History([], [])
        for index, block in enumerate(blocks):
            for id in places.paragraphs_under(tree, block):
                if (listed := styles.list_at(tree, id)) and listed[2] == "number":
                    history.items.append((index, *listed[:2]))
                history.footnotes.extend(index for kind, _ in atoms.notes_in(tree.peek(id)) if kind == "footnote")
        tree.memo["history"] = history
    found: _History = tree.memo["history"]
    return found


def _thin(props: dict[str, Any], text: list[Span] | None = None, after: int = 0) -> Node:
    return Node(
        "paragraph", props | {"w:spacing": with_attributes(THIN["w:spacing"], "spacing", after=after)}, text or []
    )
