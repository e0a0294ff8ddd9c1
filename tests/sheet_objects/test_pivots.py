from datetime import date

import pytest

from redraft.units.sheet.unit import UNIT
from tests.support.orders import order_table, orders, refused
from tests.support.programs import convert_with_libreoffice
from tests.support.sheets import changes, edit, merged, parts, read, session_after, workbook, zipped
from tests.support.workbook_faults import checked_export, opened, roots

CACHE = r".*pivotCacheDefinition\d+\.xml"
REFRESH = "\nworkbook.pivot_tables()[0].refresh()"


def adding(arguments, source="Orders"):
    return f'workbook.sheet("Report").add_pivot_table("{source}", {arguments})'


def pivoted(arguments):
    return edit(order_table(), adding(arguments))


def cells(snapshot):
    checked_export(snapshot)
    return workbook(snapshot).sheet("Report").used_range().get_values()


def saved_by_excel(*replacements):
    """A pivot table of qty by item in a file that does not ask for a refresh."""
    package = parts(checked_export(pivoted('rows="item", values="qty"')))
    for old, new in ((b' refreshOnLoad="1"', b""), *replacements):
        package = {name: content.replace(old, new) for name, content in package.items()}
    return read(zipped(package))


def test_rows_have_subtotals_and_items_ignore_case():
    assert cells(pivoted('rows=["region", "item"], values="amount"')) == [
        ["region", "item", "Sum of amount"],
        ["East", "ink", 30],
        [None, "pen", 10],
        [None, "紙", 8],
        ["East Total", None, 48],
        ["West", "ink", 10],
        ["West Total", None, 10],
        ["(blank)", "pen*", 5],
        ["(blank) Total", None, 5],
        ["Grand Total", None, 63],
    ]


def test_columns_filters_and_dates():
    made = pivoted('rows="day", columns="item", values={"qty": "average"}, filters={"region": "east"}')
    assert cells(made) == [
        ["region", "East", None, None, None],
        [None] * 5,
        ["Average of qty", "item", None, None, None],
        ["day", "ink", "pen", "紙", "Grand Total"],
        [date(2026, 1, 5), None, 4, None, 4],
        [date(2026, 2, 9), 3, None, 8, 5.5],
        ["Grand Total", 3, 4, 8, 5],
    ]
    facts = {"name": "PivotTable1", "range": "A3:E7", "source": "Orders", "rows": ["day"], "columns": ["item"]}
    facts |= {"values": [["qty", "average"]], "filters": {"region": ["East"]}}
    assert workbook(read(checked_export(made))).pivot_tables()[0].describe() == facts


def test_libreoffice_works_out_the_same_numbers(tmp_path):
    made = pivoted('rows=["day", "region"], columns="item", values=[("qty", "max"), ("amount", "sum")]')
    (path := tmp_path / "pivot.xlsx").write_bytes(checked_export(made))
    again = opened(convert_with_libreoffice(path, ".xlsx", tmp_path).read_bytes())["Report"]
    numbers = [
        [[value for value in row if type(value) in (int, float)] for row in rows]
        for rows in (again.values, cells(made))
    ]
    assert "Total Result" in [cell.value for cell in again["A"]]
    assert numbers[0] == numbers[1]


@pytest.mark.parametrize("imported", [False, True])
def test_a_refresh_follows_new_changed_and_deleted_rows(imported):
    base = saved_by_excel() if imported else pivoted('rows="item", values="qty"')
    code = 's.append_rows([[None, "North", "cap", 5, 2]]); s.range("D2").set_value(40); s.delete_rows(5, 2)\n'
    assert cells(edit(base, code + 's.insert_columns("B")' + REFRESH)) == [
        ["item", "Sum of qty"],
        ["cap", 5],
        ["ink", 4],
        ["pen", 40],
        ["Grand Total", 49],
    ]


def test_a_compact_pivot_table_has_its_subtotals_on_top():
    package = parts(checked_export(pivoted('rows=["region", "item"], values="qty"')))
    name = "xl/pivotTables/pivotTable1.xml"
    package[name] = package[name].replace(b' compact="0" outline="0"', b"").replace(b'Col="2"', b'Col="1"')
    rows = workbook(edit(read(zipped(package)), REFRESH)).pivot_tables()[0].range().get_values()
    assert rows[1:6] == [["East", 15], ["ink", 3], ["pen", 4], ["紙", 8], ["West", 1]]


@pytest.mark.parametrize(
    ("code", "asks"),
    [
        ('s.range("H9").set_value(1); s.range("D2").set_style(bold=True)', None),
        ('s.range("D2").set_value(5)', "1"),
        ('s.append_rows([[None, "North"]])', "1"),
        ("s.delete_rows(6)", "1"),
        ("s.delete()", None),
    ],
)
def test_excel_is_asked_to_refresh_only_if_the_source_changed(code, asks):
    assert roots(checked_export(edit(saved_by_excel(), code)), CACHE)[0].get("refreshOnLoad") == asks


def test_what_only_excel_can_work_out_is_left_to_it_with_a_warning():
    base = saved_by_excel((b"<dataField ", b'<dataField showDataAs="percentOfTotal" '))
    session = session_after(base, 's.range("D2").set_value(5)' + REFRESH)
    assert ([notice.code for notice in session.warnings], cells(session.snapshot())) == (
        ["pivot-not-refreshed"],
        cells(base),
    )


@pytest.mark.parametrize("code", ["workbook.pivot_tables()[0].delete()", "workbook.sheet(2).delete()"])
def test_the_cache_goes_with_the_last_pivot_table(code):
    assert [name for name in parts(checked_export(edit(saved_by_excel(), code))) if "pivot" in name] == []


def test_a_new_pivot_table_is_one_change_with_its_cells():
    draft = pivoted('rows="day", values="qty", filters=["item"]')
    [change] = [change for change in changes(order_table(), draft) if change.kind != "columns-format"]
    assert "source Orders, rows (day), values (sum of qty)" in change.summary
    assert cells(UNIT.without(order_table(), draft, [change.id])) == [[None]]


def test_a_merge_keeps_both_sides_pivot_tables_and_warns_of_changed_data():
    trunk = edit(
        order_table(), 's.range("D2").set_value(9); s.add_pivot_table("Orders", "J1", rows="day", values="qty")'
    )
    session = session_after(order_table(), adding('rows="item", values="qty"'))
    result, arbiter = merged(order_table(), trunk, session.snapshot(), reads=session.reads())
    assert len(roots(checked_export(result), CACHE)) == 2
    assert [notice.code for notice in arbiter.warnings] == ["stale-read"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (adding('rows="size", values="qty"'), "day, region"),
        (adding('rows="item", columns="item", values="qty"'), "twice"),
        (adding('rows="item", values={"qty": "median"}'), "average"),
        (adding('rows="item", values="qty", filters={"region": "South"}'), "South"),
        (adding('rows="item", values="qty"', "Data!A1:G6"), "header"),
        ('s.add_pivot_table("Data!A1:E6", "E5", rows="item", values="qty")', "in use"),
        (adding('rows="item", values="qty"') + '.range().resize(1, 1).set_value("x")', "cannot be edited"),
        (
            adding('rows="day", values="qty"')
            + '\nworkbook.range("Report!A6").set_value("x"); s.append_rows([[1]])'
            + REFRESH,
            "A6 is in use",
        ),
    ],
)
def test_refusals_name_the_cause(code, words):
    assert words in refused(orders() if "Data!" in code else order_table(), code)
