"""The rows or the columns of a pivot table, and the numbers where they cross. Nothing here knows of cells."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from redraft.units.sheet.cells import Error, Value
from redraft.units.sheet.shown import is_number

VALUES = -2
"""The field whose items are the value fields, when there are several."""

Path = tuple[int, ...]

_SUMMARIES: dict[str, Callable[[list[float]], float]] = {
    "sum": math.fsum,
    "average": statistics.fmean,
    "max": lambda numbers: max(numbers, default=0),
    "min": lambda numbers: min(numbers, default=0),
    "product": lambda numbers: math.prod(numbers) if numbers else 0,
    "countNums": len,
    "stdDev": statistics.stdev,
    "stdDevp": statistics.pstdev,
    "var": statistics.variance,
    "varp": statistics.pvariance,
}
FUNCTIONS = ("count", *_SUMMARIES)


class Level(NamedTuple):
    """A field on an axis. `order` lists the items that may show; with `show_all`, even those without data do."""

    field: int
    order: Sequence[int]
    outline: bool = False
    compact: bool = False
    subtotal: bool = False
    subtotal_on_top: bool = False
    show_all: bool = False


class Line(NamedTuple):
    """`path` has an item for each level so far, and `group` the same without VALUES. `type` is the file's word.

    `value` says which value field it shows, if that is up to this axis.
    """

    path: Path
    group: Path
    value: int = 0
    type: str = "data"
    has_numbers: bool = True


def axis_lines(levels: Sequence[Level], groups: set[Path], grand_total: bool) -> list[Line]:
    """`groups` are the combinations of items that have data, with all their beginnings."""
    if not levels:
        return [Line((), ())]
    children = defaultdict(list)
    for group in filter(None, groups):
        children[group[:-1]].append(group[-1])
    ranks = [{item: rank for rank, item in enumerate(level.order)} for level in levels]

    def values_under(depth: int) -> Sequence[int]:
        return next((level.order for level in levels[depth:] if level.field == VALUES), ())

    def below(parent: Line) -> Iterator[Line]:
        depth = len(parent.path)
        level, deeper = levels[depth], levels[depth + 1 :]
        is_values = level.field == VALUES
        has_total = level.subtotal and any(each.field != VALUES for each in deeper)
        is_on_top = has_total and level.outline and level.subtotal_on_top and not values_under(depth)
        shows_all = is_values or level.show_all
        for item in level.order if shows_all else sorted(children[parent.group], key=ranks[depth].__getitem__):
            group = parent.group if is_values else (*parent.group, item)
            line = Line((*parent.path, item), group, item if is_values else parent.value)
            if level.outline or not deeper:
                yield line._replace(has_numbers=is_on_top or not deeper)
            if deeper:
                yield from below(line)
            if has_total and not is_on_top:
                yield from (line._replace(type="default", value=each) for each in values_under(depth) or [line.value])

    lines = list(below(Line((), ())))
    if grand_total and any(level.field != VALUES for level in levels):
        lines += (Line((0,), (), value, "grand") for value in values_under(0) or [0])
    return lines


def repeated(lines: Sequence[Line]) -> list[int]:
    """For each line, how many of its items the line before it has shown already."""
    counts, previous = [], Path()
    for line in lines:
        shared = next(
            (at for at, pair in enumerate(zip(previous, line.path, strict=False)) if pair[0] != pair[1]), None
        )
        shared = len(previous) if shared is None else shared
        counts.append(0 if line.type == "grand" else max(min(shared, len(line.path) - 1), 0))
        previous = line.path
    return counts


def summarize(function: str, values: Sequence[Value]) -> Value:
    if not (filled := [value for value in values if value is not None]):
        return None
    if function == "count":
        return len(filled)
    if function != "countNums" and (error := next((value for value in filled if isinstance(value, Error)), None)):
        return error
    try:
        result = _SUMMARIES[function]([value for value in filled if is_number(value)])
    except statistics.StatisticsError:
        return Error("#DIV/0!")
    except OverflowError:
        return Error("#NUM!")
    if not math.isfinite(result):
        return Error("#NUM!")
    return int(result) if result == int(result) and abs(result) < 1e15 else result
