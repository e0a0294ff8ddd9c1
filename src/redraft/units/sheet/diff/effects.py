"""Joins to an object's change what merely came with it: the rows that a filter hid, and a new pivot table's cells."""

from collections.abc import Sequence
from functools import partial

from redraft.core.changes import Change
from redraft.units.sheet.book import Book
from redraft.units.sheet.diff.comparison import Comparison, Edit
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area, match_area
from redraft.units.sheet.objects import filters, pivots
from redraft.units.sheet.objects.common import sheet_of


def with_effects(states: Comparison, edit: Edit, old: Feature | None, new: Feature | None, others: list[Edit]) -> Edit:
    """Takes them out of `others`."""
    feature = new or old
    assert feature is not None
    if feature.kind not in ("pivotTable", "table", "autoFilter"):
        return edit
    name = states.draft.sheet_by_id(feature.owner.id).name
    placed = [(other, area) for other in others if (area := _area_on(other.change, name))]
    if feature.kind == "pivotTable":
        cells = pivots.covered_area(feature)
        own = [other for other, area in placed if old is None and cells.covers(area) and _is_drawn(other.change)]
    else:
        criteria = [filters.describe_criteria(each) if each and each.shown is not None else {} for each in (old, new)]
        rows = states.draft.sheet_by_id(feature.owner.id).area(sheet_of(feature).box(feature.areas()[0]))
        inside = (other for other, area in placed if rows and rows.top < area.top and area.bottom <= rows.bottom)
        own = [other for other in inside if criteria[0] != criteria[1] and _is_hiding(other.change)]
        for verb, is_hidden in (("hides", True), ("shows", False)):
            if count := sum(other.change.count for other in own if bool(other.change.after["hidden"]) == is_hidden):
                edit.change.summary += f"; it {verb} {count:,} row{'s' * (count > 1)}"
    taken = {other.change.id for other in own}
    others[:] = [other for other in others if other.change.id not in taken]
    return Edit(edit.change, partial(_undo_all, [edit, *own]))


def _area_on(change: Change, sheet: str) -> Area | None:
    place = change.place or {}
    return match_area(place.get("range", "")) if place.get("sheet") == sheet else None


def _is_drawn(change: Change) -> bool:
    return change.kind == "style" or (change.kind == "value" and change.before is None)


def _is_hiding(change: Change) -> bool:
    return change.kind == "rows-format" and change.after.keys() == {"hidden"}


def _undo_all(edits: Sequence[Edit], book: Book) -> None:
    for edit in edits:
        edit.undo(book)
