"""The table of operations. HTTP, OpenAPI, MCP, the SDK and the CLI all reach these definitions."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, get_type_hints

import msgspec
from msgspec import Meta, Struct

from redraft.collab import targets
from redraft.collab.call import Call
from redraft.collab.policy import Action, Attempt
from redraft.collab.records import Preview, Role
from redraft.collab.targets import Target
from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot

Name = Annotated[str, Meta(min_length=1, max_length=255, pattern=r"^[^\x00-\x1f]*$")]
Text = Annotated[str, Meta(max_length=20_000)]
Number = Annotated[int, Meta(ge=1, le=1 << 53)]
Key = Annotated[str, Meta(max_length=200, description="Makes a retry safe: the same key is applied once.")]


@dataclass(frozen=True)
class ServerCall(Call):
    """`base_url` is how the caller reaches the server, and `credential` the id of the stored one that they used."""

    base_url: str = ""
    credential: str | None = None


class Request(Struct, kw_only=True, forbid_unknown_fields=True):
    """A request to the workspace as a whole."""


class OnTarget(Request, kw_only=True):
    """A request to trunk, where `worktree` is None, or to a Worktree."""

    worktree: Name | None = None


class OnWorktree(Request, kw_only=True):
    worktree: Name


class OnUnit(OnTarget, kw_only=True):
    unit: Name

    def target(self, call: Call, action: Action = "read") -> Target:
        return targets.resolve(call, self.worktree, self.unit, action)


class OnContent(OnUnit, kw_only=True):
    """A request that reads the head, an earlier `revision`, or the merged result in a `preview`."""

    revision: Number | None = None
    preview: Name | None = None

    def content(self, target: Target) -> Snapshot:
        if self.preview is None:
            return target.snapshot(self.revision)
        preview = target.call.load(Preview, self.preview)
        if not target.worktree or preview.worktree != target.worktree.id or target.unit.id not in preview.units:
            raise RedraftError("not-found", f"Preview {self.preview!r} does not cover this Unit.", "Make a new one.")
        return target.call.snapshot(preview.units[target.unit.id].root)


_TRUNK, _WORKTREE, _UNIT = "/trunk", "/worktrees/{worktree}", "/units/{unit}"
_PREFIXES = {
    OnUnit: (_TRUNK + _UNIT, _WORKTREE + _UNIT),
    OnTarget: (_TRUNK, _WORKTREE),
    OnWorktree: (_WORKTREE,),
    Request: ("",),
}


@dataclass(frozen=True)
class Operation:
    """`role` is the least that can ever call it. The services then apply the policy to the Unit and Worktree."""

    name: str
    role: Role
    request: type[Request]
    reply: Any
    doc: str
    handler: Callable[[ServerCall, Any], Any]

    @property
    def paths(self) -> list[str]:
        prefixes = next(prefixes for base, prefixes in _PREFIXES.items() if issubclass(self.request, base))
        return [f"/api{prefix}/{self.name}" for prefix in prefixes]

    @cached_property
    def request_schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = msgspec.json.schema_components([self.request])[1][self.request.__name__]
        return schema

    def run(self, call: ServerCall, fields: Mapping[str, Any]) -> Any:
        """`fields` are JSON values; bytes are in base64."""
        if refusal := Attempt(call.actor, "read").needs(self.role, self.name.replace("-", " ")):
            raise RedraftError("forbidden", refusal, "Give a person who has that role the Worktree's link.")
        try:
            request = msgspec.convert(fields, self.request)
        except msgspec.ValidationError as error:
            raise RedraftError("usage", f"{self.name}: {error}.", "Correct the request.") from None
        return self.handler(call, request)


OPERATIONS: dict[str, Operation] = {}


def operation_name(handler: Callable[..., Any]) -> str:
    return handler.__name__.replace("_", "-")


def operation[Handler: Callable[[ServerCall, Any], Any]](role: Role) -> Callable[[Handler], Handler]:
    """Enters `handler(call, request) -> reply` in the table, under its name with hyphens."""

    def enter(handler: Handler) -> Handler:
        name, hints = operation_name(handler), get_type_hints(handler)
        doc = inspect.getdoc(handler) or ""
        OPERATIONS[name] = Operation(name, role, hints["request"], hints["return"], doc, handler)
        return handler

    return enter
