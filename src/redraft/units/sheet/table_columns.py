"""Keeps a table's list of columns as wide as the table, which Excel insists on."""

from collections.abc import Iterable
from itertools import count

from redraft.ooxml import xml
from redraft.units.sheet.book import Book
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.structured import Table
from redraft.units.sheet.markup import whole
from redraft.units.sheet.text import decode_text, encode_attribute
from redraft.units.sheet.worksheet import Worksheet

TABLE_ORDER = ("autoFilter", "sortState", "tableColumns", "tableStyleInfo", "extLst")


def table_at(sheet: Worksheet, row: int, column: int) -> Feature | None:
    return next((table for table in sheet.features("table") if table.areas()[0].holds(row, column)), None)


def table_name(table: Feature) -> str:
    return table.attribute("displayName") or table.attribute("name")


def spare_table_name(books: Iterable[Book], name: str, taken: Iterable[str] = ()) -> str:
    """`Sales_2`, or the first such name that no table or range has."""
    named = (feature for book in books for kind in ("table", "definedName") for feature in book.all_features(kind))
    used = {each.casefold() for each in (*taken, *map(table_name, named))}
    return next(spare for number in count(2) if (spare := f"{name}_{number}").casefold() not in used)


def column_elements(root: xml.Element | None) -> list[xml.Element]:
    return [] if root is None else root.findall("{*}tableColumns/{*}tableColumn")


def column_names(root: xml.Element | None) -> list[str]:
    return [decode_text(column.get("name", "")) for column in column_elements(root)]


def table_facts(table: Feature) -> Table:
    area, data = table.areas()[0], data_rows(table)
    names = tuple(column_names(table.shown))
    return Table(table_name(table), table.owner.id, area, names, data.top - area.top, area.bottom - data.bottom)


def data_rows(table: Feature) -> Area:
    """The table without its header and totals. Its height is 0 or less if they are all that is left."""
    area = table.areas()[0]
    header, totals = int(table.attribute("headerRowCount") or 1), int(table.attribute("totalsRowCount") or 0)
    return area._replace(top=area.top + header, bottom=area.bottom - totals)


def add_missing_columns(sheet: Worksheet) -> None:
    """Names each column that was inserted into a table, after its header cell if that has text."""
    for table in sheet.features("table"):
        element, area = table.element(), table.areas()[0]
        listing = element.find("{*}tableColumns")
        if listing is None or len(listing) >= area.width:
            continue
        known = {id for slot, id in table.bound()["refs"].items() if slot.startswith("tableColumn")}
        names = {name.casefold() for name in column_names(element)}
        numbers = count(max((whole(column.get("id")) for column in listing), default=0) + 1)
        for index, id in enumerate(sheet.columns.ids(area.left, area.right)):
            if id in known:
                continue
            header = sheet.cell(area.top, area.left + index) if data_rows(table).top > area.top else None
            typed = [header.value] if header and isinstance(header.value, str) else []
            spare = (f"Column{number}" for number in range(1, area.width + 2))
            name = next(name for name in (*typed, *spare) if name.casefold() not in names)
            names.add(name.casefold())
            listing.insert(index, xml.add_child(listing, "tableColumn", {"id": str(next(numbers))}))
            listing[index].set("name", encode_attribute(name))
            if header:
                sheet.put_cells(sheet.rows.id_at(area.top), {id: header._replace(value=name, formula=None)})
        listing.set("count", str(len(listing)))
        table.update(element)
