import pandas
import pytest

import redraft
from redraft.client.connection import TRUNK, LocalConnection
from tests.support.team import Team
from tests.support.workspace import refusal


@pytest.fixture
def drafted(workspace):
    """The Unit, its Worktree, and a Runtime on the two."""
    unit, worktree = workspace.add_prices(), redraft.connect(workspace.local.folder).create_worktree()
    return unit, worktree, worktree.load(unit)


def test_the_loop_runs_against_a_url(tmp_path):
    with Team(tmp_path, str(tmp_path / "store.db")) as team:
        unit, url = team.add_prices(), team.servers[0].url
        with redraft.connect(url, token=team.tokens["agent"]) as client:
            worktree = client.create_worktree("Q3")
            with worktree.load(unit) as runtime:
                assert runtime.pull().status == "up-to-date"
                runtime.workbook.sheet("Data").range("B2").set_value(5)
                assert (runtime.commit("More tea").status, runtime.commit().status) == (
                    "confirmed",
                    "nothing-to-commit",
                )
            worktree.mark_ready("Tea is up")
            assert refusal(worktree.merge).code == "forbidden"
            redraft.connect(url, token=team.tokens["editor"]).worktree("Q3").merge()
            assert worktree.wait().decision == "merged"
            assert client.trunk.inspect(unit, "range", "F1")["values"] == [[180]]


def test_pending_edits_survive_a_pull_and_objects_stay_good(workspace, drafted):
    unit, worktree, runtime = drafted
    (cell := runtime.workbook.sheet("Data").range("B2")).set_value(5)
    workspace.set(unit, worktree.id, "B3", 4)
    assert (runtime.pull().status, runtime.state.pending) == ("updated", True)
    assert runtime.workbook.sheet("Data").range("F1").get_value() == 220
    workspace.execute(unit, worktree.id, "workbook.sheet('Data').insert_rows(1, 1)")
    cell.set_value(6)
    assert runtime.commit().revision == 4
    assert workspace.values(unit, worktree.id, "B3:B4") == [[6], [4]]
    assert [changeset.revision for changeset in runtime.changesets(since=2)] == [3, 4]


def test_a_clash_keeps_the_edits(workspace, drafted):
    unit, worktree, runtime = drafted
    (cell := runtime.workbook.sheet("Data").range("B2")).set_value(5)
    workspace.set(unit, worktree.id, "B2", 6)
    assert (refusal(runtime.commit).code, refusal(runtime.pull).code, cell.get_value()) == ("conflict", "conflict", 5)
    assert refusal(runtime.__exit__, None).code == "wrong-state"
    runtime.rollback()
    runtime.pull()
    assert cell.get_value() == 6


class LosingReplies(LocalConnection):
    losses = 0

    def post(self, path, body):
        reply = super().post(path, body)
        if self.losses and path.endswith("/submit"):
            self.losses -= 1
            raise ConnectionResetError
        return reply


@pytest.mark.parametrize("losses", [1, 4])
def test_a_commit_whose_reply_is_lost_lands_once(workspace, losses):
    unit, connection = workspace.add_prices(), LosingReplies(workspace.local)
    runtime = (worktree := redraft.Client(connection).create_worktree()).load(unit)
    runtime.workbook.sheet("Data").append_rows([["rye"]])
    connection.losses = losses
    if losses > 1:
        assert refusal(runtime.commit).code == "unavailable"
    else:
        runtime.commit()
    runtime.workbook.sheet("Data").append_rows([["oat"]])
    assert runtime.commit().revision == 3
    assert workspace.values(unit, worktree.id, "A5:A7") == [["rye"], ["oat"], [None]]


def test_a_failed_script_leaves_earlier_pending_edits(drafted):
    _, _, runtime = drafted
    runtime.execute("workbook.sheet('Data').range('B2').set_value(5)")
    refusal(runtime.execute, "workbook.sheet('Data').range('B3').set_value(5)\n1 / 0")
    assert runtime.workbook.sheet("Data").range("B2:B3").get_values() == [[5], [2]]


def test_the_room_tells_of_a_commit(workspace, drafted):
    unit, worktree, runtime = drafted
    events = runtime.events(timeout=20)
    assert next(events)["revision"] == 1
    workspace.set(unit, worktree.id, "B2", 5)
    assert next(event for event in events if event["type"] == "revision")["detail"]["revision"] == 2
    events.close()


def test_an_agents_runtime_cannot_write_trunk(workspace):
    runtime = redraft.connect(workspace.local.folder).trunk.load(unit := workspace.add_prices())
    runtime.workbook.sheet("Data").range("B2").set_value(5)
    assert refusal(runtime.commit).code == "forbidden"
    assert workspace.values(unit, TRUNK, "B2") == [[1]]


def test_a_range_goes_to_pandas_and_back(workspace, drafted):
    unit, worktree, runtime = drafted
    frame = runtime.workbook.sheet("Data").range("A1:D4").to_dataframe()
    runtime.workbook.sheet("Data").range("H1").set_dataframe(pandas.DataFrame({"most": [frame["cost"].max()]}))
    runtime.commit()
    assert workspace.values(unit, worktree.id, "H1:H2") == [["most"], [90]]
