"""The bound form: a stored formula whose references hold ids, so that they follow their cells.

It is MessagePack bytes of literal text and links. A side without `$` is kept as its id minus the id of the host's row
or column. So all the cells of a filled column share one value, which means something only together with its host.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import msgspec

from redraft.core.errors import RedraftError
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area
from redraft.units.sheet.formula.grid import Grid, GridSheet, Host, Line
from redraft.units.sheet.formula.references import (
    FIXED_BOTTOM,
    FIXED_LEFT,
    FIXED_RIGHT,
    FIXED_TOP,
    NO_AREA,
    WHOLE_COLUMNS,
    WHOLE_ROWS,
    Part,
    Reference,
    Sheets,
    broken,
    sheet_prefix,
    split,
)
from redraft.units.sheet.formula.storage import to_stored, to_typed

Bound = bytes


class Link(NamedTuple):
    """A bound reference. `sheets` has ids where a Reference has names. A side that is None is the grid's edge.

    A 3D or external reference has no single axis to follow, so its ids are its positions.
    """

    sheets: tuple[int, ...] | str
    flags: int
    top: int | None = None
    left: int | None = None
    bottom: int | None = None
    right: int | None = None

    def row_ids(self, host_row: int) -> tuple[int | None, int | None]:
        return _id(self.top, self.flags & FIXED_TOP, host_row), _id(self.bottom, self.flags & FIXED_BOTTOM, host_row)

    def column_ids(self, host_column: int) -> tuple[int | None, int | None]:
        left = _id(self.left, self.flags & FIXED_LEFT, host_column)
        return left, _id(self.right, self.flags & FIXED_RIGHT, host_column)


_decode = msgspec.msgpack.Decoder(tuple[str | Link, ...]).decode
_encode = msgspec.msgpack.Encoder().encode


@lru_cache(maxsize=16384)
def unpack(bound: Bound) -> tuple[str | Link, ...]:
    return _decode(bound)


def pack(parts: Iterable[str | Link]) -> Bound:
    joined: list[str | Link] = []
    for part in parts:
        if joined and isinstance(part, str) and isinstance(joined[-1], str):
            joined[-1] += part
        else:
            joined.append(part)
    return _encode(joined)


def bind_typed(typed: str, grid: Grid, host: Host, table: str = "") -> Bound:
    """Checks and binds what somebody typed. `table` is the one that holds the cell, if any."""
    parts = split(to_stored(typed, table))
    for part in parts:
        for name in () if isinstance(part, str) or isinstance(part.sheets, str) else part.sheets:
            if grid.find_sheet(name) is None:
                message = f"The formula {typed} refers to a sheet {name!r}, and there is none."
                raise RedraftError("not-found", message, "Check its name, or add that sheet first.")
    return bind_parts(parts, grid, host)


def bind(stored: str, grid: Grid, host: Host) -> Bound:
    """Binds stored text that is in today's positions and sheet names."""
    return bind_parts(split(stored), grid, host)


def bind_parts(parts: Iterable[Part], grid: Grid, host: Host) -> Bound:
    return pack(part if isinstance(part, str) else _link(part, grid, host) for part in parts)


def bind_imported(stored: str, grid: Grid, host: Host) -> Bound:
    """Binds text that is as the imported file had it, where ids are positions.

    For a shared formula, pass the master's cell as the host: the result then serves every follower too.
    """
    return pack(
        part if isinstance(part, str) else _relative(part, _sheet_ids(part.sheets, grid.imported_sheet), host)
        for part in split(stored)
    )


def resolve(bound: Bound, grid: Grid, host: Host) -> list[Part]:
    """The formula in today's positions and sheet names."""
    parts: list[Part] = []
    for link in unpack(bound):
        if isinstance(link, str):
            parts.append(link)
        elif (sheets := sheet_names(link, grid)) is None:
            parts.append("#REF!")
        elif link.flags & NO_AREA:
            parts.append(Reference(sheets, NO_AREA))
        elif area := locate(link, grid, host):
            parts.append(Reference(sheets, link.flags, *area))
        else:
            parts += broken(Reference(sheets, link.flags))
    return parts


def stored_text(bound: Bound, grid: Grid, host: Host) -> str:
    """As a file holds it, with prefixes and without `=`."""
    return "".join(map(str, resolve(bound, grid, host)))


def typed_text(bound: Bound, grid: Grid, host: Host) -> str:
    """As people read it."""
    return to_typed(stored_text(bound, grid, host))


def areas(bound: Bound, grid: Grid, host: Host) -> Iterator[tuple[int, Area]]:
    """(sheet id, area) for each reference to living cells of this workbook. Names and tables are not followed."""
    for link in unpack(bound):
        if isinstance(link, Link) and not link.flags & NO_AREA and (area := locate(link, grid, host)):
            yield from ((sheet.id, area) for sheet in linked_sheets(link, grid, host))


def count_broken(bound: Bound, grid: Grid, host: Host) -> int:
    """How many of its references point at deleted cells or sheets."""
    links = (link for link in unpack(bound) if isinstance(link, Link))
    return sum(
        sheet_names(link, grid) is None or not (link.flags & NO_AREA or locate(link, grid, host)) for link in links
    )


def linked_sheets(link: Link, grid: Grid, host: Host) -> list[GridSheet]:
    if isinstance(link.sheets, str):
        return []
    if len(link.sheets) == 2:
        return list(grid.sheets_between(*link.sheets))
    sheet = axis_sheet(link, grid, host)
    return [sheet] if sheet and not sheet.deleted else []


def sheet_names(link: Link, grid: Grid) -> Sheets | None:
    """None if the sheet is gone."""
    if isinstance(link.sheets, str):
        return link.sheets
    if not link.sheets:
        return ()
    names = [sheet.name for sheet in linked_sheets(link, grid, Host(0))]
    return (names[0], names[-1]) if len(names) > 1 else tuple(names) or None


def axis_sheet(link: Link, grid: Grid, host: Host) -> GridSheet | None:
    """The sheet whose row and column ids the link holds."""
    if isinstance(link.sheets, str) or len(link.sheets) == 2:
        return None
    id = link.sheets[0] if link.sheets else host.sheet
    return grid.sheet_by_id(id) if id else None


def locate(link: Link, grid: Grid, host: Host) -> Area | None:
    """Where a link points today, or None if those cells are gone."""
    sheet = axis_sheet(link, grid, host)
    rows = positions(sheet.rows if sheet else None, *link.row_ids(host.row), MAX_ROWS)
    columns = positions(sheet.columns if sheet else None, *link.column_ids(host.column), MAX_COLUMNS)
    return Area(rows[0], columns[0], rows[1], columns[1]) if rows and columns else None


def positions(line: Line | None, first: int | None, last: int | None, size: int) -> tuple[int, int] | None:
    """The span of two ids, of which the first may be None for a whole axis, and the last for an open end."""
    if first is None:
        return 1, size
    # A shared formula that runs off one edge of the grid comes in at the other.
    first += size * (first < 1)
    last = None if last is None else last + size * (last < 1)
    if line is None:
        span: tuple[int, int] | None = (first, size) if last is None else (min(first, last), max(first, last))
    elif last is None:
        span = line.span(first, line.id_at(2 * size))
    elif first == last:
        span = (position, position) if (position := line.position(first)) else None
    else:
        span = line.span(first, last) or line.span(last, first)
    return (span[0], min(span[1], size)) if span and span[0] <= size else None


def _id(side: int | None, fixed: int, host: int) -> int | None:
    return side if fixed or side is None else side + host


def _sheet_ids(sheets: Sheets, find: Callable[[str], GridSheet | None]) -> tuple[int, ...] | str:
    if isinstance(sheets, str):
        return sheets
    ids = tuple(sheet.id for name in sheets if (sheet := find(name)))
    return ids if len(ids) == len(sheets) else sheet_prefix(sheets)


def _link(reference: Reference, grid: Grid, host: Host) -> Link:
    sheets = _sheet_ids(reference.sheets, grid.find_sheet)
    return _relative(reference, sheets, host, axis_sheet(Link(sheets, 0), grid, host))


def _relative(reference: Reference, sheets: tuple[int, ...] | str, host: Host, on: GridSheet | None = None) -> Link:
    _, flags, top, left, bottom, right = reference
    if flags & NO_AREA:
        return Link(sheets, flags)

    def side(position: int, line: Line | None, fixed: int, origin: int) -> int:
        return (line.id_at(position) if line else position) - (0 if flags & fixed else origin)

    rows, columns = (on.rows, on.columns) if on else (None, None)
    is_open = bottom == MAX_ROWS and top < bottom
    return Link(
        sheets,
        flags,
        None if flags & WHOLE_COLUMNS else side(top, rows, FIXED_TOP, host.row),
        None if flags & WHOLE_ROWS else side(left, columns, FIXED_LEFT, host.column),
        None if is_open else side(bottom, rows, FIXED_BOTTOM, host.row),
        None if flags & WHOLE_ROWS else side(right, columns, FIXED_RIGHT, host.column),
    )
