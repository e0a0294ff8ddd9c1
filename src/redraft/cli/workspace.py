"""Commands on the workspace as a whole, and the Facade reference, which needs none."""

lazy import subprocess
lazy import sys
lazy from typing import Any

from redraft.cli import text
from redraft.cli.command import Invocation, Reply, command, flag, option
from redraft.client.connection import choose_workspace
lazy from redraft.client.skill import skill_text
lazy from redraft.mcp import transports
lazy from redraft.mcp.folders import Folders
lazy from redraft.runtime import lookup

_NO_OPEN = flag("--no-open", "only print the link")
_TYPE = option("--type", choices=("sheet", "doc", "slide"), help="only this Unit type")


@command("demo", "build sample Units, draft an edit as an agent would, and open its review", _NO_OPEN, show=text.link)
def demo(run: Invocation) -> Reply:
    run.connection("owner")
    return _opened(run, run.call("demo"))


@command("open", "sign in to the Web app", option("worktree", nargs="?", metavar="WORKTREE"), _NO_OPEN, show=text.link)
def open_app(run: Invocation) -> Reply:
    run.connection("owner")
    return _opened(run, run.call("sign-in-link", run.given("worktree")))


def _opened(run: Invocation, link: Reply) -> Reply:
    if not run.options.no_open:
        # In a process of its own, as some browsers write to standard output or do not return.
        quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.Popen([sys.executable, "-P", "-m", "webbrowser", "-t", link["url"]], start_new_session=True, **quiet)
    return link


@command("stop", "end the workspace's server", show=lambda reply: "Stopped." if reply["stopped"] else "Not running.")
def stop(run: Invocation) -> Reply:
    return {"stopped": choose_workspace(run.options.workspace).stop_server()}


@command("api find", "search by task", option("words", nargs="+", metavar="WORD"), _TYPE, show=text.matches)
def find(run: Invocation) -> Reply:
    return {"matches": lookup.find(run.options.words, run.options.type)}


@command("api show", "describe by name", option("names", nargs="+", metavar="NAME"), _TYPE, show=text.matches)
def show(run: Invocation) -> Reply:
    return {"matches": lookup.show(run.options.names, run.options.type)}


@command(
    "mcp",
    "serve the Model Context Protocol on standard input and output",
    option("--folder", action="append", metavar="DIR", help="a folder whose files it may use (default: this one)"),
)
def mcp(run: Invocation) -> None:
    private = choose_workspace(run.options.workspace).folder
    transports.serve_stdio(run.connection(), Folders(run.options.folder or ["."], private))


@command("skill", "print a SKILL.md that teaches an agent this version", show=lambda reply: reply["skill"])
def skill(run: Invocation) -> Reply:
    return {"skill": skill_text()}
