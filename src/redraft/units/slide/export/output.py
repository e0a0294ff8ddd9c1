"""The package that is being written, and the relationships of one part in it."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import count

from redraft.ooxml import fragments, xml
from redraft.ooxml.package import CONTENT_TYPES, Relationship, relationships_part
from redraft.units.slide.deck import Deck
from redraft.units.slide.links import TOKEN, Link, LinkReader
from redraft.units.slide.theme import themed_package

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.presentationml.{}+xml"
_RELATIONSHIPS_TYPE = "application/vnd.openxmlformats-package.relationships+xml"
_SHARED = ("image", "audio", "video", "media", "hdphoto")
_JUMP = re.compile(r'<(a:hlink\w+) [^>]*?r:id="slide:(\d+)"[^>]*?(?:/>|>.*?</\1>)', re.DOTALL)
_RELATIONSHIPS = {"xmlns": "http://schemas.openxmlformats.org/package/2006/relationships"}


class Output:
    """Starts as the file that the deck came from. New parts' content types are declared at once, by `declare`."""

    def __init__(self, deck: Deck) -> None:
        self.deck, self.package, self.original = deck, themed_package(deck), deck.package()
        self.originals = {slide.number: slide for slide in deck.origin.slides}
        self.links = LinkReader(
            self.original, deck.origin.parts, {each.part: each.number for each in deck.origin.slides}
        )
        self.presentation = self.original.parse(self.original.main_part)
        self.types: dict[str, str] = {}
        self.has_dropped_links = False
        self._numbers: dict[str, Iterator[int]] = {}
        self._slide_parts: dict[int, str] = {}

    def reserve(self, pattern: str, content_type: str) -> str:
        """An unused name for a new part."""
        names = (pattern.replace("{}", str(number)) for number in self._numbers.setdefault(pattern, count(1)))
        name = next(name for name in names if name not in self.package)
        self.types[name] = content_type
        return name

    def slide_part(self, number: int) -> str:
        if number in self.originals:
            return self.originals[number].part
        if number not in self._slide_parts:
            self._slide_parts[number] = self.reserve("ppt/slides/slide{}.xml", CONTENT_TYPE.format("slide"))
        return self._slide_parts[number]

    def write(self, name: str, markup: str) -> None:
        self.package.write(name, (fragments.DECLARATION + markup).encode())

    def place(self, link: Link) -> str:
        """Writes what a link leads to, and returns its name. Pictures and media are shared; all else is a copy."""
        is_shared = link.kind in _SHARED and not link.inner
        if not link.blob or (is_shared and link.blob in self._by_content):
            return self._by_content[link.blob] if link.blob else link.target
        name = self.reserve(link.target, link.content_type)
        self.package.write(name, self.deck.blob(link.blob))
        self._by_content.setdefault(link.blob, name)
        if link.inner:
            inner = Relationships(self, name)
            inner.pin(link.inner)
            inner.save()
        return name

    def declare(self) -> None:
        root = self.package.parse(CONTENT_TYPES)
        has_default = any(entry.get("Extension", "").lower() == "rels" for entry in root)
        if self.types or not has_default:
            if not has_default:
                root.insert(
                    0, xml.add_child(root, "Default", {"Extension": "rels", "ContentType": _RELATIONSHIPS_TYPE})
                )
            stale = [entry for entry in root if entry.get("PartName", "")[1:] in self.types]
            root[:] = [entry for entry in root if entry not in stale]
            for name, content_type in self.types.items():
                xml.add_child(root, "Override", {"PartName": f"/{name}", "ContentType": content_type})
            self.package.write(CONTENT_TYPES, root)

    @cached_property
    def _by_content(self) -> dict[str, str]:
        return {blob: name for name, (blob, _) in self.deck.origin.parts.items()}


class Relationships:
    """Gathers a part's links. Those that it had keep their ids, so an unchanged list is not written again."""

    def __init__(self, output: Output, source: str) -> None:
        self._output, self._source = output, source
        self._had = output.original.relationships(source)
        self._spare = {link.id: link for link in self._had}
        self._links: dict[str, Relationship] = {}
        self._shared: dict[str, Relationship] = {}
        self._ids = (id for id in map("rId{}".format, count(1)) if id not in self._spare and id not in self._links)

    def keep(self, links: list[Relationship]) -> None:
        self._links |= {link.id: self._spare.pop(link.id) for link in links}

    def add(self, kind: str, target: str) -> str:
        same = (link for link in self._spare.values() if (link.kind, link.target) == (kind, target))
        return self._use(next(same, None) or Relationship("", self._output.deck.link_type(kind), target, False))

    def pin(self, tokens: Mapping[str, str]) -> None:
        """Adds links whose ids are fixed, as another part names them. Call it before the rest."""
        for id, token in tokens.items():
            if id not in self._links and (link := self._resolve(token)):
                self._spare.pop(link.id, None)
                self._links[id] = link._replace(id=id)

    def numbered(self, markup: str) -> str:
        """Markup with ids for its tokens. Call it for one shape at a time, so that each gets a chart of its own."""
        ids: dict[str, str] = {}

        def id_for(found: re.Match[str]) -> str:
            if (token := found[2]) in ids:
                return found[1] + ids[token]
            link = self._resolve(token)
            id = self._use(link) if link else ""
            if link and (link.external or link.kind in (*_SHARED, "slide")):
                # The part may have had a link for each mention, and then keeps them all.
                self._shared[token] = self._links[id]
            else:
                ids[token] = id
            return found[1] + id

        return TOKEN.sub(id_for, without_dead_links(self._output.deck, markup))

    def save(self) -> None:
        now = set(self._links.values())
        had = {link for link in self._had if link in now or link.external or link.target in self._output.original}
        self._output.has_dropped_links |= not now >= had
        if now != had:
            self._output.write(
                relationships_part(self._source), relationships_markup(self._source, self._links.values())
            )

    @cached_property
    def _tokens(self) -> dict[Relationship, str]:
        return {link: self._output.links.token(link) for link in self._had}

    def _resolve(self, token: str) -> Relationship | None:
        deck = self._output.deck
        if token.startswith("slide:") and deck.slide_numbered(int(token[6:])) is None:
            return None
        if had := next((link for link in self._spare.values() if self._tokens[link] == token), None):
            return had
        if token in self._shared:
            return self._shared[token]
        if token.startswith("slide:"):
            return Relationship("", deck.link_type("slide"), self._output.slide_part(int(token[6:])), False)
        if not token or (link := deck.link(token)) is None:
            return None
        if link.address is not None:
            return Relationship("", link.type, link.address, True)
        return Relationship("", link.type, self._output.place(link), False)

    def _use(self, link: Relationship) -> str:
        self._spare.pop(link.id, None)
        if not link.id or self._links.get(link.id, link) != link:
            link = link._replace(id=next(self._ids))
        self._links[link.id] = link
        return link.id


def relationships_markup(source: str, links: Iterable[Relationship]) -> str:
    def markup(link: Relationship) -> str:
        target = link.target if link.external else posixpath.relpath(f"/{link.target}", f"/{posixpath.dirname(source)}")
        mode = "External" if link.external else None
        return fragments.element(
            "Relationship", {"Id": link.id, "Type": link.type, "Target": target, "TargetMode": mode}
        )

    return fragments.element("Relationships", _RELATIONSHIPS, "".join(map(markup, links)))


def without_dead_links(deck: Deck, markup: str) -> str:
    if '"slide:' not in markup:
        return markup
    return _JUMP.sub(lambda jump: jump[0] * bool(deck.slide_numbered(int(jump[2]))), markup)
