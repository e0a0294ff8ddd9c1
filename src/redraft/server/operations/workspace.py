"""The caller, their way into the Web app, the Facade reference, and the demo."""

from dataclasses import replace
from itertools import count
from typing import Any

from msgspec import Struct

from redraft.collab import credentials, files, targets, trunk, worktrees
from redraft.collab.records import Actor, Role, Unit
from redraft.collab.targets import Edit, Target
from redraft.core.version import __version__
from redraft.runtime import jobs, lookup
from redraft.runtime.lookup import Entry
from redraft.server.table import OPERATIONS, Name, OnUnit, Request, ServerCall, operation
from redraft.units import SUFFIXES

LOBBY = "lobby"
_SIGN_IN_SECONDS = 600


class Caller(Struct):
    """`refusals` says why the caller may not `create` (import) or `write` on trunk, where they may not."""

    name: str
    role: Role
    refusals: dict[str, str]
    version: str


@operation("viewer")
def whoami(call: ServerCall, request: Request) -> Caller:
    """Say who the credential belongs to."""
    refusals = {"create": call.trunk_refusal("create"), "write": call.trunk_refusal("write")}
    return Caller(call.actor.name, call.actor.role, {key: why for key, why in refusals.items() if why}, __version__)


@operation("viewer")
def describe(call: ServerCall, request: Request) -> dict[str, Any]:
    """Give each operation's description and the JSON Schema of its request, by name."""
    return {name: {"doc": each.doc, "request": each.request_schema} for name, each in OPERATIONS.items()}


class SignIn(Request, kw_only=True):
    worktree: Name | None = None


class Link(Struct):
    url: str


@operation("viewer")
def sign_in_link(call: ServerCall, request: SignIn) -> Link:
    """Make a link that signs the caller in to the Web app. It works once, for ten minutes."""
    page = f"#/worktrees/{worktrees.find(call, request.worktree).id}" if request.worktree else ""
    ticket, _ = credentials.issue(call.store, "sign-in", call.actor, _SIGN_IN_SECONDS, call.credential)
    return Link(f"{call.base_url}/signin?ticket={ticket}{page}")


class Ticket(Struct):
    """`url` is the room's WebSocket, with a ticket that works once, for a minute."""

    url: str


@operation("viewer")
def room_ticket(call: ServerCall, request: OnUnit) -> Ticket:
    """Get into the room of one Unit on one target: its revisions, comments, state and presence."""
    target = request.target(call)
    scope = f"/worktrees/{target.worktree.id}" if target.worktree else "/trunk"
    return _ticket(call, target.head.line, f"{scope}/units/{target.unit.id}")


@operation("viewer")
def lobby_ticket(call: ServerCall, request: Request) -> Ticket:
    """Get into the room that hears of new Units, new revisions, and changes to Worktrees."""
    return _ticket(call, LOBBY, "")


def _ticket(call: ServerCall, room: str, path: str) -> Ticket:
    ticket, _ = credentials.issue(call.store, "room", call.actor, credentials.TICKET_SECONDS, call.credential, room)
    return Ticket(f"{call.base_url.replace('http', 'ws', 1)}/api{path}/room?ticket={ticket}")


class Lookup(Request, kw_only=True):
    words: tuple[Name, ...]
    type: Name | None = None


class Matches(Struct):
    matches: list[Entry]


@operation("viewer")
def api_find(call: ServerCall, request: Lookup) -> Matches:
    """Search the Facade by the words of a task, such as "freeze header"."""
    return Matches(call.compute(_stand_in(), jobs.look_up, lookup.find, request.words, request.type))


@operation("viewer")
def api_show(call: ServerCall, request: Lookup) -> Matches:
    """Show the signature, description and example of Facade names, such as `Range.set_values`."""
    return Matches(call.compute(_stand_in(), jobs.look_up, lookup.show, request.words, request.type))


@operation("editor")
def demo(call: ServerCall, request: Request) -> Link:
    """Put sample Units on trunk, edit them in a draft as an agent would, and link to its review."""
    agent = replace(call, actor=Actor("agent", "agent"))
    units = [
        files.create(call, None, type, _sample_name(call, type), None, jobs.build_sample).unit for type in SUFFIXES
    ]
    worktree = worktrees.create(agent, "Quarterly update", [unit.id for unit in units])

    def edit(target: Target) -> Edit:
        return call.compute(target.unit, jobs.edit_sample, target.snapshot(), agent.actor.name)

    summaries = [targets.commit(agent, worktree.id, unit.id, edit, "Update", None).receipt for unit in units]
    worktrees.ready(agent, worktree.id, " ".join(summaries))
    return sign_in_link(call, SignIn(worktree=worktree.id))


def _sample_name(call: ServerCall, type: str) -> str:
    name = call.compute(_stand_in(type), jobs.sample_name)
    taken = {unit.name for unit in trunk.list_units(call)}
    return next(each for number in count(1) if (each := f"{name} {number}".removesuffix(" 1")) not in taken)


def _stand_in(type: str = next(iter(SUFFIXES))) -> Unit:
    """For a job that needs no Unit, but imports what the server should not."""
    return Unit(id=type, name=type, type=type, suffix="", on_trunk=False)
