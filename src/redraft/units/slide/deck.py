"""A deck is a tree of nodes beside the file that it came from (`origin`).

    slide > notes > paragraph                    every slide has notes, perhaps empty, as its first child
          > shape > paragraph                    then its shapes, from back to front
          > picture | connector | chart | object
          > group > (any shape)
          > table > column, row > cell > paragraph

A node's `props` are its element, flattened (`flat`), with links as tokens (`links`). Slides and shapes also carry the
numbers that the file knows them by; new ones get random numbers, so that drafts need not agree on them.
"""

import hashlib
import re
import secrets
from functools import cached_property
from typing import Any

import msgspec

from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.core.memo import remembered
from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT, Seed, Tree
from redraft.ooxml import fragments
from redraft.ooxml.namespaces import namespace
from redraft.ooxml.package import Package
from redraft.units.slide import paragraphs
from redraft.units.slide.flat import is_set, whole
from redraft.units.slide.links import Link, stored_link
from redraft.units.slide.origin import BLOBS, ORIGIN, TITLES, Layout, Origin, Slot

SHAPES = ("shape", "picture", "connector", "chart", "table", "group", "object")
TAGS = {"shape": "p:sp", "picture": "p:pic", "connector": "p:cxnSp", "group": "p:grpSp"}
"""A shape's element, where that is not `p:graphicFrame`."""

NUMBER = "nv/cNvPr/@id"
NAME = "nv/cNvPr/@name"
ALT_TEXT = "nv/cNvPr/@descr"
PLACEHOLDER = "nv/nvPr/ph"
CONTENT = "graphic/data/content"
ANIMATED = "_animated"
"""A slide's [shape number, texts] for the paragraphs that its animations count."""
MISSING = "_missing"
"""The shape numbers that a slide referred to in vain when it came in. Such references are not ours to mend."""

_BYTES_PER_PART = 600
_encode = msgspec.msgpack.Encoder(order="deterministic").encode


def fresh_number(node: int | None = None) -> int:
    """Given a node, it is the same each time."""
    return (1 << 20) + (secrets.randbelow(1 << 30) if node is None else int(digest(node), 16) % (1 << 30))


def numbers_in(markup: str) -> list[str]:
    return re.findall(r':cNvPr [^>]*?\bid="(\d+)"', markup)


def seeds_digest(*seeds: Seed) -> str:
    def content(seed: Seed) -> Any:
        return seed.node.kind, seed.node.props, seed.node.raw or seed.node.text, [*map(content, seed.children)]

    return hashlib.sha256(_encode([*map(content, seeds)])).hexdigest()[:24]


def slide_digests(slide: Seed) -> tuple[str, str]:
    """Of what a slide shows, and of its notes."""
    notes = [child for child in slide.children if child.node.kind == "notes"]
    shapes = [child for child in slide.children if child.node.kind != "notes"]
    return seeds_digest(Seed(slide.node, shapes)), seeds_digest(*notes)


class Deck(Tree):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot, paragraphs.thaw)
        self._snapshot = snapshot

    @cached_property
    def origin(self) -> Origin:
        return remembered(
            ("deck origin", self._snapshot.fingerprint(ORIGIN)),
            lambda: msgspec.convert(self._snapshot.get(ORIGIN, 0), Origin),
            lambda origin: _BYTES_PER_PART * len(origin.parts),
        )

    def package(self) -> Package:
        """The file that it came from. Writes stay in the object."""
        return Package(self.origin.parts, lambda name: self.blob(self.origin.parts[name][0]))

    def blob(self, name: str) -> bytes:
        data: bytes = self.editor.get(BLOBS, name, b"")
        return data

    def link(self, token: str) -> Link | None:
        return stored_link(self.editor, token)

    def link_type(self, kind: str) -> str:
        return f"{namespace('r', self.origin.strict)}/{kind}"

    def props(self, id: int) -> dict[str, Any]:
        return self.node(id).props

    def slides(self) -> list[int]:
        return self.children(ROOT)

    def slide_at(self, position: object) -> int:
        slides = self.slides()
        if type(position) is not int or not 1 <= position <= len(slides):
            hint = f"Slides count from 1, and the deck has {len(slides)}."
            raise RedraftError("not-found", f"There is no slide {position!r}.", hint)
        return slides[position - 1]

    def slide_of(self, id: int) -> int:
        return [id, *self.ancestors(id)][-1]

    def page(self, id: int) -> int:
        """The position of the slide that a node is on."""
        if "pages" not in self.memo:
            self.memo["pages"] = {slide: page for page, slide in enumerate(self.slides(), 1)}
        page: int = self.memo["pages"][self.slide_of(id)]
        return page

    def slide_numbered(self, number: int) -> int | None:
        if "numbers" not in self.memo:
            self.memo["numbers"] = {self.props(slide)["_number"]: slide for slide in self.slides()}
        slide: int | None = self.memo["numbers"].get(number)
        return slide

    def shapes(self, parent: int) -> list[int]:
        return self.children(parent, *SHAPES)

    def all_shapes(self, parent: int) -> list[int]:
        """With those in groups, from back to front."""
        return [each for shape in self.shapes(parent) for each in (shape, *self.all_shapes(shape))]

    def shape_of(self, id: int) -> int | None:
        return next((each for each in (id, *self.ancestors(id)) if self.kind(each) in SHAPES), None)

    def notes(self, slide: int) -> int:
        return self.children(slide, "notes")[0]

    def name(self, shape: int) -> str:
        return str(self.props(shape).get(NAME, ""))

    def text(self, holder: int) -> str:
        """A line to each paragraph, and a vertical tab for a line break inside one."""
        return "\n".join(self.peek(each).plain.replace("\n", "\v") for each in self.children(holder, "paragraph"))

    def layout(self, id: int) -> Layout | None:
        return self.origin.layout(self.props(self.slide_of(id)).get("_layout"))

    def placeholder(self, shape: int) -> tuple[str, int] | None:
        """Its type and index, if it is one."""
        if (mark := self.props(shape).get(PLACEHOLDER)) is None:
            return None
        attributes = fragments.attributes(mark)
        return attributes.get("type", "obj"), whole(attributes.get("idx"))

    def slot(self, shape: int) -> Slot | None:
        mark = self.placeholder(shape)
        return layout.slot(*mark) if mark and (layout := self.layout(shape)) else None

    def is_empty_placeholder(self, shape: int) -> bool:
        has_picture = "a:blipFill" in self.props(shape).get("spPr/fill", "")
        return (
            self.kind(shape) == "shape"
            and bool(self.placeholder(shape))
            and not (self.text(shape).strip() or has_picture)
        )

    def title_shape(self, slide: int) -> int | None:
        return next(
            (each for each in self.children(slide, "shape") if (self.placeholder(each) or "-")[0] in TITLES), None
        )

    def title(self, slide: int) -> str:
        """On one line. A slide without a title goes by its first text."""
        title = self.title_shape(slide)
        texts = (self.text(shape).split() for shape in ([title] if title else []) + self.children(slide, "shape"))
        return " ".join(next(filter(None, texts), []))[:120]

    def is_hidden(self, slide: int) -> bool:
        return not is_set(self.props(slide).get("@show", "1"))
