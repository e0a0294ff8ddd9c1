"""The server of a local workspace: started on demand, on loopback only, and gone when idle or told to stop."""

import json
import os
import secrets
import socket
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock
lazy import uvicorn

from redraft.client.workspace import LOCAL_ROLES, LocalWorkspace, installed_version
from redraft.core.errors import RedraftError
from redraft.store import open_store
lazy from redraft.collab.records import Actor
lazy from redraft.server.access import fixed_tokens
lazy from redraft.server.app import App, create_app
lazy from redraft.server.http_server import http_server
lazy from redraft.server.pool import WorkerPool
lazy from redraft.server.team import Listening

_IDLE_SECONDS = 30 * 60
_WATCH_SECONDS = 0.05
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(workspace: LocalWorkspace, team: Listening | None = None) -> None:
    """Prints one line of JSON, an error or `{}`, as soon as requests can queue. The slow imports come after that.

    With `team` it is `redraft serve`: it listens there, stays when idle, and serves local commands as well.
    """
    with FileLock(workspace.server_lock), closing(open_store(workspace.database)) as store:
        listener = team.open() if team else _listen(Path(workspace.port_file))
        host, port = listener.getsockname()[:2]
        # New tokens at each start: a stale file then tells nothing to whoever has taken the port since.
        tokens = {role: secrets.token_urlsafe(32) for role in LOCAL_ROLES}
        about = {
            "host": _LOOPBACK_FOR.get(host, host),
            "port": port,
            "pid": os.getpid(),
            "version": installed_version(),
        }
        _write_private(Path(workspace.server_file), json.dumps(about | {"tokens": tokens}))
        if not team:
            print("{}", flush=True)
            os.dup2(2, 1)

        # Its first worker starts while the lazy imports below load.
        workers = WorkerPool(store)
        authenticate = fixed_tokens({tokens[role]: Actor(role, role) for role in LOCAL_ROLES})
        hosts = [*team.hosts, host] if team else ["127.0.0.1", "localhost"]
        app = create_app(store=store, authenticate=authenticate, hosts=hosts, workers=workers)
        server = http_server(app, **team.options if team else {})
        idle_seconds = float("inf") if team else _IDLE_SECONDS
        threading.Thread(target=_watch, args=(workspace, app, server, idle_seconds), daemon=True).start()
        with closing(app):
            server.run([listener])


def _listen(port_file: Path) -> socket.socket:
    """The port of last time, if it is free, so that links and bookmarks keep working."""
    with suppress(OSError, ValueError):
        return socket.create_server(("127.0.0.1", int(port_file.read_text())), backlog=1024)
    listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
    port_file.write_text(str(listener.getsockname()[1]))
    return listener


def _write_private(path: Path, text: str) -> None:
    unfinished = path.with_suffix(".new")
    unfinished.touch(mode=0o600)
    unfinished.write_text(text)
    unfinished.replace(path)


def _watch(workspace: LocalWorkspace, app: App, server: uvicorn.Server, idle_seconds: float) -> None:
    """Removing the server's file is how it is told to stop, on every platform."""
    server_file = Path(workspace.server_file)
    while server_file.exists() and app.idle_seconds < idle_seconds:
        time.sleep(_WATCH_SECONDS)
    server_file.unlink(missing_ok=True)
    server.should_exit = True


if __name__ == "__main__":
    try:
        serve(LocalWorkspace(sys.argv[1]))
    except RedraftError as error:
        print(json.dumps(error.as_json()), flush=True)
    # Threads that still wait for a reviewer would hold up a normal exit.
    os._exit(0)
