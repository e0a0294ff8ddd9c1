import sys
from datetime import date, datetime

import pandas as pd
import pytest

from redraft.core.errors import RedraftError
from tests.support.orders import order_table, orders, refused
from tests.support.sheets import column, edit, formulas, merged, read, values, workbook, written_by_xlsxwriter
from tests.support.workbook_faults import checked_export, opened


@pytest.mark.parametrize(
    ("text", "options", "found"),
    [
        ("east", {}, ["B2", "B4", "B5"]),
        ("east", {"match_case": True}, ["B5"]),
        ("pen", {"whole_cell": True}, ["C2"]),
        ("*", {}, ["C6"]),
        ("2026-03", {}, ["A6"]),
        ("30", {"whole_cell": True}, ["F4"]),
        ("@price", {"formulas": True}, ["F2", "F3", "F4", "F5", "F6"]),
    ],
)
def test_find(text, options, found):
    assert [cell.address for cell in workbook(order_table()).find(text, **options)] == found


def test_replaced_text_stays_text_and_a_header_renames_its_column():
    code = 'assert s.range("B:B").replace("East", "=\\\\1") == 2; assert workbook.replace("qty", "007") == 1'
    replaced = edit(order_table(), code)
    assert column(replaced, "B2:B5") == ["=\\1", "West", "=\\1", "east"]
    assert (formulas(replaced, "F2"), values(replaced, "F2")) == ([["=Orders[@007]*Orders[@price]"]], [[10]])
    assert opened(checked_export(replaced))["Data"]["B2"].data_type == "s"


def test_replacing_in_formulas_is_all_or_nothing():
    assert values(edit(order_table(), 's.replace("*", "+", formulas=True)'), "F2") == [[6.5]]
    book = workbook(edit(orders(), 's.range("G1").enter([["=1+2+3", "=1+2"]])'))
    with pytest.raises(RedraftError):
        book.replace("2", "", formulas=True)
    assert book.range("Data!G1").get_formula() == "=1+2+3"


def test_replacing_keeps_the_formats_within_a_cell():
    def build(book, sheet):
        sheet.write_rich_string("A1", "The sup", book.add_format({"bold": True}), "plier pays", " now")

    replaced = edit(read(written_by_xlsxwriter(build)), 's.replace("supplier", "a <buyer>")')
    runs = opened(checked_export(replaced), rich_text=True)["Data"]["A1"].value
    assert [(str(run), hasattr(run, "font") and run.font.b) for run in runs][:2] == [
        ("The a <buyer>", False),
        (" pays", True),
    ]


def test_duplicates_go_and_the_table_shrinks():
    unique = edit(order_table(), 'assert workbook.table("Orders").range().remove_duplicates(["region"]) == 2')
    assert values(unique, "C2:F5") == [["pen", 4, 2.5, 10], ["ink", 1, 10, 10], ["pen*", 2, 2.5, 5], [None] * 4]
    assert opened(checked_export(unique))["Data"].tables["Orders"].ref == "A1:F4"


def test_an_edit_follows_its_row_past_removed_duplicates():
    trunk = edit(orders(), 's.range("A1:E6").remove_duplicates("B", header=True)')
    result, arbiter = merged(orders(), trunk, edit(orders(), 's.range("D6").set_value(99)'))
    assert (values(result, "C4:D4"), arbiter.unresolved()) == ([["pen*", 99]], [])


def test_duplicates_among_hidden_rows_are_refused():
    assert "hidden" in refused(orders(), 's.set_rows_hidden(3); s.range("A2:E6").remove_duplicates([2])')


def test_a_data_frame_goes_out_and_comes_back():
    book = workbook(orders())
    frame = book.range("Data!A:E").to_dataframe()
    assert [dtype.kind for dtype in frame.dtypes.iloc[[0, 3, 4]]] == ["M", "i", "f"]
    assert book.range("Report!A1").set_dataframe(frame).get_values() == book.range("Data!A1:E6").get_values()


def test_gaps_become_blanks_and_a_named_index_is_written():
    frame = pd.DataFrame(
        {
            "day": pd.to_datetime(["2026-01-05", None]),
            "at": pd.to_datetime(["2026-01-05 09:30", "2026-01-06 00:00"]),
            "share": [float("nan"), 0.5],
            "count": pd.array([None, 2], "Int64"),
            "done": pd.array([True, None], "boolean"),
        },
        index=pd.PeriodIndex(["2026Q1", "2026Q2"], freq="Q", name="quarter"),
    )
    assert workbook(orders()).range("Report!A1").set_dataframe(frame).get_values() == [
        ["quarter", "day", "at", "share", "count", "done"],
        ["2026Q1", date(2026, 1, 5), datetime(2026, 1, 5, 9, 30), None, None, True],
        ["2026Q2", None, datetime(2026, 1, 6), 0.5, 2, None],
    ]


def test_without_pandas_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    assert "pip install pandas" in refused(orders(), 's.range("A1:E6").to_dataframe()')
