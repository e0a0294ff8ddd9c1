"""The same flows on a workbook, a document and a presentation, with two browsers and an agent."""

import docx
import openpyxl
import pptx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from playwright.sync_api import expect
from pptx.util import Pt

from redraft.client.connection import TRUNK

TEXTS = ["apples", "pears", "plums"]
SCRIPT_LINK = "javascript:alert(1)"


class Sheet:
    """Each type has three places with text. The script `shift` moves them all along, the second to `moved`."""

    suffix = ".xlsx"
    shift = "workbook.sheet('Data').insert_rows(1)"
    moved = "Data!A4"
    read = "[row[0] for row in workbook.sheet('Data').range('A1:A9').get_values() if row[0]]"

    def save(self, path, texts, link):
        book = openpyxl.Workbook()
        book.active.title = "Data"
        for index, text in enumerate(texts):
            book.active.cell(2 * index + 1, 1, text).hyperlink = link
        book.save(path)

    def replace(self, old, new):
        return f"workbook.sheet('Data').replace({old!r}, {new!r})"

    def select(self, visitor, index, text):
        visitor.expect_cell(f"A{2 * index + 1}", text)

    def retype(self, visitor, index, old, new):
        self.select(visitor, index, old)
        visitor.keys.type(f"{new}\n")


class Document:
    suffix = ".docx"
    shift = "document.paragraph(1).insert_before('')"
    moved = "Paragraph 3"
    read = "[each.get_text() for each in document.paragraphs() if each.get_text()]"

    def save(self, path, texts, link):
        made = docx.Document()
        for text in texts:
            run = (paragraph := made.add_paragraph()).add_run(text)
            if link:
                id = made.part.relate_to(link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
                paragraph._p.append(wrapper := OxmlElement("w:hyperlink", {qn("r:id"): id}))
                wrapper.append(run._r)
        made.save(path)

    def replace(self, old, new):
        return f"document.replace({old!r}, {new!r})"

    def select(self, visitor, index, text):
        visitor.box(text).click()

    def retype(self, visitor, index, old, new):
        self.select(visitor, index, old)
        visitor.retype(new)


class Deck(Document):
    suffix = ".pptx"
    shift = "presentation.add_slide('Blank').move_to(1)"
    moved = "Slide 2, shape “TextBox 2”"
    read = "[shape.get_text() for shape in presentation.slides()[-1].shapes()]"

    def save(self, path, texts, link):
        made = pptx.Presentation()
        shapes = made.slides.add_slide(made.slide_layouts[6]).shapes
        for index, text in enumerate(texts):
            (box := shapes.add_textbox(Pt(50), Pt(100 + 100 * index), Pt(600), Pt(60))).text = text
            if link:
                box.text_frame.paragraphs[0].runs[0].hyperlink.address = link
        made.save(path)

    def replace(self, old, new):
        return f"presentation.slides()[-1].replace({old!r}, {new!r})"

    def retype(self, visitor, index, old, new):
        visitor.box(old).dblclick()
        visitor.retype(new)


@pytest.fixture(params=[Sheet, Document, Deck])
def kind(request):
    return request.param()


def drafted(team, kind, texts=TEXTS, link=None):
    kind.save(path := team.path(kind.suffix), texts, link)
    return (unit := team.add(path)), team.draft(unit)


def test_from_a_comment_through_a_second_round_and_a_conflict_to_merge_and_revert(team, kind, visit):
    unit, draft = drafted(team, kind)
    team.execute(unit, draft, kind.replace("apples", "figs"))
    team.ready(draft)
    mei, omar = visit(team.mei, f"worktrees/{draft}"), visit(team.omar, f"worktrees/{draft}")
    expect(mei.page.locator(".mark.active")).to_be_visible()
    kind.select(mei, 1, "pears")
    mei.tab("Comments").click()
    mei.page.get_by_label("Comment on").fill("Ripe?")
    mei.button("Comment").click()
    expect(omar.page.locator(".mark.comment")).to_have_count(1)
    mei.decide("Reopen", "Check the plums.")
    verdict = team.agent.call("wait", {}, draft)
    assert (verdict["message"], verdict["threads"][0]["comments"][0]["text"]) == ("Check the plums.", "Ripe?")

    team.execute(unit, draft, f"{kind.shift}\n{kind.replace('plums', 'dates')}")
    team.ready(draft)
    expect(mei.page.get_by_role("article").get_by_role("button", name=kind.moved)).to_be_visible()
    mei.tab("Changes").click()
    changes = mei.page.locator(".change")
    expect(changes).to_have_count(3)
    mei.tab("Since your last look").click()
    expect(changes).to_have_count(2)
    mei.tab("All changes").click()
    expect(changes).to_have_count(3)

    team.execute(unit, TRUNK, kind.replace("apples", "limes"))
    expect(mei.button("Merge")).to_be_disabled()
    omar.page.get_by_role("button", name="Use the draft's").click()
    expect(mei.button("Merge")).to_be_enabled()
    changes.filter(has_text="dates").get_by_role("checkbox").uncheck()
    mei.decide("Merge")
    expect(omar.text("Merged by mei.")).to_be_visible()
    assert team.execute(unit, TRUNK, kind.read, mode="read")["value"] == ["figs", "pears", "plums"]
    omar.decide("Revert")
    expect(omar.text("Undoes an earlier merge")).to_be_visible()
    omar.decide("Merge")
    assert team.execute(unit, TRUNK, kind.read, mode="read")["value"] == ["limes", "pears", "plums"]


def test_edits_arrive_once_through_lost_replies_and_undo_takes_back_only_ones_own(team, kind, visit):
    unit, draft = drafted(team, kind)
    mei, omar = visit(team.mei, f"worktrees/{draft}"), visit(team.omar, f"worktrees/{draft}")
    mei.edit()
    omar.edit()
    mei.lose_replies("edit", times=2)
    kind.retype(mei, 0, "apples", "figs")
    mei.saved()
    kind.retype(omar, 1, "pears", "limes")
    omar.saved()
    team.execute(unit, draft, kind.replace("plums", "dates"))
    expect(mei.page.get_by_role("img", name="Also here: omar, agent")).to_be_visible()
    expect(omar.page.locator(".change ins")).to_have_text(["figs", "limes", "dates"])
    mei.lose_replies("undo", times=1)
    mei.button("Undo").click()
    expect(omar.page.locator(".change ins")).to_have_text(["limes", "dates"])
    expect(mei.button("Redo")).to_be_enabled()
    expect(mei.button("Undo")).to_be_disabled()
    history = team.agent.call("history", {}, draft, unit)["revisions"]
    assert [each["author"] for each in history if each["revision"] > 1] == ["mei", "agent", "omar", "mei"]


def test_a_files_text_is_never_markup_and_its_links_lead_nowhere(team, kind, visit):
    markup = "</svg><img src=x onerror=alert(1)>"
    unit, draft = drafted(team, kind, [markup, "pears"], SCRIPT_LINK)
    team.execute(unit, draft, kind.replace("pears", f"<a href={SCRIPT_LINK}>x</a>"))
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.page.on("dialog", lambda dialog: mei.faults.append(dialog.message))
    expect(mei.page.locator(".change")).to_contain_text(f"<a href={SCRIPT_LINK}>x</a>")
    expect(mei.page.locator(".mark.active")).to_be_visible()
    kind.select(mei, 0, markup)
    expect(mei.page.locator(".pane img").first).to_be_visible()
    links = mei.page.locator("a").evaluate_all("all => all.map(each => each.getAttribute('href'))")
    assert set(links) == {"#/"}
    expect(mei.page.locator("img[src=x], .pane svg")).to_have_count(0)
