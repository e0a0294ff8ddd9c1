"""What the docstrings' examples do not show: refusals, edges and what the export holds."""

import datetime

import pytest

from redraft.core.errors import RedraftError
from redraft.core.pages import Pages
from redraft.units.sheet.unit import UNIT
from tests.support import sheets
from tests.support.sheets import column, edit, exported, formulas, values


@pytest.fixture(scope="module")
def sales():
    return sheets.sales()


@pytest.mark.parametrize(
    ("code", "error", "words"),
    [
        ('workbook.sheet("Nope")', "not-found", "'Data', 'Notes'"),
        ('s.range("A0")', "invalid-argument", "not a range"),
        ('s.range("A1:B2").set_values([[1, 2, 3]])', "invalid-argument", "1 × 3"),
        ('s.range("A1").set_values([1, 2])', "invalid-argument", "list of rows"),
        ('s.range("A1").set_values([[1], [{}]])', "invalid-argument", "dict"),
        ('s.range("A1").set_value(float("nan"))', "invalid-argument", "None"),
        ('s.range("A1").set_value(12345678901234567891)', "invalid-argument", "digits"),
        ('s.range("A1").set_formula("=SUM(1;2)")', "invalid-argument", "commas"),
        ('s.range("XFD1").set_values([[1, 2]])', "too-large", "edge"),
        ('s.range("A1:Z1000000").get_values()', "too-large", "at most"),
        ('s.range("A1").set_style(fill="blurple")', "invalid-argument", "#DDEBF7"),
        ('s.range("A1").set_style(number_format="[Red")', "invalid-argument", "brackets"),
        ('s.range("A1:B1").merge()', "invalid-argument", "B1"),
        ('s.range("A2:D5").sort(5)', "invalid-argument", "1 to 4"),
        ("s.insert_rows(0)", "invalid-argument", "The row"),
        ("s.insert_rows(2, 1048575)", "too-large", "off the edge"),
        ('s.rename("a/b")', "invalid-argument", "does not allow"),
        ('s.rename("NOTES")', "already-exists", "already"),
        ('workbook.define_name("Q1", "Data!A1")', "invalid-argument", "look like a cell"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(sales, code, error, words):
    session = sheets.session_after(sales, "")
    with pytest.raises(RedraftError) as refusal:
        exec(code, {"workbook": session.facade, "s": session.facade.sheet(1)})
    assert (refusal.value.code, words in str(refusal.value)) == (error, True), refusal.value
    assert session.snapshot().root == sales.root


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('s.protect(); s.range("B2").set_value(1)', "unprotect"),
        ("s.protect(); s.insert_rows(2)", "unprotect"),
        ('s.range("A8:B8").merge(); s.range("B8").set_value(1)', "Write to A8"),
        ('s.range("F2:F3").set_array_formula("=B2:B3"); s.range("F3").clear()', "array formula"),
        ('s.range("F2:F3").set_array_formula("=B2:B3"); s.insert_rows(3)', "cut through"),
        ('workbook.sheet("Notes").set_hidden(); s.delete()', "only visible"),
        ('cell = s.range("A2"); s.delete_rows(2); cell.get_value()', "deleted"),
    ],
)
def test_what_excel_refuses_is_refused(sales, code, words):
    with pytest.raises(RedraftError, match=words):
        edit(sales, code)


def test_an_unlocked_cell_of_a_protected_sheet_takes_edits(sales):
    book = edit(sales, 's.range("B2").set_style(locked=False); s.protect(); s.range("B2").set_value(2)')
    assert values(book, "G1") == [[310]]


def test_text_that_looks_like_a_formula_stays_text_with_a_warning(sales):
    session = sheets.session_after(sales, 's.range("F2").set_value("=1+1")')
    assert values(session.snapshot(), "F2") == [["=1+1"]]
    assert "set_formula" in session.warnings[0].message


def test_a_range_keeps_to_its_cells(sales):
    book = sheets.workbook(sales)
    cells = book.range("Data!B3:C4")
    book.sheet(1).insert_rows(1, 2)
    book.sheet(1).delete_columns("A")
    assert (cells.address, cells.get_values()) == ("A5:B6", [[2, 20], [3, 30]])


def test_the_used_range_follows_edits(sales):
    sheet = sheets.workbook(sales).sheet(1)
    sheet.range("K20").set_style(bold=True)
    assert sheet.used_range().address == "A1:G5"
    sheet.range("J9").set_formula("=SEQUENCE(3)")
    assert sheet.append_rows([["x"]]).address == "A12"
    sheet.range("A6:J12").clear()
    sheet.range("F:G").clear()
    sheet.delete_rows(5)
    assert sheet.used_range().address == "A1:D4"


def test_sort_orders_like_excel_and_formulas_stay_with_their_row():
    code = """
s.range("A1").set_values([["b"], [None], [True], [10], ["A"], [9]])
s.range("B1:B6").set_formula('=A1&"!"')
s.range("A1:B6").sort(1)
"""
    book = edit(UNIT.create(Pages()), code)
    assert values(book, "A1:B6") == [[9, "9!"], [10, "10!"], ["A", "A!"], ["b", "b!"], [True, "TRUE!"], [None, "!"]]
    assert column(edit(book, 's.range("A:B").sort("A", ascending=False)'), "A1:A6") == [True, "b", "A", 10, 9, None]


def test_references_follow_cut_cells_and_break_where_they_land(sales):
    book = edit(sales, 's.range("B2:B5").move_to("Notes!C2"); s.range("A2").move_to("C3")')
    assert formulas(book, "D2:D3") == [["=Notes!C2*C2"], ["=Notes!C3*#REF!"]]
    assert values(book, "A2:C3") == [[None, None, 10], ["ink", None, "pen"]]
    assert values(edit(sales, 's.range("A1:G5").move_to("B2")'), "Notes!A1") == [[300]]


def test_styles_reach_the_export(sales):
    code = """
s.range("A1:B1").set_style(bold=True, italic=True, underline=True, color="#112233", fill="yellow", font_size=14,
                           font_name="Arial", number_format="0.000", align="center", wrap=True, rotation=-45)
s.range("B1").set_style(bold=False, fill="none")
s.range("A1:B2").set_border("outside", "thick", "red")
s.range("J:J").set_style(number_format="0%"); s.range("J2").set_value(0.5)
s.set_column_width("A", characters=30); s.set_row_height(2, 40); s.set_columns_hidden("E"); s.freeze_panes(1, 2)
"""
    sheet = exported(edit(sales, code))["Data"]
    first, second = sheet["A1"], sheet["B1"]
    assert (first.font.b, first.font.i, first.font.u, first.font.sz, first.font.name) == (
        True,
        True,
        "single",
        14,
        "Arial",
    )
    assert (first.font.color.rgb, first.fill.fgColor.rgb, first.number_format) == ("FF112233", "FFFFFF00", "0.000")
    assert (first.alignment.horizontal, first.alignment.wrap_text, first.alignment.text_rotation) == (
        "center",
        True,
        135,
    )
    assert (second.font.b, second.font.i, second.fill.patternType) == (False, True, None)
    assert (first.border.left.style, first.border.right.style, second.border.right.color.rgb) == (
        "thick",
        None,
        "FFFF0000",
    )
    assert (sheet["J2"].number_format, sheet.column_dimensions["J"].number_format) == ("0%", "0%")
    assert (sheet.column_dimensions["A"].width, sheet.row_dimensions[2].height) == (30, 40)
    assert (sheet.column_dimensions["E"].hidden, sheet.freeze_panes) == (True, "C2")


def test_new_rows_take_the_formats_above_them(sales):
    code = 's.range("C2:C5").set_style(number_format="0.00"); s.insert_rows(4); s.append_rows([["x", 1, 5]])'
    book = sheets.workbook(edit(sales, code))
    assert [book.range(f"Data!C{row}").get_style()["number_format"] for row in (4, 7)] == ["0.00", "0.00"]


def test_typed_text_becomes_what_excel_makes_of_it(sales):
    book = edit(sales, """s.range("A8").enter([["1,234.5", "true", "2026-03-01", "'12", "0123", "=B2+1", ""]])""")
    assert values(book, "A8:G8") == [[1234.5, True, datetime.date(2026, 3, 1), "12", "0123", 2, None]]


def test_a_comments_anchor_follows_its_cells(sales):
    anchor = UNIT.anchor(sales, "Data!B3")
    assert UNIT.anchor(sales, {"sheet": "Data", "range": "B3"}) == anchor
    moved = edit(sales, 's.insert_rows(1); s.rename("Q 3")')
    assert UNIT.locate(moved, anchor) == ("'Q 3'!B4", {"sheet": "Q 3", "range": "B4"})
    assert UNIT.locate(edit(sales, "s.delete_rows(3)"), anchor) is None


def test_the_sample_stays_within_its_budget():
    base = edit(UNIT.create(Pages()), UNIT.sample.build)
    assert 0 < values(edit(base, UNIT.sample.edit), "Summary!B5")[0][0] < values(base, "Summary!B5")[0][0]
