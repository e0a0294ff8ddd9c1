import pytest

from redraft.core.errors import RedraftError
from redraft.units.sheet.unit import UNIT
from tests.support import sheets
from tests.support.sheets import changes, column, edit, formulas, values


@pytest.fixture(scope="module")
def base():
    return edit(sheets.sales(), 's.range("A2:D5").set_style(italic=True); s.set_row_height(2, 30)')


ONE_CHANGE = {
    's.range("B2").set_value(5)': ("value", "Data!B2", 1, 5),
    's.range("B2").set_value(True)': ("value", "Data!B2", 1, True),
    's.range("A3").clear()': ("value", "Data!A3", "ink", None),
    's.range("D2").set_formula("=B2+C2")': ("formula", "Data!D2", "=B2*C2", "=B2+C2"),
    'import datetime; s.range("F3").set_value(datetime.date(2026, 1, 2))': ("value", "Data!F3", None, "2026-01-02"),
    's.range("A1:D5").set_style(bold=True)': ("style", "Data!A1:D5", {"bold": None}, {"bold": True}),
    's.range("C:C").set_style(bold=True)': ("columns-format", "Data!C:C", {"bold": None}, {"bold": True}),
    "s.insert_rows(3, 2)": ("rows-added", "Data!3:4", None, None),
    "s.insert_columns(3)": ("columns-added", "Data!C:C", None, None),
    "s.delete_rows(3)": ("rows-deleted", "Data!3:3", ["ink", 2, 20, 40], None),
    's.set_rows_hidden("3:4")': ("rows-format", "Data!3:4", {"hidden": None}, {"hidden": True}),
    's.range("A2:D5").sort(2, False)': ("range-sorted", "Data!A2:D5", None, None),
    's.range("B2:C5").move_to("J2")': ("range-moved", "Data!J2:K5", "Data!B2:C5", "Data!J2:K5"),
    's.range("F1").move_to("A1")': ("range-moved", "Data!A1", "Data!F1", "Data!A1"),
    's.rename("Q3")': ("sheet-renamed", "Q3", "Data", "Q3"),
    "s.move_to(2)": ("sheet-moved", "Data", 1, 2),
    "workbook.sheet(2).move_to(1)": ("sheet-moved", "Notes", 2, 1),
    "s.set_hidden()": ("sheet-hidden", "Data", "visible", "hidden"),
    "workbook.sheet(2).delete()": ("sheet-deleted", "Notes", "Notes", None),
    'workbook.add_sheet("New")': ("sheet-added", "New", None, "New"),
    's.range("A8:B8").merge()': ("merged-cells-added", "Data!A8:B8", None, "A8:B8"),
    'workbook.define_name("Rate", "=0.05")': ("name-added", "Workbook", None, "Rate =0.05"),
    "s.protect()": ("protection-added", "Data", None, "protected"),
    "s.freeze_panes(1)": ("view", "Data", "not frozen, gridlines on", "frozen at A2, gridlines on"),
}


@pytest.mark.parametrize("code", ONE_CHANGE)
def test_one_edit_is_one_change_that_can_be_left_out(base, code):
    [change] = changes(base, draft := edit(base, code))
    assert (change.kind, change.location, change.before, change.after) == ONE_CHANGE[code]
    rest = UNIT.diff(base, UNIT.without(base, draft, [change.id]), 10)
    assert (rest.changes, rest.recalculated) == ([], [])


def test_results_are_apart_from_edits_and_counted_in_full(base):
    diff = UNIT.diff(base, edit(base, 's.range("B2").set_value(5)'), 2)
    found = [(change.location, change.before, change.after) for change in diff.recalculated]
    assert (found, diff.recalculated_count) == ([("Data!G1", 300, 340), ("Data!D2", 10, 50)], 3)


def test_a_large_block_is_one_change_and_a_small_one_is_listed(base):
    draft = edit(base, 's.range("J1").set_values([[1] * 10] * 100); s.range("B2:B4").set_value(9)')
    assert [(change.location, change.count) for change in changes(base, draft)] == [
        ("Data!J1:S100", 1000),
        *((f"Data!B{row}", 1) for row in (2, 3, 4)),
    ]


def test_a_change_keeps_its_id_and_points_into_both_states(base):
    [alone] = changes(base, edit(base, 's.range("B4").set_value(9)'))
    later = changes(base, edit(base, 's.range("B4").set_value(9); s.insert_rows(1)'))[-1]
    assert (later.id, later.place["range"], later.base_place["range"]) == (alone.id, "B5", "B4")


def test_leaving_out_a_row_leaves_out_what_depends_on_it(base):
    code = 's.insert_rows(3); s.range("B3").set_value(7); s.range("F2").set_formula("=B3"); s.range("B2").set_value(2)'
    draft = edit(base, code)
    rest = UNIT.without(base, draft, [changes(base, draft)[0].id])
    assert [change.location for change in changes(base, rest)] == ["Data!B2"]
    assert values(rest, "G1") == [[310]]


def test_leaving_out_a_sort_keeps_an_edit_with_its_record(base):
    draft = edit(base, 's.range("A2:D5").sort(2, False); s.range("C5").set_value(11)')
    rest = UNIT.without(base, draft, [changes(base, draft)[0].id])
    assert (column(rest, "C2:C5"), formulas(rest, "D2")) == ([11, 20, 30, 40], [["=B2*C2"]])


@pytest.mark.parametrize("cover", ["merge()", 'set_array_formula("=B2:B3")'])
def test_leaving_out_the_clearing_of_a_cell_leaves_out_what_covers_it(base, cover):
    draft = edit(base, f's.range("A3").clear(); s.range("A2:A3").{cover}')
    cleared = next(change for change in changes(base, draft) if change.location == "Data!A3")
    assert changes(base, UNIT.without(base, draft, [cleared.id])) == []


@pytest.mark.parametrize(
    ("code", "summaries"),
    [
        ('s.range("E2:E5").set_formula("=D2*2")', ["Wrote 4 formulas, starting with =D2*2"]),
        ('s.set_column_width("C", characters=30)', ["Gave column C a width of 30 characters"]),
        ("s.set_rows_hidden(3)", ["Hid row 3"]),
        ("s.insert_rows(3); s.set_row_height(2, 40)", ["Inserted row 3", "Gave row 2 a height of 40 points"]),
    ],
)
def test_changes_read_as_they_were_made(base, code, summaries):
    assert [change.summary for change in changes(base, edit(base, code))] == summaries


def test_an_unknown_change_is_refused(base):
    with pytest.raises(RedraftError, match="no change nope"):
        UNIT.without(base, edit(base, "s.insert_rows(1)"), ["nope"])
