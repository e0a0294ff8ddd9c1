"""What makes Excel offer to repair a workbook's objects, found with none of Redraft's own code."""

import io
import posixpath
import re
import warnings
from collections import Counter

import openpyxl
from lxml import etree
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from tests.support.sheets import export, parts

RELATIONSHIP = "}id", "}embed"


def checked_export(snapshot):
    data = export(snapshot)
    assert faults(data) == set()
    return data


def opened(data, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return openpyxl.load_workbook(io.BytesIO(data), **options)


def roots(data, pattern):
    return [etree.fromstring(content) for name, content in sorted(parts(data).items()) if re.fullmatch(pattern, name)]


def faults(data):
    package = parts(data)
    trees = {name: etree.fromstring(content) for name, content in package.items() if name.endswith((".xml", ".rels"))}
    book = opened(data)
    checks = (_links(package, trees), _tables(book, trees), _pivots(trees), _notes(package, trees), _rules(book, trees))
    return {fault for check in checks for fault in check}


def _targets(trees, part):
    folder, name = posixpath.split(part)
    links = trees.get(posixpath.join(folder, "_rels", f"{name}.rels"), ())
    return {
        link.get("Id"): None
        if link.get("TargetMode") == "External" or link.get("Target").startswith("#")
        else posixpath.normpath(posixpath.join("/", folder, link.get("Target")))[1:]
        for link in links
    }


def _named(trees, tag):
    return [(name, root) for name, root in trees.items() if etree.QName(root).localname == tag]


def _repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def _links(package, trees):
    for name, root in trees.items():
        targets = _targets(trees, name)
        yield from (f"{name} links to missing {to}" for to in targets.values() if to and to not in package)
        used = (value for each in root.iter("{*}*") for key, value in each.items() if key.endswith(RELATIONSHIP))
        yield from (f"{name} has no link {id}" for id in used if id and id not in targets and "{" not in id)
    for name, root in _named(trees, "wsDr"):
        shapes = [each for each in root.iter("{*}cNvPr") if next(each.iterancestors("{*}Fallback"), None) is None]
        yield from (f"{name} repeats the id {id}" for id in _repeated(each.get("id") for each in shapes))


def _tables(book, trees):
    columns = {}
    for sheet in book.worksheets:
        for table in sheet.tables.values():
            left, top, right, bottom = range_boundaries(table.ref)
            names = columns[table.displayName.lower()] = [unescape(each.name).lower() for each in table.tableColumns]
            cells = [unescape(str(sheet.cell(top, at).value)).lower() for at in range(left, right + 1)]
            if len(names) != len(cells) or (table.headerRowCount != 0 and names != cells) or _repeated(names):
                yield f"{table.displayName} has the columns {names} under {cells}"
            if _repeated(each.id for each in table.tableColumns):
                yield f"{table.displayName} repeats a column id"
            last = bottom - (table.totalsRowCount or 0)
            if table.autoFilter and range_boundaries(table.autoFilter.ref) != (left, top, right, last):
                yield f"{table.displayName} at {table.ref} filters {table.autoFilter.ref}"
            for at, column in enumerate(table.tableColumns if table.totalsRowCount else (), left):
                if column.totalsRowLabel and unescape(column.totalsRowLabel) != sheet.cell(bottom, at).value:
                    yield f"{table.displayName} has the label {column.totalsRowLabel}, and its cell does not"
    tables = _named(trees, "table")
    for key in ("id", "displayName"):
        yield from (f"two tables have the {key} {each}" for each in _repeated(root.get(key) for _, root in tables))
    for name, root in tables:
        for query in filter(None, _targets(trees, name).values()):
            ids = [field.get("tableColumnId") for field in trees[query].iter("{*}queryTableField")]
            if ids and ids != [column.get("id") for column in root.iter("{*}tableColumn")]:
                yield f"the query of {root.get('displayName')} has other columns"
    for root in trees.values():
        for formula in root.iter("{*}f", "{*}definedName", "{*}calculatedColumnFormula", "{*}totalsRowFormula"):
            text = re.sub(r'"[^"]*"', "", formula.text or "")
            for table, inside in re.findall(
                r"(?<![\w.!\]])([^\W\d][\w.]*)\[((?:'.|\[(?:'.|[^\]])*\]|[^\[\]])*)\]", text
            ):
                wanted = re.findall(r"\[((?:'.|[^\]])*)\]", inside) if inside.startswith("[") else [inside]
                wanted = {re.sub("'(.)", r"\1", unescape(each)).lower() for each in wanted if each[:1] not in "#"}
                if not wanted <= set(columns.get(table.lower(), [])) or table.lower() not in columns:
                    yield f"a formula names the missing {table}[{inside}]"


def _pivots(trees):
    workbook = next(name for name, _ in _named(trees, "workbook"))
    entries = list(trees[workbook].iterfind("{*}pivotCaches/{*}pivotCache"))
    ids = {each.get("cacheId"): next(id for key, id in each.items() if key.endswith("}id")) for each in entries}
    yield from (f"two caches have the id {id}" for id in _repeated(each.get("cacheId") for each in entries))
    for name, root in _named(trees, "pivotTableDefinition"):
        [cache] = _targets(trees, name).values()
        if _targets(trees, workbook).get(ids.get(root.get("cacheId"))) != cache:
            yield f"{root.get('name')} has the wrong cacheId"
        shared, fields = trees[cache].findall(".//{*}sharedItems"), root.findall("{*}pivotFields/{*}pivotField")
        for listed, field in zip(shared, fields, strict=False):
            if len(listed) and sorted(int(x) for x in field.xpath("*/*/@x")) not in ([], list(range(len(listed)))):
                yield f"{root.get('name')} lists other items than its cache"
        for listing in (*root.iter("{*}items", "{*}rowItems", "{*}colItems"), *shared):
            if int(listing.get("count", len(listing))) != len(listing):
                yield f"{root.get('name')} has a wrong count"


def _notes(package, trees):
    for name, _ in _named(trees, "worksheet"):
        targets = [target for target in _targets(trees, name).values() if target]
        notes = [each.get("ref") for to in targets if "/comments" in to for each in trees[to].iter("{*}comment")]
        boxes = sum(package[to].count(b'ObjectType="Note"') for to in targets if to.endswith(".vml"))
        if len(notes) != boxes or _repeated(notes):
            yield f"{name} has {len(notes)} notes in {boxes} boxes"


def _rules(book, trees):
    late = (name for name, root in trees.items() for pane in root.iter("{*}pane") if pane.getprevious() is not None)
    yield from (f"{name} has a pane that is not first in its view" for name in late)
    styles = sum(len(root.findall("{*}dxfs/{*}dxf")) for _, root in _named(trees, "styleSheet"))
    for name, root in _named(trees, "worksheet"):
        yield from (f"{name} lacks the style {id}" for id in root.xpath("//@dxfId") if int(id) >= styles)
    for sheet in book.worksheets:
        areas = [area for rule in sheet.data_validations.dataValidation for area in rule.sqref]
        if any(not one.isdisjoint(other) for index, one in enumerate(areas) for other in areas[:index]):
            yield f"{sheet.title} has two validations on one cell"
