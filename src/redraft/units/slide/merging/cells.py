"""Merged table cells that overlap, or that would hide what the other side wrote."""

from itertools import combinations
from typing import NamedTuple

from redraft.core.text_merge import Side
from redraft.core.tree_conflicts import quoted, sentence
from redraft.units.slide import tables, writing
from redraft.units.slide.deck import Deck
from redraft.units.slide.dialect import location
from redraft.units.slide.merging.outcome import OTHER, WHO, Outcome, changed_tables
from redraft.units.slide.tables import Block


class _Wanted(NamedTuple):
    """A merged cell on the result's grid. `side` made it; None is for one that both have."""

    block: Block
    side: Side | None


def settle(outcome: Outcome) -> None:
    theirs, ours = (changed_tables(outcome.merged, changes) for changes in outcome.changes.values())
    for table in sorted(set(theirs).intersection(ours)):
        if all(table in deck for deck in outcome.sides.values()):
            wanted = _without_overlaps(outcome, table, _wanted(outcome, table))
            kept = [each.block for each in wanted if _may_cover(outcome, table, each)]
            tables.mark_blocks(outcome.merged, table, kept)


def _wanted(outcome: Outcome, table: int) -> list[_Wanted]:
    """A merged cell stays unless a side split it. It takes in the lines that the other side put inside it."""
    grid = tables.grid(outcome.merged, table)
    spots = {cell: (row, column) for row, cells in enumerate(grid) for column, cell in enumerate(cells) if cell}

    def members(deck: Deck) -> list[frozenset[int]]:
        cells = tables.grid(deck, table)
        found = (frozenset(spots.keys() & block.cells(cells)) for block in tables.blocks(deck, table))
        return [each for each in found if each]

    # Two reverts may each bring back a table that the base lacks.
    olds = members(outcome.base) if table in outcome.base else []
    made: dict[Block, set[Side]] = {}
    stayed: dict[frozenset[int], list[frozenset[int]]] = {}
    for side, deck in outcome.sides.items():
        for cells in members(deck):
            if (was := frozenset(cell for cell in cells if cell in outcome.base)) in olds:
                stayed.setdefault(was, []).append(cells)
            else:
                made.setdefault(Block.around(spots[cell] for cell in cells), set()).add(side)
    kept = (versions for versions in stayed.values() if len(versions) == 2)
    wanted = [_Wanted(Block.around(spots[cell] for cell in one | other), None) for one, other in kept]
    wanted += [_Wanted(block, sides.pop() if len(sides) == 1 else None) for block, sides in made.items()]
    return [each for each in wanted if len(each.block.spots()) > 1]


def _without_overlaps(outcome: Outcome, table: int, wanted: list[_Wanted]) -> list[_Wanted]:
    lost: set[_Wanted] = set()
    for one, other in combinations(wanted, 2):
        if lost & {one, other} or not set(one.block.spots()).intersection(other.block.spots()):
            continue
        if (one.side, other.side) != ("trunk", "draft"):
            lost.add(other)
            continue
        message = f"Trunk and this draft merged overlapping cells of {location(outcome.merged, table)}: "
        message += f"{one.block} on trunk, and {other.block} here."
        take = outcome.ask(table, "merged-cells", message, [None, str(one.block), str(other.block)])
        lost.add(one if take == "draft" else other)
    return [each for each in wanted if each not in lost]


def _may_cover(outcome: Outcome, table: int, wanted: _Wanted) -> bool:
    """Asks where the merged cell would hide text that no side had hidden."""
    merged = outcome.merged
    if not (hidden := tables.newly_hidden(merged, table, wanted.block, outcome.sides.values())):
        return True
    if (side := wanted.side) is None:
        return False
    text = "\n".join(map(merged.text, hidden))
    message = f"{sentence(WHO[side])} merged {wanted.block} of {location(merged, table)}, "
    message += f"which would hide {quoted(text)} that {WHO[OTHER[side]]} has there."
    values = {side: f"{wanted.block} merged", OTHER[side]: text}
    if outcome.ask(hidden[0], "merged-cells", message, [None, values["trunk"], values["draft"]]) != side:
        return False
    for cell in hidden:
        writing.set_text(merged, cell, "")
    return True
