"""`python -m tests.stored.make` stores a workspace in today's format. A released format is never made again."""

import io
import json
import tempfile
from base64 import b64decode
from pathlib import Path

import docx
import openpyxl
import pptx

from redraft.client.connection import TRUNK
from redraft.store.schema import FORMAT_VERSION
from tests.support.workspace import Workspace

HERE = Path(__file__).parent
EDITS = {
    "sheet": "workbook.sheet('Budget').range('C4').set_value({})",
    "doc": "document.paragraph(1).set_text('Review {}')",
    "slide": "presentation.slide(1).shapes()[0].set_text('Review {}')",
}


def read_by_others(type, data):
    """What other libraries find in an export, so that it does not depend on our own replies."""
    if type == "sheet":
        books = (openpyxl.load_workbook(io.BytesIO(data), data_only=results) for results in (False, True))
        return [[list(row) for row in sheet.values] for book in books for sheet in book]
    if type == "doc":
        return docx.Document(io.BytesIO(data)).element.xpath("//w:t/text()")
    return [slide.element.xpath("//a:t/text()") for slide in pptx.Presentation(io.BytesIO(data)).slides]


def contents(workspace):
    """Every Worktree's state and threads, and every revision of every Unit on every target."""
    call, found = workspace.viewer.call, {}
    worktrees = call("list-worktrees")["worktrees"]
    for target, state in [(TRUNK, None), *((each["id"], each["state"]) for each in worktrees)]:
        threads = call("list-comments", None, target)["threads"]
        found[target] = {"state": state, "threads": [[each["location"], each["comments"]] for each in threads]}
        for unit in call("list-units", None, target)["units"]:
            for revision in call("history", None, target, unit["id"])["revisions"]:
                exported = call("export", {"revision": revision["revision"]}, target, unit["id"])
                content = read_by_others(unit["type"], b64decode(exported["data"]))
                about = [revision[field] for field in ("author", "approver", "message")]
                found[target][f"{unit['name']} {revision['revision']}"] = [*about, content]
    return found


def fill(workspace):
    """A merged Worktree, and a ready one with a comment and a conflict in each Unit, one of them settled."""
    workspace.merge(workspace.owner.call("demo")["url"].rpartition("/")[2])
    units = workspace.owner.call("list-units", None, TRUNK)["units"]
    draft = workspace.draft(*(unit["id"] for unit in units), name="clashing")
    for unit in units:
        workspace.execute(unit["id"], draft, EDITS[unit["type"]].format(1))
        workspace.execute(unit["id"], TRUNK, EDITS[unit["type"]].format(2))
    workspace.viewer.call("add-comment", {"text": "Why?", "at": "Budget!C4"}, draft, "Operating budget")
    workspace.ready(draft, "Three clashes")
    conflict = workspace.preview(draft)["units"][0]["conflicts"][0]["id"]
    workspace.owner.call("resolve", {"conflict": conflict, "take": "draft"}, draft)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder)) as made:
        fill(made)
        (stored := HERE / f"format{FORMAT_VERSION}.db").unlink(missing_ok=True)
        stored.with_suffix(".json").write_text(json.dumps(contents(made), ensure_ascii=False) + "\n", "utf-8")
        made.run("backup", stored)
