"""What every service function is given: who is calling, and the store, policy and workers that serve them."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import wraps
from typing import Any, Concatenate, Protocol

from redraft.collab.policy import Action, Attempt, Policy
from redraft.collab.records import Actor, Unit, Worktree, id_of
from redraft.core.errors import RedraftError
from redraft.core.ids import digest, public_id
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.store.contract import Collision, Document, Event, Store
from redraft.units.protocol import UnitType

_ATTEMPTS = 25
_HINTS = {
    "write": "Edit in a Worktree of your own (`redraft worktree create`), and mark it ready for review.",
    "merge": "Mark the Worktree ready, and give its link to a person who can review it.",
}


class Compute(Protocol):
    """Runs `job(the Unit's type, ...)` away from the server. Arguments and results are picklable, or snapshots."""

    def __call__[**P, T](
        self, unit: Unit, job: Callable[Concatenate[UnitType, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T: ...


@dataclass(frozen=True)
class Call:
    actor: Actor
    store: Store
    policy: Policy
    compute: Compute

    def snapshot(self, root: str) -> Snapshot:
        return Snapshot(Pages(self.store.pages), root)

    def trunk_refusal(self, action: Action, unit: Unit | None = None, worktree: Worktree | None = None) -> str | None:
        return self.policy.trunk_refusal(Attempt(self.actor, action, unit, worktree))

    def worktree_refusal(self, action: Action, worktree: Worktree | None, unit: Unit | None = None) -> str | None:
        return self.policy.worktree_refusal(Attempt(self.actor, action, unit, worktree))

    def authorize_trunk(self, action: Action, unit: Unit | None = None, worktree: Worktree | None = None) -> None:
        _refuse(self.trunk_refusal(action, unit, worktree), action)

    def authorize_worktree(self, action: Action, worktree: Worktree | None, unit: Unit | None = None) -> None:
        _refuse(self.worktree_refusal(action, worktree, unit), action)

    def load[D: Document](self, kind: type[D], id: str) -> D:
        if (document := self.store.get(kind, id)) is None:
            raise RedraftError("not-found", f"There is no {kind.kind} {id!r}.", "Check the id.")
        return document

    def new_id(self, prefix: str, key: str | None) -> str:
        """The same id for a retry with the same idempotency key, so that the thing is made once."""
        return f"{prefix}_{digest(prefix, self.actor.name, key)[:12]}" if key else public_id(prefix)

    def event(self, type: str, worktree: Worktree | None = None, unit: Unit | None = None, **detail: Any) -> Event:
        return Event(type=type, actor=self.actor.name, worktree=id_of(worktree), unit=id_of(unit), detail=detail)


def _refuse(reason: str | None, action: Action) -> None:
    if reason:
        raise RedraftError("forbidden", reason, _HINTS.get(action, "Ask the workspace's owner for access."))


def retried[**P, T](attempt: Callable[P, T]) -> Callable[P, T]:
    """For a function that reads, decides and then commits: on a collision it starts again from its reads."""

    @wraps(attempt)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        for _ in range(_ATTEMPTS):
            try:
                return attempt(*args, **kwargs)
            except Collision:
                continue
        raise RedraftError("conflict", "Others kept committing first, so nothing was changed.", "Try again.")

    return run


def pick[D: Document](
    call: Call,
    kind: type[D],
    reference: str,
    listing: str,
    reachable: Callable[[D], bool],
    preferred: Callable[[D], bool] = bool,
) -> D:
    """The document with this id or name. What the caller cannot reach looks the same as what does not exist.

    Of several with the name, one that is `preferred` is meant.
    """
    by_id = call.store.get(kind, reference)
    found = [document for document in ([by_id] if by_id else call.store.find(kind, reference)) if reachable(document)]
    found, noun = list(filter(preferred, found)) or found, kind.kind.title()
    if not found:
        labels = {each.label: each for each in call.store.find(kind)}
        close = [name for name in get_close_matches(reference, labels, 20, 0.5) if reachable(labels[name])][:3]
        guess = f"Did you mean {' or '.join(map(repr, close))}? " if close else ""
        hint = f"{guess}`redraft {listing}` names them."
        raise RedraftError("not-found", f"There is no {noun} {reference!r} here.", hint)
    if len(found) > 1:
        ids = ", ".join(document.id for document in found)
        raise RedraftError("usage", f"{len(found)} {noun}s are named {reference!r}.", f"Use an id: {ids}.")
    return found[0]
