"""Sorts and cut-and-paste as permutations of cells by id, logged so that a merge can replay them on the other side.

A cut is a permutation too: what it lands on goes to the cells that it left, and the cut then clears those.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct

from redraft.core.ids import digest
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell, Formula, IdBox
from redraft.units.sheet.formula import rewrite
from redraft.units.sheet.formula.bound import Bound, Link, pack, unpack
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.own_row import keeps_to_its_row
from redraft.units.sheet.formula.references import FIXED_BOTTOM, FIXED_LEFT, FIXED_RIGHT, FIXED_TOP, NO_AREA
from redraft.units.sheet.worksheet import Row

MOVES = "moves"
Remap = Callable[[int, IdBox], tuple[int, IdBox]]
"""Takes a sheet's id and a box on it, with 0 for an open edge, to where a reference to them points afterwards."""

_ON_ONE_CELL = ("comment", "shape", "threadedComment", "hyperlink")


class Move(Struct, dict=True):
    """The cell at `rows[i]`, `columns[j]` of `sheet` goes to `to_rows[i]`, `to_columns[j]` of `to_sheet`."""

    is_cut: bool
    sheet: int
    rows: list[int]
    columns: list[int]
    to_sheet: int
    to_rows: list[int]
    to_columns: list[int]

    @classmethod
    def sort(cls, sheet: int, places: Mapping[int, int], columns: list[int]) -> Move:
        """`places` takes row ids to row ids. Rows that stay are listed too: they keep their turn among the others."""
        return cls(False, sheet, list(places), columns, sheet, list(places.values()), columns)

    def inverse(self) -> Move:
        return Move(self.is_cut, self.to_sheet, self.to_rows, self.to_columns, self.sheet, self.rows, self.columns)

    @cached_property
    def row_map(self) -> dict[int, int]:
        return dict(zip(self.rows, self.to_rows, strict=True))

    @cached_property
    def column_map(self) -> dict[int, int]:
        return dict(zip(self.columns, self.to_columns, strict=True))

    def takes(self, cell: Host) -> bool:
        return cell.sheet == self.sheet and cell.row in self.row_map and cell.column in self.column_map

    def place(self, cell: Host) -> Host:
        """Where the content of a cell ends up."""
        if self.takes(cell):
            return Host(self.to_sheet, self.row_map[cell.row], self.column_map[cell.column])
        while self.is_cut and self._back.takes(cell):
            cell = self._back.place(cell)
        return cell

    def cells(self) -> Iterator[Host]:
        """Every cell whose content goes elsewhere."""
        rows = self.rows if self.is_cut else [row for row, to in self.row_map.items() if row != to]
        yield from (Host(self.sheet, row, column) for row in rows for column in self.columns)
        yield from self.pasted_over()

    def pasted_over(self) -> Iterator[Host]:
        landing = (Host(self.to_sheet, row, column) for row in self.to_rows for column in self.to_columns)
        return (cell for cell in landing if not self.takes(cell)) if self.is_cut else iter(())

    def overlaps(self, other: Move) -> bool:
        return any(
            ours.sheet == theirs.sheet
            and not ours.column_map.keys().isdisjoint(theirs.column_map)
            and not ours.row_map.keys().isdisjoint(theirs.row_map)
            for ours in (self, self._back)
            for theirs in (other, other._back)
        )

    def remap(self, sheet: int, box: IdBox) -> tuple[int, IdBox]:
        first, last = Host(sheet, *box[:2]), Host(sheet, *box[2:])
        if not (self.takes(first) and self.takes(last)):
            return sheet, box
        return self.to_sheet, (*self.place(first)[1:], *self.place(last)[1:])

    @cached_property
    def _back(self) -> Move:
        return self.inverse()


def log_move(book: Book, move: Move) -> None:
    """A name is a serial number, which keeps the order, and a hash, which tells the same move on another side."""
    names = book.snapshot().names(MOVES)
    number = int(names[-1].partition("-")[0]) + 1 if names else 1
    record = msgspec.to_builtins(move)
    book.editor.put(MOVES, f"{number:09}-{digest(record)}", record)


def moves_between(before: Snapshot, after: Snapshot) -> list[Move]:
    """What takes the cells of one state to their places in another, which may be older."""
    if before.fingerprint(MOVES) == after.fingerprint(MOVES):
        return []
    old, new = before.names(MOVES), after.names(MOVES)
    shared = next((index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None)
    shared = min(len(old), len(new)) if shared is None else shared
    undone = [msgspec.convert(before.get(MOVES, name), Move).inverse() for name in reversed(old[shared:])]
    moves: list[Move] = []
    for move in undone + [msgspec.convert(after.get(MOVES, name), Move) for name in new[shared:]]:
        if moves and is_same_move(moves[-1].inverse(), move):
            moves.pop()
        else:
            moves.append(move)
    return moves


def is_same_move(left: Move, right: Move) -> bool:
    def facts(move: Move) -> tuple[Any, ...]:
        return move.is_cut, move.sheet, move.to_sheet, move.row_map, move.column_map

    return facts(left) == facts(right)


def permute(book: Book, move: Move, carry: Callable[[Bound, Host, Host], Bound] | None = None) -> None:
    """Moves the cells, and the notes and links on them. Other references are the caller's.

    `carry` rewrites a formula for its new cell. By default a sort shifts it, and a cut keeps what it points at.
    """

    def shifted(formula: Bound, source: Host, target: Host) -> Bound:
        return formula if keeps_to_its_row(formula) else rewrite.copy(formula, book, source, target, sorting=True)

    carry = carry or (rewrite.rehost if move.is_cut else shifted)
    written: dict[tuple[int, int], dict[int, Cell | None]] = defaultdict(dict)
    read: dict[tuple[int, int], Row] = {}
    for source in move.cells():
        sheet, target = book.sheet_by_id(source.sheet), move.place(source)
        if (row := read.get(source[:2])) is None:
            row = read[source[:2]] = sheet.row(source.row)
        cell = row.get(source.column) or sheet.blank(source.row, source.column)
        cell = sheet.input_cell(source.row, source.column, cell)
        if formula := cell.formula:
            array = formula.array and move.remap(source.sheet, formula.array)[1]
            if array and array[:2] == array[2:]:
                # `remap` leaves out the cells that make way for a cut, though they move too.
                array = target[1:] * 2
            text = carry(sheet.bound(formula, source.row, source.column), source, target)
            cell = cell._replace(formula=Formula(text, (0, 0), array, formula.dynamic, formula.attributes))
        written[target.sheet, target.row][target.column] = cell
    for (sheet_id, row_id), cells in written.items():
        book.sheet_by_id(sheet_id).put_cells(row_id, cells, read.get((sheet_id, row_id)))
    remap_places(book, move.sheet, move.remap, None if move.is_cut else _ON_ONE_CELL)


def remap_places(book: Book, sheet_id: int, remap: Remap, kinds: Iterable[str] | None = None) -> None:
    """Moves the features that are on moved cells. One that lands on another sheet goes there whole, or stays."""
    sheet = book.sheet_by_id(sheet_id)
    for kind in sheet.feature_kinds() if kinds is None else kinds:
        for feature in list(sheet.stored_features(kind).values()):
            record = feature.bound()
            refs, landings = dict(record["refs"]), set[int]()
            for slot, boxes in record["refs"].items():
                if slot.startswith("areas") and (kinds is None or all(box[:2] == box[2:] for box in boxes)):
                    moved = [remap(sheet_id, tuple(box)) for box in boxes]
                    refs[slot] = [list(box) for _, box in moved]
                    landings.update(landing for landing, _ in moved)
            if "noteRow:0" in refs and "noteColumn:0" in refs:
                landing, box = remap(sheet_id, (refs["noteRow:0"], refs["noteColumn:0"]) * 2)
                refs["noteRow:0"], refs["noteColumn:0"], landings = box[0], box[1], {landing}
            if len(landings) != 1 or (refs == record["refs"] and landings == {sheet_id}):
                continue
            for slot in (slot for slot in refs if slot.startswith(("tableColumn", "filter"))):
                top = record["refs"]["areas:0"][0][0]
                refs[slot] = remap(sheet_id, (top, refs[slot]) * 2)[1][1]
            feature.delete()
            book.sheet_by_id(landings.pop()).put_feature(kind, feature.id, record | {"refs": refs})


def remap_formula(formula: Bound, host: Host, remap: Remap) -> Bound:
    def remapped(link: Link) -> Link:
        if isinstance(link.sheets, str) or len(link.sheets) == 2 or link.flags & NO_AREA:
            return link
        (top, bottom), (left, right) = link.row_ids(host.row), link.column_ids(host.column)
        old = link.sheets[0] if link.sheets else host.sheet
        sheet, box = remap(old, (top or 0, left or 0, bottom or 0, right or 0))
        origins = (FIXED_TOP, host.row), (FIXED_LEFT, host.column), (FIXED_BOTTOM, host.row), (FIXED_RIGHT, host.column)
        sides = (
            None if side is None else id - (0 if link.flags & fixed else origin)
            for side, id, (fixed, origin) in zip(link[2:], box, origins, strict=True)
        )
        return Link(link.sheets if sheet == old else (sheet,) * (sheet != host.sheet), link.flags, *sides)

    return pack(part if isinstance(part, str) else remapped(part) for part in unpack(formula))
