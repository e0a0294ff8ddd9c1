"""A Worktree's life, short of merging."""

import threading
from typing import Annotated

from msgspec import Meta, Struct

from redraft.collab import comments, worktrees
from redraft.collab.comments import LocatedThread
from redraft.collab.records import State
from redraft.server.replies import WorktreeInfo, WorktreeReply, worktree_info, worktree_reply
from redraft.server.table import Key, Name, OnWorktree, Request, ServerCall, Text, operation
from redraft.store.contract import Event


class CreateWorktree(Request, kw_only=True):
    name: Name | None = None
    units: tuple[Name, ...] = ()
    key: Key | None = None


@operation("agent")
def create_worktree(call: ServerCall, request: CreateWorktree) -> WorktreeReply:
    """Start a draft. Units of trunk join it now, or on first use."""
    return worktree_reply(call, worktrees.create(call, request.name, request.units, request.key))


class ListWorktrees(Request, kw_only=True):
    state: State | None = None
    offset: Annotated[int, Meta(ge=0)] = 0
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 200


class WorktreeList(Struct):
    worktrees: list[WorktreeInfo]
    total: int


@operation("viewer")
def list_worktrees(call: ServerCall, request: ListWorktrees) -> WorktreeList:
    """List Worktrees: those waiting for review first, then drafts, each the most recently changed first."""
    found = worktrees.list_worktrees(call, request.state)
    found.sort(key=lambda worktree: (worktree.state != "ready", worktree.state != "draft"))
    return WorktreeList([worktree_info(call, each) for each in found[request.offset :][: request.limit]], len(found))


@operation("viewer")
def show_worktree(call: ServerCall, request: OnWorktree) -> WorktreeReply:
    """Show a Worktree's state and Units."""
    return worktree_reply(call, worktrees.find(call, request.worktree))


class ChangeUnits(OnWorktree, kw_only=True):
    unit: Name


@operation("agent")
def add_unit(call: ServerCall, request: ChangeUnits) -> WorktreeReply:
    """Add a Unit of trunk to a draft, or bring back one that was removed from it."""
    return worktree_reply(call, worktrees.add(call, request.worktree, request.unit))


@operation("agent")
def remove_unit(call: ServerCall, request: ChangeUnits) -> WorktreeReply:
    """Take a Unit out of a draft. Trunk is untouched, and adding it again restores its edits."""
    return worktree_reply(call, worktrees.remove(call, request.worktree, request.unit))


class MarkReady(OnWorktree, kw_only=True):
    summary: Text | None = None


@operation("agent")
def ready(call: ServerCall, request: MarkReady) -> WorktreeReply:
    """Freeze a draft for review, and attach the lint findings that it introduced."""
    return worktree_reply(call, worktrees.ready(call, request.worktree, request.summary))


class Decision(OnWorktree, kw_only=True):
    message: Text = ""


@operation("agent")
def reopen(call: ServerCall, request: Decision) -> WorktreeReply:
    """Send a ready Worktree back to draft, with a message for its author."""
    return worktree_reply(call, worktrees.reopen(call, request.worktree, request.message))


@operation("agent")
def discard(call: ServerCall, request: Decision) -> WorktreeReply:
    """End a Worktree without merging it."""
    return worktree_reply(call, worktrees.discard(call, request.worktree, request.message))


class Wait(OnWorktree, kw_only=True):
    seconds: Annotated[float, Meta(ge=0, le=60)] = 25


class Verdict(Struct):
    """`decision` is `merged`, `reopened`, `discarded`, `draft` if it was never marked ready, or `waiting`."""

    decision: str
    message: str
    threads: list[LocatedThread]
    worktree: WorktreeInfo


@operation("viewer")
def wait(call: ServerCall, request: Wait) -> Verdict:
    """Wait up to `seconds` for the reviewer, then give the decision, the message and the open comment threads."""
    id, decided = worktrees.find(call, request.worktree).id, threading.Event()

    def listen(event: Event) -> None:
        if event.worktree == id and event.detail.get("state", "ready") != "ready":
            decided.set()

    unsubscribe = call.store.subscribe(listen)
    try:
        if worktrees.find(call, id).state == "ready":
            decided.wait(request.seconds)
    finally:
        unsubscribe()
    worktree = worktrees.find(call, id)
    decision = {"ready": "waiting", "draft": "reopened" if worktree.decided_by else "draft"}.get(worktree.state)
    threads = comments.list_threads(call, id, None, with_resolved=False)
    return Verdict(decision or worktree.state, worktree.message, threads, worktree_info(call, worktree))
