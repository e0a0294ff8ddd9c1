"""The default store: one SQLite file, for one server process and its workers."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from redraft.core.errors import RedraftError
from redraft.store.sql import Connection, SqlStore


class SqliteStore(SqlStore):
    column_types = frozendict({"bytes": "BLOB", "serial": "INTEGER"})

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.address = str(path.resolve())
        self._idle: list[sqlite3.Connection] = []
        # SQLite's own wait for the write lock polls, with sleeps of up to 100 ms.
        self._write_lock = threading.Lock()
        if not self._rows("PRAGMA page_count")[0][0]:
            # Only a new file can be given this, which lets `sweep` return space to the disk.
            self._rows("PRAGMA auto_vacuum = INCREMENTAL")
        self._migrate()
        self._rows("PRAGMA journal_mode = WAL")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def sweep(self, in_use: Callable[[], set[str]]) -> tuple[int, int]:
        freed = super().sweep(in_use)
        with self._write_lock, self._reading() as connection:
            connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(PASSIVE)")
        return freed

    def faults(self) -> list[str]:
        return [f"SQLite: {fault}." for (fault,) in self._rows("PRAGMA integrity_check") if fault != "ok"]

    @contextmanager
    def _frozen(self) -> Iterator[Connection]:
        with self._reading() as connection, connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._take_connection()
            try:
                yield connection
            finally:
                self._idle.append(connection)
        except sqlite3.DatabaseError as error:
            hint = "Nothing was changed. Check the workspace's disk for space and permissions, then try again."
            raise RedraftError("unavailable", f"The workspace's database failed: {error}.", hint) from error

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._write_lock, self._reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def _take_connection(self) -> sqlite3.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            connection = sqlite3.connect(self.address, timeout=60, isolation_level=None, check_same_thread=False)
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA journal_size_limit = 16777216")
            return connection

    def _format_version(self, connection: Connection) -> int:
        return int(connection.execute("PRAGMA user_version").fetchall()[0][0])

    def _set_format_version(self, connection: Connection, version: int) -> None:
        connection.execute(f"PRAGMA user_version = {version}")
