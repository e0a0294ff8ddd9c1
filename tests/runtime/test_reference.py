"""The Facade's docstrings are its manual, so each example in them runs."""

import doctest
import os
import subprocess
import sys
from functools import cache

import pytest

from redraft.runtime import jobs, lookup, reference
from redraft.units import SUFFIXES, unit_type
from redraft.units.protocol import Context
from tests.support.pictures import small_png
from tests.support.workspace import refusal

DOCS = {
    f"{type}:{each.name}": each.doc
    for type in SUFFIXES
    for each in reference.describe(unit_type(type).facade_classes)
    if not each.inherited
}
CONTEXT = Context(author="agent", attachments={"logo.png": small_png()})


@cache
def sample(type):
    return jobs.build_sample(unit_type(type))


@pytest.mark.parametrize("name", [name for name, doc in DOCS.items() if ">>>" in doc])
def test_an_example_gives_what_it_shows_and_runs_in_the_sandbox(name):
    kind = unit_type(type := name.partition(":")[0])
    names = {kind.noun: kind.open(sample(type), CONTEXT).facade, "attachments": CONTEXT.attachments}
    test = doctest.DocTestParser().get_doctest(DOCS[name], names, name, None, 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(test).failed
    script = "".join(example.source for example in test.examples if not example.exc_msg)
    jobs.execute(kind, sample(type), script, "write", 30, CONTEXT)


def test_every_name_is_described():
    assert [name for name, doc in DOCS.items() if not doc or doc.startswith("None\n")] == []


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
    assert any(entry["name"].endswith(wanted) for entry in lookup.find(words.split())[:3])


def test_a_misspelt_name_gets_a_suggestion():
    assert "Range.set_values" in refusal(lookup.show, ["Range.setvalues"]).hint


def test_the_cached_catalogue_gives_the_same_answer_and_a_damaged_one_is_rebuilt(tmp_path):
    def answer():
        command = [sys.executable, "-m", "redraft", "api", "find", "add", "a", "row"]
        return subprocess.check_output(command, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)})

    first = answer()
    assert b"append_rows" in first
    assert answer() == first
    for cached in tmp_path.rglob("*.json"):
        cached.write_bytes(cached.read_bytes()[:1000])
    assert answer() == first
