"""Lays out a document a stretch at a time: the engine needs 2 MB a page, and an edit changes few stretches.

A stretch starts with a paragraph that began a page of the one before. That page is thus laid out twice, and only if
both agree does the stretch count. Otherwise the one before is made longer.
"""

from typing import NamedTuple

from redraft.core.memo import remembered
from redraft.core.tree import Tree
from redraft.units.doc import markup, places, sections
from redraft.units.doc.layout import resuming
from redraft.units.doc.layout.carrier import Carrier
from redraft.units.doc.layout.engine import Engine
from redraft.units.doc.layout.page import Page

_CHARACTERS_A_PAGE = 4_000
_SHORTEST, _LONGEST = 20_000, 150_000
_LANDMARK = 256
"""A stretch ends at an id that this divides, so that after an edit the later ones soon start where they did."""


class _Start(NamedTuple):
    """The index of a block of the body, the page that it begins, and the number printed on that."""

    block: int
    page: int
    printed: int


class Pagination:
    """`total` is the count of pages to print, where the engine cannot know it."""

    def __init__(self, tree: Tree, total: int | None) -> None:
        self._total = total
        self._blocks = [id for id in places.blocks(tree, places.story(tree, "body")) if tree.kind(id) != "other"]
        self._pages: list[Page] = []
        self._start, self._end = _Start(0, 1, 1), 0

    def at_once(self, tree: Tree) -> bool:
        """Lays it all out in one stretch, if it is short enough."""
        if short := self._end_after(tree, 0, _LONGEST, landmarks=False) == len(self._blocks):
            self._accept(self._start, len(self._blocks), self._lay_out(tree, self._start, len(self._blocks)))
        return short

    def through(self, tree: Tree, number: int) -> list[Page]:
        """The first pages: at least so many, or all."""
        while len(self._pages) < number and self._end < len(self._blocks):
            characters = min(_LONGEST, _CHARACTERS_A_PAGE * max(number + 1 - len(self._pages), len(self._pages)))
            end = self._end_after(tree, self._end, characters)
            if start := self._next_start(tree):
                pages = self._lay_out(tree, start, end)
                if pages and pages[0].looks_like(self._pages[start.page - 1]):
                    self._accept(start, end, pages)
                    continue
            end = min(len(self._blocks), max(end, self._start.block + 3 * (self._end - self._start.block)))
            self._accept(self._start, end, self._lay_out(tree, self._start, end))
        return self._pages

    def _accept(self, start: _Start, end: int, pages: list[Page]) -> None:
        # The last page of a stretch may not be full, and what is kept with its first line may yet move.
        self._pages[start.page - 1 :] = pages if end == len(self._blocks) else pages[:-1] or pages[: start.page > 1]
        self._start, self._end = start, end

    def _lay_out(self, tree: Tree, start: _Start, end: int) -> list[Page]:
        opening = resuming.opening(tree, self._blocks, start.block, end, start.printed) if start.block else None
        carrier = Carrier(tree, self._blocks[start.block : end], opening, self._total)

        def pages() -> list[Page]:
            data, assets = carrier.packed()
            return [Page(sheet, assets) for sheet in Engine(data).sheets(first=1 if opening else 0)]

        return remembered(("stretch", carrier.key), pages, lambda made: sum(page.size for page in made))

    def _end_after(self, tree: Tree, first: int, characters: int, landmarks: bool = True) -> int:
        taken = 0
        for index in range(first, len(self._blocks) - 2):
            id = self._blocks[index]
            taken += sum(len(tree.peek(each).plain) + 30 for each in places.paragraphs_under(tree, id))
            if taken >= characters or (landmarks and taken >= _SHORTEST and not id % _LANDMARK):
                return index + 1
        return len(self._blocks)

    def _next_start(self, tree: Tree) -> _Start | None:
        """The last page so far that begins with a whole paragraph of the body."""
        if len(self._pages) <= self._start.page or not resuming.is_possible(tree):
            return None
        indexes = {id: index for index, id in enumerate(self._blocks[self._start.block : self._end], self._start.block)}
        facing = resuming.has_facing_pages(tree)
        for number in range(len(self._pages), self._start.page, -1):
            here, before = (self._blocks_on(tree, indexes, each) for each in (number, number - 1))
            if not here or not before or min(here) != max(before) + 1 or (facing and number % 2):
                continue
            previous, id = self._blocks[min(here) - 1 : min(here) + 1]
            if tree.kind(id) == "paragraph" and not sections.ends_section(tree.peek(previous)):
                return _Start(min(here), number, self._printed(tree, indexes, min(here), number))
        return None

    def _blocks_on(self, tree: Tree, indexes: dict[int, int], number: int) -> set[int]:
        ids = (each for id in self._pages[number - 1].boxes for each in (id, *tree.ancestors(id)))
        return {indexes[id] for id in ids if id in indexes}

    def _printed(self, tree: Tree, indexes: dict[int, int], block: int, number: int) -> int:
        """The number on a page: a section since the stretch began may have started the count again."""
        for index in range(block - 1, self._start.block - 1, -1):
            if sections.ends_section(tree.peek(self._blocks[index])):
                count = sections.settings(tree, sections.holder_for(tree, self._blocks[index + 1])).get("w:pgNumType")
                if markup.attribute(count, "start") is not None:
                    pages = range(self._start.page, number + 1)
                    first = next(each for each in pages if max(self._blocks_on(tree, indexes, each), default=0) > index)
                    return markup.integer(count, "start") + number - first
        return self._start.printed + number - self._start.page
