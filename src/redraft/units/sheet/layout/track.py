"""The sizes of all the rows, or all the columns, of a sheet."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, pairwise

PIXEL = 0.75


def snapped(length: float) -> float:
    return int(length / PIXEL + 0.5) * PIXEL


class Track:
    """Runs of equal size, so that nothing here costs more at row 100,000 than at row 1. A hidden line has size 0."""

    def __init__(self, count: int, default: float, sizes: Iterable[tuple[int, int, float]]) -> None:
        """`sizes` are (first, last, size), in order and apart."""
        self.count, self.default = count, default
        self._firsts: list[int] = []
        self._sizes: list[float] = []
        position = 1
        for first, last, size in sizes:
            if position <= (first := max(first, position)) <= min(last, count):
                self._add(position, first, default)
                self._add(first, position := min(last, count) + 1, size)
        self._add(position, count + 1, default)
        self._firsts.append(count + 1)
        self._offsets = list(accumulate((length * size for length, size in self.runs()), initial=0.0))

    def runs(self) -> list[tuple[int, float]]:
        """(how many, size), from the first line to the last."""
        return [(self._firsts[index + 1] - self._firsts[index], size) for index, size in enumerate(self._sizes)]

    def size(self, position: int) -> float:
        return self._sizes[self._index(position)]

    def offset(self, position: int) -> float:
        """Where a line starts."""
        index = self._index(position)
        return self._offsets[index] + (position - self._firsts[index]) * self._sizes[index]

    def length(self, first: int, last: int) -> float:
        return self.offset(last + 1) - self.offset(first)

    def position_at(self, offset: float) -> int:
        index = bisect_right(self._offsets, max(offset, 0)) - 1
        if index >= len(self._sizes):
            return self.count
        return self._firsts[index] + int((max(offset, 0) - self._offsets[index]) / self._sizes[index])

    def stretches(self, first: int, last: int) -> Iterator[range]:
        """The lines from `first` to `last` that are not hidden, as ranges."""
        for index in range(self._index(first), self._index(last) + 1):
            if self._sizes[index]:
                yield range(max(first, self._firsts[index]), min(last + 1, self._firsts[index + 1]))

    def visible(self, first: int, last: int) -> list[int]:
        return [position for stretch in self.stretches(first, last) for position in stretch]

    def around(self, first: int, last: int) -> tuple[int, int]:
        """The span with one more visible line at each end."""
        before, after = self.position_at(self.offset(first) - PIXEL / 2), self.position_at(self.offset(last + 1))
        return min(before, first), max(after, last)

    def resized(self, sizes: Mapping[int, float]) -> Track:
        if not sizes:
            return self
        firsts = sorted({*self._firsts, *sizes, *(position + 1 for position in sizes)})
        spans = pairwise(firsts)
        return Track(self.count, self.default, ((a, b - 1, sizes.get(a, self.size(a))) for a, b in spans))

    def _add(self, first: int, end: int, size: float) -> None:
        if first < end and self._sizes[-1:] != [size]:
            self._firsts.append(first)
            self._sizes.append(size)

    def _index(self, position: int) -> int:
        return max(0, min(bisect_right(self._firsts, position), len(self._sizes)) - 1)
