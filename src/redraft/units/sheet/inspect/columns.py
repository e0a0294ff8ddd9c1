"""A short portrait of each column: its heading, the type of its values, samples, and its formulas."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile
from typing import Any

from redraft.units.sheet.calc import formula_runs
from redraft.units.sheet.cells import BLANK, Cell, Error
from redraft.units.sheet.formula.address import Area, column_name
from redraft.units.sheet.formula.references import shift_text
from redraft.units.sheet.number_format import is_date_format
from redraft.units.sheet.shown import formula_at, json_value, number_format
from redraft.units.sheet.worksheet import Worksheet

Rows = Mapping[int, Mapping[int, Cell]]

_TOP_ROWS, _SPREAD_ROWS, _BOTTOM_ROWS = 100, 40, 20
_HEADER_DEPTH = 20
_SAMPLES = 2
_PATTERNS = 3
_JOINED_RUNS = 100


def sample_rows(sheet: Worksheet, used: Area) -> tuple[Rows, bool]:
    """Filled cells by row and column, and whether that is all of them. A long sheet gives its ends and a spread."""
    is_whole = used.height <= 2 * (_TOP_ROWS + _SPREAD_ROWS + _BOTTOM_ROWS)
    areas = [used]
    if not is_whole:
        spread = range(used.top + _TOP_ROWS, used.bottom - _BOTTOM_ROWS, used.height // _SPREAD_ROWS)
        areas = [
            used._replace(bottom=used.top + _TOP_ROWS - 1),
            *(used._replace(top=row, bottom=row) for row in spread),
        ]
        areas.append(used._replace(top=used.bottom - _BOTTOM_ROWS + 1))
    rows: dict[int, dict[int, Cell]] = {}
    for area in areas:
        for row, column, cell in sheet.cells(area):
            if cell.formula or cell.value not in (None, ""):
                rows.setdefault(row, {})[column] = cell
    return rows, is_whole


def header_row(sheet: Worksheet, rows: Rows) -> int | None:
    """That of the sheet's only table or filter; else the widest of the rows of headings that the data starts with."""
    filters = [*sheet.features("table"), *sheet.features("autoFilter")]
    if len(filters) == 1 and filters[0].element().get("headerRowCount") != "0" and filters[0].areas()[0].top in rows:
        return filters[0].areas()[0].top
    top = list(rows.items())[:_HEADER_DEPTH]
    width = max((len(cells) for _, cells in top), default=0)
    wide = ((row, cells, following) for (row, cells), (_, following) in pairwise(top) if len(cells) > width / 2)
    headings = [row for row, _, _ in takewhile(lambda each: _are_headings(sheet, *each[1:]), wide)]
    return max(headings[:2], key=lambda row: len(rows[row]), default=None)


def _are_headings(sheet: Worksheet, cells: Mapping[int, Cell], following: Mapping[int, Cell]) -> bool:
    bold = [all(sheet.book.styles.get(cell.style).get("bold") for cell in row.values()) for row in (cells, following)]
    return bold == [True, False] or sum(isinstance(cell.value, str) for cell in cells.values()) >= 0.8 * len(cells)


def describe_columns(sheet: Worksheet, rows: Rows, header: int | None, limit: int) -> tuple[list[dict[str, Any]], int]:
    """The first `limit` columns, and how many more there are."""
    runs: dict[int, list[Area]] = {}
    for run in formula_runs(sheet):
        runs.setdefault(run.column, []).append(Area(run.top, run.column, run.bottom, run.column))
    columns = sorted({column for row, cells in rows.items() if row >= (header or 0) for column in cells}.union(runs))
    described = []
    for column in columns[:limit]:
        cells = {row: found[column] for row, found in rows.items() if column in found and row > (header or 0)}
        types = Counter(_type(sheet, cell) for cell in cells.values() if cell.value not in (None, ""))
        values = dict.fromkeys(_short(json_value(sheet.book, cell)) for cell in cells.values())
        entry = {
            "column": column_name(column),
            "header": _short(json_value(sheet.book, rows.get(header or 0, {}).get(column, BLANK))),
            "type": "/".join(name for name, _ in types.most_common()) or "blank",
            "samples": [value for value in values if value not in (None, "")][:_SAMPLES],
            "formulas": _patterns(sheet, column, runs.get(column, [])),
        }
        described.append(entry)
    return described, len(columns) - len(described)


def _type(sheet: Worksheet, cell: Cell) -> str:
    for kind, name in ((str, "text"), (bool, "boolean"), (Error, "error")):
        if isinstance(cell.value, kind):
            return name
    return "date" if is_date_format(number_format(sheet.book, cell)) else "number"


def _short(value: str | float | bool | None) -> str | float | bool | None:
    if isinstance(value, str):
        return shortened(value, 28)
    return float(f"{value:.8g}") if isinstance(value, float) else value


def shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def _patterns(sheet: Worksheet, column: int, runs: Sequence[Area]) -> list[str]:
    """The longest stretches of one formula filled down, as `D2:D9 =B2*C2`."""
    stretches = _joined(sheet, runs) if len(runs) <= _JOINED_RUNS else runs
    patterns = []
    for area in sorted(sorted(stretches, key=lambda area: -area.height)[:_PATTERNS]):
        text = sheet.formula_text(sheet.cell(area.top, column), sheet.rows.id_at(area.top), sheet.columns.id_at(column))
        patterns.append(f"{area} {shortened(text or '', 80)}")
    return patterns + [f"and {len(stretches) - _PATTERNS:,} more"] * (len(stretches) > _PATTERNS)


def _joined(sheet: Worksheet, runs: Sequence[Area]) -> list[Area]:
    """An inserted row splits a run, though the formulas still read alike."""
    stretches = list(runs[:1])
    for run in runs[1:]:
        last = stretches[-1]
        above = formula_at(sheet, last.bottom, last.left) if last.bottom + 1 == run.top else None
        if above and shift_text(above, 1, 0) == formula_at(sheet, run.top, run.left):
            stretches[-1] = last._replace(bottom=run.bottom)
        else:
            stretches.append(run)
    return stretches
