"""Cold starts, very large Units, long histories, and large merges."""

import random
from pathlib import Path

import openpyxl
import psutil

from benchmarks import alternatives, inputs
from benchmarks.interfaces import Cli, Http
from benchmarks.timing import median_of, print_table, shown, timed
from redraft.client.connection import TRUNK

SIZES = {inputs.workbook: (100_000, 1_000_000), inputs.document: (300, 3_000), inputs.deck: (50, 500)}


def tall(formula):
    return ([row % 20_000, random.randrange(1000), formula(row)] for row in range(1, 100_001))


HARD_SHAPES = {
    "running total": lambda: tall(lambda row: f"=C{row - 1}+B{row}" if row > 1 else "=B1"),
    "1,000 SUMIFS over whole columns": lambda: tall(lambda row: f"=SUMIFS(B:B,A:A,{row})" if row <= 1000 else None),
    "10,000 lookups": lambda: tall(lambda row: f"=VLOOKUP(A{row * 7},A:B,2,FALSE)" if row <= 10_000 else None),
    "30 rows of 10,000 columns": lambda: ([f"=SUM(B{row}:NTP{row})", *range(9_999)] for row in range(1, 31)),
}


def largest_worker(workspace):
    workers = psutil.Process(workspace.local.announced_server()["pid"]).children()
    return f"{max(worker.memory_info().rss for worker in workers) >> 20:,} MB"


def one_size(workspace, case):
    """On a new server, so that the memory is this Unit's."""
    workspace.local.stop_server()
    workspace.agent.call("whoami")
    units, http = [], Http(workspace)
    imported = timed(lambda: units.append(workspace.add(case.path)))
    draft = workspace.draft(unit := units[0])

    def time(feature, n=0):
        return timed(http.call, feature, draft, unit, case, case.edit(n))

    times = [imported, time("execute"), median_of(5, lambda n: time("execute", n + 1)), time("export")]
    memory = largest_worker(workspace)
    for feature in ("inspect", "execute", "screenshot"):
        workspace.local.stop_server()
        times.append(timed(Cli(workspace).call, feature, draft, unit, case, case.edit(9)))
    return [case.name, *map(shown, times), memory]


def sizes(workspace):
    rows = [one_size(workspace, make(workspace.root, size)) for make, each in SIZES.items() for size in each]
    head = ["", "import", "first edit", "edit", "export", "cold inspect", "cold edit", "cold screenshot", "worker"]
    print_table("Size", head, rows)


def one_shape(workspace, rows):
    """The file has no stored results, so both sides calculate all of it."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Data")
    for row in rows:
        sheet.append(row)
    book.save(path := workspace.path(".xlsx"))
    units = []
    imported = timed(lambda: units.append(workspace.add(path)))
    draft = workspace.draft(*units)
    edits = [timed(workspace.set, units[0], draft, f"B{7 * (n + 1)}", 5000 + n) for n in range(2)]
    return map(shown, [imported, *edits, alternatives.libreoffice(path, workspace.root, "xlsx")])


def shapes(workspace):
    rows = [[name, *one_shape(workspace, make())] for name, make in HARD_SHAPES.items()]
    head = ["", "import and calculate", "first edit", "next edit", "LibreOffice: load, calculate, save"]
    print_table("Hard shapes", head, rows)
    unit = workspace.add(inputs.workbook(workspace.root, 100_000).path)
    script = "workbook.sheet('Data').range('{}2').set_values([[row % 90] for row in range(100_000)])"
    times = [timed(workspace.execute, unit, workspace.draft(unit), script.format(column)) for column in "DE"]
    print_table("Writing 100,000 values", ["that no formula reads", "that 300,000 read"], [[*map(shown, times)]])


def scattered_merge(workspace, unit, rows, edits, column):
    draft = workspace.draft(unit)
    for target, chosen in zip(
        (draft, TRUNK), (picked := random.sample(range(2, rows), 2 * edits), picked[edits:]), strict=True
    ):
        code = (
            f"s = workbook.sheet('Data')\nfor row in {chosen[:edits]}:\n    s.range(f'{column}{{row}}').set_value(row)"
        )
        workspace.execute(unit, target, code)
    workspace.ready(draft)
    return timed(workspace.merge, draft)


def merges(workspace):
    rows = []
    for size in (10_000, 100_000):
        unit = workspace.add(inputs.workbook(workspace.root, size).path)
        times = [
            median_of(3, lambda _, run=(unit, size, edits, column): scattered_merge(workspace, *run))
            for edits, column in ((20, "D"), (1000, "D"), (1000, "E"))
        ]
        rows.append([f"{size:,} rows", *map(shown, times)])
    print_table("Merging scattered edits", ["", "20 against 20", "1,000 against 1,000", "and recalculating"], rows)


def histories(workspace):
    unit, database = workspace.add_prices(), Path(workspace.local.database)

    def probe():
        draft = workspace.draft(unit)
        return [
            shown(median_of(9, lambda n: timed(workspace.set, unit, draft, "B3", n + 10))),
            shown(median_of(9, lambda _: timed(workspace.agent.call, "history", None, TRUNK, unit))),
            shown(median_of(9, lambda _: timed(workspace.agent.call, "list-worktrees"))),
        ]

    def stored_bytes():
        workspace.local.stop_server()
        return database.stat().st_size

    rows = [["new", *probe(), ""]]
    for number in range(10_000):
        workspace.set(unit, TRUNK, "B2", number)
    before = stored_bytes()
    for _ in range(1000):
        workspace.draft(unit)
    each = f"{(stored_bytes() - before) // 1000:,} bytes"
    rows.append(["10,000 revisions, 1,000 Worktrees", *probe(), each])
    print_table("History", ["", "edit", "history", "list Worktrees", "an idle Worktree"], rows)
