"""The same calls through each face of Redraft. Each has `call(feature, draft, unit, case, script)`."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import redraft
from redraft.client.connection import TRUNK

COMMAND = str(Path(sys.executable).with_name("redraft"))


@contextmanager
def mcp_tools(command, *words):
    """A blocking `use(tool, **arguments)` on the SDK's real client."""
    client = Client(StdioServerParameters(command=command, args=list(map(str, words))))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):

        def use(tool, **arguments):
            result = portal.call(client.call_tool, tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        yield use


class Cli:
    """Whole commands, each in a new process."""

    def __init__(self, workspace):
        self._workspace = workspace

    def run(self, *words):
        command = [COMMAND, *map(str, words), "--json", "--workspace", self._workspace.local.folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def call(self, feature, draft, unit, case, script):
        target = ["--unit", unit, "--worktree", draft]
        picture = ["--range", case.picture["range"]] if "range" in case.picture else ["--pages", "1"]
        words = {
            "import": ["import", case.path],
            "inspect": ["inspect", *case.read, *target],
            "execute": ["execute", "--code", script, *target],
            "screenshot": ["screenshot", "--out", self._workspace.path(), *picture, *target],
            "export": ["export", self._workspace.path(case.path.suffix), *target],
            "preview": ["worktree", "preview", draft],
            "merge": ["worktree", "merge", draft, "--as", "owner"],
        }
        self.run(*words.get(feature, [feature, *target]))


class Mcp:
    """Tool calls over stdio. There is no tool that merges."""

    def __init__(self, workspace, use):
        self._workspace, self._use = workspace, use

    def call(self, feature, draft, unit, case, script):
        on = {"target": draft, "unit": unit}
        tool, arguments = {
            "import": ("import_file", {"action": "new", "target": "trunk", "path": str(case.path)}),
            "inspect": ("inspect", on | {"subject": case.read[0], "words": case.read[1:]}),
            "execute": ("execute", on | {"code": script}),
            "screenshot": ("screenshot", on | case.picture),
            "export": ("export", on | {"path": str(self._workspace.path(case.path.suffix))}),
            "preview": ("worktree", {"action": "preview", "worktree": draft}),
        }.get(feature, (feature, on))
        self._use(tool, **arguments)


class Sdk:
    """Edits are Facade calls in this process, on a Runtime that stays loaded, and then a commit."""

    def __init__(self, workspace):
        self._workspace, self._runtimes = workspace, {}
        self._client = redraft.connect(workspace.local.folder, role="owner")

    def call(self, feature, draft, unit, case, script):
        worktree = self._client.worktree(draft)
        {
            "import": lambda: self._client.trunk.import_file(case.path),
            "inspect": lambda: worktree.inspect(unit, *case.read),
            "execute": lambda: self._edit(worktree, unit, script),
            "screenshot": lambda: worktree.screenshot(unit, **case.picture),
            "export": lambda: worktree.export(unit, self._workspace.path(case.path.suffix)),
            "diff": lambda: worktree.diff(unit),
            "lint": lambda: worktree.lint(unit),
            "preview": worktree.preview,
            "merge": worktree.merge,
        }[feature]()

    def _edit(self, worktree, unit, script):
        if worktree.id not in self._runtimes:
            self._runtimes = {worktree.id: worktree.load(unit)}
        (runtime := self._runtimes[worktree.id]).pull()
        exec(script, {runtime.kind.noun: runtime.facade})
        runtime.commit()


class Http:
    """The requests that the Web app makes, without the browser; `web.py` times the browser."""

    def __init__(self, workspace):
        self._connection = workspace.owner

    def call(self, feature, draft, unit, case, script):
        if feature == "import":
            return self._connection.call(
                "import-file", {"file_name": case.path.name, "data": case.path.read_bytes()}, TRUNK
            )
        fields = {
            "inspect": {"subject": case.read[0], "words": case.read[1:]},
            "execute": {"code": script},
            "screenshot": case.picture,
        }
        return self._connection.call(
            feature, fields.get(feature), draft, None if feature in ("preview", "merge") else unit
        )
