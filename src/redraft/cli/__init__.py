"""The `redraft` command: a thin client of the server, whose time is mostly imports."""

import json
import os
import sys
lazy from collections.abc import Callable

from redraft.cli.command import COMMON, Invocation, Parser
from redraft.cli.commands import COMMANDS, add_commands, listed
from redraft.core.errors import RedraftError
lazy from redraft.core.version import __version__

_ABOUT = "Agents edit spreadsheets, documents and decks in a draft; people review and merge. Try `redraft demo`."


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")
    return run_and_report(lambda: _run(words), "--json" in words)


def run_and_report(run: Callable[[], None], as_json: bool) -> int:
    """Gives the exit status, and never a traceback."""
    try:
        run()
        sys.stdout.flush()
    except RedraftError as error:
        _report(error, as_json)
        return 2 if error.code == "usage" else 1
    except KeyboardInterrupt:
        print("Interrupted. A commit is either whole or absent: `redraft history` shows which.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        _report(RedraftError.internal(error), as_json)
        return 1
    return 0


def _run(words: list[str]) -> None:
    if words == ["--version"]:
        return print(f"redraft {__version__}")
    words = _command_first(words)
    parser = Parser(prog="redraft", description=_ABOUT)
    # Setting up every command's parser would take as long as most commands do.
    named = [name for name in COMMANDS if name.split() == words[: name.count(" ") + 1]]
    add_commands(parser.add_subparsers(required=True, metavar="COMMAND"), named or listed())
    options = parser.parse_args(words or ["--help"])
    return Invocation(options).run()


def _command_first(words: list[str]) -> list[str]:
    """The options that all commands share may also come before the command."""
    lengths, start = {flags[0]: 1 if "action" in settings else 2 for flags, settings in COMMON}, 0
    while start < len(words) and (name := words[start].partition("=")[0]) in lengths:
        start += lengths[name] if name == words[start] else 1
    return words[start:] + words[:start]


def _report(error: RedraftError, as_json: bool) -> None:
    text = f"error ({error.code}): {error.message}\n{error.hint}".strip()
    print(json.dumps(error.as_json(), ensure_ascii=False) if as_json else text, file=sys.stderr)
