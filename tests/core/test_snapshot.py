from hypothesis import given
from hypothesis import strategies as st

from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot

ids = st.integers(0, 300) | st.integers(0, 1 << 53) | st.sampled_from(["a", "b/c.xml", "紙"])
writes = st.lists(st.tuples(st.sampled_from(["x", "y"]), ids, st.none() | st.integers(0, 9) | st.text(max_size=2)))


def written(snapshot, records):
    editor = snapshot.edit()
    for record in records:
        editor.put(*record)
    return editor.snapshot()


def as_dict(records, collection):
    latest = {id: record for name, id, record in records if name == collection}
    return {id: record for id, record in latest.items() if record is not None}


@given(writes, writes)
def test_behaves_like_a_dict_and_reports_what_changed(first, second):
    before = written(Snapshot(Pages()), first)
    after = written(before, second)
    old, new = as_dict(first, "x"), as_dict(first + second, "x")
    assert dict(after.items("x")) == new
    assert list(after.between("x", 70, 1 << 40)) == sorted(
        (id, record) for id, record in new.items() if isinstance(id, int) and 70 <= id <= 1 << 40
    )
    assert {id: (was, now) for id, was, now in before.changes(after, "x")} == {
        id: (old.get(id), new.get(id)) for id in old.keys() | new.keys() if old.get(id) != new.get(id)
    }
    assert after.root == written(Snapshot(Pages()), first + second).root


def test_true_is_not_one():
    one = written(Snapshot(Pages()), [("x", 1, {"value": 1})])
    assert len(list(one.changes(written(one, [("x", 1, {"value": True})]), "x"))) == 1


def test_an_edit_stores_one_path_of_pages():
    stored = written(Snapshot(Pages()), [("x", id, id) for id in range(20_000)])
    saved = stored.unsaved_pages()
    reopened = Snapshot(Pages(lambda names: {name: saved[name] for name in names}), stored.root)
    assert len(written(reopened, [("x", 5, "new")]).unsaved_pages()) == 4


def test_adopting_a_collection_brings_its_pages():
    source = written(Snapshot(Pages()), [("x", 1, "kept")])
    editor = written(Snapshot(Pages()), [("gone", 1, 1)]).edit()
    editor.adopt("copy", source, "x")
    editor.drop("gone")
    result = editor.snapshot()
    assert (result.collections(), result.get("copy", 1)) == (["copy"], "kept")
    assert len(result.unsaved_pages()) == 4
