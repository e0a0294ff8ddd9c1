"""The part of a Session that every tree-shaped Unit has."""

from typing import Any

from redraft.core.changes import Notice
from redraft.core.dialect import Dialect
from redraft.core.snapshot import Snapshot
from redraft.units.protocol import Context


class TreeSession:
    """Subclasses add `facade`. Proxies reach the content through `tree` on every call, because `load` replaces it."""

    def __init__(self, dialect: Dialect, snapshot: Snapshot, context: Context) -> None:
        self.dialect, self.context = dialect, context
        self.load(snapshot)

    def load(self, snapshot: Snapshot) -> None:
        self.tree = self.dialect.tree(snapshot)
        self.warnings: list[Notice] = []
        self._read: set[int] = set()

    def snapshot(self) -> Snapshot:
        return self.tree.snapshot()

    def note_read(self, *ids: int) -> None:
        """Records that a script saw these paragraphs' text, or these other nodes' properties."""
        self._read.update(ids)

    def read_text(self, id: int) -> str:
        """The text of a node and all under it, noted as read."""
        self.note_read(*(each for each in self.tree.walk(id) if self.tree.kind(each) == "paragraph"))
        return self.tree.plain(id)

    def reads(self) -> list[Any]:
        """[first id, last id] for each run of consecutive ids."""
        runs: list[list[int]] = []
        for id in sorted(self._read):
            if runs and runs[-1][1] == id - 1:
                runs[-1][1] = id
            else:
                runs.append([id, id])
        return runs
