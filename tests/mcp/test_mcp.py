"""The whole loop through the SDK's real client, on both transports."""

import base64
import io
import sys
from contextlib import asynccontextmanager

import httpx2
import openpyxl
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from PIL import Image

from tests.support.team import Team

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


def over_stdio(workspace, folder):
    words = ["-m", "redraft", "mcp", "--workspace", workspace.local.folder, "--folder", str(folder)]
    return Client(StdioServerParameters(command=sys.executable, args=words))


@asynccontextmanager
async def over_http(team, **options):
    async with (
        httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {team.tokens['agent']}"}, timeout=60, trust_env=False
        ) as http,
        Client(streamable_http_client(f"{team.servers[0].url}/mcp", http_client=http), **options) as client,
    ):
        yield client


async def use(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def error_of(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    assert result.structured_content["error"]["hint"] in result.content[0].text
    return result.structured_content["error"]["code"]


async def run_the_loop(client, workspace, unit):
    draft = (await use(client, "worktree", action="create", name="Over MCP"))["worktree"]["id"]
    on = {"target": draft, "unit": unit}
    assert (await use(client, "inspect", **on, subject="range", words=["A1:B2"]))["values"] == [["a", "b"], [1, 2]]
    assert (await use(client, "api", action="find", words=["add a row"]))["matches"]
    assert (await use(client, "execute", **on, code="workbook.sheets()[0].append_rows([[3, 4]])"))["revision"] == 2
    assert await error_of(client, "execute", **on, code="1 / 0") == "script-error"
    assert await error_of(client, "execute", target="trunk", unit=unit, code="1") == "forbidden"
    assert await error_of(client, "worktree", action="merge", worktree=draft) == "usage"
    picture = (await client.call_tool("screenshot", on)).content[1]
    assert Image.open(io.BytesIO(base64.b64decode(picture.data))).format == "PNG"
    assert (await use(client, "lint", **on))["findings"] == []
    assert (await use(client, "diff", **on))["changes"]
    await use(client, "worktree", action="ready", worktree=draft, summary="One more row")
    workspace.owner.call("add-comment", {"text": "Good"}, draft, unit)
    workspace.merge(draft)
    verdict = await use(client, "worktree", action="wait", worktree=draft)
    assert verdict["decision"] == "merged"
    await use(client, "comments", action="answer", thread=verdict["threads"][0]["id"], resolved=True)
    assert (await use(client, "comments", action="list", target=draft))["threads"] == []


async def test_stdio_runs_the_loop_within_its_folder(workspace, tmp_path):
    (folder := tmp_path / "allowed").mkdir()
    (folder / "in.csv").write_text("a,b\n1,2\n")
    (outside := tmp_path / "outside.csv").write_text("private\n")
    (folder / "link.csv").symlink_to(outside)
    async with over_stdio(workspace, folder) as client:
        tools = (await client.list_tools()).tools
        assert len(tools) == 12
        actions = [tool.input_schema["properties"].get("action", {"enum": [tool.name]})["enum"] for tool in tools]
        assert {"merge", "revert"}.isdisjoint(action for each in actions for action in each)
        unit = (await use(client, "import_file", action="new", path="in.csv"))["unit"]["id"]
        await run_the_loop(client, workspace, unit)
        on = {"target": "trunk", "unit": unit}
        assert (
            openpyxl.load_workbook((await use(client, "export", **on, path="out.xlsx"))["path"]).active["B3"].value == 4
        )
        assert await error_of(client, "export", **on, path="out.xlsx") == "already-exists"
        for path in (str(outside), "../outside.csv", "link.csv"):
            assert await error_of(client, "import_file", action="new", target="trunk", path=path) == "forbidden"
            assert await error_of(client, "export", **on, path=path, force=True) == "forbidden"
            assert await error_of(client, "execute", **on, code="1", mode="read", attach=[path]) == "forbidden"


async def test_hints_speak_of_tools_and_one_word_needs_no_list(workspace, tmp_path):
    (tmp_path / "harvest.csv").write_text("a\n1\n")
    async with over_stdio(workspace, tmp_path) as client:
        await use(client, "import_file", action="new", path="harvest.csv")
        on = {"target": "trunk", "unit": "harvest"}
        assert (await use(client, "inspect", **on, subject="range", words="A2"))["values"] == [[1]]
        for tool, arguments, hint in [
            ("inspect", on | {"unit": "harvets"}, "Did you mean 'harvest'? `units` with action `list` names them."),
            ("export", on | {"path": "harvest.csv"}, "Choose another name, or overwrite it with `force`."),
        ]:
            assert (await client.call_tool(tool, arguments)).structured_content["error"]["hint"] == hint


async def test_the_workspace_stays_private_inside_an_allowed_folder(workspace):
    on = {"target": "trunk", "unit": workspace.add_prices(), "mode": "read", "code": "attachments"}
    async with over_stdio(workspace, workspace.root) as client:
        assert await error_of(client, "execute", **on, attach=[workspace.local.server_file]) == "forbidden"


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}], ids=["current", "legacy"])
async def test_http_runs_the_loop_and_takes_no_path(tmp_path, options):
    (own := tmp_path / "own.csv").write_text("a,b\n1,2\n")
    with Team(tmp_path, str(tmp_path / "store.db")) as team:
        async with over_http(team, **options) as client:
            assert "path" not in str([tool.input_schema for tool in (await client.list_tools()).tools])
            new = {"action": "new", "target": "trunk"}
            assert await error_of(client, "import_file", **new, path=str(own)) == "usage"
            file = {"file_name": "in.csv", "data": base64.b64encode(own.read_bytes()).decode()}
            unit = (await use(client, "import_file", **new, **file))["unit"]["id"]
            await run_the_loop(client, team, unit)
            exported = await client.call_tool("export", {"target": "trunk", "unit": unit})
            assert base64.b64decode(exported.content[1].resource.blob).endswith(b"3,4\r\n")
        async with httpx2.AsyncClient(trust_env=False) as stranger:
            assert (await stranger.post(f"{team.servers[0].url}/mcp", json={})).status_code == 401
