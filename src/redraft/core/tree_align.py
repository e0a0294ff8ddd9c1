"""Finds a tree's nodes again in a file that was edited elsewhere, so that they keep their ids."""

from collections import Counter
from collections.abc import Callable, Hashable

from msgspec.structs import replace
from rapidfuzz import fuzz, process

from redraft.core.dialect import Dialect
from redraft.core.ids import fresh_id
from redraft.core.order import placed
from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT, Tree
from redraft.core.tree_tables import column_text
from redraft.core.words import differing

_ALIKE = 55
_ALIKE_ANYWHERE = 85
_MOST_COMPARISONS = 4_000_000
_TRADED_CHARACTERS = 8


def align(dialect: Dialect, base: Snapshot, file: Snapshot) -> Snapshot:
    """`base` with its tree edited to match that of `file`. Other collections stay as they are."""
    aligner = _Aligner(dialect, base, file)
    aligner.family(ROOT, ROOT)
    return aligner.result.snapshot()


class _Aligner:
    def __init__(self, dialect: Dialect, base: Snapshot, file: Snapshot) -> None:
        self._dialect = dialect
        self._base, self._file, self.result = dialect.tree(base), dialect.tree(file), dialect.tree(base)
        self._base.load_all()
        self._file.load_all()

    def family(self, parent: int, file_parent: int) -> None:
        olds, news = self._base.children(parent), self._file.children(file_parent)
        if not olds and not news:
            return
        pairs = _Pairing(self._dialect, self._base, olds, self._file, news).pairs
        order = []
        for new in news:
            if (old := pairs.get(new)) is None:
                order.append(self._adopt(parent, new))
                continue
            order.append(old)
            if node := self._dialect.reconcile(self._base, old, self._file, new):
                was = self._base.peek(old)
                self.result.put(old, replace(node, parent=parent, kin=was.kin, moves=was.moves))
            self.family(old, new)
        for old in set(olds).difference(order):
            self.result.delete(old)
        if order != olds:
            self.result.set_children(parent, order)
            self._note_trades(olds, order)

    def _adopt(self, parent: int, new: int) -> int:
        id = fresh_id()
        self.result.put(id, replace(self._dialect.adopt(self._file, new), parent=parent))
        if children := [self._adopt(id, child) for child in self._file.children(new)]:
            self.result.set_children(id, children)
        return id

    def _note_trades(self, olds: list[int], order: list[int]) -> None:
        """Recognises splits and joins: a paragraph that came or went, whose text its neighbour lost or gained."""
        kept = set(olds).intersection(order)
        for ids, here, there in (order, self.result, self._base), (olds, self._base, self.result):
            for index, id in enumerate(ids):
                if id in kept or len(text := here.peek(id).plain.strip()) < _TRADED_CHARACTERS:
                    continue
                for step in (-1, 1):
                    around = range(index + step, len(ids) if step > 0 else -1, step)
                    near = next((ids[each] for each in around if ids[each] in kept), None)
                    if near and _holds(there.peek(near).plain, text) and not _holds(here.peek(near).plain, text):
                        owner, other = (id, near) if here is self.result else (near, id)
                        node = self.result.peek(owner)
                        self.result.put(owner, replace(node, kin=[*node.kin, other]))
                        break


class _Pairing:
    """Pairs siblings, surest evidence first. `pairs` maps the file's ids to the base's."""

    def __init__(self, dialect: Dialect, base: Tree, olds: list[int], file: Tree, news: list[int]) -> None:
        self.pairs: dict[int, int] = {}
        self._base, self._file, self._olds, self._news = base, file, olds, news
        self._old = {id: _likeness(base, id) for id in olds}
        self._new = {id: _likeness(file, id) for id in news}
        self._pair_unique(lambda tree, id: (identity := dialect.identity(tree, id)) and (tree.kind(id), identity))
        self._pair_unique(lambda tree, id: (key := (self._old if tree is base else self._new)[id])[1].strip() and key)
        for step in self._pair_equal, self._pair_alike:
            for gap in self._gaps():
                step(*gap)
        self._pair_alike(*self._unpaired(), _ALIKE_ANYWHERE)
        for gap in self._gaps():
            self._pair_by_position(*gap)

    def _unpaired(self) -> tuple[list[int], list[int]]:
        taken = set(self.pairs.values())
        return [id for id in self._olds if id not in taken], [id for id in self._news if id not in self.pairs]

    def _gaps(self) -> list[tuple[list[int], list[int]]]:
        """The unpaired nodes of both sides between each two pairs that stayed in order."""
        order = [self.pairs[id] for id in self._news if id in self.pairs]
        taken = set(order)
        anchors = taken - placed(self._olds, order)
        gaps: dict[int | None, tuple[list[int], list[int]]] = {}
        for side, ids in enumerate((self._olds, self._news)):
            anchor = None
            for id in ids:
                old = self.pairs.get(id) if side else id if id in taken else None
                if old is None:
                    gaps.setdefault(anchor, ([], []))[side].append(id)
                elif old in anchors:
                    anchor = old
        return [gap for gap in gaps.values() if all(gap)]

    def _pair_unique(self, key: Callable[[Tree, int], Hashable]) -> None:
        olds, news = self._unpaired()
        old, new = _unique({id: key(self._base, id) for id in olds}), _unique({id: key(self._file, id) for id in news})
        self.pairs |= {id: old[each] for each, id in new.items() if each in old}

    def _pair_equal(self, olds: list[int], news: list[int]) -> None:
        at = new_at = 0
        hunks = differing([self._old[id] for id in olds], [self._new[id] for id in news])
        for start, end, new_start, new_end in [*hunks, (len(olds), 0, len(news), 0)]:
            self.pairs |= dict(zip(news[new_at:new_start], olds[at:start], strict=True))
            at, new_at = end, new_end

    def _pair_alike(self, olds: list[int], news: list[int], least: int = _ALIKE) -> None:
        if len(olds) * len(news) > _MOST_COMPARISONS:
            return
        texts = {id: self._old[id][1] for id in olds if self._old[id][1]}
        scored = [
            (-score, new, old)
            for new in news
            for _, score, old in process.extract(self._new[new][1], texts, scorer=fuzz.ratio, score_cutoff=least)
            if self._old[old][0] == self._new[new][0]
        ]
        for _, new, old in sorted(scored):
            if new not in self.pairs and old in texts:
                del texts[old]
                self.pairs[new] = old

    def _pair_by_position(self, olds: list[int], news: list[int]) -> None:
        """As many of a kind in the same spot are the same ones, rewritten. So is a paragraph that was cut or grew."""
        for kind in {self._old[id][0] for id in olds}:
            old, new = (
                [id for id in ids if keys[id][0] == kind] for ids, keys in ((olds, self._old), (news, self._new))
            )
            if len(old) == len(new):
                self.pairs |= dict(zip(new, old, strict=True))
            elif new:
                short, long = sorted((self._old[old[0]][1].strip(), self._new[new[0]][1].strip()), key=len)
                if short and long.startswith(short):
                    self.pairs[new[0]] = old[0]


def _likeness(tree: Tree, id: int) -> tuple[str, str]:
    return (kind := tree.kind(id)), column_text(tree, id) if kind == "column" else tree.plain(id)


def _unique(keys: dict[int, Hashable]) -> dict[Hashable, int]:
    counts = Counter(keys.values())
    return {key: id for id, key in keys.items() if key and counts[key] == 1}


def _holds(whole: str, part: str) -> bool:
    return len(whole) >= len(part) and fuzz.partial_ratio(part, whole) >= _ALIKE_ANYWHERE
