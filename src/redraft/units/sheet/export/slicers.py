"""Slicers and timelines are kept as they came, until the pivot table, table column or sheet that they need is gone."""

from redraft.ooxml import xml
from redraft.ooxml.package import Package
from redraft.units.sheet.markup import link_id

_CACHES = ("slicerCache", "timelineCache")
_VIEWS = ("slicer", "timeline")
_LISTS = {"slicerCaches", "timelineCacheRefs", "slicerList", "timelineRefs", "definedNames", "ext", "extLst"}


def drop_lost_slicers(package: Package, workbook: xml.Element) -> bool:
    """Works on the written package, where Excel would call any of these damage. True if it unlinked a part."""
    main = package.main_part
    links = [link for link in package.relationships(main) if link.kind in _CACHES and link.target in package]
    if not links:
        return False
    targets = {link.id: link.target for link in package.relationships(main)}
    listed = workbook.iterfind("{*}sheets/{*}sheet")
    sheets = {entry.get("sheetId"): part for entry in listed if (part := targets.get(link_id(entry) or ""))}
    caches = {link: package.parse(link.target) for link in links}
    sources = _sources(package, sheets)
    fed = {cache.get("name") for link, cache in caches.items() if _keep_fed(package, link.target, cache, sources)}
    used = {name for part in sheets.values() for name in _keep_views(package, part, fed)}
    lost = {link.id: cache.get("name") for link, cache in caches.items() if cache.get("name") not in used}
    for element in list(workbook.iter("{*}slicerCache", "{*}timelineCacheRef", "{*}definedName")):
        if link_id(element) in lost or element.get("name", "") in lost.values():
            _remove(element)
    package.unrelate(main, *lost)
    return bool(lost)


def _sources(package: Package, sheets: dict[str | None, str]) -> set[tuple[str | None, ...]]:
    found: set[tuple[str | None, ...]] = set()
    for number, part in sheets.items():
        for link in package.relationships(part):
            if link.kind in ("pivotTable", "table") and link.target in package:
                root = package.parse(link.target)
                found.add(("pivotTable", number, root.get("name")))
                found.update(("table", root.get("id"), column.get("id")) for column in root.iter("{*}tableColumn"))
    return found


def _keep_fed(package: Package, part: str, cache: xml.Element, sources: set[tuple[str | None, ...]]) -> bool:
    """Forgets the pivot tables that are gone. False if they were all that the cache had."""
    pivots = cache.findall("{*}pivotTables/{*}pivotTable")
    lost = [pivot for pivot in pivots if ("pivotTable", pivot.get("tabId"), pivot.get("name")) not in sources]
    if lost and len(lost) < len(pivots):
        for pivot in lost:
            _remove(pivot)
        package.write(part, cache)
    columns = (("table", table.get("tableId"), table.get("column")) for table in cache.iter("{*}tableSlicerCache"))
    return not (lost and len(lost) == len(pivots)) and sources.issuperset(columns)


def _keep_views(package: Package, sheet: str, fed: set[str | None]) -> set[str | None]:
    """Takes a sheet's other slicers off it, and returns the caches that those which stay use."""
    used, lost, emptied = set[str | None](), set[str | None](), set[str]()
    for link in (link for link in package.relationships(sheet) if link.kind in _VIEWS and link.target in package):
        root = package.parse(link.target)
        used.update(view.get("cache") for view in root if view.get("cache") in fed)
        if gone := [view for view in root if view.get("cache") not in fed]:
            lost.update(view.get("name") for view in gone)
            root[:] = [view for view in root if view not in gone]
            package.write(link.target, root)
            emptied.update([] if len(root) else [link.id])
    if lost and (drawing := package.related(sheet, "drawing")):
        root = package.parse(drawing)
        root[:] = [
            each for each in root if lost.isdisjoint(at.get("name") for at in each.iter("{*}slicer", "{*}timeslicer"))
        ]
        package.write(drawing, root)
    if emptied:
        root = package.parse(sheet)
        for element in [each for each in root.iter("{*}slicer", "{*}timelineRef") if link_id(each) in emptied]:
            _remove(element)
        package.write(sheet, root)
        package.unrelate(sheet, *emptied)
    return used


def _remove(element: xml.Element) -> None:
    """With the lists around it that may not be empty."""
    if (parent := element.getparent()) is not None:
        parent.remove(element)
        if not len(parent) and xml.local_name(parent) in _LISTS:
            _remove(parent)
