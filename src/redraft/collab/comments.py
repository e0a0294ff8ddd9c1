"""Comment threads, anchored to content that they follow as it moves."""

import time
from itertools import groupby

from msgspec import Struct

from redraft.collab import content, targets, trunk, worktrees
from redraft.collab.call import Call, retried
from redraft.collab.records import TRUNK, Comment, Thread, Unit, id_of
from redraft.collab.targets import Target
from redraft.core.changes import Place
from redraft.store.contract import Batch


class LocatedThread(Struct, kw_only=True):
    """A thread where it is today. If its place is `gone`, `location` is where it began."""

    id: str
    unit: str
    worktree: str | None
    location: str
    place: Place | None
    gone: bool
    comments: list[Comment]
    resolved_by: str | None


def start(target: Target, at: str | Place | None, text: str, revision: int | None, key: str | None) -> LocatedThread:
    call = target.call
    target.authorize("comment")
    anchor, location = call.compute(target.unit, content.anchor, target.snapshot(revision), at) if at else (None, "")
    thread = Thread(
        id=call.new_id("t", key),
        worktree=id_of(target.worktree),
        unit=target.unit.id,
        anchor=anchor,
        location=location,
        comments=[Comment(call.actor.name, text, time.time())],
    )
    targets.commit_if_first(call.store, _batch(target, thread))
    return _located(target, [thread])[0]


@retried
def answer(call: Call, thread_id: str, text: str | None, resolved: bool | None = None) -> LocatedThread:
    """Adds a comment, marks the thread resolved or open, or both."""
    thread = call.load(Thread, thread_id)
    target = targets.resolve(call, thread.worktree, thread.unit, "comment")
    if text:
        thread.comments.append(Comment(call.actor.name, text, time.time()))
    if resolved is not None:
        thread.resolved_by = call.actor.name if resolved else None
    call.store.commit(_batch(target, thread))
    return _located(target, [thread])[0]


def list_threads(call: Call, reference: str | None, unit: str | None, with_resolved: bool) -> list[LocatedThread]:
    worktree = None if reference is None else worktrees.find(call, reference)
    only = targets.resolve(call, reference, unit).unit.id if unit else None
    threads = [
        thread
        for thread in call.store.find(Thread, worktree.id if worktree else TRUNK)
        if only in (None, thread.unit) and (with_resolved or not thread.resolved_by)
    ]
    found = []
    for id, group in groupby(sorted(threads, key=lambda thread: thread.unit), key=lambda thread: thread.unit):
        if id in worktree.present() if worktree else trunk.is_readable(call, call.load(Unit, id)):
            found += _located(targets.resolve(call, id_of(worktree), id), list(group))
    return sorted(found, key=lambda thread: thread.comments[0].time)


def _batch(target: Target, thread: Thread) -> Batch:
    return Batch(saved=[thread], events=[target.call.event("comment", target.worktree, target.unit, thread=thread.id)])


def _located(target: Target, threads: list[Thread]) -> list[LocatedThread]:
    places = target.call.compute(target.unit, content.locate, target.snapshot(), [each.anchor for each in threads])
    return [
        LocatedThread(
            id=thread.id,
            unit=thread.unit,
            worktree=thread.worktree,
            location=found[0] if found else thread.location,
            place=found[1] if found else None,
            gone=found is None and thread.anchor is not None,
            comments=thread.comments,
            resolved_by=thread.resolved_by,
        )
        for thread, found in zip(threads, places, strict=True)
    ]
