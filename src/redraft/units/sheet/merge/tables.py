"""Tables that both sides changed: their columns pair up by id, and they take in the rows that either added."""

from collections.abc import Sequence
from typing import Any

from redraft.ooxml import xml
from redraft.units.sheet.boxes import around_all
from redraft.units.sheet.compare import changed_cells, changed_features
from redraft.units.sheet.features import Feature, Links
from redraft.units.sheet.formula.address import Area, parse_area
from redraft.units.sheet.markup import dump, load, whole
from redraft.units.sheet.merge.markup import KEY, merge_into
from redraft.units.sheet.merge.sides import Side, Sides
from redraft.units.sheet.objects.common import sheet_of
from redraft.units.sheet.objects.growth import Growth
from redraft.units.sheet.objects.table_references import rename_table
from redraft.units.sheet.places import location_of
from redraft.units.sheet.table_columns import column_elements, data_rows, spare_table_name, table_name


def grow_alike(sides: Sides) -> None:
    """What one side wrote about all of a table's rows takes in the other's new ones too.

    That also keeps two sides that each extended a sum over their own rows from conflicting.
    """
    base = sides.base.lined_up
    for side, other in sides.pairs:
        for table in list(side.lined_up.all_features("table")):
            sheets = (book.sheet_by_id(table.owner.id) for book in (base, other.lined_up))
            old, longer = (sheet.stored_features("table").get(table.id) for sheet in sheets)
            if not (old and longer) or old.shown is None or longer.shown is None:
                continue
            before, data, after = _own_rows(sides.base, old), _own_rows(side, table), _own_rows(other, longer)
            if data.top == after.top and before.bottom <= data.bottom < after.bottom:
                features = (new for _, new in changed_features(base, side.lined_up) if new)
                Growth(sheet_of(table), data, after.bottom).apply(list(changed_cells(base, side.lined_up)), features)


def name_apart(sides: Sides) -> None:
    """Two tables in different places that got one name. Each side's formulas go on meaning its own."""
    theirs, ours = _changed_tables(sides, sides.trunk), _changed_tables(sides, sides.draft)
    for name in sorted(theirs.keys() & ours.keys()):
        tables = theirs[name], ours[name]
        places = [(table.owner.id, table.areas()[0]) for table in tables]
        if tables[0].id == tables[1].id or (places[0][0] == places[1][0] and places[0][1].overlap(places[1][1])):
            continue
        old, spare = (
            table_name(tables[1]),
            spare_table_name([side.lined_up for side in sides.all], table_name(tables[1])),
        )
        message = f"Trunk and the draft each have a table named {old}. "
        message += f"The one that you take keeps the name, and the other becomes {spare}."
        where = places[1][0], sheet_of(tables[1]).box(places[1][1])
        values = [None, *(location_of(sheet_of(table), table.areas()[0]) for table in tables)]
        loser = tables[
            sides.decide([table.id for table in tables], "table", where, message, values, "both").take != "draft"
        ]
        # Not through `update`, which takes columns by position: the other side's new ones are not listed yet.
        element = load(loser.bound()["xml"])
        element.attrib.update({"name": spare, "displayName": spare})
        loser.owner.put_feature(loser.kind, loser.id, loser.bound() | {"xml": dump(element)})
        rename_table(loser.owner.book, old, spare)


def _changed_tables(sides: Sides, side: Side) -> dict[str, Feature]:
    changed = (new for _, new in changed_features(sides.base.lined_up, side.lined_up) if new and new.kind == "table")
    living = {(table.owner.id, table.id) for table in side.own.all_features("table")}
    return {table_name(table).casefold(): table for table in changed if (table.owner.id, table.id) in living}


def _own_rows(side: Side, table: Feature) -> Area:
    """Its data, without what only the other side inserted just above the totals."""
    data, rows, own = data_rows(table), sheet_of(table).rows, side.own.sheet_by_id(table.owner.id).rows
    known = (row for row in range(data.bottom, data.top, -1) if own.knows(rows.id_at(row)))
    return data._replace(bottom=next(known, min(data.top, data.bottom)))


def grow_together(versions: Sequence[xml.Element]) -> None:
    """Gives three versions of a table or filter the cells of both sides, if each only made it larger."""
    base, trunk, draft = (parse_area(version.get("ref", "")) for version in versions)
    if trunk.covers(base) and draft.covers(base):
        for version in versions:
            version.set("ref", str(around_all([trunk, draft])))


def merge_table(versions: Sequence[Feature], links: Links) -> dict[str, Any]:
    """The fields of the merged record."""
    sheet, elements = sheet_of(versions[1]), [_keyed(version) for version in versions]
    grow_together(elements)
    if len(filters := [found for element in elements for found in element.iterfind("{*}autoFilter")]) == len(elements):
        grow_together(filters)
    merge_into(*elements)
    merged, area = elements[1], parse_area(elements[1].get("ref", ""))
    by_id = {int(column.attrib.pop(KEY)): column for column in column_elements(merged)}
    ids = [id for id in sheet.columns.ids(area.left, area.right) if id in by_id]
    numbers, names = set[int](), set[str]()
    for column in (by_id[id] for id in ids):
        if (number := whole(column.get("id"))) in numbers:
            number = max(*numbers, *(whole(each.get("id")) for each in by_id.values())) + 1
        # The header names a column again once the cells are merged.
        name = "" if column.get("name", "").casefold() in names else column.get("name", "")
        column.attrib.update({"id": str(number), "name": name})
        numbers.add(number)
        names.add(name.casefold())
    for listing in merged.iterfind("{*}tableColumns"):
        listing[:] = [by_id[id] for id in ids]
        listing.set("count", str(len(ids)))
    fields = sheet.encode_feature(merged, links)
    fields["refs"] |= {f"tableColumn:{index}": id for index, id in enumerate(ids)}
    return fields


def _keyed(table: Feature) -> xml.Element:
    element, columns = table.element(), sheet_of(table).columns
    ids = (id for slot, id in table.bound()["refs"].items() if slot.startswith("tableColumn") and columns.position(id))
    for column, id in zip(column_elements(element), ids, strict=True):
        column.set(KEY, str(id))
    for listing in element.iterfind("{*}tableColumns"):
        listing.set("count", "")
    return element
