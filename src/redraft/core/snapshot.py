"""A Unit's content: an immutable map from (collection, id) to record, kept as a tree of pages.

A record is any MessagePack value but None. It is decoded on every read, so callers own what they get.
The tree is root -> collection -> directory -> leaf. Integer ids share a leaf with their 63 neighbours;
a text id has a leaf of its own, which suits large values. Equal hashes mean equal subtrees.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import msgspec

from redraft.core.pages import Page, Pages

Id = int | str
Record = Any
_Path = tuple[Id, ...]

_LEAF_DEPTH = 3
_FETCH_BATCH = 128
_RECENT_LEAVES = 32
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder().decode


def same(left: Record, right: Record) -> bool:
    """Equality that, unlike Python's, tells True from 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(same, left, right, strict=True))
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


def _leaf_path(collection: str, id: Id) -> _Path:
    if isinstance(id, str):
        return collection, zlib.crc32(id.encode()) & 15, id
    return collection, (id >> 12) & 255, id >> 6


def _order(id: Id) -> tuple[bool, Id]:
    return isinstance(id, str), id


def _children(page: Page) -> dict[Id, str]:
    return {key: _decode(child) for key, child in page.items()}


class Snapshot:
    """One state of a Unit. `root` names it: equal roots are equal content."""

    def __init__(self, pages: Pages, root: str | None = None) -> None:
        self.pages = pages
        self.root = root or pages.write({})
        self._recent: dict[_Path, Page] = {}
        self._top: dict[Id, str] | None = None

    def get(self, collection: str, id: Id, default: Record = None) -> Record:
        raw = self._leaf(_leaf_path(collection, id)).get(id)
        return default if raw is None else _decode(raw)

    def items(self, collection: str, decode: Callable[[Any], Record] = _decode) -> Iterator[tuple[Any, Record]]:
        """Every (id, record), by ascending id."""
        for _, leaf in self._leaves(collection):
            yield from zip(leaf, map(decode, leaf.values()), strict=True)

    def between(self, collection: str, first: int, last: int) -> Iterator[tuple[int, Record]]:
        """The records with ids from `first` to `last`, ascending. Much faster than `get` for each."""
        if last - first < 1 << 12:
            numbers = range(first >> 6, (last >> 6) + 1)
            leaves = (self._leaf(_leaf_path(collection, number << 6)) for number in numbers)
        else:
            leaves = (leaf for _, leaf in self._leaves(collection, range(first >> 6, (last >> 6) + 1)))
        for leaf in leaves:
            for id, raw in leaf.items():
                if isinstance(id, int) and first <= id <= last:
                    yield id, _decode(raw)

    def names(self, collection: str) -> list[str]:
        """The text ids of a collection, without loading their records."""
        return sorted(key for key in self._leaf_hashes(collection) if isinstance(key, str))

    def collections(self, prefix: str = "") -> list[str]:
        return [name for name in map(str, self._collection_hashes()) if name.startswith(prefix)]

    def fingerprint(self, collection: str, id: Id | None = None) -> str | None:
        """A cache key that changes whenever the collection, or the leaf that holds `id`, does."""
        return self._hash_at((collection,) if id is None else _leaf_path(collection, id))

    def changed_collections(self, after: Snapshot) -> list[str]:
        return sorted({str(name) for name, _ in self._collection_hashes().items() ^ after._collection_hashes().items()})

    def changes(self, after: Snapshot, collection: str) -> Iterator[tuple[Any, Record, Record]]:
        """(id, record here, record in `after`) for each that differs, by ascending id. An absent record is None."""
        pairs = self._differing_leaves(after, self.fingerprint(collection), after.fingerprint(collection), 1)
        for _, old_hash, new_hash in sorted(pairs, key=lambda pair: _order(pair[0])):
            old_leaf, new_leaf = self._page(old_hash), after._page(new_hash)
            for id in sorted(old_leaf.keys() | new_leaf.keys()):
                old_raw, new_raw = old_leaf.get(id), new_leaf.get(id)
                if old_raw != new_raw:
                    old, new = (None if raw is None else _decode(raw) for raw in (old_raw, new_raw))
                    if not same(old, new):
                        yield id, old, new

    def edit(self) -> Editor:
        return Editor(self)

    def unsaved_pages(self) -> dict[str, bytes]:
        """The pages of this snapshot that a commit has to store."""
        found: dict[str, bytes] = {}
        unsaved, level = self.pages.unsaved, {self.root}
        for depth in range(_LEAF_DEPTH + 1):
            level &= unsaved.keys()
            found |= {name: unsaved[name] for name in level}
            level = self._hashes_below(level) if depth < _LEAF_DEPTH else set()
        return found

    def mark_pages(self, marked: set[str]) -> None:
        """Adds the hash of each of its pages to `marked`, skipping subtrees that are there already."""
        level = {self.root}
        for depth in range(_LEAF_DEPTH + 1):
            level = level - marked
            marked |= level
            level = self._hashes_below(level) if depth < _LEAF_DEPTH else set()

    def _hashes_below(self, names: Iterable[str]) -> set[str]:
        return {child for page in self.pages.read_many(names) for child in _children(page).values()}

    def _page(self, name: str | None) -> Page:
        return self.pages.read(name) if name else {}

    def _collection_hashes(self) -> dict[Id, str]:
        if self._top is None:
            self._top = _children(self.pages.read(self.root))
        return self._top

    def _hash_at(self, path: _Path) -> str | None:
        name = self._collection_hashes().get(path[0]) if path else self.root
        for step in path[1:]:
            if name is None or (child := self.pages.read(name).get(step)) is None:
                return None
            name = _decode(child)
        return name

    def _leaf(self, path: _Path) -> Page:
        if (leaf := self._recent.get(path)) is None:
            if len(self._recent) >= _RECENT_LEAVES:
                self._recent = {}
            leaf = self._recent[path] = self._page(self._hash_at(path))
        return leaf

    def _leaf_hashes(self, collection: str) -> dict[Id, str]:
        if (top := self._collection_hashes().get(collection)) is None:
            return {}
        directories = self.pages.read_many(_children(self.pages.read(top)).values())
        return {key: name for directory in directories for key, name in _children(directory).items()}

    def _leaves(self, collection: str, within: range | None = None) -> Iterator[tuple[Id, Page]]:
        if not (hashes := self._leaf_hashes(collection)):
            return
        keys = iter(sorted((key for key in hashes if within is None or _is_in(key, within)), key=_order))
        while batch := list(islice(keys, _FETCH_BATCH)):
            yield from zip(batch, self.pages.read_many(hashes[key] for key in batch), strict=True)

    def _differing_leaves(
        self, after: Snapshot, old: str | None, new: str | None, depth: int
    ) -> Iterator[tuple[Id, str | None, str | None]]:
        if old == new:
            return
        old_children, new_children = _children(self._page(old)), _children(after._page(new))
        for key in old_children.keys() | new_children.keys():
            pair = old_children.get(key), new_children.get(key)
            if depth + 1 < _LEAF_DEPTH:
                yield from self._differing_leaves(after, *pair, depth + 1)
            elif pair[0] != pair[1]:
                yield key, *pair


def _is_in(key: Id, numbers: range) -> bool:
    return isinstance(key, int) and key in numbers


class Editor:
    """Writes on top of a snapshot. Point reads see them at once; for the rest, call `snapshot()`."""

    def __init__(self, base: Snapshot) -> None:
        self._base = base
        self._written: dict[_Path, dict[Id, msgspec.Raw]] = {}

    def get(self, collection: str, id: Id, default: Record = None) -> Record:
        leaf: Page | None = self._written.get(path := _leaf_path(collection, id))
        if leaf is None:
            leaf = self._base._leaf(path)
        return _decode(leaf[id]) if id in leaf else default

    def put(self, collection: str, id: Id, record: Record) -> None:
        """Stores a record, or deletes it if `record` is None."""
        self.put_all(collection, [(id, record)])

    def put_all(self, collection: str, records: Iterable[tuple[Id, Record]]) -> None:
        last_key: Id | None = None
        leaf: dict[Id, msgspec.Raw] = {}
        for id, record in records:
            if (key := id if isinstance(id, str) else id >> 6) != last_key:
                last_key, leaf = key, self._own_leaf(_leaf_path(collection, id))
            if record is None:
                leaf.pop(id, None)
            else:
                leaf[id] = msgspec.Raw(_encode(record))

    def adopt(self, collection: str, source: Snapshot, source_collection: str | None = None) -> None:
        """Makes a collection equal to one of `source`, at no cost. Adopting one that is absent deletes it."""
        base = self.snapshot()
        if source.pages is not base.pages:
            base.pages.unsaved.update(source.unsaved_pages())
        adopted = source.fingerprint(source_collection or collection)
        self._base = Snapshot(base.pages, self._rewrite(base.root, {collection: adopted}))

    def drop(self, collection: str) -> None:
        self.adopt(collection, Snapshot(self._base.pages))

    def snapshot(self) -> Snapshot:
        """The content now. Costs only what was written since the last call."""
        if self._written:
            level = {path: self._write(leaf) for path, leaf in self._written.items()}
            while () not in level:
                parents: dict[_Path, dict[Id, str | None]] = {}
                for path, name in level.items():
                    parents.setdefault(path[:-1], {})[path[-1]] = name
                level = {path: self._rewrite(self._base._hash_at(path), new) for path, new in parents.items()}
            self._base, self._written = Snapshot(self._base.pages, level[()]), {}
        return self._base

    def _own_leaf(self, path: _Path) -> dict[Id, msgspec.Raw]:
        if (leaf := self._written.get(path)) is None:
            leaf = self._written[path] = {} if isinstance(path[-1], str) else dict(self._base._leaf(path))
        return leaf

    def _rewrite(self, name: str | None, children: Mapping[Id, str | None]) -> str | None:
        page = dict(self._base._page(name))
        for key, child in children.items():
            if child is None:
                page.pop(key, None)
            else:
                page[key] = msgspec.Raw(_encode(child))
        return self._write(page)

    def _write(self, page: dict[Id, msgspec.Raw]) -> str | None:
        try:
            keys = sorted(page)
        except TypeError:
            keys = sorted(page, key=_order)
        return self._base.pages.write({key: page[key] for key in keys}) if page else None
