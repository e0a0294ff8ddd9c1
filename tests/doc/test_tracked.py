"""Accepting every tracked change gives the draft, and rejecting every one gives the base."""

import random
from itertools import count

import pytest

from redraft.units.doc.unit import UNIT
from redraft.units.protocol import Destination
from tests.doc import random_edits
from tests.doc.contract import contract
from tests.doc.revisions import reading
from tests.support.documents import body_markup, edited, exported


def assert_tracked(base, draft):
    tracked = exported(draft, tracked_from=base, author="Mei")
    assert reading(tracked, accept=True) == reading(exported(draft), accept=True)
    assert reading(tracked, accept=False) == reading(exported(base), accept=False)


@pytest.mark.parametrize(
    "script",
    [
        "d.replace('Supplier', 'Vendor')",
        "d.replace('every month', 'every year')",
        "d.paragraph(2).set_format('order', bold=True).set_layout(align='center').set_link('The', '#term')",
        "d.paragraph(3).delete()",
        "d.paragraph(3).move_before(d.paragraph(1)); d.paragraph(3).move_after(d.paragraph(4))",
        "d.paragraph(3).split(9); d.paragraph(1).join_next()",
        "d.append_paragraph('More'); d.append_table([[1]])",
        "d.paragraphs()[-1].delete(); d.append_list(['a', 'b'])",
        "d.table(1).delete_rows(2).append_rows([['Agent', 5]]).insert_columns(2).delete_columns(1)",
        "d.table(1).cell(2, 1).append_table([['Inner']])",
        "d.table(1).merge_cells(2, 1, 2, 2)",
        "d.table(1).move_after(d.paragraph(1))",
        "d.paragraph(1).append_image('logo.png').add_footnote('New'); d.footer().set_text('Foot')",
        "d.append_section().set_page(orientation='landscape'); d.append_paragraph('Wide')",
    ],
)
def test_each_kind_of_edit(script):
    assert_tracked(contract(), edited(contract(), script))


@pytest.mark.parametrize("seed", range(25))
def test_random_edits(seed):
    chance, numbers = random.Random(seed), count(100)

    def script(document):
        for _ in range(8):
            random_edits.edit(document, chance, lambda: f"tk{next(numbers)}z")
        # Word cannot track a section break that ends the document.
        document.append_paragraph("Last")

    assert_tracked(random_edits.start(), edited(random_edits.start(), script))


def test_only_the_words_that_differ_are_marked_and_others_keep_their_credit():
    markup = body_markup(
        edited(contract(), "d.replace('the order', 'the sale')"), tracked_from=contract(), author="Mei"
    )
    assert [markup.count(f'w:author="{name}"') for name in ("Mei", "Ann")] == [2, 2]
    assert '<w:delText xml:space="preserve">order</w:delText>' in markup


def test_what_word_cannot_track_is_named():
    draft = edited(contract(), "d.define_style('Normal', size=9); d.comments()[0].set_text('Fine')")
    [notice] = UNIT.write(draft, Destination(suffix=".docx", tracked_from=contract()))[1]
    assert "styles and comments" in notice.message
