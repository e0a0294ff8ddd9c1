"""The Python SDK: the same Facade in full CPython, against a local workspace or a server."""

from redraft.sdk.client import Client, Target, Worktree, connect
from redraft.sdk.runtime import UnitRuntime

__all__ = ["Client", "Target", "UnitRuntime", "Worktree", "connect"]
