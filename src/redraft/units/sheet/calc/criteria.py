"""Shortcuts for many SUMIFS, COUNTIFS and the like over one long table: rows are grouped by key once.

Only plain criteria are handled: a number, text without wildcards, or a comparison with a number.
"""

import operator
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from redraft.units.sheet.calc.groups import Read
from redraft.units.sheet.calc.lookups import has_wildcards
from redraft.units.sheet.calc.outcomes import Outcome, is_number, literal
from redraft.units.sheet.calc.program import Call, Code
from redraft.units.sheet.calc.totals import once
from redraft.units.sheet.calc.writer import Answers, Helper, Writer
from redraft.units.sheet.cells import Error, Value

Key = str | float | None
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


class _Test(NamedTuple):
    """With no sign, the cell's key must equal `operand`."""

    sign: str
    operand: str | float


class _Matches(NamedTuple):
    """The offsets of the rows that match, and the sum and count of the numbers in the first 0, 1, 2... of them."""

    offsets: Sequence[int]
    sums: list[float]
    counts: list[int]


def _conditional(writer: Writer, call: Call) -> Answers:
    arguments, counts = call.arguments, call.name.startswith("COUNT")
    if counts or call.name.endswith("IFS"):
        summed, pairs = arguments[0], arguments[not counts :]
    else:
        summed, pairs = arguments[2 if len(arguments) == 3 else 0], arguments[:2]
    found = [writer.read(code) for code in (summed, *pairs[::2])]
    reads = [read for read in found if read and read.left == read.right and not read.top_step]
    is_table = len(reads) == len(found) and len({(read.bottom - read.top, read.bottom_step) for read in reads}) == 1
    if call.arrays or not is_table or len(pairs) % 2 or not pairs:
        return None
    columns = [writer.column(read, read.left) for read in reads]
    if None in columns:
        return once(writer, call)
    table = _Table(writer, reads, [column or [] for column in columns], counts)

    def answer(row: int, *tests: _Test | None) -> str | None:
        if None in tests or (matches := table.matches(tests)) is None:
            return None
        size = bisect_left(matches.offsets, reads[0].envelope(row, row).height)
        if counts or call.name.startswith("SUM"):
            return literal(size if counts else matches.sums[size])
        return literal(matches.sums[size] / matches.counts[size] if matches.counts[size] else Error("#DIV/0!"))

    return list(map(answer, writer.rows, *(_tests(writer, code) for code in pairs[1::2])))


class _Table:
    """The first of `reads` is the column that is summed, and the others are tested."""

    def __init__(self, writer: Writer, reads: list[Read], columns: list[list[Value]], counts: bool) -> None:
        self._writer, self._reads, self._counts = writer, reads, counts
        self._summed, *self._tested = columns
        self.matches = cache(self._matches)

    def _matches(self, tests: tuple[_Test, ...]) -> _Matches | None:
        equal = tuple(index for index, test in enumerate(tests) if not test.sign)
        groups = self._writer.index(self._reads[1], 0, (tuple(self._reads[1:]), equal), lambda: self._grouped(equal))
        offsets: Sequence[int] = groups.get(tuple(tests[index].operand for index in equal), ())
        for column, (sign, operand) in zip(self._tested, tests, strict=True):
            if sign:
                holds: Callable[[float, Any], bool] = _COMPARISONS[sign]
                offsets = [
                    at for at in offsets if at < len(column) and is_number(n := column[at]) and holds(n, operand)
                ]
        values = [] if self._counts else [self._summed[at] if at < len(self._summed) else None for at in offsets]
        if any(isinstance(value, Error) for value in values):
            return None
        sums = accumulate((value if is_number(value) else 0 for value in values), initial=0.0)
        return _Matches(offsets, list(sums), list(accumulate(map(is_number, values), initial=0)))

    def _grouped(self, indexes: tuple[int, ...]) -> dict[tuple[Key, ...], Sequence[int]]:
        if not indexes:
            return {(): range(max(map(len, self._tested)))}
        groups: dict[tuple[Key, ...], list[int]] = defaultdict(list)
        keys = [_keys(self._writer, self._tested[index]) for index in indexes]
        for offset, key in enumerate(zip(*keys, strict=False)):
            groups[key].append(offset)
        return dict(groups)


def _keys(writer: Writer, values: list[Value]) -> list[Key]:
    """Text that reads as a number counts as that number."""
    numbers = _numbers(writer, {value for value in values if isinstance(value, str)})
    return [
        numbers.get(value, value.lower()) if isinstance(value, str) else value if is_number(value) else None
        for value in values
    ]


def _numbers(writer: Writer, texts: set[str]) -> dict[str, float]:
    asked = [text for text in texts if any(map(str.isdigit, text))]
    formulas = [f"VALUE({literal(text)})" for text in asked]
    outcomes = writer.evaluator.evaluate([(writer.group, writer.piece.top)] * len(asked), formulas)
    return {text: outcome for text, outcome in zip(asked, outcomes, strict=True) if is_number(outcome)}


def _tests(writer: Writer, code: Code) -> list[_Test | None]:
    criteria = writer.values(code)
    split = {text: _split(text) for text in criteria if isinstance(text, str)}
    numbers = _numbers(writer, {operand for _, operand in split.values()})

    def test(criterion: Outcome) -> _Test | None:
        if not isinstance(criterion, str):
            return _Test("", criterion) if is_number(criterion) else None
        sign, operand = split[criterion]
        if operand in numbers and sign != "<>":
            return _Test(sign, numbers[operand])
        is_word = (
            operand and not has_wildcards(operand) and operand[0] != "#" and operand.lower() not in ("true", "false")
        )
        return _Test("", operand.lower()) if is_word and not sign else None

    return list(map(test, criteria))


def _split(criterion: str) -> tuple[str, str]:
    sign = next((sign for sign in ("<>", *_COMPARISONS, "=") if criterion.startswith(sign)), "")
    return "" if sign == "=" else sign, criterion[len(sign) :]


CRITERIA: dict[str, Helper] = dict.fromkeys(
    ("SUMIF", "SUMIFS", "COUNTIF", "COUNTIFS", "AVERAGEIF", "AVERAGEIFS"), _conditional
)
