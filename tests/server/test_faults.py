"""Servers and workers are killed at random moments while agents import, commit and merge."""

import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import psutil

from redraft.client.connection import TRUNK
from redraft.core.errors import RedraftError
from tests.support.team import Team, administer, persistently

KILLS = int(os.environ.get("REDRAFT_KILLS", "6"))


def work(team, name, stop, merged):
    """Each round appends its number to two Units through one Worktree. Returns the Units and the count of rounds."""
    csv = {"file_name": f"{name}.csv", "data": b"round\n"}
    units = [persistently(team.agent, "import-file", csv | {"key": f"{name}{n}"}, TRUNK)["unit"]["id"] for n in "ab"]
    for round in count(1):
        key = {"key": f"{name}{round}"}
        persistently(team.agent, "import-file", csv | key, TRUNK)
        draft = persistently(team.agent, "create-worktree", key)["worktree"]["id"]
        for unit in units:
            persistently(
                team.agent, "execute", key | {"code": f"workbook.sheets()[0].append_rows([[{round}]])"}, draft, unit
            )
        while persistently(team.agent, "show-worktree", None, draft)["worktree"]["state"] == "draft":
            with suppress(RedraftError):
                team.ready(draft)
        persistently(team.owner, "merge", key, draft)
        merged.set()
        if stop.is_set():
            break
    return units, round


def test_nothing_acknowledged_is_lost_doubled_or_half_merged(tmp_path, database):
    chance, stop, merged = random.Random(7), threading.Event(), threading.Event()
    with Team(tmp_path, database) as team, ThreadPoolExecutor(2) as pool:
        working = [pool.submit(work, team, name, stop, merged) for name in ("x", "y")]
        try:
            for kill in range(KILLS):
                # Without this wait, most kills would hit a process that is still starting.
                merged.clear()
                assert merged.wait(120), [each.exception() for each in working if each.done()]
                time.sleep(chance.uniform(0, 0.2))
                if kill % 2:
                    team.restart(0)
                elif workers := team.servers[0].workers():
                    with suppress(psutil.NoSuchProcess):
                        chance.choice(workers).kill()
        finally:
            stop.set()
        done = [each.result() for each in working]
        for units, rounds in done:
            for unit in units:
                assert team.values(unit, TRUNK, f"A2:A{rounds + 2}") == [[n] for n in [*range(1, rounds + 1), None]]
        health = administer(database, "doctor")
        total = sum(rounds for _, rounds in done)
        assert (health["units"], health["worktrees"]) == (4 + total, total)
