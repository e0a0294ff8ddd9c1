"""Commands on a Worktree."""

import json
import time

from redraft.cli import text
from redraft.cli.command import WORKTREE, Invocation, Option, Reply, command, option
from redraft.client.connection import new_key
from redraft.core.errors import RedraftError

_UNITS = option("--unit", dest="units", action="append", default=[], metavar="U", help="a Unit; may be repeated")
_UNIT = option("--unit", required=True, metavar="U")
_MESSAGE = option("--message", help="a word for its author")
_POLL_SECONDS = 25


@command("worktree create", "start a draft", option("--name"), _UNITS, show=text.worktree)
def create(run: Invocation) -> Reply:
    return run.call("create-worktree", run.given("name", "units") | {"key": new_key()})


@command(
    "worktree list",
    "list Worktrees, those waiting for review first",
    option("--state", choices=("draft", "ready", "merged", "discarded")),
    option("--offset", type=int, metavar="N"),
    show=text.worktrees,
)
def list_worktrees(run: Invocation) -> Reply:
    return run.call("list-worktrees", run.given("state", "offset"))


def _passing_on(name: str, operation: str, help: str, *options: Option) -> None:
    """A command that only hands its options to one operation."""
    fields = [flags[0].removeprefix("--") for flags, _ in options]
    enter = command(f"worktree {name}", help, WORKTREE, *options, show=text.worktree)
    enter(lambda run: run.on_worktree(operation, run.given(*fields)))


_passing_on("show", "show-worktree", "show its state and Units")
_passing_on("add", "add-unit", "add a Unit of trunk to a draft", _UNIT)
_passing_on("remove", "remove-unit", "take a Unit out of a draft; adding it again restores its edits", _UNIT)
_passing_on("ready", "ready", "freeze a draft for review", option("--summary", help="what was done, for the reviewer"))
_passing_on("reopen", "reopen", "send it back to draft", _MESSAGE)
_passing_on("discard", "discard", "end it without merging", _MESSAGE)
_passing_on("update", "update", "bring trunk's changes into a draft")


@command(
    "worktree preview",
    "show what a merge would do",
    WORKTREE,
    _UNITS,
    option("--skip", action="append", default=[], metavar="CHANGE", help="leave this change out; may be repeated"),
    show=text.preview,
)
def preview(run: Invocation) -> Reply:
    return run.on_worktree("preview", run.given("units", "skip"))


@command(
    "worktree resolve",
    "settle a conflict",
    WORKTREE,
    option("--conflict", required=True, metavar="ID"),
    option("--take", choices=("draft", "trunk", "both", "value")),
    option("--value", help='a value of your own: a number, true, false, =FORMULA or text ("12" in quotes is text)'),
    show=text.worktree,
)
def resolve(run: Invocation) -> Reply:
    take, typed = run.options.take or "value", run.options.value
    if (take == "value") != (typed is not None):
        raise RedraftError("usage", "Give exactly one of --take and --value.", "See `redraft worktree resolve --help`.")
    return run.on_worktree(
        "resolve", {"conflict": run.options.conflict, "take": take, "value": typed and _value(typed)}
    )


def _value(typed: str) -> object:
    try:
        return json.loads(typed, parse_constant=str)
    except ValueError:
        return typed


@command(
    "worktree merge",
    "write a ready Worktree to trunk",
    WORKTREE,
    option("--preview", metavar="ID", help="merge exactly what this preview showed"),
    _UNITS,
    show=text.merged,
)
def merge(run: Invocation) -> Reply:
    return run.on_worktree("merge", run.given("preview", "units") | {"key": new_key()})


@command("worktree revert", "make a ready Worktree that undoes a merged one", WORKTREE, show=text.worktree)
def revert(run: Invocation) -> Reply:
    return run.on_worktree("revert", {"key": new_key()})


@command(
    "worktree wait",
    "wait for the reviewer's decision",
    WORKTREE,
    option("--timeout", type=float, default=float("inf"), metavar="SECONDS", help="give up after this long"),
    show=text.verdict,
)
def wait(run: Invocation) -> Reply:
    deadline = time.monotonic() + run.options.timeout
    while True:
        seconds = max(0, min(_POLL_SECONDS, deadline - time.monotonic()))
        if (reply := run.on_worktree("wait", {"seconds": seconds}))["decision"] != "waiting":
            return reply
        if time.monotonic() >= deadline:
            raise RedraftError("timeout", "The reviewer has not decided yet.", "Wait again later.")
