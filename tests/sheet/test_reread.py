"""A file that was exported and edited elsewhere becomes a small changeset."""

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font

from redraft.core.pages import Pages
from redraft.units.protocol import Source
from redraft.units.sheet.reread.alignment import align
from redraft.units.sheet.unit import UNIT
from tests.support import sheets
from tests.support.programs import convert_with_libreoffice
from tests.support.sheets import changes, edit, export, exported, merged, values


@pytest.fixture(scope="module")
def base():
    return sheets.sales()


def reread(data, base, suffix=".xlsx"):
    return UNIT.reread(Source(data=data, name="book", suffix=suffix), base)[0]


def listed(base, updated):
    return [(change.kind, change.location) for change in changes(base, updated)]


@pytest.mark.parametrize(
    "code",
    [
        "",
        's.range("B3").set_value(9)',
        's.range("D3").set_formula("=B3+C3")',
        's.insert_rows(3); s.range("A3").set_values([["new", 7]])',
        's.insert_rows(1, 2); s.range("B5").set_value(9)',
        "s.delete_rows(3)",
        "s.delete_rows(5)",
        's.insert_columns("B"); s.range("B1").set_value("code")',
        's.delete_columns("A")',
        's.range("A2:D5").sort(2, ascending=False)',
        's.range("A2:D5").sort(2, ascending=False); s.range("C5").set_value(11)',
        's.append_rows([["new", 7]])',
        's.rename("Q3")',
        's.range("A1:D1").set_style(bold=True, fill="#DDEBF7"); s.set_column_width("A", 150); s.freeze_panes(1)',
        'workbook.add_sheet("New", 1).range("A1").set_formula("=Data!G1")',
        "workbook.sheet(2).delete()",
        'workbook.define_name("Prices", "Data!C2:C5"); s.range("A8:B8").merge()',
    ],
)
def test_the_file_gives_the_same_changes_as_the_edit(base, code):
    edited = edit(base, code)
    updated = reread(export(edited), base)
    assert listed(base, updated) == listed(base, edited)
    assert values(updated, "A1:H9") == values(edited, "A1:H9")


def test_an_open_draft_follows_rows_that_moved_in_the_file(base):
    trunk = reread(export(edit(base, 's.range("A2:D5").sort(2, ascending=False); s.insert_rows(2)')), base)
    result, arbiter = merged(base, trunk, edit(base, 's.range("C2").set_value(11)'))
    assert (arbiter.conflicts, values(result, "A6:D6")) == ({}, [["pen", 1, 11, 11]])


def test_an_edit_in_a_row_that_was_paired_by_guessing_is_a_conflict(base):
    trunk = reread(export(edit(base, 's.delete_rows(3); s.range("A3:D3").set_values([["x", 7, 8, 9]])')), base)
    _, arbiter = merged(base, trunk, edit(base, 's.range("E3").set_value("about ink")'))
    assert ["may not be the same record" in conflict.message for conflict in arbiter.conflicts.values()] == [True]


def test_edits_made_with_openpyxl_are_taken(base):
    book = exported(base)
    book["Data"]["C5"], book["Data"]["A1"].font = 50, Font(name="Calibri", size=11, bold=True)
    book["Data"]["A2"].comment = Comment("check", "Ann")
    updated = reread(sheets.saved(book), base)
    assert listed(base, updated) == [("value", "Data!C5"), ("style", "Data!A1"), ("note-added", "Data!A2")]
    assert (values(updated, "G1"), exported(updated)["Data"]["A2"].comment.author) == ([[340]], "Ann")


HEADINGS = ["item", "region", "qty", "price"]
RECORDS = [[f"item {number}", ["north", "south"][number % 2], number % 3, 10.5 + number] for number in range(8)]


def saved_by_openpyxl(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return sheets.saved(book)


def repriced(records):
    return [[*record[:3], record[3] + 100] for record in records]


RESHAPED = {
    "rows inserted and deleted": [["Title"], [], HEADINGS, *RECORDS[1:3], ["new", "west", 1, 1], *RECORDS[3:7]],
    "columns inserted and deleted": [[f"id {at}", row[0], *row[2:]] for at, row in enumerate([HEADINGS, *RECORDS])],
    "sorted": [HEADINGS, *RECORDS[::-1]],
    "sorted, with rows gone and new": [HEADINGS, ["new", "west", 1, 1], *RECORDS[:1:-1]],
    "sorted, with every price changed": [HEADINGS, *repriced(RECORDS[::-1])],
    "sorted, with a new column": [[*row, at] for at, row in enumerate([HEADINGS, *RECORDS[::-1]])],
    "one row moved": [HEADINGS, *RECORDS[:3], *RECORDS[4:], RECORDS[3]],
    "every price changed, and a row gone": [HEADINGS, *repriced(RECORDS[1:])],
}


@pytest.mark.parametrize("case", RESHAPED)
def test_a_drafts_edit_stays_with_its_record_however_the_file_was_reshaped(case):
    base = sheets.read(saved_by_openpyxl([HEADINGS, *RECORDS]))
    trunk = reread(saved_by_openpyxl(rows := RESHAPED[case]), base)
    result, arbiter = merged(base, trunk, edit(base, 's.range("C5").set_value(99)'))
    qty = next(row for row in rows if "qty" in row).index("qty")
    expected = [[99 if "item 3" in row and at == qty else value for at, value in enumerate(row)] for row in rows]
    found = [[value for value in row if value is not None] for row in values(result, f"A1:F{len(rows)}")]
    assert (arbiter.conflicts, found) == ({}, expected)


def test_records_that_only_their_names_tell_apart_are_not_paired_silently():
    base = sheets.read(saved_by_openpyxl([HEADINGS, *RECORDS]))
    trunk = reread(saved_by_openpyxl([HEADINGS, *([row[0], "east", 7, 1] for row in RECORDS[::-1])]), base)
    assert merged(base, trunk, edit(base, 's.range("E5").set_value("about item 3")'))[1].conflicts


def test_long_sheets_align_without_comparing_every_pair():
    old = [frozenset([number]) for number in range(30_000)]
    alignment = align(old, [frozenset("a"), *old[:500], *old[501:], frozenset("b")], may_move=True)
    assert (len(alignment.kept), alignment.kept[0], alignment.kept[501], alignment.moved) == (29_999, 1, 501, {})


def test_what_openpyxl_does_to_numbers_merged_cells_and_spills_is_no_change(base):
    code = """
s.range("A8").set_value(500 / 3); s.range("A9:C9").set_style(bold=True); s.range("A9:C9").set_border("outside")
s.range("A9:C9").merge(); s.range("J1").set_formula("=SORT(B2:B5)"); s.range("K1").set_formula("=SUM(J1#)")
"""
    base = sheets.read(export(edit(base, code)))
    assert listed(base, reread(sheets.saved(exported(base)), base)) == []


def test_a_spill_that_was_pasted_as_values_stays_as_values(base):
    for spilling in (written := edit(base, 's.range("J1").set_formula("=SORT(B2:B5)")'), sheets.read(export(written))):
        book = exported(spilling)
        book["Data"]["J1"] = 1
        assert values(reread(sheets.saved(book), spilling), "J1:J4") == [[1], [2], [3], [4]]


def test_settings_and_rules_that_were_changed_in_another_program_are_taken(base):
    base = edit(base, 's.range("B2:B5").add_conditional_format(">", 2, fill="red")')
    sheet = (book := exported(base))["Data"]
    sheet.sheet_properties.tabColor, sheet.page_setup.orientation = "FF00B050", "landscape"
    next(iter(sheet.conditional_formatting)).rules[0].operator = "lessThan"
    sheet = exported(reread(sheets.saved(book), base))["Data"]
    assert (sheet.sheet_properties.tabColor.rgb, sheet.page_setup.orientation) == ("FF00B050", "landscape")
    assert next(iter(sheet.conditional_formatting)).rules[0].operator == "lessThan"


def test_a_csv_file_updates_values_and_keeps_formulas_whose_result_it_has(base):
    text = export(base, ".csv").decode("utf-8-sig").replace("ink", "dye")
    assert listed(base, reread(text.encode(), base, ".csv")) == [("value", "Data!A3")]


def report():
    def build(book, sheet):
        sheet.add_table("A1:B4", {"name": "Stock", "data": [["a", 1 / 3], ["b", 2], ["c", True]]})
        sheet.write_formula("D1", "=SUM(Stock[Column2])+IF(TRUE,'My notes'!A1)", book.add_format({"num_format": 14}))
        sheet.data_validation("E2", {"validate": "list", "source": "=$A$2:$A$4"})
        sheet.conditional_format("B2:B4", {"type": "cell", "criteria": ">", "value": 1, "format": book.add_format()})
        sheet.write_comment("A2", "a note")
        sheet.write_url("E4", "https://example.com/")
        book.add_worksheet("My notes").write("A1", 5, book.add_format({"border": 1, "bg_color": "#FFEEDD"}))
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "=Data!$B$2:$B$4"})
        sheet.insert_chart("G2", chart)

    return sheets.read(sheets.written_by_xlsxwriter(build))


def budget():
    return edit(UNIT.create(Pages()), UNIT.sample.build)


def computed():
    code = """
s.range("F3").set_formula("=SORT(B2:B5)"); s.range("G3").set_formula("=SUM(F3#)"); s.range("H3").set_value(1 / 3)
workbook.sheet(2).add_pivot_table("Data!A1:D5", "C3", rows="item", values="qty")
"""
    return sheets.read(export(edit(sheets.sales(), code)))


@pytest.mark.parametrize(
    ("make", "code", "kinds"),
    [
        (report, 's.insert_rows(4); s.range("A4").set_value("new")', ["rows-added", "value"]),
        (budget, 's.range("A4:H9").sort(3); s.delete_columns("B")', ["range-sorted", "columns-deleted"]),
        (computed, "", []),
    ],
)
def test_saving_again_with_libreoffice_shows_only_the_edit(make, code, kinds, tmp_path):
    base = make()
    (path := tmp_path / "book.xlsx").write_bytes(export(edit(base, code)))
    updated = reread(convert_with_libreoffice(path, ".xlsx", tmp_path).read_bytes(), base)
    assert [kind for kind, _ in listed(base, updated)] == kinds
