import re

import pytest

from redraft.core.pages import Pages
from redraft.units.protocol import Context, Destination, Scope
from redraft.units.sheet.unit import UNIT
from tests.support.orders import order_table, orders, refused
from tests.support.pictures import small_png
from tests.support.sheets import changes, edit, merged, parts, read, workbook, written_by_xlsxwriter, zipped
from tests.support.workbook_faults import checked_export, opened, roots

CHARTS = r"xl/charts/chart\d+\.xml"


def cached(data, tag="val"):
    return [
        [point.text for point in each.iter("{*}v")] for root in roots(data, CHARTS) for each in root.iter(f"{{*}}{tag}")
    ]


def series(snapshot):
    found = workbook(snapshot).sheet(1).chart(1).series()
    return [
        tuple(re.sub(r"Data!|\$", "", each.get(key, "")) for key in ("name", "categories", "values")) for each in found
    ]


@pytest.fixture(scope="module")
def imported():
    """Two charts that Redraft did not write: of A1:A3 and of B1:B3, which are formulas."""

    def build(book, sheet):
        for row in range(3):
            sheet.write(row, 0, row + 1)
            sheet.write_formula(row, 1, f"=C{row + 1}+7", None, 7)
        for letter in "AB":
            chart = book.add_chart({"type": "line"})
            chart.add_series({"values": f"=Data!${letter}$1:${letter}$3", "line": {"color": "#123456"}})
            sheet.insert_chart("E1", chart)

    return written_by_xlsxwriter(build)


@pytest.mark.parametrize("kind", ["column", "bar", "line", "area", "pie", "doughnut", "scatter"])
def test_each_kind_is_exported_with_its_values_and_drawn(kind):
    made = edit(orders(), f's.add_chart("{kind}", "C1:D6", title="A & <B>")')
    data = checked_export(made)
    assert len(opened(data)["Data"]._charts) == 1
    assert cached(data, "yVal" if kind == "scatter" else "val") == [["4", "1", "3", "8", "2"]]
    facts = workbook(read(data)).sheet(1).chart("a & <b>").describe()
    assert (facts["kind"], facts["cell"], facts["width"]) == (kind, "G1", 480)
    assert UNIT.draw(made, Scope(pages=[1]))[0].width > UNIT.draw(orders(), Scope(pages=[1]))[0].width + 400


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        ('"line", "A1:E6"', [("qty", "A2:A6", "D2:D6"), ("price", "A2:A6", "E2:E6")]),
        ('"line", "D2:E6"', [("", "", "D2:D6"), ("", "", "E2:E6")]),
        ('"line", "C:C,E:E"', [("price", "C2:C6", "E2:E6")]),
        ('"scatter", "D1:E6"', [("price", "D2:D6", "E2:E6")]),
        ('"bar", "B1:E3", series_in="rows"', [("East", "D1:E1", "D2:E2"), ("West", "D1:E1", "D3:E3")]),
        ('"pie", "Orders[amount]", categories="Orders[item]"', [("amount", "C2:C6", "F2:F6")]),
        ('"pie", "Orders[item],Orders[qty]"', [("qty", "C2:C6", "D2:D6")]),
        ('"line", "H1:I3"', [("sales", "H2:H3", "I2:I3")]),
        ('"line", "H5:J7"', [("2026", "H6:H7", "I6:I7"), ("2027", "H6:H7", "J6:J7")]),
    ],
)
def test_cells_are_read_as_a_person_would(arguments, wanted):
    code = 's.range("H1").set_values([["year", "sales"], [2026, 5], [2027, 6]])\n'
    code += 's.range("H5").set_values([["team", 2026, 2027], ["a", 1, 2], ["b", 3, 4]])\n'
    assert series(edit(order_table(), f"{code}s.add_chart({arguments})")) == wanted


def test_a_table_is_plotted_without_its_totals_even_if_its_sheet_has_its_name():
    made = edit(
        order_table(), 'workbook.table("Orders").set_totals(); s.rename("Orders"); s.add_chart("line", "Orders")'
    )
    assert series(made)[0][2] == "Orders!D2:D6"


def test_a_combined_chart_has_a_second_axis():
    data = checked_export(edit(orders(), 's.add_chart("column", "C1:E6", secondary=["price"], colors=["red"])'))
    first, second = workbook(read(data)).sheet(1).chart(1).series()
    assert (first["color"], second["kind"], second["secondary"]) == ("#FF0000", "line", True)


def test_a_file_without_a_theme_gets_one_for_its_chart():
    made = edit(UNIT.create(Pages()), 's.range("A1:A2").set_value(1); s.add_chart("line", "A1:A2")')
    assert "xl/theme/theme1.xml" in parts(checked_export(made))


@pytest.mark.parametrize(
    ("code", "first", "second"),
    [
        ('s.range("D9").set_value(1); s.range("A1:B3").set_style(bold=True)', None, None),
        ('s.range("A2").set_value(9)', ["1", "9", "3"], None),
        ('s.range("C3").set_value(1)', None, ["7", "7", "8"]),
        ("s.delete_rows(3)", ["1", "2"], ["7", "7"]),
        ("s.set_rows_hidden(1)", ["2", "3"], ["7", "7"]),
    ],
)
def test_only_the_charts_whose_data_changed_are_written_again(imported, code, first, second):
    base = read(imported)
    before, data = parts(checked_export(base)), checked_export(edit(base, code))
    for number, wanted in enumerate((first, second), 1):
        name = f"xl/charts/chart{number}.xml"
        assert parts(data)[name] == before[name] if wanted is None else cached(data)[number - 1] == wanted
    assert before["xl/charts/chart1.xml"] == parts(imported)["xl/charts/chart1.xml"]


def test_an_imported_chart_is_edited_and_keeps_its_look(imported):
    code = 'c = s.chart(1); c.set_title("New"); c.add_series("B1:B3", "b"); c.move_to("H9"); c.resize(200, 100)\n'
    data = checked_export(edit(read(imported), code + "s.chart(2).delete()"))
    facts = workbook(read(data)).sheet(1).chart(1).describe()
    assert [facts[key] for key in ("title", "cell", "width", "height")] == ["New", "H9", 200, 100]
    assert (cached(data), facts["series"][0]["color"]) == ([["1", "2", "3"], ["7", "7", "7"]], "#123456")


def test_charts_that_are_not_placed_do_not_overlap():
    first, second = (
        workbook(edit(orders(), 's.add_chart("line", "D1:D6"); s.add_chart("bar", "D1:D6")')).sheet(1).charts()
    )
    assert int(second.describe()["cell"][1:]) > int(first.describe()["range"].rpartition(":")[2][1:])


def test_one_side_moves_and_retitles_while_the_other_changes_the_data():
    base = edit(orders(), 's.add_chart("line", "C1:D6")')
    trunk = edit(base, 's.insert_rows(3); s.range("D3").set_value(50)')
    draft = edit(base, 's.chart(1).set_title("Units"); s.chart(1).move_to("B10")')
    assert {change.summary for change in changes(base, draft)} == {
        "Changed the chart “qty”: title “qty” → “Units”",
        "Changed the chart Chart 1: cell G1 → B10",
    }
    result, arbiter = merged(base, trunk, draft)
    facts = workbook(result).sheet(1).chart(1).describe()
    assert (facts["title"], facts["cell"], arbiter.unresolved()) == ("Units", "B11", [])
    assert cached(checked_export(result))[0][:3] == ["4", "50", "1"]


def test_a_picture_is_stored_once_and_keeps_its_proportions():
    session = UNIT.open(orders(), Context(attachments={"logo.png": small_png()}))
    sheet = session.facade.sheet(1)
    natural = sheet.add_image("logo.png", "G1", alt_text="Our logo").describe()
    fitted = sheet.add_image(small_png(), "G9:H30").describe()
    assert fitted["width"] / fitted["height"] == pytest.approx(natural["width"] / natural["height"], 0.01)
    data = checked_export(session.snapshot())
    assert [name for name in parts(data) if "media" in name] == ["xl/media/image1.png"]
    assert workbook(read(data)).sheet(1).images()[0].describe() == natural
    assert b"media" not in checked_export(edit(read(data), "for image in s.images(): image.delete()"))


def test_a_strict_file_stays_strict():
    def strict(content):
        pattern = rb"http://schemas.openxmlformats.org/(spreadsheetml|drawingml|officeDocument)/2006/"
        return re.sub(pattern, rb"http://purl.oclc.org/ooxml/\1/", content)

    base = read(zipped({name: strict(content) for name, content in parts(checked_export(orders())).items()}))
    code = 's.add_chart("line", "D1:D6"); s.range("A1:E6").add_table(totals=True); s.range("D2").set_note("n")\n'
    code += 's.range("D2:D6").add_data_bars(); s.range("B2").set_link("https://example.com")\n'
    code += 's.range("E2").add_conditional_format(">", 1)\n'
    code += 'workbook.sheet(2).add_pivot_table("Table1", rows="item", values="qty")'
    written = parts(UNIT.write(edit(base, code), Destination(suffix=".xlsx"))[0])
    assert [name for name, content in written.items() if strict(content) != content] == []
    assert workbook(read(zipped(written))).sheet(1).chart(1).series()[0]["name"] == "qty"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('s.add_chart("radar", "C1:D6")', "column, bar"),
        ('s.add_chart("line", "B1:C6")', "no numbers"),
        ('s.add_chart("pie", "C1:E6")', "one series"),
        ('s.add_chart("line", "C1:C6,D1:D5")', "differ in length"),
        ('s.add_chart("column", "C1:E6", lines=["cost"])', "qty, price"),
        ('s.add_chart("line", "C1:D6", width=0)', "points"),
        ('s.add_chart("line", "C1:D6").remove_series(1)', "at least one"),
        ('s.chart("Sales")', "none at all"),
        ('s.add_image("logo.png")', "--attach"),
    ],
)
def test_refusals_name_the_cause(code, words):
    assert words in refused(orders(), code)
