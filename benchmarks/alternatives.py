"""What scripts and agents use today."""

import json
import shutil
import subprocess
import sys

from benchmarks.interfaces import mcp_tools
from benchmarks.timing import median_of, timed

STAGES = """
import json, sys, time
path, times = sys.argv[1], {}
for stage, code in json.loads(sys.argv[2]).items():
    started = time.perf_counter()
    exec(code)
    times[stage] = time.perf_counter() - started
print(json.dumps(times))
"""


def library(case, folder):
    """Feature -> seconds. Like a command, a script has to import and load each time. It does not recalculate."""
    stages = case.library | {"save": f"it.save({str(folder / case.path.name)!r} + '.saved')"}
    took = json.loads(subprocess.check_output([sys.executable, "-c", STAGES, case.path, json.dumps(stages)]))
    loop = took["load"] + took["save"]
    return {
        "import": took["load"],
        "inspect": took["load"],
        "first edit": loop + took["edit"],
        "edit": loop + took["edit"],
        "structural edit": loop + took["restructure"],
        "export": took["save"],
    }


def libreoffice(path, folder, format):
    """Seconds to convert the file, with a profile that already exists. As `png`, that draws the first page."""
    if not (program := shutil.which("soffice")):
        return None
    command = [program, f"-env:UserInstallation={(folder / 'office').as_uri()}", "--headless"]
    subprocess.run([*command, "--terminate_after_init"], check=True, capture_output=True)
    converting = [*command, "--convert-to", format, "--outdir", folder / "converted", path]
    return timed(subprocess.run, converting, check=True, capture_output=True)


def excel_mcp_server(case, folder, runs):
    if case.path.suffix != ".xlsx" or not (program := shutil.which("excel-mcp-server")):
        return {}
    on = {"path": str(shutil.copy(case.path, folder / "for-mcp.xlsx")), "sheet": "Data"}
    with mcp_tools(program, "stdio", "--allow-dir", folder) as use:
        address = case.read[1].partition("!")[2]
        return {
            "inspect": median_of(runs, lambda n: timed(use, "read_range", **on, range=address)),
            "edit": median_of(runs, lambda n: timed(use, "write_range", **on, at="E20", rows=[[n]])),
            "structural edit": timed(use, "insert_rows_or_columns", **on, axis="rows", start=5, count=1),
        }
