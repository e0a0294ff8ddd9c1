"""A job that runs away, or that nobody waits for any more, is stopped, and the pool goes on."""

import signal
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from redraft.collab.records import Unit
from redraft.core import limits
from redraft.runtime import jobs
from redraft.server.pool import WorkerPool
from redraft.store import open_store
from redraft.units.protocol import Context
from tests.support.workspace import refusal

UNIT = Unit(id="u", name="u", type="sheet", suffix=".xlsx", on_trunk=True)


@pytest.mark.parametrize(("limit", "code"), [("JOB_SECONDS", "timeout"), ("WORKER_BYTES", "too-large")])
def test_a_worker_past_a_limit_is_replaced(tmp_path, monkeypatch, limit, code):
    with closing(open_store(tmp_path / "store.db")) as store, closing(WorkerPool(store)) as pool:
        sample = pool(UNIT, jobs.build_sample)
        with monkeypatch.context() as patched:
            patched.setattr(limits, limit, 0)
            assert refusal(pool, UNIT, jobs.execute, sample, "while True: pass", "read", 30, Context()).code == code
        assert pool(UNIT, jobs.execute, sample, "6 * 7", "read", 30, Context()).receipt["value"] == 42


def eventually(condition):
    deadline = time.monotonic() + 25
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def test_ctrl_c_stops_the_work_and_commits_nothing(fresh_workspace):
    draft = fresh_workspace.draft(unit := fresh_workspace.add_prices())
    [worker] = psutil.Process(fresh_workspace.local.announced_server()["pid"]).children()
    code = "workbook.sheet('Data').range('B2').set_value(9)\nwhile True: pass"
    words = [
        "execute",
        "--unit",
        unit,
        "--worktree",
        draft,
        "--code",
        code,
        "--workspace",
        fresh_workspace.local.folder,
    ]
    # A test run in the background inherits an ignored SIGINT, as a command on a terminal never does.
    start = "import signal as s, redraft.cli; s.signal(s.SIGINT, s.default_int_handler); exit(redraft.cli.main())"
    command = subprocess.Popen([sys.executable, "-c", start, *words], stderr=subprocess.PIPE, text=True)
    [sandbox, *_] = eventually(worker.children)
    command.send_signal(signal.SIGINT)
    assert (command.communicate()[1].split(".")[0], command.returncode) == ("Interrupted", 130)
    eventually(lambda: not worker.is_running() and (not sandbox.is_running() or sandbox.status() == "zombie"))
    assert fresh_workspace.values(unit, draft, "B2") == [[1]]
