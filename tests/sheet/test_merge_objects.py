"""Merges in which columns, tables, charts and moved blocks meet, with either side making either edit."""

import pytest

from redraft.core.merge import Resolution
from redraft.units.sheet.book import Book
from tests.sheet.test_merge import SORT, either_way, merge, put
from tests.support import sheets
from tests.support.sheets import edit, everything, formulas, merged, values

TABLE = 's.range("A1:D5").add_table("Sales")'
CHART = 's.add_chart("column", "A1:B5", "J2")'


@pytest.fixture(scope="module")
def base():
    return sheets.sales()


# What both start from, and two edits that give the same in either order.
INDEPENDENT = {
    "columns inserted in a table": (
        TABLE,
        's.insert_columns("D"); s.range("D1").set_value("x")',
        's.insert_columns("B"); s.range("B1").set_value("y")',
    ),
    "a header, and a new column": (TABLE, put("A1", "product"), 'workbook.table("Sales").add_column("tax", "=[@qty]")'),
    "two headers": (TABLE, put("A1", "product"), put("B1", "count")),
    "a header, and a deleted column": (TABLE, put("B1", "count"), 's.delete_columns("A")'),
    "totals, and a table's style": (
        TABLE,
        's.tables()[0].set_totals({"qty": "sum"})',
        's.tables()[0].set_style("Light1")',
    ),
    "a new row, and a table's name": (
        TABLE,
        's.tables()[0].append_rows([["x", 1, 2]])',
        's.tables()[0].rename("Stock")',
    ),
    "a table's sort, and a new column": (
        TABLE,
        's.tables()[0].sort("qty", False)',
        's.tables()[0].add_column("tax", "=[@qty]")',
    ),
    "title and legend": (CHART, 's.chart(1).set_title("Sales")', 's.chart(1).set_legend("top")'),
    "title and data": (CHART, 's.chart(1).set_title("Sales")', 's.chart(1).add_series("C1:C5")'),
    "a chart's place and name": (CHART, 's.chart(1).move_to("K9")', 's.chart(1).rename("Figure")'),
    "a chart's title and its sheet's name": (
        CHART,
        's.chart(1).set_title("Sales")',
        's.rename("Q 3"); s.insert_rows(1)',
    ),
    "panes and gridlines": ("", "s.freeze_panes(1)", "s.set_gridlines(False)"),
    "a whole column's format, and a deleted row": ("", 's.range("B:B").set_style(bold=True)', "s.delete_rows(3)"),
}


@either_way
@pytest.mark.parametrize("case", INDEPENDENT)
def test_different_properties_of_one_object_are_both_kept(base, case, swapped):
    start, first, second = INDEPENDENT[case]
    result, arbiter = merge(base := edit(base, start), first, second, swapped)
    assert (arbiter.conflicts, arbiter.warnings) == ({}, [])
    assert everything(result) == everything(edit(base, f"{first}\n{second}"))


@either_way
def test_two_unnamed_columns_of_a_table_get_different_names(base, swapped):
    result, _ = merge(edit(base, TABLE), "s.insert_columns(2)", "s.insert_columns(4)", swapped)
    table = sheets.exported(result)["Data"].tables["Sales"]
    assert values(result, "A1:F1") == [table.column_names]
    assert len({*table.column_names}) == len({column.id for column in table.tableColumns}) == 6


@pytest.mark.parametrize("start", ["", TABLE])
def test_two_new_columns_in_one_place_are_one_conflict_and_can_both_be_kept(base, start):
    scripts = [put("E1", name) + put("E2:E5", f"=D2*{rate}") for name, rate in (("tax", 2), ("tip", 3))]
    result, arbiter = merge(
        edit(base, start), scripts[0], scripts[1] + put("Notes!B1", "=SUM(Data!E2:E5)"), take="both"
    )
    assert [conflict.location for conflict in arbiter.conflicts.values()] == ["Data!E1:E5"]
    assert (values(result, "E1:F2"), values(result, "Notes!B1")) == ([["tax", "tip"], [20, 30]], [[900]])
    assert [table.columns()[4:] for table in sheets.workbook(result).tables()] == [["tax", "tip"]] * bool(start)


def test_rows_that_both_add_above_the_totals_are_all_summed(base):
    start = edit(base, TABLE + '; s.tables()[0].set_totals({"qty": "sum"})')
    result, arbiter = merge(start, *(f's.tables()[0].append_rows([["new", {qty}, 1]])' for qty in (100, 200)))
    assert (arbiter.conflicts, arbiter.warnings, values(result, "G1"), values(result, "B8")) == (
        {},
        [],
        [[600]],
        [[310]],
    )


@either_way
@pytest.mark.parametrize("take", [0, 1, "both"])
def test_two_tables_with_one_name_are_both_kept_with_their_formulas(base, take, swapped):
    first = 's.range("A1:D5").add_table()\n' + put("F2", "=SUM(Table1[qty])")
    second = 'workbook.range("Notes!A3").set_values([["qty"], [7]]).add_table()\n' + put("F3", "=SUM(Table1[qty])")
    result, arbiter = merge(base, first, second, swapped, take)
    assert (len(arbiter.conflicts), values(result, "F2:F3")) == (1, [[10], [7]])


def test_two_new_pivot_tables_get_different_names(base):
    scripts = (f's.add_pivot_table("A1:D5", "{at}", rows="item", values="qty")' for at in ("J1", "N1"))
    assert len({pivot.name for pivot in sheets.workbook(merge(base, *scripts)[0]).pivot_tables()}) == 2


@either_way
@pytest.mark.parametrize("change", ['s.chart(1).set_title("Sales")', 's.chart(1).move_to("K9")'])
def test_a_chart_that_is_kept_against_its_deletion_is_whole(base, change, swapped):
    result, _ = merge(base := edit(base, CHART), "s.chart(1).delete()", change, swapped, take=1)
    assert everything(sheets.read(sheets.export(result))) == everything(edit(base, change))


@either_way
@pytest.mark.parametrize(
    "use", ['s.range("B2:B5").add_conditional_format("=B2>Rate", bold=True)', 'workbook.define_name("Two", "=Rate*2")']
)
def test_deleting_a_name_that_a_new_rule_or_name_uses_is_a_conflict(base, use, swapped):
    result, arbiter = merge(
        edit(base, 'workbook.define_name("Rate", "=2")'), 'workbook.delete_name("Rate")', use, swapped, 1
    )
    assert (len(arbiter.conflicts), "Rate" in sheets.workbook(result).names()) == (1, True)


@either_way
def test_a_total_beside_sorted_records_stays_where_it_is(base, swapped):
    result, _ = merge(base, SORT, put("E2", "=SUM(B2:B5)"), swapped)
    assert formulas(result, "E2") == [["=SUM(B2:B5)"]]


@either_way
def test_a_deleted_column_that_is_kept_after_all_is_sorted_too(base, swapped):
    result, _ = merge(base, 's.delete_columns(1); s.range("A2:C5").sort(1, False)', put("A2", "nib"), swapped, take=1)
    assert values(result, "A2:B5") == [["cap", 4], ["紙", 3], ["ink", 2], ["nib", 1]]


@either_way
def test_a_new_row_goes_along_with_a_moved_column(base, swapped):
    added = 's.insert_rows(4); s.range("A4").set_values([["new", 5, 2]])\n' + put("D4", "=B4*C4")
    result, arbiter = merge(base, 's.range("B1:B5").move_to("J1")', added, swapped)
    assert (arbiter.warnings, values(result, "J4"), formulas(result, "D4")) == ([], [[5]], [["=J4*C4"]])


@either_way
@pytest.mark.parametrize("added", ['s.append_rows([["new", 5]])', "s.insert_rows(4)\n" + put("A4", "new")])
def test_a_new_row_that_a_moved_block_leaves_behind_is_a_warning(base, added, swapped):
    _, arbiter = merge(base, 's.range("A1:D5").move_to("Notes!C3")', added, swapped)
    assert [(each.code, "stays behind" in each.message) for each in arbiter.warnings] == [("missed-row", True)]


@either_way
@pytest.mark.parametrize("take", [0, 1])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SORT, 's.range("A2:A3").clear(); s.range("A2:A3").merge()'),
        (SORT, 's.range("D2:D5").set_array_formula("=B2:B5*2")'),
        ('s.range("A3").move_to("F3")', 's.range("F3:F4").merge()'),
        ('s.range("F3:G4").merge()', 's.range("G3:G5").set_array_formula("=B2:B4")'),
    ],
)
def test_cells_that_belong_together_are_never_torn_apart(base, first, second, take, swapped):
    result, arbiter = merge(base, first, second, swapped, take)
    blocks = [
        (sheet.merged_areas(), sheet.array_areas())
        for sheet in (Book(each).sheet("Data") for each in (result, edit(base, (first, second)[take])))
    ]
    assert (len(arbiter.conflicts), blocks[0]) == (1, blocks[1])


@pytest.mark.parametrize(
    ("script", "trunk"),
    [
        (put("Notes!B1", 1) + 's.range("A2").get_value()', 's.delete_columns("A")'),
        (put("J1", 1) + 'workbook.sheet(2).range("A1").get_value()', "workbook.sheet(2).delete()"),
        ("s.duplicate()", put("A2", "nib")),
    ],
)
def test_reading_what_trunk_deleted_or_copying_what_it_changed_is_stale(base, script, trunk):
    session = sheets.session_after(base, script)
    _, arbiter = merged(base, edit(base, trunk), session.snapshot(), reads=session.reads())
    assert [warning.code for warning in arbiter.warnings] == ["stale-read"]


@pytest.mark.parametrize(("typed", "shown"), [("12%", "12%"), ("2026-03-01", "2026-03-01"), ("'007", "007"), (5, "5")])
def test_a_typed_value_shows_as_it_was_typed(base, typed, shown):
    result, _ = merge(base, put("A2", "a"), put("A2", "b"), take=Resolution("value", typed))
    assert sheets.workbook(result).range("Data!A2").get_display() == [[shown]]


@pytest.mark.parametrize(
    ("trunk", "draft", "message"),
    [
        (
            put("C3", 1250),
            put("C3", 900),
            "Data!C3 (ink · price) was $20. Trunk made it $1,250, and the draft made it $900.",
        ),
        (
            put("C3", 20.1),
            put("C3", 20.2),
            "Data!C3 (ink · price) was 20. Trunk made it 20.1, and the draft made it 20.2.",
        ),
        ("s.delete_rows(3)", put("C3", 9), "Trunk deleted row 3 (ink) of “Data”, and the draft wrote $9 in Data!C3."),
        (
            put("Notes!B1", "=Data!A3"),
            "s.delete_columns(1)",
            "The draft deleted column A (item) of “Data”, and trunk used it in the formula =Data!A3 in Notes!B1.",
        ),
        (
            's.rename("A")',
            's.rename("B")',
            "Both changed the sheet “Data”: trunk renamed it “A”, and the draft renamed it “B”.",
        ),
    ],
)
def test_a_conflict_is_worded_in_the_workbooks_own_terms(base, trunk, draft, message):
    _, arbiter = merge(edit(base, 's.range("C2:C5").set_style(number_format="$#,##0")'), trunk, draft)
    assert [conflict.message for conflict in arbiter.conflicts.values()] == [message]


@either_way
@pytest.mark.parametrize(("take", "tables"), [(0, ["H10:I13"]), (1, [])])
def test_a_new_table_whose_rows_the_other_side_deleted_is_a_conflict(base, swapped, take, tables):
    result, arbiter = merge(base, 's.range("H10:I13").add_table()', "s.delete_rows(11, 3)", swapped, take)
    assert ["deleted every row of" in conflict.message for conflict in arbiter.conflicts.values()] == [True]
    assert [str(table.areas()[0]) for table in Book(result).all_features("table")] == tables


@either_way
def test_a_header_written_over_a_formula_that_the_other_side_recalculated_stays(base, swapped):
    result, _ = merge(base, put("B2", 7), put("D2", "cost") + 's.range("C2:D5").add_table()', swapped)
    assert values(result, "D2") == [["cost"]]


@either_way
def test_an_array_formula_across_a_sort_that_loses_keeps_one_cell_and_warns(base, swapped):
    loser = SORT + '; s.range("C2:C3").set_array_formula("=ROW()*0+7")'
    result, arbiter = merge(base, 's.range("A2:D5").sort(1)', loser, swapped, take=0)
    assert [warning.code for warning in arbiter.warnings] == ["array-narrowed"]
    assert values(result, "C2:C5").count([7]) == 1
    assert values(sheets.read(sheets.export(result)), "A2:D5") == values(result, "A2:D5")


@either_way
@pytest.mark.parametrize("take", [0, 1])
def test_a_table_renamed_for_a_namesake_keeps_its_headers_around_a_new_column(base, swapped, take):
    other = 's.insert_columns("B"); workbook.sheet("Notes").range("C1:D3").add_table("Sales")'
    result, _ = merge(base, TABLE, other, swapped, take)
    assert values(result, "A1:E1") == [["item", "Column1", "qty", "price", "amount"]]
