"""The cells of a sheet that nobody types in, and that each program writes in its own way."""

from collections.abc import Iterable
from itertools import product

from redraft.units.sheet import calc
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.objects.pivots import covered_area
from redraft.units.sheet.worksheet import Worksheet

Place = tuple[int, int]

_LARGEST_MERGE = 100_000


def array_results(sheet: Worksheet) -> dict[Place, Place]:
    """Each cell that an array formula or a data table fills, with the cell that holds the formula."""
    formulas = (sheet.cell_by_id(*place).formula for place in sheet.origin.get("arrays", ()))
    stored = (sheet.area(formula.array) for formula in formulas if formula and formula.array)
    spills = calc.spill_areas(sheet)
    firsts = {area[:2] for area in spills}
    areas = [*(area for area in stored if area and area[:2] not in firsts), *sheet.array_areas(), *spills]
    return {place: area[:2] for area in areas for place in _places([area]) if place != area[:2]}


def pivot_cells(sheet: Worksheet) -> set[Place]:
    return _places(map(covered_area, sheet.features("pivotTable")))


def merged_cells(sheet: Worksheet) -> dict[Place, bool]:
    """Each cell of a merged block, and whether it is the one that shows."""
    areas = [area for area in sheet.merged_areas() if area.size <= _LARGEST_MERGE]
    return dict.fromkeys(_places(areas), False) | {area[:2]: True for area in areas}


def _places(areas: Iterable[Area]) -> set[Place]:
    return {
        place for top, left, bottom, right in areas for place in product(range(top, bottom + 1), range(left, right + 1))
    }
