"""What diff, merge and alignment need to know about one kind of tree."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

from redraft.core.changes import Change, Place
from redraft.core.richtext import Format, nearest_format
from redraft.core.snapshot import Id, Record, Snapshot
from redraft.core.tree import Node, Seed, Tree
from redraft.core.words import excerpt


class Dialect:
    """Subclasses give `location`, and override whatever else differs from the defaults."""

    def thaw(self, node: Node) -> Node:
        """Gives a raw node its `props` and `text`."""
        return node

    def tree(self, snapshot: Snapshot) -> Tree:
        return Tree(snapshot, self.thaw)

    def inherit(self, replaced: Format | None, before: Format | None, after: Format | None) -> Format:
        """The format of new text; see `richtext.Inherit`."""
        return nearest_format(replaced, before, after)

    def location(self, tree: Tree, id: int) -> str:
        """Where a node is, in a person's words: `paragraph 3`."""
        raise NotImplementedError

    def place(self, tree: Tree, id: int) -> Place:
        return {"id": id}

    def noun(self, tree: Tree, id: int) -> str:
        """The start of the kinds NOUN-added, NOUN-deleted and NOUN-moved."""
        return tree.kind(id)

    def is_seen(self, tree: Tree, id: int) -> bool:
        """Markup that people do not see comes, goes and changes without being listed."""
        return True

    def content(self, tree: Tree, id: int) -> Any:
        """A JSON value that shows what was added or deleted."""
        return excerpt(tree.plain(id), 2000) if tree.children(id) else tree.peek(id).plain

    def leader(self, tree: Tree, id: int) -> int | None:
        """Another node that this one comes and goes with, as a cell does with its column. They make one change."""
        return None

    def referents(self, base: Tree, side: Tree, changed: Collection[int], among: Collection[int]) -> dict[int, int]:
        """Those `among` the base's nodes that a `changed` one newly refers to, each with that one."""
        return {}

    def blank_cell(self, tree: Tree, neighbour: int | None) -> Seed:
        """An empty table cell that looks like its neighbour."""
        return Seed(Node("cell", tree.node(neighbour).props if neighbour else {}), [Seed(Node("paragraph", text=[]))])

    def settle_table(self, tree: Tree, table: int, sources: Sequence[Tree]) -> None:
        """Mends whatever else a table needs, once it has been put together from some `sources`."""

    def bundle(self, base: Tree, draft: Tree, id: int, what: str) -> tuple[int, str] | None:
        """The change that this one merely comes with. Each is a node, and `added`, `moved`, `props ASPECT` or so."""
        return None

    def aspect(self, node: Node, key: str) -> str | None:
        """The kind of change that a property belongs to. With None it is bookkeeping: no change, and no conflict."""
        return "format"

    def show(self, tree: Tree, id: int, keys: Collection[str]) -> Any:
        """Some of a node's properties as a JSON value that a person can read."""
        props = tree.node(id).props
        return {key: props.get(key) for key in sorted(keys)}

    def show_format(self, tree: Tree, format: dict[str, Any]) -> Any:
        """Some keys of a character format, likewise."""
        return format

    def show_atom(self, atom: str) -> str | None:
        """What to call an atom, such as `picture`. None for one that people do not see."""
        return None

    def reword(self, change: Change) -> Change:
        """A last chance to improve a change's `summary`."""
        return change

    def record_name(self, collection: str, id: Id, before: Record, after: Record) -> str | None:
        """What to call a changed record of another collection. None if it only serves some node's change."""
        return None if before is None or after is None else str(id)

    def identity(self, tree: Tree, id: int) -> Hashable | None:
        """What a file calls the node, if that outlives saving: alignment pairs siblings by it before their content."""
        return None

    def reconcile(self, base: Tree, id: int, file: Tree, file_id: int) -> Node | None:
        """The node to store for one that came back in a file. None keeps the old: only its spelling changed."""
        old, new = base.node(id), file.node(file_id)
        return None if (old.props, old.text) == (new.props, new.text) else file.peek(file_id)

    def adopt(self, file: Tree, file_id: int) -> Node:
        """The node to store for one that is new in a file."""
        return file.peek(file_id)
