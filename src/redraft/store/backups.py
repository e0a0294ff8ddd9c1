"""A backup is a SQLite store, whichever kind it was made from. Restoring one is also how a workspace moves."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from redraft.core.errors import RedraftError
from redraft.store.contract import Store
from redraft.store.sqlite import SqliteStore


def back_up(store: Store, path: str) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    try:
        with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
            with closing(SqliteStore(unfinished := Path(folder, "backup"))) as copy:
                copy.load(store.dump())
            unfinished.chmod(0o600)
            unfinished.replace(path)
    except OSError as error:
        raise RedraftError(
            "unavailable", f"{path} cannot be written: {error.strerror}.", "Choose another place."
        ) from None


def restore(path: str, store: Store) -> None:
    # Opening a backup of an older format migrates it, so a copy is opened.
    with tempfile.TemporaryDirectory() as folder:
        try:
            copy = shutil.copyfile(path, Path(folder, "backup"))
        except OSError as error:
            raise RedraftError("not-found", f"{path} cannot be read: {error.strerror}.", "Check the path.") from None
        with closing(SqliteStore(copy)) as backup:
            if not backup.events(None, 1):
                raise RedraftError("invalid-file", f"{path} holds no workspace.", "Give a file from `redraft backup`.")
            store.load(backup.dump())
