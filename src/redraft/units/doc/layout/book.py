"""A document's pages, laid out as far as they are asked for, and which paragraphs are on each."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from functools import cached_property

from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT
from redraft.render.scene import Rect
from redraft.units.doc import atoms, places
from redraft.units.doc.dialect import DIALECT
from redraft.units.doc.layout.page import Page, union
from redraft.units.doc.layout.pagination import Pagination

_KEPT_BOOKS = 4
_LAST = 1 << 31
_books: OrderedDict[tuple[str, int], Book] = OrderedDict()

Spot = tuple[int, Rect | None]


class Book:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.tree = snapshot, DIALECT.tree(snapshot)

    def page(self, number: int) -> Page | None:
        """Counted from 1."""
        pages = self._pagination.through(self.tree, number)
        return pages[number - 1] if number <= len(pages) else None

    def pages(self) -> Iterator[tuple[int, Page]]:
        return enumerate(self._pagination.through(self.tree, _LAST), 1)

    @cached_property
    def _pagination(self) -> Pagination:
        """A footer that says how many pages there are needs them all counted first."""
        tree = self.tree
        margins = (tree.peek(id) for story in tree.children(ROOT, "header", "footer") for id in tree.walk(story))
        if not any("NUMPAGES" in atoms.markup_of(node) for node in margins):
            return Pagination(tree, None)
        if (short := Pagination(tree, None)).at_once(tree):
            return short
        return Pagination(tree, len(Pagination(tree, 0).through(tree, _LAST)))


def book_of(snapshot: Snapshot) -> Book:
    key = snapshot.root, threading.get_ident()
    book = _books.pop(key, None) or Book(snapshot)
    if book.snapshot.pages is not snapshot.pages:
        # The pages that it was first read through may be closed by now.
        book.snapshot, book.tree = snapshot, DIALECT.tree(snapshot)
    _books[key] = book
    if len(_books) > _KEPT_BOOKS:
        _books.popitem(last=False)
    return book


def spots_of(snapshot: Snapshot, ids: Iterable[int]) -> dict[int, Spot]:
    """The first page of each paragraph or table, and its box there. What does not show is on page 1, with no box."""
    book = book_of(snapshot)
    waiting = {id: set(places.paragraphs_under(book.tree, id)) for id in ids}
    spots: dict[int, Spot] = dict.fromkeys(waiting, (1, None))
    number = 1
    while waiting and (page := book.page(number)):
        for id in [id for id, paragraphs in waiting.items() if not paragraphs.isdisjoint(page.boxes)]:
            spots[id] = number, union(page.boxes[each] for each in waiting.pop(id).intersection(page.boxes))
        number += 1
    return spots


def pages_of(snapshot: Snapshot, ids: Iterable[int]) -> dict[int, int]:
    return {id: page for id, (page, _) in spots_of(snapshot, ids).items()}
