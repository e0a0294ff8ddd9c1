"""Files in and out: what was not edited comes back as it was."""

import datetime
import re

import pytest

from redraft.core.errors import RedraftError
from redraft.units.protocol import Destination
from redraft.units.sheet.unit import UNIT
from tests.support import sheets
from tests.support.sheets import edit, export, exported, formulas, parts, read, values, zipped

SHEET = "xl/worksheets/sheet1.xml"
ROWS = (
    '<row r="1" spans="1:3"><c r="A1"><v>1</v></c><c r="B1"><f t="shared" ref="B1:B3" si="0">A1*2</f><v>2</v></c>'
    '<c r="C1" t="inlineStr"><is><r><rPr><b/></rPr><t>ri</t></r><r><t>ch &amp; co</t></r></is></c></row>'
    '<row r="2"><c r="A2"><v>2</v></c><c r="B2"><f t="shared" si="0"/><v>4</v></c><c r="C2" t="b"><v>1</v></c></row>'
    '<row r="3"><c r="A3"><v>3</v></c><c r="B3"><f t="shared" si="0"/><v>6</v></c><c r="C3" t="e"><v>#N/A</v></c></row>'
)
VALUES = [[1, 2, "rich & co"], [2, 4, True], [3, 6, "#N/A"]]


def package(rows=ROWS, **options):
    def build(book, sheet):
        book.calc_on_load = False
        book.add_worksheet("Other").write("A1", "untouched")

    found = parts(sheets.written_by_xlsxwriter(build, **options))
    found[SHEET] = found[SHEET].replace(b"<sheetData/>", f"<sheetData>{rows}</sheetData>".encode())
    return found


def prefixed():
    found = package()
    found[SHEET] = re.sub(rb"<(/?)(?=[a-z])", rb"<\1x:", found[SHEET]).replace(b" xmlns=", b" xmlns:x=")
    return found


def strict():
    old = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument|drawingml)/2006/(main|relationships)"
    return {name: re.sub(old, rb"http://purl.oclc.org/ooxml/\1/\2", data) for name, data in package().items()}


def utf16():
    found = package()
    found[SHEET] = found[SHEET].decode().replace("UTF-8", "UTF-16").encode("utf-16")
    return found


VARIANTS = {
    "plain": package,
    "prefixed": prefixed,
    "strict": strict,
    "utf-16": utf16,
    "no addresses": lambda: package(re.sub(r' r="\w+"', "", ROWS)),
    "single quotes": lambda: package(ROWS.replace('"', "'")),
    "indented": lambda: package(re.sub("<(row|c|f|v|/c|/row)([ >])", r"\n  <\1\2", ROWS)),
    "comments": lambda: package(ROWS.replace("</row>", '</row><!-- <row r="9"> -->')),
    "address last": lambda: package(re.sub(r'<c (r="\w+") (t="\w+")', r"<c \2 \1", ROWS)),
}
every_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


@every_variant
def test_a_file_reads_right_and_comes_back_byte_for_byte(variant):
    book = read(zipped(original := variant()))
    assert values(book, "A1:C3") == VALUES
    assert formulas(book, "B1:B3") == [["=A1*2"], ["=A2*2"], ["=A3*2"]]
    assert parts(export(book)) == original


@every_variant
def test_an_edit_rewrites_only_its_sheet(variant):
    after = parts(export(edit(read(zipped(original := variant())), 's.range("A2").set_value(5)')))
    assert [name for name in {**original, **after} if original.get(name) != after.get(name)] == [SHEET]
    assert values(read(zipped(after)), "A1:C3") == [VALUES[0], [5, 10, True], VALUES[2]]
    assert re.search(rb"<(x:)?b/>", after[SHEET])


@every_variant
def test_structure_styles_and_new_sheets_keep_the_files_dialect(variant):
    code = 's.insert_rows(2); s.insert_columns(1); s.range("B1").set_style(bold=True); s.freeze_panes(1); s.duplicate()'
    after = parts(export(edit(read(zipped(original := variant())), code)))
    again = read(zipped(after))
    assert formulas(again, "'Data (2)'!C1:C4") == [["=B1*2"], [None], ["=B3*2"], ["=B4*2"]]
    assert sheets.workbook(again).range("Data!B1").get_style()["bold"]
    is_strict = b"purl.oclc.org" in original["xl/workbook.xml"]
    assert is_strict != any(b"openxmlformats.org/spreadsheetml" in data for data in after.values())
    assert (b"<x:row" in after[SHEET]) == (b"<x:row" in original[SHEET])


def test_overwriting_the_first_cell_of_a_shared_formula_keeps_the_others():
    sheet = exported(edit(read(zipped(package())), 's.range("B1").set_value(0)'))["Data"]
    assert [cell.value for cell in sheet["B"]] == [0, "=A2*2", "=A3*2"]


def test_writing_what_is_there_already_changes_nothing():
    book = read(zipped(package()))
    assert edit(book, 's.range("A2").set_value(2.0); s.range("B3").set_formula("=A3*2")').root == book.root


@pytest.mark.parametrize("date_1904", [False, True])
def test_dates_go_in_and_out(date_1904):
    moments = [datetime.date(2026, 3, 1), datetime.datetime(2026, 3, 1, 13, 30), datetime.time(8, 15)]
    book = edit(read(zipped(package(date_1904=date_1904))), f'import datetime\ns.range("A5").set_values([{moments!r}])')
    assert values(book, "A5:C5") == [moments]
    assert [cell.value for cell in exported(book)["Data"][5]] == [datetime.datetime(2026, 3, 1), *moments[1:]]


@pytest.mark.parametrize("text", [" pad ", "a\r\nb\tc", "<&>\"'", "_x0041_", "bell\x07", "=1+1", "007", "𠮷 台北"])
def test_text_stays_the_same_text(text):
    book = edit(read(zipped(package())), f's.range("E1").set_value({text!r}); s.range("F1").set_formula("=E1")')
    assert values(read(export(book)), "E1:F1") == [[text, text]]


def test_a_spilling_formula_is_exported_as_a_dynamic_array():
    after = parts(export(edit(read(zipped(package())), 's.range("E1").set_formula("=SORT(A1:A3,1,-1)")')))
    assert re.search(rb'<c r="E1" cm="1"><f t="array" ref="E1:E3">_xlfn._xlws.SORT', after[SHEET])
    assert b"XLDAPR" in after["xl/metadata.xml"]
    assert values(read(zipped(after)), "E1:E3") == [[3], [2], [1]]


@pytest.mark.parametrize(
    "code",
    [
        's.range("E1:E3").copy_to("E1", "values")',
        's.range("E1:E3").set_values([[3], [2], [1]])',
        's.range("E1").clear(); s.range("E1").get_value(); s.range("E1").enter([["3"], ["2"], ["1"]])',
    ],
)
def test_values_that_are_written_over_the_same_spilled_ones_stay(code):
    spilling = read(export(edit(read(zipped(package())), 's.range("E1").set_formula("=SORT(A1:A3,1,-1)")')))
    for book in (written := edit(spilling, code), read(export(written))):
        assert (values(book, "E1:E3"), formulas(book, "E1")) == ([[3], [2], [1]], [[None]])


def test_macros_stay_in_an_xlsm_and_leaving_them_out_is_said():
    found = package()
    found["xl/vbaProject.bin"] = b"macros"
    link = b'<Relationship Id="rId99" Type="http://schemas.microsoft.com/office/2006/relationships/vbaProject"'
    found["xl/_rels/workbook.xml.rels"] = found["xl/_rels/workbook.xml.rels"].replace(
        b"</Relationships>", link + b' Target="vbaProject.bin"/></Relationships>'
    )
    book = read(zipped(found), ".xlsm")
    assert parts(export(book, ".xlsm"))["xl/vbaProject.bin"] == b"macros"
    data, notices = UNIT.write(book, Destination(suffix=".xlsx"))
    assert "xl/vbaProject.bin" not in parts(data)
    assert [notice.code for notice in notices] == ["macros-dropped"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda found: found.pop(SHEET),
        lambda found: found.update({SHEET: found[SHEET][:-200]}),
        lambda found: found.update({SHEET: found[SHEET].replace(b'<row r="3"', b'<row r="2000000"')}),
        lambda found: found.update({SHEET: found[SHEET].replace(b'<row r="3"', b'<row r="3" ht="tall"')}),
        lambda found: found.update({"xl/workbook.xml": b"<document/>"}),
    ],
)
def test_a_damaged_file_is_refused(damage):
    damage(found := package())
    with pytest.raises(RedraftError) as refusal:
        read(zipped(found))
    assert refusal.value.code == "invalid-file"
