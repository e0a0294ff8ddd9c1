"""The ASGI application."""

import time
from collections.abc import Callable, Collection

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.routing import BaseRoute, Router
from starlette.types import Receive, Scope, Send

from redraft.collab.policy import Policy
from redraft.core.errors import RedraftError
from redraft.server import api, endpoints
from redraft.server.access import Authenticate, Gate
from redraft.server.pages import Pages
from redraft.server.pool import WorkerPool
from redraft.server.rooms import Rooms
from redraft.server.service import Service
from redraft.store.contract import Listener, Store


class App:
    """Every request passes the Host and Origin checks here, and every failure leaves as a coded error."""

    def __init__(self, service: Service) -> None:
        self.service = service
        routes: list[BaseRoute] = [*api.routes(service), *Rooms(service).routes(), *Pages(service).routes()]
        self.router = Router([*routes, *endpoints.routes(service)], redirect_slashes=False)
        self._open_requests = 0
        self._last_request = time.monotonic()

    @property
    def idle_seconds(self) -> float:
        return 0 if self._open_requests else time.monotonic() - self._last_request

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Calls `listener` with each event of every server process, on any thread. Returns what unsubscribes."""
        return self.service.store.subscribe(listener)

    def close(self) -> None:
        """Ends the workers. The store stays open, for whoever opened it to close."""
        self.service.close()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.router(scope, receive, send)
        scope["app"] = self
        self._open_requests += 1
        try:
            if scope["path"] not in endpoints.PROBES:
                self.service.gate.check_source(HTTPConnection(scope))
            await self.router(scope, receive, send)
        except ClientDisconnect:
            pass
        except Exception as error:
            await self._refuse(error, scope, receive, send)
        finally:
            self._open_requests -= 1
            self._last_request = time.monotonic()

    async def _refuse(self, error: Exception, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 4403})
        if isinstance(error, HTTPException):
            refusal = RedraftError("not-found", f"There is no {scope['method']} {scope['path']}.", "See the API docs.")
            response = api.json_response(refusal.as_json(), error.status_code)
            response.headers.update(error.headers or {})
        else:
            response = api.error_response(error)
        return await response(scope, receive, send)


def create_app(
    *,
    store: Store,
    authenticate: Authenticate | None = None,
    policy: Policy | None = None,
    hosts: Collection[str] | None = None,
    workers: WorkerPool | None = None,
) -> App:
    """Redraft as an ASGI application, to serve or to mount under a prefix."""
    return App(Service(Gate(store, authenticate, hosts), policy or Policy(), workers))
