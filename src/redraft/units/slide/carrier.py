"""A deck of a few slides, with only what the layout engine needs to draw them."""

import re
from functools import cache

from redraft.ooxml import fragments
from redraft.ooxml.namespaces import declarations
from redraft.ooxml.package import CONTENT_TYPES, Relationship, relationships_part
from redraft.units.slide.deck import Deck
from redraft.units.slide.export.output import Output, relationships_markup
from redraft.units.slide.export.slides import write_slide
from redraft.units.slide.flat import whole

# Charts are drawn apart.
_NEEDED = re.compile("slideMaster|theme|themeOverride|image|diagram.*|vmlDrawing")
_LISTED = ("slide", "slideMaster", "tableStyles")
_MAIN = "ppt/presentation.xml"
_TYPES = {"xmlns": "http://schemas.openxmlformats.org/package/2006/content-types"}


class Carrier:
    def __init__(self, deck: Deck) -> None:
        self._deck, self._output = deck, Output(deck)
        self.package = self._output.package
        self._links = cache(self.package.relationships)
        root = self._output.presentation
        self._first_number = whole(root.get("firstSlideNum"), 1)
        self._text_style = "".join(map(fragments.canonical, root.iterfind("{*}defaultTextStyle")))
        self._table_styles = next(
            (name for name, (_, type) in deck.origin.parts.items() if "tableStyles" in type), None
        )

    def parts(self, slides: list[int]) -> dict[str, bytes]:
        """For slides that follow one another."""
        deck, package = self._deck, self.package
        kinds = {write_slide(self._output, slide, None): "slide" for slide in slides}
        waiting = list(kinds)
        kinds |= {self._table_styles: "tableStyles"} if self._table_styles else {}
        parts = {name: package.read(name) for name in kinds}
        for source in waiting:
            is_slide = kinds[source] == "slide"
            links = package.relationships(source) if is_slide else self._links(source)
            links = [
                link for link in links if _NEEDED.fullmatch(link.kind) or (link.kind == "slideLayout" and is_slide)
            ]
            links = [link for link in links if not link.external and link.target in package]
            if kinds[source] == "slideMaster":
                layouts = (name for name in kinds if kinds[name] == "slideLayout")
                own = [name for name in layouts if any(link.target == source for link in self._links(name))]
                links += self._listed(dict.fromkeys(own, "slideLayout"))
            parts[relationships_part(source)] = relationships_markup(source, links).encode()
            for link in (link for link in links if link.target not in kinds):
                kinds[link.target], parts[link.target] = link.kind, package.read(link.target)
                waiting.append(link.target)
        listed = self._listed({name: kind for name, kind in kinds.items() if kind in _LISTED})
        types = {name: self._output.types.get(name) or deck.origin.parts[name][1] for name in kinds}
        overrides = (
            fragments.element("Override", {"PartName": f"/{name}", "ContentType": type}) for name, type in types.items()
        )
        spine = {
            CONTENT_TYPES: fragments.element("Types", _TYPES, "".join(overrides)),
            relationships_part(""): relationships_markup("", self._listed({_MAIN: "officeDocument"})),
            relationships_part(_MAIN): relationships_markup(_MAIN, listed),
            _MAIN: self._presentation(deck.page(slides[0]), listed),
        }
        return parts | {name: markup.encode() for name, markup in spine.items()}

    def design_parts(self, id: int) -> tuple[str | None, str | None, str | None]:
        """The layout, master and theme behind a node."""
        layout = self._deck.layout(id)
        master = self.package.related(layout.part, "slideMaster") if layout else None
        return layout.part if layout else None, master, self.package.related(master, "theme") if master else None

    def _listed(self, kinds: dict[str, str]) -> list[Relationship]:
        numbered = enumerate(kinds.items())
        return [Relationship(f"own{at}", self._deck.link_type(kind), name, False) for at, (name, kind) in numbered]

    def _presentation(self, page: int, links: list[Relationship]) -> str:
        def entries(tag: str, kind: str, first: int) -> str:
            ids = enumerate((link.id for link in links if link.kind == kind), first)
            return fragments.element(f"{tag}Lst", None, "".join(f'<{tag} id="{at}" r:id="{id}"/>' for at, id in ids))

        origin = self._deck.origin
        return (
            f"<p:presentation {declarations('a', 'r', 'p', strict=origin.strict)}"
            f' firstSlideNum="{self._first_number + page - 1}">'
            f"{entries('p:sldMasterId', 'slideMaster', 1 << 31)}{entries('p:sldId', 'slide', 256)}"
            f'<p:sldSz cx="{origin.width}" cy="{origin.height}"/>{self._text_style}</p:presentation>'
        )
