"""Edits that merge cleanly and may still be wrong together: stale reads, and rows that a formula misses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from redraft.units.sheet import calc
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell, Formula, same_value
from redraft.units.sheet.compare import AXIS_NAMES, changed_columns, has_cell
from redraft.units.sheet.describe import quoted
from redraft.units.sheet.edits.contents import host_at
from redraft.units.sheet.formula import bound, rewrite
from redraft.units.sheet.formula.address import GRID, Area
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.merge.sides import Side, Sides, one_cell
from redraft.units.sheet.moves import Move
from redraft.units.sheet.places import band, location_of
from redraft.units.sheet.table_columns import data_rows, table_at
from redraft.units.sheet.worksheet import Worksheet

_NAMED_CELLS = 5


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


def mind_added_rows(sides: Sides) -> None:
    """Rows that one side added, against the formulas that the other wrote without knowing of them."""
    for adder, writer in sides.pairs:
        written = list(sides.formulas_written(writer))
        added = _added_rows(sides, adder, writer) if written else {}
        missed: dict[tuple[int, int], list[str]] = defaultdict(list)
        for at, formula in written if added else ():
            if has_cell(sides.result, at) and sides.result.sheet_by_id(at.sheet).cell_by_id(*at[1:]).formula:
                for sheet_id, row, words in (
                    *_gaps_under(sides, writer, at, formula, added),
                    *_totals_above(sides, at, formula, added),
                ):
                    missed[sheet_id, row].append(words)
        for (sheet_id, row), reasons in missed.items():
            sheet = sides.result.sheet_by_id(sheet_id)
            last = _end_of_block(added[sheet_id], row)
            message = f"{adder.words.capitalize()} added {{where}}, which {writer.words}'s {reasons[0]} leaves out."
            sides.warn("missed-row", (sheet_id, (sheet.rows.id_at(row), 0, sheet.rows.id_at(last), 0)), message)


def _added_rows(sides: Sides, adder: Side, other: Side) -> dict[int, set[int]]:
    """Sheet -> the positions in the result of rows with content that were empty or absent for the other side."""
    added: dict[int, set[int]] = defaultdict(set)
    for sheet_id, row in {at[:2] for at in adder.changed if adder.has(at) and not adder.cell(at).is_blank}:
        position = sides.result.sheet_by_id(sheet_id).rows.position(row)
        known = other.own.sheet_by_id(sheet_id)
        is_empty = not known.rows.position(row) or not other.lined_up.sheet_by_id(sheet_id).has_content(row)
        if position and not known.deleted and is_empty:
            added[sheet_id].add(position)
    return added


def _end_of_block(rows: set[int], row: int) -> int:
    while row + 1 in rows:
        row += 1
    return row


def _gaps_under(
    sides: Sides, writer: Side, at: Host, formula: bytes, added: dict[int, set[int]]
) -> Iterator[tuple[int, int, str]]:
    """Added rows just under a formula that is part of a filled column. In a table, they get the formula."""
    sheet = sides.result.sheet_by_id(at.sheet)
    row, column = sheet.rows.position(at.row) or 0, sheet.columns.position(at.column) or 0
    if row + 1 not in added.get(at.sheet, ()):
        return
    last = _end_of_block(added[at.sheet], row + 1)
    gaps = [below for below in range(row + 1, last + 1) if sheet.cell(below, column).is_blank]
    if not gaps or not _is_filled(writer.own.sheet_by_id(at.sheet), writer, at, formula):
        return
    table = table_at(sheet, row, column)
    if table is None or not data_rows(table).holds(last, column):
        yield at.sheet, row + 1, f"column of formulas like {quoted(writer.plain(at))}"
        return
    for below in gaps:
        host = Host(at.sheet, sheet.rows.id_at(below), at.column)
        copied = Formula(
            rewrite.copy(formula, sides.result, at, host), dynamic=calc.needs_array(sheet.book, sheet, formula)
        )
        sheet.put_cells(host.row, {host.column: Cell(None, sheet.cell_by_id(*at[1:]).style, copied)})


def _is_filled(sheet: Worksheet, writer: Side, at: Host, formula: bytes) -> bool:
    row = sheet.rows.position(at.row) or 0
    for neighbour in (at._replace(row=sheet.rows.id_at(near)) for near in (row - 1, row + 1) if near > 0):
        other = writer.cell(neighbour).formula
        if other and sheet.bound(other, *neighbour[1:]) == rewrite.copy(formula, sheet.book, at, neighbour):
            return True
    return False


def _totals_above(sides: Sides, at: Host, formula: bytes, added: dict[int, set[int]]) -> Iterator[tuple[int, int, str]]:
    """Added rows just under a range that the formula reads, with something in its columns."""
    book = sides.result
    for sheet_id, area in bound.areas(formula, book, at):
        if area.height > 1 and (row := area.bottom + 1) in added.get(sheet_id, ()):
            under = area._replace(top=row, bottom=row)
            if any(not cell.is_blank for _, _, cell in book.sheet_by_id(sheet_id).cells(under, results=False)):
                yield sheet_id, row, f"formula {quoted(bound.typed_text(formula, book, at))}"
