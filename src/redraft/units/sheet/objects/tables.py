"""Makes tables, and changes their name, size, style, columns and totals."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from redraft.core.errors import RedraftError
from redraft.units.sheet import calc
from redraft.units.sheet.book import Book
from redraft.units.sheet.edits import contents, formats, guards, structure
from redraft.units.sheet.edits.names import check_name
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.storage import to_typed
from redraft.units.sheet.markup import child_in_order, is_true, make, set_attribute
from redraft.units.sheet.objects import filters, pivot_sources, table_references, table_upkeep
from redraft.units.sheet.objects.common import add, numbered, sheet_of, stated
from redraft.units.sheet.objects.table_upkeep import TOTALS
from redraft.units.sheet.shown import is_number
from redraft.units.sheet.table_columns import TABLE_ORDER, column_elements, column_names, data_rows, table_name
from redraft.units.sheet.text import decode_text, encode_attribute
from redraft.units.sheet.worksheet import Worksheet

STYLE_FLAGS = {
    "first_column": "showFirstColumn",
    "last_column": "showLastColumn",
    "banded_rows": "showRowStripes",
    "banded_columns": "showColumnStripes",
}
_STYLE_COUNTS = {"TableStyle": (21, 28, 11), "PivotStyle": (28, 28, 28)}
_SHADES = ("Light", "Medium", "Dark")


def add_table(sheet: Worksheet, area: Area, name: str | None, style: str | None) -> Feature:
    """The first row is the header. The book must be settled."""
    guards.check_allowed(sheet, "sheet")
    area = area._replace(bottom=max(area.bottom, area.top + 1))
    _check_room(sheet, area)
    name = numbered("Table", _taken_names(sheet.book)) if name is None else _checked_name(sheet.book, name)
    element = make("table", id=0, name=name, displayName=name, ref=area, totalsRowShown=False)
    add(element, "autoFilter", ref=area)
    listing = add(element, "tableColumns", count=area.width)
    for number in range(1, area.width + 1):
        add(listing, "tableColumn", id=number)
    flags = {attribute: option == "banded_rows" for option, attribute in STYLE_FLAGS.items()}
    add(element, "tableStyleInfo", name=style_name(sheet.book, style), **flags)
    if any(each.areas()[0].overlap(area) for each in sheet.features("autoFilter")):
        filters.remove_filter(sheet.features("autoFilter")[0])
    table = sheet.add_feature("table", element)
    table_upkeep.read_header(table)
    table_upkeep.read_formulas(table, range(area.left, area.right + 1))
    return table


def describe_table(table: Feature) -> dict[str, Any]:
    element = table.element()
    columns = dict(zip(column_names(element), column_elements(element), strict=True))
    formulas = {name: column.findtext("{*}calculatedColumnFormula") for name, column in columns.items()}
    totals = {
        name: to_typed(custom)
        if (custom := column.findtext("{*}totalsRowFormula"))
        else column.get("totalsRowFunction", "none").replace("none", "")
        or decode_text(column.get("totalsRowLabel", ""))
        for name, column in columns.items()
    }
    info = element.find("{*}tableStyleInfo")
    flags = {} if info is None else {option: is_true(info.get(name)) or None for option, name in STYLE_FLAGS.items()}
    facts = {
        "name": table_name(table),
        "range": str(table.areas()[0]),
        "columns": list(columns),
        "formulas": {name: to_typed(text) for name, text in formulas.items() if text},
        "totals": stated(totals) if has_totals(table) else None,
        "style": None if info is None else info.get("name"),
        **flags,
        "filter": filters.describe_criteria(table),
    }
    return stated(facts)


def has_totals(table: Feature) -> bool:
    return data_rows(table).bottom < table.areas()[0].bottom


def column_position(table: Feature, column: int | str) -> int:
    """On the sheet, of a column that is given by its name or its number within the table."""
    names, left = column_names(table.shown), table.areas()[0].left
    if not isinstance(column, str):
        return left + guards.whole_number(column, "The column", 1, len(names)) - 1
    if column.casefold() not in (folded := [name.casefold() for name in names]):
        message = f"The table {table_name(table)} has no column {column!r}."
        raise RedraftError("not-found", message, f"Its columns are {', '.join(names)}.")
    return left + folded.index(column.casefold())


def rename(table: Feature, name: str) -> None:
    book, old, element = table.owner.book, table_name(table), table.element()
    guards.check_allowed(sheet_of(table), "sheet")
    element.attrib.update(dict.fromkeys(("name", "displayName"), _checked_name(book, name, old)))
    table.update(element)
    table_references.rename_table(book, old, name)
    pivot_sources.rename_source(book, old, name)


def resize(table: Feature, area: Area) -> None:
    sheet, old = sheet_of(table), table.areas()[0]
    guards.check_allowed(sheet, "sheet")
    if area.top != old.top or not area.overlap(old) or area.height <= old.height - data_rows(table).height:
        hint = f"Start it in row {old.top}, keep one of its columns, and leave a row of data."
        raise guards.invalid(f"The table {table_name(table)} cannot become {area}.", hint)
    if has_totals(table) and area.bottom != old.bottom:
        raise guards.invalid("The totals row is in the way.", "Use append_rows, or call remove_totals() first.")
    _check_room(sheet, area, table)
    table_upkeep.resize(table, area)


def set_style(table: Feature, style: str | None, flags: Mapping[str, bool | None]) -> None:
    guards.check_allowed(sheet_of(table), "formatCells")
    element = table.element()
    info = child_in_order(element, "tableStyleInfo", TABLE_ORDER)
    if style is not None:
        set_attribute(info, "name", style_name(table.owner.book, style))
    for option, value in flags.items():
        if value is not None:
            set_attribute(info, STYLE_FLAGS[option], bool(value))
    table.update(element)


def style_name(book: Book, style: str | None, family: str = "TableStyle") -> str | None:
    """`Medium2` or `TableStyleMedium2`, or one of the workbook's own."""
    own = [each.get("name") for each in book.styles.root.iterfind("{*}tableStyles/{*}tableStyle")]
    if style in (None, "none") or style in own:
        return style if style in own else None
    counts = dict(zip(_SHADES, _STYLE_COUNTS[family], strict=True))
    match = re.fullmatch(rf"(?:{family})? ?([a-z]+) ?([1-9]\d?)", str(style), re.IGNORECASE)
    if not match or int(match[2]) > counts.get(match[1].title(), 0):
        choices = ", ".join(f"{shade}1 to {shade}{most}" for shade, most in counts.items())
        raise guards.invalid(f"There is no style {style!r}.", f'Use {choices}, or "none".')
    return f"{family}{match[1].title()}{match[2]}"


def append_rows(table: Feature, rows: Sequence[Sequence[object]]) -> Area:
    """Sheet rows are inserted if the totals, or anything else, is in the way."""
    sheet, data = sheet_of(table), data_rows(table)
    if (width := max(map(len, rows))) > data.width:
        raise guards.invalid(f"A row has {width} values, and the table {data.width} columns.", "Use add_column first.")
    guards.check_allowed(sheet, "sheet")
    is_empty = data.height == 1 and all(cell.formula or cell.is_blank for cell in sheet.block(data)[0])
    is_empty &= not all(cell.formula for cell in sheet.block(data)[0])
    new = data._replace(top=data.bottom + 1 - is_empty, bottom=data.bottom + len(rows) - is_empty)
    if new.bottom > data.bottom and (has_totals(table) or not _is_free(sheet, new._replace(top=data.bottom + 1))):
        structure.insert_rows(sheet, data.bottom + 1, new.bottom - data.bottom)
    if new.top > sheet.last_row():
        contents.append_values(sheet, new.left, rows)
    else:
        contents.write_values(sheet, new.top, new.left, rows)
    if data_rows(table).bottom < new.bottom:
        table_upkeep.resize(table, table.areas()[0]._replace(bottom=new.bottom))
    table_upkeep.fill_formulas(table, range(new.top, new.bottom + 1))
    return new


def add_column(table: Feature, name: str, formula: str | None) -> Area:
    sheet, area = sheet_of(table), table.areas()[0]
    guards.check_allowed(sheet, "sheet")
    if guards.label(name, "The column's name").casefold() in map(str.casefold, column_names(table.shown)):
        raise RedraftError("already-exists", f"The table has a column {name!r} already.", "Choose another name.")
    new = area._replace(left=area.right + 1, right=area.right + 1)
    if not _is_free(sheet, new):
        structure.insert_columns(sheet, new.left, 1)
    if (data := data_rows(table)).top > area.top:
        contents.write_values(sheet, area.top, new.left, [[name]])
        contents.copy_cells(sheet, Area(*(area.top, area.right) * 2), sheet, new._replace(bottom=area.top), "formats")
    table_upkeep.resize(table, area._replace(right=new.right))
    element = table.element()
    column_elements(element)[-1].set("name", encode_attribute(name))
    table.update(element)
    cells = new._replace(top=data.top, bottom=data.bottom)
    if formula is not None:
        contents.write_formula(sheet, cells, formula)
    return cells


def set_totals(table: Feature, totals: Mapping[str, str | None] | None, label: str) -> None:
    """Without `totals`, every column of numbers but the first is summed. The book must be settled."""
    sheet, data, names = sheet_of(table), data_rows(table), column_names(table.shown)
    guards.check_allowed(sheet, "sheet")
    if totals is None:
        first = sheet.block(data._replace(bottom=data.top))[0]
        summed = [is_number(cell.value) and not filters.shows_date(sheet.book, cell) for cell in first]
        totals = {
            name: "sum" for name, is_summed in list(zip(names, summed, strict=True))[len(names) > 1 :] if is_summed
        }
    if not isinstance(totals, Mapping):
        raise guards.invalid(f"totals is {totals!r}.", 'Give a dict such as {"Amount": "sum"}.')
    wanted = {column_position(table, name): total for name, total in totals.items()}
    for total in wanted.values():
        if total is not None and not str(total).startswith("="):
            guards.choice(total, "A total", (*TOTALS, "or a formula"))
    if not has_totals(table):
        _add_totals_row(table)
        contents.write_values(sheet, data.bottom + 1, data.left, [[label or None]])
    for at, total in wanted.items():
        cell = Area(*(data.bottom + 1, at) * 2)
        if total is None:
            contents.clear(sheet, cell, contents=True, formats=False)
            continue
        name = names[at - data.left]
        formula = table_upkeep.totals_formula(table_name(table), name, total) if total in TOTALS else total
        contents.write_formula(sheet, cell, formula)
        if not total.startswith("count") and (code := sheet.style(data.bottom, at).get("number_format")):
            formats.restyle(sheet, cell, {"number_format": code})


def remove_totals(table: Feature) -> None:
    if has_totals(table):
        sheet, area = sheet_of(table), table.areas()[0]
        guards.check_allowed(sheet, "sheet")
        contents.clear(sheet, area._replace(top=area.bottom), contents=True, formats=True)
        element = table.element()
        element.set("ref", str(area._replace(bottom=area.bottom - 1)))
        set_attribute(element, "totalsRowCount", None)
        table.update(element)


def delete(table: Feature, keep_cells: bool) -> None:
    sheet, area = sheet_of(table), table.areas()[0]
    guards.check_allowed(sheet, "sheet")
    filters.clear_criteria(table)
    if keep_cells:
        table_references.spell_out(sheet.book, table)
        pivot_sources.spell_out(table)
    table.delete()
    if not keep_cells:
        contents.clear(sheet, area, contents=True, formats=True)


def _add_totals_row(table: Feature) -> None:
    sheet, area = sheet_of(table), table.areas()[0]
    if not _is_free(sheet, area._replace(top=area.bottom + 1, bottom=area.bottom + 1)):
        structure.insert_rows(sheet, area.bottom + 1, 1)
    element = table.element()
    element.attrib.update({"ref": str(area._replace(bottom=area.bottom + 1)), "totalsRowCount": "1"})
    set_attribute(element, "totalsRowShown", None)
    table.update(element)


def _is_free(sheet: Worksheet, area: Area) -> bool:
    guards.check_size(area)
    return not table_upkeep.obstacle(sheet, area) and all(cell.is_blank for _, _, cell in sheet.cells(area))


def _check_room(sheet: Worksheet, area: Area, table: Feature | None = None) -> None:
    guards.check_size(area)
    spills = (block for block in calc.spill_areas(sheet) if block.size > 1 and block.overlap(area))
    if block := table_upkeep.obstacle(sheet, area, table) or next(spills, None):
        message = f"{area} overlaps {block}, which is a table, a pivot table, merged cells or an array."
        raise guards.invalid(message, "A table cannot hold those. Choose other cells.")


def _taken_names(book: Book) -> list[str]:
    names = [name.attribute("name") for name in book.all_features("definedName")]
    return [*names, *map(table_name, book.all_features("table"))]


def _checked_name(book: Book, name: str, own: str = "") -> str:
    if check_name(name).casefold() in {each.casefold() for each in _taken_names(book)} - {own.casefold()}:
        raise RedraftError("already-exists", f"A table or range is named {name!r} already.", "Choose another name.")
    return name
