import base64
import json
import os
import subprocess
import sys
from pathlib import Path

from starlette.testclient import TestClient

from examples import mounted_app
from redraft import Actor

EXAMPLES = Path(mounted_app.__file__).parent


def test_a_mounted_app_merges_only_what_both_policies_allow(tmp_path):
    people, merged = {"1": Actor("writer", "editor"), "2": Actor("approver", "editor")}, []
    with TestClient(mounted_app.build(tmp_path / "store.db", people, merged)) as http:

        def post(session, path, **fields):
            return http.post(f"/drafts/api/{path}", json=fields, headers={"Cookie": f"session={session}"}).json()

        assert post("unknown", "whoami")["error"]["code"] == "unauthenticated"
        worktree = post("1", "create-worktree")["worktree"]
        draft = f"worktrees/{worktree['id']}"
        assert worktree["url"] == f"http://testserver/drafts/#/{draft}"
        assert http.get("/drafts/", headers={"Cookie": "session=1"}).status_code == 200
        for name in ("open", "closed"):
            post("1", "trunk/import-file", file_name=f"{name}.csv", data=base64.b64encode(b"a\n").decode())
            post("1", f"{draft}/units/{name}/execute", code="workbook.sheets()[0].append_rows([[1]])")
        post("1", f"{draft}/ready")
        assert "Somebody else" in post("1", f"{draft}/merge")["error"]["message"]
        assert "closed" in post("2", f"{draft}/merge")["error"]["message"]
        assert ([unit["revision"] for unit in post("2", "trunk/list-units")["units"]], merged) == ([1, 1], [])
        assert post("2", f"{draft}/merge", units=["open"])["units"][0]["revision"] == 2
        assert merged == [worktree["id"]]


def test_another_cli_runs_our_commands_on_its_own_runtime(workspace, tmp_path):
    def ledger(*words):
        environment = os.environ | {"REDRAFT_WORKSPACE": workspace.local.folder}
        command = [sys.executable, EXAMPLES / "own_cli.py", *words, "--json"]
        done = subprocess.run(command, env=environment, capture_output=True)
        return json.loads(done.stdout or done.stderr)

    target = ["--unit", workspace.add_prices(), "--worktree", ledger("worktree", "create")["worktree"]["id"]]
    assert ledger("execute", *target, "--code", "workbook.sheet('Data').range('B2').set_value(5)")["revision"] == 2
    assert ledger("execute", *target, "--code", "1 / 0")["error"]["code"] == "script-error"
    assert ledger("inspect", "range", "F1", *target)["values"] == [[180]]
    assert Path(ledger("screenshot", *target, "--out", tmp_path)["images"][0]["path"]).exists()
    assert ledger("lint", *target)["findings"] == []
