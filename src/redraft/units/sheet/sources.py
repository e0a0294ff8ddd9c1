"""The cells that a chart, a sparkline or a rule reads, and the formulas that read a cell."""

from redraft.core.memo import remembered
from redraft.units.sheet.calc import dependents
from redraft.units.sheet.cells import BLANK, Cell, decode_cell, decode_value
from redraft.units.sheet.formula.address import MAX_COLUMNS, Area, column_name
from redraft.units.sheet.formula.references import NO_AREA, split
from redraft.units.sheet.worksheet import Worksheet

_LONG = 2000
_NARROW = 4
_CELL_BYTES = 180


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
        found = cells_by_position(source, area)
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


def readers_of(sheet: Worksheet, area: Area) -> list[tuple[Worksheet, int, int]]:
    """(sheet, row, column) of each formula that refers to an area, by sheet and then down each column."""
    found = []
    for host in dependents(sheet.book, sheet, area):
        if reader := sheet.book.sheet_by_id(host.sheet):
            row, column = reader.rows.position(host.row), reader.columns.position(host.column)
            found += [(reader, row, column)] if row and column else []
    return sorted(found, key=lambda cell: (cell[0].rank, cell[2], cell[1]))


def cells_by_position(sheet: Worksheet, area: Area) -> dict[tuple[int, int], Cell]:
    """Today's values and styles. A long column is read from its rows once, and after that only its edits are."""
    if area.height < _LONG or area.width > _NARROW or sheet.last_imported_row < _LONG:
        return {(row, column): cell for row, column, cell in sheet.cells(area)}
    snapshot, found = sheet.book.snapshot(), dict[tuple[int, int], Cell]()
    edits, results = (list(snapshot.items(name)) for name in (sheet.cells_collection, sheet.results_collection))
    for column, id in enumerate(sheet.columns.ids(area.left, area.right), area.left):
        cells = _imported_column(sheet, id) | {row: decode_cell(each[id]) for row, each in edits if id in each}
        cells |= {row: Cell(decode_value(each[id]), cells.get(row, BLANK).style) for row, each in results if id in each}
        placed = zip(map(sheet.rows.position, cells), cells.values(), strict=True)
        found |= {(row, column): cell for row, cell in placed if row and area.top <= row <= area.bottom}
    return found


def _imported_column(sheet: Worksheet, column_id: int) -> dict[int, Cell]:
    def read() -> dict[int, Cell]:
        opening, cells = b'<c r="%b%%d"' % column_name(column_id).encode(), {}
        for id, raw in snapshot.items(sheet.raw_collection):
            if (start := raw.find(opening % id)) >= 0:
                end = raw.find(b"<c r=", start + 1)
                cell = sheet.read_row(id, raw[start:end] if end > 0 else raw[start:]).get(column_id, BLANK)
                cells[id] = Cell(cell.value, cell.style)
        return cells

    if column_id > MAX_COLUMNS:
        return {}
    snapshot = sheet.book.snapshot()
    key = "column", snapshot.fingerprint(sheet.raw_collection), snapshot.fingerprint("strings"), column_id
    return remembered(key, read, lambda cells: len(cells) * _CELL_BYTES)
