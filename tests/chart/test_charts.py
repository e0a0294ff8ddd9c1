import io
import zipfile

import pytest
import xlsxwriter

from redraft.ooxml import xml
from redraft.units.chart import draw_chart
from redraft.units.chart.data import Points
from redraft.units.chart.scales import CategoryScale, ValueScale
from redraft.units.chart.trends import trend_points
from tests.support.drawn import count, image_of

RED, BLUE = "#FF0000", "#0000FF"


def chart_part(type, subtype=None, columns=((1, 2, 3), (2, 4, 6)), series=None, **y_axis):
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        sheet, chart = (
            book.add_worksheet("Data"),
            book.add_chart({"type": type, **({"subtype": subtype} if subtype else {})}),
        )
        for index, (values, color) in enumerate(zip(columns, (RED, BLUE), strict=False)):
            sheet.write_column(0, index, values)
            cells = ["Data", 0, index, len(values) - 1, index]
            paint = {"fill": {"color": color}, "line": {"color": color}}
            chart.add_series({"values": cells, "categories": cells, **paint, **(series or {})})
        chart.set_legend({"none": True})
        chart.set_y_axis(y_axis)
        sheet.insert_chart("D1", chart)
    return xml.parse(zipfile.ZipFile(buffer).read("xl/charts/chart1.xml"))


def painted(*args, **options):
    image = image_of(draw_chart(chart_part(*args, **options), None, 900, 540))
    return count(image, RED), count(image, BLUE)


@pytest.mark.parametrize(
    ("type", "subtype"),
    [("column", None), ("bar", None), ("column", "stacked"), ("bar", "percent_stacked"), ("area", "stacked")],
)
def test_twice_the_value_covers_twice_the_area(type, subtype):
    red, blue = painted(type, subtype)
    assert blue / red == pytest.approx(2, rel=0.06)


@pytest.mark.parametrize(
    ("type", "subtype"), [("line", None), ("scatter", "smooth"), ("radar", None), ("doughnut", None)]
)
def test_every_series_shows(type, subtype):
    assert min(painted(type, subtype, columns=((1, 5, 3), (2, 4, 9)))) > 100


def test_a_log_axis_plots_powers_evenly():
    red, blue = painted("column", columns=((10,), (1000,)), log_base=10)
    assert blue / red == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize("type", ["column", "line", "area", "pie", "radar", "scatter"])
@pytest.mark.parametrize("values", [(0, 0), (None, None), ("a", "b"), (-5, -5), (1e-12, 1e12)])
def test_odd_data_still_gives_a_picture(type, values):
    assert image_of(draw_chart(chart_part(type, columns=(values,)), None, 90, 60)).size == (120, 80)


@pytest.mark.parametrize(
    ("values", "ticks"),
    [((3, 47), (0, 5, 50)), ((3, 49), (0, 10, 60)), ((-14, 20), (-20, 5, 25)), ((96, 100), (94, 1, 101))],
)
def test_an_axis_picks_round_ends(values, ticks):
    first, second, *_, last = ValueScale(None, values, "General", 10).ticks()
    assert (first, second - first, last) == ticks


def test_a_date_axis_leaves_room_for_missing_months():
    scale = CategoryScale(None, Points(["", "", ""], [46023, 46054, 46143], "mmm"), 3, True, True, False)
    assert (scale.slots, [scale.label(tick) for tick in scale.ticks()]) == (
        [0, 1, 4],
        ["Jan", "Feb", "Mar", "Apr", "May"],
    )


@pytest.mark.parametrize(
    ("kind", "curve"), [("linear", lambda x: 3 * x - 1), ("poly", lambda x: x * x - x), ("exp", lambda x: 2**x)]
)
def test_a_trend_finds_its_curve(kind, curve):
    trend = xml.parse(f'<trendline><trendlineType val="{kind}"/><forward val="2"/></trendline>')
    assert trend_points(trend, [(x, curve(x)) for x in range(1, 6)])[-1] == pytest.approx((7, curve(7)))


def test_what_is_not_drawn_is_named():
    surface = xml.parse(xml.serialize(chart_part("area")).replace(b"areaChart", b"surfaceChart"))
    deep = xml.parse(xml.serialize(chart_part("column")).replace(b"barChart", b"bar3DChart"))
    assert [draw_chart(each, None, 300, 200).undrawn for each in (surface, deep)] == [
        ["A surface chart"],
        ["In a chart: depth"],
    ]


def test_error_bars_are_as_long_as_they_say():
    def length(value):
        bars = {"type": "fixed", "value": value, "end_style": 0, "line": {"color": "#00FF00", "width": 3}}
        part = chart_part("column", columns=[(4, 5, 6)], series={"y_error_bars": bars}, min=0, max=10)
        return count(image_of(draw_chart(part, None, 900, 540)), "#00FF00")

    assert length(2) / length(1) == pytest.approx(2, rel=0.05)


def test_a_pattern_shows_both_its_colours():
    pattern = {"pattern": "dark_horizontal", "fg_color": RED, "bg_color": BLUE}
    red, blue = painted("column", series={"pattern": pattern})
    assert blue / red == pytest.approx(1, rel=0.1)


def test_a_series_whose_second_axis_was_deleted_is_measured_on_the_first():
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        sheet, chart = book.add_worksheet("Data"), book.add_chart({"type": "column"})
        sheet.write_column(0, 0, [8, None, None, 2])
        chart.add_series({"values": "=Data!A1:A2", "fill": {"color": RED}})
        chart.add_series({"values": "=Data!A3:A4", "fill": {"color": BLUE}, "y2_axis": True})
        chart.set_y2_axis({"visible": False})
        chart.set_legend({"none": True})
        sheet.insert_chart("D1", chart)
    image = image_of(draw_chart(xml.parse(zipfile.ZipFile(buffer).read("xl/charts/chart1.xml")), None, 900, 540))
    assert count(image, RED) / count(image, BLUE) == pytest.approx(4, rel=0.06)
