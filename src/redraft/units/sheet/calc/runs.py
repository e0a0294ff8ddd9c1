"""The stored index of formulas: for each column, runs of cells with consecutive row ids and one bound form."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from redraft.units.sheet.cells import Formula, IdBox
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.worksheet import Worksheet


class Mode(IntEnum):
    PLAIN = 0
    """It gives one value, and intersects a range that stands where one value is wanted."""
    DYNAMIC = 1
    FIXED = 2
    """Entered with Ctrl+Shift+Enter over a block."""
    DATA_TABLE = 3


class Run(NamedTuple):
    first: int
    length: int
    bound: Bound
    mode: int
    box: IdBox | None = None

    @property
    def stop(self) -> int:
        return self.first + self.length


def runs_collection(sheet: int) -> str:
    return f"calc/runs/{sheet}"


def decode_runs(record: Iterable[list[Any]] | None) -> list[Run]:
    return [Run(first, length, bound, mode, box and tuple(box)) for first, length, bound, mode, box in record or ()]


def run_of(sheet: Worksheet, formula: Formula, row_id: int, column_id: int) -> Run:
    bound = sheet.bound(formula, row_id, column_id)
    if formula.dynamic or not formula.array:
        return Run(row_id, 1, bound, Mode.DYNAMIC if formula.dynamic else Mode.PLAIN)
    return Run(row_id, 1, bound, Mode.DATA_TABLE if formula.attributes else Mode.FIXED, formula.array)


def joined(runs: Iterable[Run]) -> list[Run]:
    """They must ascend."""
    starts: list[Run] = []
    stops: list[int] = []
    for run in runs:
        if stops and stops[-1] == run.first and starts[-1][2:] == run[2:] and not run.box:
            stops[-1] += run.length
        else:
            starts.append(run)
            stops.append(run.stop)
    pairs = zip(starts, stops, strict=True)
    return [run if run.stop == stop else run._replace(length=stop - run.first) for run, stop in pairs]


def with_cells(runs: list[Run], cells: Mapping[int, Run | None]) -> list[Run]:
    """The runs after the cells with those row ids got another formula, or none."""
    waiting, kept = sorted(cells, reverse=True), [run for run in cells.values() if run]
    for run in runs:
        first, stop = run.first, run.stop
        while waiting and waiting[-1] < stop:
            if (id := waiting.pop()) > first:
                kept.append(run._replace(first=first, length=id - first))
            first = max(first, id + 1)
        if first < stop:
            kept.append(run if first == run.first else run._replace(first=first, length=stop - first))
    return joined(sorted(kept, key=lambda run: run.first))
