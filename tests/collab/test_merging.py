from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from redraft.client.connection import TRUNK
from redraft.core.errors import RedraftError
from tests.support.workspace import refusal


@pytest.fixture
def clashing(workspace):
    """B2 was 1; the draft makes it 7, and then the owner makes it 8 on trunk."""
    unit = workspace.add_prices()
    workspace.set(unit, draft := workspace.draft(unit), "B2", 7)
    workspace.set(unit, TRUNK, "B2", 8)
    return unit, draft


def conflict_in(workspace, draft):
    [conflict] = workspace.preview(draft)["units"][0]["conflicts"]
    return conflict


def test_a_conflict_says_who_did_what_and_blocks_the_merge(workspace, clashing):
    unit, draft = clashing
    workspace.editor.call("execute", {"code": "workbook.sheet('Data').range('B3').set_value(4)"}, TRUNK, unit)
    workspace.ready(draft)
    assert refusal(workspace.merge, draft).code == "conflict"
    conflict = conflict_in(workspace, draft)
    assert [conflict[key] for key in ("base", "trunk", "draft")] == [1, 8, 7]
    assert (conflict["trunk_author"], conflict["draft_author"]) == ("owner", "agent")
    assert refusal(workspace.merge, draft, preview=workspace.preview(draft)["preview"]).code == "conflict"


@pytest.mark.parametrize(
    ("words", "result"), [(["--take", "draft"], 7), (["--take", "trunk"], 8), (["--value", "9.5"], 9.5)]
)
def test_the_reviewer_settles_it(workspace, clashing, words, result):
    unit, draft = clashing
    workspace.ready(draft)
    resolve = ["worktree", "resolve", draft, "--conflict", conflict_in(workspace, draft)["id"], *words]
    assert refusal(workspace.run, *resolve).code == "forbidden"
    workspace.run(*resolve, "--as", "owner")
    workspace.merge(draft, preview=workspace.preview(draft)["preview"])
    assert workspace.values(unit, TRUNK, "B2:D2") == [[result, 10, result * 10]]


def test_a_resolution_lapses_when_trunk_changes_the_field_again(workspace, clashing):
    unit, draft = clashing
    workspace.ready(draft)
    workspace.owner.call("resolve", {"conflict": conflict_in(workspace, draft)["id"], "take": "draft"}, draft)
    reviewed = workspace.preview(draft)["preview"]
    workspace.set(unit, TRUNK, "B2", 9)
    assert refusal(workspace.merge, draft, preview=reviewed).code == "stale-preview"
    assert conflict_in(workspace, draft)["trunk"] == 9


def test_an_agent_updates_its_draft_and_goes_on(workspace, clashing):
    unit, draft = clashing
    workspace.set(unit, TRUNK, "B3", 4)
    assert refusal(workspace.agent.call, "update", None, draft).code == "conflict"
    workspace.agent.call("resolve", {"conflict": conflict_in(workspace, draft)["id"], "take": "draft"}, draft)
    assert workspace.agent.call("update", None, draft)["worktree"]["units"][0]["base_revision"] == 3
    assert workspace.values(unit, draft, "B2:B3") == [[7], [4]]
    changes = workspace.agent.call("diff", None, draft, unit)["changes"]
    assert [(change["before"], change["after"]) for change in changes] == [(8, 7)]


def test_an_update_keeps_the_warning_about_a_stale_read(workspace):
    draft = workspace.draft(unit := workspace.add_prices())
    workspace.execute(unit, draft, "s = workbook.sheet('Data')\ns.range('H9').set_value(s.range('F1').get_value())")
    workspace.set(unit, TRUNK, "B2", 2)
    workspace.agent.call("update", None, draft)
    workspace.ready(draft)
    assert refusal(workspace.merge, draft).code == "unreviewed-warnings"
    preview = workspace.preview(draft)
    assert [warning["code"] for warning in preview["units"][0]["warnings"]] == ["stale-read"]
    assert workspace.merge(draft, preview=preview["preview"])["worktree"]["state"] == "merged"


def test_a_preview_survives_unrelated_work_on_trunk(workspace):
    unit = workspace.add_prices()
    workspace.set(unit, draft := workspace.draft(unit), "B2", 7)
    workspace.ready(draft)
    reviewed = workspace.preview(draft)["preview"]
    workspace.set(unit, TRUNK, "B3", 4)
    workspace.merge(draft, preview=reviewed)
    assert workspace.values(unit, TRUNK, "B2:B3") == [[7], [4]]


@pytest.mark.parametrize("sneaked_into", ["the same Unit", "another Unit"])
def test_what_changed_after_a_look_does_not_merge_unseen(workspace, sneaked_into):
    unit = workspace.add_prices()
    workspace.set(unit, draft := workspace.draft(unit), "B2", 7)
    workspace.ready(draft)
    workspace.owner.call("diff", None, draft, unit)
    workspace.agent.call("reopen", None, draft)
    workspace.set(unit if sneaked_into == "the same Unit" else workspace.add_prices(), draft, "B3", 999)
    workspace.ready(draft)
    assert refusal(workspace.merge, draft).code == "stale-preview"
    assert workspace.editor.call("merge", None, draft)["worktree"]["state"] == "merged"


def test_a_unit_that_was_away_during_the_look_does_not_merge_unseen(workspace):
    draft = workspace.draft(workspace.add_prices(), hidden := workspace.add_prices())
    workspace.set(hidden, draft, "B2", 9)
    workspace.agent.call("remove-unit", {"unit": hidden}, draft)
    workspace.preview(draft)
    workspace.agent.call("add-unit", {"unit": hidden}, draft)
    workspace.ready(draft)
    assert refusal(workspace.merge, draft).code == "stale-preview"
    workspace.preview(draft)
    assert [unit["result"] for unit in workspace.merge(draft)["units"]] == ["unchanged", "merged"]


def test_skipped_changes_stay_out(workspace):
    draft = workspace.draft(unit := workspace.add_prices())
    workspace.set(unit, draft, "B2", 7)
    workspace.set(unit, draft, "C4", 100)
    workspace.ready(draft)
    unwanted = next(each for each in workspace.preview(draft)["units"][0]["changes"] if each["after"] == 100)
    preview = workspace.preview(draft, skip=[unwanted["id"]])
    assert [change["id"] for change in preview["units"][0]["skipped"]] == [unwanted["id"]]
    assert workspace.values(unit, draft, "F1", preview=preview["preview"]) == [[200]]
    workspace.merge(draft, preview=preview["preview"])
    assert workspace.values(unit, TRUNK, "F1") == [[200]]


def test_units_merge_together_or_by_choice(workspace, clashing):
    clashed, draft = clashing
    workspace.set(clean := workspace.add_prices(), draft, "B2", 3)
    workspace.ready(draft)
    assert refusal(workspace.merge, draft).code == "conflict"
    assert workspace.values(clean, TRUNK, "B2") == [[1]]
    assert workspace.merge(draft, units=[clean])["worktree"]["state"] == "ready"
    workspace.owner.call("reopen", None, draft)
    assert refusal(workspace.set, clean, draft, "B2", 4).code == "read-only"
    workspace.set(clashed, draft, "B2", 8)
    workspace.ready(draft)
    assert [unit["result"] for unit in workspace.merge(draft)["units"]] == ["unchanged"]


def test_racing_and_repeated_merges_apply_once(workspace):
    draft = workspace.draft(unit := workspace.add_prices())
    workspace.execute(unit, draft, "workbook.sheet('Data').append_rows([['rye']])")
    workspace.ready(draft)

    def attempt(key):
        try:
            return workspace.merge(draft, key=key)["units"][0]["revision"]
        except RedraftError as error:
            return error.code

    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(attempt, "abab"))
    assert outcomes in ([2, "wrong-state"] * 2, ["wrong-state", 2] * 2)
    assert workspace.values(unit, TRUNK, "A5:A6") == [["rye"], [None]]


def test_revert_keeps_later_work_and_takes_a_created_unit_away(workspace):
    unit = workspace.add_prices()
    workspace.set(unit, draft := workspace.draft(unit), "B2", 7)
    created = workspace.agent.call("create-unit", {"type": "sheet", "name": "Extra"}, draft)["unit"]["id"]
    workspace.ready(draft)
    workspace.merge(draft)
    workspace.set(unit, TRUNK, "B3", 4)
    undoing = workspace.owner.call("revert", None, draft)["worktree"]["id"]
    assert [each["result"] for each in workspace.merge(undoing)["units"]] == ["merged", "withdrawn"]
    assert workspace.values(unit, TRUNK, "B2:B3") == [[1], [4]]
    assert workspace.values(unit, TRUNK, "B2:B3", revision=2) == [[7], [2]]
    assert refusal(workspace.values, created, TRUNK, "A1").code == "not-found"
    workspace.merge(workspace.owner.call("revert", None, undoing)["worktree"]["id"])
    assert (workspace.values(unit, TRUNK, "B2"), workspace.values(created, TRUNK, "A1")) == ([[7]], [[None]])


def edited_export(workspace, unit, **cells):
    workspace.run("export", path := workspace.path(".xlsx"), "--unit", unit, "--trunk")
    return edit_file(path, **cells)


def edit_file(path, **cells):
    book = openpyxl.load_workbook(path)
    for address, value in cells.items():
        book["Data"][address] = value
    book.save(path)
    return path


def update_from(workspace, unit, path):
    return workspace.run("import", path, "--update", "--unit", unit, "--trunk", "--as", "owner")


def test_a_file_from_an_older_export_never_undoes_newer_work(workspace):
    path = edited_export(workspace, unit := workspace.add_prices(), B2=5)
    workspace.set(unit, TRUNK, "B3", 6)
    edited_export(workspace, unit)
    assert [warning["code"] for warning in update_from(workspace, unit, path)["warnings"]] == ["older-base"]
    update_from(workspace, unit, edit_file(path, B2=50, B4=7))
    assert workspace.values(unit, TRUNK, "B2:B4") == [[50], [6], [7]]


def test_a_value_put_back_in_a_file_is_not_mistaken_for_an_older_export(workspace):
    workspace.set(unit := workspace.add_prices(), TRUNK, "B2", 5)
    path = edited_export(workspace, unit, B2=1, B4=7)
    error = refusal(update_from, workspace, unit, path)
    assert (error.code, "revision 1 or 2" in error.message, "--base" in error.hint) == ("conflict", True, True)
    workspace.run("import", path, "--update", "--unit", unit, "--trunk", "--base", 2, "--as", "owner")
    assert workspace.values(unit, TRUNK, "B2:B4") == [[1], [2], [7]]


def test_a_file_that_clashes_with_trunk_waits_in_a_worktree(workspace):
    path = edited_export(workspace, unit := workspace.add_prices(), B2=5)
    workspace.set(unit, TRUNK, "B2", 6)
    error = refusal(update_from, workspace, unit, path)
    assert (error.code, path.name in workspace.cli("worktree", "list", "--state", "ready")[1]) == ("conflict", True)
    assert [conflict_in(workspace, path.name)[side] for side in ("base", "trunk", "draft")] == [1, 6, 5]
    assert workspace.values(unit, TRUNK, "B2") == [[6]]
