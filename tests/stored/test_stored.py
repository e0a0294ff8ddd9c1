"""A workspace stored by any released version opens whole, and its work goes on."""

import json
import shutil

import pytest

from redraft.client.connection import TRUNK
from redraft.store.schema import FORMAT_VERSION
from tests.stored.make import HERE, contents


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_workspace_opens_whole_and_its_draft_merges(fresh_workspace, version):
    workspace = fresh_workspace
    shutil.copyfile(HERE / f"format{version}.db", workspace.local.make_folder().database)
    assert workspace.run("doctor")["problems"] == []
    assert contents(workspace) == json.loads((HERE / f"format{version}.json").read_text("utf-8"))

    units = workspace.preview("clashing")["units"]
    assert [(len(unit["resolved"]), len(unit["conflicts"])) for unit in units] == [(1, 0), (0, 1), (0, 1)]
    for unit in units[1:]:
        workspace.owner.call("resolve", {"conflict": unit["conflicts"][0]["id"], "take": "draft"}, "clashing")
    workspace.merge("clashing", preview=workspace.preview("clashing")["preview"])
    for unit in units:
        assert len(workspace.owner.call("diff", None, TRUNK, unit["id"])["changes"]) == 1
        assert workspace.owner.call("screenshot", {"pages": [1]}, TRUNK, unit["id"])["images"]

    workspace.execute("Operating budget", TRUNK, "workbook.sheet('Budget').range('D4').set_value(2)")
    assert workspace.values("Operating budget", TRUNK, "Budget!C4:G4") == [[1, 2, 194_000, 198_000, 392_003]]
