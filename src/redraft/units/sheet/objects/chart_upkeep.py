"""A chart's copy of its data is derived: it is written at export, and only where the file's own copy went stale."""

from redraft.ooxml import xml
from redraft.units.sheet.chart_cache import refresh_caches
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.references import Reference, split
from redraft.units.sheet.objects.common import sheet_of
from redraft.units.sheet.objects.staleness import as_imported, has_other_values, has_others_hidden
from redraft.units.sheet.sources import source_areas
from redraft.units.sheet.worksheet import Worksheet


def refresh_if_stale(chart: Feature, element: xml.Element) -> None:
    sheet, imported = sheet_of(chart), as_imported(chart)
    now, then = _sources(element), [] if imported is None else _sources(imported)
    lacks_cache = "refs" in chart.record and any(len(each) < 2 for each in element.iter("{*}numRef", "{*}strRef"))
    if lacks_cache or len(now) != len(then) or any(_is_stale(sheet, *pair) for pair in zip(now, then, strict=True)):
        refresh_caches(element, sheet)


def _sources(root: xml.Element) -> list[str]:
    return [each.findtext("{*}f") or "" for each in root.iter("{*}numRef", "{*}strRef", "{*}multiLvlStrRef")]


def _is_stale(sheet: Worksheet, now: str, then: str) -> bool:
    if (areas := source_areas(sheet, now)) is None:
        return False
    imported = [part for part in split(then) if isinstance(part, Reference)]
    return len(areas) != len(imported) or any(
        (old.sheets and sheet.book.imported_sheet(old.sheets[0]) is not source)
        or has_other_values(source, area, old.area)
        or has_others_hidden(source, old.area)
        for (source, area), old in zip(areas, imported, strict=True)
    )
