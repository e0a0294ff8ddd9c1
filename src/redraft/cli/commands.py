"""Every command. Importing a module here enters its commands in the table."""

from redraft.cli import comments, units, workspace, worktrees
from redraft.cli.command import COMMANDS, COMMON

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = ["COMMANDS", "add_commands", "comments", "units", "workspace", "worktrees"]

_GROUPS = {
    "api": "look up the API that scripts call",
    "comment": "review threads",
    "unit": "list and create Units",
    "worktree": "drafts: create, mark ready, preview, merge",
}


def add_commands(subparsers: "Any", names: "Iterable[str]") -> None:
    """Adds commands such as `inspect` and `worktree ready` to what `add_subparsers` returned."""
    groups = {"": subparsers}
    for name in names:
        group, _, last = name.rpartition(" ")
        if group not in groups:
            parent = subparsers.add_parser(group, help=_GROUPS[group])
            groups[group] = parent.add_subparsers(required=True, metavar="COMMAND")
        command = COMMANDS[name]
        parser = groups[group].add_parser(last, help=command.help, description=command.help)
        parser.set_defaults(redraft_command=command)
        for flags, settings in (*command.options, *COMMON):
            parser.add_argument(*flags, **settings)
