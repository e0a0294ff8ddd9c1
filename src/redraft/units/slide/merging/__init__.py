"""Merges decks as trees, then settles what was valid on each side but is not in the result."""

from collections.abc import Collection, Sequence
from typing import Any

from redraft.core import tree_diff, tree_merge
from redraft.core.merge import Arbiter
from redraft.core.snapshot import Snapshot
from redraft.units.slide import arranging, tables, writing
from redraft.units.slide.deck import Deck
from redraft.units.slide.dialect import DIALECT
from redraft.units.slide.merging import cells, numbers, placeholders
from redraft.units.slide.merging.outcome import Outcome, changed_nodes, changed_tables
from redraft.units.slide.origin import BLOBS, LINKS


def merge(base: Snapshot, trunk: Snapshot, draft: Snapshot, arbiter: Arbiter, reads: Sequence[Any]) -> Snapshot:
    merged = Deck(tree_merge.merge(DIALECT, base, trunk, draft, arbiter, reads))
    for collection in BLOBS, LINKS:
        # A revert takes out the pictures that a draft brought, but later work may show the same ones.
        merged.editor.put_all(
            collection, ((id, old) for id, old, new in base.changes(draft, collection) if new is None)
        )
    if base.root not in (trunk.root, draft.root):
        outcome = Outcome(base, trunk, draft, merged, arbiter)
        for settle in placeholders.settle, cells.settle, _mend_emptied, numbers.settle:
            settle(outcome)
    return merged.snapshot()


def without(base: Snapshot, draft: Snapshot, change_ids: Collection[str]) -> Snapshot:
    """Cells stay apart if the move of their text, or part of their merging, is left out."""
    rest, sources = Deck(left := tree_diff.without(DIALECT, base, draft, change_ids)), (Deck(base), Deck(draft))
    for table in changed_tables(rest, changed_nodes(draft, left)):
        whole = [block for block in tables.blocks(rest, table) if not tables.newly_hidden(rest, table, block, sources)]
        tables.mark_blocks(rest, table, whole)
    return rest.snapshot()


def _mend_emptied(outcome: Outcome) -> None:
    """Where the sides took away everything between them, a group goes, and text gets its empty paragraph."""
    merged = outcome.merged
    gone = {old.parent: id for id, (old, _) in outcome.changes["draft"].items() if old and old.parent}
    for parent, child in sorted(gone.items()):
        if parent not in merged or merged.children(parent):
            continue
        if merged.kind(parent) == "group":
            arranging.delete_shape(merged, parent)
        elif (model := outcome.base.node(child)).kind == "paragraph":
            merged.add(parent, writing.paragraph_like(model, ""), name=(child, outcome.roots))
