"""The store's SQL, the same for every database."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain
from typing import Any, ClassVar, Protocol

import msgspec

from redraft.core.errors import RedraftError
from redraft.store.contract import Batch, Collision, Document, Event, Listener, Revision, Rows
from redraft.store.schema import FORMAT_VERSION, MIGRATIONS, PRIMARY_KEYS

_ROWS_PER_QUERY = 150
_decode_revision = msgspec.json.Decoder(Revision).decode


class Cursor(Protocol):
    @property
    def rowcount(self) -> int: ...

    def fetchall(self) -> list[Any]: ...


class Connection(Protocol):
    """Takes SQL with `?` for its parameters."""

    def execute(self, sql: str, parameters: Sequence[Any] = ..., /) -> Cursor: ...


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class SqlStore(ABC):
    column_types: ClassVar[Mapping[str, str]]
    share_lock: ClassVar[str] = ""
    """Ends a SELECT whose row must not change until the transaction does."""

    def __init__(self) -> None:
        self._listeners: list[Listener] = []

    @abstractmethod
    def _reading(self) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def _writing(self) -> AbstractContextManager[Connection]:
        """A transaction, rolled back on any exception."""

    @abstractmethod
    def _frozen(self) -> AbstractContextManager[Connection]:
        """A read transaction that sees one moment."""

    def _alone(self) -> AbstractContextManager[Connection]:
        """A transaction during which nobody else commits pages."""
        return self._writing()

    @abstractmethod
    def _format_version(self, connection: Connection) -> int:
        """0 for an empty database."""

    @abstractmethod
    def _set_format_version(self, connection: Connection, version: int) -> None: ...

    def pages(self, hashes: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for some in _batches(hashes):
            found.update(self._rows(f"SELECT hash, data FROM pages WHERE hash IN ({_marks(some)})", *some))
        return found

    def get[D: Document](self, kind: type[D], id: str) -> D | None:
        return next(iter(self._documents(kind, "AND id = ?", id)), None)

    def find[D: Document](self, kind: type[D], label: str | None = None) -> list[D]:
        return self._documents(kind, "") if label is None else self._documents(kind, "AND label = ?", label)

    def head(self, line: str) -> Revision | None:
        return next(iter(self._revisions(line, "ORDER BY number DESC LIMIT 1")), None)

    def revisions(self, line: str, first: int, last: int) -> list[Revision]:
        return self._revisions(line, "AND number BETWEEN ? AND ? ORDER BY number", first, last)

    def revision_with_key(self, line: str, key: str) -> Revision | None:
        return next(iter(self._revisions(line, "AND key = ?", key)), None)

    def events(self, before: int | None, limit: int) -> list[tuple[int, Event]]:
        query = "SELECT sequence, body FROM events WHERE sequence < ? ORDER BY sequence DESC LIMIT ?"
        rows = self._rows(query, before or 1 << 62, limit)
        return [(sequence, msgspec.json.decode(body, type=Event)) for sequence, body in rows]

    def commit(self, batch: Batch) -> None:
        with self._committing(batch.events) as connection:
            # Documents come first: their row locks make the checks of heads below reliable.
            for document in batch.unchanged:
                query = f"SELECT 1 FROM documents WHERE kind = ? AND id = ? AND version = ? {self.share_lock}"
                _expect(connection.execute(query, _identity(document)).fetchall())
            for document in batch.saved:
                _expect(_save(connection, document).rowcount)
            for document in batch.deleted:
                query = "DELETE FROM documents WHERE kind = ? AND id = ? AND version = ?"
                _expect(connection.execute(query, _identity(document)).rowcount)
            for line, number in batch.heads.items():
                [(head,)] = connection.execute("SELECT max(number) FROM revisions WHERE line = ?", [line]).fetchall()
                _expect(head == number)
            for revision in batch.revisions:
                row = revision.line, revision.number, revision.key, revision.root, _json(revision)
                query = "INSERT INTO revisions VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
                _expect(connection.execute(query, row).rowcount)
            _insert(connection, "pages", sorted(batch.pages.items()))
            _insert(connection, "events (body)", [[_json(event)] for event in batch.events])
        for document in batch.saved:
            document.version += 1

    def publish(self, event: Event) -> None:
        self._tell_listeners(event)

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def lines(self) -> dict[str, tuple[int, int, int]]:
        rows = self._rows("SELECT line, min(number), max(number), count(*) FROM revisions GROUP BY line")
        return {line: (first, last, count) for line, first, last, count in rows}

    def roots(self) -> set[str]:
        return {root for (root,) in self._rows("SELECT root FROM revisions")}

    def forget(self, lines: Sequence[str]) -> None:
        with self._writing() as connection:
            for some in _batches(lines):
                connection.execute(f"DELETE FROM revisions WHERE line IN ({_marks(some)})", some)

    def sweep(self, in_use: Callable[[], set[str]]) -> tuple[int, int]:
        with self._alone() as connection:
            kept, stored = in_use(), connection.execute("SELECT hash, length(data) FROM pages").fetchall()
            unused = {name: size for name, size in stored if name not in kept}
            for some in _batches(list(unused)):
                connection.execute(f"DELETE FROM pages WHERE hash IN ({_marks(some)})", some)
        return len(unused), sum(unused.values())

    def faults(self) -> list[str]:
        return []

    def dump(self) -> Iterator[Rows]:
        with self._frozen() as connection:
            for table, key in PRIMARY_KEYS.items():
                columns, after, last = ", ".join(key), "", ()
                query = f"SELECT * FROM {table} {{}} ORDER BY {columns} LIMIT {_ROWS_PER_QUERY}"
                while rows := connection.execute(query.format(after), last).fetchall():
                    yield table, rows
                    after, last = f"WHERE ({columns}) > ({_marks(key)})", rows[-1][: len(key)]

    def load(self, dumped: Iterable[Rows]) -> None:
        with self._alone() as connection:
            if connection.execute("SELECT 1 FROM documents LIMIT 1").fetchall():
                raise RedraftError("already-exists", "That workspace is not empty.", "Restore into a new one.")
            for table, rows in dumped:
                if table == "events":
                    _insert(connection, "events (body)", [row[1:] for row in rows])
                else:
                    _insert(connection, table, rows)

    @contextmanager
    def _committing(self, events: Sequence[Event]) -> Iterator[Connection]:
        """A transaction whose events are published if it commits."""
        with self._writing() as connection:
            yield connection
        for event in events:
            self.publish(event)

    def _tell_listeners(self, event: Event) -> None:
        for listener in list(self._listeners):
            try:
                listener(event)
            except Exception:
                # The commit stands, so its caller must not be told that it failed.
                logging.getLogger("redraft").exception("An event listener failed")

    def _migrate(self) -> None:
        with self._reading() as connection:
            version = self._format_version(connection)
        if version > FORMAT_VERSION:
            message = f"This workspace has format {version}; this Redraft reads formats up to {FORMAT_VERSION}."
            raise RedraftError("unsupported", message, "Upgrade Redraft. The workspace has not been changed.")
        if version < FORMAT_VERSION:
            with self._writing() as connection:
                for step in MIGRATIONS[self._format_version(connection) :]:
                    for statement in step:
                        connection.execute(statement.format_map(self.column_types))
                self._set_format_version(connection, FORMAT_VERSION)

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with self._reading() as connection:
            return connection.execute(query, parameters).fetchall()

    def _documents[D: Document](self, kind: type[D], condition: str, *parameters: object) -> list[D]:
        rows = self._rows(f"SELECT body FROM documents WHERE kind = ? {condition}", kind.kind, *parameters)
        return [msgspec.json.decode(body, type=kind) for (body,) in rows]

    def _revisions(self, line: str, condition: str, *parameters: object) -> list[Revision]:
        rows = self._rows(f"SELECT body FROM revisions WHERE line = ? {condition}", line, *parameters)
        return [_decode_revision(body) for (body,) in rows]


def _batches(values: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (values[start : start + _ROWS_PER_QUERY] for start in range(0, len(values), _ROWS_PER_QUERY))


def _insert(connection: Connection, table: str, rows: Sequence[Sequence[Any]]) -> None:
    """Many rows to a statement, since each statement is a round trip. Rows that are there already are passed over."""
    for some in _batches(rows):
        values = ",".join([f"({_marks(some[0])})"] * len(some))
        connection.execute(f"INSERT INTO {table} VALUES {values} ON CONFLICT DO NOTHING", list(chain(*some)))


def _marks(values: Sequence[object]) -> str:
    return ",".join("?" * len(values))


def _identity(document: Document) -> tuple[str, str, int]:
    return document.kind, document.id, document.version


def _save(connection: Connection, document: Document) -> Cursor:
    version = document.version + 1
    values = document.label, version, _json(msgspec.structs.replace(document, version=version))
    if not document.version:
        query = "INSERT INTO documents VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
        return connection.execute(query, (document.kind, document.id, *values))
    query = "UPDATE documents SET label = ?, version = ?, body = ? WHERE kind = ? AND id = ? AND version = ?"
    return connection.execute(query, (*values, *_identity(document)))


def _expect(held: object) -> None:
    if not held:
        raise Collision
