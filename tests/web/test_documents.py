"""Reviewing and editing a document."""

import io
from base64 import b64decode

import docx
import pytest
from playwright.sync_api import expect

from redraft.client.connection import TRUNK

TEXTS = ["Payment is due in thirty days.", "The supplier ships weekly.", "Either side may end this."]


def drafted(team, texts):
    document = docx.Document()
    for text in texts:
        document.add_paragraph(text)
    document.save(path := team.path(".docx"))
    return (unit := team.add(path)), team.draft(unit)


@pytest.fixture
def contract(team):
    return drafted(team, TEXTS)


def paragraphs(team, unit, target):
    return team.execute(unit, target, "[each.get_text() for each in document.paragraphs()]", mode="read")["value"]


def test_words_are_marked_commented_on_and_merged(team, contract, visit):
    unit, draft = contract
    team.execute(unit, draft, "document.replace('thirty', 'sixty'); document.paragraph(3).delete()")
    team.ready(draft)
    mei = visit(team.mei, f"worktrees/{draft}")
    expect(mei.page.locator(".change del").first).to_have_text("thirty")
    expect(mei.page.locator(".change ins")).to_have_text("sixty")
    mei.keys.press("j")
    expect(mei.tab("Compare")).to_have_attribute("aria-selected", "true")
    expect(mei.page.locator(".mark.removed.active")).to_be_in_viewport()
    old, new = (mei.page.locator(f".word.{side}") for side in ("removed", "added"))
    expect(old).to_have_count(2)
    expect(new).to_have_count(1)
    line, word = mei.box("Payment").bounding_box(), new.bounding_box()
    assert word["x"] - line["x"] == pytest.approx(3.6 * word["width"], rel=0.15), "“sixty” follows “Payment is due in”"
    mei.box("The supplier").click()
    mei.tab("Comments").click()
    mei.page.get_by_label("Comment on Paragraph 2").fill("Daily?")
    mei.button("Comment").click()
    expect(mei.page.locator(".mark.comment")).to_have_count(1)
    mei.decide("Merge")
    assert paragraphs(team, unit, TRUNK) == ["Payment is due in sixty days.", TEXTS[1]]


def test_side_by_side_the_same_paragraph_stays_level(team, visit):
    unit, draft = drafted(team, [f"Clause {n}." for n in range(120)])
    team.execute(unit, draft, "document.paragraph(101).set_text('Clause 100, changed.')")
    team.execute(unit, draft, "for n in range(40): document.paragraph(1).insert_after('New.')")
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.tab("Compare").click()
    mei.page.locator(".change .entry", has_text="changed").last.click()
    marks = mei.page.locator(".mark.edited.active")
    expect(marks).to_have_count(2)
    expect(marks.first).to_be_in_viewport()
    expect(marks.last).to_be_in_viewport()
    mei.expect_level(".mark.edited.active")


def test_a_long_document_is_laid_out_as_far_as_it_is_read(team, visit):
    unit, draft = drafted(team, [f"Clause {n}." for n in range(250)])
    outline = team.agent.call("view", {"query": {"pages": 2}}, draft, unit)["view"]
    assert (len(outline["pages"]), outline["more"]) == (2, True)
    mei = visit(team.mei, f"worktrees/{draft}")
    expect(mei.box("Clause 0.")).to_be_visible()
    mei.page.evaluate("void setInterval(() => document.querySelector('.pages').scrollBy(0, 2000), 200)")
    expect(mei.box("Clause 249.")).to_be_attached()


def test_anothers_words_show_before_their_page_has_been_laid_out(team, contract, visit):
    unit, draft = contract
    mei = visit(team.mei, f"worktrees/{draft}")
    expect(mei.box("Payment")).to_be_visible()
    held = []
    mei.page.route("**/view", lambda route: held.append(route), times=1)
    team.execute(unit, draft, "document.replace('thirty', 'sixty')")
    expect(mei.page.locator(".text-editor")).to_have_text("Payment is due in sixty days.")
    held[0].continue_()
    expect(mei.page.locator(".text-editor")).to_have_count(0)
    expect(mei.box("sixty")).to_be_visible()


def test_a_paragraph_is_typed_in_formatted_split_and_joined(team, contract, visit):
    unit, draft = contract
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.edit()
    mei.box("Payment").click()
    mei.keys.press("End")
    mei.keys.type("\n😀 ")
    mei.compose(["ㄈ", "ㄈㄨ"], "付款")
    mei.keys.press("Control+b")
    mei.keys.type("now")
    for key in ["Home", "Shift+ArrowRight", "Control+i", "Escape"]:
        mei.keys.press(key)
    expect(mei.box("付款now")).to_be_visible()
    exported = team.agent.call("export", {}, draft, unit)["data"]
    runs = docx.Document(io.BytesIO(b64decode(exported))).paragraphs[1].runs
    assert ["".join(run.text for run in runs if getattr(run, name)) for name in ("bold", "italic")] == ["now", "😀"]

    mei.box("Either side").click()
    for key in ["Home", "Backspace", "Space", "Escape"]:
        mei.keys.press(key)
    expect(mei.box("weekly. Either")).to_be_visible()
    assert paragraphs(team, unit, draft) == [TEXTS[0], "😀 付款now", f"{TEXTS[1]} {TEXTS[2]}"]
    mei.button("Undo").click()
    expect(mei.box("Paragraph 4: Either")).to_be_visible()


def test_two_people_typing_in_one_paragraph_both_keep_their_text(team, contract, visit):
    unit, draft = contract
    mei, omar = visit(team.mei, f"worktrees/{draft}"), visit(team.omar, f"worktrees/{draft}")
    for visitor, text in ((mei, " By transfer."), (omar, " No cheques.")):
        visitor.edit()
        visitor.box("Payment").click()
        visitor.keys.press("End")
        visitor.keys.type(text)
    expect(mei.page.locator(".mark.peer")).to_have_text("omar")
    team.execute(unit, draft, "document.paragraph(2).delete()")
    for visitor in (mei, omar):
        visitor.button("Save").click()
        visitor.saved()
    expect(mei.box("No cheques.")).to_be_visible()
    first, last = paragraphs(team, unit, draft)
    assert "By transfer." in first and "No cheques." in first and last == TEXTS[2]


def test_a_conflict_in_text_is_decided_with_one_click(team, contract, visit):
    unit, draft = contract
    team.execute(unit, draft, "document.replace('thirty', 'sixty')")
    team.execute(unit, TRUNK, "document.replace('thirty', 'ten')")
    team.ready(draft)
    mei = visit(team.mei, f"worktrees/{draft}")
    expect(mei.page.locator(".conflict mark")).to_have_text(["ten", "sixty"])
    mei.page.get_by_role("button", name="Use the draft's").click()
    mei.decide("Merge")
    assert paragraphs(team, unit, TRUNK)[0] == "Payment is due in sixty days."
