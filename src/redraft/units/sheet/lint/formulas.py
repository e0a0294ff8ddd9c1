"""Runs the rules about formulas. They start from the runs of like formulas, so a long column costs no more."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from redraft.units.sheet.calc import formula_runs
from redraft.units.sheet.formula.address import GRID, Area
from redraft.units.sheet.formula.references import shift_text
from redraft.units.sheet.lint.faults import Fault
from redraft.units.sheet.lint.patterns import check_constant
from redraft.units.sheet.lint.totals import check_total, may_be_total, may_miss_cells
from redraft.units.sheet.shown import formula_at, is_number
from redraft.units.sheet.skimming import joined, within_spans
from redraft.units.sheet.worksheet import Worksheet


def check_formulas(sheet: Worksheet, areas: Sequence[Area]) -> Iterator[Fault]:
    """The areas are all equally wide."""
    spans, runs = joined(range(area.top, area.bottom + 1) for area in areas), formula_runs(sheet)
    columns = range(areas[0].left, areas[0].right + 1)
    by_column = {
        column: [range(run.top, run.bottom + 1) for run in own] for column, own in groupby(runs, lambda run: run.column)
    }
    for run in runs:
        if run.column in columns and may_be_total(run.bound):
            for rows in within_spans(spans, range(run.top, run.bottom + 1)):
                if len(rows) < 3 or any(may_miss_cells(sheet, row, run.column) for row in (rows[0], rows[-1])):
                    for row in rows:
                        if is_number(sheet.value(row, run.column)):
                            yield from check_total(sheet, row, run.column)
    for column, near in _near_formulas(sheet, by_column):
        for row in (row for rows in within_spans(spans, near) for row in rows if column in columns):
            if not (cell := sheet.cell(row, column)).formula and is_number(cell.value):
                yield from check_constant(sheet, row, column, cell.value)


def _near_formulas(sheet: Worksheet, runs: dict[int, list[range]]) -> Iterator[tuple[int, range]]:
    """Cells that are no formula: right above or below one, or between two that are alike."""
    for column, own in runs.items():
        gaps = _gaps(own)
        yield from ((column, range(row, row + 1)) for gap in gaps for row in {gap[0], gap[-1]})
        between = _gaps(runs.get(column + 1, []))
        for left in own if column + 2 in runs else ():
            for rows in (rows for both in within_spans(runs[column + 2], left) for rows in within_spans(between, both)):
                if shift_text(formula_at(sheet, rows[0], column) or "", 0, 2) == formula_at(sheet, rows[0], column + 2):
                    yield column + 1, rows


def _gaps(spans: Sequence[range]) -> list[range]:
    starts, stops = [1, *(span.stop for span in spans)], [*(span.start for span in spans), GRID.bottom + 1]
    return list(filter(None, map(range, starts, stops, strict=False)))
