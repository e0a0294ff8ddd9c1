"""Messages between the server and a worker. A snapshot crosses as its root hash and its unsaved pages."""

import io
import pickle
from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from typing import IO, Any

from redraft.core.pages import Fetch, Pages
from redraft.core.snapshot import Snapshot

_RECENT_ROOTS = 500
_RECENT_BYTES = 32_000


class RecentPages:
    """The pages that small edits wrote, by root. They go with the next job, so its worker need not ask the store."""

    def __init__(self) -> None:
        self.by_root: OrderedDict[str, dict[str, bytes]] = OrderedDict()

    def add(self, root: str, pages: dict[str, bytes]) -> None:
        if pages and sum(map(len, pages.values())) <= _RECENT_BYTES:
            self.by_root[root] = pages
            if len(self.by_root) > _RECENT_ROOTS:
                self.by_root.popitem(last=False)


class _Pickler(pickle.Pickler):
    recent: RecentPages | None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Snapshot):
            at_hand = self.recent.by_root.get(value.root, {}) if self.recent else {}
            return _snapshot, (value.root, value.unsaved_pages(), at_hand)
        return NotImplemented


def _snapshot(root: str, unsaved: dict[str, bytes], at_hand: dict[str, bytes]) -> Snapshot:
    raise AssertionError("Only a name in the pickle: the receiver puts its own function in this one's place")


class _Unpickler(pickle.Unpickler):
    def __init__(self, message: bytes, fetch: Fetch, recent: RecentPages | None) -> None:
        super().__init__(io.BytesIO(message))
        self._at_hand: dict[str, bytes] = {}
        self._pages = Pages(partial(_fetch_the_rest, self._at_hand, fetch))
        self._recent = recent

    def find_class(self, module: str, name: str) -> Any:
        return self._snapshot if (module, name) == (__name__, "_snapshot") else super().find_class(module, name)

    def _snapshot(self, root: str, unsaved: dict[str, bytes], at_hand: dict[str, bytes]) -> Snapshot:
        self._pages.unsaved.update(unsaved)
        self._at_hand.update(at_hand)
        if self._recent:
            self._recent.add(root, unsaved)
        return Snapshot(self._pages, root)


def _fetch_the_rest(at_hand: dict[str, bytes], fetch: Fetch, names: Sequence[str]) -> dict[str, bytes]:
    return {**at_hand, **fetch([name for name in names if name not in at_hand])}


def encode(value: object, recent: RecentPages | None = None) -> bytes:
    pickler = _Pickler(buffer := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.recent = recent
    pickler.dump(value)
    return buffer.getvalue()


def decode(message: bytes, fetch: Fetch, recent: RecentPages | None = None) -> Any:
    return _Unpickler(message, fetch, recent).load()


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
