"""No edit vanishes silently, whatever several people do to one document."""

import re
from functools import lru_cache

import pytest

from redraft.core import text_merge, tree_merge
from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT
from redraft.units.doc.dialect import DIALECT
from redraft.units.doc.unit import UNIT
from tests.doc import random_edits
from tests.support.documents import assert_sound, parts
from tests.support.histories import Subject, run_histories


def text(snapshot):
    return _text(snapshot.pages, snapshot.root)


@lru_cache(maxsize=64)
def _text(pages, root):
    tree = DIALECT.tree(Snapshot(pages, root))
    tree.load_all()
    return tree.plain(ROOT)


def text_of_file(data):
    assert_sound(data)
    stories = (content for name, content in parts(data).items() if name.endswith(".xml") and "styles" not in name)
    return "".join(re.sub("<[^>]*>", "", content.decode()) for content in stories)


DOCUMENTS = Subject(UNIT, ".docx", random_edits.start, random_edits.edit, text, text_of_file)


def test_every_token_survives_or_is_decided_on():
    run_histories(DOCUMENTS, usual=60)


@pytest.mark.parametrize(
    ("owner", "name", "broken"),
    [
        (tree_merge._Merge, "_weigh_deletions", lambda *_: None),
        (tree_merge._Merge, "_merge_text", lambda self, texts, tangled: texts[2]),
        (text_merge.TextMerge, "_pieces_without", lambda self, loser: []),
    ],
)
def test_a_broken_merge_is_noticed(monkeypatch, owner, name, broken):
    monkeypatch.setattr(owner, name, broken)
    monkeypatch.delenv("REDRAFT_HISTORIES", raising=False)
    with pytest.raises(AssertionError):
        run_histories(DOCUMENTS, usual=200, shrink=False)
