"""What differs between two states of a tree, at a cost that follows the difference."""

from collections.abc import Iterable
from functools import cached_property

from redraft.core.dialect import Dialect
from redraft.core.order import placed
from redraft.core.snapshot import Snapshot, same
from redraft.core.stream import Paragraphs
from redraft.core.tree import CHILDREN, NODES, Tree


class Delta:
    """`changed` has every node whose record differs, and `reordered` every parent whose children do."""

    def __init__(self, dialect: Dialect, base: Snapshot, side: Snapshot, base_tree: Tree | None = None) -> None:
        self.dialect = dialect
        self.base, self.side = base_tree or dialect.tree(base), dialect.tree(side)
        changes = list(base.changes(side, NODES))
        self.changed = {id for id, _, _ in changes}
        self.added = {id for id, old, _ in changes if old is None}
        self.deleted = {id for id, _, new in changes if new is None}
        self.kept = self.changed - self.added - self.deleted
        self.reordered = {id for id, _, _ in base.changes(side, CHILDREN)}
        self._placed: dict[int, set[int]] = {}

    def placed(self, parent: int) -> set[int]:
        """The children that were put where they are: new ones, and ones that moved."""
        if parent not in self.reordered:
            return set()
        if parent not in self._placed:
            suspects = {id for id in self.kept if self.base.peek(id).moves != self.side.peek(id).moves}
            self._placed[parent] = placed(self.base.children(parent), self.side.children(parent), suspects)
        return self._placed[parent]

    @cached_property
    def moved(self) -> set[int]:
        return {id for parent in self.reordered for id in self.placed(parent)} - self.added

    def changed_props(self, id: int) -> list[str]:
        """The properties of a kept node that differ, less bookkeeping."""
        old, new = self.base.node(id), self.side.node(id)
        keys = [key for key in {**old.props, **new.props} if not same(old.props.get(key), new.props.get(key))]
        return [key for key in keys if self.dialect.aspect(new, key)]

    def edited(self, id: int) -> bool:
        """Whether a kept node's own content differs."""
        return id in self.kept and (self.base.node(id).text != self.side.node(id).text or bool(self.changed_props(id)))

    def trades(self) -> list[tuple[int, int]]:
        """The pairs of paragraphs between which a split or a join moved text."""
        pairs = []
        for id in self.changed:
            old, new = (set(node.kin if node else ()) for node in (self.base.stored(id), self.side.stored(id)))
            if id in self.deleted:
                # Its old ties matter only if its text went back, as when a split is undone.
                old = {other for other in old if other in self.kept and self._grew(other)}
            pairs += [(id, other) for other in old ^ new]
        return pairs

    def _grew(self, id: int) -> bool:
        return self.base.node(id).text != self.side.node(id).text


def kin_groups(pairs: Iterable[tuple[int, int]]) -> list[set[int]]:
    """Joins pairs that share a paragraph."""
    group_of: dict[int, set[int]] = {}
    for one, other in pairs:
        small, large = sorted((group_of.setdefault(one, {one}), group_of.setdefault(other, {other})), key=len)
        if small is not large:
            large |= small
            group_of |= dict.fromkeys(small, large)
    return [group for id, group in sorted(group_of.items()) if id == min(group)]


def head_of(dialect: Dialect, tree: Tree, top: int, among: set[int]) -> int:
    """The subtree, of those that `among` covers, with which the one at `top` comes and goes."""
    if (leader := dialect.leader(tree, top)) is None or leader not in among:
        return top
    while tree.parent(leader) in among:
        leader = tree.parent(leader)
    return leader


def reading_order(tree: Tree, id: int) -> list[int]:
    """A sort key."""
    key = []
    for each in [id, *tree.ancestors(id)]:
        parent = tree.parent(each)
        if ("indexes", parent) not in tree.memo:
            tree.memo["indexes", parent] = {child: index for index, child in enumerate(tree.children(parent))}
        key.append(tree.memo["indexes", parent][each])
    return key[::-1]


def paragraphs_in(tree: Tree, ids: Iterable[int]) -> Paragraphs:
    """Those of some paragraphs that a tree has, in reading order."""
    present = [id for id in ids if id in tree]
    if len(present) > 1:
        present.sort(key=lambda id: reading_order(tree, id))
    return [(id, tree.node(id).text or []) for id in present]
