import json

import openpyxl
import pytest
from PIL import Image

from tests.support.workspace import refusal


def test_the_loop_reads_well_as_text(workspace):
    def say(*words):
        status, out, err = workspace.cli(*words)
        assert (status, err) == (0, "")
        return out

    draft = say("worktree", "create", "--name", "Text loop").split()[0]
    target = ["--unit", workspace.add_prices(), "--worktree", draft]
    assert "Data" in say("inspect", *target)
    assert "=B3*C3" in say("inspect", "range", "Data!A1:D4", *target)
    assert "Committed revision 2" in say(
        "execute", *target, "--code", "workbook.sheet('Data').range('B2').set_value(5)"
    )
    assert "Data!F1  140 -> 180" in say("diff", *target)
    assert Image.open(say("screenshot", *target, "--out", workspace.path()).split()[0]).width > 100
    assert "[ready]" in say("worktree", "ready", draft, "--summary", "More tea")
    preview = say("worktree", "preview", draft).split()[-1]
    assert "is merged" in say("worktree", "merge", draft, "--preview", preview, "--as", "owner")
    assert "approved by owner" in say("history", *target[:2], "--trunk")
    assert "Decision: merged" in say("worktree", "wait", draft)


@pytest.mark.parametrize(
    "words",
    [
        "inspect --unit u",
        "inspect --unit u --trunk --worktree w",
        "execute --unit u --trunk",
        "screenshot --unit u --trunk --out x --pages 3-1",
        "import a.xlsx --update",
        "worktree",
        "unheard-of",
    ],
)
def test_a_usage_error_exits_2_with_json(workspace, words):
    status, out, err = workspace.cli(*words.split(), "--json")
    assert (status, out, json.loads(err)["error"]["code"]) == (2, "", "usage")


def test_bad_input_gets_a_coded_error(workspace):
    target = ["--unit", workspace.add_prices(), "--trunk"]
    (legacy := workspace.path(".xls")).write_bytes(b"\xd0\xcf\x11\xe0")
    assert "legacy" in refusal(workspace.add, legacy).message
    assert refusal(workspace.run, "import", workspace.path(".xlsx")).code == "not-found"
    assert refusal(workspace.run, "inspect", "--unit", "nothing", "--trunk").code == "not-found"
    assert refusal(workspace.run, "inspect", "worksheet", "Nothing", *target).code == "not-found"
    assert "ZZZZ0" in refusal(workspace.run, "inspect", "range", "Data!ZZZZ0", *target).message
    assert refusal(workspace.run, "export", workspace.path(".pdf"), *target).code == "usage"


def test_export_overwrites_only_with_force(workspace):
    (path := workspace.path(".xlsx")).write_text("mine")
    export = ["export", path, "--unit", workspace.add_prices(), "--trunk"]
    assert (refusal(workspace.run, *export).code, path.read_text()) == ("already-exists", "mine")
    workspace.run(*export, "--force")
    assert openpyxl.load_workbook(path, data_only=True)["Data"]["F1"].value == 140


def test_a_cell_cannot_drive_the_terminal(workspace):
    unit = workspace.add_prices()
    out = workspace.cli("execute", "--unit", unit, "--trunk", "--mode", "read", "--code", "print('\\x1b[2Jhello')")[1]
    assert "hello" in out
    assert "\x1b" not in out


def test_the_demo_leaves_a_draft_to_merge(fresh_workspace):
    draft = fresh_workspace.run("demo", "--no-open")["url"].rpartition("/")[2]
    results = [unit["result"] for unit in fresh_workspace.merge(draft)["units"]]
    assert set(results) == {"merged"}


def test_shared_options_may_come_before_the_command(workspace):
    status, out, _ = workspace.cli("--json", "--as", "owner", "token", "list")
    assert (status, json.loads(out)) == (0, {"tokens": []})


def test_a_second_unit_of_the_same_name_is_pointed_out(workspace):
    (path := workspace.path(".csv")).write_text("a\n1\n")
    first, second = workspace.run("import", path), workspace.run("import", path)
    assert first["warnings"] == []
    assert [first["unit"]["id"] in each["message"] for each in second["warnings"]] == [True]
