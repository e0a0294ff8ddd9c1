"""Messages between the server and a worker. A snapshot crosses as its root hash and its unsaved pages."""

import io
import pickle
from typing import IO, Any

from redraft.core.pages import Fetch, Pages
from redraft.core.snapshot import Snapshot


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Snapshot):
            return _snapshot, (value.root, value.unsaved_pages())
        return NotImplemented


def _snapshot(root: str, unsaved: dict[str, bytes]) -> Snapshot:
    raise AssertionError("Only a name in the pickle: the receiver puts its own function in this one's place")


class _Unpickler(pickle.Unpickler):
    def __init__(self, message: bytes, fetch: Fetch) -> None:
        super().__init__(io.BytesIO(message))
        self._pages = Pages(fetch)

    def find_class(self, module: str, name: str) -> Any:
        return self._snapshot if (module, name) == (__name__, "_snapshot") else super().find_class(module, name)

    def _snapshot(self, root: str, unsaved: dict[str, bytes]) -> Snapshot:
        self._pages.unsaved.update(unsaved)
        return Snapshot(self._pages, root)


def encode(value: object) -> bytes:
    _Pickler(buffer := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
    return buffer.getvalue()


def decode(message: bytes, fetch: Fetch) -> Any:
    return _Unpickler(message, fetch).load()


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """Raises EOFError when the other side has gone."""
    size = int.from_bytes(pipe.read(8))
    if not size or len(message := pipe.read(size)) < size:
        raise EOFError
    return message
