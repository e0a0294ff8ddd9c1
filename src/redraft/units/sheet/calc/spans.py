"""Sets of cells, as stretches of rows in columns."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from redraft.units.sheet.formula.address import MAX_ROWS, Area

Span = tuple[int, int]
"""A first and a last row."""

_BAND = 32


class Spans:
    """A set of rows."""

    def __init__(self, spans: Iterable[Span] = ()) -> None:
        self._firsts: list[int] = []
        self._lasts: list[int] = []
        for first, last in spans:
            self.add(first, last)

    def __iter__(self) -> Iterator[Span]:
        return zip(self._firsts, self._lasts, strict=True)

    def __bool__(self) -> bool:
        return bool(self._firsts)

    def __contains__(self, row: int) -> bool:
        index = bisect_left(self._lasts, row)
        return index < len(self._firsts) and self._firsts[index] <= row

    def add(self, first: int, last: int) -> None:
        start, stop = bisect_left(self._lasts, first - 1), bisect_left(self._firsts, last + 2)
        if start < stop:
            first, last = min(first, self._firsts[start]), max(last, self._lasts[stop - 1])
        self._firsts[start:stop], self._lasts[start:stop] = [first], [last]

    def within(self, first: int, last: int) -> list[Span]:
        indexes = range(bisect_left(self._lasts, first), bisect_left(self._firsts, last + 1))
        return [(max(first, self._firsts[index]), min(last, self._lasts[index])) for index in indexes]

    def missing(self, first: int, last: int) -> list[Span]:
        gaps = []
        for start, end in self.within(first, last):
            gaps += [(first, start - 1)] * (first < start)
            first = end + 1
        return gaps + [(first, last)] * (first <= last)


def spans_of(rows: Iterable[int]) -> list[Span]:
    spans: list[list[int]] = []
    ordered = sorted(set(rows))
    if ordered and ordered[-1] - ordered[0] + 1 == len(ordered):
        return [(ordered[0], ordered[-1])]
    for row in ordered:
        if spans and row <= spans[-1][1] + 1:
            spans[-1][1] = row
        else:
            spans.append([row, row])
    return [(first, last) for first, last in spans]


def widened(top: int, bottom: int) -> Span:
    """Out to whole bands of rows, so that scattered needs become few reads."""
    return max(1, top & -_BAND), min(bottom | (_BAND - 1), MAX_ROWS)


class Region(defaultdict[tuple[int, int], Spans]):
    """A set of cells: (sheet id, column) -> rows."""

    def __init__(self) -> None:
        super().__init__(Spans)

    def add_area(self, sheet: int, area: Area) -> None:
        for column in range(area.left, area.right + 1):
            self[sheet, column].add(area.top, area.bottom)

    def overlaps(self, sheet: int, area: Area) -> bool:
        columns = (self.get((sheet, column)) for column in range(area.left, area.right + 1))
        return any(rows and rows.within(area.top, area.bottom) for rows in columns)
