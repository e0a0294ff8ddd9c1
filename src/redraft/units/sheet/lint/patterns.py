"""The rule about a number typed over one of a line of like formulas."""

from collections.abc import Iterator

from redraft.units.sheet.formula.address import GRID, Area
from redraft.units.sheet.formula.references import FIXED_ROWS, NO_AREA, Reference, shift_text, split
from redraft.units.sheet.formula.storage import to_typed
from redraft.units.sheet.lint.faults import Fault
from redraft.units.sheet.shown import formula_at, is_number
from redraft.units.sheet.worksheet import Worksheet

_LONGEST_GAP = 3


def own_sheet_areas(formula: str) -> list[Area]:
    return [part.area for part in split(formula) if isinstance(part, Reference) and not part.sheets]


def check_constant(sheet: Worksheet, row: int, column: int, value: object) -> Iterator[Fault]:
    """For a number that lies near a formula."""
    above, below = (_continued(sheet, row, column, step, 0) for step in (-1, 1))
    expected = above[0] if above and below and above[0] == below[0] else None
    # At either end of a column a number may be an opening balance or a total, unless its row has the formula's inputs.
    for side, other, step in ((above, below, -1), (below, above, 1)):
        alike = row + step >= 1 and sheet.style(row + step, column) == sheet.style(row, column)
        if len(side) == 2 > len(other) and alike and _has_inputs_in_row(sheet, side[0], row):
            expected = side[0]
    if not expected:
        left, right = (_continued(sheet, row, column, 0, step) for step in (-1, 1))
        expected = left[0] if left and right and left[0] == right[0] and len(left + right) > 2 else None
    # A formula that would read this very cell shows that the cell is one of its inputs.
    if expected and "#REF!" not in expected and not any(area.holds(row, column) for area in own_sheet_areas(expected)):
        typed = to_typed(expected)
        message = f"holds the constant {value} where its neighbours have a formula"
        fix = f"Unless it is meant, write {typed} there."
        yield Fault("constant-among-formulas", sheet, row, column, message, fix, {"value": value, "expected": typed})


def _continued(sheet: Worksheet, row: int, column: int, down: int, across: int) -> list[str]:
    """The nearest formula in a direction, as it would read here; twice if the one beyond it is the same."""
    for distance in range(1, _LONGEST_GAP + 1 if down else 2):
        found = [
            text and shift_text(text, -down * steps, -across * steps)
            for steps in (distance, distance + 1)
            for text in [formula_at(sheet, row + down * steps, column + across * steps)]
        ]
        if found[0]:
            return [found[0]] * found.count(found[0])
        position = row + down * distance, column + across * distance
        if not GRID.holds(*position) or not is_number(sheet.value(*position)):
            break
    return []


def _has_inputs_in_row(sheet: Worksheet, formula: str, row: int) -> bool:
    references = [part for part in split(formula) if isinstance(part, Reference) and not part.flags & NO_AREA]
    moving = [each for each in references if each.flags & FIXED_ROWS != FIXED_ROWS and each.area.height < GRID.height]
    if not moving:
        return "[#This Row]" in formula
    in_row = all(not each.sheets and each.top == each.bottom == row for each in moving)
    return in_row and all(sheet.value(row, each.left) is not None for each in moving)
