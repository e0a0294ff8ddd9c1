"""From a package to a deck's nodes."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from lxml import etree

from redraft.core.errors import RedraftError
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.core.tree import Node, Seed, plant
from redraft.ooxml import fragments, xml
from redraft.ooxml.namespaces import is_strict, namespace
from redraft.ooxml.package import CONTENT_TYPES, Package, Relationship
from redraft.units.slide import design, notes
from redraft.units.slide.deck import ANIMATED, CONTENT, MISSING, NUMBER, TAGS, numbers_in, slide_digests
from redraft.units.slide.flat import Props, flatten, is_set, under, whole
from redraft.units.slide.links import LinkReader, store_blob
from redraft.units.slide.origin import LINKS, ORIGIN, Origin, Original
from redraft.units.slide.paragraphs import raw_paragraph

_KINDS = {tag: kind for kind, tag in TAGS.items()}
_COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"
_DRAWING_OF_DIAGRAM = re.compile(rb'dataModelExt [^>]*?relId="([^"]+)"')
_LINK_IDS: list[Any] = [etree.XPath("//@r:*", namespaces={"r": namespace("r", strict)}) for strict in (False, True)]
_INDENTATION = re.compile(r"(/>|</[^>]*>|>(?=\s+<[^/]))\s+(?=<)")
_BY_PARAGRAPH = re.compile(r'spid="(\d+)"><p:txEl><p:pRg')
_MENTION = re.compile(r'(?: spid|Cxn id)="(\d+)"')
_DEEPEST_GROUP = 48


def read_package(package: Package, pages: Pages) -> Snapshot:
    root = package.parse(package.main_part)
    if xml.local_name(root) != "presentation":
        message = "The file is not a presentation, though its name says so."
        raise RedraftError("invalid-file", message, "Give it the extension that matches its content.")
    editor = Snapshot(pages).edit()
    parts = {name: (store_blob(editor, package.read(name)), type) for name, type in _content_types(package).items()}
    numbers = _slide_numbers(package, root)
    layouts = design.read_layouts(package)
    reader = _SlideReader(package, LinkReader(package, parts, numbers), {each.part: each.name for each in layouts})
    slides = [reader.slide(part, number) for part, number in numbers.items()]
    size = next(root.iterfind("{*}sldSz"), root)
    origin = Origin(
        parts=parts,
        slides=[
            Original(number, part, *slide_digests(seed))
            for (part, number), seed in zip(numbers.items(), slides, strict=True)
        ],
        layouts=layouts,
        width=whole(size.get("cx")) or 9144000,
        height=whole(size.get("cy")) or 6858000,
        strict=is_strict(root),
        design=design.design_digest(package, parts),
    )
    plant(editor, slides)
    editor.put_all(LINKS, reader.links.found.items())
    editor.put(ORIGIN, 0, origin)
    return editor.snapshot()


def _content_types(package: Package) -> dict[str, str]:
    known = {
        unquote(entry.get("PartName") or entry.get("Extension", "")).lower(): entry.get("ContentType", "")
        for entry in package.parse(CONTENT_TYPES).iter("{*}Default", "{*}Override")
    }
    keys = {name: unquote(name).lower() for name in package.names()}
    return {name: known.get(f"/{key}") or known.get(key.rpartition(".")[2], "") for name, key in keys.items()}


def _slide_numbers(package: Package, root: xml.Element) -> dict[str, int]:
    numbers: dict[str, int] = {}
    taken = {0}
    for entry, part in design.listed_parts(package, package.main_part, root.findall("{*}sldIdLst/*")):
        number = whole(entry.get("id"))
        taken.add(numbers.setdefault(part, max(255, *taken) + 1 if number in taken else number))
    return numbers


class _SlideReader:
    def __init__(self, package: Package, links: LinkReader, layouts: dict[str, str]) -> None:
        self.package, self.links, self.layouts = package, links, layouts
        self._diagrams: dict[str, dict[str, str]] = {}

    def slide(self, part: str, number: int) -> Seed:
        links = self.package.relationships(part)
        related = {link.kind: link.target for link in reversed(links) if link.target in self.package}
        markup, unnamed = self._markup(part, links)
        if fragments.name(markup) != "p:sld":
            raise xml.damaged(f"{part} is listed as a slide, but is none")
        props = flatten(markup)
        shapes = self._shapes(props.pop("cSld/spTree/shapes", ""), 0)
        props |= {"_number": number, "_layout": self.layouts.get(related.get("slideLayout", ""), "")}
        if unnamed:
            props["_links"] = unnamed
        if numbers := _BY_PARAGRAPH.findall(props.get("timing", "")):
            props[ANIMATED] = list(_paragraph_texts(shapes, numbers))
        if (mentioned := set(_MENTION.findall(markup))) and (missing := mentioned.difference(numbers_in(markup))):
            props[MISSING] = sorted(missing)
        spoken = related.get("notesSlide")
        spoken = spoken and self._markup(spoken, self.package.relationships(spoken))[0]
        return Seed(Node("slide", props), [notes.read_notes(spoken), *shapes])

    def _markup(self, part: str, links: list[Relationship]) -> tuple[str, dict[str, str]]:
        """A part with the usual prefixes and with tokens for ids, and the links that its markup does not name."""
        root = _with_usual_prefixes(self.package.parse(part))
        own = {link.id: link for link in links if link.kind not in notes.STRUCTURE}
        tokens = {id: self.links.token(link) for id, link in own.items()}
        unnamed = {id: token for id, token in tokens.items() if token}
        for value in _LINK_IDS[is_strict(root)](root):
            # An id that leads nowhere must not come to mean a link that is added later.
            value.getparent().set(value.attrname, tokens.get(value, ""))
            unnamed.pop(value, None)
        for link in own.values():
            # A diagram's data names its drawing by an id of the slide's, which therefore goes with the diagram.
            is_diagram = link.kind == "diagramData" and link.target in self.package
            found = _DRAWING_OF_DIAGRAM.search(self.package.read(link.target)) if is_diagram else None
            if found and (id := found[1].decode()) in unnamed:
                self._diagrams[tokens[link.id]] = {id: unnamed.pop(id)}
        markup = fragments.canonical(root)
        return (_INDENTATION.sub(r"\1", markup) if "\n" in markup else markup), unnamed

    def _shapes(self, markup: str, depth: int) -> list[Seed]:
        if depth > _DEEPEST_GROUP:
            raise RedraftError("too-large", f"Groups are nested over {_DEEPEST_GROUP} deep.", "Ungroup some of them.")
        return [self._shape(shape, depth) for shape in fragments.split(markup)]

    def _shape(self, markup: str, depth: int) -> Seed:
        tag = fragments.name(markup)
        if tag not in _KINDS and tag != "p:graphicFrame":
            return _opaque(markup)
        props = flatten(markup)
        if tag in _KINDS:
            inner = self._shapes(props.pop("shapes", ""), depth + 1) + _paragraphs(props)
            return Seed(Node(_KINDS[tag], props), inner)
        if under(props, "graphic/data/tbl/"):
            return _table(props)
        if drawing := self._diagrams.get(fragments.attributes(props.get(CONTENT)).get("r:dm", "")):
            props["_links"] = drawing
        return Seed(Node("chart" if props.get("graphic/data/@uri", "").endswith("/chart") else "object", props))


def _with_usual_prefixes(root: xml.Element) -> xml.Element:
    usual = {prefix: namespace(prefix, is_strict(root)) for prefix in "arp"}
    if next(root.iter(f"{{{_COMPATIBILITY}}}*"), None) is not None:
        usual["mc"] = _COMPATIBILITY
    kept: dict[Any, str] = {prefix: uri for prefix, uri in root.nsmap.items() if uri not in usual.values()}
    fresh = etree.Element(root.tag, dict(root.attrib), {**kept, **usual})
    # Moving an element makes it use the prefixes that its new parent declares.
    fresh.extend(root)
    return fresh


def _opaque(markup: str) -> Seed:
    """Ink, equations and other things that come with a fallback. Only their name and box are understood."""
    props: Props = {"_markup": markup}
    for tag, path in (("p:cNvPr", "nv/cNvPr"), ("a:off", "xfrm/off"), ("a:ext", "xfrm/ext"), ("p:ph", "nv/nvPr/ph")):
        within = fragments.find(markup, "a:xfrm") or fragments.find(markup, "p:xfrm") if "xfrm" in path else markup
        if found := fragments.find(within, tag):
            attributes = {f"{path}/@{key}": value for key, value in fragments.attributes(found).items()}
            props |= attributes if tag == "p:cNvPr" else {path: found}
    return Seed(Node("object", props))


def _paragraph_texts(shapes: Sequence[Seed], numbers: list[str]) -> Iterator[list[Any]]:
    for node, children in shapes:
        if node.kind == "group":
            yield from _paragraph_texts(children, numbers)
        elif node.kind == "shape" and node.props.get(NUMBER) in numbers:
            yield [node.props[NUMBER], [each.node.plain for each in children]]


def _paragraphs(props: Props) -> list[Seed]:
    return [Seed(raw_paragraph(each)) for each in fragments.split(props.pop("txBody/p", ""))]


def _table(props: Props) -> Seed:
    columns = [flatten(each) for each in fragments.split(props.pop("graphic/data/tbl/tblGrid/gridCol", ""))]
    rows = [flatten(each) for each in fragments.split(props.pop("graphic/data/tbl/tr", ""))]
    grid = [[flatten(each) for each in fragments.split(row.pop("tc", ""))] for row in rows]
    width = max([len(columns), *map(len, grid)])
    columns += [{"@w": "914400"}] * (width - len(columns))
    for cells in grid:
        cells += [{} for _ in range(width - len(cells))]
    _spans_to_flags(grid)
    children = [Seed(Node("column", {**column, "key": key})) for key, column in enumerate(columns)]
    for row, cells in zip(rows, grid, strict=True):
        texts = [_paragraphs(cell) for cell in cells]
        seeds = [Seed(Node("cell", {**cell, "column": key}), texts[key]) for key, cell in enumerate(cells)]
        children.append(Seed(Node("row", row), seeds))
    return Seed(Node("table", props), children)


def _spans_to_flags(grid: list[list[Props]]) -> None:
    """Only the covered cells are marked: spans follow from them, and so stay right as rows come and go."""
    for top, cells in enumerate(grid):
        for left, cell in enumerate(cells):
            across, down = whole(cell.pop("@gridSpan", None), 1), whole(cell.pop("@rowSpan", None), 1)
            if is_set(cell.get("@hMerge")) or is_set(cell.get("@vMerge")):
                continue
            for row, line in enumerate(grid[top : top + down]):
                for column, covered in enumerate(line[left : left + across]):
                    covered |= {flag: "1" for flag, on in (("@hMerge", column), ("@vMerge", row)) if on}
