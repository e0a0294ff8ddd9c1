"""Where a workspace is kept."""

from pathlib import Path

from redraft.store.contract import Store


def open_store(address: str | Path) -> Store:
    """The store at a SQLite file's path, made if it is new."""
    from redraft.store.sqlite import SqliteStore

    return SqliteStore(Path(address))
