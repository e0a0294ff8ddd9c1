"""Where a workspace is kept."""

from pathlib import Path

from redraft.core.errors import RedraftError
from redraft.store.contract import Store
lazy from redraft.store.sqlite import SqliteStore


def open_store(address: str | Path) -> Store:
    """The store at a `postgresql://` URL or in a SQLite file. An empty one gets its tables."""
    if "://" not in str(address):
        return SqliteStore(Path(address))
    if not str(address).startswith(("postgresql://", "postgres://")):
        raise RedraftError("usage", "That is not a database that Redraft knows.", "Give a postgresql:// URL or a path.")
    try:
        from redraft.store.postgres import PostgresStore
    except ImportError:
        hint = "Install Redraft with its `postgres` extra: pip install '.[postgres]'."
        raise RedraftError("unsupported", "The PostgreSQL driver is not installed.", hint) from None
    return PostgresStore(str(address))
