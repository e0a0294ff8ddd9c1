"""Reviewing and editing a presentation."""

import io
from base64 import b64decode

import pptx
import pytest
from playwright.sync_api import expect
from pptx.util import Pt

from redraft.client.connection import TRUNK


@pytest.fixture
def deck(team):
    made = pptx.Presentation()
    for text in ("Opening", "Results", "Outlook"):
        made.slides.add_slide(made.slide_layouts[6]).shapes.add_textbox(Pt(100), Pt(100), Pt(300), Pt(60)).text = text
    made.save(path := team.path(".pptx"))
    return (unit := team.add(path)), team.draft(unit)


def first_shapes(team, unit, target):
    exported = b64decode(team.agent.call("export", {}, target, unit)["data"])
    return [slide.shapes[0] for slide in pptx.Presentation(io.BytesIO(exported)).slides]


def test_slides_show_before_and_after_with_their_findings(team, deck, visit):
    unit, draft = deck
    code = """
presentation.slide(2).shapes()[0].set_text('Record results')
presentation.slide(2).set_notes('Pause here.')
presentation.slide(3).delete()
presentation.slide(1).add_text_box('This runs off the slide', left=660, top=40, width=300, height=40)
"""
    team.execute(unit, draft, code)
    team.ready(draft)
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.tab("Compare").click()
    mei.page.locator(".change .entry", has_text="Record").click()
    expect(mei.page.locator(".pane").first.get_by_role("button", name="Results")).to_be_visible()
    expect(mei.box("Record results")).to_be_visible()
    expect(mei.page.locator(".word.added")).to_have_count(1)
    expect(mei.page.locator(".notes").last).to_contain_text("Pause here.")
    expect(mei.page.locator(".thumbnail img")).to_have_count(3)
    mei.page.get_by_role("button", name="Deleted slide").first.click()
    expect(mei.text("This slide is not in this version")).to_be_visible()
    mei.tab("Checks").click()
    mei.page.get_by_role("button", name="Text off page").click()
    expect(mei.page.locator(".mark.finding.active")).to_be_visible()
    mei.box("Opening").click()
    mei.tab("Comments").click()
    mei.page.get_by_label("Comment on Slide 1").fill("Bolder?")
    mei.button("Comment").click()
    expect(mei.page.locator(".mark.comment")).to_have_count(1)
    mei.decide("Merge")
    assert [shape.text for shape in first_shapes(team, unit, TRUNK)] == ["Opening", "Record results"]


def test_shapes_are_retyped_moved_and_resized_while_another_watches(team, deck, visit):
    unit, draft = deck
    mei, omar = visit(team.mei, f"worktrees/{draft}"), visit(team.omar, f"worktrees/{draft}")
    mei.edit()
    mei.box("Opening").dblclick()
    mei.keys.press("End")
    mei.compose(["ㄎ", "ㄎㄞ"], "開場")
    mei.keys.press("Escape")
    expect(omar.box("Opening開場")).to_be_visible()
    expect(omar.page.locator(".mark.peer")).to_have_text("mei")
    scale = mei.page.locator(".page").bounding_box()["width"] / 720

    def drag(locator, across, down):
        box = locator.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        mei.page.mouse.move(x, y)
        mei.page.mouse.down()
        mei.page.mouse.move(x + across * scale, y + down * scale, steps=3)
        mei.page.mouse.up()
        mei.saved()

    drag(mei.box("Opening開場"), 50, 30)
    drag(mei.page.locator(".handle.x1.y1"), 20, 40)
    mei.keys.press("ArrowLeft")
    mei.saved()
    shape = first_shapes(team, unit, draft)[0]
    assert [each.pt for each in (shape.left, shape.top, shape.width, shape.height)] == [146, 130, 320, 100]


def test_slides_are_reordered_by_dragging_and_by_keyboard(team, deck, visit):
    unit, draft = deck
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.edit()
    thumbnails = mei.page.locator(".thumbnail")
    thumbnails.last.drag_to(thumbnails.first)
    expect(mei.box("Outlook")).to_be_visible()
    expect(thumbnails.first).to_have_attribute("aria-current", "true")
    thumbnails.first.press("Alt+ArrowDown")
    expect(thumbnails.nth(1)).to_have_attribute("aria-current", "true")
    assert [shape.text for shape in first_shapes(team, unit, draft)] == ["Opening", "Outlook", "Results"]
    mei.keys.press("Control+z")
    expect(thumbnails.first).to_have_attribute("aria-current", "true")
