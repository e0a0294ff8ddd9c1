"""Conditional format rules, and which cells each one holds for."""

import math
import statistics
import sys
from array import array
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from redraft.core.memo import remembered
from redraft.ooxml import xml
from redraft.units.sheet.calc import evaluate
from redraft.units.sheet.cells import Cell, Error, Value
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.layout.window import Position, Window
from redraft.units.sheet.markup import is_true
from redraft.units.sheet.number_format import display
from redraft.units.sheet.shown import is_number
from redraft.units.sheet.sources import cells_by_position
from redraft.units.sheet.worksheet import Worksheet

_SIGNS = {
    "lessThan": (-1,),
    "lessThanOrEqual": (-1, 0),
    "equal": (0,),
    "notEqual": (-1, 1),
    "greaterThanOrEqual": (0, 1),
    "greaterThan": (1,),
}
_TEXT_TESTS = {"containsText": str.__contains__, "beginsWith": str.startswith, "endsWith": str.endswith}


class Rule:
    """`extension` is the second half of a data bar, which Excel 2010 and later keep apart."""

    def __init__(self, window: Window, element: xml.Element, areas: Sequence[Area], extension: xml.Element | None):
        self.window, self.element, self.areas, self.extension = window, element, areas, extension
        self.type = element.get("type", "")
        self.origin = min(area.top for area in areas), min(area.left for area in areas)

    def value(self, position: Position) -> Value:
        return self.window.cell(*position).value

    @cached_property
    def numbers(self) -> Sequence[float]:
        """All those under the rule, ascending."""
        key = self.window.geometry.key, "numbers", tuple(self.areas)
        return remembered(
            key,
            lambda: array("d", sorted(filter(is_number, _values(self.window.sheet, self.areas))) or [0]),
            sys.getsizeof,
        )

    @cached_property
    def repeated(self) -> set[tuple[int, float | str]]:
        def find() -> set[tuple[int, float | str]]:
            counts = Counter(_rank(value) for value in _values(self.window.sheet, self.areas) if value is not None)
            return {rank for rank, count in counts.items() if count > 1}

        return remembered((self.window.geometry.key, "repeated", tuple(self.areas)), find, sys.getsizeof)

    def matches(self, positions: Sequence[Position]) -> list[bool]:
        values = [self.value(position) for position in positions]
        kind = self.type.replace("notContains", "contains")
        if kind in _TEXT_TESTS and self.element.get("text") is not None:
            wanted = self.element.get("text", "").casefold()
            texts = ("" if isinstance(value, Error) else display(value, "General").casefold() for value in values)
            found = [_TEXT_TESTS[kind](text, wanted) for text in texts]
        elif kind == "containsBlanks":
            found = [value is None or (isinstance(value, str) and not value.strip()) for value in values]
        elif kind == "containsErrors":
            found = [isinstance(value, Error) for value in values]
        else:
            return self._compare(positions, values)
        return [each == (kind == self.type) for each in found]

    def threshold(self, point: xml.Element) -> float:
        """The number that a `<cfvo>` stands for."""
        numbers, kind = self.numbers, point.get("type")
        ends = {"min": numbers[0], "max": numbers[-1], "autoMin": min(0, numbers[0]), "autoMax": max(0, numbers[-1])}
        if kind in ends:
            return ends[kind]
        [amount] = self._results(point.get("val") or point.findtext("{*}f") or "0", [self.origin])
        amount = amount if isinstance(amount, int | float) else 0
        if kind == "percent":
            return numbers[0] + (numbers[-1] - numbers[0]) * amount / 100
        if kind == "percentile":
            part, index = math.modf((len(numbers) - 1) * min(max(amount, 0), 100) / 100)
            return numbers[int(index)] * (1 - part) + numbers[min(int(index) + 1, len(numbers) - 1)] * part
        return amount

    def _compare(self, positions: Sequence[Position], values: Sequence[Value]) -> list[bool]:
        if self.type in ("duplicateValues", "uniqueValues"):
            repeated, wanted = self.repeated, self.type == "duplicateValues"
            return [value not in (None, "") and (_rank(value) in repeated) == wanted for value in values]
        if self.type in ("top10", "aboveAverage"):
            bound, signs = self._cut_off()
            return [is_number(value) and _sign(value, bound) in signs for value in values]
        formulas = [*self.element.iterfind("{*}formula"), *self.element.iterfind("{*}f")]
        results = [self._results(formula.text or "0", positions) for formula in formulas] or [[None] * len(values)]
        if self.type != "cellIs":
            return [isinstance(result, int | float) and bool(result) for result in results[0]]
        operator = self.element.get("operator", "between")
        signs_by_cell = (
            [_sign(value, bound) for bound in bounds] for value, *bounds in zip(values, *results, strict=True)
        )
        if operator in _SIGNS:
            return [signs[0] in _SIGNS[operator] for signs in signs_by_cell]
        inside = operator == "between"
        return [None not in signs and (0 in signs or signs[0] != signs[-1]) == inside for signs in signs_by_cell]

    def _cut_off(self) -> tuple[float, tuple[int, ...]]:
        get, numbers = self.element.get, self.numbers
        if self.type == "top10":
            rank = int(get("rank", 10))
            count = min(max(1, len(numbers) * rank // 100 if is_true(get("percent")) else rank), len(numbers))
            return (numbers[count - 1], (-1, 0)) if is_true(get("bottom")) else (numbers[-count], (0, 1))
        side = 1 if is_true(get("aboveAverage", "1")) else -1
        deviations = int(get("stdDev", 0))
        bound = statistics.fmean(numbers) + (deviations and side * deviations * statistics.pstdev(numbers))
        return bound, (side, 0) if is_true(get("equalAverage")) else (side,)

    def _results(self, formula: str, positions: Sequence[Position]) -> Sequence[Value]:
        if formula.startswith('"') and formula.endswith('"') and '"' not in formula[1:-1]:
            return [formula[1:-1]] * len(positions)
        try:
            return [float(formula)] * len(positions)
        except ValueError:
            return evaluate(self.window.sheet, formula, self.origin, positions)


def rules_in(window: Window) -> list[Rule]:
    """Those that reach the window, the strongest first."""
    features = [*window.sheet.features("conditionalFormatting"), *window.sheet.features("x14:conditionalFormatting")]
    near = [(each, areas) for each in features if any(map(window.within, areas := each.areas()))]
    found = [(rule, areas) for feature, areas in near for rule in feature.element().iterfind("{*}cfRule")]
    extensions = {rule.get("id"): rule for rule, _ in found if rule.get("id")}
    rules = [
        Rule(window, rule, areas, extensions.get(rule.findtext("{*}extLst/{*}ext/{*}id")))
        for rule, areas in found
        if rule.get("priority")
    ]
    return sorted(rules, key=lambda rule: int(rule.element.get("priority", 0)))


def _values(sheet: Worksheet, areas: Sequence[Area]) -> list[Value]:
    cells: dict[Position, Cell] = {}
    for area in areas:
        cells |= cells_by_position(sheet, area)
    return [cell.value for cell in cells.values()]


def _rank(value: Value) -> tuple[int, float | str]:
    """Excel orders numbers before text, and text before TRUE and FALSE."""
    if isinstance(value, str | Error):
        return 1, str(value).casefold()
    return 2 * isinstance(value, bool), value or 0


def _sign(value: Value, bound: Value) -> int | None:
    if isinstance(value, Error) or isinstance(bound, Error):
        return None
    if isinstance(value, str) or isinstance(bound, str):
        value, bound = ("" if each is None else each for each in (value, bound))
    left, right = _rank(value), _rank(bound)
    return (left > right) - (left < right)
