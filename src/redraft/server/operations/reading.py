"""Looking at a Unit: its content, pictures, faults, changes and history."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from redraft.collab import content
from redraft.collab.targets import Target
from redraft.core import limits
from redraft.core.changes import Change, Diff
from redraft.core.snapshot import Snapshot
from redraft.runtime import screenshots
from redraft.runtime.screenshots import Image
from redraft.server.replies import with_public_ids
from redraft.server.table import Name, Number, OnContent, OnUnit, ServerCall, operation
from redraft.server.views import view_of
from redraft.units.protocol import Finding, Scope

Offset = Annotated[int, Meta(ge=0, le=1 << 53)]
Limit = Annotated[int, Meta(ge=1, le=limits.CELLS_IN_REPLY)]


class Inspect(OnContent, kw_only=True):
    """`subject` is such as `range`, and `words` such as `["Data!A1:C9"]`. With no subject, an overview."""

    subject: Name | None = None
    words: tuple[str, ...] = ()


@operation("viewer")
def inspect(call: ServerCall, request: Inspect) -> dict[str, Any]:
    """Read a Unit's overview, or one part of it."""
    target = request.target(call)
    return call.compute(target.unit, content.inspect, request.content(target), request.subject, request.words)


class Screenshot(OnContent, kw_only=True):
    range: Name | None = None
    pages: tuple[Number, ...] | None = None
    scale: Annotated[float, Meta(ge=0.05, le=8)] = 1
    contact_sheet: bool = False
    annotate: bool = False


class Images(Struct):
    images: list[Image]


@operation("viewer")
def screenshot(call: ServerCall, request: Screenshot) -> Images:
    """Draw cells, pages or slides as PNG. `annotate` marks lint findings on them."""
    target, scope = request.target(call), Scope(range=request.range, pages=request.pages)
    options = request.scale, request.contact_sheet, request.annotate
    images = call.compute(target.unit, screenshots.take, request.content(target), scope, *options)
    target.note_look(request.revision)
    return Images(images)


class Lint(OnContent, kw_only=True):
    pages: tuple[Number, ...] | None = None


class Findings(Struct):
    findings: list[Finding]
    total: int


@operation("viewer")
def lint(call: ServerCall, request: Lint) -> Findings:
    """Find layout and content faults. In a draft, each says whether the draft introduced it."""
    target, scope = request.target(call), Scope(pages=request.pages)
    base = call.snapshot(target.member.base_root) if target.member else None
    findings = call.compute(target.unit, content.lint, request.content(target), scope, base)
    return Findings(findings[: limits.CHANGES_IN_REPLY], len(findings))


class View(OnContent, kw_only=True):
    """With `at_base`, a draft's base is shown."""

    query: dict[str, Any] | None = None
    at_base: bool = False


class Viewed(Struct):
    revision: int
    view: dict[str, Any]


@operation("viewer")
def view(call: ServerCall, request: View) -> Viewed:
    """Give the Web app a Unit's outline, or one drawn piece of it."""
    target = request.target(call)
    if request.at_base and target.member:
        snapshot, number = call.snapshot(target.member.base_root), target.member.base_revision
    else:
        snapshot, number = request.content(target), target.revision(request.revision).number
        target.note_look(number)
    return Viewed(number, view_of(call, target.unit, snapshot, request.query or {}))


class MakeDiff(OnContent, kw_only=True):
    """Compares with revision `since`; without it, with a draft's base or with trunk's revision before."""

    since: Number | None = None
    offset: Offset = 0
    limit: Limit = limits.CHANGES_IN_REPLY


class DiffReply(Struct):
    """`total` counts all changes, of which `changes` is one page."""

    revision: int
    changes: list[Change]
    total: int
    recalculated: list[Change]
    recalculated_count: int


@operation("viewer")
def diff(call: ServerCall, request: MakeDiff) -> DiffReply:
    """List what changed, with edits apart from recalculated results."""
    target = request.target(call)
    number = target.revision(request.revision).number
    base, draft = _compared_with(target, number, request.since), request.content(target)
    end = request.offset + request.limit
    found = Diff([]) if base.root == draft.root else call.compute(target.unit, content.diff, base, draft, end)
    target.note_look(number)
    changes, recalculated = (each[request.offset : end] for each in (found.changes, found.recalculated))
    page = with_public_ids(target.unit, changes)
    return DiffReply(number, page, len(found.changes), recalculated, found.recalculated_count)


def _compared_with(target: Target, number: int, since: int | None) -> Snapshot:
    if since is None and target.member:
        return target.call.snapshot(target.member.base_root)
    return target.snapshot(since or max(number - 1, 1))


class History(OnUnit, kw_only=True):
    """Lists revisions below `before`, newest first."""

    before: Number | None = None
    limit: Limit = 50


class RevisionInfo(Struct, kw_only=True):
    """A merge has the `worktree` that it came through, and its `approver`."""

    revision: int
    author: str
    message: str
    time: float
    worktree: str | None
    approver: str | None


class HistoryReply(Struct):
    """`more` says that there are older ones."""

    revisions: list[RevisionInfo]
    more: bool


@operation("viewer")
def history(call: ServerCall, request: History) -> HistoryReply:
    """List a Unit's revisions: who changed it, through which Worktree, and who approved."""
    target = request.target(call)
    last = min(target.head.number, (request.before or target.head.number + 1) - 1)
    found = call.store.revisions(target.head.line, last - request.limit, last)[::-1]
    copied = "author", "message", "time", "worktree", "approver"
    infos = [RevisionInfo(revision=each.number, **{name: getattr(each, name) for name in copied}) for each in found]
    return HistoryReply(infos[: request.limit], len(infos) > request.limit)
