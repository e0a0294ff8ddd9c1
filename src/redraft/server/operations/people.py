"""What an owner manages: tokens, access to Units, and the audit trail."""

import time
from typing import Annotated

from msgspec import Meta, Struct

from redraft.collab import credentials, trunk
from redraft.collab.call import retried
from redraft.collab.credentials import Credential
from redraft.collab.records import Actor, Role
from redraft.server.table import Name, Number, Request, ServerCall, operation
from redraft.store.contract import Batch, Event


class TokenInfo(Struct):
    id: str
    name: str
    role: Role
    expires: float


class CreateToken(Request, kw_only=True):
    """`name` is the person or agent, as history and access lists will call them."""

    name: Name
    role: Role = "agent"
    days: Annotated[float, Meta(gt=0, le=3650)] = 90


class NewToken(TokenInfo):
    token: str


@operation("owner")
def create_token(call: ServerCall, request: CreateToken) -> NewToken:
    """Make a token. It is shown this once, and only its hash is kept."""
    call.authorize_trunk("manage")
    holder = Actor(request.name, request.role)
    event = call.event("token-created", holder=holder.name, role=holder.role)
    token, made = credentials.issue(call.store, "token", holder, request.days * 86_400, event=event)
    return NewToken(made.id, holder.name, holder.role, made.expires, token)


class TokenList(Struct):
    tokens: list[TokenInfo]


@operation("owner")
def list_tokens(call: ServerCall, request: Request) -> TokenList:
    """List the tokens that are still valid."""
    call.authorize_trunk("manage")
    live = [each for each in call.store.find(Credential, "token") if each.expires > time.time()]
    infos = [TokenInfo(each.id, each.actor.name, each.actor.role, each.expires) for each in live]
    return TokenList(sorted(infos, key=lambda info: (info.name, info.expires)))


class RevokeToken(Request, kw_only=True):
    id: Name


@operation("owner")
@retried
def revoke_token(call: ServerCall, request: RevokeToken) -> TokenList:
    """End a token, with the browser sessions and open sockets that came from it."""
    call.authorize_trunk("manage")
    token = call.load(Credential, request.id)
    call.store.commit(Batch(deleted=[token], events=[credentials.ended(token, call.actor)]))
    return list_tokens(call, Request())


class SetAccess(Request, kw_only=True):
    """`only` limits the Unit to these names, each in at most that role. `everyone` lifts the limit. Neither asks."""

    unit: Name
    only: dict[Name, Role] | None = None
    everyone: bool = False


class Access(Struct):
    """`only` is None where everyone has access."""

    unit: str
    only: dict[str, Role] | None


@operation("owner")
@retried
def access(call: ServerCall, request: SetAccess) -> Access:
    """Show or limit who reaches a Unit. Owners always do."""
    unit = trunk.find_unit(call, request.unit)
    call.authorize_trunk("manage", unit)
    if request.everyone or request.only is not None:
        unit.access = request.only
        call.store.commit(Batch(saved=[unit], events=[call.event("access-changed", None, unit, only=unit.access)]))
    return Access(unit.id, unit.access)


class ReadAudit(Request, kw_only=True):
    before: Number | None = None
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 100


class AuditEntry(Struct):
    sequence: int
    event: Event


class AuditTrail(Struct):
    entries: list[AuditEntry]


@operation("owner")
def audit(call: ServerCall, request: ReadAudit) -> AuditTrail:
    """List who did what, newest first. Page on with `before`, a sequence number."""
    call.authorize_trunk("manage")
    return AuditTrail([AuditEntry(*entry) for entry in call.store.events(request.before, request.limit)])
