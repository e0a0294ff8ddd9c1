"""Whether the cells that a chart or a pivot table keeps a copy of still are as they were imported."""

from typing import Any

from redraft.ooxml import xml
from redraft.units.sheet.cells import BLANK, same_value
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.markup import load
from redraft.units.sheet.worksheet import Worksheet


def as_imported(feature: Feature) -> xml.Element | None:
    collection = f"imported/{feature.owner.feature_collection(feature.kind)}"
    record: dict[str, Any] | None = feature.owner.book.editor.get(collection, feature.id)
    return None if record is None else load(record["xml"])


def has_other_values(sheet: Worksheet, area: Area, imported: Area) -> bool:
    """Whether `area` holds anything but what `imported` held on the same sheet. It reads only the edits."""
    if sheet.box(area) != tuple(imported) and not (area == imported and sheet.rows.pristine and sheet.columns.pristine):
        return True
    runs = (*sheet.rows.runs(area.top, area.bottom), *sheet.columns.runs(area.left, area.right))
    if not sheet.origin or len(runs) > 2:
        return True
    snapshot = sheet.book.snapshot()
    return any(
        not same_value(sheet.value_by_id(row, column), sheet.imported_row(row).get(column, BLANK).value)
        for collection in (sheet.cells_collection, sheet.results_collection)
        for row, cells in snapshot.between(collection, imported.top, imported.bottom)
        for column in cells
        if imported.left <= column <= imported.right
    )


def has_others_hidden(sheet: Worksheet, imported: Area) -> bool:
    spans = (sheet.row_formats, *imported[::2]), (sheet.column_formats, *imported[1::2])
    return any(
        first <= id <= last and format.get("hidden") != lines.imported(id).get("hidden")
        for lines, first, last in spans
        for id, format in lines.edits.items()
    )
