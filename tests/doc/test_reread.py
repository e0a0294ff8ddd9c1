"""A file that was edited elsewhere comes back as the edits that were made, and no others."""

import io

import docx
import pytest

from redraft.core.merge import Arbiter
from redraft.units.doc.unit import UNIT
from tests.doc.contract import contract
from tests.support.documents import body_markup, document_of, edited, exported, facade, saved, source, summaries, texts
from tests.support.programs import convert_with_libreoffice

BASE = edited(
    contract(),
    "d.footer().append_paragraph('Page ').append_page_number(); d.append_list(['One', 'Two'], 'number');"
    "d.append_image('logo.png'); d.paragraph(2).set_link('order', 'https://example.com'); d.append_table([['Last']])",
)
EDITS = """
d.replace('court', 'arbitration')
d.paragraph(6).insert_after('English prevails.')
d.paragraph(2).set_format('The', underline=True)
d.table(1).delete_rows(3).set_values([[150]], 2, 2)
d.header().set_text('Master agreement')
d.footnotes()[0].set_text('By e-mail.')
"""


def reread(data):
    return UNIT.reread(source(data), BASE)[0]


def through_python_docx(data, folder):
    return saved(docx.Document(io.BytesIO(data)))


def through_libreoffice(data, folder):
    (path := folder / "contract.docx").write_bytes(data)
    return convert_with_libreoffice(path, ".docx", folder).read_bytes()


@pytest.fixture(scope="module", params=[through_python_docx, through_libreoffice])
def save_again(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    return lambda snapshot: reread(request.param(exported(snapshot), folder))


def test_saving_with_no_edit_changes_nothing(save_again):
    assert summaries(BASE, save_again(BASE)) == []


def test_edits_come_back_and_an_open_draft_still_merges(save_again):
    trunk = save_again(edited(BASE, EDITS))
    assert summaries(BASE, trunk) == summaries(BASE, edited(BASE, EDITS))
    assert body_markup(trunk).count("<w:sdt>") == 2
    draft = edited(BASE, "d.replace('Disputes', 'Claims'); d.table(1).set_values([['Seller']], 2)")
    result = UNIT.merge(BASE, trunk, draft, arbiter := Arbiter())
    assert not arbiter.conflicts
    assert texts(result)[6:8] == ["English prevails.", "Claims go to arbitration."]
    assert facade(result).table(1).get_values()[1:] == [["Seller", "150"]]


def test_a_reference_follows_the_words_that_were_edited(tmp_path):
    base = edited(document_of("Fees", "See "), "d.paragraph(1).add_bookmark('f'); d.paragraph(2).append_reference('f')")
    data = through_libreoffice(exported(edited(base, "d.replace('Fees', 'Prices')")), tmp_path)
    assert texts(UNIT.reread(source(data), base)[0]) == ["Prices", "See Prices"]


@pytest.mark.parametrize(
    "script",
    [
        "d.paragraph(2).split(25)",
        "d.paragraph(6).join_next()",
        "d.paragraph(1).move_after(d.paragraph(4))",
        "d.table(1).insert_columns(2).set_values([['Role'], ['Sells'], ['Buys']], column=2)",
        "d.table(1).delete_columns(1)",
        "d.paragraph(1).add_footnote('First'); d.paragraph(1).add_comment('Why?')",
        "d.paragraph(4).append_image('logo.png').set_link('See', 'https://example.org/new')",
    ],
)
def test_structure_is_recognised(script):
    draft = edited(BASE, script)
    result = reread(exported(draft))
    assert summaries(BASE, result) == summaries(BASE, draft)
    exported(result)


def test_a_drafts_row_fits_a_column_that_was_added_elsewhere():
    script = "d.table(1).insert_columns(2).set_values([['Role'], ['Sells'], ['Buys']], column=2)"
    trunk, draft = reread(exported(edited(BASE, script))), edited(BASE, "d.table(1).append_rows([['Agent', 5]])")
    assert facade(UNIT.merge(BASE, trunk, draft, Arbiter())).table(1).get_values()[-1] == ["Agent", "", "5"]


def test_indented_markup_is_no_change():
    word = docx.Document(io.BytesIO(exported(BASE)))
    for properties in word.element.body.iter("{*}tblPr", "{*}sdtPr"):
        properties.text = "\n  "
    assert summaries(BASE, reread(saved(word))) == []
