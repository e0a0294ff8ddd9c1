"""Commands on one Unit."""

import os
import sys

from redraft.cli import text
from redraft.cli.command import SIDE, TARGET, Invocation, Reply, command, flag, option
from redraft.client import files
from redraft.client.connection import TRUNK, new_key
from redraft.core import limits
from redraft.core.errors import RedraftError

_MOST_PAGES = 100_000


def pages(written: str) -> list[int]:
    """`1,3-5` as numbers. argparse quotes this function's name when it refuses a value."""
    numbers: list[int] = []
    for part in written.split(","):
        first, dash, last = part.partition("-")
        if not 1 <= int(first) <= int(last if dash else first) <= _MOST_PAGES:
            raise ValueError
        numbers += range(int(first), int(last or first) + 1)
    return sorted(set(numbers))


_REVISION = option("--revision", type=int, metavar="N", help="an earlier revision")
_CONTENT = (*TARGET, _REVISION, option("--preview", metavar="ID", help="the merged result in this preview"))
_PAGES = option("--pages", type=pages, metavar="1,3-5", help="pages, slides or sheets")


@command(
    "import",
    "make a Unit from a file, or with --update commit a file that was edited elsewhere",
    option("file", metavar="FILE", help="xlsx, xlsm, csv, tsv, docx or pptx"),
    option("--name", help="the new Unit's name (default: the file's)"),
    flag("--update", "the file is an edited export of --unit"),
    option("--unit", metavar="U", help="with --update: the Unit's id or name"),
    *SIDE,
    option("--base", type=int, metavar="N", help="with --update: the revision that it was exported from"),
    option("--encoding", help="of a CSV file that is not UTF-8 or UTF-16, such as cp950"),
    option("--date-order", choices=("dmy", "mdy", "ymd"), help="how a CSV file writes dates"),
    option("--decimal-mark", choices=("point", "comma"), help="how a CSV file writes numbers"),
    show=text.imported,
)
def import_file(run: Invocation) -> Reply:
    options = run.options
    if options.update != bool(options.unit) or (options.base and not options.update):
        raise RedraftError("usage", "--update goes with --unit, and --base with both.", "See `redraft import --help`.")
    side = run.side() if options.update or options.worktree is not None else TRUNK
    fields = run.given("encoding", "date_order", "decimal_mark") | {"key": new_key()}
    fields |= {"file_name": os.path.basename(options.file), "data": files.read_file(options.file)}
    if options.update:
        return run.on_unit("import-update", fields | run.given("base") | {"place": files.place_of(options.file)})
    return run.call("import-file", fields | run.given("name"), side)


@command(
    "export",
    "write a Unit as a file",
    option("file", metavar="FILE", help="its extension picks the format"),
    *TARGET,
    _REVISION,
    flag("--force", "overwrite the file"),
    option("--sheet", help="the sheet that a CSV or TSV file holds"),
    flag("--tracked", "write a draft's changes as Word's tracked changes"),
    show=text.exported,
)
def export(run: Invocation) -> Reply:
    path = run.options.file
    if not run.options.force:
        files.refuse_overwrite(path)
    where = {"suffix": os.path.splitext(path)[1], "place": files.place_of(path)}
    reply = run.on_unit("export", run.given("revision", "sheet", "tracked") | where)
    return {"path": files.write_file(path, reply.pop("data")), **reply}


@command(
    "unit create",
    "make a blank Unit in a draft",
    option("--type", required=True, choices=("sheet", "doc", "slide")),
    option("--name", required=True),
    option("--worktree", required=True, metavar="W"),
    show=text.imported,
)
def create(run: Invocation) -> Reply:
    return run.on_worktree("create-unit", run.given("type", "name") | {"key": new_key()})


@command("unit list", "list the Units on trunk or in a Worktree", *SIDE, show=text.units)
def list_units(run: Invocation) -> Reply:
    return run.call("list-units", None, run.side())


@command(
    "inspect",
    "read a Unit's overview, or a part of it",
    option(
        "words", nargs="*", metavar="WORD", help="such as: range 'Data!A1:C9', worksheet NAME, paragraph 3, slide 2"
    ),
    *_CONTENT,
    show=text.inspected,
)
def inspect(run: Invocation) -> Reply:
    subject, *words = run.options.words or [None]
    return run.on_unit("inspect", run.given("revision", "preview") | {"subject": subject, "words": words})


@command(
    "execute",
    "run a Python script on a Unit and commit its edits, all or nothing",
    *TARGET,
    option("--code", help="the script"),
    option("--file", help="a file that holds the script, or - for standard input"),
    option("--mode", choices=("read", "write"), default="write"),
    option("--message", help="says why, in the history"),
    option("--attach", action="append", default=[], metavar="FILE", help="a file for the script, such as an image"),
    option("--timeout", type=float, metavar="SECONDS", help=f"at most {limits.SCRIPT_SECONDS}, the default"),
    option("--key", help="an idempotency key: the same one commits only once"),
    show=text.executed,
)
def execute(run: Invocation) -> Reply:
    options = run.options
    if (options.code is None) == (options.file is None):
        raise RedraftError("usage", "Give exactly one of --code and --file.", "See `redraft execute --help`.")
    attachments = files.read_attachments(options.attach)
    fields = {"code": _script(options.file) if options.file else options.code, "attachments": attachments}
    fields |= {"seconds": options.timeout, "key": options.key or new_key()}
    return run.on_unit("execute", fields | run.given("mode", "message"))


def _script(path: str) -> str:
    try:
        return (sys.stdin.buffer.read() if path == "-" else files.read_file(path)).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise RedraftError("invalid-file", f"The script {path} is not UTF-8 text.", "Save it as UTF-8.") from None


@command(
    "screenshot",
    "draw cells, pages or slides as PNG files",
    *_CONTENT,
    option("--out", required=True, metavar="DIR"),
    option("--range", metavar="R", help="cells, such as 'Data!A1:H30'"),
    _PAGES,
    option("--scale", type=float, metavar="X"),
    flag("--contact-sheet", "put all pages in one picture"),
    flag("--annotate", "mark the lint findings"),
    show=text.images,
)
def screenshot(run: Invocation) -> Reply:
    fields = run.given("revision", "preview", "range", "pages", "scale", "contact_sheet", "annotate")
    return {"images": files.write_images(run.options.out, run.on_unit("screenshot", fields)["images"])}


@command("lint", "find layout and content faults", *_CONTENT, _PAGES, show=text.findings)
def lint(run: Invocation) -> Reply:
    return run.on_unit("lint", run.given("revision", "preview", "pages"))


@command(
    "diff",
    "list what a draft changed, or on trunk what a revision did",
    *_CONTENT,
    option("--since", type=int, metavar="N", help="compare with this revision"),
    option("--offset", type=int, metavar="N", help="skip this many changes"),
    option("--limit", type=int, metavar="N", help=f"how many to list (default: {limits.CHANGES_IN_REPLY})"),
    show=text.diff,
)
def diff(run: Invocation) -> Reply:
    return run.on_unit("diff", run.given("revision", "preview", "since", "offset", "limit"))


@command(
    "history",
    "list a Unit's revisions",
    *TARGET,
    option("--before", type=int, metavar="N", help="only those older than this revision"),
    option("--limit", type=int, metavar="N"),
    show=text.history,
)
def history(run: Invocation) -> Reply:
    return run.on_unit("history", run.given("before", "limit"))
