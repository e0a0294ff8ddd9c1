"""Tokens, browser sessions and single-use tickets. Only their hashes are stored."""

import hashlib
import secrets
import time
from typing import Literal

from redraft.collab.records import Actor
from redraft.store.contract import Batch, Collision, Document, Event, Store

Purpose = Literal["token", "session", "sign-in", "room"]

TICKET_SECONDS = 60
SESSION_SECONDS = 14 * 24 * 3600


class Credential(Document, kw_only=True):
    """`parent` is the token or session that it was traded for, and it ends with that one. `room` is a line."""

    kind = "credential"
    purpose: Purpose
    actor: Actor
    expires: float
    parent: str | None = None
    room: str | None = None

    @property
    def label(self) -> str:
        return self.purpose


def issue(
    store: Store,
    purpose: Purpose,
    actor: Actor,
    seconds: float,
    parent: str | None = None,
    room: str | None = None,
    event: Event | None = None,
) -> tuple[str, Credential]:
    """The secret, which is shown this once, and what is kept of it."""
    secret = f"rd_{secrets.token_urlsafe(32)}"
    expires = time.time() + seconds
    credential = Credential(id=_hashed(secret), purpose=purpose, actor=actor, expires=expires, parent=parent, room=room)
    event = Event(type="signed-in", actor=actor.name) if purpose == "session" else event
    store.commit(Batch(saved=[credential], events=[event] if event else []))
    return secret, credential


def verify(store: Store, secret: str, purpose: Purpose) -> Credential | None:
    credential = store.get(Credential, _hashed(secret))
    return credential if credential and credential.purpose == purpose and is_live(store, credential) else None


def redeem(store: Store, secret: str, purpose: Purpose) -> Credential | None:
    """Verifies a ticket and uses it up. Of two who bring the same one, only one gets it."""
    if ticket := verify(store, secret, purpose):
        try:
            store.commit(Batch(deleted=[ticket]))
        except Collision:
            return None
    return ticket


def is_live(store: Store, credential: Credential | None) -> bool:
    if credential is None or credential.expires < time.time():
        return False
    return credential.parent is None or is_live(store, store.get(Credential, credential.parent))


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:32]


def ended(credential: Credential, by: Actor | None = None) -> Event:
    """Rooms hear this, and close the sockets that were opened with the credential."""
    detail = {"purpose": credential.purpose, "of": credential.actor.name}
    return Event(type="credential-ended", actor=(by or credential.actor).name, detail=detail)
