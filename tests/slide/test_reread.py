"""A deck that was exported, edited elsewhere and imported again."""

import io

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.util import Pt

from redraft.units.slide.unit import UNIT
from tests.support.decks import edited, exported, merged, opened, reopened, sample, source, summaries
from tests.support.programs import convert_with_libreoffice


def reread(base, deck):
    return UNIT.reread(source(deck), base)[0]


def edit_elsewhere(deck):
    deck.slides[1].shapes.title.text_frame.paragraphs[0].runs[0].text = "A fine finish to the year"
    deck.slides[1].placeholders[1].text_frame.paragraphs[1].runs[0].font.bold = True
    deck.slides[4].shapes[3].left += Pt(10)
    deck.slides[3].shapes[1].table.cell(1, 1).text_frame.paragraphs[0].runs[0].text = "$2.2M"
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "Appendix"
    order = deck.slides._sldIdLst
    order.insert(1, order[5])
    return deck


EXPECTED = [
    "Slide 6 moved to position 2",
    "Slide 3, shape “Title”: “strong” → “fine”",
    "Slide 3, shape “Content”, paragraph 2: “Renewals held at 94%” now has bold on",
    "Slide 5, table “Table 1”, row 2, column 2: “$2.1M” → “$2.2M”",
    "Slide 6, shape “Rounded Rectangle 3” moved 10 pt right",
    "Slide 7 added: “Appendix”",
]


def test_saving_with_no_edit_changes_nothing():
    base = edited(sample(), 'p.slide(3).charts()[0].set_title("T"); p.slide(5).shapes()[1].move_to(9, 9)')
    base = edited(base, 'p.set_theme({"accent2": "#112233"}); p.slide(4).tables()[0].insert_columns(2)')
    assert summaries(base, reread(base, reopened(base))) == []


def test_edits_become_a_small_change_that_an_open_draft_merges_with():
    base = sample()
    trunk = reread(base, edit_elsewhere(reopened(base)))
    assert summaries(base, trunk) == EXPECTED
    result, arbiter = merged(base, trunk, edited(base, 'p.slide(2).replace("year", "quarter"); p.slide(3).duplicate()'))
    assert not arbiter.conflicts
    slides = reopened(result).slides
    assert slides[2].shapes.title.text == "A fine finish to the quarter"
    assert slides[3].shapes[1].chart.part is not slides[4].shapes[1].chart.part


def test_two_files_that_gave_their_new_slides_and_shapes_the_same_numbers_both_merge():
    def extended(word):
        deck = reopened(base)
        added = deck.slides.add_slide(deck.slide_layouts[5])
        added.shapes.title.text = word
        button = deck.slides[0].shapes.add_textbox(0, 0, Pt(90), Pt(30))
        button.text, button.click_action.target_slide = word, added
        return reread(base, deck)

    base = sample()
    result, arbiter = merged(base, extended("Mine"), extended("Yours"))
    buttons = list(reopened(result).slides[0].shapes)[2:]
    assert not arbiter.conflicts
    assert [(each.text, each.click_action.target_slide.shapes.title.text) for each in buttons] == [
        ("Mine", "Mine"),
        ("Yours", "Yours"),
    ]


def test_libreoffice_brings_back_levels_links_lines_and_backgrounds(tmp_path):
    script = """
body = p.slide(2).placeholder("body")
body.paragraph(1).link_text("Revenue", "https://example.com/revenue")
body.paragraph(2).set_paragraph_format(level=2)
body.paragraph(3).set_text("The Taipei office opened"); body.set_format(italic=True, only="opened")
body.paragraph(5).set_paragraph_format(bullet=False)
p.slide(5).set_background("#FFE0A0")
p.slide(5).shapes()[1].set_line("#FF0000", width=4)
p.slide(5).shapes()[2].set_format(font="Georgia", strikethrough=True, only="Summer")
"""
    base = sample()
    (path := tmp_path / "deck.pptx").write_bytes(exported(draft := edited(base, script)))
    trunk = reread(base, convert_with_libreoffice(path, ".pptx", tmp_path).read_bytes())
    assert [each.lower() for each in summaries(base, trunk)] == [each.lower() for each in summaries(base, draft)]


def test_chart_data_changed_elsewhere_meets_a_drafts_change():
    base, data = sample(), CategoryChartData()
    data.categories = ["a"]
    data.add_series("elsewhere", [1])
    (deck := reopened(base)).slides[2].shapes[1].chart.replace_data(data)
    trunk = reread(base, deck)
    assert opened(trunk).facade.slide(3).charts()[0].get_data()["series"] == {"elsewhere": [1]}
    draft = edited(base, 'p.slide(3).charts()[0].set_data(["a"], {"here": [2]})')
    assert [each.kind for each in merged(base, trunk, draft)[1].conflicts.values()] == ["chart-data"]


def test_a_column_inserted_elsewhere_leaves_the_others_their_cells():
    base = sample()
    trunk = reread(base, exported(edited(base, "p.slide(4).tables()[0].insert_columns(2)")))
    result, arbiter = merged(base, trunk, edited(base, 'p.slide(4).tables()[0].cell(2, 3).set_text("mine")'))
    assert not arbiter.conflicts
    assert opened(result).facade.slide(4).tables()[0].get_values()[1][1:] == ["", "$2.1M", "mine", "+12%"]


def test_a_theme_changed_elsewhere_is_taken_and_listed():
    base = sample()
    trunk = reread(base, exported(edited(base, 'p.set_theme({"accent1": "#112233"})')))
    assert summaries(base, trunk) == ["The design (masters, layouts or theme) changed"]
    assert opened(trunk).facade.get_theme()["accent1"] == "#112233"


@pytest.mark.parametrize("is_edited", [False, True])
def test_libreoffice_brings_back_only_what_was_edited(tmp_path, is_edited):
    base, deck = sample(), pptx.Presentation(io.BytesIO(exported(sample())))
    (edit_elsewhere(deck) if is_edited else deck).save(path := tmp_path / "deck.pptx")
    trunk, notices = UNIT.reread(source(convert_with_libreoffice(path, ".pptx", tmp_path).read_bytes()), base)
    assert summaries(base, trunk) == EXPECTED * is_edited
    assert [notice.code for notice in notices] == ["design-kept"]
    assert reopened(trunk).slides[-1].shapes.title.text == ("Appendix" if is_edited else "Questions")
