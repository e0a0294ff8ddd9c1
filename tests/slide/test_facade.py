"""What scripts build, as python-pptx and LibreOffice read it."""

import doctest
import inspect
import io
import re
import subprocess
from datetime import date
from types import SimpleNamespace

import pytest
from PIL import Image
from pptx.chart.plot import PlotTypeInspector
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.text import PP_ALIGN
from pptx.util import Pt

from redraft.core.errors import RedraftError
from redraft.units.protocol import Scope
from redraft.units.slide.unit import UNIT
from tests.support.decks import built, edited, exported, opened, reopened, sample
from tests.support.programs import convert_with_libreoffice, require


def box(shape):
    return [round(length.pt) for length in (shape.left, shape.top, shape.width, shape.height)]


@pytest.fixture
def session():
    return opened(built('p.add_slide(title="Title")'))


@pytest.fixture
def slide(session):
    return session.facade.slide(1)


def written(session):
    return reopened(session.snapshot()).slides[0]


def test_text_keeps_the_formats_of_what_stays(session, slide):
    body = slide.placeholder("body")
    body.set_text("Sales rose sharply\nCosts fell")
    body.set_format(bold=True, color="#FF0000", only="sharply")
    body.paragraph(2).set_paragraph_format(level=2, align="right", bullet="number")
    body.set_text("New first\nProfit rose sharply\nCosts fell\vby half\nWages too")
    paragraphs = written(session).placeholders[1].text_frame.paragraphs
    assert [(run.text, run.font.bold) for run in paragraphs[1].runs] == [("Profit rose ", None), ("sharply", True)]
    assert [(each.text, each.level, each.alignment) for each in paragraphs[2:]] == [
        ("Costs fell\vby half", 1, PP_ALIGN.RIGHT),
        ("Wages too", 1, PP_ALIGN.RIGHT),
    ]


def test_emptied_text_comes_back_in_its_format(session, slide):
    shape = slide.add_text_box("Old", 0, 0, 100, 40, font_size=30)
    shape.set_text("")
    shape.set_text("New")
    assert written(session).shapes[-1].text_frame.paragraphs[0].runs[0].font.size == Pt(30)


def test_a_moved_placeholder_keeps_its_layouts_size(session, slide):
    slide.placeholder("title").move_to(10, 20)
    assert box(written(session).shapes.title) == [10, 20, 864, 76]


def test_a_connector_follows_its_shapes_and_outlives_them(session, slide):
    start, end = slide.add_shape("rectangle", 0, 0, 100, 100), slide.add_shape("ellipse", 300, 0, 100, 100)
    slide.add_connector(start, end)
    end.move_to(400, 200)
    end.delete()
    line = written(session).shapes[-1]
    assert [each.pt for each in (line.begin_x, line.begin_y, line.end_x, line.end_y)] == [100, 50, 400, 250]


def test_members_of_a_group_scale_with_it_and_stay_when_it_goes(session, slide):
    group = slide.group([slide.add_shape("rectangle", left, 100, 50, 50) for left in (100, 250)])
    group.resize(400, 100)
    group.move_to(0, 0)
    assert group.shapes()[1].get_box() == {"left": 300, "top": 0, "width": 100, "height": 100}
    group.ungroup()
    assert [box(shape) for shape in written(session).shapes][2:] == [[0, 0, 100, 100], [300, 0, 100, 100]]


def test_a_groups_box_follows_its_members(session, slide):
    group = slide.group([slide.add_shape("rectangle", left, 100, 50, 50) for left in (100, 250)])
    group.shapes()[0].move_to(200, 20)
    assert box(written(session).shapes[-1]) == [200, 20, 100, 130]
    group.move_to(0, 0)
    group.resize(200)
    assert [list(each.get_box().values()) for each in group.shapes()] == [[0, 0, 100, 50], [100, 80, 100, 50]]


def test_shapes_change_layers(session, slide):
    shapes = [slide.add_text_box(text, 0, 0, 9, 9) for text in "abc"]
    shapes[2].send_to_back()
    shapes[0].bring_forward()
    assert [shape.text for shape in written(session).shapes] == ["c", "Title", "", "b", "a"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"left": 0, "top": 0, "width": 100}, [0, 0, 100, 50]),
        ({"left": 0, "top": 0, "width": 100, "height": 100}, [0, 25, 100, 50]),
        ({"left": 0, "top": 0, "width": 100, "height": 100, "fit": "cover"}, [0, 0, 100, 100]),
        ({}, [108, 116, 744, 372]),
    ],
)
def test_a_picture_is_never_distorted_unasked(session, slide, arguments, expected):
    Image.new("RGB", (80, 40)).save(buffer := io.BytesIO(), "WEBP")
    slide.add_image(buffer.getvalue(), **arguments)
    picture = written(session).shapes[-1]
    assert box(picture) == expected and picture.image.content_type == "image/png"
    assert picture.crop_left == (0.25 if "fit" in arguments else 0)


def test_merged_cells_stay_whole_as_rows_come_and_go(session, slide):
    table = slide.add_table([["a", "b"], ["c", "d"], ["e", "f"]])
    table.merge_cells(2, 1, 3, 2)
    table.insert_rows(3)
    origin = written(session).shapes[1].table.cell(1, 0)
    assert (origin.span_height, origin.span_width, origin.text) == (3, 2, "c\nd\ne\nf")
    table.delete_rows(2)
    assert written(session).shapes[1].table.cell(1, 0).span_height == 2


@pytest.mark.parametrize(
    ("kind", "options", "expected"),
    [
        ("column", {"stacked": True}, [XL_CHART_TYPE.COLUMN_STACKED]),
        ("bar", {"stacked": "percent"}, [XL_CHART_TYPE.BAR_STACKED_100]),
        ("line", {}, [XL_CHART_TYPE.LINE]),
        ("area", {}, [XL_CHART_TYPE.AREA]),
        ("pie", {"data_labels": True}, [XL_CHART_TYPE.PIE]),
        ("doughnut", {}, [XL_CHART_TYPE.DOUGHNUT]),
        ("scatter", {}, [XL_CHART_TYPE.XY_SCATTER]),
        ("column", {"lines": ["b"], "secondary": ["b"]}, [XL_CHART_TYPE.COLUMN_CLUSTERED, XL_CHART_TYPE.LINE]),
    ],
)
def test_each_kind_of_chart(session, slide, kind, options, expected):
    chart = slide.add_chart(kind, [1, 2], {"a": [3, None], "b": [5, 6]}, title="A & <B>", **options)
    chart.set_data([1, 2, 3], {"a": [3, None, 4], "b": [5, 6, 7], "c": [0, 0, 1.5]})
    read = written(session).shapes[1].chart
    assert [PlotTypeInspector.chart_type(plot) for plot in read.plots] == expected
    series = [(each.name, each.values) for plot in read.plots for each in plot.series]
    assert series == [("a", (3, None, 4)), ("b", (5, 6, 7)), ("c", (0, 0, 1.5))]
    assert read.chart_title.text_frame.text == "A & <B>"


def test_dates_go_into_a_chart_and_come_out(slide):
    days = [date(2026, 1, 31), date(2026, 2, 28)]
    assert slide.add_chart("line", days, {"a": [1, 2]}).get_data()["categories"] == days


def test_another_layout_loses_no_text(session, slide):
    slide.placeholder("body").set_text("Kept")
    slide.set_layout("Title Only")
    assert [(shape.text, box(shape)) for shape in written(session).shapes][1] == ("Kept", [48, 116, 864, 372])


def test_search_reaches_notes_tables_and_charts():
    def locations(*words):
        return [each["location"] for each in UNIT.inspectors["search"](sample(), *words)["matches"]]

    assert locations("ten", "minutes") == ["slide 1, notes"]
    assert locations("q3") == ["slide 3, chart “Chart 1”"]
    assert locations("歐洲") == ["slide 4, table “Table 1”, row 3, column 1"]


def test_a_table_header_reads_on_a_pale_accent():
    deck = built('p.set_theme({"accent1": "#FFD966"}); p.add_slide(title="Title").add_table([["Head"], ["Body"]])')
    assert UNIT.lint(deck, Scope()) == []


def test_a_chart_takes_the_room_under_a_sliver_of_a_placeholder(slide):
    slide.placeholder("body").resize(height=50)
    assert slide.add_chart("pie", ["a"], {"s": [1]}).get_box()["height"] > 300


def test_replace_warns_of_text_that_it_cannot_reach():
    session = opened(sample())
    assert session.facade.replace("This year", "2026") == 0
    assert [warning.code for warning in session.warnings] == ["not-replaced"]


def test_setting_what_is_there_changes_nothing():
    script = """
for slide in p.slides():
    slide.set_notes(slide.get_notes()); slide.move_to(slide.position); slide.set_layout(slide.layout)
    for shape in slide.shapes():
        shape.move_to(shape.get_box()["left"], shape.get_box()["top"])
        if shape.kind == "shape": shape.set_text(shape.get_text())
        if shape.kind == "chart": shape.set_data(shape.get_data()["categories"], shape.get_data()["series"])
"""
    assert edited(sample(), script).root == sample().root


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("p.slide(9)", "the deck has 6"),
        ('p.add_slide("Fancy")', "Title and Content"),
        ('p.slide(1).add_image("other.png")', "--attach"),
        ('p.slide(1).add_image(b"text")', "not a PNG"),
        ('p.slide(1).add_text_box("x", 0, 0, -1, 9)', "The width is -1"),
        ('p.slide(1).add_text_box("x", 0, float("nan"), 9, 9)', "Top is nan"),
        ('p.slide(1).add_text_box("\\x00", 0, 0, 9, 9)', "U\\+0000"),
        ('p.slide(1).add_chart("pie", ["a"], {"s": [1, 2]})', "one value for each"),
        ('p.slide(1).shapes()[0].set_fill("red")', "#RRGGBB"),
        ('p.slide(1).shapes()[0].set_link("javascript:alert(1)")', "https:"),
        ('p.slide(4).tables()[0].set_text("x")', "cell"),
        ('t = p.slide(4).tables()[0]; t.merge_cells(2, 1, 2, 2); t.cell(2, 2).set_text("x")', "merged cell"),
        ("s = p.slide(1); s.delete(); s.shapes()", "deleted"),
    ],
)
def test_a_bad_call_says_what_to_do(script, words):
    with pytest.raises(RedraftError, match=words):
        edited(sample(), script)


def with_every_example():
    """One deck that each example in the Facade's docstrings has edited, on fresh copies of the sample's slides."""
    members = {member for kind in UNIT.facade_classes for _, member in inspect.getmembers(kind, inspect.isfunction)}
    session = opened(sample())
    deck, models = session.facade, session.facade.slides()
    for member in sorted(members, key=lambda member: member.__qualname__):
        script = "".join(each.source for each in doctest.DocTestParser().get_examples(inspect.getdoc(member) or ""))
        if used := set(re.findall(r"slide\((\d)\)", script)) if edited(sample(), script).root != sample().root else ():
            copies = {int(position): models[int(position) - 1].duplicate() for position in used}
            exec(script, {"presentation": SimpleNamespace(slide=copies.get)})
    deck.set_theme({"accent1": "#7A1F3D"}, heading_font="Cambria")
    deck.set_footer("Confidential")
    return session.snapshot()


def test_libreoffice_opens_a_deck_built_with_every_method(tmp_path):
    snapshot = with_every_example()
    (path := tmp_path / "deck.pptx").write_bytes(exported(snapshot))
    command = [require("pdftotext"), convert_with_libreoffice(path, ".pdf", tmp_path), "-"]
    pages = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split("\f")[:-1]
    shown = [slide for slide in reopened(snapshot).slides if slide._element.get("show") != "0"]
    assert len(pages) == len(shown) > 50
    for page, slide in zip(pages, shown, strict=True):
        assert slide.shapes.title.text.split()[0] in page
