import datetime

import pytest
from PIL import Image, ImageChops

from redraft.core.errors import RedraftError
from redraft.units.protocol import Scope
from tests.support.drawn import SHEET, built, cell_image, count, edited, ink, of_rows, tile, tile_image

LONG = "A sentence that is far too long for one cell"


def one_cell(value, at="B2", **format):
    return tile_image(built(lambda book, sheet: sheet.write(at, value, book.add_format(format))))


def outline(snapshot):
    return SHEET.view(snapshot, {})["sheets"][0]


def test_a_fill_covers_its_cell_and_no_other():
    image = one_cell("", bg_color="#FFEE00")
    assert count(cell_image(image, 2, 2), "#FFEE00") == 63 * 19
    assert count(image, "#FFEE00") == 65 * 21


def test_borders_are_whole_pixels():
    assert count(one_cell("", bottom=2, bottom_color="#FF0000"), "#FF0000") == 2 * 65


@pytest.mark.parametrize(
    ("value", "format", "side"), [("a", {}, 0), (1, {}, 2), (True, {}, 1), (1, {"align": "left"}, 0)]
)
def test_alignment(value, format, side):
    left, _, right, _ = ink(cell_image(one_cell(value, **format), 2, 2))
    assert (left + right) // 2 // 21 == side


def test_text_spills_until_it_meets_a_value():
    image = tile_image(of_rows([[LONG], [LONG, None, " "]]))
    assert [[bool(ink(cell_image(image, row, column))) for column in (2, 3)] for row in (1, 2)] == [
        [True, True],
        [True, False],
    ]


def test_a_wide_number_becomes_hashes():
    wide, wider = (one_cell(value, num_format="0.00") for value in (123456789, 987654321000))
    assert wide == wider != one_cell(1234, num_format="0.00")


def test_a_general_number_gives_up_decimals():
    assert one_cell(1234.56789) == one_cell(1234.568)


def test_turned_text_stands_upright():
    left, top, right, bottom = ink(one_cell("Quarter", rotation=90))
    assert bottom - top > 2 * (right - left)


def test_rich_text_keeps_each_colour():
    def build(book, sheet):
        red, blue = (book.add_format({"color": color, "size": 30}) for color in ("#FF0000", "#0000FF"))
        sheet.write_rich_string("A1", red, "II", blue, "預算")

    image = tile_image(built(build))
    assert count(image, "#FF0000") > 50 < count(image, "#0000FF")


def test_merged_text_is_centred_over_the_whole_area():
    snapshot = built(lambda book, sheet: sheet.merge_range("A1:C1", "x", book.add_format({"align": "center"})))
    assert ink(tile_image(snapshot))[0] // 64 == 1
    assert tile(snapshot)["merged"] == [[1, 1, 1, 3]]


def test_a_row_grows_when_an_edit_wraps_its_text():
    snapshot = edited(of_rows([["one two three four"]]), lambda sheet: sheet.range("A1").set_style(wrap=True))
    assert outline(snapshot)["row_heights"][0][1] >= 30


def test_the_outline_has_sizes_and_frozen_panes():
    def build(book, sheet):
        sheet.write("C9", 1)
        sheet.set_column_pixels(1, 1, 100)
        sheet.set_row(2, None, None, {"hidden": True})
        sheet.freeze_panes(1, 0)

    sheet = outline(built(build))
    assert (sheet["rows"], sheet["columns"], sheet["frozen"]) == (9, 3, {"rows": 1, "columns": 0})
    assert sheet["column_widths"] == [(1, 48), (1, 75), (16382, 48)]
    assert sheet["row_heights"] == [(2, 15), (1, 0), (1048573, 15)]


def test_tiles_join_without_a_seam():
    def build(book, sheet):
        sheet.write("B3", LONG)
        sheet.write("H8", LONG, book.add_format({"align": "right"}))
        sheet.merge_range("C5:F7", "Merged", book.add_format({"bg_color": "#DDEBF7", "border": 5, "size": 28}))
        sheet.write("E9", 5, book.add_format({"bg_color": "#FFEE00", "left": 6}))

    snapshot = built(build)
    whole = tile_image(snapshot)
    joined = Image.new("RGB", whole.size)
    for rows in ((1, 6), (7, 12)):
        for columns in ((1, 4), (5, 8)):
            joined.paste(tile_image(snapshot, rows, columns), (columns[0] * 64 - 64, rows[0] * 20 - 20))
    assert ImageChops.difference(whole, joined).convert("L").getextrema()[1] < 70


def test_a_tile_tells_what_each_cell_shows_and_holds():
    def build(book, sheet):
        sheet.write_row("A1", [0.5, "=A1*2", "12"])
        sheet.write("D1", datetime.date(2026, 3, 1), book.add_format({"num_format": "d mmm"}))
        sheet.write_comment("E1", "Check")

    cells = tile(built(build))["cells"]
    shown = [(cell["display"], cell["input"]) for cell in cells]
    assert shown == [("0.5", "0.5"), ("1", "=A1*2"), ("12", "'12"), ("1 Mar", "2026-03-01"), ("", "")]
    assert cells[-1]["note"] == "Check"


def test_a_long_sheet_is_cut_and_says_so():
    [picture] = SHEET.draw(of_rows([[row] for row in range(500)]), Scope())
    assert picture.height < 1200
    assert "A1:A500" in picture.undrawn[0]


def test_hidden_sheets_are_drawn_only_on_request():
    snapshot = built(lambda book, sheet: book.add_worksheet("Secret").hide())
    assert [picture.title for picture in SHEET.draw(snapshot, Scope())] == ["Data"]
    assert [picture.title for picture in SHEET.draw(snapshot, Scope(pages=[2]))] == ["Secret"]


@pytest.mark.parametrize(
    ("scope", "code"),
    [
        (Scope(range="Data!A1:ZZ9999"), "too-large"),
        (Scope(range="Nowhere!A1"), "not-found"),
        (Scope(range="Data!A0"), "invalid-argument"),
        (Scope(pages=[2]), "not-found"),
    ],
)
def test_bad_scopes_are_refused(scope, code):
    with pytest.raises(RedraftError) as refusal:
        SHEET.draw(of_rows([[1]]), scope)
    assert refusal.value.code == code


def test_a_fitted_row_shrinks_with_its_text():
    snapshot = built(lambda book, sheet: sheet.write("A1", LONG, book.add_format({"text_wrap": True})))
    shorter = edited(snapshot, lambda sheet: sheet.range("A1").set_value("Short"))
    assert outline(snapshot)["row_heights"][0][1] >= 60
    assert outline(shorter)["row_heights"] == [(1_048_576, 15)]
