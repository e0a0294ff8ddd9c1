"""What every store must do."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from redraft.core.errors import RedraftError
from redraft.store import open_store
from redraft.store.contract import Batch, Collision, Document, Event, Revision


class Note(Document, kw_only=True):
    kind = "note"
    text: str

    @property
    def label(self):
        return self.text


@pytest.fixture
def store(database):
    with closing(open_store(database)) as opened:
        yield opened


def revision(number, key=None):
    return Revision(line="trunk/u", number=number, root=f"root{number}", author="a", message="", time=0, key=key)


def test_a_commit_is_there_after_reopening(store, database):
    pages = {f"hash{number}": bytes([number % 256]) * 9 for number in range(1200)}
    store.commit(Batch(pages=pages, revisions=[revision(1), revision(2, "k")], saved=[Note(id="n", text="紙 '?%s")]))
    with closing(open_store(database)) as again:
        assert again.pages([*pages, "absent"]) == pages
        assert again.head("trunk/u") == again.revision_with_key("trunk/u", "k") == revision(2, "k")
        assert again.revisions("trunk/u", 1, 1) == [revision(1)]
        assert again.find(Note, "紙 '?%s") == [again.get(Note, "n")] == [Note(id="n", text="紙 '?%s", version=1)]
        assert (again.head("trunk/other"), again.get(Note, "other"), again.find(Note, "other")) == (None, None, [])


STALE = Note(id="n", text="stale", version=7)


@pytest.mark.parametrize(
    "clash",
    [
        Batch(revisions=[revision(1)]),
        Batch(revisions=[revision(2, "k")]),
        Batch(heads={"trunk/u": 2}),
        Batch(saved=[Note(id="n", text="new again")]),
        Batch(saved=[STALE]),
        Batch(deleted=[STALE]),
        Batch(unchanged=[STALE]),
    ],
)
def test_a_collision_writes_nothing(store, clash):
    store.commit(Batch(revisions=[revision(1, "k")], saved=[Note(id="n", text="first")]))
    extras = {"pages": {"hash": b"x"}, "events": [Event(type="t", actor="a")]}
    with pytest.raises(Collision):
        store.commit(Batch(**vars(clash) | extras | {"saved": [Note(id="other", text=""), *clash.saved]}))
    assert (store.pages(["hash"]), store.events(None, 9), store.head("trunk/u").number) == ({}, [], 1)
    assert [note.text for note in store.find(Note)] == ["first"]


def test_of_racing_commits_one_wins(store):
    def attempt(_):
        try:
            store.commit(Batch(revisions=[revision(1)]))
        except Collision:
            return False
        return True

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(attempt, range(8))) == 1


def test_events_are_kept_and_heard_though_a_listener_fails(store):
    heard, both = [], threading.Event()
    store.subscribe(lambda event: 1 / 0)
    store.subscribe(lambda event: (heard.append(event.type), len(heard) == 2 and both.set()))
    store.commit(Batch(events=[Event(type="kept", actor="a")]))
    store.publish(Event(type="passing", actor="a"))
    assert both.wait(10)
    assert heard == ["kept", "passing"]
    assert [event.type for _, event in store.events(None, 9)] == ["kept"]


def test_a_sweep_frees_only_what_is_unused(store):
    store.commit(Batch(pages={"kept": b"1", "gone": b"234"}, revisions=[revision(1), revision(2)]))
    assert (store.roots(), store.lines(), store.faults()) == ({"root1", "root2"}, {"trunk/u": (1, 2, 2)}, [])
    assert store.sweep(lambda: {"kept"}) == (1, 3)
    store.forget(["trunk/u"])
    assert (store.pages(["kept", "gone"]), store.lines()) == ({"kept": b"1"}, {})


def test_a_dump_loads_into_an_empty_store_only(store, tmp_path):
    revisions = [revision(number) for number in range(1, 1200)]
    events = [Event(type=f"t{number}", actor="a") for number in range(3)]
    store.commit(Batch(pages={"p": b"\0\xff"}, revisions=revisions, saved=[Note(id="n", text="x")], events=events))
    with closing(open_store(tmp_path / "copy.db")) as copy:
        copy.load(store.dump())
        assert list(copy.dump()) == list(store.dump())
        with pytest.raises(RedraftError, match="not empty"):
            store.load(copy.dump())
