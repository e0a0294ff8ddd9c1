"""The tree that documents and decks are made of: nodes with stable ids, each with properties and perhaps text.

A parent's children are stored as runs of consecutive ids of one kind. Siblings are numbered together at import, so
that list is short however long the document is, and finding the n-th paragraph loads no other.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from redraft.core import richtext
from redraft.core.errors import RedraftError
from redraft.core.ids import FIRST_FRESH_ID, digest, fresh_id
from redraft.core.richtext import Span
from redraft.core.snapshot import Editor, Record, Snapshot

NODES = "nodes"
CHILDREN = "children"
ROOT = 0
"""The parent of the topmost nodes. It has no record."""


class Node(Struct, frozen=True, array_like=True, omit_defaults=True):
    """`props` are plain values; nested dicts merge key by key. Only paragraphs have `text`.

    An imported node may be stored as `raw` markup, with its plain text in `gist`. Its `props` and `text` are then
    made when it is read, and the first edit drops the markup. `kin` are paragraphs that it traded text with, and
    `moves` counts its moves, which tells which of two swapped neighbours was the one that moved.
    """

    kind: str
    props: dict[str, Any] = {}
    text: list[Span] | None = None
    parent: int = ROOT
    raw: str | None = None
    gist: str = ""
    kin: list[int] = []
    moves: int = 0

    @property
    def plain(self) -> str:
        return self.gist if self.text is None else richtext.plain(self.text)


class Seed(NamedTuple):
    """A subtree that has no ids yet."""

    node: Node
    children: Sequence[Seed] = ()


_decode_node = msgspec.msgpack.Decoder(Node).decode

Thaw = Callable[[Node], Node]
"""Gives a raw node its `props` and `text`."""


def plant(editor: Editor, seeds: Sequence[Seed]) -> None:
    """Stores a whole imported tree, numbered from 1."""
    nodes: list[tuple[int, Node]] = []
    families = []
    waiting = deque([(ROOT, seeds)])
    while waiting:
        parent, siblings = waiting.popleft()
        numbered = list(enumerate(siblings, len(nodes) + 1))
        nodes += [(id, replace(seed.node, parent=parent)) for id, seed in numbered]
        families.append((parent, _runs((id, seed.node.kind) for id, seed in numbered)))
        waiting += [(id, seed.children) for id, seed in numbered if seed.children]
    editor.put_all(NODES, nodes)
    editor.put_all(CHILDREN, families)


def named_id(name: object) -> int:
    return FIRST_FRESH_ID + int(digest(name)[:13], 16)


def as_node(record: Record) -> Node:
    return msgspec.convert(record, Node)


class Tree:
    """Reads and edits a snapshot's tree. Treat the nodes that it returns as immutable.

    `editor` is for the Unit's other collections. `memo` is for indexes, and empties when a node comes, goes or moves.
    `facts` is for what its user derives from other collections, and never empties. `writes` counts the nodes written.
    """

    def __init__(self, snapshot: Snapshot, thaw: Thaw | None = None) -> None:
        self.editor = snapshot.edit()
        self.memo: dict[Any, Any] = {}
        self.facts: dict[Any, Any] = {}
        self.writes = 0
        self._thaw = thaw
        self._complete = False
        self._listed: tuple[int, list[tuple[int, Node]]] = -1, []
        self._stored: dict[int, Node | None] = {}
        self._thawed: dict[int, Node] = {}
        self._children: dict[int, list[int]] = {}
        self._kinds: dict[int, str] = {}
        self._reordered: set[int] = set()

    def __contains__(self, id: int) -> bool:
        return id == ROOT or self.stored(id) is not None

    def stored(self, id: int) -> Node | None:
        """The node as it is kept, perhaps raw: enough for its `kind`, `parent` and `plain`."""
        if id not in self._stored:
            record = self.editor.get(NODES, id)
            self._stored[id] = None if record is None else as_node(record)
        return self._stored[id]

    def peek(self, id: int) -> Node:
        """`stored`, for a node that has to be there."""
        if (node := self._stored.get(id) or self.stored(id)) is None:
            raise RedraftError("not-found", "That part of the content has been deleted.", "Look it up again.")
        return node

    def node(self, id: int) -> Node:
        node = self.peek(id)
        if node.raw is None or self._thaw is None:
            return node
        if id not in self._thawed:
            self._thawed[id] = self._thaw(node)
        return self._thawed[id]

    def load_all(self) -> list[tuple[int, Node]]:
        """Every stored node. Call it before visiting most of them: it is far faster than one at a time."""
        if not self._complete:
            snapshot = self.snapshot()
            self._stored.update(snapshot.items(NODES, _decode_node))
            for id, runs in snapshot.items(CHILDREN):
                if id not in self._children:
                    self._expand(id, runs)
            self._complete = True
        if self._listed[0] != self.writes:
            self._listed = self.writes, [(id, node) for id, node in self._stored.items() if node is not None]
        return self._listed[1]

    def kind(self, id: int) -> str:
        return self._kinds.get(id) or self.peek(id).kind

    def parent(self, id: int) -> int:
        return self.peek(id).parent

    def children(self, id: int, *kinds: str) -> list[int]:
        """In order; only those of `kinds`, if any are given."""
        children, known = self._family(id), self._kinds
        return (
            [child for child in children if (known.get(child) or self.kind(child)) in kinds] if kinds else children[:]
        )

    def index(self, id: int) -> int:
        """Its place among all its siblings, from 0."""
        return self._family(self.parent(id)).index(id)

    def ancestors(self, id: int) -> list[int]:
        """Nearest first, without ROOT."""
        found = []
        while (id := self.parent(id)) != ROOT:
            if id in found:
                raise RedraftError("invalid-argument", "The content is malformed: a part contains itself.")
            found.append(id)
        return found

    def walk(self, id: int = ROOT) -> Iterator[int]:
        """A node and all under it, in reading order. ROOT itself is left out."""
        waiting = self.children(ROOT)[::-1] if id == ROOT else [id]
        while waiting:
            yield (id := waiting.pop())
            if id in self._children or not self._complete:
                waiting += reversed(self._family(id))

    def plain(self, id: int) -> str:
        """The text of a node and all under it, a line to each paragraph."""
        nodes = map(self.peek, self.walk(id))
        return "\n".join(node.plain for node in nodes if node.text is not None or node.gist)

    def seed(self, id: int) -> Seed:
        """A copy of a subtree, for `add`."""
        node = self.peek(id)
        children = self._family(id) if id in self._children or not self._complete else ()
        return Seed(replace(node, kin=[]) if node.kin else node, [self.seed(child) for child in children])

    def add(self, parent: int, new: Node | Seed, index: int | None = None, name: object = None) -> int:
        """Adds at `index` among all the parent's children, or last. Returns the new id.

        With a `name` (any plain value) the id is made from that, so whoever adds the same thing gets the same node.
        """
        seed = new if isinstance(new, Seed) else Seed(new)
        id = fresh_id() if name is None else named_id(name)
        self.put(id, replace(seed.node, parent=parent))
        self._attach(id, parent, index)
        for number, child in enumerate(seed.children):
            self.add(id, child, name=None if name is None else (name, number))
        return id

    def update(self, id: int, *, props: dict[str, Any] | None = None, text: Iterable[Span] | None = None) -> None:
        """Replaces a node's properties or text. Setting what it has already changes nothing."""
        old = self.node(id)
        spans = old.text if text is None else richtext.tidy(text)
        new = replace(old, props=old.props if props is None else props, text=spans)
        if new != old:
            self.put(id, replace(new, raw=None, gist=""))

    def set_props(self, id: int, changes: dict[str, Any]) -> None:
        """Sets some properties. None removes one."""
        self.update(id, props=richtext.updated(self.node(id).props, changes))

    def move(self, id: int, parent: int, index: int | None = None) -> None:
        """`index` counts the new siblings without the node itself."""
        if id == parent or (parent != ROOT and id in self.ancestors(parent)):
            raise RedraftError("invalid-argument", "A part cannot move into itself.", "Choose a place outside it.")
        node, was = self.peek(id), self.index(id)
        if node.parent != parent or was != min(len(self._family(parent)) - 1, 1 << 62 if index is None else index):
            self._detach(id)
            self.put(id, replace(node, parent=parent, moves=node.moves + 1))
            self._attach(id, parent, index)

    def delete(self, id: int) -> None:
        """Deletes a node with all under it."""
        self._detach(id)
        for each in list(self.walk(id)):
            self.put(each, None)
            self.set_children(each, [])

    def restore(self, source: Tree, id: int) -> None:
        """Puts a node where another state of the tree has it, bringing back whatever is missing above and below."""
        parent = source.parent(id)
        if parent not in self:
            self.restore(source, parent)
            return
        if id in self:
            if parent != ROOT and id in self.ancestors(parent):
                self.restore(source, parent)
            self._detach(id)
        was = source.peek(id)
        missing = id not in self
        self.put(id, replace(self.stored(id) or was, parent=parent, moves=was.moves))
        siblings = self._family(parent)
        present, earlier = set(siblings), source.children(parent)[: source.index(id)]
        previous = next((each for each in reversed(earlier) if each in present), None)
        self._attach(id, parent, 0 if previous is None else siblings.index(previous) + 1)
        for child in source.children(id) if missing else ():
            self.restore(source, child)

    def split(self, id: int, offset: int) -> int:
        """Moves a paragraph's text from `offset` on to a new one after it, so that others' edits follow the text."""
        node = self.node(id)
        head, tail = richtext.cut(node.text or [], offset)
        self.update(id, text=head)
        return self.add(node.parent, Node(node.kind, node.props, tail, kin=[id] if tail else []), self.index(id) + 1)

    def join(self, id: int, other: int) -> None:
        """Moves the text and children of paragraph `other` to the end of `id`, and deletes it."""
        first, second = self.node(id), self.node(other)
        text = richtext.tidy([*(first.text or []), *(second.text or [])])
        kin = sorted({*first.kin, *second.kin, other} - {id})
        self.put(id, replace(first, text=text, raw=None, gist="", kin=kin))
        for child in self.children(other):
            self.move(child, id)
        self.delete(other)

    def put(self, id: int, node: Node | None) -> None:
        """Writes one record and nothing else. With `set_children`, it is what merging is built from."""
        self.editor.put(NODES, id, node)
        self._stored[id] = node
        self.writes += 1
        self._thawed.pop(id, None)
        if node is not None:
            self._kinds[id] = node.kind

    def set_children(self, id: int, children: list[int]) -> None:
        self._children[id] = children
        self._reordered.add(id)
        self.memo.clear()

    def snapshot(self) -> Snapshot:
        for id in self._reordered:
            self.editor.put(CHILDREN, id, _runs((child, self.kind(child)) for child in self._children[id]))
        self._reordered.clear()
        return self.editor.snapshot()

    def _family(self, id: int) -> list[int]:
        if (children := self._children.get(id)) is None:
            children = self._expand(id, [] if self._complete else self.editor.get(CHILDREN, id, []))
        return children

    def _expand(self, id: int, runs: list[list[Any]]) -> list[int]:
        children = self._children[id] = []
        for first, count, kind in runs:
            children += range(first, first + count)
            self._kinds.update(dict.fromkeys(range(first, first + count), kind))
        return children

    def _attach(self, id: int, parent: int, index: int | None) -> None:
        children = self._family(parent)
        children.insert(len(children) if index is None else index, id)
        self.set_children(parent, children)

    def _detach(self, id: int) -> None:
        children = self._family(parent := self.parent(id))
        children.remove(id)
        self.set_children(parent, children)


def _runs(children: Iterable[tuple[int, str]]) -> list[list[Any]] | None:
    runs: list[list[Any]] = []
    expected = None
    for child in children:
        if child == expected:
            runs[-1][1] += 1
        else:
            runs.append([child[0], 1, child[1]])
        expected = child[0] + 1, child[1]
    return runs or None
