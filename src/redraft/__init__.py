"""Agents edit spreadsheets, documents and decks in a draft; people review and merge.

Every command imports this module, so the public names load on first use.
"""

from redraft.core.version import __version__
lazy from redraft.collab.policy import Attempt, Policy
lazy from redraft.collab.records import Actor
lazy from redraft.core.errors import RedraftError
lazy from redraft.sdk import Client, UnitRuntime, Worktree, connect
lazy from redraft.server.app import create_app
lazy from redraft.store import open_store
lazy from redraft.store.contract import Event

__all__ = [
    "Actor",
    "Attempt",
    "Client",
    "Event",
    "Policy",
    "RedraftError",
    "UnitRuntime",
    "Worktree",
    "__version__",
    "connect",
    "create_app",
    "open_store",
]
