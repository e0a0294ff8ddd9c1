"""MCP over standard input and output, and over streamable HTTP."""

import anyio
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from redraft.client.connection import Connection
from redraft.core import limits
from redraft.mcp.folders import Folders
from redraft.mcp.server import build


def serve_stdio(connection: Connection, folders: Folders) -> None:
    async def serve() -> None:
        server = build(connection, folders)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


async def answer_http(connection: Connection, scope: Scope, receive: Receive, send: Send) -> None:
    """The caller has been authenticated, and can name no path on this machine."""
    manager = StreamableHTTPSessionManager(
        build(connection, None), json_response=True, stateless=True, max_request_body_size=limits.REQUEST_BYTES
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)
