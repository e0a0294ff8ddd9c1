import pytest

from redraft.units.sheet.unit import UNIT
from tests.support.orders import order_table, orders, refused
from tests.support.sheets import changes, column, edit, formulas, merged, read, values, workbook, written_by_xlsxwriter
from tests.support.workbook_faults import checked_export, opened, roots

T = 't = workbook.table("Orders")\n'
R = 'r = workbook.sheet("Report")\n'


def table(snapshot, name="Orders"):
    checked_export(snapshot)
    return workbook(snapshot).table(name).describe()


def test_a_table_comes_back_from_its_file():
    made = edit(order_table(), T + 't.set_totals({"qty": "sum", "price": "=MAX([price])"}); t.set_style("light 9")')
    assert table(read(checked_export(made))) == table(made)
    assert table(made)["totals"] == {"day": "Total", "qty": "sum", "price": "=MAX(Orders[price])"}
    assert values(made, "A7:F7") == [["Total", None, None, 18, 10, None]]
    assert opened(checked_export(made))["Data"].tables["Orders"].tableStyleInfo.name == "TableStyleLight9"


def test_headers_become_text_and_differ():
    made = edit(
        orders(), 's.range("H1").set_values([["a", "A", None, 2027, "x\\ny"]]); s.range("H1:L1").add_table("T")'
    )
    assert table(made, "T")["columns"] == values(made, "H1:L1")[0] == ["a", "A2", "Column1", "2027", "x\ny"]
    assert table(made, "T")["range"] == "H1:L2"


def test_a_header_renames_its_column_everywhere():
    base = edit(
        order_table(),
        T + R + 't.set_totals(); r.range("A1").set_formula("=SUM(Orders[qty])")\n'
        'workbook.define_name("Q", "=Orders[qty]"); r.add_pivot_table("Orders", "C1", rows="item", values="qty")',
    )
    renamed = edit(base, 's.range("D1").set_value("units [#]"); workbook.pivot_tables()[0].refresh()')
    assert workbook(renamed).range("Report!A1").get_formula() == "=SUM(Orders[units '['#']])"
    assert workbook(renamed).names()["Q"] == "=Orders[units '['#']]"
    assert workbook(renamed).pivot_tables()[0].describe()["values"] == [["units [#]", "sum"]]
    assert values(renamed, "D7:F7") == values(base, "D7:F7")
    assert table(renamed)["totals"]["units [#]"] == "sum"


def test_a_reference_without_the_tables_name_follows_too():
    def build(book, sheet):
        columns = [{"header": "a"}, {"header": "b", "total_function": "sum"}]
        sheet.add_table("A1:B4", {"name": "T", "columns": columns, "data": [[1, 2], [3, 4]], "total_row": True})

    renamed = edit(read(written_by_xlsxwriter(build)), 's.range("B1").set_value("c")')
    assert (formulas(renamed, "B4"), values(renamed, "B4")) == ([["=SUBTOTAL(109,[c])"]], [[6]])


@pytest.mark.parametrize(
    "append",
    [
        's.append_rows([[None, "North", "cap", 5, 2]])',
        's.range("B7").set_values([["North", "cap", 5, 2]])',
        't.append_rows([{"region": "North", "qty": 5, "price": 2}])',
        't.set_totals(); t.append_rows([[None, "North", "cap", 5, 2]]); t.remove_totals()',
        's.range("A7").set_value("Total"); t.append_rows([[None, "North", "cap", 5, 2]])',
    ],
)
def test_a_new_row_joins_the_table_and_all_that_reads_it(append):
    readers = (
        'r.range("A1").set_formula("=SUM(Data!F2:F6)"); r.range("A2").set_formula("=SUM(Data!F2:F5)")\n'
        'r.add_chart("line", "Data!F1:F6"); t.column("qty").add_data_bars(); t.column("item").set_dropdown(["pen"])\n'
    )
    grown = edit(order_table(), T + R + readers + append)
    data, report = workbook(grown).sheets()
    assert (table(grown)["range"], values(grown, "F7")) == ("A1:F7", [[10]])
    assert report.range("A1:A2").get_values() == [[73], [58]]
    assert report.chart(1).series()[0]["values"] == "Data!$F$2:$F$7"
    assert [data.conditional_formats()[0]["range"], data.validations()[0]["range"]] == ["D2:D7", "C2:C7"]


def test_appending_in_a_loop_keeps_shares_and_running_totals_right():
    code = 't.add_column("share", "=D2/SUM($D$2:$D$6)"); t.add_column("so far", "=SUM($D$2:D2)")\n'
    grown = edit(order_table(), T + code + "for _ in range(3): t.append_rows([{'qty': 2}])")
    assert sum(column(grown, "G2:G9")) == pytest.approx(1)
    assert column(grown, "H2:H9") == [4, 5, 8, 16, 18, 20, 22, 24]


def test_somebodys_own_total_stays_outside():
    code = 's.range("A7").set_value("Total"); s.range("D7").set_formula("=SUM(Orders[qty])")'
    assert table(totalled := edit(order_table(), code))["range"] == "A1:F6"
    assert values(totalled, "D7") == [[18]]


def test_an_inserted_row_gets_the_columns_formula_even_as_the_first():
    base = edit(order_table(), T + 't.add_column("twice", "=D2*2")')
    grown = edit(base, "s.insert_rows(2); s.delete_rows(3)")
    assert formulas(grown, "F2:G2") == [["=Orders[@qty]*Orders[@price]", "=D2*2"]]
    assert table(read(checked_export(grown)))["formulas"]["twice"] == "=D2*2"


def test_a_header_written_beside_the_table_adds_a_column():
    assert table(edit(order_table(), 's.range("G1").set_value("note")'))["columns"][-2:] == ["amount", "note"]


def test_resizing_takes_columns_in_and_leaves_their_cells():
    resized = edit(order_table(), T + 't.filter("qty", ">", 0); t.resize("B1:G4")')
    assert table(resized)["columns"] == ["region", "item", "qty", "price", "amount", "Column1"]
    assert (table(resized)["filter"], values(resized, "A1")) == ({"qty": "> 0"}, [["day"]])


def test_a_table_that_becomes_a_range_leaves_addresses():
    base = edit(order_table(), R + 'r.range("A1").set_formula("=SUM(Orders[amount])+ROWS(Orders)")')
    plain = edit(base, T + "t.delete()")
    assert formulas(plain, "F3") == [["=$D3*$E3"]]
    assert workbook(plain).range("Report!A1").get_formula() == "=SUM(Data!$F$2:$F$6)+ROWS(Data!$A$2:$F$6)"
    assert opened(checked_export(plain), data_only=True)["Report"]["A1"].value == 68


@pytest.mark.parametrize("code", ['s.delete_columns("D")', "s.delete()", T + "t.delete(keep_cells=False)"])
@pytest.mark.parametrize("imported", [False, True])
def test_a_reference_to_what_is_gone_is_exported_as_an_error(code, imported):
    base = edit(order_table(), R + 'r.range("A1").set_formula("=SUM(Orders[qty])")')
    broken = edit(read(checked_export(base)) if imported else base, code)
    assert opened(checked_export(broken))["Report"]["A1"].value == "=SUM(#REF!)"


def test_renaming_reaches_formulas_and_pivot_tables():
    base = edit(order_table(), R + 'r.add_pivot_table("Orders", rows="item", values="qty")')
    renamed = edit(base, T + 't.rename("Sold")')
    assert formulas(renamed, "F2") == [["=Sold[@qty]*Sold[@price]"]]
    assert roots(checked_export(renamed), r".*Definition\d+.xml")[0].find(".//{*}worksheetSource").get("name") == "Sold"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('s.range("E1:H3").add_table()', "overlaps A1:F6"),
        ('s.range("H1:I3").add_table("orders")', "already"),
        ('s.range("H1:I3").add_table("A1")', "does not allow"),
        ('s.range("H1:I3").add_table(style="Medium99")', "Medium1 to Medium28"),
        ('s.range("B1").set_formula("=1")', "header"),
        ('s.range("H1").set_formula("=SUM(Orders[qtty])")', "no such column"),
        ('s.range("H1").set_formula("=SUM(Order[qty])")', "The tables are Orders"),
        ('t.resize("A2:F9")', "row 1"),
        ('t.set_totals({"qty": "median"})', "sum, average"),
        ("t.append_rows([[1] * 7])", "7 values"),
        ('t.add_column("QTY")', "already"),
        ("s.protect(); t.append_rows([[1]])", "protected"),
        ("t.delete(); t.name", "deleted"),
    ],
)
def test_refusals_name_the_cause(code, words):
    assert words in refused(order_table(), T + code)


def test_both_sides_append_and_the_chart_takes_in_all():
    base = edit(order_table(), 's.add_chart("line", "F1:F6"); s.range("H1").set_formula("=SUM(F2:F6)")')
    trunk = edit(base, T + 't.append_rows([{"qty": 1, "price": 1}])')
    draft = edit(base, T + 't.append_rows([{"qty": 2, "price": 2}, {"qty": 3, "price": 3}])')
    result, arbiter = merged(base, trunk, draft)
    assert not arbiter.unresolved()
    assert (table(result)["range"], column(result, "F7:F9"), values(result, "H1")) == ("A1:F9", [1, 4, 9], [[77]])
    assert workbook(result).sheet(1).chart(1).series()[0]["values"] == "Data!$F$2:$F$9"


@pytest.mark.parametrize("order", [1, -1])
def test_a_new_formula_learns_the_other_sides_names(order):
    renamed = edit(order_table(), T + 's.range("D1").set_value("units"); t.rename("Sold")')
    summed = edit(order_table(), 's.range("H1").set_formula("=SUM(Orders[qty])")')
    result, arbiter = merged(order_table(), *(renamed, summed)[::order])
    assert (formulas(result, "H1"), values(result, "H1"), arbiter.unresolved()) == ([["=SUM(Sold[units])"]], [[18]], [])


@pytest.mark.parametrize("order", [1, -1])
def test_a_new_calculated_column_fills_the_other_sides_rows(order):
    wider = edit(order_table(), T + 't.add_column("twice", "=[@qty]*2")')
    longer = edit(order_table(), T + 't.append_rows([{"qty": 7, "price": 1}])')
    result, arbiter = merged(order_table(), *(wider, longer)[::order])
    assert (table(result)["range"], values(result, "F7:G7"), arbiter.unresolved()) == ("A1:G7", [[7, 14]], [])


def test_skipping_any_change_of_a_rename_leaves_a_sound_table():
    draft = edit(order_table(), 's.range("D1").set_value("units")')
    listed = changes(order_table(), draft)
    assert any(change.summary.startswith("Changed the table Orders: columns (qty) → (units)") for change in listed)
    for change in listed:
        kept = UNIT.without(order_table(), draft, [change.id])
        assert (table(kept)["columns"], column(kept, "F2:F3")) == (values(kept, "A1:F1")[0], [10, 10])
