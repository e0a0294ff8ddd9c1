"""Who may do what. Trunk and Worktrees have separate rules, and a merge must pass both."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from redraft.collab.records import Actor, Role, Unit, Worktree

Action = Literal["read", "comment", "create", "write", "merge", "manage"]

_RANK = {role: rank for rank, role in enumerate(get_args(Role))}


@dataclass(frozen=True)
class Attempt:
    """`create` is a new Unit on trunk, or a new Worktree. In a merge, trunk's rule also sees the `worktree`."""

    actor: Actor
    action: Action
    unit: Unit | None = None
    worktree: Worktree | None = None

    @property
    def role(self) -> Role | None:
        """The actor's role for this Unit; None if they are shut out of it."""
        if self.unit is None or self.unit.access is None or self.actor.role == "owner":
            return self.actor.role
        granted = self.unit.access.get(self.actor.name)
        return granted and min(granted, self.actor.role, key=_RANK.__getitem__)

    def needs(self, role: Role, what: str) -> str | None:
        if self.role is None:
            return f"{self.actor.name} has no access to this Unit."
        if _RANK[self.role] < _RANK[role]:
            return f"It takes the {role} role to {what}; {self.actor.name} has the {self.role} role."
        return None


Rule = Callable[[Attempt], str | None]
"""Returns the reason for refusing, or None to allow."""


def trunk_roles(attempt: Attempt) -> str | None:
    match attempt.action:
        case "read" | "comment":
            return attempt.needs("viewer", "read")
        case "create":
            return attempt.needs("agent", "import a Unit")
        case "write" | "merge":
            return attempt.needs("editor", "change trunk")
        case "manage":
            return attempt.needs("owner", "manage the workspace")


def worktree_roles(attempt: Attempt) -> str | None:
    match attempt.action:
        case "read" | "comment":
            return attempt.needs("viewer", "read")
        case "create":
            return attempt.needs("agent", "create a Worktree")
        case "write" if attempt.worktree and attempt.worktree.author == attempt.actor.name:
            return attempt.needs("agent", "edit a draft")
        case "write":
            return attempt.needs("editor", "change somebody else's Worktree")
        case "merge" | "manage":
            return attempt.needs("editor", "review and merge")


@dataclass(frozen=True)
class Policy:
    """Extra rules. They can only refuse: the roles always apply as well."""

    trunk: Rule = lambda attempt: None
    worktree: Rule = lambda attempt: None

    def trunk_refusal(self, attempt: Attempt) -> str | None:
        return trunk_roles(attempt) or self.trunk(attempt)

    def worktree_refusal(self, attempt: Attempt) -> str | None:
        return worktree_roles(attempt) or self.worktree(attempt)
