"""The store for teams: PostgreSQL, shared by several server processes, which hear each other through NOTIFY."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
import psycopg
from psycopg_pool import ConnectionPool

from redraft.core.errors import RedraftError
from redraft.store.contract import Collision, Event, Listener
from redraft.store.sql import Connection, Cursor, SqlStore

_CHANNEL = "redraft"
_MIGRATION_LOCK = 0x72656472
_POOL_SIZE = 10
_WAIT_SECONDS = 10


class _Adapted:
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self.raw = connection

    def execute(self, sql: str, parameters: Sequence[Any] = (), /) -> Cursor:
        return self.raw.execute(sql.replace("?", "%s").encode(), parameters, binary=True)


class PostgresStore(SqlStore):
    column_types = frozendict({"bytes": "BYTEA", "serial": "BIGSERIAL"})
    share_lock = "FOR SHARE"

    def __init__(self, url: str) -> None:
        super().__init__()
        self.address = url
        self._closed = threading.Event()
        self._start_listening = threading.Lock()
        with self._translating_errors():
            # The pool would hide the cause of a first failure behind its timeout.
            psycopg.connect(url, connect_timeout=_WAIT_SECONDS).close()
        sizes: dict[str, Any] = {"min_size": 1, "max_size": _POOL_SIZE, "num_workers": 1, "reconnect_timeout": 2}
        self._pool = ConnectionPool(url, kwargs={"autocommit": True}, timeout=_WAIT_SECONDS, open=True, **sizes)
        self._migrate()

    def close(self) -> None:
        self._closed.set()
        self._pool.close()

    def publish(self, event: Event) -> None:
        with self._reading() as connection:
            _notify(connection, [event])

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        if self._start_listening.acquire(blocking=False):
            threading.Thread(target=self._listen, args=(listening := threading.Event(),), daemon=True).start()
            listening.wait(_WAIT_SECONDS)
        return super().subscribe(listener)

    @contextmanager
    def _reading(self) -> Iterator[_Adapted]:
        with self._translating_errors():
            try:
                with self._pool.connection() as connection:
                    yield _Adapted(connection)
            except psycopg.OperationalError:
                # If the database restarted, the other idle connections are dead too.
                self._pool.check()
                raise

    @contextmanager
    def _writing(self) -> Iterator[_Adapted]:
        with self._reading() as connection, connection.raw.transaction():
            yield connection

    @contextmanager
    def _committing(self, events: Sequence[Event]) -> Iterator[Connection]:
        with self._writing() as connection:
            yield connection
            _notify(connection, events)

    @contextmanager
    def _frozen(self) -> Iterator[Connection]:
        with self._writing() as connection:
            connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield connection

    @contextmanager
    def _alone(self) -> Iterator[Connection]:
        with self._writing() as connection:
            connection.execute("LOCK TABLE pages IN EXCLUSIVE MODE")
            yield connection

    def _format_version(self, connection: Connection) -> int:
        # Held to the end of the transaction, so that of two processes that start together one migrates.
        connection.execute("SELECT pg_advisory_xact_lock(?)", [_MIGRATION_LOCK])
        query = "SELECT 1 FROM pg_tables WHERE tablename = 'format' AND schemaname = current_schema()"
        if not connection.execute(query).fetchall():
            return 0
        return int(connection.execute("SELECT max(version) FROM format").fetchall()[0][0])

    def _set_format_version(self, connection: Connection, version: int) -> None:
        connection.execute("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)")
        connection.execute("INSERT INTO format VALUES (?)", [version])

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except psycopg.errors.DeadlockDetected:
            raise Collision from None
        except psycopg.DataError as error:
            raise RedraftError("invalid-argument", f"The database refused a value: {error}.") from error
        except psycopg.Error as error:
            cause = str(error).partition("\n")[0].replace(self.address, "the URL")
            hint = "Check the database, then try again. A retry with the same key is applied only once."
            raise RedraftError("unavailable", f"The database failed: {cause}.", hint) from error

    def _listen(self, listening: threading.Event) -> None:
        while not self._closed.is_set():
            with suppress(psycopg.Error), psycopg.connect(self.address, autocommit=True) as connection:
                connection.execute(f"LISTEN {_CHANNEL}".encode())
                if listening.is_set():
                    self._tell_listeners(Event(type="events-missed", actor=""))
                listening.set()
                while not self._closed.is_set():
                    for notice in connection.notifies(timeout=0.5):
                        self._tell_listeners(msgspec.json.decode(notice.payload, type=Event))
            self._closed.wait(0.5)


def _notify(connection: Connection, events: Sequence[Event]) -> None:
    for event in events:
        connection.execute("SELECT pg_notify(?, ?)", [_CHANNEL, msgspec.json.encode(event).decode()])
