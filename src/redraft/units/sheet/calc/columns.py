"""Reads the values of a few columns over many rows, without building the rows' other cells."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from math import isfinite
from typing import Any

from redraft.core.snapshot import same
from redraft.units.sheet.book import Book
from redraft.units.sheet.calc.spans import Region, Span
from redraft.units.sheet.cells import BLANK, Value, decode_value
from redraft.units.sheet.formula.address import MAX_COLUMNS, column_name
from redraft.units.sheet.rawrows import attributes_of, column_of
from redraft.units.sheet.text import unescape
from redraft.units.sheet.worksheet import Worksheet

Column = dict[int, Value]
"""Row -> value. A blank cell is absent, or None."""

_MOST_NAMED = 8
_ROWS_AT_ONCE = 4096
_CELLS_AT_ONCE = 262_144
# Groups: column, row, attributes, and if the cell is written in a usual way, its stored value and its last sign.
_CELL = (
    rb'<c r="(%b)([0-9]++)"([^>/]*+)>(?:(?:<f[^>/]*+(?:/>|>[^<]*+</f>))?'
    rb"(?:(?:<v>|<is><t>)([^<]*+)(?:</v>|</t></is>)|<v ?/>)?</c(>))?"
)
_Found = tuple[bytes, bytes, bytes, bytes, bytes]


def read_region(book: Book, region: Region, with_results: bool) -> Iterator[tuple[int, int, Span, Column]]:
    """(sheet id, column, rows, values), in parts. Without results it is what the cells themselves hold."""
    wanted: dict[tuple[int, Span], list[int]] = defaultdict(list)
    # The engine takes a row's cells far more quickly from left to right.
    for sheet, column in sorted(region):
        for span in region[sheet, column]:
            wanted[sheet, span].append(column)
    for (sheet, (top, bottom)), columns in wanted.items():
        for start in range(top, bottom + 1, step := max(64, _CELLS_AT_ONCE // len(columns))):
            span = start, min(start + step - 1, bottom)
            for column, values in _values(book.sheet_by_id(sheet), columns, *span, with_results).items():
                yield sheet, column, span, values


def imported_values(sheet: Worksheet, column_ids: Collection[int], spans: Iterable[Span]) -> dict[int, Column]:
    """What the file had, by column id and row id."""
    found: dict[int, Column] = {id: {} for id in column_ids}
    for first, last in spans:
        _read_imported(sheet, first, last, found, 0)
    return found


def differing_keys(old: dict[int, Any], new: dict[int, Any]) -> list[int]:
    """The column ids in which two records of a row differ."""
    if not old or not new:
        return list(old or new)
    return [*(old.keys() ^ new.keys()), *(id for id in old.keys() & new.keys() if not same(old[id], new[id]))]


def _values(sheet: Worksheet, columns: Collection[int], top: int, bottom: int, with_results: bool) -> dict[int, Column]:
    snapshot = sheet.book.snapshot()
    found: dict[int, Column] = {column: {} for column in columns}
    by_id = {sheet.columns.id_at(column): values for column, values in found.items()}
    for first, count, position in sheet.rows.runs(top, bottom):
        last, shift = first + count - 1, position - first
        _read_imported(sheet, first, last, by_id, shift)
        for row_id, cells in snapshot.between(sheet.cells_collection, first, last):
            for column_id in cells.keys() & by_id.keys():
                by_id[column_id][row_id + shift] = decode_value(cells[column_id][0])
        for row_id, results in snapshot.between(sheet.results_collection, first, last) if with_results else ():
            for column_id in results.keys() & by_id.keys():
                by_id[column_id][row_id + shift] = decode_value(results[column_id])
    return found


def _imported_cells(sheet: Worksheet, first: int, last: int, wanted: Collection[bytes]) -> Iterator[list[_Found]]:
    """Each list is of one column."""
    if not wanted or first > (last := min(last, sheet.last_imported_row)):
        return
    rows = (raw for _, raw in sheet.book.snapshot().between(sheet.raw_collection, first, last))
    while body := b"".join(islice(rows, _ROWS_AT_ONCE)):
        if len(wanted) <= _MOST_NAMED:
            yield from filter(None, (_compiled(letters).findall(body) for letters in wanted))
            continue
        by_letters: dict[bytes, list[_Found]] = defaultdict(list)
        for found in _compiled(b"[A-Z]++").findall(body):
            by_letters[found[0]].append(found)
        yield from (cells for letters, cells in by_letters.items() if letters in wanted)


def _read_imported(sheet: Worksheet, first: int, last: int, by_id: dict[int, Column], shift: int) -> None:
    by_letters = {column_name(id).encode(): values for id, values in by_id.items() if id <= MAX_COLUMNS}
    for cells in _imported_cells(sheet, first, last, by_letters):
        _, row_ids, attributes, stored, ends = zip(*cells, strict=True)
        values = _alike(sheet, set(map(_kind, set(attributes))), stored) if all(ends) else None
        rows = [int(id) + shift for id in row_ids] if shift else map(int, row_ids)
        by_letters[cells[0][0]].update(zip(rows, values or [_value(sheet, cell) for cell in cells], strict=True))


def _alike(sheet: Worksheet, kinds: set[str], stored: Sequence[bytes]) -> Sequence[Value] | None:
    """The values of cells that are all of one kind, and all usual."""
    try:
        if kinds == {"n"} and not any(stored):
            return [None] * len(stored)
        if kinds == {"n"} and isfinite(sum(numbers := list(map(float, stored)))):
            return numbers
        if kinds == {"s"}:
            texts = {index: sheet.book.string(int(index))[0] for index in set(stored)}
            return list(map(texts.__getitem__, stored))
    except ValueError:
        pass
    return None


def _value(sheet: Worksheet, cell: _Found) -> Value:
    letters, row, attributes, stored, end = cell
    kind = _kind(attributes) if end else None
    try:
        if kind == "n" and (not stored or isfinite(number := float(stored))):
            return number if stored else None
        if stored and kind in ("s", "str", "inlineStr"):
            return sheet.book.string(int(stored))[0] if kind == "s" else unescape(stored)
    except ValueError:
        pass
    return sheet.imported_row(int(row)).get(column_of(letters), BLANK).value


@lru_cache(maxsize=512)
def _compiled(letters: bytes) -> re.Pattern[bytes]:
    return re.compile(_CELL % letters)


@lru_cache(maxsize=8192)
def _kind(attributes: bytes) -> str:
    return attributes_of(attributes).get("t", "n")
