"""A section, and its headers and footers."""

from typing import TYPE_CHECKING, Any

from redraft.core.tree import ROOT, Node, named_id
from redraft.units.arguments import choice, invalid
from redraft.units.doc import formats, inserting, sections
from redraft.units.doc.facade.base import Part
from redraft.units.doc.facade.container import Story
from redraft.units.doc.markup import tag, twips, with_attributes

if TYPE_CHECKING:
    from redraft.units.doc.session import DocumentSession

_PAPERS = {
    "A3": (841.9, 1190.55),
    "A4": (595.3, 841.9),
    "A5": (419.55, 595.3),
    "Letter": (612, 792),
    "Legal": (612, 1008),
}
_SIDES = ("top", "right", "bottom", "left")
_LEAST_TEXT = 18


class Section(Part):
    """A stretch of pages with one page setup, header and footer."""

    def get_page(self) -> dict[str, Any]:
        """The page's size and margins in points, and the width that text has.

        >>> document.section().get_page()["orientation"]
        'portrait'
        """
        return sections.describe(sections.settings(self._tree, self._id))

    def set_page(
        self,
        size: str | tuple[float, float] | None = None,
        orientation: str | None = None,
        margins: float | tuple[float, float, float, float] | None = None,
        columns: int | None = None,
    ) -> Section:
        """Set up its pages.

        `size` is `A3`, `A4`, `A5`, `Letter`, `Legal` or (width, height). `orientation` is `portrait` or `landscape`.
        `margins` is one length, or (top, right, bottom, left). Lengths are in points.

        Also: page setup, paper size, landscape, margins, two columns

        >>> document.section().set_page("Letter", "landscape", margins=54).get_page()["width"]
        792.0
        """
        props = dict(sections.settings(self._tree, self._id))
        page = sections.page_of(props)
        width, height = page.width, page.height
        if isinstance(size, list | tuple) and len(size) == 2:
            width, height = (formats.measure(side, "size", 36) for side in size)
        elif size is not None:
            width, height = sorted(_PAPERS[choice(size, "size", tuple(_PAPERS))], reverse=width > height)
        if orientation is not None:
            wide = choice(orientation, "orientation", ("portrait", "landscape")) == "landscape"
            width, height = sorted((width, height), reverse=wide)
        if size is not None or orientation is not None:
            props["w:pgSz"] = tag(
                "pgSz", w=twips(width), h=twips(height), orient="landscape" if width > height else None
            )
        if margins is not None:
            lengths = margins if isinstance(margins, list | tuple) and len(margins) == 4 else (margins,) * 4
            sides = {side: twips(formats.measure(each, "margins")) for side, each in zip(_SIDES, lengths, strict=True)}
            old = props.get("w:pgMar") or tag("pgMar", header=720, footer=720, gutter=0)
            props["w:pgMar"] = with_attributes(old, "pgMar", **sides)
        if columns is not None:
            props["w:cols"] = tag("cols", num=int(formats.measure(columns, "columns", 1, 12)), space=720)
        page = sections.page_of(props)
        if min(page.column, page.height - page.top - page.bottom) < _LEAST_TEXT:
            raise invalid("That leaves no room for text on the page.", "Use smaller margins or a larger page.")
        sections.change(self._tree, self._id, props)
        return self

    def header(self, pages: str = "default") -> Story:
        """Its header, or with `first` that of its first page. Writing to it makes it, if there is none.

        A section with no header of its own shares that of the section before.

        >>> document.section().header("first").set_text("Draft")
        """
        return _Margin(self._session, self._id, "header", pages)

    def footer(self, pages: str = "default") -> Story:
        """Its footer, or with `first` that of its first page.

        >>> document.section().footer().get_text()
        'Page 1'
        """
        return _Margin(self._session, self._id, "footer", pages)


class _Margin(Story):
    """A header or footer that may not exist yet. Reading it makes nothing."""

    def __init__(self, session: DocumentSession, holder: int, noun: str, pages: str) -> None:
        super().__init__(session, holder)
        self._noun, self._type = noun, choice(pages, "pages", ("default", "first"))

    def __repr__(self) -> str:
        return f"<{self._noun}>"

    @property
    def _id(self) -> int:
        # The section's own node stands in for a missing story: it has no paragraphs.
        return self._story() or self._tree.children(self._tree.children(ROOT, "body")[0], "section")[-1]

    def _story(self) -> int | None:
        return sections.story_at(self._tree, super()._id, f"{self._noun} {self._type}")

    def _writable(self) -> int:
        changes = {"w:titlePg": tag("titlePg")} if self._type == "first" else {}
        if (story := self._story()) is None:
            # Two drafts that both start this header write in the same one.
            key = f"{self._noun}-{self._type}-{self._node}"
            if (story := named_id(key)) not in self._tree:
                self._tree.add(ROOT, Node(self._noun, {"key": key}), name=key)
            changes[f"{self._noun} {self._type}"] = inserting.story_reference(self._noun, self._type, key)
        sections.change(self._tree, self._node, changes)
        return story
