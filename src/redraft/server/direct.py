"""A connection with no socket, for callers inside the server's process."""

from typing import Any

import msgspec

from redraft.client.connection import Connection
from redraft.server.operations import OPERATIONS
from redraft.server.table import ServerCall


class DirectConnection(Connection):
    def __init__(self, call: ServerCall) -> None:
        self._call = call

    def call(
        self, operation: str, fields: dict[str, Any] | None = None, target: str | None = None, unit: str | None = None
    ) -> dict[str, Any]:
        where = {"worktree": target or None, "unit": unit}
        given = {name: value for each in (fields or {}, where) for name, value in each.items() if value is not None}
        return msgspec.json.decode(
            msgspec.json.encode(OPERATIONS[operation].run(self._call, given)), type=dict[str, Any]
        )
