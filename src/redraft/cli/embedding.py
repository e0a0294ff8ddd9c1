"""Redraft's commands inside another program's command line."""

import argparse
from collections.abc import Callable
from typing import Any

import msgspec

from redraft.cli import commands, run_and_report
from redraft.cli.command import COMMANDS, Invocation
from redraft.client.connection import Connection
from redraft.collab import content
from redraft.core import limits
from redraft.runtime import screenshots
from redraft.runtime.runtime import Runtime
from redraft.sdk import Client
from redraft.units.protocol import Scope

AcquireRuntime = Callable[[str | None, str], Runtime]
"""Takes a Worktree's id or name (None for trunk) and a Unit's."""

_ON_A_RUNTIME = ("inspect", "execute", "screenshot", "lint")
_CHOSEN_BY_THE_PROGRAM = ("--workspace", "--server", "--as", "--revision", "--preview", "--key")


def add_commands(subparsers: Any, *, acquire_runtime: AcquireRuntime, client: Client | None = None) -> None:
    """Adds `inspect`, `execute`, `screenshot` and `lint`, and with a `client` the `worktree` commands too.

    `subparsers` is what argparse's `add_subparsers` returned. After parsing, `options.run(options)` runs the chosen
    command and gives its exit status.
    """
    connection = _ThroughRuntime(acquire_runtime, client)

    def run(options: argparse.Namespace) -> int:
        return run_and_report(Invocation(options, connection).run, options.json)

    names = [*_ON_A_RUNTIME, *(name for name in COMMANDS if client and name.startswith("worktree "))]
    commands.add_commands(subparsers, names, _CHOSEN_BY_THE_PROGRAM, run=run)


class _ThroughRuntime(Connection):
    def __init__(self, acquire_runtime: AcquireRuntime, client: Client | None) -> None:
        self._acquire_runtime = acquire_runtime
        self._client = client

    def call(
        self, operation: str, fields: dict[str, Any] | None = None, target: str | None = None, unit: str | None = None
    ) -> dict[str, Any]:
        if unit is None:
            assert self._client
            return self._client.connection.call(operation, fields, target)
        (runtime := self._acquire_runtime(target or None, unit)).pull()
        reply: dict[str, Any] = msgspec.to_builtins(_run(runtime, operation, fields or {}))
        return reply


def _run(runtime: Runtime, operation: str, fields: dict[str, Any]) -> object:
    kind, scope = runtime.kind, Scope(range=fields.get("range"), pages=fields.get("pages"))
    if operation == "inspect":
        return content.inspect(kind, runtime.content, fields["subject"], fields["words"])
    if operation == "lint":
        return {"findings": (findings := kind.lint(runtime.content, scope)), "total": len(findings)}
    if operation == "screenshot":
        options = fields["scale"] or 1, fields["contact_sheet"], fields["annotate"]
        return {"images": screenshots.take(kind, runtime.content, scope, *options)}
    runtime.attachments.update(fields["attachments"])
    evaluation = runtime.execute(fields["code"], fields["mode"], fields["seconds"] or limits.SCRIPT_SECONDS)
    return vars(evaluation) | vars(runtime.commit(fields["message"] or ""))
