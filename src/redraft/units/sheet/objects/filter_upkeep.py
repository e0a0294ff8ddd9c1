"""Keeps the hidden rows of a merged sheet true to the filter that it ended up with."""

from collections.abc import Sequence

from redraft.units.sheet.book import Book
from redraft.units.sheet.features import Feature
from redraft.units.sheet.markup import dump
from redraft.units.sheet.objects.common import sheet_of


def follow_merge(book: Book, earlier: Sequence[Book]) -> None:
    """Rows that only the criteria that lost were hiding show again."""
    for feature in (each for kind in ("autoFilter", "table") for each in book.all_features(kind)):
        found = (each.sheet_by_id(feature.owner.id).stored_features(feature.kind).get(feature.id) for each in earlier)
        versions = [version for version in found if version]
        if all(version.record == feature.record for version in versions):
            continue
        own, sheet, area = _criteria(feature), sheet_of(feature), feature.areas()[0]
        winner = next((sheet_of(version) for version in versions if _criteria(version) == own), None)
        if winner and any(_criteria(version) not in ([], own) for version in versions):
            for id in sheet.rows.ids(area.top + 1, min(area.bottom, sheet.last_row())):
                sheet.row_formats.update([id], hidden=winner.row_formats.get(id).get("hidden"))


def _criteria(feature: Feature) -> list[bytes]:
    columns = () if feature.shown is None else feature.shown.iter("{*}filterColumn")
    return [dump(criteria) for column in columns for criteria in column]
