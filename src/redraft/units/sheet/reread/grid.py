"""Gives a sheet the rows, columns and row order that it has in the saved file."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby

from redraft.core.axis import Axis
from redraft.core.ids import fresh_id
from redraft.units.sheet.cells import Cell, Error
from redraft.units.sheet.moves import Move, log_move, permute
from redraft.units.sheet.reread.alignment import align
from redraft.units.sheet.reread.regions import array_results, pivot_cells
from redraft.units.sheet.worksheet import Worksheet

Grid = dict[int, dict[int, Hashable]]
"""Row -> column -> a cell's mark, by position."""

_SAMPLED_ROWS = 2000
_FORMULA = ("=",)


def marks(sheet: Worksheet, values_only: bool) -> Grid:
    """What tells cells apart and survives an insert: a constant's value, and only the fact of a formula."""
    grid: Grid = defaultdict(dict)
    for row, column, cell in sheet.cells(results=values_only):
        if not cell.is_blank:
            is_constant = values_only or not (cell.formula or isinstance(cell.value, bool | Error))
            grid[row][column] = _mark(cell) if is_constant else _FORMULA
    for row, column in () if values_only else array_results(sheet):
        grid[row][column] = _FORMULA
    for row, column in () if values_only else pivot_cells(sheet):
        grid[row].pop(column, None)
    return {row: cells for row, cells in grid.items() if cells}


def restructure(sheet: Worksheet, old: Grid, new: Grid) -> list[int]:
    """Returns the ids of the rows that could only be paired by guessing."""
    columns = align(_columns(old, new), _columns(new, old)).kept
    rows = align(
        _rows(old, {at + 1: at for at in columns}), _rows(new, {to + 1: at for at, to in columns.items()}), True
    )
    old_ids = sheet.rows.ids(1, max(old, default=0))
    paired = rows.kept | rows.moved
    # Ids never change order, so the rows that stay take the new places in turn, and their contents then move.
    slots = dict(zip(sorted(paired), sorted(paired.values()), strict=True))
    sheet.put_axes(
        _reshaped(sheet.rows, slots, max(old, default=0), max(new, default=0)),
        _reshaped(sheet.columns, columns, _width(old), _width(new)),
    )
    places = {old_ids[at]: sheet.rows.id_at(to + 1) for at, to in paired.items()}
    moved = sorted(at for at in slots if places[old_ids[at]] != old_ids[at])
    if moved:
        used = {column for at in moved for column in new.get(paired[at] + 1, ())} or {1}
        between = (old_ids[at] for at in sorted(slots) if moved[0] <= at <= moved[-1])
        move = Move.sort(sheet.id, {id: places[id] for id in between}, sheet.columns.ids(min(used), max(used)))
        permute(sheet.book, move)
        log_move(sheet.book, move)
    return [places[old_ids[at]] for at in sorted(rows.guessed)]


def _mark(cell: Cell) -> Hashable:
    value = cell.value
    return float(f"{value:.14g}") if type(value) is float else (value,) if type(value) is bool else value


def _width(grid: Grid) -> int:
    return max((max(cells) for cells in grid.values()), default=0)


def _columns(grid: Grid, other: Grid) -> list[frozenset[Hashable]]:
    """Rows may have come, gone or been sorted, so a column is the set of its values, with its first one again."""
    columns: list[set[Hashable]] = [set() for _ in range(_width(grid))]
    is_large = max(len(grid), len(other)) > _SAMPLED_ROWS
    for _, cells in sorted(grid.items()):
        for column, mark in cells.items():
            held = columns[column - 1]
            held.update([("first", mark)] if not held else ())
            held.update([mark] if not is_large or len(held) < _SAMPLED_ROWS else ())
    return list(map(frozenset, columns))


def _rows(grid: Grid, keys: dict[int, int]) -> list[frozenset[Hashable]]:
    rows = (grid.get(row, {}) for row in range(1, max(grid, default=0) + 1))
    return [frozenset(hash((keys[column], mark)) for column, mark in cells.items() if column in keys) for cells in rows]


def _reshaped(axis: Axis, pairs: dict[int, int], old_count: int, new_count: int) -> Axis:
    """Past the last pair nothing is inserted, and lines are deleted only if they have not just become empty."""
    last_old, last_new = max(pairs, default=-1), max(pairs.values(), default=-1)
    doomed = [at for at in range(old_count if new_count == last_new + 1 and pairs else last_old) if at not in pairs]
    for first, count in reversed(list(_runs(doomed))):
        axis = axis.delete(first + 1, count)
    taken = set(pairs.values())
    for first, count in _runs([at for at in range(last_new) if at not in taken]):
        axis = axis.insert(first + 1, count, fresh_id(count))
    return axis


def _runs(indexes: list[int]) -> Iterator[tuple[int, int]]:
    for _, group in groupby(enumerate(indexes), key=lambda pair: pair[1] - pair[0]):
        run = list(group)
        yield run[0][1], len(run)
