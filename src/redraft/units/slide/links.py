"""Relationships by value. Markup holds a token where the file had an id such as `rId3`.

A token is made from all that the link leads to, whatever the parts are called, so it means the same on any slide, in
any draft and in a file that was saved again. A link to a slide is `slide:NUMBER`.
"""

import hashlib
import posixpath
import re
from collections.abc import Mapping

import msgspec
from msgspec import Struct

from redraft.core.ids import digest
from redraft.core.snapshot import Editor
from redraft.ooxml.package import Package, Relationship
from redraft.units.slide.origin import BLOBS, LINKS

TOKEN = re.compile(r'( r:\w+=")((?:link|slide):\w+)(?="[^<>]*>)')
"""An attribute that holds a token, as against text that merely looks like one."""
_DESIGN = ("slide", "slideLayout", "slideMaster", "notesSlide", "notesMaster", "handoutMaster")


class Link(Struct, omit_defaults=True, frozen=True):
    """To an `address` outside, or to a part with the content `blob`, whose own links are `inner`: id -> token.

    `target` is the pattern for such a part's name. Without `blob` it is the name of a layout or master.
    """

    type: str
    address: str | None = None
    target: str = ""
    blob: str = ""
    content_type: str = ""
    inner: dict[str, str] = {}

    @property
    def kind(self) -> str:
        return self.type.rpartition("/")[2]

    @property
    def token(self) -> str:
        part = self.target, self.blob, self.content_type, sorted(self.inner.items())
        return f"link:{digest(self.type, self.address, part)}"


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def store_blob(editor: Editor, data: bytes) -> str:
    editor.put(BLOBS, name := content_hash(data), data)
    return name


def store_link(editor: Editor, link: Link) -> str:
    editor.put(LINKS, link.token, link)
    return link.token


def stored_link(editor: Editor, token: str) -> Link | None:
    record = editor.get(LINKS, token)
    return None if record is None else msgspec.convert(record, Link)


def tokens_in(markup: str) -> list[str]:
    return [token for _, token in TOKEN.findall(markup)]


class LinkReader:
    """Turns a package's relationships into tokens, and collects in `found` what they stand for."""

    def __init__(self, package: Package, parts: Mapping[str, tuple[str, str]], slides: Mapping[str, int]) -> None:
        self._package, self._parts, self._slides = package, parts, slides
        self.found: dict[str, Link] = {}

    def token(self, relationship: Relationship, within: tuple[str, ...] = ()) -> str:
        """Empty for a link to a part that is missing."""
        target = relationship.target
        if relationship.external:
            link = Link(relationship.type, address=target)
        elif target in self._slides:
            return f"slide:{self._slides[target]}"
        elif target not in self._parts or target in within:
            return ""
        elif relationship.kind in _DESIGN:
            link = Link(relationship.type, target=target)
        else:
            inner = {each.id: self.token(each, (*within, target)) for each in self._package.relationships(target)}
            link = Link(relationship.type, None, _pattern(target), *self._parts[target], inner)
        self.found[link.token] = link
        return link.token


def _pattern(name: str) -> str:
    stem, extension = posixpath.splitext(name)
    return f"{stem.rstrip('0123456789')}{{}}{extension}"
