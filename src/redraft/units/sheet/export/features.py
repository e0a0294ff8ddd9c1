"""Puts features back into the parts where they live, with their links, and numbers what must be unique."""

from collections.abc import Iterable, Sequence
from itertools import count, pairwise

from lxml import etree

from redraft.ooxml import xml
from redraft.ooxml.package import Package
from redraft.units.sheet import homes, hooks
from redraft.units.sheet.book import FILES, Book
from redraft.units.sheet.export.sheet_names import follow_pivot_source
from redraft.units.sheet.export.sides import SIDES
from redraft.units.sheet.export.styles import StyleWriter
from redraft.units.sheet.features import Feature, FeatureOwner, Link
from redraft.units.sheet.kinds import KINDS, SHEET_ORDER, WORKBOOK_ORDER, Kind
from redraft.units.sheet.markup import (
    X14,
    child_in_order,
    dump,
    in_dialect,
    insert_in_order,
    link_attribute,
    link_id,
    load,
    whole,
)
from redraft.units.sheet.worksheet import Worksheet

_COUNTED = ("mergeCells", "dataValidations")


class FeatureWriter:
    def __init__(self, book: Book, package: Package, styles: StyleWriter) -> None:
        self._book, self._package, self._styles = book, package, styles
        self._snapshot = book.snapshot()
        self._strict: bool = book.origin["strict"]
        self._names: dict[str, str] = {}
        kinds = homes.kinds_in("part")
        self._parts = {feature.part: feature for kind in kinds for feature in book.all_features(kind)}
        tables = (table for table in self._parts.values() if table.kind == "table" and table.part in package)
        self._table_ids = count(max((whole(table.element().get("id")) for table in tables), default=0) + 1)
        self.unlinked = self.changed_tables = False

    def write_imported_parts(self) -> None:
        for name, feature in self._parts.items():
            if name in self._package:
                self._write_part(feature, name)

    def write_workbook(self, root: xml.Element) -> None:
        book, part = self._book, self._book.origin["part"]
        for name, kind in homes.kinds_in("workbook").items():
            features = sorted(book.all_features(name), key=lambda feature: feature.rank)
            self._replace(part, root, kind, features, WORKBOOK_ORDER)

    def write_sheet(self, sheet: Worksheet, part: str, root: xml.Element) -> None:
        for name, kind in homes.kinds_in("sheet").items():
            if self._may_differ(sheet, name):
                self._replace(part, root, kind, sheet.features(name), SHEET_ORDER)
        for home in homes.SIDE_HOMES:
            [name] = homes.kinds_in(home)
            if self._may_differ(sheet, name):
                self._write_side(sheet, part, root, name)
        if self._may_differ(sheet, "pivotTable"):
            self._attach(sheet, part, "pivotTable")
        if self._may_differ(sheet, "table"):
            self._list_tables(root, self._attach(sheet, part, "table"))

    def _may_differ(self, owner: FeatureOwner, kind: str) -> bool:
        collection = owner.feature_collection(kind)
        now, imported = self._snapshot.fingerprint(collection), self._snapshot.fingerprint(f"imported/{collection}")
        return now != imported or (now is not None and not self._book.pristine)

    def _replace(
        self, part: str, root: xml.Element, kind: Kind, features: Sequence[Feature], order: Sequence[str]
    ) -> None:
        old = homes.elements_of(root, kind)
        new = [self._element(feature, part, root) for feature in features]
        if list(map(dump, old)) == list(map(dump, new)):
            return
        used = _link_ids(old)
        container = _container(root, kind, order)
        # Siblings of other kinds, such as a VML shape type, stay before what they serve.
        for element in old:
            container.remove(element)
        if new and container is root:
            insert_in_order(root, new[0], order)
            for previous, element in pairwise(new):
                previous.addnext(element)
        else:
            container.extend(new)
        if container is not root and ("count" in container.attrib or xml.local_name(container) in _COUNTED):
            container.set("count", str(len(new)))
        while container is not root and not len(container) and (parent := container.getparent()) is not None:
            parent.remove(container)
            container = parent
        self._unrelate(part, used - _link_ids([root]))

    def _element(self, feature: Feature, part: str, root: xml.Element | None = None) -> xml.Element:
        element = feature.element()
        hooks.before_export(feature, element)
        if feature.kind == "chart":
            follow_pivot_source(self._book, element)
        if self._strict:
            element = load(in_dialect(dump(element), strict=True))
        if links := feature.links:
            present = {link.id: link[1:] for link in self._package.relationships(part)}
            ids = {id: id if present.get(id) == link else self._relate(part, link) for id, link in links.items()}
            _renumber_links(element, ids)
        for holder in element.iter("{*}*") if b"xfId" in feature.record["xml"] else ():
            for attribute, value in holder.items():
                if str(attribute).lower().endswith("dxfid") and value.isdecimal():
                    holder.set(attribute, str(self._styles.differential_number(int(value))))
        for holder in element.iterfind(".//*[@formatCode]") if feature.kind == "pivotTable" else ():
            holder.set("numFmtId", str(self._styles.format_id(holder.attrib.pop("formatCode", None))))
        if feature.kind == "definedName" and isinstance(feature.owner, Worksheet):
            _set_before(element, "localSheetId", str(self._book.sheets().index(feature.owner)), "hidden")
        if feature.kind == "comment" and root is not None:
            _set_before(
                element, "authorId", str(_author_index(root, element.attrib.pop("author", ""))), "guid", "shapeId"
            )
        return element

    def _relate(self, source: str, link: Link) -> str:
        target = link.target if link.external else self._part_name(link.target)
        type = in_dialect(link.type.rpartition("/")[0].encode() + b'"', self._strict)[:-1].decode() + f"/{link.kind}"
        return self._package.relate(source, type, target, link.external)

    def _part_name(self, target: str) -> str:
        """The exported name of what a link leads to. A new part is written when it is first linked."""
        if target in self._package or target in self._names:
            return self._names.get(target, target)
        if feature := self._parts.get(target):
            kind = KINDS[feature.kind]
            name = self._names[target] = self._package.unused_name(kind.pattern)
            self._package.write(name, b"", kind.content_type)
            self._write_part(feature, name)
            return name
        record = self._snapshot.get(FILES, target)
        name = self._names[target] = self._package.unused_name(record["pattern"])
        self._package.write(name, record["content"], record["type"])
        ids = {id: self._relate(name, Link(*link)) for id, link in record["links"].items()}
        if any(id != new for id, new in ids.items()):
            _renumber_links(root := self._package.parse(name), ids)
            self._package.write(name, root)
        return name

    def _write_part(self, feature: Feature, name: str) -> None:
        element, is_new = self._element(feature, name), name != feature.part
        if is_new and feature.kind == "table":
            element.set("id", str(next(self._table_ids)))
        imported = self._snapshot.get(f"imported/{feature.owner.feature_collection(feature.kind)}", feature.id, {})
        if dump(element) != imported.get("xml"):
            self._package.write(name, element)
            self.changed_tables |= feature.kind == "table"
        kept = feature.record.get("links", {})
        self._unrelate(name, {id for id, link in imported.get("links", {}).items() if link not in kept.values()})

    def _write_side(self, sheet: Worksheet, part: str, sheet_root: xml.Element, kind_name: str) -> None:
        kind, features = KINDS[kind_name], sheet.features(kind_name)
        side, name = SIDES[kind.home], homes.side_part(self._package, part, sheet_root, kind.home)
        if not features:
            links = {link.id for link in self._package.relationships(part) if link.target == name}
            for element in [element for element in sheet_root if link_id(element) in links]:
                sheet_root.remove(element)
            self._unrelate(part, links)
            return
        root = homes.parse_side_part(self._package, name) if name else None
        before = None if root is None else dump(root)
        if root is None:
            root = load(in_dialect(side.template.encode(), self._strict))
        if name is None:
            name = self._package.unused_name(side.pattern)
            self._package.write(name, root, side.content_type)
            id = self._relate(part, Link(side.relationship, name))
            if side.tag:
                child_in_order(sheet_root, side.tag, SHEET_ORDER).set(link_attribute(self._strict), id)
        self._replace(name, root, kind, features, ())
        if dump(root) != before:
            side.tidy(root, self._book.sheets().index(sheet) + 1)
            self._package.write(name, root)

    def _attach(self, sheet: Worksheet, part: str, kind: str) -> list[str]:
        ids = [self._relate(part, Link.of_kind(kind, feature.part)) for feature in sheet.features(kind)]
        self._unrelate(part, {link.id for link in self._package.relationships(part, kind)} - set(ids))
        return ids

    def _list_tables(self, root: xml.Element, ids: list[str]) -> None:
        if {link_id(entry) for entry in root.iterfind("{*}tableParts/{*}tablePart")} == set(ids):
            return
        listing = child_in_order(root, "tableParts", SHEET_ORDER)
        listing.clear()
        listing.set("count", str(len(ids)))
        for id in ids:
            xml.add_child(listing, "tablePart", {link_attribute(self._strict): id})
        if not ids:
            root.remove(listing)

    def _unrelate(self, part: str, ids: set[str]) -> None:
        if ids:
            self._package.unrelate(part, *ids)
            self.unlinked = True


def _container(root: xml.Element, kind: Kind, order: Sequence[str]) -> xml.Element:
    if (container := homes.container_of(root, kind)) is not None:
        return container
    if not kind.extension:
        return child_in_order(root, kind.path[0], order)
    extensions = child_in_order(root, "extLst", order)
    tag = etree.QName(etree.QName(root).namespace, "ext")
    extension = etree.SubElement(extensions, tag, {"uri": kind.extension}, {"x14": X14})
    return etree.SubElement(extension, f"{{{X14}}}{kind.path[0]}")


def _renumber_links(root: xml.Element, ids: dict[str, str]) -> None:
    for holder, attribute in homes.link_attributes(root):
        holder.set(attribute, ids.get(value := holder.get(attribute, ""), value))


def _link_ids(elements: Iterable[xml.Element]) -> set[str]:
    return {holder.get(name, "") for element in elements for holder, name in homes.link_attributes(element)}


def _author_index(root: xml.Element, name: str) -> int:
    authors = child_in_order(root, "authors", ("authors", "commentList"))
    names = [author.text or "" for author in authors]
    if name not in names:
        xml.add_child(authors, "author").text = name
    return [*names, name].index(name)


def _set_before(element: xml.Element, name: str, value: str, *later: str) -> None:
    """Sets an attribute where Excel writes it, so that an unchanged element comes out as it went in."""
    moved = {key: element.attrib.pop(key) for key in map(str, element.keys()) if key in later or key.startswith("{")}
    element.attrib.update({name: value, **moved})
