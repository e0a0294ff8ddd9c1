"""Where a pivot table's data comes from, and what happens to its cache when those cells change."""

from collections.abc import Iterator, Mapping

from redraft.ooxml import xml
from redraft.units.sheet.book import Book
from redraft.units.sheet.edits import guards
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area, match_area
from redraft.units.sheet.formula.references import Reference, split
from redraft.units.sheet.markup import link_id, set_attribute
from redraft.units.sheet.objects.common import sheet_of
from redraft.units.sheet.objects.staleness import as_imported, has_other_values
from redraft.units.sheet.scope import within
from redraft.units.sheet.sources import source_areas
from redraft.units.sheet.table_columns import data_rows, table_name
from redraft.units.sheet.text import decode_text, encode_attribute
from redraft.units.sheet.worksheet import Worksheet

CACHE = "pivotCacheDefinition"


def cache_of(feature: Feature) -> Feature | None:
    """Of a pivot table, or of the workbook's entry for a cache."""
    targets = {link.target for link in feature.links.values()}
    return next((cache for cache in feature.owner.book.features(CACHE) if cache.part in targets), None)


def pivots_on(cache: Feature) -> list[Feature]:
    return [pivot for pivot in cache.owner.book.all_features("pivotTable") if cache_of(pivot) is cache]


def source_in(root: xml.Element | None) -> xml.Element | None:
    """None for another workbook, a database or the data model."""
    source = None if root is None else root.find("{*}cacheSource/{*}worksheetSource")
    return None if source is None or link_id(source) else source


def source_cells(cache: Feature) -> tuple[Worksheet, Area] | None:
    """With the header. None if they are gone, or only Excel can tell which they are."""
    book, source = cache.owner.book, source_in(cache.shown)
    if source is None:
        return None
    if (named := _named(book, source)) is None:
        sheet, area = book.find_sheet(source.get("sheet", "")), match_area(source.get("ref", ""))
        return (sheet, area) if sheet and area else None
    if named.kind == "table":
        return sheet_of(named), named.areas()[0]._replace(bottom=data_rows(named).bottom)
    areas = source_areas(book.sheets()[0], named.element().text or "")
    return areas[0] if areas and len(areas) == 1 else None


def check_outside(sheet: Worksheet, area: Area) -> None:
    """What is written in a pivot table's cells would be lost when it is refreshed."""
    for pivot in sheet.features("pivotTable"):
        if (cells := pivot.areas()[0]).overlap(area) and not area.covers(cells):
            message = f"{cells} of {sheet.name!r} is the pivot table {pivot.attribute('name')!r}, and cannot be edited."
            raise guards.invalid(message, f"Change its source and refresh() it, or write over all of {cells}.")


def follow_write(sheet: Worksheet, area: Area) -> None:
    """As in Excel, a pivot table that is cleared or pasted over is gone."""
    for pivot in sheet.features("pivotTable"):
        if area.covers(pivot.areas()[0]):
            pivot.delete()


def rename_fields(sheet: Worksheet, table: Area, renamed: Mapping[str, str]) -> None:
    """Excel finds a field by its name, and would drop one whose column was renamed."""
    for cache in sheet.book.features(CACHE):
        if (found := source_cells(cache)) and found[0] is sheet and table.covers(found[1]):
            element = cache.element()
            for field in element.iterfind("{*}cacheFields/{*}cacheField"):
                if new := renamed.get(decode_text(field.get("name", ""))):
                    field.set("name", encode_attribute(new))
            cache.update(element)


def rename_source(book: Book, old: str, new: str) -> None:
    for cache, element, source in _reading(book, old):
        source.set("name", new)
        cache.update(element)


def spell_out(table: Feature) -> None:
    """Its caches read its cells by address from now on."""
    for cache, element, source in _reading(table.owner.book, table_name(table)):
        set_attribute(source, "name", None)
        source.set("ref", str(table.areas()[0]._replace(bottom=data_rows(table).bottom)))
        source.set("sheet", sheet_of(table).name)
        cache.update(element)


def drop_unused(book: Book) -> None:
    """A cache holds a copy of the data, so it goes with the last pivot table that showed it."""
    records = (
        record
        for sheet in book.all_sheets()
        for _, record in book.snapshot().items(f"imported/{sheet.feature_collection('pivotTable')}")
    )
    had_pivot = {link[1] for record in records for link in record.get("links", {}).values()}
    for entry in book.features("pivotCache"):
        if (cache := cache_of(entry)) and not pivots_on(cache) and (_is_new(cache) or cache.part in had_pivot):
            entry.delete()
            cache.delete()


def number_cache(feature: Feature, element: xml.Element) -> None:
    """New caches are numbered at export, so that two drafts never pick the same number."""
    if (cache := cache_of(feature)) and _is_new(cache):
        book = feature.owner.book
        last = max((int(entry.attribute("cacheId") or 0) for entry in book.features("pivotCache")), default=0)
        element.set("cacheId", str(last + 1 + [each for each in book.features(CACHE) if _is_new(each)].index(cache)))


def mark_if_stale(cache: Feature, element: xml.Element) -> None:
    """Has Excel refresh it on opening, unless that would fail for want of a source or a header."""
    found = source_cells(cache)
    if found:
        sheet, area = found[0], within(found[1], found[0].used_area())
        if _is_new(cache) or (imported := _imported_area(cache)) is None or has_other_values(*found, imported):
            is_readable = None not in sheet.values(area._replace(bottom=area.top))[0] and area.height > 1
            set_attribute(element, "refreshOnLoad", is_readable or None)
    elif (source := source_in(element)) is not None:
        named = _named(cache.owner.book, source)
        if named and _reads_edited_sheet(named):
            element.set("refreshOnLoad", "1")
        elif named is None and "refs" in cache.record:
            set_attribute(element, "refreshOnLoad", None)


def _is_new(cache: Feature) -> bool:
    return cache.part.startswith("new/")


def _named(book: Book, source: xml.Element) -> Feature | None:
    wanted = source.get("name", "").casefold()
    tables = (table for table in book.all_features("table") if table_name(table).casefold() == wanted)
    names = (name for name in book.all_features("definedName") if name.attribute("name").casefold() == wanted)
    return next(tables, None) or next(names, None) if wanted else None


def _reading(book: Book, name: str) -> Iterator[tuple[Feature, xml.Element, xml.Element]]:
    for cache in book.features(CACHE):
        source = source_in(element := cache.element())
        if source is not None and source.get("name", "").casefold() == name.casefold():
            yield cache, element, source


def _imported_area(cache: Feature) -> Area | None:
    source, imported = source_in(cache.shown), source_in(as_imported(cache))
    if source is None or imported is None:
        return None
    if (named := _named(cache.owner.book, source)) is None:
        return match_area(imported.get("ref", ""))
    if (element := as_imported(named)) is None:
        return None
    if named.kind != "table":
        return next((part.area for part in split(element.text or "") if isinstance(part, Reference)), None)
    area = match_area(element.get("ref", ""))
    return area and area._replace(bottom=area.bottom - int(element.get("totalsRowCount", 0)))


def _reads_edited_sheet(name: Feature) -> bool:
    """For a name such as `=OFFSET(...)`, which may mean any cells of the sheets that it mentions."""
    book, parts = name.owner.book, split(name.element().text or "")
    sheets = (book.find_sheet(part.sheets[0]) for part in parts if isinstance(part, Reference) and part.sheets)
    return any(not sheet.pristine or book.snapshot().fingerprint(sheet.cells_collection) for sheet in sheets if sheet)
