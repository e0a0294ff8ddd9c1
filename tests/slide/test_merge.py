"""Each row of the merge table, for decks, whichever side made which edit."""

import re

import pytest

from redraft.core.merge import Arbiter, Resolution
from redraft.units.slide.unit import UNIT
from tests.support.decks import built, edited, exported, imported, merged, opened, reopened, sample, summaries

BODY = 'p.slide(2).placeholder("body")'
TABLE = "p.slide(4).tables()[0]"
CHART = "p.slide(3).charts()[0]"
LATER = 'p.slide(1).set_title("Later work")'
STEP = "p.slide(5).shapes()[1]"


@pytest.fixture(scope="module")
def base():
    more = """
p.slide(6).group([p.slide(6).add_text_box(text, 9, 9, 90, 30) for text in "ab"])
p.slide(4).tables()[0].append_rows([[""], [""]])
p.add_slide(title="Empty")
"""
    return imported(exported(edited(sample(), more)))


def content(snapshot):
    """All that inspection shows, without ids or page numbers."""

    def without_ids(value):
        if isinstance(value, dict):
            unwanted = ("id", "name", "text" if value.get("placeholder") == "slide_number" else "")
            return {key: without_ids(each) for key, each in value.items() if key not in unwanted}
        return [*map(without_ids, value)] if isinstance(value, list) else value

    count = len(opened(snapshot).facade.slides())
    return [without_ids(UNIT.inspectors["slide"](snapshot, str(page + 1))) for page in range(count)]


BOTH_KEPT = {
    "different shapes": (f'{BODY}.set_text("New")', 'p.slide(2).set_title("Other")'),
    "move and resize of a placeholder": (
        "p.slide(2).shapes()[0].move_to(5, 6)",
        "p.slide(2).shapes()[0].resize(99, 50)",
    ),
    "fill and text": (f'{STEP}.set_fill("#FF0000")', f'{STEP}.replace("Spring", "March")'),
    "words of one paragraph": (f'{BODY}.replace("Revenue", "Sales")', f'{BODY}.replace("plan", "budget")'),
    "edit and slide move": ('p.slide(4).set_title("Moved")', "p.slide(4).move_to(1)"),
    "edit and split": (
        f'{BODY}.replace("plan", "budget")',
        f'{BODY}.set_text({BODY}.get_text().replace(", ahead", ",\\n ahead"))',
    ),
    "edit and grouping": (f'{STEP}.replace("Spring", "March")', "p.slide(5).group(p.slide(5).shapes()[1:3])"),
    "both ends of a connector": (f"{STEP}.move_to(20, 300)", "p.slide(5).shapes()[2].move_to(400, 120)"),
    "cell and new row": (f'{TABLE}.cell(3, 2).set_text("9")', f"{TABLE}.insert_rows(2)"),
    "new row and new column": (f'{TABLE}.append_rows([["Africa"]])', f"{TABLE}.insert_columns(2)"),
    "chart title and data": (f'{CHART}.set_title("T")', f'{CHART}.set_data(["a"], {{"s": [1]}})'),
    "cell and the merging of its cells": (
        f'{TABLE}.cell(3, 1).replace("Europe", "EMEA")',
        f"{TABLE}.merge_cells(2, 1, 3, 1)",
    ),
    "merged cells and a row inside them": (f"{TABLE}.merge_cells(2, 1, 3, 2)", f"{TABLE}.insert_rows(3)"),
    "the same footer": ('p.set_footer("Internal")', 'p.set_footer("Internal")'),
    "the same layout, and text in it": (
        'p.slide(4).set_layout("Comparison")',
        'p.slide(4).set_layout("Comparison"); p.slide(4).placeholder(3).set_text("Right")',
    ),
    "the last two members of a group": (
        "p.slide(6).shapes()[-1].shapes()[0].delete()",
        "p.slide(6).shapes()[-1].shapes()[-1].delete()",
    ),
    "notes and slide": ('p.slide(2).set_notes("Say")', 'p.slide(2).set_layout("Two Content")'),
}


@pytest.mark.parametrize("case", BOTH_KEPT)
def test_both_edits_are_kept(base, case):
    first, second = BOTH_KEPT[case]
    one, other, expected = edited(base, first), edited(base, second), content(edited(base, f"{first}\n{second}"))
    for sides in (one, other), (other, one):
        result, arbiter = merged(base, *sides)
        assert not arbiter.conflicts
        assert content(result) == expected
        assert content(imported(exported(result))) == expected


CLASHES = {
    "position": (f"{STEP}.move_to(1, 1)", f"{STEP}.move_to(2, 2)"),
    "fill": (f'{STEP}.set_fill("#FF0000")', f'{STEP}.set_fill("none")'),
    "word": (f'{BODY}.replace("18%", "19%")', f'{BODY}.replace("18%", "20%")'),
    "Chinese clause": (f'{BODY}.replace("四十", "五十")', f'{BODY}.replace("四十", "四十五")'),
    "new notes": ('p.slide(2).set_notes("One")', 'p.slide(2).set_notes("Two")'),
    "deleted slide": ("p.slide(2).delete()", f'{BODY}.replace("18%", "19%")'),
    "shape on a deleted slide": ("p.slide(2).delete()", 'p.slide(2).add_text_box("x", 1, 1, 50, 50)'),
    "deleted shape": (f"{BODY}.delete()", f"{BODY}.move_to(1, 1)"),
    "deleted paragraph": (f"{BODY}.paragraph(1).delete()", f'{BODY}.replace("18%", "19%")'),
    "deleted row": (f"{TABLE}.delete_rows(2)", f'{TABLE}.cell(2, 2).set_text("x")'),
    "deleted column": (f"{TABLE}.delete_columns(2)", f'{TABLE}.cell(2, 2).set_text("x")'),
    "chart data": (f'{CHART}.set_data(["a"], {{"s": [1]}})', f'{CHART}.set_data(["a"], {{"s": [2]}})'),
    "link to a deleted slide": ("p.slide(4).delete()", f'{BODY}.link_text("Revenue", 4)'),
    "overlapping merged cells": (f"{TABLE}.merge_cells(6, 1, 7, 2)", f"{TABLE}.merge_cells(7, 2, 7, 3)"),
    "text under a merged cell": (f"{TABLE}.merge_cells(6, 1, 7, 2)", f'{TABLE}.cell(7, 2).set_text("x")'),
    "one placeholder filled twice": ('p.slide(7).add_table([["x"]])', 'p.slide(7).add_image("logo.png")'),
    "slide position": ("p.slide(2).move_to(4)", "p.slide(2).move_to(6)"),
}


@pytest.mark.parametrize("case", CLASHES)
def test_a_clash_is_one_conflict_that_either_side_can_win(base, case):
    one, other = (edited(base, script) for script in CLASHES[case])
    for trunk, draft in (one, other), (other, one):
        for take, winner in ("trunk", trunk), ("draft", draft):
            result, arbiter = merged(base, trunk, draft, take)
            assert len(arbiter.conflicts) == 1
            assert content(result) == content(winner)


@pytest.mark.parametrize("case", CLASHES)
def test_reverting_the_draft_of_a_decided_conflict_gives_trunk_back(base, case):
    for first, second in CLASHES[case], CLASHES[case][::-1]:
        result = merged(base, trunk := edited(base, first), edited(base, second), "draft")[0]
        reverted, arbiter = merged(result, edited(result, LATER), trunk)
        assert not arbiter.conflicts and content(reverted) == content(edited(trunk, LATER))


@pytest.mark.parametrize(
    ("resolution", "expected"),
    [(Resolution("both"), "Revenue grew 19%? 20% to .*"), (Resolution("value", "Up a fifth"), "Up a fifth")],
)
def test_clashing_words_can_both_stay_or_be_typed_anew(base, resolution, expected):
    trunk, draft = (edited(base, script) for script in CLASHES["word"])
    decided = Arbiter(dict.fromkeys(merged(base, trunk, draft)[1].conflicts, resolution))
    assert re.match(expected + "\n", reopened(UNIT.merge(base, trunk, draft, decided)).slides[1].placeholders[1].text)


def test_both_fillings_of_a_placeholder_can_stay(base):
    result = merged(base, *(edited(base, script) for script in CLASHES["one placeholder filled twice"]), "both")[0]
    assert {"table", "picture"} <= {shape.kind for shape in opened(result).facade.slide(7).shapes()}


def test_a_connector_to_a_deleted_shape_is_a_conflict(base):
    sides = edited(base, f"{STEP}.delete()"), edited(base, f"p.slide(5).add_connector(p.slide(5).shapes()[0], {STEP})")
    for trunk, draft in sides, sides[::-1]:
        (conflict,) = merged(base, trunk, draft)[1].conflicts.values()
        assert "refers to it in slide 5, connector" in conflict.message


def test_leaving_out_the_move_of_a_cells_text_leaves_the_cells_apart(base):
    draft = edited(base, f"{TABLE}.merge_cells(2, 1, 3, 1)")
    moves = [change.id for change in UNIT.diff(base, draft, 0).changes if change.kind == "paragraph-moved"]
    table = opened(UNIT.without(base, draft, moves)).facade.slide(4).tables()[0]
    assert [row[0].strip() for row in table.get_values()[1:3]] == ["Americas 美洲", "Europe 歐洲"]


def test_a_conflict_says_where_and_what(base):
    (conflict,) = merged(base, *(edited(base, script) for script in CLASHES["position"]))[1].conflicts.values()
    assert conflict.location == "slide 5, shape “Rounded Rectangle 1”"
    assert (conflict.base, conflict.trunk) == ({"left": 55, "top": 170}, {"left": 1, "top": 1})


def test_the_same_edit_on_both_sides_merges_and_is_listed(base):
    side = edited(base, 'p.slide(2).set_title("Same")')
    result, arbiter = merged(base, side, edited(base, 'p.slide(2).set_title("Same")'))
    assert (arbiter.conflicts, arbiter.agreed, content(result)) == ({}, ["slide 2, shape “Title”"], content(side))


def test_slides_added_at_one_place_are_kept_trunk_first():
    base = built('p.add_slide(title="Start")')
    trunk, draft = (edited(base, f'p.add_slide(title="{side}1"); p.add_slide(title="{side}2")') for side in "TD")
    titles = [slide.shapes.title.text for slide in reopened(merged(base, trunk, draft)[0]).slides]
    assert titles == ["Start", "T1", "T2", "D1", "D2"]


def test_a_script_that_read_what_trunk_changed_gets_a_warning(base):
    session = opened(base)
    deck = session.facade
    deck.slide(6).set_title(deck.slide(4).tables()[0].cell(2, 2).get_text())
    trunk = edited(base, f'{TABLE}.cell(2, 2).set_text("$9M")')
    UNIT.merge(base, trunk, session.snapshot(), arbiter := Arbiter(), session.reads())
    assert [(each.code, "row 2, column 2" in each.message) for each in arbiter.warnings] == [("stale-read", True)]


def test_reverting_a_picture_keeps_the_same_one_added_later(base):
    first = edited(base, 'p.slide(1).add_image("logo.png", 0, 0)')
    later = edited(first, 'p.slide(6).add_image("logo.png", 0, 0)')
    slides = reopened(merged(first, later, base)[0]).slides
    assert slides[5].shapes[-1].image.blob.startswith(b"\x89PNG") and len(slides[0].shapes) == 2


@pytest.mark.parametrize(
    ("script", "summary"),
    [
        ("p.slide(4).move_to(1)", "Slide 4 moved to position 1"),
        ("p.slide(6).delete()", "Slide 6 deleted: “Questions ¶ 歡迎提問 ¶ a ¶ b”"),
        (f"{STEP}.resize(100, 50)", "Slide 5, shape “Rounded Rectangle 1” resized from 248 × 220 to 100 × 50 pt"),
        (f"{STEP}.move_to(65, 150)", "Slide 5, shape “Rounded Rectangle 1” moved 10 pt right and 20 pt up"),
        (f'{STEP}.set_fill("#FF0000")', "Slide 5, shape “Rounded Rectangle 1” now has fill #FF0000"),
        (f'{BODY}.replace("ahead of", "behind")', "Slide 2, shape “Content”, paragraph 1: “ahead of” → “behind”"),
        (
            f"{TABLE}.delete_columns(3)",
            "Slide 4, table “Table 1”, column 3 deleted: “Plan ¶ $2.0M ¶ $1.5M ¶ $0.8M ¶ $4.3M”",
        ),
        (
            f'data = {CHART}.get_data(); data["series"]["This year"][3] = 5\n'
            f'{CHART}.set_data(data["categories"], data["series"])',
            "Slide 3, chart “Chart 1”: This year, Q4 4.6 → 5",
        ),
        ('p.set_theme({"accent1": "#112233"})', "The theme's accent1 changed from #2563A8 to #112233"),
    ],
)
def test_a_change_reads_as_one_line_and_can_be_left_out(base, script, summary):
    draft = edited(base, script)
    assert summaries(base, draft) == [summary]
    both = edited(draft, 'p.slide_by_id(1).set_title("Kept")')
    rest = UNIT.without(base, both, [change.id for change in UNIT.diff(base, draft, 0).changes])
    assert content(rest) == content(edited(base, 'p.slide(1).set_title("Kept")'))


def test_an_anchor_follows_its_shape(base):
    anchor = UNIT.anchor(base, "slide 5, shape 2")
    location, place = UNIT.locate(edited(base, "p.slide(5).move_to(1)"), anchor)
    assert (location, place["page"]) == ("slide 1, shape “Rounded Rectangle 1”", 1)
    assert UNIT.anchor(base, "Slide 5, shape “Rounded Rectangle 1”") == UNIT.anchor(base, place) == anchor
    assert UNIT.locate(base, UNIT.anchor(base, "slide 2"))[0] == "slide 2"
    assert UNIT.locate(edited(base, "p.slide(5).delete()"), anchor) is None


def test_a_table_brought_back_with_and_without_merged_cells_hides_no_text_unasked(base):
    joined = edited(base, f"{TABLE}.merge_cells(2, 1, 3, 2)")
    result, arbiter = merged(edited(joined, "p.slide(4).delete()"), joined, base, "draft")
    assert [conflict.kind for conflict in arbiter.conflicts.values()] == ["merged-cells"]
    before, after = (opened(each).facade.slide(4).tables()[0].get_values() for each in (base, result))
    assert [[text.strip() for text in row] for row in after] == before
