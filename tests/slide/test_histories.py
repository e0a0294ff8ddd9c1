"""Several people edit a deck with every kind of Facade call, and no word is lost or comes back unasked."""

import inspect
import re
from functools import cache, lru_cache

import pytest

from redraft.core import tree_merge
from redraft.core.merge import Arbiter, Resolution
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.ooxml import archive
from redraft.units.slide import objects, tables
from redraft.units.slide.deck import Deck
from redraft.units.slide.unit import UNIT
from tests.slide import random_edits
from tests.support.decks import assert_sound, built, exported, imported
from tests.support.histories import Subject, run_histories

READERS = r"get_.*|find|runs|cell|layouts|(slide|shape|placeholder|paragraph|table|chart|picture)(s|_by_id)?"
CHART_TEXTS = {}


@cache
def first_state():
    return imported(exported(built(random_edits.START)))


def start():
    """Each history has pages of its own, or a long run would keep them all."""
    (pages := Pages()).unsaved.update(first_state().unsaved_pages())
    return Snapshot(pages, first_state().root)


def text(snapshot):
    return visible_text(snapshot.pages, snapshot.root)


@lru_cache(maxsize=64)
def visible_text(pages, root):
    deck = Deck(Snapshot(pages, root))
    deck.load_all()

    def words(id):
        node = deck.peek(id)
        if node.kind != "chart":
            return "" if node.kind == "paragraph" and tables.is_covered(deck, node.parent) else node.plain
        if (key := repr([each for each in node.props.items() if "chart" in each[0] + str(each[1])])) not in CHART_TEXTS:
            CHART_TEXTS[key] = objects.inner_text(deck, id)
        return CHART_TEXTS[key]

    return "\n".join(map(words, deck.walk()))


def text_of_file(data):
    assert_sound(data)
    parts = (content.decode() for name, content in archive.unpack(data).items() if name.endswith(".xml"))
    return "".join(re.sub("<[^>]*>", "", content) for content in parts if "tk" in content)


SUBJECT = Subject(UNIT, ".pptx", start, random_edits.edit, text, text_of_file)


def test_the_edits_name_every_method_that_changes_a_deck():
    names = {name for kind in UNIT.facade_classes for name, _ in inspect.getmembers(kind, inspect.isfunction)}
    changers = {name for name in names if not name.startswith("_") and not re.fullmatch(READERS, name)}
    assert changers <= set(re.findall(r"\.(\w+)", inspect.getsource(random_edits)))


def test_no_edit_is_lost_in_any_history():
    run_histories(SUBJECT)


def take_trunk_unasked(monkeypatch):
    monkeypatch.setattr(Arbiter, "decide", lambda self, key, conflict: Resolution("trunk"))


def let_deletions_win(monkeypatch):
    monkeypatch.setattr(tree_merge._Merge, "_weigh_deletions", lambda *arguments: None)


def let_the_draft_overwrite(monkeypatch):
    monkeypatch.setattr(tree_merge._Merge, "_merge_node", lambda self, id: self._draft.stored(id))


@pytest.mark.parametrize("sabotage", [take_trunk_unasked, let_deletions_win, let_the_draft_overwrite])
def test_the_histories_catch_a_broken_merge(sabotage, monkeypatch):
    sabotage(monkeypatch)
    monkeypatch.setenv("REDRAFT_HISTORIES", "300")
    with pytest.raises(AssertionError):
        run_histories(SUBJECT, shrink=False)
