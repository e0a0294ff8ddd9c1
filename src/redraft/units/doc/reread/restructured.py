"""Aligns a file from a program that drops content controls and rebuilds frames, sections and ragged tables.

What shows is aligned alone, and the edits that are found there are then made in the base's own structure.
"""

from collections import Counter

from msgspec.structs import replace

from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT, Tree
from redraft.core.tree_align import align
from redraft.core.tree_delta import Delta
from redraft.units.doc import atoms, places, sections, tables
from redraft.units.doc.dialect import DIALECT
from redraft.units.doc.reread import wording
from redraft.units.doc.reread.rewritten import Rewritten, section_changes


def align_visible(dialect: Rewritten, base: Snapshot, file: Snapshot) -> Tree:
    bare = _visible(base)
    transfer = _Transfer(Delta(DIALECT, bare, align(dialect, bare, _visible(file))), base, dialect)
    transfer.family(ROOT)
    tree, theirs = transfer.result, DIALECT.tree(file)
    # A section's break may have moved to the paragraph before, so sections are paired by their order.
    if len(holders := sections.holders(tree)) == len(sections.holders(theirs)):
        for own, other in zip(holders, sections.holders(theirs), strict=True):
            sections.change(tree, own, section_changes(sections.settings(tree, own), sections.settings(theirs, other)))
    return tree


def _visible(snapshot: Snapshot) -> Snapshot:
    """Without hidden markup, and with the content of each content control in its place."""
    source, tree = DIALECT.tree(snapshot), DIALECT.tree(snapshot)
    wrappers = [id for id, node in source.load_all() if node.kind in ("control", "other")]
    for parent in {places.container(source, id) for id in wrappers}:
        children = [id for id in places.blocks(source, parent) if source.kind(id) != "other"]
        tree.set_children(parent, children)
        for id in children:
            if source.parent(id) != parent:
                tree.put(id, replace(source.peek(id), parent=parent))
    for id in wrappers:
        tree.put(id, None)
        tree.set_children(id, [])
    return tree.snapshot()


class _Transfer:
    def __init__(self, delta: Delta, base: Snapshot, dialect: Rewritten) -> None:
        self._delta, self._old, self._new, self.result = delta, delta.base, delta.side, DIALECT.tree(base)
        self._new.load_all()
        self._same_sections, self._page_breaks_came = dialect.same_sections, dialect.page_breaks_came

    def family(self, parent: int) -> None:
        olds, news = self._old.children(parent), self._new.children(parent)
        for id in olds if parent in self._delta.reordered else ():
            if id not in self._new and not self._was_dropped(id):
                self._delete(id)
        previous, placed = None, self._delta.placed(parent)
        for index, id in enumerate(news):
            if id not in self._old and self._was_invented(id):
                continue
            if id in placed:
                staying = next((each for each in news[index:] if each not in placed), None)
                self._place(id, *self._spot(parent, previous, staying))
            if id in self._old and not self._was_rebuilt(id):
                if id in self._delta.kept:
                    self.result.put(id, replace(self._new.peek(id), parent=self.result.parent(id)))
                self.family(id)
            previous = id

    def _delete(self, id: int) -> None:
        while self.result.kind(parent := self.result.parent(id) or id) == "control":
            if self.result.children(parent) != [id]:
                break
            id = parent
        self.result.delete(id)

    def _spot(self, parent: int, previous: int | None, following: int | None) -> tuple[int, int]:
        """Something new goes inside a content control only if both its neighbours are there."""
        if previous is None:
            return parent, 0
        shared = {parent, *(self.result.ancestors(following) if following else ())}
        while self.result.parent(previous) not in shared:
            previous = self.result.parent(previous)
        return self.result.parent(previous), self.result.index(previous) + 1

    def _place(self, id: int, parent: int, index: int) -> None:
        if id in self.result:
            ahead = self.result.parent(id) == parent and self.result.index(id) < index
            self.result.move(id, parent, index - ahead)
            return
        for each in self._new.walk(id):
            self.result.put(
                each, replace(self._new.peek(each), parent=parent if each == id else self._new.parent(each))
            )
            self.result.set_children(each, self._new.children(each))
        siblings = self.result.children(parent)
        self.result.set_children(parent, [*siblings[:index], id, *siblings[index:]])

    def _was_rebuilt(self, id: int) -> bool:
        """Whether something with frames, text boxes or a comment's looks came back in another shape, and no more."""
        kind = self._old.kind(id)
        if kind not in ("header", "footer", "comment", "paragraph"):
            return False
        shapes = [[tree.kind(each) for each in tree.walk(id)] for tree in (self._old, self._new)]
        if kind != "comment" and (shapes[0] == shapes[1] or "textbox" not in shapes[0] + shapes[1]):
            return False
        came = _objects(self._new, id) - _objects(self._old, id)
        return not came and wording.lines(self._old, id) == wording.lines(self._new, id)

    def _was_dropped(self, id: int) -> bool:
        """Whether the program leaves out such a thing by itself."""
        tree, kind = self._old, self._old.kind(id)
        if kind in ("header", "footer"):
            in_use = any(
                key.endswith("default") and story == id for (_, key), story in sections.references(tree).items()
            )
            others = (wording.lines(self._new, each) for each in self._new.children(ROOT, kind))
            return not in_use or wording.lines(tree, id) in (set(), *others)
        if kind == "textbox":
            return wording.lines(tree, id) <= wording.lines(self._new, tree.parent(id))
        previous = places.neighbour(tree, id, -1) if kind == "paragraph" and not DIALECT.content(tree, id) else None
        if previous and sections.ends_section(tree.peek(previous)) and self._same_sections:
            return True
        return self._is_filler(tree, id, self._page_breaks_came < 0)

    def _was_invented(self, id: int) -> bool:
        tree = self._new
        if tree.kind(id) != "paragraph" or tree.peek(id).plain or tree.children(id):
            return self._is_filler(tree, id, False)
        siblings, index = tree.children(tree.parent(id), "paragraph", "table"), tree.index(id)
        at_an_end = index in (0, len(siblings) - 1)
        beside_tables = all(
            tree.kind(each) == "table" for each in siblings[max(0, index - 1) : index + 2] if each != id
        )
        padding = (at_an_end or self._delta.placed(tree.parent(id)) == {id}) and beside_tables
        return (padding and not _objects(tree, id)) or self._is_filler(tree, id, self._page_breaks_came > 0)

    def _is_filler(self, tree: Tree, id: int, breaks_count: bool) -> bool:
        """A paragraph that only holds a break, or a blank cell that squares a ragged table."""
        kind = tree.kind(id)
        if tree.plain(id).strip() or _objects(tree, id):
            return False
        if kind == "cell":
            table = next(each for each in tree.ancestors(id) if tree.kind(each) == "table")
            return _is_ragged(self._old, table)
        if kind == "paragraph" and sections.ends_section(tree.peek(id)):
            return self._same_sections
        return kind == "paragraph" and not breaks_count and 'w:type="page"' in atoms.marks_of(tree.peek(id))


def _is_ragged(tree: Tree, table: int) -> bool:
    count = len(tree.children(table, "column"))
    return any(sum(slot.span for slot in tables.slots(tree, row)) != count for row in tree.children(table, "row"))


def _objects(tree: Tree, id: int) -> Counter[object]:
    return sum((wording.objects(tree.node(each)) for each in tree.walk(id)), Counter[object]())
