"""The stories of the copy that the engine lays out, with Word's rules that the engine lacks worked in."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

from msgspec.structs import replace

from redraft.core.tree import ROOT, Node, Seed, Tree
from redraft.units.doc import atoms, blocks, markup, places, sections, tables
from redraft.units.doc.inline import SECTION
from redraft.units.doc.layout import corrections
from redraft.units.doc.layout.resuming import Opening
from redraft.units.doc.layout.simplify import Asset, Simple, simplify
from redraft.units.doc.markup import tag, twips
from redraft.units.doc.styles import Styles, styles_of

_NOTE_STORIES = ("footnotes", "endnotes")
_ABOUT_A_PAGE = 2_500


class Builder:
    """`assets` maps each marker's relationship id to what it stands for, and the part whose link that is."""

    def __init__(self, tree: Tree, total_pages: int | None) -> None:
        self._tree, self._total_pages = tree, total_pages
        self._part: str | None = None
        self._notes: set[tuple[str, str]] = set()
        self._sections: dict[int, dict[str, Any]] = {}
        self.assets: dict[str, tuple[Asset, str | None]] = {}

    def stories(self, body: list[int], opening: Opening | None) -> list[Seed]:
        """`body` is a stretch of the body's blocks."""
        tree, found = self._tree, []
        for id in (id for id in tree.children(ROOT) if tree.kind(id) != "comments"):
            node = tree.peek(id)
            self._part = node.props.get("part")
            seeds = self._body(body, opening) if node.kind == "body" else self._seeds(self._shown(id))
            found.append(Seed(replace(node, props=node.props | {"digest": "", "headings": ""}), list(seeds)))
        return found

    def _body(self, ids: list[int], opening: Opening | None) -> Iterator[Seed]:
        tree = self._tree
        every = sections.holders(tree)
        first, last = (every.index(sections.holder_for(tree, id)) for id in (ids[0], ids[-1]))
        holders = every[first : last + 1]
        self._sections = corrections.sections_of(tree, holders)
        if opening:
            self._sections = {id: opening.counted(each, id == holders[0]) for id, each in self._sections.items()}
            yield from map(Seed, opening.paragraphs)
        ends = [ids.index(holder) if holder in ids else len(ids) for holder in holders]
        for number, (holder, before, end) in enumerate(zip(holders, [-1, *ends], ends, strict=False)):
            own = ids[before + 1 : end + 1]
            if number and holder in ids and self._is_short_in_columns(holder, own):
                yield self._as_columns(holder, own[:-1] if tree.kind(holder) == "section" else own)
                self._sections[holder] |= {"w:cols": self._sections[holders[number - 1]].get("w:cols", tag("cols"))}
                own = []
            yield from self._seeds([id for id in own if tree.kind(id) != "section"], holder != holders[-1])
            if holder == holders[-1]:
                yield Seed(Node("section", self._sections[holder]))
            elif not own:
                yield Seed(Node("paragraph", {SECTION: self._sections[holder], **corrections.THIN}, []))

    def _is_short_in_columns(self, holder: int, ids: list[int]) -> bool:
        props = self._sections[holder]
        shares_page = (
            markup.attribute(props.get("w:type")) == "continuous" and markup.integer(props.get("w:cols"), "num") > 1
        )
        return shares_page and sum(map(self._length, ids)) < _ABOUT_A_PAGE

    def _as_columns(self, holder: int, ids: list[int]) -> Seed:
        """The engine starts a page wherever the number of columns changes, so a table stands in for them."""
        count = max(1, min(markup.integer(self._sections[holder].get("w:cols"), "num"), tables.MOST_COLUMNS, len(ids)))
        page, lengths = sections.page_of(self._sections[holder]), [0, *accumulate(map(self._length, ids))]
        columns: list[list[int]] = [[] for _ in range(count)]
        for id, start, end in zip(ids, lengths, lengths[1:], strict=False):
            columns[min(count - 1, (start + end) * count // max(1, 2 * lengths[-1]))].append(id)
        width = tag("gridCol", w=twips((page.width - page.left - page.right) / count))
        cells = [Seed(Node("cell"), list(self._seeds(column))) for column in columns]
        grid = [Seed(Node("column", {"width": width}))] * count
        return Seed(Node("table", {"w:tblLayout": tag("tblLayout", type="fixed")}), [*grid, Seed(Node("row"), cells)])

    def _length(self, id: int) -> int:
        return sum(len(self._tree.peek(each).plain) + 20 for each in places.paragraphs_under(self._tree, id))

    def _shown(self, parent: int) -> list[int]:
        tree, kind = self._tree, self._tree.kind(parent)
        if kind == "textbox":
            # The engine misplaces a table in a text box.
            return [id for id in places.paragraphs_under(tree, parent) if tree.children(id) == []]
        ids = places.blocks(tree, parent)
        if kind in _NOTE_STORIES:
            return [id for id in ids if tree.kind(id) == "other" or (kind[:-1], atoms.note_id(tree, id)) in self._notes]
        return [id for id in ids if tree.kind(id) != "other"]

    def _seeds(self, ids: Sequence[int], with_breaks: bool = False) -> Iterator[Seed]:
        tree = self._tree
        styles = [None, *(self._style(id) for id in ids), None]
        for index, id in enumerate(ids, 1):
            node = tree.peek(id)
            if node.kind == "table":
                yield from self._table(id)
                continue
            if node.kind == "paragraph":
                alike = styles[index - 1] == styles[index], styles[index + 1] == styles[index]
                node = self._paragraph(id, alike, self._sections.get(id) if with_breaks else None)
            yield Seed(node, list(self._seeds(self._shown(id))))

    def _table(self, id: int) -> Iterator[Seed]:
        """The engine cannot break a row that holds a table, so the content of a long one runs on outside it."""
        tree, node = self._tree, self._tree.peek(id)
        node = replace(node, raw=corrections.table(node.raw)) if node.raw else node
        grid, rows = list(self._seeds(tree.children(id, "column"))), list[int]()
        for row in places.members(tree, id, "row"):
            cells = places.members(tree, row, "cell")
            if any(places.members(tree, cell, "table") for cell in cells) and self._length(row) > _ABOUT_A_PAGE:
                yield Seed(node, [*grid, *self._seeds(rows)])
                yield from (seed for cell in cells for seed in self._seeds(self._shown(cell)))
                rows = []
            else:
                rows.append(row)
        yield Seed(node, [*grid, *self._seeds(rows)])

    def _style(self, id: int) -> str | None:
        return styles_of(self._tree).style_of(self._tree, id) if self._tree.kind(id) == "paragraph" else None

    def _paragraph(self, id: int, alike: tuple[bool, bool], section: dict[str, Any] | None) -> Node:
        tree, node = self._tree, self._tree.peek(id)
        if node.raw is not None and not sections.ends_section(node) and "NUMPAGES" not in node.raw:
            simple = _simplify_raw(styles_of(tree), id, node.raw, alike)
        else:
            props = corrections.paragraph(styles_of(tree), tree.node(id).props, *alike) | {SECTION: section}
            simple = simplify(id, replace(tree.node(id), props=props), self._total_pages)
        self.assets |= {key: (asset, self._part) for key, asset in simple.assets.items()}
        self._notes.update(atoms.notes_in(node))
        return Node("paragraph", raw=simple.markup)


@lru_cache(maxsize=1 << 13)
def _simplify_raw(styles: Styles, id: int, raw: str, alike: tuple[bool, bool]) -> Simple:
    node = blocks.thaw(Node("paragraph", raw=raw))
    return simplify(id, replace(node, props=corrections.paragraph(styles, node.props, *alike)), None)
