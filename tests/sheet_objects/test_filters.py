from datetime import date

import pytest

from redraft.units.sheet.unit import UNIT
from tests.support.orders import order_table, orders, refused
from tests.support.sheets import changes, edit, merged, read, values, workbook
from tests.support.workbook_faults import checked_export, opened


def shown(snapshot):
    sheet = opened(checked_export(snapshot))["Data"]
    return [row for row in range(2, sheet.max_row + 1) if not sheet.row_dimensions[row].hidden]


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        (("region", "=", "EAST"), [2, 4, 5]),
        (("region", "<>", "East"), [3, 6]),
        (("region", "in", ["West", None]), [3, 6]),
        (("region", "not in", ["West"]), [2, 4, 5, 6]),
        (("region", "blank"), [6]),
        (("region", "not blank"), [2, 3, 4, 5]),
        (("item", "contains", "*"), [6]),
        (("item", "not contains", "n"), [5]),
        (("C", "begins with", "PE"), [2, 6]),
        (("item", "ends with", "n"), [2]),
        (("item", "=", "nothing"), []),
        ((4, ">=", 4), [2, 5]),
        (("qty", "between", 2, 3), [4, 6]),
        (("qty", "not between", 2, 4), [3, 5]),
        (("qty", "top", 2), [2, 5]),
        (("qty", "bottom percent", 40), [3, 6]),
        (("qty", "above average"), [2, 5]),
        (("price", "=", 2.5), [2, 6]),
        (("day", "=", date(2026, 2, 9)), [4, 5]),
        (("day", ">", date(2026, 1, 31)), [4, 5, 6]),
    ],
)
def test_criteria_hide_rows_and_mean_the_same_when_read_from_the_file(arguments, rows):
    filtered = edit(orders(), f'import datetime\nassert s.range("A1:E6").filter(*{arguments!r}) == {len(rows)}')
    assert shown(filtered) == rows
    assert shown(edit(read(checked_export(filtered)), 's.set_rows_hidden("2:6", False); s.reapply_filters()')) == rows


def test_criteria_add_up_and_totals_leave_out_hidden_rows():
    code = 't = workbook.table("Orders"); t.set_totals(); t.filter("qty", ">", 1); t.filter("item", "in", "ink", "pen")'
    filtered = edit(order_table(), code)
    assert (shown(filtered), values(filtered, "D7")) == ([2, 4, 7], [[7]])
    assert workbook(filtered).sheet(1).filters()[0]["criteria"] == {"item": "in pen, ink", "qty": "> 1"}
    assert values(edit(filtered, "s.clear_filters()"), "D7") == [[18]]


def test_a_sheets_filter_takes_in_appended_rows():
    code = 's.range("A1:E6").filter("qty", ">", 3); s.append_rows([[None, "a", "b", 1]]); s.reapply_filters()'
    filtered = edit(orders(), code)
    assert (shown(filtered), workbook(filtered).sheet(1).filters()[0]["range"]) == ([2, 5], "A1:E7")


def test_removing_a_filter_leaves_no_change():
    assert changes(orders(), edit(orders(), 's.range("A1:E6").filter(4, ">", 3); s.clear_filters(True)')) == []


def test_a_filter_is_one_change_with_the_rows_that_it_hides():
    draft = edit(orders(), 's.range("A1:E6").filter("qty", ">", 3)')
    [change] = changes(orders(), draft)
    assert change.summary == "Set the filter: A1:E6, criteria (D: > 3); it hides 3 rows"
    assert changes(orders(), UNIT.without(orders(), draft, [change.id])) == []


@pytest.mark.parametrize(("take", "rows"), [("trunk", [2, 5]), ("draft", [3, 6])])
def test_after_two_different_filters_the_rows_are_those_of_the_one_that_was_taken(take, rows):
    trunk, draft = (edit(orders(), f's.range("A1:E6").filter("qty", "{sign}", 3)') for sign in "><")
    assert shown(merged(orders(), trunk, draft, take)[0]) == rows


@pytest.mark.parametrize(
    ("arguments", "words"), [('"size", ">", 1', "day, region"), ('1, "like", 1', "contains"), ('1, "between", 1', "2")]
)
def test_refusals_name_the_choices(arguments, words):
    assert words in refused(orders(), f's.range("A1:E6").filter({arguments})')
