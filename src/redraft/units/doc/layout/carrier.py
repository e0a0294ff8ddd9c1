"""The copy of a document that the engine lays out: plain, Transitional, and with markers for its pictures."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT, Node, Seed, Tree
from redraft.ooxml import fragments
from redraft.ooxml.package import CONTENT_TYPES, RELATIONSHIPS, Package, relationships_part
from redraft.units.doc import blocks, markup, places, sections
from redraft.units.doc.inline import SECTION
from redraft.units.doc.layout import corrections
from redraft.units.doc.layout.simplify import Asset, Simple, simplify
from redraft.units.doc.layout.stand_ins import SQUARE_FAMILY, marker_png, square_font
from redraft.units.doc.styles import Styles, styles_of
from redraft.units.doc.write import Writer

PARAGRAPH_LINK = "https://paragraph.invalid/"
_STORY_KINDS = ("header", "footer", "footnotes", "endnotes")
_NEEDED_KINDS = (*_STORY_KINDS, "styles", "numbering", "theme", "settings")
_OWN_LINK = re.compile(r' r:(?:id|embed)="([pm]\d+(?:x\d+)?)"')
_STRICT = re.compile(r"http://purl\.oclc\.org/ooxml/(\w+)/(\w+)")
_IN_POINTS = re.compile(r'( w:(?!val)\w+|<w:(?:defaultTabStop|trHeight) w:val)="(-?[\d.]+)pt"')
_NOISE = re.compile(r' w:rsid\w*="\w*"| w14:\w+Id="\w*"')
_UNUSED = ("w:latentStyles", "w:rsids", "w:numPicBullet", "w:lvlPicBulletId")
_ALIGNED = re.compile(r'(<w:(?:jc|lvlJc|tab) w:val="|<w:| w:)(start|end)(?=["=]| w:(?:w|val="[a-z]))')


class Carrier(NamedTuple):
    """`assets` maps each marker's PNG to what it stands for, and the part whose link that is."""

    data: bytes
    assets: dict[bytes, tuple[Asset, str | None]]
    whole: bool


def build(snapshot: Snapshot, tree: Tree, characters: int | None) -> Carrier:
    """With `characters`, the body is cut short after about so many."""
    builder = _Builder(tree, characters)
    stories = [builder.story(id) for id in tree.children(ROOT) if tree.kind(id) != "comments"]
    package = Writer(snapshot).write(stories, tidy=False)
    parts, assets = dict[str, bytes](), dict[bytes, tuple[Asset, str | None]]()
    main = package.main_part
    needed = [link for link in package.relationships(main) if link.kind in _NEEDED_KINDS and link.target in package]
    types = ""
    shared: list[str] = []
    for part, kind in {**{link.target: link.kind for link in needed}, main: "document.main"}.items():
        text, links = _plain(package, part), []
        text = corrections.numbering(text, styles_of(tree)) if kind == "numbering" else text
        for id in dict.fromkeys(_OWN_LINK.findall(text)):
            if id in builder.assets:
                parts[name := f"word/media/{id}.png"] = marker = marker_png(len(assets))
                assets[marker] = builder.assets[id]
                links.append(_link(id, "image", f"/{name}"))
            else:
                links.append(_link(id, "hyperlink", PARAGRAPH_LINK + id[1:], "External"))
        shared += links
        if part == main:
            # The engine looks up every story's links among the body's.
            links = shared
            links += [_link(link.id, link.kind, f"/{link.target}") for link in needed]
            links.append(_link("fonts", "fontTable", "/word/square.xml"))
        parts[part], parts[relationships_part(part)] = text.encode(), _links(links)
        theme = "application/vnd.openxmlformats-officedocument.theme+xml"
        types += _override(part, theme if kind == "theme" else markup.CONTENT_TYPE.format(kind))
    return Carrier(_zipped(parts | _frame(main, types)), assets, builder.whole)


class _Builder:
    def __init__(self, tree: Tree, characters: int | None) -> None:
        self._tree, self._left = tree, characters
        self._part: str | None = None
        self.assets: dict[str, tuple[Asset, str | None]] = {}
        self.whole = True

    def story(self, id: int) -> Seed:
        node, children = self._tree.peek(id), self._shown(id)
        self._part = node.props.get("part")
        seeds = list(self._body(children) if node.kind == "body" else self._seeds(children))
        return Seed(replace(node, props=node.props | {"digest": ""}), seeds)

    def _body(self, children: list[int]) -> Iterator[Seed]:
        for id, seed in zip(children, self._seeds(children), strict=True):
            yield seed
            if self._left is not None and self._left < 0 and id != children[-1]:
                self.whole = False
                following = children[children.index(id) + 1]
                yield Seed(Node("section", corrections.section(self._tree, sections.holder_for(self._tree, following))))
                return

    def _shown(self, parent: int) -> list[int]:
        tree = self._tree
        if tree.kind(parent) == "textbox":
            # The engine misplaces a table in a text box.
            return [id for id in places.paragraphs_under(tree, parent) if tree.children(id) == []]
        separators = tree.kind(parent) in _STORY_KINDS[2:]
        return [id for id in places.blocks(tree, parent) if separators or tree.kind(id) != "other"]

    def _seeds(self, ids: list[int]) -> Iterator[Seed]:
        tree = self._tree
        for index, id in enumerate(ids):
            node = tree.peek(id)
            if node.kind == "paragraph":
                near = [self._style(ids[at]) if 0 <= at < len(ids) else None for at in (index - 1, index + 1)]
                node = self._paragraph(id, (near[0] == self._style(id), near[1] == self._style(id)))
            elif node.kind == "section":
                node = Node("section", corrections.section(tree, id))
            elif node.kind == "table" and node.raw:
                node = replace(node, raw=corrections.table(node.raw))
            yield Seed(node, list(self._seeds(self._shown(id))))

    def _style(self, id: int) -> str | None:
        return styles_of(self._tree).style_of(self._tree, id) if self._tree.kind(id) == "paragraph" else None

    def _paragraph(self, id: int, alike: tuple[bool, bool]) -> Node:
        tree, node = self._tree, self._tree.peek(id)
        if node.raw is not None and not sections.ends_section(node):
            simple = _simplify_raw(styles_of(tree), id, node.raw, alike)
        else:
            props = corrections.paragraph(styles_of(tree), tree.node(id).props, *alike)
            props |= {SECTION: corrections.section(tree, id)} if SECTION in props else {}
            simple = simplify(id, replace(tree.node(id), props=props))
        self.assets |= {key: (asset, self._part) for key, asset in simple.assets.items()}
        if self._left is not None:
            self._left -= max(len(node.plain), 30)
        return Node("paragraph", raw=simple.markup)


@lru_cache(maxsize=1 << 15)
def _simplify_raw(styles: Styles, id: int, raw: str, alike: tuple[bool, bool]) -> Simple:
    node = blocks.thaw(Node("paragraph", raw=raw))
    return simplify(id, replace(node, props=corrections.paragraph(styles, node.props, *alike)))


def _plain(package: Package, part: str) -> str:
    """The engine reads only Transitional markup, and spends time on every attribute and namespace that it must keep."""
    text = _NOISE.sub("", fragments.canonical(package.parse(part)))
    for name in _UNUSED:
        for element in fragments.find_all(text, name):
            text = text.replace(element, "")
    if "purl.oclc.org" in text:
        text = _STRICT.sub(r"http://schemas.openxmlformats.org/\1/2006/\2", text)
        text = _IN_POINTS.sub(lambda found: f'{found[1]}="{markup.twips(float(found[2]))}"', text)
        text = _ALIGNED.sub(lambda found: found[1] + ("left" if found[2] == "start" else "right"), text)
    start = fragments.start_tag(text)
    rest = text[len(start) :]
    own = {key: uri for key, uri in fragments.attributes(start).items() if key.startswith("xmlns")}
    used = {key: uri for key, uri in own.items() if key == "xmlns" or f"{key[6:]}:" in rest or f"<{key[6:]}:" in start}
    return markup.opening(fragments.name(start), {markup.ATTRIBUTES: used}) + rest if rest else text


def _link(id: str, kind: str, target: str, mode: str | None = None) -> str:
    return fragments.element(
        "Relationship", {"Id": id, "Type": f"{RELATIONSHIPS}/{kind}", "Target": target, "TargetMode": mode}
    )


def _links(links: list[str]) -> bytes:
    namespace = {"xmlns": "http://schemas.openxmlformats.org/package/2006/relationships"}
    return fragments.element("Relationships", namespace, "".join(links)).encode()


def _override(part: str, content_type: str) -> str:
    return fragments.element("Override", {"PartName": f"/{part}", "ContentType": content_type})


def _frame(main: str, overrides: str) -> dict[str, bytes]:
    """The package's own parts, and the embedded square font. Its key of zeros leaves the font's bytes as they are."""
    embedded = fragments.element(
        "w:embedRegular", {"r:id": "font", "w:fontKey": "{00000000-0000-0000-0000-000000000000}"}
    )
    font = markup.tag("font", None, embedded, name=SQUARE_FAMILY)
    overrides += '<Default Extension="png" ContentType="image/png"/>'
    overrides += _override("word/square.xml", markup.CONTENT_TYPE.format("fontTable"))
    overrides += _override("word/fonts/square.odttf", "application/vnd.openxmlformats-officedocument.obfuscatedFont")
    return {
        CONTENT_TYPES: Package.blank().read(CONTENT_TYPES).replace(b"</Types>", f"{overrides}</Types>".encode()),
        "_rels/.rels": _links([_link("main", "officeDocument", main)]),
        "word/square.xml": fragments.element(
            "w:fonts", {"xmlns:w": markup.MAIN, "xmlns:r": RELATIONSHIPS}, font
        ).encode(),
        "word/_rels/square.xml.rels": _links([_link("font", "font", "fonts/square.odttf")]),
        "word/fonts/square.odttf": square_font(),
    }


def _zipped(parts: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()
