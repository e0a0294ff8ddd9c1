"""A Runtime whose backend is the HTTP API."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

lazy from websockets import WebSocketException
lazy from websockets.sync.client import connect

from redraft.client.connection import Connection
from redraft.core.changes import Notice
from redraft.core.changeset import encode_writes
from redraft.core.errors import RedraftError
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.runtime.runtime import Head, Runtime, Submission
from redraft.sdk.calls import send
from redraft.server.operations import editing, protocol, workspace
from redraft.server.table import OnUnit, Request
from redraft.units import unit_type
from redraft.units.protocol import Context
lazy from redraft.units.doc.facade.document import Document
lazy from redraft.units.sheet.facade.workbook import Workbook
lazy from redraft.units.slide.facade.presentation import Presentation

_PAGES_PER_REQUEST = 1000


class HttpBackend:
    """One Unit on one target. Pages are fetched as they are read, so loading costs the same at any size."""

    def __init__(self, connection: Connection, worktree: str | None, unit: str) -> None:
        found = send(connection, protocol.snapshot, protocol.ReadSnapshot(worktree=worktree, unit=unit))
        self.connection = connection
        self.where: dict[str, Any] = {"worktree": worktree, "unit": found.unit}
        self.kind = unit_type(found.type)

    def head(self) -> Head:
        found = send(self.connection, protocol.snapshot, protocol.ReadSnapshot(**self.where))
        return self._head(found.revision, found.root)

    def submit(self, submission: Submission) -> tuple[Head, list[Notice]]:
        request = editing.Submit(
            **self.where,
            base_revision=submission.base.revision,
            writes=encode_writes(submission.base.content, submission.content, self.kind.is_derived),
            reads=tuple(submission.reads),
            message=submission.message,
            key=submission.key,
        )
        reply = send(self.connection, editing.submit, request)
        return self._head(reply.revision, reply.root), reply.warnings

    def _head(self, revision: int, root: str) -> Head:
        return Head(revision, Snapshot(Pages(self._fetch), root))

    def _fetch(self, hashes: Sequence[str]) -> dict[str, bytes]:
        fetched: dict[str, bytes] = {}
        for start in range(0, len(hashes), _PAGES_PER_REQUEST):
            request = protocol.ReadPages(**self.where, hashes=tuple(hashes[start : start + _PAGES_PER_REQUEST]))
            fetched |= send(self.connection, protocol.pages, request).pages
        return fetched


class UnitRuntime(Runtime):
    """A loaded Unit. Use it from one thread at a time."""

    def __init__(self, connection: Connection, worktree: str | None, unit: str) -> None:
        self._http = HttpBackend(connection, worktree, unit)
        super().__init__(self._http, Context(author=send(connection, workspace.whoami, Request()).name))

    @property
    def workbook(self) -> Workbook:
        found: Workbook = self._facade_called("workbook")
        return found

    @property
    def document(self) -> Document:
        found: Document = self._facade_called("document")
        return found

    @property
    def presentation(self) -> Presentation:
        found: Presentation = self._facade_called("presentation")
        return found

    def changesets(self, since: int) -> Iterator[protocol.Changeset]:
        """Those after revision `since`, oldest first."""
        while True:
            request = protocol.ReadChangesets(**self._http.where, since=since)
            if not (found := send(self._http.connection, protocol.changesets, request).changesets):
                return
            yield from found
            since = found[-1].revision

    def events(self, timeout: float | None = None) -> Iterator[dict[str, Any]]:
        """Joins the Unit's room, where others see it, and gives each message until `timeout` seconds pass with none."""
        ticket = send(self._http.connection, workspace.room_ticket, OnUnit(**self._http.where))
        try:
            with connect(ticket.url, proxy=None) as room:
                while True:
                    yield json.loads(room.recv(timeout))
        except TimeoutError:
            return
        except (WebSocketException, OSError) as error:
            raise RedraftError("unavailable", f"The room closed: {error}.", "Pull, and join it again.") from None

    def _facade_called(self, noun: str) -> Any:
        if noun != self.kind.noun:
            raise RedraftError("usage", f"This Unit is not a {noun}.", f"Use `.{self.kind.noun}`.")
        return self.facade
