"""Review threads."""

from typing import Annotated

from msgspec import Meta, Struct

from redraft.collab import comments
from redraft.collab.comments import LocatedThread
from redraft.core.changes import Place
from redraft.server.table import Key, Name, Number, OnTarget, OnUnit, Request, ServerCall, Text, operation

Remark = Annotated[str, Meta(min_length=1, max_length=20_000)]


class ThreadReply(Struct):
    thread: LocatedThread


class AddComment(OnUnit, kw_only=True):
    """`at` is a location such as `Data!B2` or `paragraph 3`, or a place, in `revision`. Without it: the whole Unit."""

    text: Remark
    at: Name | Place | None = None
    revision: Number | None = None
    key: Key | None = None


@operation("viewer")
def add_comment(call: ServerCall, request: AddComment) -> ThreadReply:
    """Start a thread on a cell, paragraph or shape."""
    return ThreadReply(comments.start(request.target(call), request.at, request.text, request.revision, request.key))


class AnswerComment(Request, kw_only=True):
    thread: Name
    text: Text | None = None
    resolved: bool | None = None


@operation("viewer")
def answer_comment(call: ServerCall, request: AnswerComment) -> ThreadReply:
    """Reply to a thread, mark it resolved or open, or both."""
    return ThreadReply(comments.answer(call, request.thread, request.text, request.resolved))


class ListComments(OnTarget, kw_only=True):
    unit: Name | None = None
    resolved: bool = False


class ThreadList(Struct):
    threads: list[LocatedThread]


@operation("viewer")
def list_comments(call: ServerCall, request: ListComments) -> ThreadList:
    """List open threads, each where its place is now. With `resolved`, the others too."""
    return ThreadList(comments.list_threads(call, request.worktree, request.unit, request.resolved))
