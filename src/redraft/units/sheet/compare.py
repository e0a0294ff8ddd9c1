"""Finds what differs between two states of a workbook, at a cost that follows the difference."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from redraft.core.snapshot import same
from redraft.units.sheet.book import FILES, Book
from redraft.units.sheet.cells import Cell, same_value
from redraft.units.sheet.features import Feature, FeatureOwner
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.moves import Move, permute, remap_formula
from redraft.units.sheet.rewriting import rewrite_cells, rewrite_features
from redraft.units.sheet.shown import json_value
from redraft.units.sheet.styles import STYLES, differing
from redraft.units.sheet.worksheet import Worksheet

AXIS_NAMES = ("rows", "columns")
LARGEST_LISTED_BLOCK = 24
"""A block of more cells than this reads as one change, or one conflict."""


def changed_columns(before: Book, after: Book, collection: str) -> dict[int, list[int]]:
    """Row id -> the column ids whose stored entries differ, for a collection of cells or of results."""
    found = {}
    for row, old, new in before.snapshot().changes(after.snapshot(), collection):
        old, new = old or {}, new or {}
        found[row] = [id for id in {**old, **new} if id not in old or id not in new or not same(old[id], new[id])]
    return found


def changed_cells(before: Book, after: Book) -> Iterator[Host]:
    """Every cell that may differ."""
    for collection in before.snapshot().changed_collections(after.snapshot()):
        if collection.startswith("cells/"):
            sheet = int(collection.partition("/")[2])
            for row, columns in changed_columns(before, after, collection).items():
                yield from (Host(sheet, row, column) for column in columns)


def changed_features(before: Book, after: Book) -> Iterator[tuple[Feature | None, Feature | None]]:
    for collection in before.snapshot().changed_collections(after.snapshot()):
        if collection.startswith("features/"):
            _, owner, kind = collection.split("/")
            old, new = (owner_of(book, int(owner)).stored_features(kind) for book in (before, after))
            ids = (id for id, _, _ in before.snapshot().changes(after.snapshot(), collection))
            yield from ((old.get(id), new.get(id)) for id in ids if not same_feature(old.get(id), new.get(id)))


def has_cell(book: Book, cell: Host) -> bool:
    sheet = book.sheet_by_id(cell.sheet)
    return not sheet.deleted and bool(sheet.rows.position(cell.row) and sheet.columns.position(cell.column))


def owner_of(book: Book, id: int) -> FeatureOwner:
    return book.sheet_by_id(id) if id else book


def same_feature(left: Feature | None, right: Feature | None) -> bool:
    if left is None or right is None:
        return left is right
    return same(left.record, right.record) or same(left.bound(), right.bound())


def same_content(sheet: Worksheet, row: int, column: int, left: Cell, right: Cell) -> bool:
    """Whether two versions of a cell hold the same, whatever their styles and stored results."""
    if not (left.formula and right.formula):
        return not (left.formula or right.formula) and same_value(left.value, right.value) and left[3:] == right[3:]
    ours, theirs = ((None if each.dynamic else each.array, each.attributes) for each in (left.formula, right.formula))
    if ours != theirs:
        return False
    is_equal = left.formula[:2] == right.formula[:2]
    return is_equal or sheet.bound(left.formula, row, column) == sheet.bound(right.formula, row, column)


def has_line_style(old: Worksheet, new: Worksheet, row: int, column: int, before: Cell, after: Cell) -> bool:
    """Whether a cell's style changed only because its whole row or column was formatted."""
    for name, id in (("rows", row), ("columns", column)):
        was, now = (sheet.formats(name).get(id).get("style", 0) for sheet in (old, new))
        if was != now:
            changes = differing(old.book.styles.get(was), new.book.styles.get(now))
            expected = {
                name: value for name, value in {**old.book.styles.get(before.style), **changes}.items() if value
            }
            if expected == new.book.styles.get(after.style):
                return True
    return False


def plain_content(sheet: Worksheet, row: int, column: int, cell: Cell) -> Any:
    """The formula's text, or else the value as JSON."""
    return sheet.formula_text(cell, row, column) or json_value(sheet.book, cell)


def widen(books: Sequence[Book], moves: Iterable[Move] = ()) -> None:
    """Gives the books every sheet, row, column, style and file that any of them has, so that cells can pass between."""
    records = {sheet.id: sheet.record for book in books for sheet in book.all_sheets()}
    snapshots = [book.snapshot() for book in books]
    moved: dict[tuple[int, str], set[int]] = {}
    for move in (each for logged in moves for each in (logged, logged.inverse())):
        for name in AXIS_NAMES:
            moved.setdefault((move.sheet, name), set()).update(getattr(move, name))
    for id, record in records.items():
        sheets, axes = [book.sheet_by_id(id) for book in books], {}
        for name in AXIS_NAMES:
            axis, *others = (sheet.axis(name) for sheet in sheets)
            for other in (other for other in others if other.record != axis.record):
                axis = axis.including(other).with_life(other.only_here(axis), alive=True)
            dead = [range(each, each + 1) for each in moved.get((id, name), ()) if axis.position(each) is None]
            axes[name] = axis.with_life(dead, alive=True) if dead else axis
        for book, sheet in zip(books, sheets, strict=True):
            if sheet.deleted or any(sheet.axis(name).record != axis.record for name, axis in axes.items()):
                book.put_sheet(id, (sheet.record if sheet.name else record) | {"deleted": None}).put_axes(**axes)
    for book, own in zip(books, snapshots, strict=True):
        for collection in (STYLES, FILES):
            for snapshot in snapshots:
                book.editor.put_all(collection, ((id, new) for id, _, new in own.changes(snapshot, collection) if new))


def replay(book: Book, move: Move, readers: Iterable[Host]) -> None:
    """Makes a logged move in another state. After a cut, references in `readers` and in features follow."""

    def followed(formula: Bound, host: Host) -> Bound:
        return remap_formula(formula, host, move.remap)

    if move.is_cut:
        rewrite_cells(book, {*readers, *move.cells()}, followed)
        rewrite_features(book, followed)
    permute(book, move)


def blocks[T](cells: Iterable[tuple[int, int, T]]) -> list[tuple[Area, list[tuple[int, int, T]]]]:
    """Groups (row, column, item) by cells that touch, with the area around each group."""
    groups: list[list[tuple[int, int, T]]] = []
    leaders: list[int] = []
    group_at: dict[tuple[int, int], int] = {}

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    for cell in sorted(cells, key=lambda cell: cell[:2]):
        left, above = group_at.get((cell[0], cell[1] - 1)), group_at.get((cell[0] - 1, cell[1]))
        if (index := above if left is None else left) is None:
            index = len(groups)
            groups.append([])
            leaders.append(index)
        elif above is not None and above != index:
            low, high = sorted((leader(index), leader(above)))
            leaders[high] = low
        groups[index].append(cell)
        group_at[cell[:2]] = index
    for index, group in enumerate(groups):
        if leader(index) != index:
            groups[leader(index)] += group
    whole = (sorted(group, key=lambda cell: cell[:2]) for index, group in enumerate(groups) if leaders[index] == index)
    return [(_around(group), group) for group in whole]


def _around[T](cells: list[tuple[int, int, T]]) -> Area:
    columns = [column for _, column, _ in cells]
    return Area(cells[0][0], min(columns), cells[-1][0], max(columns))
