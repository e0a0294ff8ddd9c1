"""The tables, as the steps that lead from an empty database to today's format. A released step never changes."""

MIGRATIONS = [
    [
        "CREATE TABLE pages (hash TEXT PRIMARY KEY, data {bytes} NOT NULL)",
        """CREATE TABLE documents (
            kind TEXT NOT NULL, id TEXT NOT NULL, label TEXT NOT NULL, version BIGINT NOT NULL, body TEXT NOT NULL,
            PRIMARY KEY (kind, id))""",
        "CREATE INDEX documents_by_label ON documents (kind, label)",
        """CREATE TABLE revisions (
            line TEXT NOT NULL, number BIGINT NOT NULL, key TEXT, root TEXT NOT NULL, body TEXT NOT NULL,
            PRIMARY KEY (line, number), UNIQUE (line, key))""",
        "CREATE TABLE events (sequence {serial} PRIMARY KEY, body TEXT NOT NULL)",
    ],
]

FORMAT_VERSION = len(MIGRATIONS)

PRIMARY_KEYS = {"pages": ["hash"], "documents": ["kind", "id"], "revisions": ["line", "number"], "events": ["sequence"]}
"""These are also the first columns of each table."""
