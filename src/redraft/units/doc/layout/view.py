"""Pages as pictures, for screenshots and for the Web."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import msgspec
from msgspec.structs import asdict, replace

from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.core.memo import remembered
from redraft.core.snapshot import Snapshot
from redraft.core.tree import Tree
from redraft.core.tree_delta import reading_order
from redraft.ooxml.package import PARTS
from redraft.render.picture import Box, Picture
from redraft.render.scene import Rect
from redraft.units.doc import inspect, markup, places, sections
from redraft.units.doc.layout.book import Book, book_of
from redraft.units.doc.layout.letters import letters_on
from redraft.units.doc.layout.page import Page
from redraft.units.doc.layout.painter import paint
from redraft.units.doc.styles import styles_of
from redraft.units.protocol import Scope

_LEAST_WIDTH = 24
_Positive = Annotated[int, msgspec.Meta(ge=1, le=1 << 53)]


class _Extent(msgspec.Struct):
    pages: _Positive
    reach: tuple[_Positive, ...] = ()


def draw(snapshot: Snapshot, scope: Scope) -> list[Picture]:
    if scope.range is not None:
        raise RedraftError("usage", "A document has no ranges.", "Choose pages with --pages.")
    book = book_of(snapshot)
    numbers = [number for number, _ in book.pages()] if scope.pages is None else scope.pages
    if numbers:
        # The furthest page settles how much is laid out.
        _page(book, max(numbers))
    return [_picture(book, number) for number in numbers]


def outline(snapshot: Snapshot, query: Mapping[str, Any]) -> dict[str, Any]:
    """With `pages`, only so many, or as many as reach past the nodes in `reach`: the rest is not even laid out."""
    book = book_of(snapshot)
    pages = []
    for number, page in _first_pages(book, query) if "pages" in query else book.pages():
        ids = dict.fromkeys(each for id in page.boxes for each in (id, *book.tree.ancestors(id)))
        size = {"width": page.sheet.width, "height": page.sheet.height}
        # Boxes say where their paragraphs are, so a page whose numbering moved is fetched again too.
        key = digest(_key(book, page), [places.location(book.tree, id) for id in page.boxes])
        pages.append({"page": number, **size, "title": _title(number), "key": key, "ids": list(ids)})
    return {"pages": pages, "more": book.page(len(pages) + 1) is not None}


def _first_pages(book: Book, query: Mapping[str, Any]) -> Iterator[tuple[int, Page]]:
    try:
        extent = msgspec.convert(query, _Extent)
    except msgspec.ValidationError as error:
        raise RedraftError("invalid-argument", f"{error}.", 'Give {"pages": count, "reach": [ids]}.') from None
    ids = [id for id in extent.reach if id in book.tree]
    book.page(extent.pages + 1)
    waiting = [paragraphs for id in ids if (paragraphs := set(places.paragraphs_under(book.tree, id)))]
    number, last = 1, extent.pages
    while (waiting or number <= last) and (page := book.page(number)):
        yield number, page
        last = max(last, number + 1) if waiting else last
        waiting = [paragraphs for paragraphs in waiting if paragraphs.isdisjoint(page.boxes)]
        number += 1


def page(snapshot: Snapshot, number: object) -> dict[str, Any]:
    book = book_of(snapshot)
    picture = _picture(book, number)
    letters = letters_on(_page(book, number))
    boxes = [asdict(box) | _for_editing(book.tree, box.id) | {"letters": letters.get(box.id)} for box in picture.boxes]
    return {name: getattr(picture, name) for name in ("svg", "width", "height", "undrawn")} | {"boxes": boxes}


def _page(book: Book, number: object) -> Page:
    found = book.page(number) if isinstance(number, int) and 0 < number < 1 << 31 else None
    if found is None:
        raise RedraftError("not-found", f"There is no page {number}.", f"Use 1 to {len(list(book.pages()))}.")
    return found


def _title(number: object) -> str:
    return f"Page {number}"


def _key(book: Book, page: Page) -> str:
    return digest(page.sheet.packed, page.assets, book.snapshot.fingerprint(PARTS))


def _picture(book: Book, number: Any) -> Picture:
    page, tree = _page(book, number), book.tree
    picture = remembered(("page", _key(book, page)), lambda: paint(book.snapshot, page), lambda made: len(made.svg))
    ids = sorted(page.boxes, key=lambda id: reading_order(tree, id))
    text = _text_area(tree, ids, page)
    boxes = [
        Box(id, places.location(tree, id), *(round(each, 2) for each in _widened(tree, id, page.boxes[id], text)))
        for id in ids
    ]
    return replace(picture, page=number, title=_title(number), boxes=boxes)


def _text_area(tree: Tree, ids: list[int], page: Page) -> tuple[float, float] | None:
    """The left and right of the text, on a page with one column."""
    setup = sections.page_of(sections.settings(tree, sections.holder_for(tree, ids[0]))) if ids else None
    if setup is None or setup.column < (setup.width - setup.left - setup.right) * 0.8:
        return None
    return setup.left, page.sheet.width - setup.right


def _widened(tree: Tree, id: int, ink: Rect, text: tuple[float, float] | None) -> Rect:
    """A paragraph of the running text takes the whole line, however short it is."""
    if text and tree.kind(places.container(tree, id)) in ("body", "header", "footer", "footnote", "endnote"):
        left, right = min(ink.left, text[0]), max(ink.right, text[1])
        return Rect(left, ink.top, right - left, ink.height)
    return ink._replace(width=max(ink.width, _LEAST_WIDTH))


def _for_editing(tree: Tree, id: int) -> dict[str, Any]:
    node, styles = tree.node(id), styles_of(tree)
    fonts = [
        (s.text, inspect.font_from_styles(tree, id, s.format, styles) | s.format) for s in node.text or [] if s.text
    ]
    first = fonts[0][1] if fonts else styles.font(node.props, {})
    return {
        "text": node.plain,
        "path": [{"method": "at", "args": [places.location(tree, id, exact=True)]}],
        "within": tree.ancestors(id),
        "runs": [
            {"text": text, "bold": markup.is_on(font.get("w:b")), "italic": markup.is_on(font.get("w:i"))}
            for text, font in fonts
        ],
        "size": markup.points(first.get("w:sz"), "val", 10, per_point=2),
        "previous": places.neighbour(tree, id, -1),
    }
