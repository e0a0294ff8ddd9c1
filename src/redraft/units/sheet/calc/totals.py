"""Shortcuts for totals that many formulas take over the same long range, where the engine would read it for each."""

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import accumulate
from typing import cast

from redraft.units.sheet.calc.outcomes import Block, Outcome, is_number, literal
from redraft.units.sheet.calc.program import Call, Code
from redraft.units.sheet.calc.writer import Answers, Helper, Writer, depends_on_place
from redraft.units.sheet.cells import Error, Value

_EXTREMES: dict[str, Callable[[float, float], float]] = {"MIN": min, "MAX": max}


def once(writer: Writer, call: Call) -> Answers:
    """A call that is the same in every row, like the total that shares are taken of, is evaluated once."""
    if len(writer.rows) < 4 or any(read.top_step or read.bottom_step for read in writer.reads([call])):
        return None
    texts = writer.texts(call.spelled())
    if texts.count(texts[0]) < len(texts) or depends_on_place(texts[0]):
        return texts
    writer.catch_up()
    (outcome,) = writer.evaluator.evaluate([(writer.group, writer.piece.top)], texts[:1])
    return texts if isinstance(outcome, Block) else [literal(outcome)] * len(texts)


def _running(writer: Writer, call: Call) -> Answers:
    """`SUM($A$1:A5)` and its kin, from one pass down the column."""
    read = writer.read(call.arguments[0]) if len(call.arguments) == 1 else None
    if not read or read.top_step or not read.bottom_step or read.left != read.right:
        return once(writer, call)
    if (values := writer.column(read, read.left)) is None:
        return None
    totals = accumulated(call.name, values)
    return [literal(totals[min(read.bottom + row - read.top + 1, len(values))]) for row in writer.rows]


def added(numbers: Iterable[float]) -> float:
    """One after the other, as the engine adds. `sum` corrects its rounding, and so differs in the last digits."""
    return reduce(operator.add, numbers, 0.0)


def total(name: str, values: list[Value]) -> Value:
    """What SUM, AVERAGE, MIN or MAX gives for those cells."""
    if Error in (kinds := set(map(type, values))):
        return next(value for value in values if isinstance(value, Error))
    numbers = cast("list[float]", values) if kinds <= {int, float} else list(filter(is_number, values))
    if name in _EXTREMES:
        return min(numbers, default=0) if name == "MIN" else max(numbers, default=0)
    return added(numbers) if name == "SUM" else added(numbers) / len(numbers) if numbers else Error("#DIV/0!")


def accumulated(name: str, values: list[Value]) -> list[Value]:
    """The result for the first 0, 1, 2... values."""
    if name in ("COUNT", "COUNTA"):
        counted = (is_number(value) if name == "COUNT" else value is not None for value in values)
        return list(accumulate(counted, initial=0))
    combine = _EXTREMES.get(name, operator.add)
    results: list[Value] = [Error("#DIV/0!") if name == "AVERAGE" else 0]
    result, count = 0.0, 0
    for value in values:
        if isinstance(value, Error):
            return results + [value] * (len(values) + 1 - len(results))
        if is_number(value):
            result, count = combine(result, value) if count else value, count + 1
        results.append(results[0] if not count else result / count if name == "AVERAGE" else result)
    return results


def _rank(writer: Writer, call: Call) -> Answers:
    read = writer.read(call.arguments[1]) if len(call.arguments) in (2, 3) and not call.arrays else None
    if not read or read.top_step or read.bottom_step or read.left != read.right:
        return None
    values = writer.column(read, read.left)
    if values is None or any(isinstance(value, Error) for value in values):
        return None
    numbers = sorted(filter(is_number, values))

    def answer(value: Outcome, order: Outcome) -> str | None:
        if not is_number(value) or not is_number(order):
            return None
        below, through = bisect_left(numbers, value), bisect_right(numbers, value)
        return None if below == through else str(1 + (below if order else len(numbers) - through))

    order: Code = call.arguments[2] if len(call.arguments) == 3 and call.arguments[2] != [""] else ["0"]
    return list(map(answer, writer.values(call.arguments[0]), writer.values(order), strict=False))


_STATISTICS = """LARGE SMALL MEDIAN PERCENTILE PERCENTILE.INC PERCENTILE.EXC QUARTILE QUARTILE.INC STDEV STDEV.S STDEV.P
    STDEVP VAR VAR.S VAR.P SUMSQ COUNTBLANK"""

TOTALS: dict[str, Helper] = {
    **dict.fromkeys(_STATISTICS.split(), once),
    **dict.fromkeys(("SUM", "COUNT", "COUNTA", "AVERAGE", "MIN", "MAX"), _running),
    **dict.fromkeys(("RANK", "RANK.EQ"), _rank),
}
