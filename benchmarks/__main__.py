"""`python -m benchmarks [PART...]` prints tables in Markdown. With no part named, it runs all but `soak`."""

import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

import redraft
from benchmarks import features, load, scale, web
from tests.support.workspace import Workspace

PARTS = {
    "features": features.run,
    "merges": scale.merges,
    "shapes": scale.shapes,
    "sizes": scale.sizes,
    "histories": scale.histories,
    "team": load.team,
    "web": web.run,
    "soak": load.soak,
}

names = sys.argv[1:] or [name for name in PARTS if name != "soak"]
if not PARTS.keys() >= set(names):
    sys.exit(f"The parts are: {', '.join(PARTS)}.")
# As an ordinary install does. An editable one may otherwise compile on every command.
compileall.compile_dir(redraft.__path__[0], quiet=1)
print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}")
for name in names:
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder)) as workspace:
        PARTS[name](workspace)
