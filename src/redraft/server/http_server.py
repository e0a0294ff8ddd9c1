"""uvicorn, set up the same way for every server that Redraft runs itself."""

from typing import Any

import uvicorn

from redraft.core import limits
from redraft.server.app import App


def http_server(app: App, **options: Any) -> uvicorn.Server:
    settings: dict[str, Any] = {
        "lifespan": "off",
        "access_log": False,
        "log_level": "warning",
        "server_header": False,
        "proxy_headers": False,
        "timeout_graceful_shutdown": 5,
        "ws_max_size": limits.ROOM_MESSAGE_BYTES * 4,
        "ws_per_message_deflate": False,
    }
    return uvicorn.Server(uvicorn.Config(app, **settings | options))
