"""A document's pages, laid out as far as they are asked for, and which paragraphs are on each."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator

from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT
from redraft.render.scene import Rect
from redraft.units.doc import atoms, places
from redraft.units.doc.dialect import DIALECT
from redraft.units.doc.layout import carrier
from redraft.units.doc.layout.engine import Engine
from redraft.units.doc.layout.page import Page, union

_KEPT_BOOKS = 4
_CHARACTERS_A_PAGE = 5_000
_books: OrderedDict[tuple[str, int], "Book"] = OrderedDict()

Spot = tuple[int, Rect | None]


class Book:
    """The start of a long document is laid out alone, so that its first pages cost the same however long it is."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.tree = snapshot, DIALECT.tree(snapshot)
        self._pages: dict[int, Page | None] = {}
        self._laid: tuple[carrier.Carrier, Engine] | None = None
        self._characters = 0

    def page(self, number: int) -> Page | None:
        """Counted from 1."""
        if number not in self._pages:
            if self._laid is None:
                self._lay_out(None if self._counts_pages() else (number + 1) * _CHARACTERS_A_PAGE)
            # Only a page that another follows is sure to be as it would be in the whole.
            while self._laid and not self._laid[0].whole and self._laid[1].page(number) is None:
                self._lay_out(None)
            assert self._laid
            sheet = self._laid[1].page(number - 1)
            self._pages[number] = sheet and Page(sheet, self._laid[0].assets)
        return self._pages[number]

    def prepare(self, pages: int, ids: Iterable[int]) -> None:
        """Lays out at one go what is likely to hold so many pages, and those nodes with a page or two after them."""
        characters = max(pages * _CHARACTERS_A_PAGE, self._characters_through(ids) + 2 * _CHARACTERS_A_PAGE)
        if self._laid is None or (not self._laid[0].whole and characters > self._characters):
            self._lay_out(None if self._counts_pages() else max(characters, 2 * self._characters))

    def pages(self) -> Iterator[tuple[int, Page]]:
        if self._laid is None or not self._laid[0].whole:
            self._lay_out(None)
        number = 1
        while page := self.page(number):
            yield number, page
            number += 1

    def _lay_out(self, characters: int | None) -> None:
        if characters is None:
            self.tree.load_all()
        copy = carrier.build(self.snapshot, self.tree, characters)
        self._laid, self._characters = (copy, Engine(copy.data)), characters or 0

    def _characters_through(self, ids: Iterable[int]) -> int:
        tree, body = self.tree, places.story(self.tree, "body")
        inside = (each for id in ids for each in (id, *tree.ancestors(id)) if tree.parent(each) == body)
        blocks = tree.children(body)[: max(map(tree.index, inside), default=-1) + 1]
        return sum(len(tree.peek(each).plain) + 30 for id in blocks for each in places.paragraphs_under(tree, id))

    def _counts_pages(self) -> bool:
        stories = self.tree.children(ROOT, "header", "footer")
        return any("PAGES" in atoms.markup_of(self.tree.peek(id)) for story in stories for id in self.tree.walk(story))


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
