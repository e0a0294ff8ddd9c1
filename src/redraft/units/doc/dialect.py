"""Documents in the terms of the shared diff and merge."""

import re
from collections.abc import Collection, Hashable, Sequence
from typing import Any

from redraft.core import tree_tables
from redraft.core.changes import Change
from redraft.core.dialect import Dialect
from redraft.core.richtext import Format
from redraft.core.snapshot import Id, Record
from redraft.core.tree import ROOT, Node, Seed, Tree
from redraft.core.tree_conflicts import sentence
from redraft.core.words import excerpt
from redraft.ooxml import fragments
from redraft.ooxml.package import PARTS
from redraft.units.doc import atoms, blocks, bundles, formats, inline, markup, places, resources, tables
from redraft.units.doc.styles import package_of, styles_of

_BOOKKEEPING = {markup.ATTRIBUTES, "digest", "part", "key", "column", "headings", "w:cnfStyle"}
_STORIES = ("header", "footer")


class DocumentDialect(Dialect):
    def thaw(self, node: Node) -> Node:
        return blocks.thaw(node)

    def inherit(self, replaced: Format | None, before: Format | None, after: Format | None) -> Format:
        return inline.inherit(replaced, before, after)

    def location(self, tree: Tree, id: int) -> str:
        return places.location(tree, id)

    def noun(self, tree: Tree, id: int) -> str:
        kind = tree.kind(id)
        return kind if kind in ("paragraph", "table", "row", "column", "cell", *_STORIES, *blocks.NOTES) else "content"

    def is_seen(self, tree: Tree, id: int) -> bool:
        return tree.kind(id) != "other" or "<w:altChunk" in atoms.marks_of(tree.peek(id))

    def content(self, tree: Tree, id: int) -> Any:
        match tree.kind(id):
            case "paragraph":
                objects = (atoms.describe(span.atom) for span in tree.node(id).text or [] if span.atom)
                return tree.peek(id).plain or " ".join(f"[{name}]" for name in objects if name)
            case "row":
                return " | ".join(tree.plain(cell) for cell in places.members(tree, id, "cell"))
            case "table":
                return excerpt(" / ".join(self.content(tree, row) for row in places.members(tree, id, "row")), 2000)
            case "column":
                return tree_tables.column_text(tree, id)
        return tree.plain(id).strip()

    def leader(self, tree: Tree, id: int) -> int | None:
        if (kind := tree.kind(id)) in blocks.NOTES:
            return atoms.referrers(tree).get((kind, atoms.note_id(tree, id)))
        return tree_tables.column_of(tree, id) if kind == "cell" else None

    def referents(self, base: Tree, side: Tree, changed: Collection[int], among: Collection[int]) -> dict[int, int]:
        homes = {name.lower(): id for id in among for name in atoms.bookmarks_in(base.peek(id))}

        def targets(tree: Tree) -> dict[int, int]:
            nodes = ((id, node) for id in sorted(changed) if (node := tree.stored(id)))
            pairs = ((name.lower(), id) for id, node in nodes for name in atoms.referred_bookmarks(node))
            # Word's own bookmarks serve a table of contents, which is refreshed.
            return {homes[name]: id for name, id in pairs if name in homes and not name.startswith("_toc")}

        old = targets(base) if homes else {}
        return {home: id for home, id in targets(side).items() if home not in old} if homes else {}

    def blank_cell(self, tree: Tree, neighbour: int | None) -> Seed:
        return tables.cell_like(tree, neighbour) if neighbour else super().blank_cell(tree, None)

    def settle_table(self, tree: Tree, table: int, sources: Sequence[Tree]) -> None:
        tables.settle(tree, table, sources)

    def bundle(self, base: Tree, draft: Tree, id: int, what: str) -> tuple[int, str] | None:
        return bundles.bundle(base, draft, id, what)

    def aspect(self, node: Node, key: str) -> str | None:
        # A cell's own width only repeats that of its columns, whose change is the one to show.
        return None if key in _BOOKKEEPING or key == "w:tcW" or node.kind == "other" else "format"

    def show(self, tree: Tree, id: int, keys: Collection[str]) -> Any:
        node = tree.node(id)
        props = {key: node.props.get(key) for key in keys}
        if inline.SECTION in props:
            section = props.pop(inline.SECTION)
            props |= {"section_break": section is not None, **(section or {})}
        shown = formats.describe(styles_of(tree), props)
        shown |= {key: value is not None for key, value in props.items() if " " in key}
        if "w:numPr" in props and (listed := styles_of(tree).list_of(tree, node.props)):
            shown["list"] = listed[2]
        if "w:rPr" in props:
            del shown["rPr"]
            shown["paragraph_mark"] = formats.describe(styles_of(tree), markup.properties_of(props["w:rPr"])) or None
        if "width" in props:
            shown["column_widths"] = " + ".join(f"{width:g}" for width in tables.widths(tree, node.parent))
        if "span" in props or "w:vMerge" in props:
            shown.pop("vMerge", None)
            shown["merged_cells"] = tables.extent(tree, id)
        if "section_break" in props:
            shown["section_break"] = props["section_break"]
        return shown or {"settings": "its own" if any(props.values()) else None}

    def show_format(self, tree: Tree, format: Format) -> Any:
        shown = formats.describe(styles_of(tree), format)
        if inline.WITHIN in format:
            heads = format[inline.WITHIN] or []
            shown["link"] = link_in(tree, None, format)
            shown |= {"tracked_insertion": True} if any(head.startswith("<w:ins") for head in heads) else {}
        return shown or {"complex_script_format": True}

    def show_atom(self, atom: str) -> str | None:
        return atoms.describe(atom)

    def reword(self, change: Change) -> Change:
        shown = change.after if isinstance(change.after, dict) else {}
        if shown.keys() == {"column_widths"}:
            table = sentence(change.location.rpartition(", ")[0])
            change.summary = f"{table} now has columns of {shown['column_widths']} pt"
        elif shown.keys() == {"merged_cells"}:
            verb = f"merged over {shown['merged_cells']}" if shown["merged_cells"] else "is no longer merged"
            change.summary = f"{sentence(change.location)} {verb}"
        return change

    def record_name(self, collection: str, id: Id, before: Record, after: Record) -> str | None:
        if collection == resources.STYLES and any(style and style["shown"] for style in (before, after)):
            return f"the style {(after or before)['name']}"
        return "the theme" if collection == PARTS and re.search("theme", str(id)) else None

    def identity(self, tree: Tree, id: int) -> Hashable | None:
        node = tree.peek(id)
        if node.parent == ROOT:
            return node.props.get("part") or node.props.get("key") if node.kind in _STORIES else node.kind
        if node.kind in blocks.NOTES:
            return atoms.note_id(tree, id)
        own = fragments.attributes(node.raw) if node.raw else node.props.get(markup.ATTRIBUTES, {})
        return node.kind if node.kind == "section" else own.get("w14:paraId")


def link_in(tree: Tree, paragraph: int | None, format: Format) -> str | None:
    """Where text in a format leads: an address, or `#` and a bookmark."""
    for head in format.get(inline.WITHIN) or []:
        if head.startswith("<w:hyperlink"):
            own = fragments.attributes(head)
            story = places.story_of(tree, paragraph) if paragraph else places.story(tree, "body")
            part = tree.peek(story).props.get("part")
            address = resources.address_of(tree, package_of(tree), part, own["r:id"]) if "r:id" in own else ""
            return (address or "") + (f"#{own['w:anchor']}" if "w:anchor" in own else "")
    return None


DIALECT = DocumentDialect()
