"""The HTTP API: one POST route for each path of each operation."""

import asyncio
import logging
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from redraft.core import limits
from redraft.core.errors import STATUS_BY_CODE, RedraftError
from redraft.server import pool
from redraft.server.access import base_url
from redraft.server.operations import OPERATIONS
from redraft.server.service import Service
from redraft.server.table import Operation, ServerCall

Endpoint = Callable[[Request], Awaitable[Response]]

_log = logging.getLogger("redraft")
_SMALL_BODY_BYTES = 1 << 16
_PATIENCE_SECONDS = 0.25


def routes(service: Service) -> list[Route]:
    # A name may hold a slash. Longer paths go first, so that a Worktree's name never swallows a Unit's.
    paths = [(path, each) for each in OPERATIONS.values() for path in each.paths]
    paths.sort(key=lambda pair: -pair[0].count("/"))
    return [Route(path.replace("}", ":path}"), _endpoint(service, each), methods=["POST"]) for path, each in paths]


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, {"cache-control": "no-store"}, "application/json")


def error_response(error: Exception) -> Response:
    if not isinstance(error, RedraftError):
        # The exception's text may quote a document, and logs hold no content.
        _log.error("%s%s", "".join(traceback.format_tb(error.__traceback__)), type(error))
        error = RedraftError.internal(error)
    return json_response(error.as_json(), STATUS_BY_CODE.get(error.code, 422))


async def read_body(request: Request, limit: int) -> bytearray:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise RedraftError("too-large", f"The request is over {limit:,} bytes.", "Send less at a time.")
    return body


def _endpoint(service: Service, operation: Operation) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        # Nobody gets to send a large body before showing a credential.
        if not 0 <= int(request.headers.get("content-length", -1)) <= _SMALL_BODY_BYTES:
            await service.in_thread(lambda: service.gate.identify(request))
        body = await read_body(request, limits.REQUEST_BYTES)

        def respond() -> Response:
            call = service.call_by(service.gate.identify(request), base_url(request))
            with _logged(operation, call):
                return json_response(operation.run(call, _fields(operation, body, request.path_params)))

        pool.abandoned.set(abandoned := threading.Event())
        return await _unless_abandoned(request, service.in_thread(respond), abandoned)

    return endpoint


@contextmanager
def _logged(operation: Operation, call: ServerCall) -> Iterator[None]:
    """Says who called what. Names of Units and Worktrees are content, and stay out."""
    started, outcome = time.perf_counter(), "internal"
    try:
        yield
        outcome = "ok"
    except RedraftError as error:
        outcome = error.code
        raise
    finally:
        took = round((time.perf_counter() - started) * 1000, 1)
        fields = {"operation": operation.name, "actor": call.actor.name, "outcome": outcome, "ms": took}
        _log.info("request", extra={"fields": fields})


def _fields(operation: Operation, body: bytearray, from_path: dict[str, Any]) -> dict[str, Any]:
    try:
        fields = msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise RedraftError("usage", f"The body is not a JSON object: {error}.", "Correct the request.") from None
    if any("{worktree}" in path for path in operation.paths):
        fields.pop("worktree", None)
    return fields | from_path


async def _unless_abandoned(request: Request, work: asyncio.Future[Response], abandoned: threading.Event) -> Response:
    """Waits for the work, and tells its worker to stop if the caller hangs up."""
    if not (await asyncio.wait([work], timeout=_PATIENCE_SECONDS))[0]:
        hung_up = asyncio.ensure_future(request.receive())
        either: list[asyncio.Future[Any]] = [work, hung_up]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not hung_up.cancel():
            abandoned.set()
    return await work
