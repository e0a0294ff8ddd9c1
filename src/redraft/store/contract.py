"""All that a store does: keep pages, revisions and small documents, and change them in one transaction."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from msgspec import Raw, Struct
from msgspec import field as struct_field


class Document(Struct, kw_only=True):
    """A small record, such as a Unit's name or a Worktree's state. `version` is 0 until it is stored."""

    kind: ClassVar[str]
    id: str
    version: int = 0

    @property
    def label(self) -> str:
        """What `Store.find` looks it up by."""
        return ""


class Revision(Struct, kw_only=True, omit_defaults=True):
    """One commit on a line: the history of one Unit on one target. The highest number is the head.

    `key` makes the commit idempotent, and `receipt` holds what a retry is told. `reads` is a JSON list.
    """

    line: str
    number: int
    root: str
    author: str
    message: str
    time: float
    key: str | None = None
    worktree: str | None = None
    approver: str | None = None
    reads: Raw = Raw(b"[]")
    receipt: Raw = Raw(b"null")


class Event(Struct, kw_only=True):
    """Something that happened. It never holds content. `worktree` is None on trunk."""

    type: str
    actor: str
    worktree: str | None = None
    unit: str | None = None
    detail: dict[str, Any] = {}
    time: float = struct_field(default_factory=time.time)


@dataclass
class Batch:
    """Writes that land together, or not at all.

    It collides if a document in `saved`, `deleted` or `unchanged` is not at the version that was read,
    if a revision's number or key is taken on its line, or if a line in `heads` has another head.
    """

    pages: dict[str, bytes] = field(default_factory=dict)
    revisions: list[Revision] = field(default_factory=list)
    saved: list[Document] = field(default_factory=list)
    deleted: list[Document] = field(default_factory=list)
    unchanged: list[Document] = field(default_factory=list)
    heads: dict[str, int] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)


class Collision(Exception):
    """Somebody else committed first. Nothing was written: read again and retry."""


Listener = Callable[[Event], None]
Rows = tuple[str, list[Any]]
"""A table's name, and some of its rows."""


class Store(Protocol):
    """Safe to use from many threads. Failures of the disk or database raise `unavailable`."""

    @property
    def address(self) -> str:
        """What `open_store` takes to reach the same data from a worker."""

    def pages(self, hashes: Sequence[str]) -> Mapping[str, bytes]: ...

    def get[D: Document](self, kind: type[D], id: str) -> D | None: ...

    def find[D: Document](self, kind: type[D], label: str | None = None) -> list[D]: ...

    def head(self, line: str) -> Revision | None: ...

    def revisions(self, line: str, first: int, last: int) -> list[Revision]:
        """Those numbered `first` to `last`, ascending."""

    def revision_with_key(self, line: str, key: str) -> Revision | None: ...

    def commit(self, batch: Batch) -> None:
        """Durable on return, with each saved document's `version` advanced. Its events are kept, and published."""

    def events(self, before: int | None, limit: int) -> list[tuple[int, Event]]:
        """The audit trail with its sequence numbers, newest first."""

    def publish(self, event: Event) -> None:
        """Tells the listeners of every server process, and keeps nothing."""

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Returns what unsubscribes. A listener is called on any thread, and must not block.

        After a break in which events may have been lost, it is sent one of type `events-missed`.
        """

    def lines(self) -> dict[str, tuple[int, int, int]]:
        """Line -> its first and last revision numbers, and how many it has."""

    def roots(self) -> set[str]:
        """The root of every revision."""

    def forget(self, lines: Sequence[str]) -> None:
        """Deletes their revisions."""

    def sweep(self, in_use: Callable[[], set[str]]) -> tuple[int, int]:
        """Holds up writers, asks which pages are in use, and deletes the rest. Returns their count and bytes."""

    def faults(self) -> list[str]:
        """What the database finds wrong with its own files."""

    def dump(self) -> Iterator[Rows]:
        """Everything, as of one moment."""

    def load(self, dumped: Iterable[Rows]) -> None:
        """Fills an empty store, all or nothing."""

    def close(self) -> None: ...
