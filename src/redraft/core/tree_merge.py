"""Three-way merging of trees: text, then properties, then deletions against edits, then order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from redraft.core import richtext
from redraft.core.changes import Notice
from redraft.core.dialect import Dialect
from redraft.core.ids import digest
from redraft.core.merge import Arbiter, Take, merge_fields
from redraft.core.order import merge_order
from redraft.core.snapshot import Record, Snapshot, same
from redraft.core.stream import Paragraphs
from redraft.core.text_merge import Side, TextMerge
from redraft.core.tree import CHILDREN, NODES, ROOT, Node, Tree
from redraft.core.tree_conflicts import Questions
from redraft.core.tree_delta import Delta, head_of, kin_groups, paragraphs_in
from redraft.core.tree_tables import square_tables

_NAMED_READS = 5


def merge(
    dialect: Dialect, base: Snapshot, trunk: Snapshot, draft: Snapshot, arbiter: Arbiter, reads: Sequence[Any] = ()
) -> Snapshot:
    """`UnitType.merge`. `reads` are those of a `TreeSession`. Other collections merge record by record."""
    theirs = Delta(dialect, base, trunk)
    ours = Delta(dialect, base, draft, theirs.base)
    questions = Questions(dialect, arbiter, theirs.base, theirs.side, ours.side)
    merged = dialect.tree(trunk)
    _Merge(theirs, ours, arbiter, questions).write(merged)
    square_tables(dialect, merged, theirs, ours, questions)
    for collection in set(base.changed_collections(draft)) - {NODES, CHILDREN}:
        for id, old, new in base.changes(draft, collection):
            current = trunk.get(collection, id)
            if not same(current, old) and not same(current, new):
                name = dialect.record_name(collection, id, current, new)
                versions = [None if each is None else f"version {digest(each)[:6]}" for each in (old, current, new)]
                take = questions.record((collection, id), name, versions) if name else "draft"
                new = current if take == "trunk" or (new is None and not name) else new
            merged.editor.put(collection, id, new)
    _warn_of_stale_reads(theirs, reads, arbiter)
    return merged.snapshot()


class _Merge:
    """Works out `_plan`, the record that each node ends with where that may not be trunk's, and then writes it."""

    def __init__(self, theirs: Delta, ours: Delta, arbiter: Arbiter, questions: Questions) -> None:
        self._theirs, self._ours, self._arbiter, self._ask = theirs, ours, arbiter, questions
        self._dialect = ours.dialect
        self._base, self._trunk, self._draft = self._trees = ours.base, theirs.side, ours.side
        self._plan: dict[int, Node | None] = {}
        self._regrouped: set[int] = set()
        self._sequences: list[list[int]] = []

    def write(self, merged: Tree) -> None:
        for group in kin_groups(self._theirs.trades() + self._ours.trades()):
            self._merge_kin(group)
        for id in sorted(self._ours.changed - self._regrouped):
            self._plan[id] = self._merge_node(id)
        self._weigh_deletions("trunk", self._theirs, self._ours)
        self._weigh_deletions("draft", self._ours, self._theirs)
        self._break_cycles()
        self._drop_orphans()
        parents = set(self._ours.reordered)
        arrivals: dict[int, set[int]] = {}
        for id, node in self._plan.items():
            old = self._trunk.stored(id)
            merged.put(id, node)
            if (old and old.parent) != (node and node.parent):
                parents |= {each.parent for each in (old, node) if each} | (set() if node else {id})
            if node:
                arrivals.setdefault(node.parent, set()).add(id)
        for parent in sorted(parents):
            members = set(self._trunk.children(parent)).difference(self._plan) | arrivals.get(parent, set())
            merged.set_children(parent, self._order(parent, members) if members else [])

    def _final(self, id: int) -> Node | None:
        return self._plan[id] if id in self._plan else self._trunk.stored(id)

    def _merge_kin(self, group: set[int]) -> None:
        """Merges paragraphs that traded text as one text. Its marks decide which of them there are."""
        texts = [paragraphs_in(tree, group) for tree in self._trees]
        parents = {node.parent for tree in self._trees for id in group if (node := tree.stored(id))}
        if not texts[0] or parents & (self._theirs.deleted | self._ours.deleted):
            return
        if not (group & self._theirs.changed and group & self._ours.changed):
            self._sequences.append([id for id, _ in texts[2 if group & self._ours.changed else 1]])
            return
        pairs = (self._theirs, self._ours), (self._ours, self._theirs)
        tangled = any(
            id in other.kept and other.changed_props(id) for one, other in pairs for id in group & one.deleted
        )
        result = dict(self._merge_text(texts, tangled))
        for id in group:
            holders = [tree for tree in self._trees[1:] if id in tree]
            if id not in result:
                self._plan[id] = None
            else:
                node = self._merge_both(id, result[id]) if len(holders) == 2 else holders[0].node(id)
                self._plan[id] = self._stored_form(id, replace(node, text=list(result[id])))
        self._regrouped |= group
        self._sequences.append(list(result))

    def _merge_node(self, id: int) -> Node | None:
        if id not in self._theirs.changed:
            return self._draft.stored(id)
        trunk, draft = self._trunk.stored(id), self._draft.stored(id)
        if trunk is None or draft is None:
            if trunk is draft and self._base.parent(id) not in self._ours.deleted:
                self._arbiter.agree(self._ask.location(id))
            return None
        old = self._base.node(id).text if id in self._base else []
        theirs, ours = self._trunk.node(id).text, self._draft.node(id).text
        if ours == theirs != old:
            self._arbiter.agree(self._ask.location(id))
        text: richtext.RichText | None = theirs if ours in (old, theirs) else ours
        if old not in (theirs, ours) and theirs != ours:
            [(_, text)] = self._merge_text([[(id, each or [])] for each in (old, theirs, ours)], False)
        return self._stored_form(id, self._merge_both(id, text))

    def _merge_both(self, id: int, text: richtext.RichText | None) -> Node:
        trunk, draft = self._trunk.node(id), self._draft.node(id)
        base = self._base.node(id) if id in self._base else Node(trunk.kind, parent=trunk.parent)
        parent = trunk.parent if draft.parent == base.parent else draft.parent
        if len({base.parent, trunk.parent, draft.parent}) == 3 and self._ask.move(id) == "trunk":
            parent = trunk.parent
        kin = sorted({*trunk.kin, *draft.kin} - (set(base.kin) - {*trunk.kin}.intersection(draft.kin)))
        props = self._merge_props(id, base, trunk, draft)
        spans = None if text is None else list(text)
        return Node(trunk.kind, props, spans, parent, kin=kin, moves=trunk.moves + draft.moves - base.moves)

    def _merge_props(self, id: int, base: Node, trunk: Node, draft: Node) -> dict[str, Any]:
        clashing: dict[str | None, list[str]] = {}
        takes: dict[str | None, Side] = {}

        def settle(path: tuple[Any, ...], old: Record, theirs: Record, ours: Record) -> Record:
            aspect = self._dialect.aspect(trunk, path[0])
            clashing.setdefault(aspect, []).append(path[0])
            return ours if takes.get(aspect) == "draft" else theirs

        merged: dict[str, Any] = merge_fields(base.props, trunk.props, draft.props, settle)
        takes |= {each: self._ask.properties(id, each, sorted(set(keys))) for each, keys in clashing.items() if each}
        if id in self._ours.kept and (keys := self._ours.changed_props(id)):
            alike = any(same(trunk.props.get(key), draft.props.get(key)) for key in keys)
            if alike and self._ask.location(id) not in self._arbiter.agreed:
                self._arbiter.agree(self._ask.location(id))
        return merge_fields(base.props, trunk.props, draft.props, settle) if takes else merged

    def _stored_form(self, id: int, node: Node) -> Node:
        """Keeps the markup of a side whose content this is."""
        for tree in self._trees[1:]:
            if id in tree and tree.node(id).text == node.text and same(tree.node(id).props, node.props):
                return replace(tree.peek(id), parent=node.parent, kin=node.kin, moves=node.moves)
        return replace(node, raw=None, gist="")

    def _merge_text(self, texts: list[Paragraphs], tangled: bool) -> Paragraphs:
        merger = TextMerge(*texts)
        first = texts[0][0][0]
        if tangled or merger.tangled:
            return texts[2 if self._ask.text(texts, None, ("draft", "trunk")).take == "draft" else 1]
        take: Take = "trunk"
        if merger.clashes:
            choices: tuple[Take, ...] = ("draft", "trunk", "both") if merger.result("both") else ("draft", "trunk")
            if all(len(paragraphs) == 1 for paragraphs in texts) and len({each[0][0] for each in texts}) == 1:
                choices += ("value",)
            resolution = self._ask.text(texts, merger.excerpts(), choices)
            take = resolution.take if resolution.take in choices else "trunk"
        elif merger.agreed:
            self._arbiter.agree(self._ask.location(first))
        words = "draft" if take == "value" else take
        result = merger.result(words) or []
        if merger.format_clashes and self._ask.character_format(first, merger.format_clashes) == "draft":
            result = merger.result(words, "draft") or []
        if take == "value":
            typed = richtext.checked_text("" if resolution.value is None else str(resolution.value))
            return [(first, richtext.set_text(result[0][1], typed, self._dialect.inherit))]
        return result

    def _weigh_deletions(self, deleter: Side, deleting: Delta, editing: Delta) -> None:
        """One conflict for each deleted subtree in which the other side did anything."""
        # A paragraph that was joined to another lives on in that one.
        joined = {id for pair in deleting.trades() for id in pair if id not in editing.changed}
        joined = {id for id in joined & deleting.deleted if self._base.parent(id) not in deleting.deleted}
        doomed = deleting.deleted - editing.deleted - self._regrouped - joined
        if not doomed:
            return
        edits: dict[int, list[int]] = {}
        placed = editing.added | editing.moved
        edited = placed | {id for id in editing.kept & doomed if editing.edited(id)}
        referents = self._dialect.referents(self._base, editing.side, editing.changed, doomed)
        for id in sorted(edited | referents.keys()):
            if (top := _doomed_top(editing, id, doomed)) is not None:
                edits.setdefault(head_of(self._dialect, self._base, top, doomed), []).append(id)
        teams: dict[int, list[int]] = {}
        for id in sorted(doomed) if edits else ():
            if editing.side.parent(id) not in doomed:
                teams.setdefault(head_of(self._dialect, self._base, id, doomed), []).append(id)
        for top, ids in edits.items():
            roots = [top, *(id for id in teams.get(top, ()) if id != top)]
            referrer = referents[ids[0]] if edited.isdisjoint(ids) else None
            restore = self._ask.deletion(top, deleter, ids, roots[1:], referrer) != deleter
            for id in (id for root in roots for id in editing.side.walk(root)):
                if id in doomed:
                    self._plan[id] = editing.side.peek(id) if restore else None

    def _break_cycles(self) -> None:
        while (id := next(self._in_cycles(), None)) is not None:
            self._ask.cycle(id)
            self._return_to(self._trunk, id)

    def _in_cycles(self) -> Iterator[int]:
        for id in sorted(self._ours.moved):
            node, old, seen = self._final(id), self._trunk.stored(id), set[int]()
            if node and old and node.parent != old.parent:
                while node and node.parent not in seen and node.parent != id:
                    seen.add(node.parent)
                    node = self._final(node.parent)
                if node and node.parent == id:
                    yield id

    def _return_to(self, tree: Tree, id: int) -> None:
        self._plan[id] = replace(self._final(id) or tree.peek(id), parent=tree.parent(id))

    def _drop_orphans(self) -> None:
        """What was added inside something that stays deleted goes with it. What was only moved there goes back."""
        waiting = sorted(self._plan.keys() | self._theirs.added | self._theirs.moved)
        while waiting:
            id = waiting.pop()
            if (node := self._final(id)) is None or self._lives(node.parent):
                continue
            homes = [tree for tree in self._trees[1:] if id in tree and self._lives(tree.parent(id))]
            if homes:
                self._return_to(homes[0], id)
            else:
                self._plan[id] = None
                waiting += self._trunk.children(id) + self._draft.children(id)

    def _lives(self, id: int) -> bool:
        return id == ROOT or self._final(id) is not None

    def _order(self, parent: int, members: set[int]) -> list[int]:
        base, trunk, draft = (tree.children(parent) for tree in self._trees)
        theirs, ours = self._theirs.placed(parent), self._ours.placed(parent)
        contested = sorted(id for id in theirs & ours & members if id in self._base)
        common = set(trunk).intersection(draft) if contested else set()
        wins = {
            id
            for id in contested
            if _before(trunk, id, common) != _before(draft, id, common) and self._ask.move(id) == "draft"
        }
        order = merge_order(base, [(trunk, theirs), (draft, ours)], members, wins)
        for sequence in self._sequences:
            for previous, id in pairwise(sequence):
                if {previous, id} <= members and self._is_split_off(id, sequence):
                    order.remove(id)
                    order.insert(order.index(previous) + 1, id)
        return order

    def _is_split_off(self, id: int, kin: list[int]) -> bool:
        """Whether a new paragraph directly follows its kin on the side that made it, and so must in the result."""
        tree = self._trunk if id in self._trunk else self._draft
        return (
            id not in self._base and (index := tree.index(id)) > 0 and tree.children(tree.parent(id))[index - 1] in kin
        )


def _doomed_top(editing: Delta, id: int, doomed: set[int]) -> int | None:
    """The topmost deleted node that takes `id` with it."""
    tree = editing.side
    if id not in doomed:
        id = tree.parent(id)
        while id in editing.added:
            id = tree.parent(id)
    if id not in doomed:
        return None
    while tree.parent(id) in doomed:
        id = tree.parent(id)
    return id


def _before(order: list[int], id: int, among: set[int]) -> int | None:
    return next((each for each in reversed(order[: order.index(id)]) if each in among), None)


def _warn_of_stale_reads(theirs: Delta, reads: Sequence[Any], arbiter: Arbiter) -> None:
    spans = [each for each in reads if isinstance(each, list | tuple) and len(each) == 2]
    if not spans:
        return
    stale = [id for id in sorted(theirs.deleted | theirs.kept) if any(first <= id <= last for first, last in spans)]
    contested = [conflict.place.get("id") for conflict in arbiter.conflicts.values() if conflict.place]
    stale = [id for id in stale if id not in contested and _reads_differently(theirs, id)]
    if stale:
        homes = [(theirs.side if id in theirs.side else theirs.base, id) for id in stale]
        names = list(dict.fromkeys(theirs.dialect.location(*home) for home in homes))
        more = f" and {len(names) - _NAMED_READS} more" if len(names) > _NAMED_READS else ""
        message = f"This draft's script read {', '.join(names[:_NAMED_READS])}{more}, which trunk has changed since. "
        arbiter.warn(
            Notice("stale-read", message + "Check that its edits still hold.", theirs.dialect.place(*homes[0]))
        )


def _reads_differently(delta: Delta, id: int) -> bool:
    if id in delta.deleted:
        return True
    old, new = delta.base.node(id), delta.side.node(id)
    return old.plain != new.plain if old.text is not None else bool(delta.changed_props(id))
