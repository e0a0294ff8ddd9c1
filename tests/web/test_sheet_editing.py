"""The grid, alone and with others."""

import pytest
from playwright.sync_api import expect

from redraft.client.connection import TRUNK


@pytest.fixture
def editing(team, prices, visit):
    def start(connection):
        visitor = visit(connection, f"worktrees/{prices[1]}")
        visitor.edit()
        visitor.expect_cell("A1", "item")
        return visitor

    return start


def test_typing_moves_on_as_in_excel(team, prices, editing):
    mei = editing(team.mei)
    mei.go("A5")
    for text, key in [("oil", "Tab"), ("4", "Tab"), ("2.5", "Tab"), ("=B5*C5", "Enter")]:
        mei.keys.type(text)
        mei.keys.press(key)
    for key in ["ArrowUp", "F2", "!", "Enter", "x", "Escape", "ArrowUp", "ArrowRight", "6", "Enter"]:
        mei.keys.press(key)
    mei.saved()
    assert team.values(*prices, "A5:D6") == [["oil!", 6, 2.5, 15], [None] * 4]
    mei.expect_cell("D5", "=B5*C5")
    mei.page.get_by_label("Formula bar").fill("=C5*")
    mei.page.locator(".grid").click(position={"x": 40 + 64 + 10, "y": 24 + 20 + 10})
    mei.keys.press("Enter")
    mei.expect_cell("D5", "=C5*B2")
    expect(mei.page.locator(".refused")).to_have_count(0)


def test_a_chinese_input_method_composes_in_the_cell(team, prices, editing):
    mei = editing(team.mei)
    mei.go("A2")
    mei.compose(["ㄔ", "ㄔㄚ"], "茶")
    mei.compose(["ㄧ", "ㄧㄝ"], "葉")
    expect(mei.page.get_by_label("Active cell")).to_have_value("茶葉")
    mei.keys.press("Enter")
    mei.saved()
    assert team.values(*prices, "A2:A3") == [["茶葉"], ["米"]]


def test_the_clipboard_speaks_excel(team, prices, editing):
    mei = editing(team.mei)
    mei.go("C2")
    for key in ["Shift+ArrowRight", "Shift+ArrowDown", "Control+c"]:
        mei.keys.press(key)
    assert mei.page.evaluate("navigator.clipboard.readText()") == "10\t10\n20\t40"
    mei.go("C8")
    mei.keys.press("Control+v")
    mei.expect_cell("D9", "=B9*C9")
    mei.page.evaluate("text => navigator.clipboard.writeText(text)", '"two\nlines ""x"""\t1,200\r\n=1+1\t007\r\n')
    mei.go("A11")
    mei.keys.press("Control+v")
    mei.saved()
    assert team.values(*prices, "A11:B12") == [['two\nlines "x"', 1200], ["=1+1", "007"]]
    mei.keys.press("Delete")
    mei.saved()
    assert team.values(*prices, "A11:B12") == [[None, None]] * 2


def test_rows_columns_and_formats(team, prices, editing):
    mei = editing(team.mei)
    mei.go("B3")
    mei.page.get_by_label("Insert").select_option(label="1 row above")
    expect(mei.page.get_by_label("Go to cell")).to_have_value("B4")
    mei.go("A:A")
    mei.page.get_by_label("Delete", exact=True).select_option(label="1 column")
    mei.expect_cell("A1", "count")
    mei.go("A2:B2")
    mei.button("Bold").click()
    expect(mei.button("Bold")).to_have_attribute("aria-pressed", "true")
    mei.page.get_by_label("Number format").select_option(label="1,234.50")
    mei.page.get_by_label("Fill").select_option(label="Yellow")
    mei.saved()
    style = team.execute(*prices, "workbook.sheet('Data').range('B2').get_style()", mode="read")["value"]
    assert (style["bold"], style["number_format"], style["fill"]) == (True, "#,##0.00", "#FFF2CC")
    assert team.values(*prices, "A2:A4") == [[1], [None], [2]]
    mei.page.locator(".resizer").first.drag_to(mei.page.locator(".resizer").nth(1))
    expect(mei.page.locator(".heading-cell", has_text="A").first).to_have_css("width", "128px")


def test_frozen_panes_stay_and_a_long_scroll_keeps_the_page_small(team, prices, editing):
    team.execute(
        *prices, "s = workbook.sheet('Data'); s.freeze_panes(rows=1, columns=1); s.range('Z9000').set_value(1)"
    )
    mei = editing(team.mei)
    mei.keys.press("Control+End")
    expect(mei.page.get_by_label("Formula bar")).to_have_value("1")
    for heading in ("1", "A", "9000", "Z"):
        expect(mei.page.locator(".heading-cell").get_by_text(heading, exact=True)).to_be_in_viewport()
    assert mei.page.locator(".grid *").count() < 250


def test_people_and_agents_see_each_other_and_undo_only_their_own(team, prices, editing):
    mei, omar = editing(team.mei), editing(team.omar)
    mei.enter("B2", "11")
    omar.expect_cell("B2", "11")
    expect(omar.page.locator(".mark.peer")).to_have_text("mei")
    omar.enter("B3", "22")
    team.set(*prices, "B4", 33)
    expect(mei.page.get_by_role("img", name="Also here: omar, agent")).to_be_visible()
    expect(mei.page.locator(".mark.peer", has_text="agent")).to_be_visible()
    mei.expect_cell("B3", "22")
    mei.keys.press("Control+z")
    omar.expect_cell("B2", "1")
    assert team.values(*prices, "B2:B4") == [[1], [22], [33]]
    mei.button("Redo").click()
    omar.expect_cell("B2", "11")
    omar.page.close()
    expect(mei.page.locator(".mark.peer", has_text="omar")).to_have_count(0)


def test_a_clash_goes_back_to_its_sender_with_the_value(team, prices, editing):
    mei = editing(team.mei)
    mei.go("B3")
    mei.keys.type("111")
    team.execute(*prices, "s = workbook.sheet('Data'); s.range('B3').set_value(222); s.insert_rows(2)")
    expect(mei.page.get_by_label("Go to cell")).to_have_value("B4")
    mei.keys.press("Enter")
    expect(mei.page.get_by_label("What you typed")).to_have_value("111")
    assert team.values(*prices, "B4") == [[222]]
    mei.button("Use mine").click()
    mei.expect_cell("B4", "111")
    mei.saved()
    assert team.values(*prices, "B3:B4") == [[1], [111]]


def test_a_formula_that_is_refused_can_be_corrected(team, prices, editing):
    mei = editing(team.mei)
    mei.enter("B2", "=SUM(1,")
    mei.page.get_by_label("What you typed").fill("=SUM(1,5)")
    mei.button("Try again").click()
    mei.expect_cell("B2", "=SUM(1,5)")
    expect(mei.text("Was 1")).to_be_visible()


def test_cells_are_picked_where_they_are_drawn_at_any_zoom(team, prices, editing):
    mei = editing(team.mei)
    for _ in range(2):
        mei.button("Zoom in").click()
    expect(mei.page.locator(".heading-cell", has_text="A").first).to_have_css("width", "96px")
    mei.page.locator(".grid").click(position={"x": 40 + 2.5 * 96, "y": 24 + 3.5 * 30})
    expect(mei.page.get_by_label("Go to cell")).to_have_value("C4")


def test_what_is_being_typed_when_the_draft_freezes_is_handed_back(team, prices, editing):
    mei = editing(team.mei)
    mei.keys.type("half a thought")
    team.ready(prices[1])
    expect(mei.page.get_by_label("What you typed")).to_have_value("half a thought")
    mei.button("Edit").click()
    mei.confirm("Reopen and edit")
    expect(mei.button("Done")).to_be_visible()
    mei.enter("B2", "4")
    mei.saved()
    assert team.values(*prices, "B2") == [[4]]


def test_an_edit_whose_reply_is_lost_is_applied_once(team, prices, editing):
    mei = editing(team.mei)
    mei.lose_replies("edit", times=2)
    mei.go("A2")
    mei.page.get_by_label("Insert").select_option(label="1 row above")
    mei.saved()
    assert team.values(*prices, "A2:A4") == [[None], ["tea"], ["米"]]


def test_after_an_outage_edits_are_sent_and_what_was_missed_appears(team, prices, editing):
    mei = editing(team.mei)
    mei.context.set_offline(True)
    team.restart(0)
    expect(mei.text("Reconnecting…")).to_be_visible()
    mei.enter("B2", "11")
    mei.enter("C2", "12")
    team.set(*prices, "B3", 22)
    mei.context.set_offline(False)
    mei.saved()
    mei.expect_cell("B3", "22")
    expect(mei.text("Reconnecting…")).to_have_count(0)
    assert team.values(*prices, "B2:C2") == [[11, 12]]
    assert team.agent.call("history", {}, prices[1], prices[0])["revisions"][0]["revision"] == 4


def test_editors_edit_trunk_and_its_history_shows_it(team, visit):
    unit = team.add_prices()
    mei, viewer = visit(team.mei, f"units/{unit}"), visit(team.viewer, f"units/{unit}")
    expect(viewer.button("Edit")).to_be_disabled()
    mei.edit()
    mei.enter("B2", "6")
    viewer.expect_cell("B2", "6")
    assert team.values(unit, TRUNK, "B2") == [[6]]
    viewer.page.get_by_role("button", name="Version 2").click()
    expect(viewer.page.locator(".mark.edited")).to_have_count(2)
