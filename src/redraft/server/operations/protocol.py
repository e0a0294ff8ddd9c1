"""What a Runtime in another process reads. It writes through `submit`."""

from typing import Annotated

from msgspec import Meta, Struct

from redraft.collab import content
from redraft.server.table import Name, Number, OnUnit, ServerCall, operation

_CHANGESETS_IN_REPLY = 100


class ReadSnapshot(OnUnit, kw_only=True):
    revision: Number | None = None


class SnapshotReply(Struct):
    unit: str
    type: str
    revision: int
    root: str


@operation("viewer")
def snapshot(call: ServerCall, request: ReadSnapshot) -> SnapshotReply:
    """Name the content of the head, or of a revision, by the hash of its root page."""
    target = request.target(call)
    revision = target.revision(request.revision)
    return SnapshotReply(target.unit.id, target.unit.type, revision.number, revision.root)


class ReadPages(OnUnit, kw_only=True):
    hashes: Annotated[tuple[Name, ...], Meta(max_length=1000)]


class PagesReply(Struct):
    pages: dict[str, bytes]


@operation("viewer")
def pages(call: ServerCall, request: ReadPages) -> PagesReply:
    """Give stored pages by hash. Hashes are learnt only from a snapshot that the caller may read."""
    request.target(call)
    return PagesReply(dict(call.store.pages(request.hashes)))


class ReadChangesets(OnUnit, kw_only=True):
    since: Number


class Changeset(Struct):
    """`writes` leads from the revision before to this one, in the form that `submit` takes."""

    revision: int
    author: str
    message: str
    root: str
    writes: bytes


class Changesets(Struct):
    """At most 100 at a time: ask again until the last one is `head`."""

    changesets: list[Changeset]
    head: int


@operation("viewer")
def changesets(call: ServerCall, request: ReadChangesets) -> Changesets:
    """List the changesets after a revision, oldest first."""
    target = request.target(call)
    first = target.revision(request.since).number
    revisions = call.store.revisions(target.head.line, first, min(first + _CHANGESETS_IN_REPLY, target.head.number))
    writes = call.compute(target.unit, content.writes_between, [call.snapshot(each.root) for each in revisions])
    pairs = zip(revisions[1:], writes, strict=True)
    found = [Changeset(each.number, each.author, each.message, each.root, written) for each, written in pairs]
    return Changesets(found, target.head.number)
