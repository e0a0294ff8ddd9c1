"""What names a sheet, a pivot table or a comment outside any formula, and which Excel repairs if it is wrong."""

import re

import pytest

from tests.support import sheets
from tests.support.sheets import edit, export, parts, read, zipped

OFFICE = "http://schemas.microsoft.com/office"
X14 = f'xmlns:x14="{OFFICE}/spreadsheetml/2009/9/main"'
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORKBOOK, REPORT, DRAWING = "xl/workbook.xml", "xl/worksheets/sheet2.xml", "xl/drawings/drawing1.xml"
THREAD = "{0A1B2C3D-0000-4000-8000-000000000001}"


def append(package, name, markup):
    head, _, tail = package[name].rpartition(b"</")
    package[name] = head + markup.encode() + b"</" + tail


def attach(package, source, type, name, markup):
    """Returns the attribute that links to the new part."""
    package[name], (folder, _, file) = markup.encode(), source.rpartition("/")
    link = f'<Relationship Id="{len(package)}" Type="{type}" Target="/{name}"/>'
    append(package, f"{folder}/_rels/{file}.rels", link)
    return f'xmlns:r="{RELATIONSHIPS}" r:id="{len(package)}"'


def extend(package, name, markup):
    append(package, name, f'<extLst><ext uri="slicers" {X14}>{markup}</ext></extLst>')


@pytest.fixture(scope="module")
def report():
    """`Notes` has a slicer, a chart and a comment. The first two belong to a pivot table on `Pivot`."""
    code = """
workbook.add_sheet("Pivot").add_pivot_table("Data!A1:D5", rows="item", values="qty", name="Sums")
workbook.sheet("Notes").add_chart("column", "Pivot!A1:B5")
"""
    package = parts(export(edit(sheets.sales(), code)))
    cache = '<slicerCacheDefinition name="Slicer_item"><pivotTables><pivotTable tabId="3" name="Sums"/></pivotTables>'
    link = attach(package, WORKBOOK, f"{OFFICE}/slicerCache", "xl/cache.xml", cache + "</slicerCacheDefinition>")
    extend(package, WORKBOOK, f"<x14:slicerCaches><x14:slicerCache {link}/></x14:slicerCaches>")
    views = '<slicers><slicer name="item" cache="Slicer_item"/></slicers>'
    link = attach(package, REPORT, f"{OFFICE}/slicer", "xl/views.xml", views)
    extend(package, REPORT, f"<x14:slicerList><x14:slicer {link}/></x14:slicerList>")
    frame = f'<sle:slicer xmlns:sle="{OFFICE}/drawing/2010/slicer" name="item"/>'
    append(package, DRAWING, f"<xdr:absoluteAnchor>{frame}</xdr:absoluteAnchor>")
    source = b"<c:pivotSource><c:name>[Book.xlsx]Pivot!Sums</c:name></c:pivotSource><c:chart>"
    package["xl/charts/chart1.xml"] = package["xl/charts/chart1.xml"].replace(b"<c:chart>", source)
    thread = f'<threadedComment ref="A1" id="{THREAD}"><text>Why?</text></threadedComment>'
    attach(package, REPORT, f"{OFFICE}/threadedComment", "xl/thread.xml", f"<Threads>{thread}</Threads>")
    query = '<connections><parameter cell="Data!$B$2"/></connections>'
    attach(package, WORKBOOK, f"{RELATIONSHIPS}/connections", "xl/connections.xml", query)
    return read(zipped(package))


def written(report, code):
    package = parts(export(edit(report, code)))
    assert sheets.defects(package) == []
    return b"".join(package.values())


@pytest.mark.parametrize(
    "code",
    ['workbook.sheet("Pivot").delete()', "workbook.pivot_tables()[0].delete()", 'workbook.sheet("Notes").delete()'],
)
def test_slicers_and_pivot_charts_do_not_outlive_what_they_need(report, code):
    assert not re.findall(rb"(?i)slicer|pivotSource", written(report, code))


def test_they_stay_through_a_rename_and_a_query_follows_its_cell(report):
    found = written(report, 'workbook.sheet("Pivot").rename("By item"); s.rename("Q3"); s.insert_rows(1)')
    for markup in (b"<x14:slicerCache ", b"<sle:slicer ", b"[Book.xlsx]By item!Sums", b"cell=\"'Q3'!$B$3\""):
        assert markup in found


def test_a_copied_sheet_has_its_own_comments_and_no_slicer(report):
    found = written(report, code := 'workbook.sheet("Notes").duplicate()')
    assert (len(set(re.findall(rb'ref="A1" id="([^"]+)"', found))), found.count(b"<sle:slicer ")) == (2, 1)
    assert ["slicers" in warning.message for warning in sheets.session_after(report, code).warnings] == [True]
