"""A deck of one slide, with only what the layout engine needs to draw it."""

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

    def parts(self, slide: int) -> dict[str, bytes]:
        deck, package = self._deck, self.package
        part = write_slide(self._output, slide, None)
        kinds = {part: "slide"} | ({self._table_styles: "tableStyles"} if self._table_styles else {})
        parts = {name: package.read(name) for name in kinds}
        for source in (waiting := [part]):
            links = package.relationships(source) if source == part else self._links(source)
            links = [
                link for link in links if _NEEDED.fullmatch(link.kind) or (link.kind, source) == ("slideLayout", part)
            ]
            links = [link for link in links if not link.external and link.target in package]
            if source != part and kinds[source] == "slideMaster":
                links += [
                    Relationship("own", deck.link_type("slideLayout"), name, False)
                    for name in kinds
                    if kinds[name] == "slideLayout"
                ]
            parts[relationships_part(source)] = relationships_markup(source, links).encode()
            for link in (link for link in links if link.target not in kinds):
                kinds[link.target], parts[link.target] = link.kind, package.read(link.target)
                waiting.append(link.target)
        listed = {kind: name for name, kind in kinds.items() if kind in ("slide", "slideMaster", "tableStyles")}
        types = {name: self._output.types.get(name) or deck.origin.parts[name][1] for name in kinds}
        overrides = (
            fragments.element("Override", {"PartName": f"/{name}", "ContentType": type}) for name, type in types.items()
        )
        spine = {
            CONTENT_TYPES: fragments.element("Types", _TYPES, "".join(overrides)),
            relationships_part(""): self._relationships("", {"officeDocument": _MAIN}),
            relationships_part(_MAIN): self._relationships(_MAIN, listed),
            _MAIN: self._presentation(deck.page(slide)),
        }
        return parts | {name: markup.encode() for name, markup in spine.items()}

    def _relationships(self, source: str, targets: dict[str, str]) -> str:
        links = (Relationship(kind, self._deck.link_type(kind), target, False) for kind, target in targets.items())
        return relationships_markup(source, links)

    def _presentation(self, page: int) -> str:
        origin = self._deck.origin
        return (
            f"<p:presentation {declarations('a', 'r', 'p', strict=origin.strict)}"
            f' firstSlideNum="{self._first_number + page - 1}">'
            '<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="slideMaster"/></p:sldMasterIdLst>'
            '<p:sldIdLst><p:sldId id="256" r:id="slide"/></p:sldIdLst>'
            f'<p:sldSz cx="{origin.width}" cy="{origin.height}"/>{self._text_style}</p:presentation>'
        )
