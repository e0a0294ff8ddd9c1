"""Commands on review threads."""

from redraft.cli import text
from redraft.cli.command import SIDE, TARGET, Invocation, Reply, command, flag, option
from redraft.client.connection import new_key

_THREAD = option("thread", metavar="THREAD", help="its id")


@command(
    "comment add",
    "start a thread",
    option("text", metavar="TEXT"),
    *TARGET,
    option("--at", metavar="LOCATION", help="such as 'Data!B2', 'paragraph 3' or 'slide 2' (default: the whole Unit)"),
    show=text.threads,
)
def add(run: Invocation) -> Reply:
    return run.on_unit("add-comment", run.given("text", "at") | {"key": new_key()})


@command(
    "comment list",
    "list open threads",
    *SIDE,
    option("--unit", metavar="U", help="only this Unit's"),
    flag("--resolved", "resolved ones too"),
    show=text.threads,
)
def list_threads(run: Invocation) -> Reply:
    return run.call("list-comments", run.given("unit", "resolved"), run.side())


@command("comment reply", "answer in a thread", _THREAD, option("text", metavar="TEXT"), show=text.threads)
def reply(run: Invocation) -> Reply:
    return run.call("answer-comment", run.given("thread", "text"))


@command("comment resolve", "close a thread", _THREAD, option("--message", help="a last word"), show=text.threads)
def resolve(run: Invocation) -> Reply:
    return run.call("answer-comment", {"thread": run.options.thread, "text": run.options.message, "resolved": True})
