"""Edits that merge cleanly and may still be wrong together: stale reads, and spills that lose their room."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import decode_value, same_value
from redraft.units.sheet.compare import AXIS_NAMES, changed_columns, has_cell
from redraft.units.sheet.describe import quoted
from redraft.units.sheet.edits.contents import host_at
from redraft.units.sheet.formula import bound
from redraft.units.sheet.formula.address import GRID, Area
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.merge.sides import Sides, one_cell
from redraft.units.sheet.moves import Move
from redraft.units.sheet.places import band, location_of
from redraft.units.sheet.worksheet import Worksheet

_NAMED_CELLS = 5
_BLOCKED = ["#SPILL!"]


def warn_of_stale_reads(sides: Sides, merged: Book, reads: Sequence[Any]) -> None:
    areas: dict[int, set[Area]] = defaultdict(set)
    for sheet_id, *box in reads:
        if area := sides.lined_up(sheet_id).area(box):
            areas[sheet_id].add(area)
    stale: dict[Host, tuple[Any, Any]] = {}
    # A value may differ on trunk, or only once trunk's edits meet the draft's formulas.
    for old, new, moves in (
        (sides.base.own, sides.trunk.own, sides.trunk.moves),
        (sides.draft.own, merged, sides.draft.replayed),
    ):
        for sheet_id, read in areas.items():
            for at, before, after in _changed_values(old, new, sheet_id, moves):
                spot = sides.lined_up(sheet_id).area(at[1:] * 2)
                if spot and any(area.covers(spot) for area in read):
                    stale.setdefault(at, (before, after))
    if not stale:
        return
    cells, words = sorted(stale), []
    for at in cells[:_NAMED_CELLS]:
        sheet = (merged if has_cell(merged, at) else sides.base.lined_up).sheet_by_id(at.sheet)
        name = location_of(sheet, area) if (area := sheet.area(at[1:] * 2)) else sheet.name
        words.append(f"{name} ({quoted(stale[at][0])}, now {quoted(stale[at][1])})")
    more = f" and {len(cells) - _NAMED_CELLS:,} more" if len(cells) > _NAMED_CELLS else ""
    message = f"The draft was worked out from cells that have changed since: {', '.join(words)}{more}."
    sides.warn("stale-read", one_cell(cells[0]), f"{message} Check that what it wrote still holds.")


def _changed_values(old: Book, new: Book, sheet_id: int, moves: list[Move]) -> Iterator[tuple[Host, Any, Any]]:
    before, after = old.sheet_by_id(sheet_id), new.sheet_by_id(sheet_id)
    cells = {
        Host(sheet_id, row, column)
        for collection in (before.cells_collection, before.results_collection)
        for row, columns in changed_columns(old, new, collection).items()
        for column in columns
    }
    gone = (
        [GRID] if after.deleted else [band(*span, name) for name in AXIS_NAMES for span in _gone(before, after, name)]
    )
    for area in gone if not before.deleted else ():
        cells.update(host_at(before, row, column) for row, column, _ in before.cells(area))
    for at in cells:
        now = at
        for move in moves:
            now = move.place(now)
        was = before.value_by_id(*at[1:]) if has_cell(old, at) else None
        value = new.sheet_by_id(now.sheet).value_by_id(*now[1:]) if has_cell(new, now) else None
        if not same_value(was, value):
            yield at, was, value


def _gone(before: Worksheet, after: Worksheet, name: str) -> Iterator[tuple[int, int]]:
    for ids in before.axis(name).only_here(after.axis(name)):
        yield from before.axis(name).spans_of(ids)


def warn_of_resorted_references(sides: Sides) -> None:
    """A new formula that picks one cell of what the other side sorted may mean the record, or the place."""
    for sorter, writer in sides.pairs:
        for sort in (move for move in sorter.moves if not move.is_cut):
            readers = (
                at for at, formula in sides.formulas_written(writer) if _picks_a_record(sides, at, formula, sort)
            )
            if at := next(readers, None):
                message = (
                    f"{sorter.words.capitalize()} sorted the cells that {writer.words}'s formula {writer.shown(at)}"
                )
                sides.warn("stale-read", one_cell(at), f"{message} in {{where}} reads, so it now reads another row's.")


def _picks_a_record(sides: Sides, at: Host, formula: bytes, sort: Move) -> bool:
    sheet, old = sides.lined_up(sort.sheet), sides.base.cell(at).formula
    if sort.takes(at) or not has_cell(sides.result, at):
        return False
    known = set(bound.areas(sides.lined_up(at.sheet).bound(old, *at[1:]), sheet.book, at)) if old else set()
    picked = (
        area for on, area in set(bound.areas(formula, sheet.book, at)) - known if on == sheet.id and area.height == 1
    )
    return any(sort.place(cell := host_at(sheet, *area[:2])) != cell and cell[:2] != at[:2] for area in picked)


def warn_of_blocked_spills(sides: Sides, merged: Snapshot, trunk: Snapshot) -> None:
    for sheet in sides.result.sheets():
        for row, old, new in trunk.changes(merged, sheet.results_collection):
            blocked = (id for id, value in (new or {}).items() if value == _BLOCKED != (old or {}).get(id))
            for at in (Host(sheet.id, row, id) for id in blocked):
                drafted = sides.draft.own.sheet_by_id(at.sheet).value_by_id(*at[1:])
                if has_cell(sides.result, at) and drafted != decode_value(_BLOCKED):
                    message = "The formula in {where} now gives #SPILL!: the cells that it needs are no longer empty."
                    sides.warn("blocked-spill", one_cell(at), message)
