"""Every reference follows inserts, deletes and renames."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.core.errors import RedraftError
from redraft.units.sheet.formula.address import Area
from tests.support import sheets
from tests.support.sheets import edit, export, exported, parts, read

SPAN = st.tuples(st.integers(1, 7), st.integers(0, 3)).map(lambda span: (span[0], span[0] + span[1]))
AREA = st.tuples(SPAN, SPAN).map(lambda spans: Area(spans[0][0], spans[1][0], spans[0][1], spans[1][1]))
STEP = st.tuples(st.sampled_from(["insert", "delete", "write"]), st.sampled_from(["rows", "columns"]), SPAN, AREA)


def shifted(area, action, axis, span):
    """What Excel does to an area, by positions alone."""
    if area is None:
        return None
    start, count = span[0], span[1] - span[0] + 1
    first, last = (area.top, area.bottom) if axis == "rows" else (area.left, area.right)
    if action == "insert":
        first, last = first + count * (first >= start), last + count * (last >= start)
    else:
        first = first if first < start else max(first - count, start)
        last = last if last < start else max(last - count, start - 1)
    if first > last:
        return None
    return area._replace(top=first, bottom=last) if axis == "rows" else area._replace(left=first, right=last)


def corners(area):
    return f"{Area(*area[:2] * 2)}:{Area(*area[2:] * 2)}"


@settings(max_examples=40)
@given(st.lists(AREA, min_size=2, max_size=2), st.lists(STEP, max_size=7))
def test_references_move_as_in_a_positional_model(imported, steps):
    def build(book, sheet):
        other = book.add_worksheet("Other")
        for index, area in enumerate(imported):
            other.write_formula(index, 0, f"=ROWS(Data!{corners(area)})")
            sheet.write_formula(20 + index, 20, f"=ROWS({corners(area)})")
        book.define_name("Spot", f"=Data!{corners(imported[0])}")
        sheet.data_validation(*(edge - 1 for edge in imported[1]), {"validate": "list", "source": ["a"]})

    areas, homes = list(imported), [Area(21 + index, 21, 21 + index, 21) for index in range(2)]
    code = ['other = workbook.sheet("Other")']
    for action, axis, span, area in steps:
        if action == "write":
            areas.append(area)
            code.append(f'other.cell({len(areas)}, 1).set_formula("=ROWS(Data!{corners(area)})")')
        else:
            areas, homes = ([shifted(each, action, axis, span) for each in group] for group in (areas, homes))
            code.append(f"s.{action}_{axis}({span[0]}, {span[1] - span[0] + 1})")
    book = edit(read(sheets.written_by_xlsxwriter(build)), "\n".join([*code, 's.rename("New name")']))
    out, texts = exported(book), [corners(area) if area else "#REF!" for area in areas]
    assert [cell.value for cell in out["Other"]["A"]] == [f"=ROWS('New name'!{text})" for text in texts]
    assert sheets.column(book, f"Other!A1:A{len(areas)}") == [area.height if area else "#REF!" for area in areas]
    assert all(
        out["New name"][str(home)].value == f"=ROWS({text})" for home, text in zip(homes, texts, strict=False) if home
    )
    assert out.defined_names["Spot"].attr_text == f"'New name'!{texts[0]}"
    rules = out["New name"].data_validations.dataValidation
    assert [str(rule.sqref) for rule in rules] == [str(areas[1])] * bool(areas[1])


@pytest.fixture(scope="module")
def report():
    def build(book, sheet):
        columns = [{"header": "item"}, {"header": "qty"}]
        sheet.add_table("A2:B5", {"name": "Stock", "columns": columns, "data": [["a", 1], ["b", 2], ["c", 3]]})
        sheet.conditional_format("B3:B5", {"type": "formula", "criteria": "=B3>1", "format": book.add_format()})
        sheet.conditional_format("B3:B5", {"type": "data_bar", "data_bar_2010": True})
        sheet.add_sparkline("D3", {"range": "B3:B5"})
        sheet.merge_range("D7:E8", "merged")
        sheet.write_comment("A4", "a note")
        sheet.write_url("D5", "https://example.com/")
        sheet.write_url("E5", "internal:Data!B4")
        sheet.write_array_formula("F3:F5", "{=B3:B5*2}")
        sheet.print_area("A1:E8")
        sheet.set_h_pagebreaks([5])
        sheet.freeze_panes(2, 0)
        sheet.set_column("B:B", 30)
        sheet.set_row(3, 45)
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "=Data!$B$3:$B$5"})
        sheet.insert_chart("H4", chart)
        other = book.add_worksheet("Other")
        other.autofilter("A1:C9")
        other.filter_column("C", "x > 1")
        other.print_area("A1:B2")
        other.write_formula("E1", "=SUM(Data!B3:B5,Stock[qty])")

    return read(sheets.written_by_xlsxwriter(build))


def test_every_kind_of_reference_follows(report):
    book = edit(report, 's.insert_rows(1, 2); s.insert_columns(1); s.rename("Q3"); workbook.sheet(2).insert_columns(2)')
    sheet, other = exported(book)
    found = parts(export(book))
    assert (sheet.tables["Stock"].ref, sheet.tables["Stock"].autoFilter.ref) == ("B4:C7", "B4:C7")
    assert [(str(rules.sqref), rules.rules[0].formula) for rules in sheet.conditional_formatting] == [
        ("C5:C7", ["C5>1"])
    ]
    assert re.findall(rb"<xm:(?:f|sqref)>([^<]*)", found["xl/worksheets/sheet1.xml"]) == [
        b"C5:C7",
        b"'Q3'!C5:C7",
        b"E5",
    ]
    assert (str(sheet.merged_cells), sheet["B6"].comment.text, sheet.freeze_panes) == ("E9:F10", "a note", "A5")
    assert (sheet["E7"].hyperlink.target, sheet["F7"].hyperlink.location) == ("https://example.com/", "'Q3'!C6")
    assert (sheet["G5"].value.ref, sheet["G5"].value.text) == ("G5:G7", "=C5:C7*2")
    assert (sheet.print_area, sheet.row_breaks.brk[0].id) == ("'Q3'!$B$3:$F$10", 7)
    assert (round(sheet.column_dimensions["C"].width), sheet.row_dimensions[6].height) == (31, 45)
    assert b"<x:Row>5</x:Row><x:Column>1</x:Column>" in found["xl/drawings/vmlDrawing1.vml"]
    assert re.search(rb"<xdr:from><xdr:col>8<.*?<xdr:row>5<", found["xl/drawings/drawing1.xml"])
    assert b"<c:f>'Q3'!$C$5:$C$7</c:f>" in found["xl/charts/chart1.xml"]
    assert (other.auto_filter.ref, other.auto_filter.filterColumn[0].colId) == ("A1:D9", 3)
    assert other["F1"].value == "=SUM('Q3'!C5:C7,Stock[qty])"


def test_what_was_on_deleted_cells_goes_with_them(report):
    book = edit(report, 's.range("F3:F5").clear(); s.delete_rows(3, 2); s.delete_columns("D:E")')
    sheet, found = exported(book)["Data"], parts(export(book))
    assert (sheet.tables["Stock"].ref, str(sheet.merged_cells)) == ("A2:B3", "")
    assert [(str(rules.sqref), rules.rules[0].formula) for rules in sheet.conditional_formatting] == [("B3", ["B3>1"])]
    assert not [name for name in found if "comments" in name or "vml" in name]
    assert not re.search(rb"hyperlink|sparkline|legacyDrawing", found["xl/worksheets/sheet1.xml"])
    assert sheets.defects(found) == []


def test_a_table_keeps_one_named_column_for_each_of_its_own(report):
    sheet = exported(edit(report, 's.insert_columns("B", 2); s.delete_columns("A")'))["Data"]
    assert sheet.tables["Stock"].column_names == [cell.value for cell in sheet[2][:3]] == ["Column1", "Column2", "qty"]
    with pytest.raises(RedraftError, match="needs its header"):
        edit(report, "s.delete_rows(2)")


def test_a_copied_sheet_has_its_own_table_and_chart(report):
    book = edit(report, 's.range("J1").set_formula("=SUM(Stock[qty],Data!B3)"); s.duplicate("Copy")')
    out, found = exported(book), parts(export(book))
    assert out.sheetnames == ["Data", "Copy", "Other"]
    assert (out["Copy"]["J1"].value, list(out["Copy"].tables)) == ("=SUM(Stock_2[qty],Copy!B3)", ["Stock_2"])
    assert (out["Copy"]["A4"].comment.text, out["Copy"].print_area) == ("a note", "'Copy'!$A$1:$E$8")
    assert out["Other"].print_area == "'Other'!$A$1:$B$2"
    assert b"<c:f>Copy!$B$3:$B$5</c:f>" in found["xl/charts/chart2.xml"]
    assert sheets.defects(found) == []


def test_a_deleted_sheet_takes_its_parts_and_names_along(report):
    book = edit(report, "s.delete()")
    found = parts(export(book))
    assert not [name for name in found if re.search("chart|table|drawing|comments|sheet1", name)]
    assert exported(book)["Other"].print_area == "'Other'!$A$1:$B$2"
    assert exported(book)["Other"]["E1"].value == "=SUM(#REF!,#REF!)"
    assert sheets.defects(found) == []


def test_notes_and_links_go_with_sorted_and_cut_cells(report):
    sheet = exported(
        edit(report, 's.range("A3:B5").sort(1, False); s.range("A4:B5").sort(1); s.range("D5:E8").move_to("K1")')
    )["Data"]
    assert (sheet["A5"].value, sheet["A5"].comment.text) == ("b", "a note")
    assert (sheet["K1"].hyperlink.target, str(sheet.merged_cells)) == ("https://example.com/", "K3:L4")
