"""Many agents at once, on loopback, for a fixed time."""

import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import psutil

from benchmarks import inputs
from benchmarks.timing import print_table
from redraft.client.connection import TRUNK, new_key
from tests.support.postgres import Cluster
from tests.support.team import Team, persistently

AGENTS = 50
SECONDS = 20


def team(workspace):
    """Each commit appends its own number, so a lost or doubled one shows. One server is killed after the timed half."""
    with Cluster(durable=True) as cluster, Team(workspace.root, cluster.database(), servers=2) as served:
        unit, started = served.add_prices(), time.monotonic() + 5

        def commit_until_the_end(index):
            connection, draft, times = served.connection("agent", index % 2), served.draft(unit), []
            while time.monotonic() < started + 2 * SECONDS:
                code = f"workbook.sheet('Data').append_rows([[{len(times)}]])"
                persistently(connection, "execute", {"code": code, "key": new_key()}, draft, unit)
                times.append(time.monotonic())
            column = served.values(unit, draft, f"A5:A{len(times) + 5}")
            assert column == [[number] for number in [*range(len(times)), None]]
            return times

        with ThreadPoolExecutor(AGENTS) as pool:
            results = pool.map(commit_until_the_end, range(AGENTS))
            time.sleep(started + SECONDS - time.monotonic())
            served.restart(1)
            times = [each for result in results for each in result]
    rate = sum(started < each < started + SECONDS for each in times) / SECONDS
    head = ["commits a second", "acknowledged, with one server killed midway", "lost or doubled"]
    print_table(f"{AGENTS} agents, two servers, PostgreSQL", head, [[f"{rate:.0f}", f"{len(times):,}", "0"]])


def soak(workspace):
    """Imports, edits, pictures, merges and exports of every type, for REDRAFT_SOAK_MINUTES."""
    minutes, rows = float(os.environ.get("REDRAFT_SOAK_MINUTES", "60")), []
    started, numbers = time.monotonic(), count()
    for sixth in range(1, 7):
        while time.monotonic() < started + minutes * 10 * sixth:
            make, size = random.choice([(inputs.workbook, 2000), (inputs.document, 5), (inputs.deck, 8)])
            case = make(workspace.root, size)
            draft = workspace.draft(unit := workspace.add(case.path))
            for _ in range(5):
                workspace.execute(unit, draft, case.edit(next(numbers)))
            workspace.execute(unit, TRUNK, case.restructure(0))
            for operation, fields in (("screenshot", case.picture), ("lint", None), ("diff", None), ("export", None)):
                workspace.agent.call(operation, fields, draft, unit)
            workspace.ready(draft)
            workspace.merge(draft, preview=workspace.preview(draft)["preview"])
        server = psutil.Process(workspace.local.announced_server()["pid"])
        sizes = server.memory_info().rss, sum(each.memory_info().rss for each in server.children(recursive=True))
        rows.append([f"{minutes * sixth / 6:.0f}", f"{next(numbers):,}", *(f"{size >> 20} MB" for size in sizes)])
    print_table("Mixed load", ["minutes", "edits so far", "server", "workers"], rows)
