"""What a formula reads, and what reads a cell."""

from itertools import groupby
from typing import Any

from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.units.sheet import calc
from redraft.units.sheet.book import Book
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.inspect.search import describe_cell
from redraft.units.sheet.scope import address, find_range
from redraft.units.sheet.sources import readers_of
from redraft.units.sheet.worksheet import Worksheet


def inspect_precedents(snapshot: Snapshot, cell_address: str) -> dict[str, Any]:
    """The ranges that a cell's formula reads directly, also through names and tables."""
    book = Book(snapshot)
    sheet, area = find_range(book, cell_address)
    if area.size > 1:
        first = address(sheet, Area(*area[:2], *area[:2]))
        raise RedraftError("invalid-argument", f"{cell_address} is more than one cell.", f"Name one, such as {first}.")
    found = ((book.sheet_by_id(id), read) for id, read in calc.precedents(book, sheet, area.top, area.left))
    entries = [_entry(source, read) for source, read in found if source]
    reply = {**_describe(sheet, area.top, area.left), "precedents": entries}
    if any(name in (reply["formula"] or "").upper() for name in ("INDIRECT(", "OFFSET(")):
        reply["note"] = "INDIRECT and OFFSET choose their cells as they run, so this list is not exact."
    return reply


def inspect_dependents(snapshot: Snapshot, range_address: str) -> dict[str, Any]:
    """The formulas that read any of a range directly. Those that follow each other down a column are one entry."""
    book = Book(snapshot)
    sheet, area = find_range(book, range_address)
    cells = readers_of(sheet, area)
    stretches = []
    for _, run in groupby(enumerate(cells), lambda pair: (pair[1][0], pair[1][2], pair[1][1] - pair[0])):
        (reader, top, column), *others = (cell for _, cell in run)
        stretches.append((reader, Area(top, column, top + len(others), column)))
    entries = [_entry(*stretch) for stretch in stretches[: limits.MATCHES_IN_REPLY]]
    reply = {"range": address(sheet, area), "count": len(cells), "dependents": entries}
    if len(stretches) > len(entries):
        reply["note"] = f"Only the first {len(entries)} of {len(stretches):,} are listed. Name a smaller range."
    return reply


def _entry(sheet: Worksheet, area: Area) -> dict[str, Any]:
    """An area, with what its first cell holds."""
    first = _describe(sheet, area.top, area.left)
    return {"range": address(sheet, area), "display": first["display"], "formula": first["formula"]}


def _describe(sheet: Worksheet, row: int, column: int) -> dict[str, Any]:
    return describe_cell(sheet, row, column, sheet.cell(row, column)._replace(value=sheet.value(row, column)))
