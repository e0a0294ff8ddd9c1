import http.client
import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from redraft.client.connection import TRUNK
from tests.support.workspace import refusal


def request(workspace, method, path, **headers):
    workspace.agent.call("whoami")
    with closing(http.client.HTTPConnection("127.0.0.1", workspace.local.announced_server()["port"])) as connection:
        connection.request(method, path, headers=headers)
        return connection.getresponse()


def server_process(workspace):
    workspace.agent.call("whoami")
    return psutil.Process(workspace.local.announced_server()["pid"])


def test_racing_commands_share_one_server_on_loopback(fresh_workspace):
    command = [
        sys.executable,
        "-m",
        "redraft",
        "worktree",
        "create",
        "--json",
        "--workspace",
        fresh_workspace.local.folder,
    ]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: json.loads(subprocess.check_output(command)), range(4)))
    assert len({urlsplit(reply["worktree"]["url"]).netloc for reply in replies}) == 1
    listening = [each for each in server_process(fresh_workspace).net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


def test_a_server_that_died_or_is_of_another_version_is_replaced_on_the_same_port(fresh_workspace):
    draft, first = fresh_workspace.draft(), server_process(fresh_workspace)
    about = fresh_workspace.local.announced_server()
    Path(fresh_workspace.local.server_file).write_text(json.dumps(about | {"version": "0.0.1"}))
    second = server_process(fresh_workspace)
    first.wait(10)
    second.kill()
    second.wait(10)
    assert f":{about['port']}/" in fresh_workspace.run("worktree", "show", draft)["worktree"]["url"]


def test_a_worker_that_died_is_replaced(fresh_workspace):
    unit = fresh_workspace.add_prices()
    for worker in server_process(fresh_workspace).children():
        worker.kill()
    assert fresh_workspace.execute(unit, TRUNK, "1", key="retried")["value"] == 1


def test_a_workspace_from_a_newer_version_is_refused_untouched(fresh_workspace):
    fresh_workspace.draft()
    fresh_workspace.local.stop_server()
    with closing(sqlite3.connect(database := Path(fresh_workspace.local.database))) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = database.read_bytes()
    assert "999" in refusal(fresh_workspace.draft).message
    assert database.read_bytes() == before


@pytest.mark.parametrize("method_and_path", ["POST /api/list-worktrees", "GET /", "GET /static/index.html"])
def test_a_request_needs_a_credential(workspace, method_and_path):
    assert request(workspace, *method_and_path.split()).status == 401
    assert request(workspace, *method_and_path.split(), Authorization="Bearer wrong").status == 401


def test_a_link_signs_in_once_and_its_cookie_serves_only_our_own_pages(workspace):
    link = urlsplit(workspace.run("open", "--no-open")["url"])
    cookie = request(workspace, "GET", f"{link.path}?{link.query}").headers["set-cookie"].partition(";")[0]
    assert "set-cookie" not in request(workspace, "GET", f"{link.path}?{link.query}").headers

    def status(**headers):
        return request(workspace, "POST", "/api/whoami", Cookie=cookie, **headers).status

    assert [status(), status(Origin=f"http://{link.netloc}")] == [200, 200]
    assert [status(Origin="http://127.0.0.1:1"), status(Origin="null"), status(Host="elsewhere.test")] == [403] * 3


def test_the_link_that_an_agent_prints_holds_no_credential(workspace):
    draft = workspace.draft()
    link = urlsplit(workspace.ready(draft)["url"])
    assert (link.path, link.query, link.fragment) == ("/", "", f"/worktrees/{draft}")
