"""What copying, filling, sorting, cutting and renaming do to a bound formula."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from redraft.units.sheet.formula.address import MAX_ROWS, Area
from redraft.units.sheet.formula.bound import Bound, Link, bind_parts, pack, resolve, unpack
from redraft.units.sheet.formula.grid import Grid, Host
from redraft.units.sheet.formula.lexer import Kind, Token, tokenize
from redraft.units.sheet.formula.references import (
    FIXED_BOTTOM,
    FIXED_LEFT,
    FIXED_RIGHT,
    FIXED_TOP,
    NO_AREA,
    Part,
    Reference,
    broken,
)
from redraft.units.sheet.formula.structured import parse_structured


class Cut(NamedTuple):
    """Cut and paste: `area` of sheet `source` lands on sheet `target`, that many rows and columns away."""

    source: int
    area: Area
    target: int
    rows: int
    columns: int


def copy(bound: Bound, grid: Grid, source: Host, target: Host, sorting: bool = False) -> Bound:
    """The formula of one cell, pasted into another. A sort leaves references to other sheets where they point."""
    (row, column), (new_row, new_column) = _position(grid, source), _position(grid, target)
    own = (grid.sheet_by_id(source.sheet).name,) if sorting else None
    return bind_parts(_shifted(resolve(bound, grid, source), new_row - row, new_column - column, own), grid, target)


def fill(bound: Bound, grid: Grid, source: Host, sheet: int, area: Area) -> Iterator[tuple[int, int, int, Bound]]:
    """The formula of `source`, pasted over an area: (column, top, bottom, bound) for each stretch that shares one."""
    row, column = _position(grid, source)
    parts, target = resolve(bound, grid, source), grid.sheet_by_id(sheet)
    starts = {area.top, area.bottom + 1, *(position for _, _, position in target.rows.runs(area.top, area.bottom))}
    for part in parts:
        if isinstance(part, Reference) and not part.flags & NO_AREA:
            starts.update(row + rows for rows in _breaks(part, grid, sheet, area.top - row, area.bottom - row))
    for top, end in pairwise(sorted(start for start in starts if area.top <= start <= area.bottom + 1)):
        for place in range(area.left, area.right + 1):
            host = Host(sheet, target.rows.id_at(top), target.columns.id_at(place))
            yield place, top, end - 1, bind_parts(_shifted(parts, top - row, place - column), grid, host)


def rehost(bound: Bound, source: Host, target: Host) -> Bound:
    """The same references, as another cell must hold them."""
    rows, columns = source.row - target.row, source.column - target.column
    steps = (FIXED_TOP, rows), (FIXED_LEFT, columns), (FIXED_BOTTOM, rows), (FIXED_RIGHT, columns)

    def moved(link: Link) -> Link:
        sides = (
            side if side is None or link.flags & fixed else side + step
            for side, (fixed, step) in zip(link[2:], steps, strict=True)
        )
        leaves_sheet = source.sheet and source.sheet != target.sheet and not link.sheets
        return Link((source.sheet,) if leaves_sheet else link.sheets, link.flags, *sides)

    return pack(part if isinstance(part, str) else moved(part) for part in unpack(bound))


def follow_cut(bound: Bound, grid: Grid, host: Host, cut: Cut, new_host: Host | None = None) -> Bound:
    """After a cut and paste. Give `new_host` if the formula's own cell moved. An unaffected formula stays equal."""
    new_host = new_host or host
    before = resolve(bound, grid, host)
    after: list[Part] = []
    for part in before:
        if isinstance(part, str) or part.flags & NO_AREA or isinstance(part.sheets, str) or len(part.sheets) == 2:
            after.append(part)
            continue
        named = grid.find_sheet(part.sheets[0]) if part.sheets else None
        if (moved := cut_area(named.id if named else host.sheet, part.area, cut)) is None:
            after += broken(part)
            continue
        sheet, area = moved
        is_plain = sheet == new_host.sheet and not part.sheets
        after.append(Reference(() if is_plain else (grid.sheet_by_id(sheet).name,), part.flags, *area))
    return bound if after == before and new_host == host else bind_parts(after, grid, new_host)


def cut_area(sheet: int, area: Area, cut: Cut) -> tuple[int, Area] | None:
    """Where a reference points after a cut and paste, or None if its cells were pasted over."""
    if sheet == cut.source and cut.area.covers(area):
        return cut.target, area.shifted(cut.rows, cut.columns)
    if sheet == cut.target and cut.area.shifted(cut.rows, cut.columns).covers(area):
        return None
    if sheet != cut.source or sheet != cut.target or not (taken := area.overlap(cut.area)):
        return sheet, area
    # A range follows one of its whole sides that is dragged along its own direction.
    if not cut.columns and taken.width == area.width and area.height < MAX_ROWS:
        top, bottom = _dragged(area.top, area.bottom, taken.top, taken.bottom, cut.rows)
        return sheet, area._replace(top=top, bottom=bottom)
    if not cut.rows and taken.height == area.height:
        left, right = _dragged(area.left, area.right, taken.left, taken.right, cut.columns)
        return sheet, area._replace(left=left, right=right)
    return sheet, area


def replace_sheets(bound: Bound, sheets: Mapping[int, int]) -> Bound:
    """With references to some sheets turned to others that have the same row and column ids, as copies do."""

    def replaced(link: Link) -> Link:
        if isinstance(link.sheets, str) or len(link.sheets) != 1:
            return link
        return link._replace(sheets=(sheets.get(link.sheets[0], link.sheets[0]),))

    return pack(part if isinstance(part, str) else replaced(part) for part in unpack(bound))


def rename(bound: Bound, old: str, new: str, columns: Mapping[str, str] | None = None) -> Bound:
    """After a defined name or a table was renamed. `columns` maps a table's old column names to new ones."""
    return pack(rename_in_text(part, old, new, columns) if isinstance(part, str) else part for part in unpack(bound))


def rename_in_text(stored: str, old: str, new: str, columns: Mapping[str, str] | None = None) -> str:
    by_lower_case = {name.lower(): renamed for name, renamed in (columns or {}).items()}

    def renamed(token: Token) -> str:
        if token.kind is Kind.STRUCTURED and (reference := parse_structured(token.text)).table.lower() == old.lower():
            changed = reference.renamed(new, by_lower_case)
            return token.text if changed == reference else changed.stored()
        is_name = token.kind in (Kind.NAME, Kind.FUNCTION) and token.text.lower() == old.lower()
        return new if is_name else token.text

    return "".join(map(renamed, tokenize(stored)))


def _position(grid: Grid, host: Host) -> tuple[int, int]:
    sheet = grid.sheet_by_id(host.sheet)
    row, column = sheet.rows.position(host.row), sheet.columns.position(host.column)
    if row is None or column is None:
        raise ValueError(f"{host} is a deleted cell")
    return row, column


def _shifted(parts: list[Part], rows: int, columns: int, only_sheet: tuple[str] | None = None) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, str) or (only_sheet and part.sheets not in ((), only_sheet)):
            yield part
        elif moved := part.shifted(rows, columns):
            yield moved
        else:
            yield from broken(part)


def _breaks(reference: Reference, grid: Grid, own_sheet: int, least: int, most: int) -> Iterator[int]:
    """The shifts, from `least` to `most` rows, at which a reference's bound form may change."""
    sheets = reference.sheets
    sheet = None if isinstance(sheets, str) or len(sheets) != 1 else grid.find_sheet(sheets[0])
    rows = (sheet or grid.sheet_by_id(own_sheet)).rows
    for row, other, fixed in (
        (reference.top, reference.bottom, FIXED_TOP),
        (reference.bottom, reference.top, FIXED_BOTTOM),
    ):
        if not reference.flags & fixed:
            yield from (1 - row, MAX_ROWS - row, MAX_ROWS + 1 - row)
            if reference.flags & (FIXED_TOP | FIXED_BOTTOM):
                yield from (other - row, other - row + 1)
            if (first := max(1, row + least)) <= (last := min(MAX_ROWS, row + most)):
                yield from (position - row for _, _, position in rows.runs(first, last))


def _dragged(first: int, last: int, taken_first: int, taken_last: int, step: int) -> tuple[int, int]:
    if taken_first == first and first + step <= last:
        return min(first + step, taken_last + 1), max(last, taken_last + step)
    if taken_last == last and last + step >= first:
        return min(first, taken_first + step), max(last + step, taken_first - 1)
    return first, last
