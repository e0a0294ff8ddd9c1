"""gc, doctor, backup and restore, and what a failing disk or database does."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from redraft.client.connection import TRUNK
from redraft.collab import upkeep
from redraft.store import open_store
from redraft.store.contract import Batch
from tests.support.postgres import Cluster
from tests.support.team import Team, administer
from tests.support.workspace import Workspace, refusal


def test_gc_frees_a_discarded_draft_and_is_safe_beside_writers(tmp_path, database):
    with Team(tmp_path, database) as team, closing(open_store(database)) as store:
        unit, done = team.add_prices(), threading.Event()

        def write_what_was_just_discarded():
            try:
                for value in range(100, 115):
                    team.set(unit, doomed := team.draft(unit), "B2", value)
                    team.agent.call("discard", None, doomed)
                    team.set(unit, team.draft(unit), "B2", value)
            finally:
                done.set()

        team.set(unit, draft := team.draft(unit), "B2", 5)
        team.agent.call("discard", None, draft)
        assert administer(database, "gc")["pages"] > 0
        assert refusal(team.values, unit, draft, "B2").code == "not-found"
        with ThreadPoolExecutor(1) as pool:
            writing = pool.submit(write_what_was_just_discarded)
            while not done.wait(0.01):
                upkeep.collect_garbage(store)
            writing.result()
        assert administer(database, "doctor")["problems"] == []


@pytest.mark.parametrize("harm", ["DELETE FROM pages", "UPDATE pages SET data = x'00'"])
def test_doctor_finds_a_harmed_page(fresh_workspace, harm):
    fresh_workspace.add_prices()
    assert fresh_workspace.run("doctor")["units"] == 1
    with closing(sqlite3.connect(fresh_workspace.local.database)) as connection, connection:
        connection.execute(f"{harm} WHERE rowid = 3")
    assert refusal(fresh_workspace.run, "doctor").code == "damaged"


def test_a_backup_moves_a_workspace_to_postgresql_and_back(fresh_workspace, tmp_path, cluster):
    unit = fresh_workspace.add_prices()
    fresh_workspace.set(unit, draft := fresh_workspace.draft(unit), "B2", 5)
    fresh_workspace.run("backup", first := tmp_path / "first.backup")
    administer(database := cluster.database(), "restore", first)
    with Team(tmp_path, database) as team:
        team.ready(draft)
        team.merge(draft)
        administer(database, "backup", second := tmp_path / "second.backup")
    assert refusal(fresh_workspace.run, "restore", second).code == "already-exists"
    with Workspace(tmp_path / "again") as again:
        again.run("restore", second)
        assert again.values(unit, TRUNK, "F1") == [[180]]
        assert again.run("doctor")["revisions"] == 4


def test_a_full_disk_is_a_clear_error_and_passes(tmp_path):
    with closing(open_store(tmp_path / "store.db")) as store:
        # SQLite's own cap gives the very error that a full disk does.
        store._rows("PRAGMA max_page_count = 20")
        error = refusal(store.commit, batch := Batch(pages={"big": bytes(1 << 20)}))
        assert (error.code, "full" in error.message, store.pages(["big"])) == ("unavailable", True, {})
        store._rows("PRAGMA max_page_count = 100000")
        store.commit(batch)
        assert store.pages(["big"]) == batch.pages


def test_a_server_outlives_its_database(tmp_path):
    with Cluster() as own, Team(tmp_path, own.database()) as team:
        draft = team.draft(unit := team.add_prices())
        own.stop()
        assert refusal(team.set, unit, draft, "B2", 5).code == "unavailable"
        own.start()
        team.execute(unit, draft, "workbook.sheet('Data').range('B2').set_value(6)", key="retried")
        assert team.values(unit, draft, "F1") == [[190]]
