"""Until calc/ offers them: the status of results, and formulas evaluated for rules."""

from collections.abc import Sequence

from redraft.core.errors import RedraftError
from redraft.units.sheet.cells import Value
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.worksheet import Worksheet


def statuses(sheet: Worksheet, area: Area) -> dict[tuple[int, int], str]:
    return {}


def evaluate(sheet: Worksheet, formula: str, origin: tuple[int, int], cells: Sequence[tuple[int, int]]) -> list[Value]:
    raise RedraftError("unsupported", "its formula cannot be calculated.")


def dependents(sheet: Worksheet, area: Area) -> list[tuple[Worksheet, int, int]]:
    return []
