"""A file that was exported and edited elsewhere becomes a small changeset."""

import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font

from redraft.core.pages import Pages
from redraft.units.protocol import Source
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


@pytest.mark.parametrize(
    "make", [report, lambda: edit(UNIT.create(Pages()), UNIT.sample.build)], ids=["report", "budget"]
)
def test_saving_again_with_libreoffice_shows_only_the_edit(make, tmp_path):
    base = make()
    (path := tmp_path / "book.xlsx").write_bytes(export(edit(base, 's.insert_rows(4); s.range("A4").set_value("new")')))
    updated = reread(convert_with_libreoffice(path, ".xlsx", tmp_path).read_bytes(), base)
    assert [kind for kind, _ in listed(base, updated)] == ["rows-added", "value"]
