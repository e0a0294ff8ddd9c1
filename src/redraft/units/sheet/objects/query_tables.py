"""A table that a query fills lists its columns a second time, and Excel repairs a file where the lists differ."""

from itertools import count

from redraft.ooxml import xml
from redraft.units.sheet.features import Feature
from redraft.units.sheet.markup import CONTENT_TYPE, child_in_order, is_true, set_attribute
from redraft.units.sheet.objects.common import add
from redraft.units.sheet.table_columns import column_elements

_ORDER = ("queryTableFields", "queryTableDeletedFields", "sortState", "extLst")


def match_columns(table: Feature) -> None:
    """A new column is one that the query leaves alone, and a deleted one is noted so that it stays away."""
    book, element = table.owner.book, table.element()
    id, link = next(((id, link) for id, link in table.links.items() if link.kind == "queryTable"), ("", None))
    if link is None or (root := xml.parse(book.file(link.target) or b"<queryTable/>")).find("{*}*") is None:
        return
    refresh = child_in_order(root, "queryTableRefresh", ("queryTableRefresh", "extLst"))
    listing, columns = child_in_order(refresh, "queryTableFields", _ORDER), column_elements(element)
    fields = {field.get("id"): field for field in listing}
    if [column.get("queryTableFieldId") for column in columns] == list(fields):
        return
    numbers = count(max([int(refresh.get("nextId", 1)), *(int(each or 0) + 1 for each in fields)]))
    kept = []
    for column in columns:
        if (field := fields.pop(column.get("queryTableFieldId"), None)) is None:
            field = add(listing, "queryTableField", id=next(numbers), dataBound=False, tableColumnId=column.get("id"))
            column.attrib.update(dict.fromkeys(("uniqueName", "queryTableFieldId"), field.get("id", "")))
        kept.append(field)
    listing[:] = kept
    listing.set("count", str(len(kept)))
    for name in filter(None, (field.get("name") for field in fields.values() if _is_bound(field))):
        add(deleted := child_in_order(refresh, "queryTableDeletedFields", _ORDER), "deletedField", name=name)
        deleted.set("count", str(len(deleted)))
    refresh.set("nextId", str(next(numbers)))
    for side, ordered in (("Left", kept), ("Right", kept[::-1])):
        unbound = next((at for at, field in enumerate(ordered) if _is_bound(field)), 0)
        set_attribute(refresh, f"unboundColumns{side}", unbound or None)
    file = book.add_file("xl/queryTables/queryTable{}.xml", xml.serialize(root), CONTENT_TYPE.format("queryTable"))
    table.update(element, table.links | {id: link._replace(target=file)})


def _is_bound(field: xml.Element) -> bool:
    return is_true(field.get("dataBound", "1"))
