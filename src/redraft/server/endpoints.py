"""The routes that are not operations: health, OpenAPI and MCP."""

from importlib import import_module

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from redraft.core.errors import RedraftError
from redraft.server import openapi
from redraft.server.access import base_url
from redraft.server.api import json_response
from redraft.server.direct import DirectConnection
from redraft.server.operations import OPERATIONS
from redraft.server.service import Service

PROBES = ("/healthz", "/readyz")
"""A load balancer calls these with no credential, and by any host name. They tell nothing of the workspace."""


def routes(service: Service) -> list[Route]:
    async def healthy(request: Request) -> Response:
        return json_response({"status": "ok"})

    async def ready(request: Request) -> Response:
        try:
            await service.in_thread(lambda: service.store.head(""))
        except RedraftError:
            return json_response({"status": "unavailable"}, 503)
        return await healthy(request)

    async def describe(request: Request) -> Response:
        await service.in_thread(lambda: service.gate.identify(request))
        return json_response(openapi.document(list(OPERATIONS.values())) | {"servers": [{"url": base_url(request)}]})

    return [
        Route(PROBES[0], healthy),
        Route(PROBES[1], ready),
        Route("/openapi.json", describe),
        Route("/mcp", _Mcp(service)),
    ]


class _Mcp:
    """Each request stands alone, so any server process can take it."""

    def __init__(self, service: Service) -> None:
        self._service = service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, service = Request(scope), self._service
        call = await service.in_thread(lambda: service.call_by(service.gate.identify(request), base_url(request)))
        # The SDK takes a second to import, which neither a cold start nor the event loop should pay.
        transports = await service.in_thread(lambda: import_module("redraft.mcp.transports"))
        await transports.answer_http(DirectConnection(call), scope, receive, send)
