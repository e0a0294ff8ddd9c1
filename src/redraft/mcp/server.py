"""The MCP server. With `folders`, files are named by path; without, as over HTTP, they travel in the messages."""

import json
from pathlib import Path
from typing import Any

import anyio.to_thread
from mcp import types
from mcp.server.lowlevel import Server

from redraft.client import files
from redraft.client.connection import Connection
from redraft.core.errors import RedraftError
from redraft.core.version import __version__
from redraft.mcp.folders import Folders
from redraft.mcp.tools import TOOLS, Json, Tool, Toolbox, reworded

_INSTRUCTIONS = (
    "Redraft edits spreadsheets, documents and decks in a draft (a Worktree) that a person reviews. Import a file, "
    "create a Worktree, inspect, find methods with `api`, edit with `execute`, check with `diff`, `screenshot` and "
    "`lint`, then mark the Worktree ready and hand over its url. Only a person merges."
)
_PATH = {"type": "string", "description": "A local file"}
_BY_PATH: dict[str, tuple[tuple[str, ...], Json]] = {
    "import_file": (("data", "file_name"), {"path": _PATH}),
    "export": (("suffix",), {"path": _PATH, "force": {"type": "boolean", "description": "Overwrite the file"}}),
    "execute": (("attachments",), {"attach": {"type": "array", "items": _PATH}}),
}
"""Tool -> the arguments that carry a file, and those that replace them where paths are allowed."""


def build(connection: Connection, folders: Folders | None) -> Server[Any]:
    toolbox = Toolbox(connection)

    async def list_tools(context: object, parameters: object) -> types.ListToolsResult:
        tools = await anyio.to_thread.run_sync(lambda: [_listed(toolbox, tool, folders) for tool in TOOLS.values()])
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: object, request: types.CallToolRequestParams) -> types.CallToolResult:
        arguments = dict(request.arguments or {})
        try:
            return await anyio.to_thread.run_sync(
                _call, toolbox, request.name, arguments, folders, abandon_on_cancel=True
            )
        except RedraftError as error:
            error.hint = reworded(error.hint)
            text = types.TextContent(text=f"{error.code}: {error}")
            return types.CallToolResult(content=[text], structured_content=error.as_json(), is_error=True)

    return Server(
        "redraft", version=__version__, instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def _listed(toolbox: Toolbox, tool: Tool, folders: Folders | None) -> types.Tool:
    schema, description = toolbox.schema(tool), toolbox.description(tool)
    if folders and tool.name in _BY_PATH:
        replaced, by_path = _BY_PATH[tool.name]
        schema["properties"] = {
            key: each for key, each in schema["properties"].items() if key not in replaced
        } | by_path
        schema["required"] += ["path"] if "path" in by_path else []
        description = f"{toolbox.description(tool, replaced)}\n`{next(iter(by_path))}` names files under {folders}."
    hints = types.ToolAnnotations(read_only_hint=tool.read_only, open_world_hint=False)
    return types.Tool(name=tool.name, description=description, input_schema=schema, annotations=hints)


def _call(toolbox: Toolbox, name: str, arguments: Json, folders: Folders | None) -> types.CallToolResult:
    if name not in TOOLS:
        raise RedraftError("not-found", f"There is no tool {name!r}.", f"The tools are {', '.join(TOOLS)}.")
    destination = _read_paths(name, arguments, folders) if folders else None
    reply = toolbox.run(TOOLS[name], arguments)
    attached: list[types.ContentBlock] = []
    if name == "screenshot":
        attached += [types.ImageContent(data=image.pop("data"), mime_type="image/png") for image in reply["images"]]
    elif destination:
        reply["path"] = files.write_file(destination, reply.pop("data"))
    elif name == "export":
        blob = types.BlobResourceContents(
            uri=f"redraft:export{Path(reply['file_name']).suffix}", blob=reply.pop("data")
        )
        attached.append(types.EmbeddedResource(resource=blob))
    text = types.TextContent(text=json.dumps(reply, ensure_ascii=False, separators=(",", ":")))
    return types.CallToolResult(content=[text, *attached], structured_content=reply)


def _read_paths(name: str, arguments: Json, folders: Folders) -> str | None:
    """Puts the content of named files into the arguments, and returns the path that an export goes to."""
    if name == "import_file":
        path = folders.within(arguments.pop("path", None))
        arguments |= {"file_name": Path(path).name, "data": files.read_file(path)}
        arguments |= {"place": files.place_of(path)} if arguments.get("action") == "update" else {}
    elif name == "execute":
        arguments["attachments"] = files.read_attachments(
            [folders.within(each) for each in arguments.pop("attach", ())]
        )
    elif name == "export":
        path = folders.within(arguments.pop("path", None))
        if not arguments.pop("force", False):
            files.refuse_overwrite(path)
        arguments |= {"suffix": Path(path).suffix, "place": files.place_of(path)}
        return path
    return None
