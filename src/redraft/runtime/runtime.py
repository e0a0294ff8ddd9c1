"""One loaded Unit that can pull, execute and commit. It knows a backend, and nothing of Worktrees."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, Self

from redraft.collab import pipeline
from redraft.core import limits
from redraft.core.changes import Notice
from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.units.protocol import Context, UnitType
lazy from redraft.runtime import sandbox
lazy from redraft.runtime.sandbox import Evaluation

Mode = Literal["read", "write"]


@dataclass(frozen=True)
class Head:
    revision: int
    content: Snapshot


@dataclass(frozen=True)
class Submission:
    """`content` is `base` with the edits. The same `key` is sent until the outcome is known."""

    base: Head
    content: Snapshot
    reads: Sequence[Any]
    message: str
    key: str


@dataclass(frozen=True)
class Committed:
    status: Literal["confirmed", "nothing-to-commit"]
    revision: int
    warnings: list[Notice]


@dataclass(frozen=True)
class Pulled:
    status: Literal["updated", "up-to-date"]
    revision: int
    warnings: list[Notice]


@dataclass(frozen=True)
class State:
    """`revision` is the one last pulled or committed; `pending` says whether there are edits on top of it."""

    revision: int
    pending: bool


class Backend(Protocol):
    @property
    def kind(self) -> UnitType: ...
    def head(self) -> Head: ...

    def submit(self, submission: Submission) -> tuple[Head, list[Notice]]:
        """The revision that took the edits, merged with any that came before it. Raises `conflict` if they clash."""


class Runtime:
    def __init__(self, backend: Backend, context: Context | None = None) -> None:
        self._backend = backend
        context = context or Context()
        self.attachments = dict(context.attachments)
        """Files that Facade calls and scripts can name."""
        self._base = backend.head()
        self._session = backend.kind.open(
            self._base.content, Context(author=context.author, attachments=self.attachments)
        )
        self._earlier_reads: list[Any] = []
        self._in_doubt: Submission | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None and self.state.pending:
            message = "The Runtime was closed with edits that were never committed."
            raise RedraftError("wrong-state", message, "Call commit(), or rollback() to drop them.")

    @property
    def facade(self) -> Any:
        return self._session.facade

    @property
    def kind(self) -> UnitType:
        return self._backend.kind

    @property
    def content(self) -> Snapshot:
        """With the pending edits."""
        return self._session.snapshot()

    @property
    def state(self) -> State:
        return State(self._base.revision, self._session.snapshot().root != self._base.content.root)

    def pull(self) -> Pulled:
        """Takes in what others committed. Pending edits stay on top; if they clash, nothing changes."""
        self._settle_doubt()
        head = self._backend.head()
        if head.revision == self._base.revision:
            return Pulled("up-to-date", head.revision, [])
        return Pulled("updated", head.revision, self._move_edits(self._base.content, head))

    def execute(self, code: str, mode: Mode = "write", seconds: float = limits.SCRIPT_SECONDS) -> Evaluation:
        """Runs a script in the sandbox. Its edits are pending afterwards; a script that fails leaves none."""
        before, reads = self._session.snapshot(), self._reads()
        names = {self._backend.kind.noun: self._session.facade, "attachments": self.attachments}
        try:
            evaluation = sandbox.run(code, names, seconds)
            if mode == "read" and self._session.snapshot().root != before.root:
                hint = "Nothing was changed. Leave out `--mode read` to make edits."
                raise RedraftError("read-only", "The script made an edit, but it was run in read mode.", hint)
        except BaseException:
            self._load(before, reads)
            raise
        return evaluation

    def commit(self, message: str = "") -> Committed:
        """Sends the pending edits. On `conflict` they are kept. After `unavailable`, calling again is safe."""
        if (settled := self._settle_doubt()) and not self.state.pending:
            return settled
        warnings = list(self._session.warnings)
        if not self.state.pending:
            return Committed("nothing-to-commit", self._base.revision, warnings)
        sent = Submission(self._base, self._session.snapshot(), self._reads(), message, secrets.token_hex(16))
        return self._send(sent, warnings)

    def rollback(self) -> None:
        """Drops the pending edits."""
        self._in_doubt = None
        self._load(self._base.content, [])

    def _send(self, submission: Submission, warnings: list[Notice]) -> Committed:
        self._in_doubt = submission
        try:
            head, merge_warnings = self._backend.submit(submission)
        except RedraftError as error:
            if error.code != "unavailable":
                self._in_doubt = None
            raise
        self._in_doubt = None
        self._move_edits(submission.content, head)
        return Committed("confirmed", head.revision, warnings + merge_warnings)

    def _settle_doubt(self) -> Committed | None:
        """A commit whose reply was lost may have landed, so it is sent again, as it was, before anything else."""
        return self._send(self._in_doubt, []) if self._in_doubt else None

    def _move_edits(self, since: Snapshot, head: Head) -> list[Notice]:
        """Puts the edits made after `since` on top of `head`."""
        sides = pipeline.Sides(since, head.content, self._session.snapshot(), self._reads())
        content, warnings = pipeline.rebase(self._backend.kind, sides)
        self._base = head
        self._load(content, [] if content.root == head.content.root else list(sides.reads))
        return warnings

    def _reads(self) -> list[Any]:
        return self._earlier_reads + self._session.reads()

    def _load(self, content: Snapshot, reads: list[Any]) -> None:
        self._earlier_reads = reads
        self._session.load(content)
