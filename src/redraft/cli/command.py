"""What a command is, the options that all share, and one run of one."""

import argparse
import json
import sys
lazy from collections.abc import Callable, Sequence
lazy from typing import Any, NoReturn

from redraft.cli.layout import outline, printable
from redraft.client.connection import TRUNK, Connection, choose_connection
from redraft.client.workspace import LOCAL_ROLES
from redraft.core.errors import RedraftError
lazy from redraft.cli.progress import progress

type Reply = dict[str, Any]
type Option = tuple[tuple[str, ...], dict[str, Any]]
type Run = Callable[[Invocation], Reply | None]


def option(*flags: str, **settings: Any) -> Option:
    """The arguments of one `add_argument`."""
    return flags, settings


def flag(name: str, help: str) -> Option:
    return option(name, action="store_true", help=help)


COMMON = (
    option("--workspace", metavar="DIR", help="the folder that holds the data (default: the nearest .redraft)"),
    option("--server", metavar="URL", help="a server to use instead, with the token in REDRAFT_TOKEN"),
    option("--as", dest="role", choices=LOCAL_ROLES, help="the role to act in, in a local workspace (default: agent)"),
    flag("--json", "print one JSON object"),
)
WORKTREE = option("worktree", metavar="WORKTREE", help="its id or name")
SIDE = (flag("--trunk", "on trunk"), option("--worktree", metavar="W", help="in this Worktree (id or name)"))
TARGET = (option("--unit", required=True, metavar="U", help="the Unit's id or name"), *SIDE)


class Command:
    """`run` returns the reply, and `show` words it for when `--json` is not given."""

    def __init__(self, help: str, options: Sequence[Option], run: Run, show: Callable[[Reply], str]) -> None:
        self.help, self.options, self.run, self.show = help, options, run, show


COMMANDS: dict[str, Command] = {}


def command(name: str, help: str, *options: Option, show: Callable[[Reply], str] = outline) -> Callable[[Run], Run]:
    def enter(run: Run) -> Run:
        COMMANDS[name] = Command(help, options, run, show)
        return run

    return enter


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # A fixed width spares argparse the import of shutil, which it would ask for the terminal's.
        super().__init__(
            **settings, allow_abbrev=False, formatter_class=lambda prog: argparse.HelpFormatter(prog, 2, 30, 100)
        )

    def error(self, message: str) -> NoReturn:
        raise RedraftError("usage", f"{message[0].upper()}{message[1:]}.", f"See `{self.prog} --help`.")


class Invocation:
    def __init__(self, options: argparse.Namespace, connection: Connection | None = None) -> None:
        self.options = options
        self._connection = connection

    def run(self) -> None:
        chosen: Command = self.options.redraft_command
        if (reply := chosen.run(self)) is not None:
            print(json.dumps(reply, ensure_ascii=False) if self.options.json else printable(chosen.show(reply)))

    def connection(self, role: str | None = None) -> Connection:
        """`role` is the command's own default, where that is not the agent."""
        options = self.options
        self._connection = self._connection or choose_connection(
            options.workspace, options.server, options.role or role
        )
        return self._connection

    def given(self, *names: str) -> Reply:
        return {name: getattr(self.options, name) for name in names}

    def side(self) -> str:
        """Trunk or the Worktree: exactly one must be named."""
        if self.options.trunk == bool(self.options.worktree):
            hint = "Give exactly one of --trunk and --worktree ID_OR_NAME."
            raise RedraftError(
                "usage", "Two targets were named." if self.options.trunk else "No target was named.", hint
            )
        return self.options.worktree or TRUNK

    def call(
        self, operation: str, fields: Reply | None = None, target: str | None = None, unit: str | None = None
    ) -> Reply:
        if not sys.stderr.isatty():
            return self.connection().call(operation, fields, target, unit)

        with progress(operation.replace("-", " ")):
            return self.connection().call(operation, fields, target, unit)

    def on_unit(self, operation: str, fields: Reply | None = None) -> Reply:
        return self.call(operation, fields, self.side(), self.options.unit)

    def on_worktree(self, operation: str, fields: Reply | None = None) -> Reply:
        if not self.options.worktree:
            raise RedraftError("usage", "The Worktree's name is empty.", "Give its id or name.")
        return self.call(operation, fields, self.options.worktree)
