"""A workspace, its trunk and its Worktrees, as Python objects."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from redraft.client import files as local_files
from redraft.client.connection import Connection, choose_connection, new_key
from redraft.collab.comments import LocatedThread
from redraft.collab.records import Role, State
from redraft.core.merge import Take
from redraft.runtime.screenshots import Image
from redraft.sdk.calls import send
from redraft.sdk.runtime import UnitRuntime
from redraft.server.operations import comments, files, merging, reading, worktrees
from redraft.server.replies import UnitInfo, WorktreeInfo
from redraft.server.table import OnTarget, OnWorktree
from redraft.units.protocol import Finding

AnyPath = str | os.PathLike[str]


class Target:
    """Trunk, or a Worktree. A `unit` is an id or a name. `**options` are further fields of the request."""

    def __init__(self, connection: Connection, worktree: str | None) -> None:
        self._connection = connection
        self._worktree = worktree

    def load(self, unit: str) -> UnitRuntime:
        return UnitRuntime(self._connection, self._worktree, unit)

    def units(self) -> list[UnitInfo]:
        return send(self._connection, files.list_units, OnTarget(worktree=self._worktree)).units

    def import_file(self, path: AnyPath, **options: Any) -> files.UnitReply:
        request = files.ImportFile(worktree=self._worktree, **_upload(path), **options)
        return send(self._connection, files.import_file, request)

    def import_update(self, unit: str, path: AnyPath, **options: Any) -> files.Updated:
        request = files.ImportUpdate(
            **self._at(unit), **_upload(path), place=local_files.place_of(os.fspath(path)), **options
        )
        return send(self._connection, files.import_update, request)

    def export(self, unit: str, path: AnyPath, force: bool = False, **options: Any) -> files.Exported:
        if not force:
            local_files.refuse_overwrite(os.fspath(path))
        place = local_files.place_of(os.fspath(path))
        request = files.Export(**self._at(unit), suffix=Path(path).suffix, place=place, **options)
        exported = send(self._connection, files.export, request)
        local_files.write_file(os.fspath(path), exported.data)
        return exported

    def inspect(self, unit: str, subject: str | None = None, *words: object, **options: Any) -> dict[str, Any]:
        request = reading.Inspect(**self._at(unit), subject=subject, words=tuple(map(str, words)), **options)
        return send(self._connection, reading.inspect, request)

    def screenshot(self, unit: str, **options: Any) -> list[Image]:
        return send(self._connection, reading.screenshot, reading.Screenshot(**self._at(unit), **options)).images

    def lint(self, unit: str, **options: Any) -> list[Finding]:
        return send(self._connection, reading.lint, reading.Lint(**self._at(unit), **options)).findings

    def diff(self, unit: str, **options: Any) -> reading.DiffReply:
        return send(self._connection, reading.diff, reading.MakeDiff(**self._at(unit), **options))

    def history(self, unit: str, **options: Any) -> reading.HistoryReply:
        return send(self._connection, reading.history, reading.History(**self._at(unit), **options))

    def comments(self, **options: Any) -> list[LocatedThread]:
        request = comments.ListComments(worktree=self._worktree, **options)
        return send(self._connection, comments.list_comments, request).threads

    def add_comment(self, unit: str, text: str, at: str | None = None) -> LocatedThread:
        request = comments.AddComment(**self._at(unit), text=text, at=at, key=new_key())
        return send(self._connection, comments.add_comment, request).thread

    def answer_comment(self, thread: str, text: str | None = None, resolved: bool | None = None) -> LocatedThread:
        request = comments.AnswerComment(thread=thread, text=text, resolved=resolved)
        return send(self._connection, comments.answer_comment, request).thread

    def _at(self, unit: str) -> dict[str, Any]:
        return {"worktree": self._worktree, "unit": unit}


class Worktree(Target):
    def __init__(self, connection: Connection, info: WorktreeInfo) -> None:
        super().__init__(connection, info.id)
        self.id, self.name, self.url = info.id, info.name, info.url

    @property
    def state(self) -> State:
        return self.info().state

    def info(self) -> WorktreeInfo:
        return send(self._connection, worktrees.show_worktree, OnWorktree(worktree=self.id)).worktree

    def create_unit(self, type: str, name: str) -> UnitInfo:
        request = files.CreateUnit(worktree=self.id, type=type, name=name, key=new_key())
        return send(self._connection, files.create_unit, request).unit

    def add(self, unit: str) -> WorktreeInfo:
        return send(self._connection, worktrees.add_unit, worktrees.ChangeUnits(**self._at(unit))).worktree

    def remove(self, unit: str) -> WorktreeInfo:
        return send(self._connection, worktrees.remove_unit, worktrees.ChangeUnits(**self._at(unit))).worktree

    def mark_ready(self, summary: str | None = None) -> WorktreeInfo:
        return send(self._connection, worktrees.ready, worktrees.MarkReady(worktree=self.id, summary=summary)).worktree

    def reopen(self, message: str = "") -> WorktreeInfo:
        return send(self._connection, worktrees.reopen, worktrees.Decision(worktree=self.id, message=message)).worktree

    def discard(self, message: str = "") -> WorktreeInfo:
        return send(self._connection, worktrees.discard, worktrees.Decision(worktree=self.id, message=message)).worktree

    def wait(self) -> worktrees.Verdict:
        """Blocks until the reviewer decides."""
        while (
            verdict := send(self._connection, worktrees.wait, worktrees.Wait(worktree=self.id))
        ).decision == "waiting":
            pass
        return verdict

    def preview(self, units: Sequence[str] = (), skip: Sequence[str] = ()) -> merging.PreviewReply:
        request = merging.MakePreview(worktree=self.id, units=tuple(units), skip=tuple(skip))
        return send(self._connection, merging.preview, request)

    def resolve(self, conflict: str, take: Take, value: Any = None) -> WorktreeInfo:
        request = merging.Resolve(worktree=self.id, conflict=conflict, take=take, value=value)
        return send(self._connection, merging.resolve, request).worktree

    def update(self) -> WorktreeInfo:
        return send(self._connection, merging.update, OnWorktree(worktree=self.id)).worktree

    def merge(self, preview: str | None = None, units: Sequence[str] = ()) -> merging.MergeReply:
        request = merging.Merge(worktree=self.id, preview=preview, units=tuple(units), key=new_key())
        return send(self._connection, merging.merge, request)

    def revert(self) -> Worktree:
        reply = send(self._connection, merging.revert, merging.Revert(worktree=self.id, key=new_key()))
        return Worktree(self._connection, reply.worktree)


class Client:
    """It holds no socket between calls, so closing it is optional."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.trunk = Target(connection, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def create_worktree(self, name: str | None = None, units: Sequence[str] = ()) -> Worktree:
        request = worktrees.CreateWorktree(name=name, units=tuple(units), key=new_key())
        return Worktree(self.connection, send(self.connection, worktrees.create_worktree, request).worktree)

    def worktree(self, id_or_name: str) -> Worktree:
        reply = send(self.connection, worktrees.show_worktree, OnWorktree(worktree=id_or_name))
        return Worktree(self.connection, reply.worktree)

    def worktrees(self, state: State | None = None) -> list[Worktree]:
        reply = send(self.connection, worktrees.list_worktrees, worktrees.ListWorktrees(state=state, limit=10_000))
        return [Worktree(self.connection, info) for info in reply.worktrees]


def connect(where: AnyPath | None = None, *, token: str | None = None, role: Role | None = None) -> Client:
    """Reaches a local workspace's folder, as `role` (the agent by default), or a server's URL, with `token`.

    With no `where`, it chooses as the command line does.
    """
    address = None if where is None else os.fspath(where)
    is_url = address is not None and "://" in address
    return Client(choose_connection(None if is_url else address, address if is_url else None, role, token))


def _upload(path: AnyPath) -> dict[str, Any]:
    return {"file_name": Path(path).name, "data": local_files.read_file(os.fspath(path)), "key": new_key()}
