"""Each tool is a view of one or more operations, and takes its schema from theirs. None of them merges."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from redraft.client.connection import TRUNK, Connection, new_key
from redraft.core.errors import RedraftError

Json = dict[str, Any]

_NOT_FOR_AGENTS = {"key", "brief", "place", "seconds"}
_ON_TRUNK_BY_DEFAULT = ("import-file", "list-units")
_TOOL_FOR_COMMAND = {"unit": "units", "comment": "comments", "import": "import_file"}
_TARGET = {"type": "string", "description": "A Worktree's id or name, or `trunk`, which an agent may only read."}


@dataclass(frozen=True)
class Tool:
    """`actions` maps the `action` argument to an operation; a tool with one operation has no such argument.

    `scope` says which arguments go into the URL, for every action but those in `unscoped`. `unit_actions` add the Unit.
    """

    name: str
    about: str
    actions: Mapping[str, str]
    scope: Literal["none", "worktree", "target", "unit"]
    read_only: bool = False
    unscoped: tuple[str, ...] = ()
    unit_actions: tuple[str, ...] = ()


def _single(name: str, about: str = "", read_only: bool = True) -> Tool:
    return Tool(name, about, {"": name}, "unit", read_only)


TOOLS = {
    tool.name: tool
    for tool in [
        Tool("units", "", {"list": "list-units", "create": "create-unit"}, "target"),
        Tool("import_file", "", {"new": "import-file", "update": "import-update"}, "target", unit_actions=("update",)),
        Tool(
            "worktree",
            "Drafts. Create one, edit in it, check your work, then mark it ready and give its url to a person.",
            {
                "create": "create-worktree",
                "list": "list-worktrees",
                "show": "show-worktree",
                "add": "add-unit",
                "remove": "remove-unit",
                **{name: name for name in ("ready", "wait", "reopen", "discard", "preview", "resolve", "update")},
            },
            "worktree",
            unscoped=("create", "list"),
        ),
        _single(
            "inspect",
            "Subjects: workbook, worksheet NAME, range ADDRESS, search TEXT, precedents CELL, dependents CELL; "
            "document, paragraph N; presentation, slide N. Start with no subject.",
        ),
        Tool("api", "The Python API that scripts call.", {"find": "api-find", "show": "api-show"}, "none", True),
        _single(
            "execute",
            "`workbook`, `document` or `presentation` is bound; the last expression comes back. Edit by calling "
            'methods, as in workbook.sheet("Data").range("B2").set_value(3). The `api` tool finds the rest.',
            read_only=False,
        ),
        _single("screenshot"),
        _single("lint"),
        _single("diff"),
        _single("history"),
        Tool(
            "comments",
            "The reviewer's threads.",
            {"list": "list-comments", "add": "add-comment", "answer": "answer-comment"},
            "target",
            unscoped=("answer",),
            unit_actions=("add",),
        ),
        _single("export", read_only=False),
    ]
}


class Toolbox:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @cached_property
    def _operations(self) -> Json:
        return self._connection.call("describe")

    def description(self, tool: Tool, hidden: Container[str] = ()) -> str:
        lines = [tool.about]
        for action, name in tool.actions.items():
            operation = self._operations[name]
            fields = ", ".join(field for field in self._fields(tool, name) if field not in hidden)
            notes = operation["request"].get("description", "") if operation["request"]["title"][:2] != "On" else ""
            lines.append(f"{f'{action}({fields}): ' if action else ''}{operation['doc']} {notes}".strip())
        return "\n".join(line for line in lines if line)

    def schema(self, tool: Tool) -> Json:
        properties: Json = {"action": {"type": "string", "enum": list(tool.actions)}} if len(tool.actions) > 1 else {}
        required = list(properties)
        for name in tool.actions.values():
            properties = self._fields(tool, name) | properties
        if not required:
            required = [*self._operations[tool.name]["request"]["required"], "target"]
        return {"type": "object", "properties": properties, "required": required}

    def run(self, tool: Tool, arguments: Json) -> Json:
        action = arguments.pop("action", "") if len(tool.actions) > 1 else ""
        if not isinstance(action, str) or action not in tool.actions:
            raise RedraftError("usage", f"{tool.name} has no action {action!r}.", f"Use: {', '.join(tool.actions)}.")
        operation, target, unit = tool.actions[action], None, None
        fields = self._operations[operation]["request"]["properties"]
        for name in fields.keys() & arguments.keys():
            if _simplified(fields[name]).get("type") == "array" and isinstance(arguments[name], str | int):
                arguments[name] = [arguments[name]]
        if operation in _ON_TRUNK_BY_DEFAULT:
            arguments.setdefault("target", "trunk")
        if tool.scope != "none" and action not in tool.unscoped:
            target = _take(arguments, "worktree" if tool.scope == "worktree" else "target")
            target = TRUNK if target == "trunk" else target
        if tool.scope == "unit" or action in tool.unit_actions:
            unit = _take(arguments, "unit")
        if "key" in fields:
            arguments.setdefault("key", new_key())
        if target == TRUNK and "worktree" in self._operations[operation]["request"]["required"]:
            raise RedraftError("usage", "This needs a Worktree, not trunk.", "Create one with the `worktree` tool.")
        return self._connection.call(operation, arguments, target, unit)

    def _fields(self, tool: Tool, operation: str) -> Json:
        fields = self._operations[operation]["request"]["properties"]
        offered = {name: _simplified(each) for name, each in fields.items() if name not in _NOT_FOR_AGENTS}
        if tool.scope != "worktree" and "worktree" in offered:
            del offered["worktree"]
            return {"target": _TARGET, **offered}
        return offered


def reworded(hint: str) -> str:
    """A hint that names commands and options, with tools and arguments in their place."""

    def as_tool(command: re.Match[str]) -> str:
        if not (tool := TOOLS.get(_TOOL_FOR_COMMAND.get(command[1], command[1]))):
            return command[0]
        if len(tool.actions) == 1:
            return f"`{tool.name}`"
        return f"`{tool.name}` with action `{command[2]}`" if command[2] in tool.actions else command[0]

    hint = re.sub(r"`redraft (\w+) ?(\w*)[^`]*`", as_tool, hint)
    return re.sub(r"`?--([a-z][a-z-]+)(?:[^`.]*`)?", lambda option: f"`{option[1].replace('-', '_')}`", hint)


def _take(arguments: Json, name: str) -> str:
    if not isinstance(value := arguments.pop(name, None), str) or not value:
        raise RedraftError("usage", f"`{name}` is missing.", "Give an id or a name; `units` and `worktree` list them.")
    return value


def _simplified(schema: Json) -> Json:
    """Without nulls and bounds, which cost an agent's context and confuse some clients."""
    options = [each for each in schema.get("anyOf", [schema]) if each.get("type") != "null"]
    kept = {key: value for key, value in options[0].items() if key in ("type", "enum", "contentEncoding")}
    if "items" in options[0]:
        kept["items"] = _simplified(options[0]["items"])
    return ({"type": "string"} if "enum" in kept else {}) | kept
