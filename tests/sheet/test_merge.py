"""Each row of the table of outcomes, with either side making either edit."""

import pytest

from redraft.core.merge import Resolution
from tests.support import sheets
from tests.support.sheets import changes, column, edit, formulas, merged, values

SORT = 's.range("A2:D5").sort(2, ascending=False)'
either_way = pytest.mark.parametrize("swapped", [False, True])


@pytest.fixture(scope="module")
def base():
    return sheets.sales()


def merge(base, first, second, swapped=False, take=None):
    """`first` is trunk's script unless `swapped`. `take` is 0 or 1 for a script's side, or any other resolution."""
    trunk, draft = (edit(base, code) for code in ((second, first) if swapped else (first, second)))
    return merged(base, trunk, draft, ("trunk", "draft")[take != swapped] if take in (0, 1) else take)


def put(address, value):
    return f's.range("{address}").set_{"formula" if str(value).startswith("=") else "value"}({value!r})\n'


BOTH_KEPT = {
    "different cells": (put("B2", 2), put("C2", 100), "Notes!A1", [[490]]),
    "row inserted": ("s.insert_rows(3, 2)", put("E4", "=D4*2"), "E6", [[180]]),
    "column inserted": ('s.insert_columns("B")', put("B2", 2), "C2:E2", [[2, 10, 20]]),
    "sheet renamed and moved": ('s.rename("Q3"); s.move_to(2)', put("Notes!B1", "=Data!B3"), "Notes!B1", [[2]]),
    "range loses an end": ("s.delete_rows(5)", put("F2", "=SUM(B2:B5)"), "F2", [[6]]),
    "row inserted inside a range that loses its start": (
        "s.delete_rows(2)",
        "s.insert_rows(3);" + put("D3", 1000),
        "Notes!A1",
        [[1290]],
    ),
    "row inserted inside a range that loses its end": (
        "s.delete_rows(5)",
        "s.insert_rows(5);" + put("D5", 1000),
        "Notes!A1",
        [[1140]],
    ),
    "same row deleted": ("s.delete_rows(3)", "s.delete_rows(3, 2)", "A2:A4", [["pen"], ["cap"], [None]]),
    "edit follows a sort": (SORT, put("C2", 11), "A5:D5", [["pen", 1, 11, 11]]),
    "formula follows a sort": (SORT, put("D2", "=B2+C2"), "A5:D5", [["pen", 1, 10, 11]]),
    "delete follows a sort": (SORT, "s.delete_rows(3)", "A2:A5", [["cap"], ["紙"], ["pen"], [None]]),
    "record deleted twice": (
        SORT + "; s.delete_rows(4)",
        "s.delete_rows(3)",
        "A2:A5",
        [["cap"], ["紙"], ["pen"], [None]],
    ),
    "the same sort": (SORT, SORT + "\n" + put("B2", 5), "A2:B3", [["cap", 5], ["紙", 3]]),
    "edit follows a cut": ('s.range("B2:B5").move_to("J2")', put("B2", 7), "D2", [[70]]),
    "reference follows a cut": ('s.range("B2:B5").move_to("Notes!J2")', put("F2", "=B3"), "F2", [[2]]),
    "rewritten formula follows": ('s.range("B2").move_to("J2")', put("D2", "=B2*7"), "D2", [[7]]),
    "same cell cleared": ('s.range("A2").clear()', 's.range("A2:A3").clear()', "A2:A4", [[None], [None], ["紙"]]),
}


@either_way
@pytest.mark.parametrize("case", BOTH_KEPT)
def test_both_are_kept(base, case, swapped):
    first, second, address, expected = BOTH_KEPT[case]
    result, arbiter = merge(base, first, second, swapped)
    assert (arbiter.conflicts, arbiter.warnings) == ({}, [])
    assert values(result, address) == expected


@either_way
def test_properties_of_one_cell_merge(base, swapped):
    first = put("B2", 7) + 's.range("B2").set_style(bold=True); s.set_column_width("B", 90)'
    result, arbiter = merge(base, first, 's.range("B:B").set_style(number_format="0.0")', swapped)
    cell = sheets.workbook(result).range("Data!B2")
    assert (arbiter.conflicts, cell.get_display(), cell.get_style()["bold"]) == ({}, [["7.0"]], True)
    assert cell.sheet.get_column_width("B") == 90


def test_the_same_value_on_both_sides_is_listed(base):
    _, arbiter = merge(base, put("B2", 7), put("B2", 7) + put("B3", 1))
    assert (arbiter.conflicts, arbiter.agreed) == ({}, ["Data!B2"])


def sheet_names(book):
    return [sheet.name for sheet in book.sheets()]


def cells(address):
    return lambda book: [value for row in book.sheet(1).range(address).get_values() for value in row]


# first script, second script, kind, what to look at, and what it is when the first or the second is taken
CONFLICTS = {
    "value": (put("B2", 7), put("B2", 8), "value", cells("D2"), [70], [80]),
    "true is not one": (put("B3", True), put("B3", 1), "value", lambda book: repr(cells("B3")(book)), "[True]", "[1]"),
    "style": (
        's.range("A1:B2").set_style(fill="red", bold=True)',
        's.range("A1:B2").set_style(fill="blue")',
        "style",
        lambda book: [book.range("Data!B2").get_style()[name] for name in ("fill", "bold")],
        ["#FF0000", True],
        ["#0070C0", True],
    ),
    "width": (
        's.set_column_width("A:B", 90)',
        's.set_column_width("A:B", 120)',
        "columns-format",
        lambda book: book.sheet(1).get_column_width("B"),
        90,
        120,
    ),
    "deleted row": ("s.delete_rows(3)", put("B3", 9), "rows-deleted", cells("A3:B3"), ["紙", 3], ["ink", 9]),
    "deleted column": ("s.delete_columns(1)", put("A2", "nib"), "columns-deleted", cells("A2"), [1], ["nib"]),
    "deleted sheet": (
        "workbook.sheet(2).delete()",
        put("Notes!B1", 1),
        "sheet-deleted",
        sheet_names,
        ["Data"],
        ["Data", "Notes"],
    ),
    "new reference": ("s.delete_rows(3)", put("F2", "=B3"), "rows-deleted", cells("F2"), ["#REF!"], [2]),
    "new name": (
        "workbook.sheet(2).delete()",
        'workbook.define_name("Total", "Notes!A1")',
        "sheet-deleted",
        lambda book: book.names()["Total"],
        "=#REF!",
        "=Notes!$A$1",
    ),
    "sorted, deleted, edited": (
        SORT + "; s.delete_rows(4)",
        put("B3", 9),
        "rows-deleted",
        cells("A4:B4"),
        ["pen", 1],
        ["ink", 9],
    ),
    "two sorts": (
        SORT,
        's.range("A2:D5").sort(1)\n' + put("B2", 5),
        "move",
        cells("A2:B3"),
        ["cap", 5, "紙", 3],
        ["cap", 5, "ink", 2],
    ),
    "pasted over": ('s.range("A2").move_to("F3")', put("F3", "x"), "value", cells("A2"), [None], ["x"]),
    "same empty row": (put("A7", "a"), put("A7", "b"), "value", cells("A7:A8"), ["a", None], ["b", None]),
    "rename": ('s.rename("A")', 's.rename("B")', "sheet", sheet_names, ["A", "Notes"], ["B", "Notes"]),
    "duplicate sheet name": (
        's.rename("New")',
        'workbook.add_sheet("new")',
        "sheet",
        lambda book: book.sheet("new").range("A1").get_value(),
        "item",
        None,
    ),
    "no sheet shows": (
        "s.set_hidden()",
        "workbook.sheet(2).set_hidden()",
        "sheet",
        lambda book: book.sheet(2).hidden,
        False,
        True,
    ),
    "cycle": (put("F2", "=F3+1"), put("F3", "=F2+2"), "cycle", cells("F2:F3"), [1, None], [None, 2]),
    "overlapping merges": (
        's.range("A8:B8").merge()',
        's.range("B8:C9").merge()',
        "merged-cells",
        lambda book: book.sheet(1).merged_ranges(),
        ["A8:B8"],
        ["B8:C9"],
    ),
    "merged over a value": ('s.range("E3:F3").merge()', put("F3", 1), "merged-cells", cells("F3"), [None], [1]),
    "duplicate name": (
        'workbook.define_name("Rate", "=1")',
        'workbook.define_name("RATE", "=2")',
        "name",
        lambda book: list(book.names().values()),
        ["=1"],
        ["=2"],
    ),
    "frozen panes": (
        "s.freeze_panes(1)",
        "s.freeze_panes(2)",
        "view",
        lambda book: book.sheet(1).get_frozen()["rows"],
        1,
        2,
    ),
}


@either_way
@pytest.mark.parametrize("take", [0, 1])
@pytest.mark.parametrize("case", CONFLICTS)
def test_a_conflict_is_found_and_can_go_either_way(base, case, take, swapped):
    first, second, kind, look, *expected = CONFLICTS[case]
    result, arbiter = merge(base, first, second, swapped, take)
    [conflict] = arbiter.conflicts.values()
    assert (conflict.kind, look(sheets.workbook(result))) == (kind, expected[take])
    assert "{where}" not in conflict.message


def test_a_conflict_says_where_and_what_and_takes_a_typed_value(base):
    result, arbiter = merge(base, "s.insert_rows(1)\n" + put("B3", 8), put("B2", 7), take=Resolution("value", "=B4*5"))
    [conflict] = arbiter.conflicts.values()
    assert (conflict.location, conflict.base, conflict.trunk, conflict.draft) == ("Data!B3", 1, 8, 7)
    assert conflict.message == "Data!B3 (pen · qty) was 1. Trunk made it 8, and the draft made it 7."
    assert values(result, "D3") == [[100]]


@pytest.mark.parametrize(
    "add",
    ["s.append_rows(rows)", 's.insert_rows(6, len(rows)); s.range("A6").set_values(rows)'],
    ids=["append", "insert"],
)
@pytest.mark.parametrize(("theirs", "ours"), [(2, 2), (1, 3), (3, 1)])
def test_rows_added_at_one_place_are_all_kept_with_trunks_first(base, add, theirs, ours):
    names = [f"t{number}" for number in range(theirs)], [f"d{number}" for number in range(ours)]
    result, arbiter = merge(base, *(f"rows = [[name] for name in {each}]\n{add}" for each in names))
    assert (arbiter.conflicts, column(result, f"A6:A{6 + theirs + ours}")) == ({}, [*names[0], *names[1], None])


def test_formulas_go_with_appended_rows(base):
    draft = 's.append_rows([["d", 5, 2]])\n' + put("D6", "=B6*C6") + put("G1", "=SUM(D2:D6)")
    result, _ = merge(base, 's.append_rows([["t", 1, 1, 1]])', draft)
    assert (formulas(result, "D7"), values(result, "G1")) == ([["=B7*C7"]], [[311]])


def test_both_keeps_two_rows(base):
    result, _ = merge(
        base, 's.range("A7").set_values([["t", 1]])', 's.range("A7").set_values([["d", 2, 3]])', take="both"
    )
    assert values(result, "A7:C8") == [["t", 1, None], ["d", 2, 3]]


@either_way
@pytest.mark.parametrize(
    ("first", "second", "code", "where"),
    [
        (put("A7", "a"), put("B7", "b"), "shared-row", "7:7"),
        (put("E2:E5", "=D2*2"), "s.insert_rows(4)\n" + put("A4", "new"), "missed-row", "4:4"),
        (put("E2:E5", "=D2*2"), 's.append_rows([["new"], ["newer"]])', "missed-row", "6:7"),
        (put("F2", "=SUM(B2:B5)"), 's.append_rows([["new", 9]])', "missed-row", "6:6"),
        (put("F2", "=SUM(B2:B5)"), "s.insert_rows(2)\n" + put("B2", 9), "missed-row", "2:2"),
        ('s.add_chart("column", "A1:B5")', 's.append_rows([["new", 9]])', "missed-row", "6:6"),
        ('workbook.define_name("Qty", "Data!B2:B5")', 's.append_rows([["new", 9]])', "missed-row", "6:6"),
        (put("B7:D7", "=SUM(B2:B5)"), "s.insert_columns(3)\n" + put("C2:C5", 1), "missed-column", "C:C"),
        (put("F2", "=SUM(B2:D2)"), put("E2:E5", 1), "missed-column", "E:E"),
        (put("Notes!B1", "=Data!B3"), SORT, "stale-read", "B1"),
        (put("J2", "=SORT(B2:B5)"), put("J4", 1), "blocked-spill", "J2"),
    ],
)
def test_warnings(base, first, second, code, where, swapped):
    _, arbiter = merge(base, first, second, swapped)
    assert (arbiter.conflicts, [(each.code, each.place["range"]) for each in arbiter.warnings]) == ({}, [(code, where)])


@either_way
def test_a_table_fills_its_new_row(swapped):
    def build(book, sheet):
        sheet.add_table("A1:B3", {"data": [[1], [2]]})

    table = sheets.read(sheets.written_by_xlsxwriter(build))
    result, arbiter = merge(table, put("B2:B3", "=A2*2"), "s.insert_rows(3)\n" + put("A3", 5), swapped)
    assert (arbiter.warnings, column(result, "B2:B4")) == ([], [2, 10, 4])


@either_way
def test_a_new_formula_follows_a_renamed_name_and_holds_on_to_a_deleted_one(base, swapped):
    named, use = edit(base, 'workbook.define_name("Rate", "=2")'), put("F2", "=Rate*3")
    result, arbiter = merge(named, 'workbook.rename_name("Rate", "Tax")', use, swapped)
    assert (arbiter.conflicts, formulas(result, "F2")) == ({}, [["=Tax*3"]])
    result, arbiter = merge(named, 'workbook.delete_name("Rate")', use, swapped, take=1)
    assert (len(arbiter.conflicts), values(result, "F2")) == (1, [[6]])


@either_way
def test_deleting_a_tables_column_that_a_new_formula_uses_is_a_conflict(base, swapped):
    table = edit(base, 's.range("A1:D5").add_table("Sales")')
    result, arbiter = merge(table, "s.delete_columns(1)", put("Notes!B1", "=COUNTA(Sales[item])"), swapped, take=1)
    assert ([each.kind for each in arbiter.conflicts.values()], values(result, "Notes!B1")) == (
        ["columns-deleted"],
        [[4]],
    )


@pytest.mark.parametrize(
    ("trunk", "named"),
    [(put("B2", 2), "Data!G1 (300, now 310)"), ("s.delete_rows(4)", "Data!G1"), (put("A2", "x"), None), (SORT, None)],
)
def test_a_stale_read_is_named(base, trunk, named):
    session = sheets.session_after(
        base, 's.range("J9").set_value(s.range("G1").get_value() + s.range("C3").get_value())'
    )
    _, arbiter = merged(base, edit(base, trunk), session.snapshot(), reads=session.reads())
    assert [(each.code, named in each.message) for each in arbiter.warnings] == [("stale-read", True)] * bool(named)


@pytest.mark.parametrize(
    "code",
    [
        put("B2", 7),
        "s.insert_rows(3)\n" + put("A3", "new"),
        put("B3", 7) + "s.delete_rows(3)",
        's.delete_columns("A")',
        SORT,
        's.range("A2:A3").move_to("A4")',
        's.append_rows([["new"]])',
        's.rename("Q3"); s.move_to(2); s.duplicate()',
        "workbook.sheet(2).delete()",
        's.range("A:B").set_style(bold=True); s.range("A8:B8").merge(); s.freeze_panes(1)',
    ],
)
def test_a_revert_undoes_the_edit_and_keeps_later_work(base, code):
    after = edit(base, code)
    later = edit(after, 'workbook.add_sheet("Later").range("A1").set_value(1)')
    result, arbiter = merged(after, later, base)
    assert (arbiter.conflicts, [change.location for change in changes(base, result)]) == ({}, ["Later", "Later!A1"])
    assert changes(base, merged(after, after, base)[0]) == []


def test_reverting_a_sort_takes_later_edits_along(base):
    after = edit(base, SORT)
    result, _ = merged(after, edit(after, put("C5", 11)), base)
    assert values(result, "A2:D2") == [["pen", 1, 11, 11]]


def test_reverting_a_row_that_was_edited_since_is_a_conflict(base):
    after = edit(base, "s.insert_rows(3)")
    _, arbiter = merged(after, edit(after, put("A3", "later")), base)
    assert [conflict.kind for conflict in arbiter.conflicts.values()] == ["rows-deleted"]


@either_way
def test_a_sheet_that_is_brought_back_has_the_rows_that_a_dropped_edit_deleted(base, swapped):
    without = edit(base, "s.delete()")
    updated, _ = merged(base, without, edit(base, "s.delete_rows(3)"), "trunk")
    sides = [base, edit(updated, put("B1", "later"))]
    result, _ = merged(without, *sides[:: -1 if swapped else 1], "draft")
    assert values(result, "Data!A2:A5") == values(base, "A2:A5")
