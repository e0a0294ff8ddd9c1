"""The cells that a chart or a sparkline plots."""

from redraft.units.sheet.cells import BLANK, Cell
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.references import NO_AREA, split
from redraft.units.sheet.worksheet import Worksheet


def source_areas(sheet: Worksheet, formula: str) -> list[tuple[Worksheet, Area]] | None:
    """None unless the formula is plain references to this workbook."""
    found = []
    for part in split(formula):
        if isinstance(part, str):
            if part.strip("(), "):
                return None
            continue
        if isinstance(part.sheets, str) or len(part.sheets) > 1 or part.flags & NO_AREA:
            return None
        if not (source := sheet.book.find_sheet(part.sheets[0]) if part.sheets else sheet):
            return None
        found.append((source, part.area))
    return found or None


def source_cells(sheet: Worksheet, formula: str, with_hidden: bool) -> list[Cell] | None:
    """Row by row, blank ones included."""
    if (areas := source_areas(sheet, formula)) is None:
        return None
    cells = []
    for source, area in areas:
        found = {(row, column): cell for row, column, cell in source.cells(area)}
        rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
        if area.size > 10_000:
            rows = range(area.top, max((row for row, _ in found), default=0) + 1)
            columns = range(area.left, max((column for _, column in found), default=0) + 1)
        shown = [
            at for at in columns if with_hidden or not source.column_formats.get(source.columns.id_at(at)).get("hidden")
        ]
        for row in rows:
            if with_hidden or not source.row_formats.get(source.rows.id_at(row)).get("hidden"):
                cells += [found.get((row, column), BLANK) for column in shown]
    return cells
