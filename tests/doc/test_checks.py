"""Inspect and lint."""

import pytest

from redraft.units.doc.unit import UNIT
from redraft.units.protocol import Scope
from tests.doc.contract import contract
from tests.support.documents import edited


def inspect(subject, *words):
    return UNIT.inspectors[subject](edited(contract(), "d.paragraphs()[-1].insert_before()"), *words)


def test_the_overview_has_the_outline_the_paragraphs_with_text_and_the_tables():
    overview = inspect("document")
    assert overview["outline"] == [{"paragraph": 1, "level": 1, "text": "Terms"}]
    assert [each["number"] for each in overview["paragraphs"]] == [1, 2, 3, 4, 5, 6, 7, 9]
    assert overview["tables"] == [
        {"number": 1, "after_paragraph": 7, "rows": 3, "columns": 2, "first_row": ["Party", "Fee"]}
    ]
    assert [each["location"] for each in overview["other_text"]] == ["header 1", "footnote 1", "comment 1"]


def test_a_paragraph_shows_its_runs():
    reply = inspect("paragraph", "2")
    assert reply["runs"][:2] == [{"text": "The Sup"}, {"text": "plier ", "italic": True}]
    assert (reply["text"], reply["style"]) == ("The Supplier pays within thirty days of the order.", "Normal")


def test_search_and_tables():
    assert inspect("search", "the", "SUPPLIER")["matches"][1] == {
        "location": "footnote 1",
        "text": "The Supplier sends them.",
    }
    assert inspect("table", "1", "2")["cells"] == [["Supplier", "100"], ["Buyer", "200"]]


def test_a_sound_document_has_no_findings():
    assert UNIT.lint(contract(), Scope()) == []


@pytest.mark.parametrize(
    ("script", "rule", "location", "page"),
    [
        ("d.table(1).set_column_widths([400, 300])", "table-too-wide", "table 1", 1),
        ("d.append_page_break(); d.append_image('logo.png', 700, 20)", "image-too-wide", "paragraph 10", 2),
        ("d.append_heading('Deep', 3)", "skipped-heading-level", "paragraph 9", 1),
        ("d.paragraph(2).delete()", "broken-reference", "paragraph 3", 1),
        ("d.paragraph(1).set_link('Terms', '#nowhere')", "broken-reference", "paragraph 1", 1),
    ],
)
def test_each_rule_finds_its_fault_and_only_once(script, rule, location, page):
    draft = edited(contract(), script)
    [finding] = UNIT.lint(draft, Scope(changed_since=contract()))
    assert (finding.rule, finding.location, finding.page) == (rule, location, page)
    assert finding.box and finding.evidence and finding.fix
    assert UNIT.lint(edited(draft, "d.paragraph(1).insert_before('New')"), Scope(changed_since=draft)) == []
