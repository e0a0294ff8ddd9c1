"""Every operation. Importing a module here enters its operations in the table."""

from redraft.server.operations import comments, editing, files, merging, people, protocol, reading, workspace, worktrees
from redraft.server.table import OPERATIONS

__all__ = [
    "OPERATIONS",
    "comments",
    "editing",
    "files",
    "merging",
    "people",
    "protocol",
    "reading",
    "workspace",
    "worktrees",
]
