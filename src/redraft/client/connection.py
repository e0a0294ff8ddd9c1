"""Calling operations: on a local workspace's server, or on one at a URL."""

import _socket
import json
import os
import time
lazy import http.client
lazy from binascii import b2a_base64
lazy from http.client import HTTPConnection
lazy from selectors import EVENT_READ, DefaultSelector
lazy from typing import Any
lazy from urllib.parse import quote, urlsplit

from redraft.client.workspace import LocalWorkspace, nearest_workspace
from redraft.core.errors import RedraftError

TRUNK = ""
"""The `target` that means trunk. Any other text is a Worktree's id or name."""

_RETRY_PAUSES = (0, 0.2, 1)
# Well under the time after which servers close an idle socket, so that none closes as a request sets out.
_REUSE_SECONDS = 1


def path_for(operation: str, target: str | None = None, unit: str | None = None) -> str:
    """The one adapter from target and Unit to a URL: the routes are the same under trunk and under each Worktree."""
    scope = "" if target is None else "/trunk" if target == TRUNK else f"/worktrees/{_quoted(target)}"
    return f"/api{scope}{'' if unit is None else f'/units/{_quoted(unit)}'}/{operation}"


def new_key() -> str:
    return os.urandom(16).hex()


def _quoted(name: str) -> str:
    if name.isascii() and name.replace("_", "").isalnum():
        return name

    return quote(name, safe="", errors="replace")


def _base64(value: bytes) -> str:
    return b2a_base64(value, newline=False).decode()


class Connection:
    """Subclasses say how bytes reach the server."""

    def call(
        self, operation: str, fields: dict[str, Any] | None = None, target: str | None = None, unit: str | None = None
    ) -> dict[str, Any]:
        """Returns the reply, or raises its error. Fields that are None are left out, and bytes go as base64.

        A request with an idempotency `key` is sent again if its reply is lost, or says `unavailable`.
        """
        given = {name: value for name, value in (fields or {}).items() if value is not None}
        path, body = path_for(operation, target, unit), json.dumps(given, default=_base64).encode()
        pauses = list(_RETRY_PAUSES if "key" in given else ())
        while True:
            try:
                status, content = self.post(path, body)
                reply: dict[str, Any] = json.loads(content)
                if status != 503 or not pauses:
                    break
            except (OSError, ValueError) as error:
                if not pauses:
                    hint = "Check that it is running, and look at the current state before trying again."
                    raise RedraftError("unavailable", f"The server did not answer: {error}.", hint) from None
            time.sleep(pauses.pop(0))
        if status != 200:
            raise RedraftError(**reply.get("error") or {"code": "unavailable", "message": f"HTTP status {status}."})
        return reply

    def post(self, path: str, body: bytes) -> tuple[int, bytes]:
        """The status and body of the reply. Raises OSError if there is none."""
        raise NotImplementedError


class LocalConnection(Connection):
    """Starts the server if it has to. It writes HTTP to a bare socket, as http.client takes 40 ms to import."""

    def __init__(self, workspace: LocalWorkspace, role: str = "agent") -> None:
        self.workspace = workspace
        self._role = role

    def post(self, path: str, body: bytes) -> tuple[int, bytes]:
        if about := self.workspace.announced_server():
            try:
                status, content = self._exchange(about, path, body)
            except ConnectionRefusedError:
                pass
            else:
                # Anything else means that another program has taken a dead server's port.
                if status != 401 and content.startswith(b"{"):
                    return status, content
        return self._exchange(self.workspace.start_server(), path, body)

    def _exchange(self, about: dict[str, Any], path: str, body: bytes) -> tuple[int, bytes]:
        host, port = about["host"], about["port"]
        family, name = (_socket.AF_INET6, f"[{host}]") if ":" in host else (_socket.AF_INET, host)
        head = (
            f"POST {path} HTTP/1.1\r\nHost: {name}:{port}\r\nConnection: close\r\n"
            f"Authorization: Bearer {about['tokens'][self._role]}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        channel = _socket.socket(family, _socket.SOCK_STREAM)
        try:
            channel.connect((host, port))
            channel.sendall(head.encode() + body)
            reply = b"".join(iter(lambda: channel.recv(1 << 20), b""))
        finally:
            channel.close()
        if not reply:
            raise ConnectionResetError("it closed the connection")
        return int(reply[9:12]), reply.partition(b"\r\n\r\n")[2]


class RemoteConnection(Connection):
    """Calls in quick succession share a socket, which spares each a TLS handshake. Threads may share one of these."""

    def __init__(self, url: str, token: str | None) -> None:
        self._url = urlsplit(url.rstrip("/"))
        if self._url.scheme not in ("http", "https") or not self._url.hostname:
            raise RedraftError("usage", f"{url!r} is not a server's address.", "Write it as https://HOST[:PORT].")
        self._headers = {"Content-Type": "application/json", **({"Authorization": f"Bearer {token}"} if token else {})}
        self._idle: list[tuple[float, HTTPConnection]] = []

    def post(self, path: str, body: bytes) -> tuple[int, bytes]:
        kind = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
        channel = self._reusable() or kind(self._url.netloc, timeout=900)
        try:
            channel.request("POST", self._url.path + path, body, self._headers)
            response = channel.getresponse()
            content = response.read()
        except BaseException as error:
            channel.close()
            if isinstance(error, http.client.HTTPException):
                raise ConnectionError(repr(error)) from None
            raise
        self._idle.append((time.monotonic(), channel))
        return response.status, content

    def _reusable(self) -> HTTPConnection | None:
        while True:
            try:
                since, channel = self._idle.pop()
            except IndexError:
                return None
            if channel.sock and time.monotonic() - since < _REUSE_SECONDS:
                with DefaultSelector() as selector:
                    selector.register(channel.sock, EVENT_READ)
                    # An idle socket is readable only if the server has closed it.
                    if not selector.select(0):
                        return channel
            channel.close()


def choose_workspace(folder: str | None) -> LocalWorkspace:
    return LocalWorkspace(folder or os.environ.get("REDRAFT_WORKSPACE") or nearest_workspace())


def choose_connection(folder: str | None, server: str | None, role: str | None, token: str | None = None) -> Connection:
    """What was given comes first, then the environment, then the nearest workspace."""
    if folder and server:
        raise RedraftError(
            "usage", "Both a workspace and a server were named.", "Give one of --workspace and --server."
        )
    if not (url := server or (None if folder else os.environ.get("REDRAFT_SERVER"))):
        return LocalConnection(choose_workspace(folder), role or "agent")
    return RemoteConnection(url, token or os.environ.get("REDRAFT_TOKEN"))
