"""Pages: what is on each, and how little is laid out again."""

import re
from functools import cache

import pytest

from redraft.core.errors import RedraftError
from redraft.units.doc.dialect import DIALECT
from redraft.units.doc.layout import pagination
from redraft.units.doc.layout.book import book_of
from redraft.units.doc.unit import UNIT
from redraft.units.protocol import Scope
from tests.doc.contract import contract, paragraph, run
from tests.support.documents import blank, document_of, edited, exported, from_markup, imported


def words_on(page):
    return " ".join("".join(re.findall(">([^<]+)</text>", page.sheet.svg)).split())


def pages_of(snapshot):
    return [words_on(page) for _, page in book_of(snapshot).pages()]


@cache
def long_report():
    def build(document):
        document.footer().append_paragraph("Page ").append_page_number().append_text(" of ").append_page_number("pages")
        item = document.append_list(["First"], "number")[0]
        for number in range(14):
            document.append_heading(f"Part {number}").set_layout(page_break_before=True)
            document.append_paragraph("word " * 200).add_footnote(f"Note {number}")
            item.insert_after("Item").move_after(document.append_paragraph("text " * 200))

    return imported(exported(edited(blank(), build)))


@pytest.fixture
def stretches(monkeypatch):
    """The sizes of the copies that the engine is given, with stretches made short."""
    sizes, engine = [], pagination.Engine
    monkeypatch.setattr(pagination, "_LONGEST", 8_000)
    monkeypatch.setattr(pagination, "Engine", lambda data: sizes.append(len(data)) or engine(data))
    return sizes


def test_each_paragraph_has_a_box():
    [picture] = UNIT.draw(contract(), Scope())
    boxes = {box.location: box for box in picture.boxes}
    assert {"header 1", "paragraph 4, text box 1", "table 1, row 3, cell 2", "footnote 1"} <= set(boxes)
    tops = [boxes[name].top for name in ("header 1", *(f"paragraph {n}" for n in range(1, 9)), "footnote 1")]
    assert tops == sorted(tops)
    assert not picture.undrawn


def test_deleted_words_do_not_show():
    assert "Invoices come each and every month." in pages_of(contract())[0]


def test_chinese_wraps_and_is_drawn_from_the_bundled_font():
    [picture] = UNIT.draw(document_of("第三季營收成長" * 10), Scope())
    assert not picture.undrawn
    assert picture.svg.count("<use") >= 70
    assert 25 < picture.boxes[0].height < 40


def test_what_cannot_be_drawn_is_named():
    shape = '<v:shape xmlns:v="urn:schemas-microsoft-com:vml" style="width:99pt;height:50pt"/>'
    [picture] = UNIT.draw(from_markup(paragraph(f"<w:r><w:object>{shape}</w:object></w:r>")), Scope())
    assert picture.undrawn == ["Embedded object"]


def test_a_page_that_is_not_there():
    with pytest.raises(RedraftError, match="no page 2"):
        UNIT.draw(contract(), Scope(pages=[2]))


def test_stretches_give_the_pages_of_the_whole(monkeypatch, stretches):
    pages = pages_of(long_report())
    assert len(stretches) > 3
    assert all(f"Page {number} of 15" in words for number, words in enumerate(pages, 1))
    monkeypatch.setattr(pagination, "_LONGEST", 1 << 30)
    tree = DIALECT.tree(long_report())
    assert (whole := pagination.Pagination(tree, None)).at_once(tree)
    assert pages == [words_on(page) for page in whole.through(tree, 99)]


def test_an_edit_lays_out_only_its_own_stretch_again(stretches):
    before = pages_of(base := edited(long_report(), "d.footer().paragraph(1).delete()"))
    stretches.clear()
    after = pages_of(edited(base, "d.replace('Part 13', 'Annex')"))
    assert len(stretches) == 1
    assert after[:-1] == before[:-1]
    assert "Annex" in after[-1]


def test_a_continuous_section_in_columns_shares_its_page():
    setup = '<w:sectPr><w:type w:val="continuous"/><w:cols w:num="{}"/></w:sectPr>'
    body = (
        paragraph(run("Title"), look=setup.format(1))
        + paragraph(run("Left"))
        + paragraph(run("Right"), look=setup.format(2))
    )
    left, right = UNIT.draw(from_markup(body), Scope(pages=[1]))[0].boxes[1:3]
    assert left.top == right.top


def test_a_long_row_that_holds_a_table_runs_on_to_later_pages():
    script = "cell = d.append_table([['Top']]).cell(1, 1); cell.append_table([['Inner']])\n"
    script += "for n in range(150): cell.append_paragraph(f'Line {n} of the long cell')"
    pictures = UNIT.draw(edited(blank(), script), Scope())
    assert all(box.top + box.height < picture.height for picture in pictures for box in picture.boxes)
    assert sum(len(picture.boxes) for picture in pictures) > 150
