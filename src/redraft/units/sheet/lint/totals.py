"""The rule about a total whose range stops short of the numbers beside it."""

import re
from collections.abc import Iterator

from redraft.units.sheet.formula.address import GRID, Area, cell_name
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.references import NO_AREA, Reference, shift_text, split
from redraft.units.sheet.lint.faults import Fault
from redraft.units.sheet.lint.patterns import own_sheet_areas
from redraft.units.sheet.number_format import is_date_format
from redraft.units.sheet.shown import formula_at, is_number, number_format
from redraft.units.sheet.sources import readers_of, source_areas
from redraft.units.sheet.worksheet import Worksheet

_NAMES = re.compile(rb"SUM\(|AVERAGE\(|SUBTOTAL\(", re.IGNORECASE)
_TOTAL = re.compile(r"\b(?:SUM\(|AVERAGE\(|SUBTOTAL\(\d+, *)((?:'[^']+'|[^(),'])+)\)", re.IGNORECASE)
_LONGEST_GAP = 50
_YEARS = range(1900, 2101)


def may_be_total(formula: Bound) -> bool:
    return bool(_NAMES.search(formula))


def may_miss_cells(sheet: Worksheet, row: int, column: int) -> bool:
    """For a formula that was filled down: whether it totals its own column, or its own row with a gap."""
    return any(
        source is sheet and ((area.top == area.bottom == row and area.right < column - 1) or area.left == column)
        for source, area in _totalled(sheet, formula_at(sheet, row, column) or "")
    )


def check_total(sheet: Worksheet, row: int, column: int) -> Iterator[Fault]:
    formula = formula_at(sheet, row, column) or ""
    mentioned = [part.area for part in split(formula) if isinstance(part, Reference) and not part.flags & NO_AREA]
    for source, area in _totalled(sheet, formula):
        if source is sheet and area.height == 1 and area.top == row and area.right < column:
            missed = _in_gap(source, area, 0, 1, column - area.right - 1)
        elif area.width > 1 or area.height == 1:
            continue
        elif source is sheet and area.left == column and area.bottom < row:
            missed = _in_gap(source, area, 1, 0, row - area.bottom - 1) or _above(source, area)
        elif _is_filled_down(sheet, row, column, formula) or (
            source is sheet and row in (area.top, area.bottom) and row > 2
        ):
            continue
        else:
            missed = _in_gap(source, area, 1, 0, 1) if not _is_amount(source, area.top - 1, area.left) else []
        missed = [cell for cell in missed if not any(other.holds(*cell) for other in mentioned)]
        if missed and not _has_own_total(source, missed[0], area):
            rows, columns = zip(area[:2], area[2:], *missed, strict=True)
            whole = Area(min(rows), min(columns), max(rows), max(columns))
            names = ", ".join(cell_name(*cell) for cell in missed[:3]) + ", ..." * (len(missed) > 3)
            message, fix = f"totals {area} but leaves out {names}", f"Unless it is meant, extend the range to {whole}."
            evidence = {"range": str(area), "missed": [cell_name(*cell) for cell in missed]}
            yield Fault("total-misses-cells", sheet, row, column, message, fix, evidence)


def _totalled(sheet: Worksheet, formula: str) -> list[tuple[Worksheet, Area]]:
    return [found for argument in _TOTAL.findall(formula) for found in source_areas(sheet, argument) or ()]


def _in_gap(sheet: Worksheet, area: Area, down: int, across: int, length: int) -> list[tuple[int, int]]:
    """The amounts that follow the range without a break."""
    found = []
    for step in range(1, min(length, _LONGEST_GAP) + 1):
        if not _is_amount(sheet, *(position := (area.bottom + down * step, area.right + across * step))):
            break
        if _draws_on(sheet, position, area):
            break
        found.append(position)
    return found


def _above(sheet: Worksheet, area: Area) -> list[tuple[int, int]]:
    """The amount over the range, unless it looks like a heading."""
    position = area.top - 1, area.left
    if not _is_amount(sheet, *position) or sheet.value(*position) in _YEARS or _draws_on(sheet, position, area):
        return []
    above, first = sheet.style(*position), sheet.style(area.top, area.left)
    return [position] if all(above.get(name) == first.get(name) for name in ("bold", "fill", "number_format")) else []


def _is_amount(sheet: Worksheet, row: int, column: int) -> bool:
    if not GRID.holds(row, column) or not is_number(sheet.value(row, column)):
        return False
    return not is_date_format(number_format(sheet.book, sheet.cell(row, column)))


def _draws_on(sheet: Worksheet, position: tuple[int, int], area: Area) -> bool:
    """Whether a cell is itself a summary: of the range, or of other cells in the range's line."""
    line = area._replace(top=1, bottom=GRID.bottom) if area.height > 1 else area._replace(left=1, right=GRID.right)
    return any(map(line.overlap, own_sheet_areas(formula_at(sheet, *position) or "")))


def _is_filled_down(sheet: Worksheet, row: int, column: int, formula: str) -> bool:
    """As running totals and moving averages are."""
    return any(formula_at(sheet, row + step, column) == shift_text(formula, step, 0) for step in (-1, 1))


def _has_own_total(sheet: Worksheet, position: tuple[int, int], area: Area) -> bool:
    """Whether the cell belongs to the next group along, as April does when the range is the first quarter."""
    for reader, row, column in readers_of(sheet, Area(*position, *position)):
        for source, other in _totalled(reader, formula_at(reader, row, column) or ""):
            in_line = other.width == 1 if area.height > 1 else other.height == 1
            if source is sheet and in_line and other.holds(*position) and not other.overlap(area):
                return True
    return False
