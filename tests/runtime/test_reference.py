"""The Facade's docstrings are its manual, so each example in them runs."""

import doctest
from functools import cache

import pytest

from redraft.runtime import jobs, reference
from redraft.units import SUFFIXES, unit_type
from redraft.units.protocol import Context
from tests.support.pictures import small_png
from tests.support.workspace import refusal

ENTRIES = [entry for type in SUFFIXES for entry in reference.entries(type)]
WITH_EXAMPLES = {f"{entry.type}:{entry.name}": entry for entry in ENTRIES if ">>>" in entry.doc}
CONTEXT = Context(author="agent", attachments={"logo.png": small_png()})


@cache
def sample(type):
    return jobs.build_sample(unit_type(type))


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_an_example_gives_what_it_shows_and_runs_in_the_sandbox(name):
    entry = WITH_EXAMPLES[name]
    kind = unit_type(entry.type)
    names = {kind.noun: kind.open(sample(entry.type), CONTEXT).facade, "attachments": CONTEXT.attachments}
    test = doctest.DocTestParser().get_doctest(entry.doc, names, name, None, 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(test).failed
    script = "".join(example.source for example in test.examples if not example.exc_msg)
    jobs.execute(kind, sample(entry.type), script, "write", 30, CONTEXT)


def test_every_name_is_described():
    assert [entry.name for entry in ENTRIES if entry.summary in ("", "None")] == []


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("add a row", ("append_rows", "insert_rows")),
        ("freeze header", ("freeze", "freeze_panes")),
        ("make cells bold", ("set_style",)),
        ("write a formula", ("set_formula",)),
        ("rename sheet", ("rename",)),
    ],
)
def test_task_words_find_the_method(words, wanted):
    assert any(entry.name.endswith(wanted) for entry in reference.find(words.split())[:3])


def test_a_misspelt_name_gets_a_suggestion():
    assert "Range.set_values" in refusal(reference.show, ["Range.setvalues"]).hint
