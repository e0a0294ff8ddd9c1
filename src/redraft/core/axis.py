"""An endless ordered line of ids, such as a sheet's rows, kept as runs of consecutive ids.

At first each id is its own position. An insert splits one run, and a delete leaves a tombstone, so ids never change
order. A tombstone remembers its living neighbours of that moment, and a range whose end was deleted shrinks to one
of them: what is inserted there afterwards stays outside the range.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise, takewhile
from typing import Any, NamedTuple

_ENDLESS = 1 << 31


class Run(NamedTuple):
    """`previous` and `next` are a tombstone's neighbours; 0 stands for none."""

    first: int
    size: int
    alive: bool
    previous: int = 0
    next: int = 0

    @property
    def ids(self) -> range:
        return range(self.first, self.first + self.size)


class Axis:
    """Immutable. `record` is its stored form, and positions count from 1."""

    def __init__(self, record: Iterable[Sequence[Any]] | None = None) -> None:
        self._runs = _joined(_with_neighbours([Run(*run) for run in record or [(1, _ENDLESS, True)]]))
        self._starts = list(accumulate((run.size * run.alive for run in self._runs), initial=1))
        self._by_id = sorted(range(len(self._runs)), key=lambda index: self._runs[index].first)
        self._firsts = [self._runs[index].first for index in self._by_id]
        self.pristine = len(self._runs) == 1

    @property
    def record(self) -> list[Run] | None:
        return None if self.pristine else self._runs

    def id_at(self, position: int) -> int:
        index = bisect_right(self._starts, position) - 1
        return self._runs[index].first + position - self._starts[index]

    def position(self, id: int) -> int | None:
        """None if the id was deleted, or was never here."""
        if self.pristine:
            return id if id <= _ENDLESS else None
        index = self._index(id)
        if index is None or not (run := self._runs[index]).alive:
            return None
        return self._starts[index] + id - run.first

    def knows(self, id: int) -> bool:
        return self._index(id) is not None

    def place(self, id: int) -> int | None:
        """The position of an id, or for a deleted one that of what follows it."""
        index = self._index(id)
        return None if index is None else self.position(id) or self._starts[index]

    def span(self, first_id: int, last_id: int) -> tuple[int, int] | None:
        """The positions of what is left from one id to another; None if nothing is."""
        first, last = self._heir(first_id, forward=True), self._heir(last_id, forward=False)
        return (first, last) if first and last and first <= last else None

    def runs(self, first: int, last: int) -> Iterator[tuple[int, int, int]]:
        """(first id, count, first position) for each stretch of consecutive ids between two positions."""
        while first <= last:
            index = bisect_right(self._starts, first) - 1
            count = min(last + 1, self._starts[index + 1]) - first
            yield self._runs[index].first + first - self._starts[index], count, first
            first += count

    def ids(self, first: int, last: int) -> list[int]:
        return [id for start, count, _ in self.runs(first, last) for id in range(start, start + count)]

    def spans_of(self, ids: range) -> list[tuple[int, int]]:
        """(first position, last position) for each living stretch of some consecutive ids, in order."""
        found = []
        for run, start in zip(self._runs, self._starts, strict=False):
            first, stop = max(run.first, ids.start), min(run.first + run.size, ids.stop)
            if run.alive and first < stop:
                found.append((start + first - run.first, start + stop - 1 - run.first))
        return found

    def insert(self, position: int, count: int, first_id: int) -> Axis:
        """New ids from `first_id` on, just before what is at `position`."""
        next_id = self.id_at(position)
        runs = self._cut([next_id])
        index = next(index for index, run in enumerate(runs) if run.first == next_id)
        return Axis([*runs[:index], Run(first_id, count, True), *runs[index:]])

    def delete(self, position: int, count: int) -> Axis:
        doomed = [range(first, first + size) for first, size, _ in self.runs(position, position + count - 1)]
        return self.with_life(doomed, alive=False)

    def with_life(self, stretches: Iterable[range], *, alive: bool, like: Axis | None = None) -> Axis:
        """The axis with those ids deleted, or brought back. New tombstones copy those of `like`, if it has them."""
        stretches = list(stretches)
        edges = [edge for ids in stretches for edge in (ids.start, ids.stop)]
        runs = self._cut(edges + (like._edges() if like else []))
        firsts = sorted(run.first for run in runs)
        chosen = {
            first
            for ids in stretches
            for first in firsts[bisect_right(firsts, ids.start - 1) : bisect_right(firsts, ids.stop - 1)]
        }

        def changed(run: Run) -> Run:
            model = like._run(run.first) if like and not alive else None
            return Run(run.first, run.size, alive, *(model[3:] if model else ()))

        return Axis(changed(run) if run.first in chosen and run.alive != alive else run for run in runs)

    def only_here(self, other: Axis) -> list[range]:
        """The ids that live here but not in `other`, in order of position."""
        runs = self._cut(other._edges())
        missing = _joined(run for run in runs if run.alive and other.position(run.first) is None)
        return [run.ids for run in missing]

    def including(self, other: Axis) -> Axis:
        """Adds as tombstones the ids that only `other` knows. Where both added at one place, ours come first."""
        waiting: list[Run] = []
        before: dict[int, list[Run]] = {}
        for run in other._cut(self._edges()):
            if not self.knows(run.first):
                waiting.append(run._replace(alive=False))
            elif waiting:
                before[run.first], waiting = waiting, []
        return Axis(added for run in self._cut(before) for added in (*before.get(run.first, ()), run))

    def _as_if_inserted_first(self, side: Axis, base: Axis) -> Axis:
        """What `side` inserted next to a range's end stays in the range, though the other side deleted that end."""
        if not (side.only_here(base) and side.only_here(self)):
            return self
        runs = self._cut(side._edges() + base._edges())

        def heir(way: Iterable[int], usual: int, end: int) -> int:
            for run in takewhile(lambda run: usual not in run.ids, map(runs.__getitem__, way)):
                if run.alive and side.position(run.first) and not base.position(run.first):
                    return run.ids[end]
            return usual

        return Axis(
            run._replace(
                previous=heir(reversed(range(index)), run.previous, -1),
                next=heir(range(index + 1, len(runs)), run.next, 0),
            )
            if not run.alive and side.position(run.first)
            else run
            for index, run in enumerate(runs)
        )

    def _index(self, id: int) -> int | None:
        index = self._by_id[bisect_right(self._firsts, id) - 1]
        run = self._runs[index]
        return index if 0 <= id - run.first < run.size else None

    def _run(self, id: int) -> Run | None:
        return None if (index := self._index(id)) is None else self._runs[index]

    def _heir(self, id: int, *, forward: bool) -> int | None:
        while (position := self.position(id)) is None and (run := self._run(id)):
            id = run.next if forward else run.previous
        return position

    def _edges(self) -> list[int]:
        return [edge for run in self._runs for edge in (run.first, run.first + run.size)]

    def _cut(self, ids: Iterable[int]) -> list[Run]:
        """The runs, split so that each of `ids` starts one."""
        cuts, runs = sorted(set(ids)), []
        for run in self._runs:
            inner = cuts[bisect_right(cuts, run.first) : bisect_right(cuts, run.ids[-1])]
            edges = [run.first, *inner, run.ids.stop]
            runs += [run._replace(first=start, size=stop - start) for start, stop in pairwise(edges)]
        return runs


def merge_axes(base: Axis, trunk: Axis, draft: Axis) -> Axis:
    """Trunk's axis with what the draft inserted and deleted. Inserts at one place stay whole, trunk's first."""
    merged = trunk.including(draft).with_life(draft.only_here(base), alive=True)
    merged = merged.with_life(base.only_here(draft), alive=False, like=draft)
    return merged._as_if_inserted_first(trunk, base)._as_if_inserted_first(draft, base)


def _with_neighbours(runs: list[Run]) -> list[Run]:
    previous, fresh = 0, list[int]()
    for index, run in enumerate(runs):
        if run.alive:
            for waiting in fresh:
                runs[waiting] = runs[waiting]._replace(previous=previous, next=run.first)
            previous, fresh = run.ids[-1], []
        elif not run.next:
            fresh.append(index)
    return runs


def _joined(runs: Iterable[Run]) -> list[Run]:
    joined: list[Run] = []
    for run in runs:
        if joined and (last := joined[-1])[2:] == run[2:] and last.first + last.size == run.first:
            joined[-1] = last._replace(size=last.size + run.size)
        else:
            joined.append(run)
    return joined
