"""The examples in the docs and in the skill run, on the demo's sample files."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from redraft.client.connection import TRUNK
from redraft.client.skill import skill_text
from redraft.client.workspace import LocalWorkspace
from redraft.server.operations import OPERATIONS
from tests.support.programs import require
from tests.support.team import Team

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
SAMPLE_FILES = {"sheet": "budget.xlsx", "doc": "report.docx", "slide": "deck.pptx"}


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(text, language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL))


@pytest.fixture(scope="module")
def samples(workspace, tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    draft = workspace.owner.call("demo")["url"].rpartition("/")[2]
    for unit in workspace.run("unit", "list", "--worktree", draft)["units"]:
        workspace.run("export", folder / SAMPLE_FILES[unit["type"]], "--unit", unit["id"], "--trunk")
    return folder


@pytest.fixture
def run(samples, tmp_path):
    """Runs a program in a folder of its own that holds the sample files, and gives what it printed."""
    folder = shutil.copytree(samples, tmp_path / "work")
    (folder / ".redraft").mkdir()
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("REDRAFT_")}
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "no_proxy": "*"}

    def in_folder(*command, **variables):
        done = subprocess.run(command, cwd=folder, env=inherited | path | variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    yield in_folder
    LocalWorkspace(folder / ".redraft").stop_server()


def test_the_skill_runs(run):
    printed = run(require("bash"), "-ec", blocks(skill_text(), "sh"))
    assert printed.count("Committed revision 2.") == 3
    assert "(new)" not in printed


def test_the_command_line_page_runs(run):
    assert "is merged" in run(require("bash"), "-ec", blocks(page("cli.md") + page("agents.md"), "sh"))


def test_the_sdk_page_runs(run):
    run(sys.executable, "-c", blocks(page("sdk.md"), "python"))
    assert [line.split()[1] for line in run("redraft", "worktree", "list").splitlines()] == ["ready", "draft"]


def test_the_protocol_page_runs_and_names_every_operation(run, samples, tmp_path):
    require("curl")
    with Team(tmp_path, str(tmp_path / "store.db")) as team:
        unit = team.add(samples / "budget.xlsx")
        variables = {"REDRAFT_SERVER": team.servers[0].url, "REDRAFT_TOKEN": team.tokens["viewer"]}
        reply = json.loads(run(require("bash"), "-ec", blocks(page("protocol.md"), "sh"), **variables))
        assert reply["values"] == team.values(unit, TRUNK, reply["range"])
    assert [name for name in OPERATIONS if f"`{name}`" not in page("protocol.md")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text("utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []
