"""A server in the foreground, for a team: tokens only, and one line of JSON in the log for each request."""

import json
import logging
import signal
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from redraft.core.errors import RedraftError
from redraft.store import open_store
lazy from redraft.server.app import create_app
lazy from redraft.server.http_server import http_server

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True)
class Listening:
    """`names` are those that people reach it by, and `proxies` the addresses whose X-Forwarded headers count."""

    host: str
    port: int
    names: Sequence[str] = ()
    proxies: Sequence[str] = ()

    @property
    def hosts(self) -> list[str]:
        return [name.lower() for name in (*LOOPBACK_NAMES, self.host, *self.names)]

    @property
    def options(self) -> dict[str, object]:
        trusted = [*self.proxies, "127.0.0.1", "::1"]
        return {
            "proxy_headers": True,
            "forwarded_allow_ips": trusted,
            "timeout_graceful_shutdown": 30,
            "log_config": None,
        }

    def open(self) -> socket.socket:
        """Also starts the log, whose first line gives the port."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family, backlog=1024)
        except (OSError, OverflowError) as error:
            message = f"Cannot listen on {self.host}:{self.port}: {error}."
            raise RedraftError("unavailable", message, "Choose another --host or --port.") from None
        handler = logging.StreamHandler(sys.stderr)
        handler.setFormatter(_JsonLines())
        logging.basicConfig(handlers=[handler], level=logging.WARNING)
        (log := logging.getLogger("redraft")).setLevel(logging.INFO)
        log.info("listening", extra={"fields": {"host": self.host, "port": listener.getsockname()[1]}})
        # uvicorn raises the signal again once it has finished, and that must not cut the cleaning up short.
        signal.signal(signal.SIGTERM, lambda *_: None)
        return listener


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))
        line = {"time": when, "level": record.levelname.lower(), "message": record.getMessage()}
        return json.dumps(line | getattr(record, "fields", {}))


def serve(database: str, listening: Listening) -> None:
    with closing(open_store(database)) as store, closing(create_app(store=store, hosts=listening.hosts)) as app:
        http_server(app, **listening.options).run([listening.open()])
