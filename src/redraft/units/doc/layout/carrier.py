"""The copy of a document that the engine lays out: plain, Transitional, and with markers for its pictures."""

import io
import re
import zipfile

from redraft.core.ids import digest
from redraft.core.tree import Tree
from redraft.ooxml import fragments
from redraft.ooxml.package import CONTENT_TYPES, PARTS, RELATIONSHIPS, Package, relationships_part
from redraft.units.doc import markup
from redraft.units.doc.layout import corrections
from redraft.units.doc.layout.builder import Builder
from redraft.units.doc.layout.resuming import Opening
from redraft.units.doc.layout.simplify import Asset
from redraft.units.doc.layout.stand_ins import SQUARE_FAMILY, marker_png, square_font
from redraft.units.doc.resources import LISTS, STYLES
from redraft.units.doc.styles import styles_of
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


Assets = dict[bytes, tuple[Asset, str | None]]
"""Each marker's PNG -> what it stands for, and the part whose link that is."""


class Carrier:
    """For a stretch of the body. Carriers with the same `key` give the same pages."""

    def __init__(self, tree: Tree, body: list[int], opening: Opening | None, total_pages: int | None) -> None:
        self._tree, self._builder = tree, Builder(tree, total_pages)
        self._stories = self._builder.stories(body, opening)
        shared = [tree.snapshot().fingerprint(name) for name in (PARTS, STYLES, LISTS)]
        self.key = digest(self._stories, self._builder.assets, shared)

    def packed(self) -> tuple[bytes, Assets]:
        return _packed(self._tree, Writer(self._tree.snapshot()).write(self._stories, tidy=False), self._builder)


def _packed(tree: Tree, package: Package, builder: Builder) -> tuple[bytes, Assets]:
    parts, assets = dict[str, bytes](), Assets()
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
    return _zipped(parts | _frame(main, types)), assets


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
