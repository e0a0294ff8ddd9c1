"""A real workspace with its server, driven through the CLI's own entry point or through the HTTP API."""

import io
import itertools
import json
from contextlib import redirect_stderr, redirect_stdout

import openpyxl

from redraft.cli import main
from redraft.client.connection import TRUNK, LocalConnection
from redraft.client.workspace import LocalWorkspace
from redraft.core.errors import RedraftError


class Workspace:
    """`agent`, `owner`, `editor` and `viewer` are connections. A `worktree` of TRUNK means trunk."""

    def __init__(self, root):
        self.root = root
        self.local = LocalWorkspace(root / "workspace")
        self.agent, self.owner, self.editor, self.viewer = (
            LocalConnection(self.local, role) for role in ("agent", "owner", "editor", "viewer")
        )
        self._numbers = itertools.count(1)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.local.stop_server()

    def path(self, suffix=""):
        return self.root / f"file{next(self._numbers)}{suffix}"

    def cli(self, *words):
        """(exit status, standard output, standard error)."""
        with redirect_stdout(out := io.StringIO()), redirect_stderr(err := io.StringIO()):
            status = main([*map(str, words), "--workspace", self.local.folder])
        return status, out.getvalue(), err.getvalue()

    def run(self, *words):
        """The JSON reply of a command; a refusal is raised."""
        status, out, err = self.cli(*words, "--json")
        if status:
            raise RedraftError(**json.loads(err)["error"])
        return json.loads(out)

    def add(self, path):
        return self.agent.call("import-file", {"file_name": path.name, "data": path.read_bytes()}, TRUNK)["unit"]["id"]

    def add_prices(self):
        """Sheet `Data`: item, count and price in A2:C4, their products in D2:D4, and the total, 140, in F1."""
        book = openpyxl.Workbook()
        sheet = book.active
        sheet.title = "Data"
        sheet.append(["item", "count", "price", "cost", None, "=SUM(D2:D4)"])
        for row, item in enumerate(["tea", "米", "salt"], 2):
            sheet.append([item, row - 1, (row - 1) * 10, f"=B{row}*C{row}"])
        book.save(path := self.path(".xlsx"))
        return self.add(path)

    def draft(self, *units, name=None):
        return self.agent.call("create-worktree", {"units": units, "name": name})["worktree"]["id"]

    def execute(self, unit, worktree, code, **fields):
        """As the agent in a draft, and as the owner on trunk."""
        return (self.owner if worktree == TRUNK else self.agent).call(
            "execute", {"code": code, **fields}, worktree, unit
        )

    def set(self, unit, worktree, address, value):
        return self.execute(unit, worktree, f"workbook.sheet('Data').range({address!r}).set_value({value!r})")

    def values(self, unit, worktree, address, **fields):
        return self.agent.call("inspect", {"subject": "range", "words": [address], **fields}, worktree, unit)["values"]

    def ready(self, worktree, summary=None):
        return self.agent.call("ready", {"summary": summary}, worktree)["worktree"]

    def preview(self, worktree, **fields):
        return self.owner.call("preview", fields, worktree)

    def merge(self, worktree, **fields):
        return self.owner.call("merge", fields, worktree)


def refusal(call, *args, **kwargs):
    """The error that the call must raise."""
    try:
        call(*args, **kwargs)
    except RedraftError as error:
        return error
    raise AssertionError(f"was not refused: {args}")
