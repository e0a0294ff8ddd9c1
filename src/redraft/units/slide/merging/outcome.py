"""A merged deck, beside the three that it came from."""

from typing import Any

from redraft.core.merge import Arbiter, Conflict, Take
from redraft.core.snapshot import Snapshot
from redraft.core.text_merge import Side
from redraft.core.tree import NODES, Node, as_node
from redraft.units.slide.deck import Deck
from redraft.units.slide.dialect import location, place

Changes = dict[int, tuple[Node | None, Node | None]]
"""Each node that differs, as it was and is."""
WHO: dict[Side, str] = {"trunk": "trunk", "draft": "this draft"}
OTHER: dict[Side, Side] = {"trunk": "draft", "draft": "trunk"}


class Outcome:
    def __init__(self, base: Snapshot, trunk: Snapshot, draft: Snapshot, merged: Deck, arbiter: Arbiter) -> None:
        self.base, self.merged, self.arbiter = Deck(base), merged, arbiter
        self.roots = trunk.root, draft.root
        self.sides: dict[Side, Deck] = {"trunk": Deck(trunk), "draft": Deck(draft)}
        self.changes: dict[Side, Changes] = {"trunk": changed_nodes(base, trunk), "draft": changed_nodes(base, draft)}

    def ask(
        self, id: int, kind: str, message: str, values: list[Any], choices: tuple[Take, ...] = ("draft", "trunk")
    ) -> Take:
        """Notes a conflict at a node of the result. `values` are those of the base, trunk and the draft."""
        base, trunk, draft = values
        conflict = Conflict(
            kind=kind,
            location=location(self.merged, id),
            message=message,
            base=base,
            trunk=trunk,
            draft=draft,
            choices=choices,
            place=place(self.merged, id),
        )
        take = self.arbiter.decide((id, kind), conflict).take
        return take if take in choices else "trunk"


def changed_nodes(before: Snapshot, after: Snapshot) -> Changes:
    return {id: (old and as_node(old), new and as_node(new)) for id, old, new in before.changes(after, NODES)}


def changed_tables(deck: Deck, changes: Changes) -> list[int]:
    """Those of the deck's tables that the changes touch."""
    parents = {node.parent for pair in changes.values() for node in pair if node and node.parent}
    inside = (id for id in parents if id in deck and deck.kind(id) in ("table", "row", "cell"))
    return sorted({table for id in inside if (table := deck.shape_of(id))})
