"""Everything in a workbook that is not a cell: names, tables, charts, rules, merged cells, notes, settings.

A feature is a piece of the file's own XML. It goes in and comes out in today's A1 addresses; in between, its references
(sites.py) are bound to ids. So structural edits, diff, merge and export treat every kind (kinds.py) alike.

    record = {"xml", "order", "refs"?, "links"?, "part"?}

An imported record has no "refs": its XML is in import coordinates. A note has `author` in place of `authorId`, and a
name that is local to a sheet belongs to that sheet and has no `localSheetId`.
"""

from collections.abc import Mapping
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from redraft.core.ids import digest, fresh_id
from redraft.ooxml import xml
from redraft.ooxml.package import RELATIONSHIPS
from redraft.units.sheet import sites
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.markup import dump, load

if TYPE_CHECKING:
    from redraft.units.sheet.book import Book

SINGLE_ID = 0


class Link(NamedTuple):
    """`target` is the `part` of another feature, a name for `Book.file`, or an address if `external`."""

    type: str
    target: str
    external: bool = False

    @classmethod
    def of_kind(cls, kind: str, target: str, external: bool = False) -> Link:
        return cls(f"{RELATIONSHIPS}/{kind}", target, external)

    @property
    def kind(self) -> str:
        return self.type.rpartition("/")[2]


Links = Mapping[str, Link]
"""Keyed by the relationship ids that the feature's XML uses, which may be any text; export renumbers them."""


class Feature:
    def __init__(self, owner: FeatureOwner, kind: str, id: int, record: dict[str, Any]) -> None:
        self.owner = owner
        self.kind = kind
        self.id = id
        self.record = record

    @property
    def part(self) -> str:
        """For a kind that is a whole part: the name that links use."""
        return str(self.record.get("part", ""))

    @property
    def rank(self) -> tuple[int, int]:
        return self.record["order"], self.id

    @property
    def links(self) -> dict[str, Link]:
        return {id: Link(*link) for id, link in self.record.get("links", {}).items()}

    @cached_property
    def shown(self) -> xml.Element | None:
        """Its XML in today's addresses, not to be changed. None if the cells that it was on are gone."""
        element = load(self.record["xml"])
        if "refs" not in self.record and self.owner.book.pristine:
            return element
        return sites.show(element, self.record.get("refs"), self.owner)

    def element(self) -> xml.Element:
        """A copy of its XML in today's addresses, to read, or to change and give to `update`."""
        assert self.shown is not None
        return deepcopy(self.shown)

    def attribute(self, name: str) -> str:
        """An attribute of its top element; empty if absent."""
        return "" if self.shown is None else self.shown.get(name, "")

    def areas(self) -> list[Area]:
        """The cells that it is on."""
        if "_areas" not in vars(self):
            self._areas = [] if self.shown is None else sites.areas_of(self.shown)
        return self._areas

    def bound(self) -> dict[str, Any]:
        """Its record with the references bound, which makes imported and written ones comparable."""
        if "refs" in self.record:
            return self.record
        element = load(self.record["xml"])
        refs = sites.bind(element, self.owner, imported=True)
        return {**self.record, "xml": dump(element), "refs": refs}

    def update(self, element: xml.Element, links: Links | None = None) -> None:
        if self.shown is None or dump(element) != dump(self.shown) or links not in (None, self.links):
            changes = self.owner.encode_feature(element, self.links if links is None else links)
            self.owner.put_feature(self.kind, self.id, self.record | changes)

    def delete(self) -> None:
        self.owner.put_feature(self.kind, self.id, None)

    def forget_positions(self) -> None:
        vars(self).pop("shown", None)
        vars(self).pop("_areas", None)


class FeatureOwner:
    """A sheet, or the workbook."""

    id: int

    def __init__(self, book: Book) -> None:
        self.book = book
        self._features: dict[str, dict[int, Feature]] = {}
        self._living: dict[str, list[Feature]] = {}

    def features(self, kind: str) -> list[Feature]:
        """In order, without those whose cells are gone."""
        if kind not in self._living:
            stored = sorted(self.stored_features(kind).values(), key=lambda feature: feature.rank)
            self._living[kind] = [feature for feature in stored if feature.shown is not None]
        return self._living[kind]

    def stored_features(self, kind: str) -> dict[int, Feature]:
        if kind not in self._features:
            snapshot, collection = self.book.snapshot(), self.feature_collection(kind)
            records = snapshot.items(collection) if snapshot.fingerprint(collection) else ()
            self._features[kind] = {id: Feature(self, kind, id, record) for id, record in records}
        return self._features[kind]

    def feature_kinds(self) -> list[str]:
        """The kinds that it has any of."""
        prefix = self.feature_collection("")
        return [name.removeprefix(prefix) for name in self.book.snapshot().collections(prefix)]

    def feature_for_part(self, name: str) -> Feature | None:
        """The chart, table or the like that a link leads to."""
        kinds = (kind for kind, facts in KINDS.items() if facts.home == "part")
        found = (feature for owner in (self, self.book) for kind in kinds for feature in owner.features(kind))
        return next((feature for feature in found if feature.part == name), None)

    def setting(self, kind: str) -> xml.Element | None:
        """The XML of a kind that there is one of at most, not to be changed."""
        feature = self.stored_features(kind).get(SINGLE_ID)
        return None if feature is None else feature.shown

    def put_setting(self, kind: str, element: xml.Element | None) -> None:
        if element is None:
            self.put_feature(kind, SINGLE_ID, None)
        elif feature := self.stored_features(kind).get(SINGLE_ID):
            feature.update(element)
        else:
            self.add_feature(kind, element)

    def add_feature(self, kind: str, element: xml.Element, links: Links | None = None) -> Feature:
        """Adds XML in today's addresses and Transitional namespaces, after the others of its kind."""
        id = SINGLE_ID if KINDS[kind].single else fresh_id()
        order = max((feature.record["order"] for feature in self.stored_features(kind).values()), default=0) + 1
        record = {**self.encode_feature(element, links or {}), "order": 0 if KINDS[kind].single else order}
        if KINDS[kind].home == "part":
            record["part"] = f"new/{kind}/{id}"
        self.put_feature(kind, id, record)
        return self.stored_features(kind)[id]

    def encode_feature(self, element: xml.Element, links: Links) -> dict[str, Any]:
        element = deepcopy(element)
        refs = sites.bind(element, self, imported=False)
        return {"xml": dump(element), "refs": refs, "links": {id: list(link) for id, link in links.items()}}

    def put_feature(self, kind: str, id: int, record: dict[str, Any] | None) -> None:
        features = self.stored_features(kind)
        self._living.pop(kind, None)
        if record is None:
            features.pop(id, None)
        else:
            record = {name: value for name, value in sorted(record.items()) if name != "links" or value}
            feature = features.setdefault(id, Feature(self, kind, id, record))
            feature.record = record
            feature.forget_positions()
        self.book.editor.put(self.feature_collection(kind), id, record)

    def add_file(self, pattern: str, content: bytes, content_type: str, links: Links | None = None) -> str:
        """Keeps a part that has no references, and returns its name for a Link.

        `pattern` is what export calls it, such as `xl/media/image{}.png`.
        """
        name = f"new/file/{digest(pattern, content, links)}"
        record = {"pattern": pattern, "content": content, "type": content_type, "links": links or {}}
        self.book.editor.put("files", name, record)
        return name

    def feature_collection(self, kind: str) -> str:
        return f"features/{self.id}/{kind}"

    def forget_positions(self) -> None:
        self._living.clear()
        for features in self._features.values():
            for feature in features.values():
                feature.forget_positions()
