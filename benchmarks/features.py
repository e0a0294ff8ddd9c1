"""Each feature, for each Unit type and size, through each interface, beside the alternatives."""

from itertools import count

from benchmarks import alternatives, inputs
from benchmarks.interfaces import COMMAND, Cli, Http, Mcp, Sdk, mcp_tools
from benchmarks.timing import median_of, print_table, shown, timed
from redraft.client.connection import TRUNK

RUNS = 5
SIZES = {inputs.workbook: (10_000, 100_000), inputs.document: (3, 300), inputs.deck: (5, 200)}


def measure(workspace, interface, case):
    """On a Unit of its own. Other figures are medians; those named `first` are single."""
    unit, numbers = workspace.add(case.path), count()
    draft = workspace.draft(unit)

    def time(feature, script=""):
        return timed(interface.call, feature, draft, unit, case, script)

    def after_an_edit(feature):
        def run(_):
            workspace.execute(unit, draft, case.edit(next(numbers)))
            return time(feature)

        return median_of(3, run)

    took = {
        "import": median_of(3, lambda _: time("import")),
        "inspect": median_of(RUNS, lambda _: time("inspect")),
        "first screenshot": time("screenshot"),
        "first edit": time("execute", case.edit(next(numbers))),
        "edit": median_of(RUNS, lambda _: time("execute", case.edit(next(numbers)))),
        "screenshot after an edit": after_an_edit("screenshot"),
        "first lint": time("lint"),
        "lint after an edit": after_an_edit("lint"),
        "diff": after_an_edit("diff"),
        "export": after_an_edit("export"),
        "structural edit": median_of(3, lambda n: time("execute", case.restructure(n))),
    }
    workspace.execute(unit, TRUNK, case.restructure(99))
    workspace.ready(draft)
    took["preview, trunk moved"] = time("preview")
    if not isinstance(interface, Mcp):
        took["merge, trunk moved"] = time("merge")
    return took


def run(workspace):
    folder = workspace.root
    with mcp_tools(COMMAND, "mcp", "--workspace", workspace.local.folder, "--folder", folder) as use:
        interfaces = {"CLI": Cli(workspace), "MCP": Mcp(workspace, use), "SDK": Sdk(workspace), "HTTP": Http(workspace)}
        for make, sizes in SIZES.items():
            for interface in interfaces.values():
                measure(workspace, interface, make(folder, 30))
            for size in sizes:
                # Each gets a file of its own, or it would find the one before it in the caches.
                ours = {name: measure(workspace, each, make(folder, size)) for name, each in interfaces.items()}
                report(make(folder, size), folder, ours)


def report(case, folder, ours):
    drawing = alternatives.libreoffice(case.path, folder, "png")
    usual = alternatives.library(case, folder) | {"first screenshot": drawing, "screenshot after an edit": drawing}
    theirs = {"Library, or LibreOffice": usual, "excel-mcp-server": alternatives.excel_mcp_server(case, folder, 3)}
    columns = ours | {name: times for name, times in theirs.items() if times}

    def speedups(feature):
        best = min(filter(None, (times.get(feature) for times in theirs.values())), default=None)
        return " / ".join(f"{best / ours[name][feature]:.1f}×" for name in ("CLI", "MCP")) if best else ""

    rows = [[each, *(shown(times.get(each)) for times in columns.values()), speedups(each)] for each in ours["CLI"]]
    print_table(case.name.capitalize(), ["", *columns, "CLI / MCP against the faster"], rows)
