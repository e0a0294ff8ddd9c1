from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from redraft.client.connection import TRUNK
from redraft.collab import content
from redraft.collab.policy import Policy
from redraft.collab.records import Actor
from redraft.core.errors import RedraftError
from redraft.sdk import Client
from redraft.server.direct import DirectConnection
from redraft.server.table import ServerCall
from redraft.store import open_store
from redraft.units import unit_type
from tests.support.workspace import refusal


@pytest.fixture
def drafted(workspace):
    unit = workspace.add_prices()
    workspace.set(unit, draft := workspace.draft(unit), "B2", 5)
    return unit, draft


def test_a_draft_reaches_trunk_only_by_a_merge(workspace, drafted):
    unit, draft = drafted
    workspace.ready(draft, "More tea")
    assert (workspace.values(unit, draft, "F1"), workspace.values(unit, TRUNK, "F1")) == ([[180]], [[140]])
    assert workspace.merge(draft)["units"][0]["result"] == "merged"
    assert workspace.values(unit, TRUNK, "F1") == [[180]]
    newest = workspace.viewer.call("history", None, TRUNK, unit)["revisions"][0]
    assert [newest[key] for key in ("author", "approver", "worktree", "message")] == [
        "agent",
        "owner",
        draft,
        "More tea",
    ]


def test_only_a_draft_takes_writes(workspace, drafted):
    unit, draft = drafted
    assert refusal(workspace.merge, draft).code == "wrong-state"
    workspace.ready(draft)
    assert refusal(workspace.set, unit, draft, "B2", 6).code == "wrong-state"
    workspace.owner.call("reopen", {"message": "Six, please"}, draft)
    assert workspace.set(unit, draft, "B2", 6)["status"] == "confirmed"
    workspace.agent.call("discard", None, draft)
    assert refusal(workspace.set, unit, draft, "B2", 7).code == "wrong-state"
    assert refusal(workspace.ready, draft).code == "wrong-state"


def test_an_agent_stays_in_its_own_drafts(workspace, drafted):
    unit, draft = drafted
    theirs = workspace.owner.call("create-worktree", {"units": [unit]})["worktree"]["id"]
    workspace.ready(draft)
    script = {"code": "workbook.sheet('Data').range('B2').set_value(9)"}
    for attempt in [("execute", script, TRUNK, unit), ("execute", script, theirs, unit), ("discard", None, theirs)]:
        assert refusal(workspace.agent.call, *attempt).code == "forbidden"
    assert refusal(workspace.agent.call, "merge", None, draft).code == "forbidden"
    assert refusal(workspace.viewer.call, "execute", script, theirs, unit).code == "forbidden"
    assert workspace.values(unit, TRUNK, "B2") == [[1]]


def test_a_unit_joins_on_first_use_and_keeps_that_base(workspace):
    unit, draft = workspace.add_prices(), workspace.draft()
    assert workspace.values(unit, draft, "B2") == [[1]]
    workspace.set(unit, TRUNK, "B2", 2)
    assert workspace.values(unit, draft, "B2") == [[1]]


def test_removing_a_unit_is_reversible_and_leaves_trunk_alone(workspace, drafted):
    unit, draft = drafted
    assert workspace.agent.call("remove-unit", {"unit": unit}, draft)["worktree"]["units"] == []
    assert refusal(workspace.values, unit, draft, "B2").code == "not-found"
    workspace.agent.call("add-unit", {"unit": unit}, draft)
    assert workspace.values(unit, draft, "B2") == [[5]]
    workspace.agent.call("remove-unit", {"unit": unit}, draft)
    workspace.ready(draft)
    assert workspace.merge(draft)["units"] == []
    assert workspace.values(unit, TRUNK, "B2") == [[1]]


def test_a_created_unit_is_invisible_until_merged(workspace):
    draft = workspace.draft()
    unit = workspace.agent.call("create-unit", {"type": "sheet", "name": "New"}, draft)["unit"]["id"]
    workspace.execute(unit, draft, "workbook.add_sheet('Plan').range('A1').set_formula('=6*7')")
    for elsewhere in (TRUNK, workspace.draft()):
        assert refusal(workspace.values, unit, elsewhere, "Plan!A1").code == "not-found"
    workspace.ready(draft)
    assert workspace.merge(draft)["units"][0]["result"] == "created"
    assert workspace.values(unit, TRUNK, "Plan!A1") == [[42]]


def test_a_key_commits_once_and_repeats_its_reply(workspace, drafted):
    unit, draft = drafted
    code = "cell = workbook.sheet('Data').range('B2')\ncell.set_value(cell.get_value() + 1)\ncell.get_value()"
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: workspace.execute(unit, draft, code, key="once"), range(4)))
        assert {(reply["revision"], reply["value"]) for reply in replies} == {(3, 6)}
        list(pool.map(lambda _: workspace.execute(unit, draft, code), range(4)))
    assert workspace.values(unit, draft, "B2") == [[10]]


def test_names_resolve_unless_they_are_ambiguous(workspace):
    assert refusal(workspace.draft, name="trunk").code == "invalid-argument"
    first = workspace.draft(name="Q3/Q4 預算")
    assert workspace.agent.call("show-worktree", None, "Q3/Q4 預算")["worktree"]["id"] == first
    second = workspace.draft(name="Q3/Q4 預算")
    assert refusal(workspace.agent.call, "show-worktree", None, "Q3/Q4 預算").code == "usage"
    workspace.agent.call("discard", None, first)
    assert workspace.agent.call("show-worktree", None, "Q3/Q4 預算")["worktree"]["id"] == second


def test_wait_hands_over_the_decision_and_threads_that_followed_their_cell(workspace, drafted):
    unit, draft = drafted
    workspace.ready(draft)
    assert workspace.agent.call("wait", {"seconds": 0}, draft)["decision"] == "waiting"
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(workspace.agent.call, "wait", {"seconds": 60}, draft)
        workspace.viewer.call("add-comment", {"text": "Why five?", "at": "Data!B2"}, draft, unit)
        workspace.owner.call("reopen", {"message": "One question"}, draft)
        verdict = waiting.result()
    assert (verdict["decision"], verdict["message"]) == ("reopened", "One question")
    workspace.execute(unit, draft, "workbook.sheet('Data').insert_rows(1, 2)")
    [thread] = workspace.run("comment", "list", "--worktree", draft)["threads"]
    assert (thread["id"], thread["location"]) == (verdict["threads"][0]["id"], "Data!B4")
    workspace.run("comment", "resolve", thread["id"], "--message", "It was asked for")
    assert workspace.run("comment", "list", "--worktree", draft)["threads"] == []


def test_a_draft_that_lint_cannot_handle_still_reaches_review(tmp_path):
    def compute(unit, job, *args):
        if job is content.introduced:
            raise RedraftError("timeout", "This took too long.")
        return job(unit_type(unit.type), *args)

    with closing(open_store(tmp_path / "store.db")) as store:
        call = ServerCall(Actor("agent", "agent"), store, Policy(), compute)
        draft = Client(DirectConnection(call)).create_worktree()
        with draft.load(draft.create_unit("doc", "memo").id) as runtime:
            runtime.document.append_paragraph("Hello")
            runtime.commit()
        ready = draft.mark_ready()
    assert (ready.state, [finding.rule for finding in ready.units[0].findings]) == ("ready", ["not-checked"])
