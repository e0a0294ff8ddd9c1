"""Finds the rows of a long table that pass some tests, without going through all of them each time."""

import operator
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, cast

ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


class Condition(NamedTuple):
    """`sign` is `=`, `<>` or one of ORDERINGS."""

    sign: str
    operand: str | float | None


class Tested(NamedTuple):
    """A column: what `=` sees in each row, and what is compared with a number. None passes no ordering."""

    keys: Sequence[Hashable]
    numbers: Sequence[float | None]


class Matcher:
    """Its columns are equally long. The same column may come twice, as the two ends of a period do."""

    def __init__(self, columns: Sequence[Tested]) -> None:
        self._columns = columns
        self._groups: dict[tuple[int, ...], dict[Hashable, Sequence[int]]] = {}
        self._sorted: dict[Hashable, tuple[list[Any], list[int]]] = {}

    def offsets(self, conditions: Sequence[Condition]) -> Sequence[int]:
        """Of the rows that pass one condition for each column, in no certain order."""
        equal = tuple(index for index, condition in enumerate(conditions) if condition.sign == "=")
        key = tuple(conditions[index].operand for index in equal)
        offsets = self._grouped(equal).get(key, ())
        rest = [pair for pair in zip(self._columns, conditions, strict=True) if pair[1].sign != "="]
        if ordered := next((column for column, condition in rest if condition.sign in ORDERINGS), None):
            bounds = [condition for column, condition in rest if column is ordered and condition.sign in ORDERINGS]
            offsets = self._between((equal, key, id(ordered)), offsets, ordered, bounds)
            rest = [pair for pair in rest if pair[0] is not ordered or pair[1] not in bounds]
        for (keys, numbers), (sign, operand) in rest:
            if holds := ORDERINGS.get(sign):
                offsets = [at for at in offsets if numbers[at] is not None and holds(numbers[at], operand)]
            else:
                seen = numbers if isinstance(operand, float | int) else keys
                offsets = [at for at in offsets if seen[at] != operand]
        return offsets

    def _grouped(self, indexes: tuple[int, ...]) -> dict[Hashable, Sequence[int]]:
        if not indexes:
            return {(): range(len(self._columns[0].keys))}
        if indexes not in self._groups:
            groups: dict[Hashable, list[int]] = defaultdict(list)
            for offset, key in enumerate(zip(*(self._columns[index].keys for index in indexes), strict=True)):
                groups[key].append(offset)
            self._groups[indexes] = dict(groups)
        return self._groups[indexes]

    def _between(self, name: Hashable, offsets: Sequence[int], column: Tested, bounds: list[Condition]) -> list[int]:
        if name not in self._sorted:
            numbers: Sequence[Any] = column.numbers
            ascending = sorted((at for at in offsets if numbers[at] is not None), key=numbers.__getitem__)
            self._sorted[name] = list(map(numbers.__getitem__, ascending)), ascending
        values, ascending = self._sorted[name]
        start, stop = 0, len(values)
        for sign, operand in bounds:
            cut = (bisect_left if sign in (">=", "<") else bisect_right)(values, cast("float", operand))
            start, stop = (max(start, cut), stop) if sign[0] == ">" else (start, min(stop, cut))
        return ascending[start:stop]


def padded(values: list[Any], length: int, filler: object = None) -> list[Any]:
    return values + [filler] * (length - len(values))
