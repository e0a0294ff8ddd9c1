"""Agents edit spreadsheets, documents and decks in a draft; people review and merge."""

__version__ = "0.1.0"

# Every command imports this module, so the public names load on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from redraft.collab.policy import Attempt, Policy
    from redraft.collab.records import Actor
    from redraft.core.errors import RedraftError
    from redraft.sdk import Client, UnitRuntime, Worktree, connect
    from redraft.server.app import create_app
    from redraft.store import open_store
    from redraft.store.contract import Event

__all__ = [
    "Actor",
    "Attempt",
    "Client",
    "Event",
    "Policy",
    "RedraftError",
    "UnitRuntime",
    "Worktree",
    "connect",
    "create_app",
    "open_store",
]

_HOMES = {
    "collab.policy": ("Attempt", "Policy"),
    "collab.records": ("Actor",),
    "core.errors": ("RedraftError",),
    "sdk": ("Client", "UnitRuntime", "Worktree", "connect"),
    "server.app": ("create_app",),
    "store": ("open_store",),
    "store.contract": ("Event",),
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"redraft.{module}"), name)
    raise AttributeError(f"module 'redraft' has no attribute {name!r}")
