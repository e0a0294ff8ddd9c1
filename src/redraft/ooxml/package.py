"""Parts, relationships and content types. A part stays the bytes that came in until something writes it."""

import posixpath
from collections.abc import Callable, Iterable
from itertools import count
from typing import NamedTuple, Self
from urllib.parse import unquote

from redraft.core.snapshot import Editor, Snapshot
from redraft.ooxml import archive, xml

PARTS = "parts"
"""The collection that holds a Unit's package: part name -> bytes."""

CONTENT_TYPES = "[Content_Types].xml"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STRICT_RELATIONSHIPS = "http://purl.oclc.org/ooxml/officeDocument/relationships"
_NO_RELATIONSHIPS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
_NO_TYPES = (
    b'<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    b'<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    b'<Default Extension="xml" ContentType="application/xml"/></Types>'
)


class Relationship(NamedTuple):
    """`target` is a part name, or the address as written if `external`."""

    id: str
    type: str
    target: str
    external: bool

    @property
    def kind(self) -> str:
        """The last word of the type, such as `worksheet`: the same in Strict and Transitional files."""
        return self.type.rpartition("/")[2]


def relationships_part(source: str) -> str:
    folder, name = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{name}.rels")


class Package:
    """Part names have no leading slash, and match without regard to case. The package itself is source `""`."""

    def __init__(self, names: Iterable[str], load: Callable[[str], bytes]) -> None:
        self._names = {unquote(name).lower(): name for name in names}
        self._load = load
        self._written: dict[str, bytes] = {}

    @classmethod
    def blank(cls) -> Self:
        return cls([CONTENT_TYPES], lambda name: _NO_TYPES)

    @classmethod
    def unzip(cls, data: bytes) -> Self:
        parts = archive.unpack(data)
        package = cls(parts, parts.__getitem__)
        if CONTENT_TYPES not in package:
            raise xml.damaged("it is a zip archive, but holds no Office document")
        return package

    @classmethod
    def stored(cls, snapshot: Snapshot) -> Self:
        """The package in a snapshot. Parts load on demand, and writes stay in this object."""
        return cls(snapshot.names(PARTS), lambda name: snapshot.get(PARTS, name))

    def store(self, editor: Editor) -> None:
        editor.put_all(PARTS, ((name, self.read(name)) for name in self.names()))

    def zip(self) -> bytes:
        names = sorted(self.names(), key=lambda name: (name != CONTENT_TYPES, name != "_rels/.rels", name))
        return archive.pack((name, self.read(name)) for name in names)

    def __contains__(self, name: str) -> bool:
        return unquote(name).lower() in self._names

    def names(self) -> list[str]:
        return list(self._names.values())

    def read(self, name: str) -> bytes:
        if name not in self:
            raise xml.damaged(f"its part {name} is missing")
        name = self._stored_name(name)
        return self._written[name] if name in self._written else self._load(name)

    def parse(self, name: str) -> xml.Element:
        return xml.parse(self.read(name), name)

    def write(self, name: str, content: bytes | xml.Element, content_type: str | None = None) -> None:
        """Adds or replaces a part. A new one needs its `content_type`, unless its extension has a default."""
        name = self._names.setdefault(unquote(name).lower(), name)
        self._written[name] = content if isinstance(content, bytes) else xml.serialize(content)
        if content_type and content_type != self.content_type(name):
            types = self._types_without({name})
            xml.add_child(types, "Override", {"PartName": f"/{name}", "ContentType": content_type})
            self.write(CONTENT_TYPES, types)

    def remove(self, *names: str) -> None:
        """Removes parts with their own relationships and content types. Links to them are the caller's."""
        doomed = {part for name in names for part in (name, relationships_part(name)) if part in self}
        for name in doomed:
            self._written.pop(self._names.pop(unquote(name).lower(), name), None)
        if doomed and len(types := self._types_without(doomed)) != len(self.parse(CONTENT_TYPES)):
            self.write(CONTENT_TYPES, types)

    def unused_name(self, pattern: str) -> str:
        """The first free name for a pattern such as `xl/charts/chart{}.xml`."""
        return next(name for name in map(pattern.format, count(1)) if name not in self)

    def content_type(self, name: str) -> str | None:
        types, wanted = self.parse(CONTENT_TYPES), unquote(name).lower()
        for entry in types.iter("{*}Override"):
            if _overridden(entry) == wanted:
                return entry.get("ContentType")
        defaults = {entry.get("Extension", "").lower(): entry.get("ContentType") for entry in types.iter("{*}Default")}
        return defaults.get(wanted.rpartition(".")[2])

    @property
    def main_part(self) -> str:
        return self._main_relationship().target

    @property
    def strict(self) -> bool:
        return self._main_relationship().type.startswith(STRICT_RELATIONSHIPS)

    def relationships(self, source: str, kind: str | None = None) -> list[Relationship]:
        found = [self._relationship(source, link) for link in self._links(source).iter("{*}Relationship")]
        return [link for link in found if kind in (None, link.kind)]

    def related(self, source: str, kind: str) -> str | None:
        """The first part of a kind that `source` links to."""
        links = self.relationships(source, kind)
        return next((link.target for link in links if not link.external and link.target in self), None)

    def relate(self, source: str, type: str, target: str, external: bool = False) -> str:
        """Links `source` to `target` unless it does already, and returns the id. `type` is a kind or a whole URI."""
        if "/" not in type:
            type = f"{STRICT_RELATIONSHIPS if source and self.strict else RELATIONSHIPS}/{type}"
        known = {link[1:]: link.id for link in self.relationships(source)}
        if existing := known.get((type, target, external)):
            return existing
        links = self._links(source)
        taken = {link.get("Id") for link in links}
        id = next(id for id in map("rId{}".format, count(len(taken) + 1)) if id not in taken)
        address = target if external else posixpath.relpath(f"/{target}", f"/{posixpath.dirname(source)}")
        mode = {"TargetMode": "External"} if external else {}
        xml.add_child(links, "Relationship", {"Id": id, "Type": type, "Target": address, **mode})
        part = relationships_part(source)
        self.write(part, links, None if part in self else "application/vnd.openxmlformats-package.relationships+xml")
        return id

    def unrelate(self, source: str, *ids: str) -> None:
        links = self._links(source)
        if doomed := [link for link in links if link.get("Id") in ids]:
            for link in doomed:
                links.remove(link)
            self.write(relationships_part(source), links)

    def reachable(self, source: str = "") -> set[str]:
        """Every part that links lead to. What an edit takes out of this set is what to `remove`."""
        found: set[str] = set()
        waiting = [source]
        while waiting:
            links = self.relationships(waiting.pop())
            fresh = {link.target for link in links if not link.external and link.target in self} - found
            found |= fresh
            waiting += fresh
        return found

    def _stored_name(self, name: str) -> str:
        return self._names.get(unquote(name).lower(), name)

    def _links(self, source: str) -> xml.Element:
        name = relationships_part(source)
        return self.parse(name) if name in self else xml.parse(_NO_RELATIONSHIPS)

    def _relationship(self, source: str, link: xml.Element) -> Relationship:
        target = link.get("Target", "")
        external = link.get("TargetMode") == "External" or target.startswith("#")
        if not external:
            path = posixpath.join("/", posixpath.dirname(source), target.replace("\\", "/"))
            target = self._stored_name(posixpath.normpath(path).lstrip("/"))
        return Relationship(link.get("Id", ""), link.get("Type", ""), target, external)

    def _main_relationship(self) -> Relationship:
        for link in self.relationships("", "officeDocument"):
            return link
        raise xml.damaged("it names no main document")

    def _types_without(self, names: set[str]) -> xml.Element:
        types, unwanted = self.parse(CONTENT_TYPES), {unquote(name).lower() for name in names}
        for entry in [entry for entry in types.iter("{*}Override") if _overridden(entry) in unwanted]:
            types.remove(entry)
        return types


def _overridden(entry: xml.Element) -> str:
    return unquote(entry.get("PartName", "")).lstrip("/").lower()
