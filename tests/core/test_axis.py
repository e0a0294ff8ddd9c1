from hypothesis import given
from hypothesis import strategies as st

from redraft.core.axis import Axis, merge_axes

FRESH = 1 << 32
EDITS = st.lists(st.tuples(st.booleans(), st.integers(1, 12), st.integers(1, 3)), max_size=6)


def edited(axis, edits, first_id):
    for step, (inserts, position, count) in enumerate(edits):
        axis = axis.insert(position, count, first_id + step * 10) if inserts else axis.delete(position, count)
    return axis


@given(EDITS)
def test_an_axis_behaves_like_a_list(edits):
    ids = list(range(1, 80))
    for step, (inserts, position, count) in enumerate(edits):
        new = range(FRESH + step * 10, FRESH + step * 10 + count) if inserts else ()
        ids[position - 1 : position - 1 + count * (not inserts)] = new
    axis = Axis(edited(Axis(), edits, FRESH).record)
    assert axis.ids(1, 50) == ids[:50]
    assert [axis.position(id) for id in ids[:50]] == list(range(1, 51))
    assert all(axis.position(id) is None for id in set(range(1, 80)) - set(ids))


def test_a_range_that_lost_an_end_does_not_take_in_what_is_inserted_there():
    assert Axis().delete(3, 1).insert(3, 1, FRESH).span(3, 5) == (4, 5)
    assert Axis().delete(5, 1).insert(5, 1, FRESH).span(3, 5) == (3, 4)
    assert Axis().delete(3, 3).insert(3, 1, FRESH).span(3, 5) is None


@given(EDITS, EDITS)
def test_a_merge_keeps_each_sides_order_inserts_and_deletes(ours, theirs):
    trunk, draft = edited(Axis(), ours, FRESH), edited(Axis(), theirs, 2 * FRESH)
    merged = merge_axes(Axis(), trunk, draft).ids(1, 120)
    for side, other in ((trunk, draft), (draft, trunk)):
        kept = [id for id in side.ids(1, 60) if id >= FRESH or other.position(id)]
        assert [id for id in merged if side.position(id)][: len(kept)] == kept
    assert all(id >= FRESH or (trunk.position(id) and draft.position(id)) for id in merged)


def test_inserts_at_one_place_stay_whole_with_trunks_first():
    merged = merge_axes(Axis(), Axis().insert(2, 2, FRESH), Axis().insert(2, 2, 2 * FRESH))
    assert merged.ids(1, 6) == [1, FRESH, FRESH + 1, 2 * FRESH, 2 * FRESH + 1, 2]


@given(EDITS)
def test_merging_an_older_state_undoes_the_edits(edits):
    later = edited(Axis(), edits, FRESH)
    assert merge_axes(later, later, Axis()).ids(1, 60) == list(range(1, 61))
