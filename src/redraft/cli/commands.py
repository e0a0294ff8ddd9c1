"""Every command. Importing a module here enters its commands in the table."""

lazy from collections.abc import Container, Iterable
lazy from typing import Any

from redraft.cli import admin, comments, units, workspace, worktrees
from redraft.cli.command import COMMANDS, COMMON

__all__ = ["COMMANDS", "add_commands", "admin", "comments", "listed", "units", "workspace", "worktrees"]

_GROUPS = {
    "api": "look up the API that scripts call",
    "comment": "review threads",
    "token": "tokens for people and agents",
    "unit": "list and create Units",
    "worktree": "drafts: create, mark ready, preview, merge",
}


def listed() -> list[str]:
    """Every command, in the order that a newcomer needs them."""
    modules = [module.__name__ for module in (units, worktrees, comments, workspace, admin)]
    return sorted(COMMANDS, key=lambda name: modules.index(COMMANDS[name].run.__module__))


def add_commands(subparsers: Any, names: Iterable[str], without: Container[str] = (), **defaults: Any) -> None:
    """Adds commands such as `inspect` and `worktree ready` to what `add_subparsers` returned."""
    groups = {"": subparsers}
    for name in names:
        group, _, last = name.rpartition(" ")
        if group not in groups:
            parent = subparsers.add_parser(group, help=_GROUPS[group])
            groups[group] = parent.add_subparsers(required=True, metavar="COMMAND")
        command = COMMANDS[name]
        parser = groups[group].add_parser(last, help=command.help, description=command.help)
        parser.set_defaults(redraft_command=command, **defaults)
        for flags, settings in (*command.options, *COMMON):
            if flags[0] in without:
                parser.set_defaults(**{settings.get("dest", flags[0].removeprefix("--")): None})
            else:
                parser.add_argument(*flags, **settings)
