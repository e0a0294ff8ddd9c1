"""Deciding on an agent's work."""

from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from redraft.client.connection import TRUNK


def test_a_reviewer_reopens_sees_the_second_round_and_merges(team, prices, visit):
    unit, draft = prices
    team.set(unit, draft, "B2", 5)
    team.ready(draft, "More tea.")
    mei = visit(team.mei)
    row = mei.page.get_by_role("region", name="Waiting for review").get_by_role("link", name=f"Prices {unit}")
    for detail in ("More tea.", "1 change", "agent"):
        expect(row).to_contain_text(detail)
    row.click()
    expect(mei.page.locator(".mark.edited")).to_have_count(1)
    expect(mei.page.locator(".mark.recalculated")).to_have_count(2)
    expect(mei.page.locator(".tile img").first).to_be_visible()
    mei.expect_cell("B2", "5")
    mei.tab("Trunk").click()
    mei.expect_cell("B2", "1")

    mei.tab("Draft").click()
    mei.expect_cell("C3", "20")
    mei.tab("Comments").click()
    mei.page.get_by_label("Comment on Data!C3").fill("Rice costs 25 now.")
    mei.button("Comment").click()
    expect(mei.page.get_by_role("article")).to_contain_text("Rice costs 25 now.")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(team.agent.call, "wait", {}, draft)
        mei.decide("Reopen", "See my comment.")
        verdict = waiting.result()
    assert (verdict["decision"], verdict["message"]) == ("reopened", "See my comment.")
    assert [thread["location"] for thread in verdict["threads"]] == ["Data!C3"]

    team.execute(unit, draft, "s = workbook.sheet('Data'); s.range('C3').set_value(25); s.insert_rows(3)")
    team.ready(draft, "More tea, dearer rice.")
    expect(mei.text("More tea, dearer rice.")).to_be_visible()
    expect(mei.page.get_by_role("article").get_by_role("button", name="Data!C4")).to_be_visible()
    mei.tab("Changes").click()
    edits = mei.page.locator(".change:not(.result)")
    expect(edits).to_have_count(3)
    mei.tab("Since your last look").click()
    expect(edits).to_have_count(2)

    mei.decide("Merge")
    expect(mei.text("is now version 2 on trunk")).to_be_visible()
    expect(mei.tab("Trunk")).to_have_attribute("aria-selected", "true")
    mei.expect_cell("C4", "25")
    assert team.values(unit, TRUNK, "F1") == [[190]]


def test_a_merge_is_reverted_through_another_review(team, prices, visit):
    unit, draft = prices
    team.set(unit, draft, "B2", 5)
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.decide("Mark ready", "By hand.")
    expect(mei.text("Waiting for review")).to_be_visible()
    mei.decide("Merge")
    mei.decide("Revert")
    expect(mei.text("Undoes an earlier merge")).to_be_visible()
    assert team.values(unit, TRUNK, "B2") == [[5]]
    mei.decide("Merge")
    assert team.values(unit, TRUNK, "B2") == [[1]]


def test_discarding_leaves_trunk_alone(team, prices, visit):
    unit, draft = prices
    team.set(unit, draft, "B2", 5)
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.decide("Discard", "Not needed.")
    expect(mei.text("Discarded by mei. Not needed.")).to_be_visible()
    expect(mei.button("Edit")).to_have_count(0)
    assert team.values(unit, TRUNK, "B2") == [[1]]


def test_an_unticked_change_stays_out_of_the_preview_and_the_merge(team, prices, visit):
    unit, draft = prices
    team.set(unit, draft, "B2", 5)
    team.set(unit, draft, "C4", 31)
    team.ready(draft)
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.page.get_by_label("Include Data!B2").uncheck()
    mei.expect_cell("B2", "1")
    expect(mei.page.locator(".change.result", has_text="F1")).to_contain_text("143")
    mei.button("Merge").click()
    expect(mei.dialog).to_contain_text("1 change · 1 left out")
    mei.confirm("Merge")
    assert team.values(unit, TRUNK, "F1") == [[143]]


def test_conflicts_arrive_live_and_block_the_merge_until_decided(team, prices, visit):
    unit, draft = prices
    team.set(unit, draft, "B2", 5)
    team.set(unit, draft, "C4", 31)
    team.ready(draft)
    mei, inbox = visit(team.mei, f"worktrees/{draft}"), visit(team.omar)
    mei.expect_cell("B2", "5")
    team.set(unit, TRUNK, "B2", 7)
    team.set(unit, TRUNK, "C4", 32)
    expect(inbox.page.get_by_role("link", name=f"Prices {unit}")).to_contain_text("2 conflicts")
    expect(mei.text("Decide 2 conflicts before merging.")).to_be_visible()
    expect(mei.button("Merge")).to_be_disabled()
    first, second = (mei.page.get_by_role("region", name=f"Conflict at Data!{cell}") for cell in ("B2", "C4"))
    expect(first.locator(".base")).to_contain_text("1")
    expect(first.get_by_role("button", name="Keep trunk's · owner")).to_contain_text("7")
    first.get_by_role("button", name="Use the draft's").click()
    second.get_by_label("Another value").fill("1,000")
    second.get_by_role("button", name="Use this").click()
    mei.decide("Merge")
    assert team.values(unit, TRUNK, "B2:C4") == [[5, 10], [2, 20], [3, 1000]]


def test_a_draft_that_changes_under_the_dialog_is_not_merged(team, prices, visit):
    unit, draft = prices
    team.set(unit, draft, "B2", 5)
    team.ready(draft)
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.button("Merge").click()
    expect(mei.dialog).to_contain_text("1 change")
    team.agent.call("reopen", {}, draft)
    team.set(unit, draft, "B2", 5000)
    team.ready(draft, "Second thoughts.")
    expect(mei.text("Second thoughts.")).to_be_attached()
    mei.dialog.get_by_role("button", name="Merge").click()
    expect(mei.dialog.get_by_role("alert")).to_contain_text("nothing was merged")
    assert team.values(unit, TRUNK, "B2") == [[1]]


def test_warnings_are_shown_before_a_merge_and_files_can_merge_apart(team, visit):
    first, second = team.add_prices(), team.add_prices()
    draft = team.draft(first, second)
    team.execute(first, draft, "s = workbook.sheet('Data'); s.range('H1').set_value(s.range('B2').get_value())")
    team.set(second, draft, "B2", 5)
    team.set(first, TRUNK, "B2", 9)
    team.ready(draft)
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.button("Merge").click()
    expect(mei.dialog.locator(".warning")).to_contain_text("B2")
    mei.dialog.get_by_role("checkbox").last.uncheck()
    mei.confirm("Merge anyway")
    expect(mei.text("Partly merged.")).to_be_visible()
    assert (team.values(first, TRUNK, "H1"), team.values(second, TRUNK, "B2")) == ([[1]], [[1]])


def test_ten_thousand_cells_are_one_line_and_keys_jump_between_changes(team, prices, visit):
    unit, draft = prices
    fill = "workbook.add_sheet('Big').range('A1').set_values([[n] * 10 for n in range(1000)])"
    team.execute(unit, draft, f"{fill}; workbook.sheet('Data').range('C900').set_value('far')")
    team.set(unit, draft, "A2", "coffee")
    mei = visit(team.mei, f"worktrees/{draft}")
    entries = mei.page.locator(".change .entry")
    expect(entries).to_have_count(4)
    expect(entries.filter(has_text="10,000")).to_have_count(1)
    entries.filter(has_text="Data A2").click()
    mei.keys.press("j")
    expect(mei.page.get_by_label("Formula bar")).to_have_value("far")
    expect(mei.page.locator(".mark.active")).to_be_in_viewport()
    mei.keys.press("k")
    expect(mei.page.get_by_label("Formula bar")).to_have_value("coffee")
    entries.filter(has_text="Data A2").dblclick()
    mei.keys.press("j")
    expect(mei.page.get_by_label("Formula bar")).to_have_value("far")


def test_compare_keeps_shared_rows_level_and_scrolls_together(team, prices, visit):
    unit, draft = prices
    code = "s = workbook.sheet('Data'); s.range('B4').set_value(8); s.insert_rows(4, 3); s.delete_rows(2)"
    team.execute(unit, draft, code)
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.tab("Compare").click()
    mei.expect_level(".mark.edited")
    mei.page.locator(".grid").first.hover()
    mei.page.mouse.wheel(0, 700)
    expect(mei.page.locator(".grid").last).to_have_js_property("scrollTop", 700)


def test_a_control_that_the_role_lacks_says_why(team, prices, visit):
    unit, draft = prices
    team.set(unit, draft, "B2", 5)
    team.ready(draft)
    viewer = visit(team.viewer, f"worktrees/{draft}")
    expect(viewer.text("This takes the editor role. Yours is viewer.")).to_be_visible()
    for name in ("Merge", "Reopen", "Discard", "Edit"):
        expect(viewer.button(name)).to_be_disabled()
        expect(viewer.button(name)).to_have_attribute("title", "This takes the editor role. Yours is viewer.")
    viewer.expect_cell("B2", "5")
    expect(viewer.page.get_by_role("checkbox")).to_have_count(0)
