"""The table of outcomes for documents. Each case runs with either side making either edit."""

import pytest

from redraft.core.merge import Arbiter, Resolution
from redraft.units.doc.unit import UNIT
from tests.doc.contract import contract
from tests.support.documents import CONTEXT, document_of, edited, exported, facade, in_word, merged, summaries, texts

either_way = pytest.mark.parametrize("way", [1, -1])
PLAIN = document_of("Payment is due in 30 days. Late fees apply.", "交貨期為三十天，運費由買方負擔。", "Last.")
ONE, TWO, THREE = texts(PLAIN)


@either_way
@pytest.mark.parametrize(
    ("scripts", "expected"),
    [
        (
            ["d.replace('30', '45')", "d.replace('Late', 'No')"],
            ["Payment is due in 45 days. No fees apply.", TWO, THREE],
        ),
        (["d.replace('三十', '四十')", "d.replace('買方', '賣方')"], [ONE, "交貨期為四十天，運費由賣方負擔。", THREE]),
        (["d.replace('30', '45')"] * 2, [ONE.replace("30", "45"), TWO, THREE]),
        (["d.paragraph(1).split(27)", "d.replace('Late', 'No')"], [ONE[:27], "No fees apply.", TWO, THREE]),
        (["d.paragraph(1).split(27)", "d.paragraph(1).insert_after('New')"], [ONE[:27], ONE[27:], "New", TWO, THREE]),
        (["d.paragraph(2).join_next()", "d.replace('Last', 'End')"], [ONE, f"{TWO}End."]),
        (["d.paragraph(1).move_after(d.paragraph(3))", "d.replace('30', '9')"], [TWO, THREE, ONE.replace("30", "9")]),
        (["d.paragraph(2).delete()", "d.paragraph(2).insert_after('New')"], [ONE, "New", THREE]),
        (["d.paragraph(2).delete()"] * 2, [ONE, THREE]),
    ],
)
def test_edits_that_merge(scripts, expected, way):
    result, conflicts = merged(PLAIN, *scripts[::way])
    assert (texts(result), conflicts) == (expected, [])


@either_way
@pytest.mark.parametrize(
    "scripts",
    [
        ["d.replace('30', '45')", "d.replace('30', '60')"],
        ["d.replace('Payment', 'Payments')", "d.replace('Payment', 'Prepayment')"],
        ["d.replace('三十', '四十')", "d.replace('三十', '三十五')"],
        ["d.replace('三十', '四十')", "d.replace('交貨', '付款')"],
        ["d.paragraph(1).delete()", "d.replace('30', '45')"],
        ["d.paragraph(1).delete()", "d.paragraph(1).set_style('Quote')"],
        ["d.paragraph(1).delete()", "d.paragraph(1).add_footnote('Net')"],
        ["d.paragraph(1).delete()", "d.paragraph(1).move_after(d.paragraph(3))"],
        ["d.paragraph(1).move_after(d.paragraph(2))", "d.paragraph(1).move_after(d.paragraph(3))"],
        ["d.paragraph(1).set_layout(align='right')", "d.paragraph(1).set_layout(align='center')"],
        ["d.paragraph(1).set_format('due', size=9)", "d.paragraph(1).set_format('due', size=20)"],
        ["d.section().set_page('A5')", "d.section().set_page('A3')"],
        ["d.define_style('Normal', size=9)", "d.define_style('Normal', size=12)"],
    ],
)
def test_edits_that_conflict_and_either_side_can_win(scripts, way):
    for take, script in zip(("trunk", "draft"), scripts[::way], strict=True):
        result, conflicts = merged(PLAIN, *scripts[::way], take=take)
        assert len(conflicts) == 1
        assert summaries(PLAIN, result) == summaries(PLAIN, edited(PLAIN, script))


def test_a_conflict_says_where_and_what():
    _, [conflict] = merged(PLAIN, "d.replace('30', '45')", "d.replace('30', '60')")
    assert conflict.message == "Where paragraph 1 had “30”, trunk now has “45” and this draft has “60”."
    assert [conflict.base, conflict.trunk, conflict.draft] == [ONE.replace("30", n) for n in ("30", "45", "60")]


@pytest.mark.parametrize(
    ("take", "value", "expected"),
    [
        ("draft", None, "Payment is due in 60 days. No fees apply."),
        ("both", None, "Payment is due in 45 60 days. No fees apply."),
        ("value", "Pay in 50 days.", "Pay in 50 days."),
    ],
)
def test_a_decision_keeps_the_edits_that_do_not_clash(take, value, expected):
    result, _ = merged(PLAIN, "d.replace('30', '45'); d.replace('Late', 'No')", "d.replace('30', '60')", take, value)
    assert texts(result)[0] == expected


def test_a_decision_lapses_when_trunk_changes_again():
    trunk, later, draft = (edited(PLAIN, f"d.replace('30', '{days}')") for days in (45, 46, 60))
    UNIT.merge(PLAIN, trunk, draft, first := Arbiter())
    UNIT.merge(PLAIN, later, draft, second := Arbiter(dict.fromkeys(first.conflicts, Resolution("draft"))))
    assert len(second.unresolved()) == 1


def test_insertions_at_one_place_are_not_interleaved():
    scripts = (f"d.paragraph(1).insert_after('{name} 1').insert_after('{name} 2')" for name in ("Trunk", "Draft"))
    assert texts(merged(PLAIN, *scripts)[0])[1:5] == ["Trunk 1", "Trunk 2", "Draft 1", "Draft 2"]


@either_way
def test_text_and_formats_of_one_word_are_both_kept(way):
    scripts = "d.paragraph(1).set_format('30', bold=True)", "d.replace('30', '45'); d.paragraph(1).set_format(size=9)"
    result, conflicts = merged(PLAIN, *scripts[::way])
    assert (facade(result).paragraph(1).runs()[1], conflicts) == ({"text": "45", "bold": True, "size": 9}, [])


def test_both_sides_add_notes_lists_pictures_and_a_footer():
    script = "d.paragraph({0}).append_image('logo.png').add_footnote('{0}'); d.append_list(['x'], 'number')"
    result, conflicts = merged(PLAIN, *(f"{script.format(n)}; d.footer().append_paragraph('{n}')" for n in (1, 2)))
    word = in_word(result)
    assert not conflicts
    assert [note.get_text() for note in facade(result).footnotes()] == ["1", "2"]
    assert [each.text for each in word.sections[0].footer.paragraphs] == ["1", "2"]
    assert len({each._p.pPr.numPr.numId.val for each in word.paragraphs[-2:]}) == len(word.inline_shapes) == 2


HEAD, SUPPLIER, BUYER = ["Party", "Fee"], ["Supplier", "100"], ["Buyer", "200"]


@either_way
@pytest.mark.parametrize(
    ("scripts", "expected"),
    [
        (["insert_rows(2, [['A', 1]])", "set_values([[9]], 3, 2)"], [HEAD, ["A", "1"], SUPPLIER, ["Buyer", "9"]]),
        (["delete_rows(2)", "set_values([[9]], 3, 2)"], [HEAD, ["Buyer", "9"]]),
        (["insert_columns(2)", "append_rows([['A', 1]])"], [[a, "", b] for a, b in (HEAD, SUPPLIER, BUYER, "A1")]),
        (["delete_columns(2)", "append_rows([['A']])"], [["Party"], ["Supplier"], ["Buyer"], ["A"]]),
        (["merge_cells(2, 1, 1, 2)", "set_values([[9]], 2, 2)"], [HEAD, ["Supplier\n9", None], BUYER]),
        (
            ["merge_cells(2, 2, 2)", "cell(3, 2).append_paragraph('net')"],
            [HEAD, ["Supplier", "100\n200\nnet"], ["Buyer", None]],
        ),
    ],
)
def test_tables_stay_whole(scripts, expected, way):
    result, conflicts = merged(contract(), *(f"d.table(1).{script}" for script in scripts[::way]))
    assert (facade(result).table(1).get_values(), conflicts) == (expected, [])
    exported(result)


@either_way
@pytest.mark.parametrize(
    ("scripts", "expected"),
    [
        (["delete()", "set_values([[9]], 2, 2)"], [HEAD, ["Supplier", "9"], BUYER]),
        (["delete_columns(2)", "append_rows([['A', 1]])"], [HEAD, SUPPLIER, BUYER, ["A", "1"]]),
        (
            ["delete_rows(2).insert_columns(3)", "set_values([[9]], 2, 2)"],
            [[*r, ""] for r in (HEAD, ["Supplier", "9"], BUYER)],
        ),
    ],
)
def test_what_was_deleted_from_a_table_comes_back_whole(scripts, expected, way):
    result, conflicts = merged(
        contract(), *(f"d.table(1).{s}" for s in scripts[::way]), "draft" if way > 0 else "trunk"
    )
    assert (facade(result).table(1).get_values(), len(conflicts)) == (expected, 1)


@either_way
def test_a_new_reference_to_a_deleted_paragraph_conflicts(way):
    base = edited(PLAIN, "d.paragraph(3).add_bookmark('last')")
    scripts = "d.paragraph(3).delete()", "d.paragraph(1).append_reference('last')"
    result, [conflict] = merged(base, *scripts[::way], "draft" if way > 0 else "trunk")
    assert "now refers to it in paragraph 1" in conflict.message
    assert facade(result).bookmarks() == ["last"]


@either_way
def test_one_name_for_two_bookmarks_is_warned_of(way):
    sides = [edited(PLAIN, f"d.paragraph({number}).add_bookmark('here')") for number in (1, 3)]
    UNIT.merge(PLAIN, *sides[::way], arbiter := Arbiter())
    assert [warning.code for warning in arbiter.warnings] == ["duplicate-bookmark"]


def test_a_script_that_read_what_trunk_changed_is_warned_of():
    session = UNIT.open(PLAIN, CONTEXT)
    session.facade.append_paragraph(session.facade.paragraph(1).get_text())
    for script, expected in ("d.replace('30', '45')", 1), ("d.replace('Last', 'End')", 0):
        UNIT.merge(PLAIN, edited(PLAIN, script), session.snapshot(), arbiter := Arbiter(), session.reads())
        assert [(each.code, "paragraph 1" in each.message) for each in arbiter.warnings] == [
            ("stale-read", True)
        ] * expected


def test_a_revert_keeps_later_work():
    after = edited(PLAIN, "d.replace('30', '45'); d.paragraph(1).split(27); d.paragraph(3).delete()")
    reverted = UNIT.merge(after, edited(after, "d.replace('Late', 'No')"), PLAIN, arbiter := Arbiter())
    assert (texts(reverted), arbiter.conflicts) == ([ONE.replace("Late", "No"), TWO, THREE], {})


def test_a_skipped_footnote_takes_its_mark_along():
    draft = edited(PLAIN, "d.paragraph(1).add_footnote('Net'); d.replace('Last', 'End')")
    [note] = [change.id for change in UNIT.diff(PLAIN, draft, 0).changes if change.location == "paragraph 1"]
    assert summaries(PLAIN, UNIT.without(PLAIN, draft, [note])) == ["Paragraph 3: “Last.” → “End.”"]
