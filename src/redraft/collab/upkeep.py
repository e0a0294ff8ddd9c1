"""Freeing what nobody can reach, and checking that all the rest is whole. Both are safe beside a running server."""

import time
from collections.abc import Iterator

import zstandard
from msgspec import Struct

from redraft.collab import targets
from redraft.collab.credentials import Credential
from redraft.collab.records import Origin, Preview, Unit, Worktree, line_of
from redraft.core.errors import RedraftError
from redraft.core.pages import Pages, page_hash
from redraft.core.snapshot import Snapshot
from redraft.store.contract import Batch, Document, Store


class Freed(Struct):
    pages: int
    bytes: int


class Health(Struct):
    units: int
    worktrees: int
    revisions: int
    pages: int
    problems: list[str]


def collect_garbage(store: Store) -> Freed:
    """Frees the content of discarded drafts, the previews of ended Worktrees, and expired credentials."""
    ended = {each.id: each for each in store.find(Worktree) if each.state in ("merged", "discarded")}
    discarded = {id for id, worktree in ended.items() if worktree.state == "discarded"}
    needless: list[Document] = [
        *(each for each in store.find(Preview) if each.worktree in ended),
        *(each for each in store.find(Origin) if _was_discarded(each, ended)),
        *(each for each in store.find(Credential) if each.expires < time.time()),
    ]
    targets.commit_if_first(store, Batch(deleted=needless))
    store.forget([line_of(id, unit) for id in discarded for unit in ended[id].members])
    marked: set[str] = set()

    def mark() -> set[str]:
        for root in _roots(store):
            Snapshot(Pages(store.pages), root).mark_pages(marked)
        return marked

    # Most of the marking is done before writers are held up; the second pass only adds what they wrote meanwhile.
    mark()
    return Freed(*store.sweep(mark))


def examine(store: Store) -> Health:
    units, worktrees, problems = store.find(Unit), store.find(Worktree), list(store.faults())
    marked: set[str] = set()
    for root in _roots(store):
        try:
            Snapshot(Pages(store.pages), root).mark_pages(marked)
        except RedraftError as error:
            problems.append(error.message)
    problems += _damaged_pages(store, sorted(marked))
    lines = store.lines()
    problems += [f"Revisions are missing from {line}." for line, (a, z, count) in lines.items() if z - a + 1 != count]
    expected = [line_of(None, unit.id) for unit in units if unit.on_trunk]
    expected += [line_of(each.id, unit) for each in worktrees if each.state != "discarded" for unit in each.members]
    problems += [f"{line} has no revisions." for line in expected if line not in lines]
    problems += [
        f"Worktree {worktree.id} is merged, but trunk lacks revision {member.merged_revision} of {unit}."
        for worktree in worktrees
        for unit, member in worktree.members.items()
        if (member.merged_revision or 0) > lines.get(line_of(None, unit), (0, 0, 0))[1]
    ]
    revisions = sum(count for _, _, count in lines.values())
    return Health(len(units), len(worktrees), revisions, len(marked), list(dict.fromkeys(problems)))


def _was_discarded(origin: Origin, ended: dict[str, Worktree]) -> bool:
    worktree = ended.get(origin.worktree or "")
    return worktree is not None and worktree.members[origin.unit].result is None


def _roots(store: Store) -> set[str]:
    previewed = {unit.root for preview in store.find(Preview) for unit in preview.units.values()}
    return store.roots() | previewed | {origin.root for origin in store.find(Origin)}


def _damaged_pages(store: Store, names: list[str]) -> Iterator[str]:
    for start in range(0, len(names), 200):
        stored = store.pages(some := names[start : start + 200])
        for name in some:
            try:
                if page_hash(zstandard.decompress(stored[name])) != name:
                    yield f"Stored page {name} is damaged."
            except KeyError:
                yield f"Stored page {name} is missing."
            except zstandard.ZstdError:
                yield f"Stored page {name} is damaged."
