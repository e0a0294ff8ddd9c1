"""An edit touches what it names, and leaves the markup around it."""

import re

import pytest

from redraft.core.errors import RedraftError
from redraft.units.doc.unit import UNIT
from redraft.units.protocol import Destination
from tests.doc.contract import contract
from tests.support.documents import body_markup, document_of, edited, exported, facade, parts, summaries, texts


def between(markup, start, end):
    return re.sub("<[^>]*>", "", re.search(f"<w:{start} [^>]*>(.*?)<w:{end} ", markup)[1])


def test_text_reads_as_with_tracked_changes_accepted():
    assert texts(contract())[2:4] == ["Invoices come each and every month.", "See thirty days on page 9"]


def test_new_text_keeps_formats_bookmarks_and_comment_anchors():
    draft = edited(contract(), "d.paragraph(2).set_text('The Supplier pays up within sixty days of each order.')")
    runs = [(run["text"], run.get("bold"), run.get("italic")) for run in facade(draft).paragraph(2).runs()]
    assert ("plier ", None, True) in runs
    assert ("sixty days", True, None) in runs
    markup = body_markup(draft)
    assert between(markup, "bookmarkStart", "bookmarkEnd") == "sixty days"
    assert between(markup, "commentRangeStart", "commentRangeEnd") == "pays up within"


def test_typing_inside_a_tracked_insertion_is_not_credited_to_its_author():
    draft = edited(contract(), "d.replace('and every', 'and nearly every')")
    runs = [(run["text"], run.get("inserted_by")) for run in facade(draft).paragraph(3).runs() if run["text"]]
    assert [text.strip() for text, author in runs if author] == ["each and", "every month"]
    assert "<w:delText>weekly</w:delText>" in body_markup(draft)


def test_fields_survive_a_rewrite_around_them():
    markup = body_markup(edited(contract(), "d.paragraph(4).set_text('Compare thirty days at page 9')"))
    assert re.findall("<w:instrText>([^<]*)", markup) == ["REF term", "PAGEREF term"]
    assert re.sub("<[^>]*>", "", re.search('"separate"/>(.*?)<w:fldChar', markup)[1]) == "thirty days"


@pytest.mark.parametrize(
    ("text", "is_kept"), [("Sheet 1", True), ("Page 2", True), ("Page one", False), ("Confidential", False)]
)
def test_a_page_number_that_is_deleted_or_written_over_does_not_come_back(text, is_kept):
    draft = edited(contract(), f"d.append_paragraph('Page ').append_page_number().set_text({text!r})")
    assert texts(draft)[-1] == text
    assert (" PAGE " in body_markup(draft)) == is_kept


def test_a_cross_reference_goes_with_its_text():
    markup = body_markup(edited(contract(), "d.paragraph(4).set_text('See page 9')"))
    assert re.findall("<w:instrText>([^<]*)", markup) == ["PAGEREF term"]


def test_a_footnote_among_replaced_words_does_not_split_the_new_one():
    script = "p = d.append_paragraph('Ask sales'); p.add_footnote('Note.'); p.append_text(' or vendors')"
    markup = body_markup(edited(contract(), f"{script}; p.set_text('Ask lawyers')"))
    assert re.search("Ask lawyers</w:t></w:r><w:r>(?:(?!<w:t).)*<w:footnoteReference", markup)


def test_a_content_control_that_is_filled_in_stops_being_a_prompt():
    markup = body_markup(edited(contract(), "d.replace('Your name', 'Lin Mei')"))
    assert re.search('<w:id w:val="5"/></w:sdtPr><w:sdtContent><w:r><w:t[^>]*>Lin Mei<', markup)


def test_replace_reaches_tables_headers_notes_and_text_boxes():
    document = facade(contract())
    assert document.replace("Supplier", "Vendor") == 5
    assert {each.location for each in document.find("Vendor")} == {
        "paragraph 2",
        "paragraph 4, text box 1",
        "table 1, row 2, cell 1",
        "header 1",
        "footnote 1",
    }


def test_only_the_edited_part_is_written_again():
    before, after = (parts(exported(each)) for each in (contract(), edited(contract(), "d.header().set_text('New')")))
    assert [name for name in before | after if before.get(name) != after.get(name)] == ["word/header1.xml"]


def test_an_edit_that_changes_nothing_leaves_the_same_snapshot():
    assert (
        edited(contract(), "p = d.paragraph(2); p.set_text(p.get_text()); d.footer().get_text()").root
        == contract().root
    )


def test_a_deleted_paragraph_leaves_nothing_in_the_file():
    pictured = "d.paragraph(3).append_image('logo.png').set_link('Invoices', 'https://example.com/secret')"
    package = parts(exported(edited(edited(contract(), pictured), "d.paragraph(3).delete(); d.paragraph(2).delete()")))
    assert not [name for name, data in package.items() if re.search(rb"secret|sends them|Too long|PNG", data)]


def test_a_table_of_contents_is_marked_until_it_is_refreshed():
    base = edited(contract(), "d.insert_table_of_contents(d.paragraph(1))")
    assert "w:dirty" not in body_markup(edited(base, "d.replace('court', 'arbitration')"))
    outdated = edited(base, "d.append_page_break(); d.append_heading('Annex')")
    assert 'w:dirty="true"' in body_markup(outdated)
    assert [notice.code for notice in UNIT.write(outdated, Destination(suffix=".docx"))[1]] == ["outdated-contents"]
    refreshed = edited(outdated, "d.update_table_of_contents()")
    assert texts(refreshed)[1:3] == ["Terms\t1", "Annex\t2"]
    assert "w:dirty" not in body_markup(refreshed)


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("d.paragraph(0)", "not-found"),
        ("d.paragraph(1).set_text(5)", "invalid-argument"),
        ("d.paragraph(1).set_text('a\\x00')", "invalid-argument"),
        ("d.replace('', 'x')", "invalid-argument"),
        ("d.paragraph(1).set_style('Haeding 1')", "not-found"),
        ("d.paragraph(1).set_format(color='red')", "invalid-argument"),
        ("d.paragraph(1).set_format(size=float('nan'))", "invalid-argument"),
        ("d.paragraph(1).set_link('Terms', 'file:///etc')", "invalid-argument"),
        ("d.paragraph(1).add_bookmark('TERM')", "already-exists"),
        ("p = d.paragraph(1); p.delete(); p.get_text()", "not-found"),
        ("d.header().paragraph(1).add_footnote('x')", "invalid-argument"),
        ("d.paragraph(1).move_after(d.header().paragraph(1))", "invalid-argument"),
        ("d.table(1).move_after(d.table(1).cell(1, 1).paragraph(1))", "invalid-argument"),
        ("d.table(1).delete_rows(1, 3)", "invalid-argument"),
        ("d.table(1).append_rows([[1, 2, 3]])", "invalid-argument"),
        ("d.append_table([])", "invalid-argument"),
        ("d.section().set_page(margins=400)", "invalid-argument"),
    ],
)
def test_bad_calls_are_refused(script, code):
    with pytest.raises(RedraftError) as refusal:
        edited(contract(), script)
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("script", "summary"),
    [
        ("d.replace('of the order', 'of delivery')", "Paragraph 2: “the order” → “delivery”"),
        ("d.table(1).set_values([[105]], 2, 2)", "Table 1, row 2, cell 2: “100” → “105”"),
        ("d.paragraph(2).set_format('order', italic=True)", "Paragraph 2: “order” now has italic on"),
        ("d.paragraph(1).set_style('Title')", "Paragraph 1 now has style Title"),
        ("d.paragraph(1).move_after(d.paragraph(4))", "Paragraph 1 moved to paragraph 4"),
        ("d.paragraph(2).split(4)", "Paragraph 2 split into 2 paragraphs"),
        ("d.paragraph(1).join_next()", "Paragraph 1 joined from 2 paragraphs"),
        ("d.paragraph(3).delete()", "Paragraph 3 deleted: “Invoices come each and every month.”"),
        ("d.table(1).append_rows([['Agent', 5]])", "Table 1, row 4 added: “Agent | 5”"),
        ("d.table(1).insert_columns(3).set_values([['Due']], column=3)", "Table 1, column 3 added: “Due”"),
        ("d.table(1).delete_columns(2)", "Table 1, column 2 deleted: “Fee / 100 / 200”"),
        ("d.table(1).set_column_widths([90, 80])", "Table 1 now has columns of 90 + 80 pt"),
        ("d.table(1).merge_cells(2, 1, 2, 2)", "Table 1, row 2, cell 1 merged over 2 rows and 2 columns"),
        ("d.footer().set_text('Draft')", "Footer 1 added: “Draft”"),
    ],
)
def test_one_edit_reads_as_one_change_and_can_be_skipped(script, summary):
    draft = edited(contract(), script)
    assert summaries(contract(), draft) == [summary]
    rest = UNIT.without(contract(), draft, [change.id for change in UNIT.diff(contract(), draft, 0).changes])
    assert summaries(contract(), rest) == []
    assert re.findall("<w:tcW[^>]*>", body_markup(rest)) == re.findall("<w:tcW[^>]*>", body_markup(contract()))


def test_a_change_lists_its_words():
    base = document_of("Payment is due in 30 days.")
    [change] = UNIT.diff(base, edited(base, "d.replace('30', '45')"), 0).changes
    assert change.words == [("same", "Payment is due in "), ("deleted", "30"), ("inserted", "45"), ("same", " days.")]
