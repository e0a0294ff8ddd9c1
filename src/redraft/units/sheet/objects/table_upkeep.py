"""Keeps a table's definition and its cells in step: Excel calls a file damaged where they differ."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from redraft.ooxml import xml
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell, Formula
from redraft.units.sheet.edits import guards
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula import bound, rewrite
from redraft.units.sheet.formula.address import MAX_ROWS, Area
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.references import shift_text
from redraft.units.sheet.formula.structured import Structured
from redraft.units.sheet.markup import child_in_order, set_attribute
from redraft.units.sheet.objects import table_references
from redraft.units.sheet.objects.common import detach, sheet_of
from redraft.units.sheet.objects.growth import extend_readers
from redraft.units.sheet.objects.pivot_sources import rename_fields
from redraft.units.sheet.shown import display_text, formula_at
from redraft.units.sheet.sites import sites_of
from redraft.units.sheet.table_columns import (
    column_elements,
    column_names,
    data_rows,
    table_name,
)
from redraft.units.sheet.text import encode_attribute
from redraft.units.sheet.worksheet import Worksheet

TOTALS = {"sum": 109, "average": 101, "count": 103, "countNums": 102, "max": 104, "min": 105, "stdDev": 107, "var": 110}

_COLUMN_ORDER = ("calculatedColumnFormula", "totalsRowFormula", "xmlColumnPr", "extLst")
_TOTAL_LABEL = re.compile(r"\s*((grand |sub-?)?totals?|sum|[合總总小][計计])\s*[:：]?\s*", re.IGNORECASE)
_LONGEST_NAME = 255


def check_not_header(sheet: Worksheet, area: Area) -> None:
    for table in sheet.features("table"):
        whole = table.areas()[0]
        if area.overlap(whole._replace(bottom=data_rows(table).top - 1)):
            message = f"Row {whole.top} is the header of the table {table_name(table)}, and cannot hold a formula."
            raise guards.invalid(message, "Write text there.")


def follow_write(sheet: Worksheet, area: Area) -> None:
    """As in Excel, what is written right under a table or right of its header joins it, and clearing it ends it."""
    for table in sheet.features("table"):
        whole = table.areas()[0]
        if not area.overlap(whole._replace(bottom=whole.bottom + 1, right=whole.right + 1)):
            continue
        if area.covers(whole) and not _has_content(sheet, whole):
            table.delete()
            continue
        _widen(table, area)
        _lengthen(table, area)
        whole, data = table.areas()[0], data_rows(table)
        if area.top <= whole.top < data.top:
            read_header(table)
        if data.bottom < whole.bottom <= area.bottom:
            read_totals(table)
        if area.top <= data.top and data.bottom <= area.bottom:
            read_formulas(table, range(max(area.left, whole.left), min(area.right, whole.right) + 1))


def follow_insert(sheet: Worksheet, rows: Area) -> None:
    for table in sheet.features("table"):
        data = data_rows(table)
        if new := data.overlap(rows):
            if new.bottom == data.bottom:
                _place(table, table.areas()[0])
                extend_readers(sheet, data._replace(bottom=new.top - 1), new.bottom)
            fill_formulas(table, range(new.top, new.bottom + 1))


def follow_merge(book: Book, earlier: Sequence[Book]) -> None:
    """`book` combines `earlier` states. Their formulas learn each other's new names, and fill each other's rows."""
    for table in list(book.all_features("table")):
        sheet = sheet_of(table)
        found = (each.sheet_by_id(sheet.id).stored_features("table").get(table.id) for each in earlier)
        versions = [version for version in found if version and version.shown is not None]
        if all(version.record == table.record for version in versions) and not _has_edited_edge(table):
            continue
        read_header(table)
        read_totals(table)
        for version in versions:
            _follow_names(version, table)
        _fill_for_others(table, versions)


def resize(table: Feature, area: Area) -> None:
    """The header stays in its row. Columns that join are named after their header cells."""
    sheet, old = sheet_of(table), data_rows(table)
    element = table.element()
    for position, column in enumerate(column_elements(element), old.left):
        if not area.left <= position <= area.right:
            detach(column)
    for filtered in element.findall("{*}autoFilter/{*}filterColumn"):
        index = int(filtered.get("colId", 0)) + old.left - area.left
        filtered.set("colId", str(index))
        if not 0 <= index < area.width:
            detach(filtered)
    listing = child_in_order(element, "tableColumns", ())
    numbers = count(max(int(column.get("id", 0)) for column in column_elements(table.shown)) + 1)
    for position in (
        position for position in range(area.left, area.right + 1) if not old.left <= position <= old.right
    ):
        listing.insert(position - area.left, xml.add_child(listing, "tableColumn", {"id": str(next(numbers))}))
    listing.set("count", str(len(listing)))
    if (area.left, area.right) != (old.left, old.right):
        for order in list(element.iter("{*}sortState")):
            detach(order)
    _place(table, area, element)
    if (area.left, area.right) != (old.left, old.right):
        read_header(table)
        read_totals(table)
        read_formulas(table, (at for at in range(area.left, area.right + 1) if not old.left <= at <= old.right))
    if (bottom := data_rows(table).bottom) > old.bottom:
        extend_readers(sheet, old, bottom)
        _copy_formats(sheet, old._replace(top=old.bottom), bottom)
        fill_formulas(table, range(old.bottom + 1, bottom + 1))


def read_header(table: Feature) -> None:
    """Names the columns after their header cells, and makes those cells hold the names as plain text."""
    sheet, area, element = sheet_of(table), table.areas()[0], table.element()
    old, has_header = column_names(element), data_rows(table).top > area.top
    header = area._replace(bottom=area.top)
    cells = sheet.block(header)[0]
    # Until the next calculation, text that was written over a formula still has that formula's result.
    for _, at, own in sheet.cells(header, results=False):
        if not own.formula and not own.is_blank:
            cells[at - area.left] = own
    typed = [_header_text(sheet.book, cell) for cell in cells] if has_header else old
    taken = {name.casefold() for name, text in zip(old, typed, strict=False) if name == text}
    renamed: dict[str, str] = {}
    for index, (column, before, name) in enumerate(zip(column_elements(element), old, typed, strict=False)):
        if name != before or not name:
            name = _unused(name, taken)
            column.set("name", encode_attribute(name))
            renamed |= {before: name} if before else {}
        if has_header and (cells[index].value != name or cells[index].formula):
            ids = sheet.rows.id_at(area.top), sheet.columns.id_at(area.left + index)
            sheet.put_cells(ids[0], {ids[1]: Cell(name, sheet.cell_by_id(*ids).style)})
    for site in sites_of(element).values() if renamed else ():
        if site.type == "formula":
            site.write(rewrite.rename_in_text(site.text, "", "", renamed))
    table.update(element)
    if renamed:
        table_references.rename_columns(sheet.book, table_name(table), renamed)
        rename_fields(sheet, area, renamed)


def read_totals(table: Feature) -> None:
    """Notes what each cell of the totals row holds."""
    sheet, area, element = sheet_of(table), table.areas()[0], table.element()
    if data_rows(table).bottom == area.bottom:
        return
    for at, column, name in zip(count(area.left), column_elements(element), column_names(element), strict=False):
        formula, cell = formula_at(sheet, area.bottom, at), sheet.cell(area.bottom, at)
        spellings = {totals_formula(each, name, kind): kind for kind in TOTALS for each in (table_name(table), "")}
        function = formula and spellings.get(formula, "custom")
        label = cell.value if isinstance(cell.value, str) and not cell.formula else ""
        set_attribute(column, "totalsRowFunction", function)
        set_attribute(column, "totalsRowLabel", encode_attribute(label) or None)
        _set_formula(column, "totalsRowFormula", formula if function == "custom" else None)
    table.update(element)


def read_formulas(table: Feature, positions: Iterable[int]) -> None:
    """A column whose first and last rows hold one formula is a calculated column."""
    sheet, data, element = sheet_of(table), data_rows(table), table.element()
    columns = column_elements(element)
    for at in positions:
        first, last = formula_at(sheet, data.top, at), formula_at(sheet, data.bottom, at)
        is_uniform = first and shift_text(first, data.height - 1, 0) == last
        if is_uniform or not (first or last):
            _set_formula(columns[at - data.left], "calculatedColumnFormula", first)
    table.update(element)


def fill_formulas(table: Feature, rows: range, positions: Iterable[int] | None = None) -> None:
    """Gives the blank cells of some rows their column's formula."""
    sheet, data = sheet_of(table), data_rows(table)
    columns = column_elements(table.shown)
    for at in range(data.left, data.right + 1) if positions is None else positions:
        if (found := _column_formula(sheet, data, at, columns[at - data.left], rows)) is None:
            continue
        target, id = Area(rows[0], at, rows[-1], at), sheet.columns.id_at(at)
        for _, top, bottom, formula in rewrite.fill(found[0], sheet.book, found[1], sheet.id, target):
            for row in sheet.rows.ids(top, bottom):
                if (cell := sheet.cell_by_id(row, id)).is_blank:
                    sheet.put_cells(row, {id: Cell(None, cell.style, Formula(formula))})


def mend_formulas(table: Feature, element: xml.Element) -> None:
    """A calculated column's addresses are those of the first row, which may have been deleted or pushed down."""
    sheet, data = sheet_of(table), data_rows(table)
    for at, column in enumerate(column_elements(element), data.left):
        if (stated := column.find("{*}calculatedColumnFormula")) is None or _is_anywhere(stated.text or ""):
            continue
        rows = range(data.top, min(data.bottom, data.top + 2) + 1)
        found = [shift_text(text, data.top - row, 0) for row in rows if (text := formula_at(sheet, row, at))]
        if found and stated.text not in found:
            stated.text = found[-1]


def totals_formula(table: str, column: str, function: str) -> str:
    return f"SUBTOTAL({TOTALS[function]},{Structured(table, (), (column,)).stored()})"


def obstacle(sheet: Worksheet, area: Area, table: Feature | None = None) -> Area | None:
    """Something in `area` that no table can take in."""
    others = (each for kind in ("table", "pivotTable") for each in sheet.features(kind) if each is not table)
    blocks = [*(each.areas()[0] for each in others), *sheet.merged_areas()]
    blocks += [block for block in sheet.array_areas() if block.size > 1]
    return next((block for block in blocks if block.overlap(area)), None)


def _place(table: Feature, area: Area, element: xml.Element | None = None) -> None:
    element = table.element() if element is None else element
    element.set("ref", str(area))
    if area.height > table.areas()[0].height:
        set_attribute(element, "insertRow", None)
    for filter in element.iterfind("{*}autoFilter"):
        filter.set("ref", str(area._replace(bottom=area.bottom - int(element.get("totalsRowCount", 0)))))
    table.update(element)


def _widen(table: Feature, written: Area) -> None:
    sheet, area = sheet_of(table), table.areas()[0]
    if not written.holds(area.top, area.right + 1) or data_rows(table).top == area.top:
        return
    right = area.right
    while right < written.right and isinstance(sheet.cell(area.top, right + 1).value, str):
        right += 1
    if right > area.right and not obstacle(sheet, area._replace(left=area.right + 1, right=right), table):
        resize(table, area._replace(right=right))


def _lengthen(table: Feature, written: Area) -> None:
    sheet, area = sheet_of(table), table.areas()[0]
    below = Area(area.bottom + 1, area.left, MAX_ROWS, area.right).overlap(written)
    if not below or below.top != area.bottom + 1 or data_rows(table).bottom < area.bottom or sheet.protected:
        return
    bottom, ids = area.bottom, sheet.columns.ids(area.left, area.right)
    while bottom < below.bottom and _is_record(sheet.row(sheet.rows.id_at(bottom + 1)), ids, below, area):
        bottom += 1
    if bottom > area.bottom and not obstacle(sheet, area._replace(top=area.bottom + 1, bottom=bottom), table):
        resize(table, area._replace(bottom=bottom))


def _is_record(row: Mapping[int, Cell], ids: list[int], written: Area, table: Area) -> bool:
    """A row of newly written values. Somebody's own total under the table must stay outside, or it counts twice."""
    cells = {at: row[id] for at, id in enumerate(ids, table.left) if id in row and not row[id].is_blank}
    if any(cell.formula or not written.left <= at <= written.right for at, cell in cells.items()):
        return False
    return bool(cells) and not any(_TOTAL_LABEL.fullmatch(str(cell.value)) for cell in cells.values())


def _copy_formats(sheet: Worksheet, model: Area, bottom: int) -> None:
    styles = {id: sheet.cell_by_id(sheet.rows.id_at(model.top), id).style for id in sheet.columns.ids(*model[1::2])}
    for row in sheet.rows.ids(model.top + 1, bottom) if any(styles.values()) else ():
        cells = {id: sheet.cell_by_id(row, id) for id in styles}
        sheet.put_cells(row, {id: cell._replace(style=styles[id]) for id, cell in cells.items() if not cell.style})


def _column_formula(
    sheet: Worksheet, data: Area, at: int, column: xml.Element, new: range
) -> tuple[Bound, Host] | None:
    """The formula for new rows, and the cell that it is written for."""
    stated = column.findtext("{*}calculatedColumnFormula")
    near = [row for row in (new[0] - 1, new[0] - 2, new[-1] + 1, new[-1] + 2) if data.holds(row, at)][:2]
    found = [(row, text) for row in near if (text := formula_at(sheet, row, at))]
    if stated and (_is_anywhere(stated) or not found):
        row, text = data.top, stated
    elif found and (stated or (len(found) == 2 and shift_text(found[0][1], near[1] - near[0], 0) == found[1][1])):
        row, text = found[0]
    else:
        return None
    host = Host(sheet.id, sheet.rows.id_at(row), sheet.columns.id_at(at))
    return bound.bind(text, sheet.book, host), host


def _is_anywhere(formula: str) -> bool:
    """Whether it reads the same in every row."""
    return "#REF!" not in formula and shift_text(formula, 1, 0) == formula


def _follow_names(version: Feature, table: Feature) -> None:
    book, name = table.owner.book, table_name(table)
    if table_name(version).lower() not in table_references.tables_by_name(book):
        table_references.rename_table(book, table_name(version), name)
    old, new = (_by_id(each, column_names(each.shown)) for each in (version, table))
    taken = {each.lower() for each in new.values()}
    if renamed := {before: new[id] for id, before in old.items() if id in new and before.lower() not in taken}:
        table_references.rename_columns(book, name, renamed)


def _fill_for_others(table: Feature, versions: list[Feature]) -> None:
    """A column that only some states calculate is filled in the rows that those states do not have."""
    sheet, data = sheet_of(table), data_rows(table)
    for at, id in enumerate(sheet.columns.ids(data.left, data.right), data.left):
        columns = [(each, _by_id(each, column_elements(each.shown)).get(id)) for each in versions]
        filled = [
            each for each, column in columns if column is not None and column.findtext("{*}calculatedColumnFormula")
        ]
        if 0 < len(filled) < len(versions):
            known = {row for each in filled for row in sheet_of(each).rows.ids(*data_rows(each)[::2])}
            for row, row_id in enumerate(sheet.rows.ids(data.top, data.bottom), data.top):
                if row_id not in known:
                    fill_formulas(table, range(row, row + 1), [at])


def _by_id[T](table: Feature, values: Sequence[T]) -> dict[int, T]:
    return dict(zip(sheet_of(table).columns.ids(*table.areas()[0][1::2]), values, strict=False))


def _has_edited_edge(table: Feature) -> bool:
    sheet, area = sheet_of(table), table.areas()[0]
    lost_header = sheet.rows.position(table.bound()["refs"]["areas:0"][0][0]) is None
    return lost_header or any(sheet.book.editor.get(sheet.cells_collection, sheet.rows.id_at(row)) for row in area[::2])


def _has_content(sheet: Worksheet, area: Area) -> bool:
    return any(not cell.is_blank for _, _, cell in sheet.cells(area, results=False))


def _header_text(book: Book, cell: Cell) -> str:
    return (cell.value if isinstance(cell.value, str) else display_text(book, cell))[:_LONGEST_NAME]


def _unused(name: str, taken: set[str]) -> str:
    """As Excel names a blank or repeated header."""
    names = (f"{name or 'Column'}{number}" if number > bool(name) else name for number in count(1))
    taken.add((found := next(each for each in names if each.casefold() not in taken)).casefold())
    return found


def _set_formula(column: xml.Element, tag: str, text: str | None) -> None:
    child = child_in_order(column, tag, _COLUMN_ORDER)
    child.text = text
    if not text:
        column.remove(child)
