"""Reads a block of cells as a chart's series, the way a person would."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from redraft.ooxml.charts.model import Data, Series
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.edits import guards
from redraft.units.sheet.formula.address import MAX_ROWS, Area, column_name
from redraft.units.sheet.objects.common import absolute, data_area
from redraft.units.sheet.objects.filters import shows_date
from redraft.units.sheet.shown import display_text, is_number
from redraft.units.sheet.worksheet import Worksheet

_MOST_SERIES = 255
_SAMPLED = 50
_YEARS = range(1900, 2201)


class _Line(NamedTuple):
    """One column or row of the block, with its first cells."""

    sheet: Worksheet
    area: Area
    cells: list[Cell]
    is_column: bool

    def data(self, skipped: int) -> Data:
        area = self.area
        area = area._replace(top=area.top + skipped) if self.is_column else area._replace(left=area.left + skipped)
        return cells_data(self.sheet, area)

    @property
    def heading(self) -> Data:
        corner = Area(*self.area[:2] * 2)
        return Data([display_text(self.sheet.book, self.cells[0])], absolute(self.sheet, corner))


def split_list(text: str) -> list[str]:
    """At the commas that are not in a quoted sheet name."""
    return re.findall(r"(?:'[^']*'|[^,'])+", text) or [text]


def cells_data(sheet: Worksheet, area: Area) -> Data:
    """The values themselves are written at export."""
    code = sheet.style(area.top, area.left).get("number_format", "General")
    return Data([None] * min(area.size, _MOST_SERIES), absolute(sheet, area), code)


def read_series(
    blocks: Sequence[tuple[Worksheet, Area]], kind: str, series_in: str | None, categories: Data | None
) -> list[Series]:
    """A first row of text, dates or years names the series, and such a first column holds the categories."""
    areas = [(sheet, data_area(sheet, area)) for sheet, area in blocks]
    if all(area.bottom == MAX_ROWS for _, area in blocks):
        areas = [(sheet, area._replace(bottom=max(each.bottom for _, each in areas))) for sheet, area in areas]
    if series_in is None:
        is_flat = all(area.height == 1 for _, area in areas)
        is_one_record = len(areas) == 1 and areas[0][1].height == 2 and areas[0][1].width > 2
        series_in = "rows" if is_flat or is_one_record else "columns"
    by_column = guards.choice(series_in, "series_in", ("columns", "rows")) == "columns"
    lines = [line for sheet, area in areas for line in _lines(sheet, area, by_column)]
    if len({line.area.size for line in lines}) > 1:
        raise guards.invalid("The ranges differ in length.", f"Give {series_in} that are equally long.")
    heads = [line.cells[0] for line in lines]
    has_heading = len(lines[0].cells) > 1 and (
        any(isinstance(line.cells[0].value, str) and _has_numbers(line, 1) for line in lines)
        or (len(lines) > 1 and not is_number(heads[0].value) and _are_labels(lines[1].sheet, heads[1:]))
        or all(isinstance(cell.value, str) for cell in heads)
    )
    skipped, first = int(has_heading), lines[0]
    is_unnamed = has_heading and heads[0].value is None
    starts_with_labels = kind == "scatter" or is_unnamed or _are_labels(first.sheet, first.cells[skipped:])
    labels = lines.pop(0) if categories is None and len(lines) > 1 and starts_with_labels else None
    plotted = [line for line in lines if _has_numbers(line, skipped)]
    if not plotted:
        message = f"There are no numbers to plot in {', '.join(str(area) for _, area in areas)}."
        raise guards.invalid(message, "Write the data first. Numbers that are stored as text do not count.")
    # More text before the numbers, such as a row of units, is no point to plot.
    while categories is None and all(isinstance(line.cells[skipped].value, str) for line in plotted):
        skipped += 1
    categories = labels.data(skipped) if labels else categories
    return [
        Series(name=line.heading if has_heading else Data([]), values=line.data(skipped), categories=categories)
        for line in plotted
    ]


def _lines(sheet: Worksheet, area: Area, by_column: bool) -> list[_Line]:
    if (area.width if by_column else area.height) > _MOST_SERIES + 1:
        hint = f'Name fewer cells, or pass series_in="{"rows" if by_column else "columns"}".'
        raise guards.invalid(f"{column_name(area.left)}{area.top} starts over {_MOST_SERIES} series.", hint)
    if not by_column:
        rows = enumerate(sheet.block(area), area.top)
        return [_Line(sheet, area._replace(top=row, bottom=row), cells, False) for row, cells in rows]
    block = sheet.block(area._replace(bottom=min(area.bottom, area.top + _SAMPLED)))
    if area.height > _SAMPLED and not all(
        any(is_number(cell.value) for cell in line) for line in zip(*block, strict=True)
    ):
        block += sheet.block(area._replace(top=max(area.bottom - _SAMPLED, area.top + _SAMPLED + 1)))
    columns = enumerate(zip(*block, strict=True), area.left)
    return [_Line(sheet, area._replace(left=at, right=at), list(cells), True) for at, cells in columns]


def _has_numbers(line: _Line, skipped: int) -> bool:
    return any(is_number(cell.value) for cell in line.cells[skipped:])


def _are_labels(sheet: Worksheet, cells: Sequence[Cell]) -> bool:
    """Text, dates, or years in a row."""
    filled = [cell for cell in cells if cell.value is not None]
    if not all(is_number(cell.value) for cell in filled) or not filled:
        return sum(is_number(cell.value) for cell in filled) * 2 <= len(filled)
    years = [cell.value for cell in filled]
    is_run = len(years) > 1 and years[0] in _YEARS and years == [*range(int(str(years[0])[:4]), 3000)][: len(years)]
    return is_run or all(shows_date(sheet.book, cell) for cell in filled)
