import io

import pytest
from PIL import Image, ImageChops

from redraft.units.protocol import Scope
from tests.support.drawn import SHEET, built, cell_image, count, edited, image_of, ink, of_rows, tile, tile_image
from tests.support.pictures import small_png

YELLOW, RED = "#FFEE00", "#FF0000"


def with_rules(*rules, values=(1, 5, 9, 5)):
    def build(book, sheet):
        sheet.write_column("A1", values)
        sheet.write("C1", 4)
        for rule in rules:
            sheet.conditional_format(
                "A1:A4", {**rule, "format": book.add_format({"bg_color": rule["format"]})} if "format" in rule else rule
            )

    return built(build)


def counts(snapshot, color):
    image = tile_image(snapshot)
    return [count(cell_image(image, row, 1), color) for row in range(1, 5)]


def filled(snapshot, color=YELLOW):
    return [row for row, many in enumerate(counts(snapshot, color), 1) if many > 500]


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ({"type": "cell", "criteria": ">", "value": 5}, [3]),
        ({"type": "cell", "criteria": "<", "value": "$C$1"}, [1]),
        ({"type": "cell", "criteria": "not between", "minimum": 2, "maximum": 5}, [1, 3]),
        ({"type": "formula", "criteria": "=A1<A2"}, [1, 2]),
        ({"type": "duplicate"}, [2, 4]),
        ({"type": "bottom", "value": 1}, [1]),
        ({"type": "average", "criteria": "equal or above"}, [2, 3, 4]),
        ({"type": "text", "criteria": "not containing", "value": "5"}, [1, 3]),
        ({"type": "blanks"}, []),
    ],
)
def test_a_rule_marks_the_cells_that_it_holds_for(rule, rows):
    assert filled(with_rules({**rule, "format": YELLOW})) == rows


def test_the_first_rule_wins():
    above = [
        {"type": "cell", "criteria": ">", "value": value, "format": fill} for value, fill in ((5, RED), (1, YELLOW))
    ]
    assert (filled(with_rules(*above), RED), filled(with_rules(*above))) == ([3], [2, 4])


def test_a_rule_follows_edits():
    def edit(sheet):
        sheet.range("C1").set_value(6)
        sheet.delete_rows(2, 1)

    assert filled(edited(with_rules({"type": "formula", "criteria": "=A1<$C$1", "format": YELLOW}), edit)) == [1, 3]


def test_a_colour_scale_blends():
    snapshot = with_rules({"type": "2_color_scale", "min_color": "#FF0000", "max_color": "#0000FF"})
    assert [filled(snapshot, color) for color in ("#FF0000", "#800080", "#0000FF")] == [[1], [2, 4], [3]]


def test_data_bars_are_in_proportion():
    bar = {"type": "data_bar", "bar_color": RED, "bar_solid": True, "bar_only": True, "bar_no_border": True}
    quarter, half, whole, _ = counts(with_rules(bar, values=(2, 4, 8, 8)), RED)
    assert (quarter / whole, half / whole) == pytest.approx((0.25, 0.5), abs=0.03)


def test_icons_go_from_red_to_green():
    snapshot = with_rules({"type": "icon_set", "icon_style": "3_traffic_lights"})
    assert [[many > 50 for many in counts(snapshot, color)] for color in ("#D65532", "#4F9C74")] == [
        [True, False, False, False],
        [False, False, True, False],
    ]


def test_a_table_has_a_header_and_stripes():
    snapshot = built(lambda book, sheet: sheet.add_table("A1:B4", {"style": "Table Style Medium 2"}))
    assert (filled(snapshot, "#4F81BD"), filled(snapshot, "#DCE6F2")) == ([1], [2, 4])


def test_a_sparkline_stays_in_its_cell():
    def build(book, sheet):
        sheet.write_row("B2", [1, 3, 2])
        sheet.add_sparkline("A2", {"range": "B2:D2", "type": "column", "series_color": RED})

    assert [many > 50 for many in counts(built(build), RED)] == [False, True, False, False]


def test_a_picture_moves_with_its_row():
    snapshot = built(
        lambda book, sheet: sheet.insert_image("A2", "dot.png", {"image_data": io.BytesIO(small_png(64, 20))})
    )
    assert filled(snapshot, "#008080") == [2]
    assert filled(edited(snapshot, lambda sheet: sheet.insert_rows(1, 1)), "#008080") == [3]


def test_a_text_box_shows_its_fill_and_words():
    snapshot = built(
        lambda book, sheet: sheet.insert_textbox("A1", "Hello", {"fill": {"color": YELLOW}, "line": {"none": True}})
    )
    assert filled(snapshot) == [1, 2, 3, 4]
    assert ink(tile_image(snapshot))
    assert not tile(snapshot)["undrawn"]


@pytest.mark.parametrize("source", ["=Data!$A$1:$A$2", "=Data!Shares"])
def test_a_chart_sheet_follows_its_cells(source):
    def build(book, sheet):
        sheet.write_column("A1", [1, 3])
        book.define_name("Shares", "=Data!$A$1:$A$2")
        chart = book.add_chart({"type": "pie"})
        chart.add_series({"values": source, "points": [{"fill": {"color": each}} for each in (RED, YELLOW)]})
        book.add_chartsheet("Chart").set_chart(chart)

    def red_share(snapshot):
        image = image_of(SHEET.draw(snapshot, Scope(pages=[2]))[0])
        return count(image, RED) / (count(image, RED) + count(image, YELLOW))

    before = built(build)
    after = edited(before, lambda sheet: sheet.range("A1").set_value(9))
    assert (red_share(before), red_share(after)) == pytest.approx((0.25, 0.75), abs=0.01)


def test_a_button_is_drawn_over_its_cells():
    snapshot = built(lambda book, sheet: sheet.insert_button("A2", {"caption": "Go", "width": 64, "height": 20}))
    assert filled(snapshot, "#E9E9E9") == [2]


def test_a_scale_over_a_long_column_follows_edits_far_away():
    def build(book, sheet):
        sheet.write_column("A1", [0, 5, 10] * 1000)
        sheet.conditional_format("A1:A3000", {"type": "2_color_scale", "min_color": RED, "max_color": "#0000FF"})

    before = built(build)
    after = edited(before, lambda sheet: sheet.range("A2999").set_formula("=A3*2"))
    assert (filled(before, "#800080"), filled(after, "#800080")) == ([2], [3])


def test_a_right_to_left_sheet_is_mirrored_but_its_text_is_not():
    def page(is_mirrored):
        def build(book, sheet):
            sheet.write("A1", "Fb", book.add_format({"bg_color": "#FFFF00", "align": "center"}))
            sheet.right_to_left() if is_mirrored else None

        image = image_of(SHEET.draw(built(build), Scope())[0])
        cell = ImageChops.difference(image, Image.new("RGB", image.size, "#FFFF00")).convert("L")
        box = cell.point(lambda level: 255 * (level == 0)).getbbox()
        return box[0] / image.width, image.crop(box).crop(ink(image.crop(box)))

    (left, letters), (mirrored_left, mirrored_letters) = page(False), page(True)
    assert left < 0.2 and mirrored_left > 0.6
    top_left = (0, 0, 4, 3)
    assert ink(mirrored_letters.crop(top_left)) == ink(letters.crop(top_left)) is not None


def test_a_page_grows_to_show_a_chart_and_names_one_that_is_too_far():
    def page(at):
        return SHEET.draw(edited(of_rows([[1], [2]]), lambda sheet: sheet.add_chart("line", "A1:A2", at)), Scope())[0]

    assert page("X1").undrawn == []
    assert page("BA1").undrawn[-1].startswith("Chart “Chart 1” at BA1:")
