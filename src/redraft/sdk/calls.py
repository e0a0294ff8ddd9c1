"""Typed calls: the request and the reply are the very classes that the server's table of operations uses."""

from collections.abc import Callable

import msgspec

from redraft.client.connection import TRUNK, Connection
from redraft.server.table import OPERATIONS, OnTarget, OnUnit, OnWorktree, Request, ServerCall, operation_name


def send[R: Request, T](connection: Connection, operation: Callable[[ServerCall, R], T], request: R) -> T:
    name, fields = operation_name(operation), msgspec.to_builtins(request)
    target = (fields.pop("worktree") or TRUNK) if isinstance(request, OnTarget | OnWorktree) else None
    unit = fields.pop("unit") if isinstance(request, OnUnit) else None
    reply: T = msgspec.convert(connection.call(name, fields, target, unit), OPERATIONS[name].reply)
    return reply
