"""Content-addressed, compressed pages, and the cache in front of wherever they are kept."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import msgspec
import zstandard

from redraft.core.errors import RedraftError
from redraft.core.limits import MEGABYTE

Page = Mapping[int | str, msgspec.Raw]
Fetch = Callable[[Sequence[str]], Mapping[str, bytes]]

_decode = msgspec.msgpack.Decoder(dict[Any, msgspec.Raw]).decode
_ENTRY_BYTES = 120
_SMALL_PAGE_BYTES = 65_536


def page_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:40]


class _Cache:
    """The most recently used pages of this process, up to a total size."""

    def __init__(self, capacity: int) -> None:
        self._free = capacity
        self._entries: OrderedDict[str, tuple[Page, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, name: str) -> Page | None:
        # Each step is atomic, and another thread can only make the page absent.
        try:
            self._entries.move_to_end(name)
            return self._entries[name][0]
        except KeyError:
            return None

    def add(self, name: str, content: bytes) -> Page:
        page = _decode(content)
        size = len(content) + _ENTRY_BYTES * (len(page) + 4)
        with self._lock:
            if name not in self._entries:
                self._entries[name] = page, size
                self._free -= size
            while self._free < 0:
                self._free += self._entries.popitem(last=False)[1][1]
        return page


class _Codec(threading.local):
    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_cache = _Cache(96 * MEGABYTE)
_codec = _Codec()


class Pages:
    """Reads stored pages through `fetch`, and holds new ones in `unsaved` until a commit takes them."""

    def __init__(self, fetch: Fetch = lambda names: {}) -> None:
        self._fetch = fetch
        self.unsaved: dict[str, bytes] = {}

    def read(self, name: str) -> Page:
        page = _cache.get(name)
        return self.read_many([name])[0] if page is None else page

    def read_many(self, names: Iterable[str]) -> list[Page]:
        cached = [(name, _cache.get(name)) for name in names]
        missing = [name for name, page in cached if page is None and name not in self.unsaved]
        fetched = self._fetch(missing) if missing else {}
        return [self._unpack(name, fetched) if page is None else page for name, page in cached]

    def write(self, page: Page) -> str:
        content = msgspec.msgpack.encode(page)
        name = page_hash(content)
        if name not in self.unsaved:
            self.unsaved[name] = _codec.compress(content)
            # The next edit, or an import's index of formulas, will read these. Pictures would only push them out.
            if len(content) < _SMALL_PAGE_BYTES:
                _cache.add(name, content)
        return name

    def _unpack(self, name: str, fetched: Mapping[str, bytes]) -> Page:
        if (packed := self.unsaved.get(name) or fetched.get(name)) is None:
            raise RedraftError("damaged", f"Stored page {name} is missing.", "Run `redraft doctor`.")
        try:
            return _cache.add(name, _codec.decompress(packed))
        except zstandard.ZstdError, msgspec.DecodeError:
            raise RedraftError("damaged", f"Stored page {name} is damaged.", "Run `redraft doctor`.") from None
