"""A table that one side made longer: what the other side wrote about all of its rows takes in the new ones too."""

from redraft.units.sheet.compare import changed_cells, changed_features
from redraft.units.sheet.merge.sides import Sides
from redraft.units.sheet.objects.common import sheet_of
from redraft.units.sheet.objects.growth import Growth
from redraft.units.sheet.table_columns import data_rows


def grow_alike(sides: Sides) -> None:
    """It also keeps two sides that each extended a sum over their own rows from conflicting."""
    base = sides.base.lined_up
    for side, other in sides.pairs:
        for table in list(side.lined_up.all_features("table")):
            sheets = (book.sheet_by_id(table.owner.id) for book in (base, other.lined_up))
            old, longer = (sheet.stored_features("table").get(table.id) for sheet in sheets)
            if not (old and longer) or old.shown is None or longer.shown is None:
                continue
            before, data, after = map(data_rows, (old, table, longer))
            if data.top == after.top and before.bottom <= data.bottom < after.bottom:
                features = (new for _, new in changed_features(base, side.lined_up) if new)
                Growth(sheet_of(table), data, after.bottom).apply(list(changed_cells(base, side.lined_up)), features)
