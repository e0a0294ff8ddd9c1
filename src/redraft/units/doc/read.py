"""A package as a snapshot: its parts as they came, and a tree of those that hold text."""

from collections.abc import Callable
from typing import Any

from lxml import etree

from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.core.tree import Node, Seed, plant
from redraft.ooxml import fragments, xml
from redraft.ooxml.package import RELATIONSHIPS, STRICT_RELATIONSHIPS, Package
from redraft.units.doc import blocks, markup

NOTE_STORIES = ("footnotes", "endnotes", "comments")
_DEEPEST = 200

Rewrite = Callable[[str, str], str]
"""(part name, its canonical markup) -> the markup to read."""


def read_package(package: Package, pages: Pages) -> Snapshot:
    editor = Snapshot(pages).edit()
    plant(editor, read_stories(package))
    package.store(editor)
    return editor.snapshot()


def read_stories(package: Package, rewrite: Rewrite = lambda part, text: text) -> list[Seed]:
    """A story's `digest` is that of its content as read: while it holds, the part is exported untouched."""
    main = package.main_part
    stories = [_story(package, "body", main, rewrite)]
    for kind in ("header", "footer"):
        links = [link for link in package.relationships(main, kind) if link.target in package and not link.external]
        stories += [_story(package, kind, part, rewrite) for part in dict.fromkeys(link.target for link in links)]
    for kind in NOTE_STORIES:
        # Every document has these stories, so that two drafts add their first notes to the same one.
        part = package.related(main, kind)
        stories.append(_story(package, kind, part, rewrite) if part else Seed(Node(kind)))
    return stories


def canonical_part(package: Package, part: str) -> str:
    """The part's markup, with the main namespace as `w` and that of relationships as `r`, all declared at its root."""
    root = package.parse(part)
    wanted = {"w": etree.QName(root).namespace or markup.MAIN}
    wanted["r"] = STRICT_RELATIONSHIPS if package.strict else RELATIONSHIPS
    aliased = any(uri in wanted.values() and wanted.get(prefix or "") != uri for prefix, uri in root.nsmap.items())
    if aliased or any(root.nsmap.get(prefix, uri) != uri for prefix, uri in wanted.items()):
        kept: dict[Any, str] = {prefix: uri for prefix, uri in root.nsmap.items() if uri not in wanted.values()}
        renamed = etree.Element(root.tag, dict(root.attrib), {**kept, **wanted})
        renamed.extend(root)
        root = renamed
    text = fragments.canonical(root)
    if "r" not in root.nsmap:
        text = text.replace(" ", f' xmlns:r="{wanted["r"]}" ', 1)
    return text


def _story(package: Package, kind: str, part: str, rewrite: Rewrite) -> Seed:
    text = rewrite(part, canonical_part(package, part))
    props: dict[str, Any] = {"part": part, markup.ATTRIBUTES: fragments.attributes(text)}
    elements = fragments.children(text)
    if kind == "body":
        if fragments.name(text) != "w:document":
            hint = "Check that its extension matches its content."
            raise RedraftError("invalid-file", "The file is an Office file, but not a Word document.", hint)
        props["preamble"] = "".join(each for each in elements if fragments.name(each) != "w:body")
        elements = [each for body in elements if fragments.name(body) == "w:body" for each in fragments.children(body)]
    try:
        seeds = blocks.read_blocks(elements)
        too_deep = _depth(seeds) > _DEEPEST
    except RecursionError:
        too_deep = True
    if too_deep:
        raise xml.damaged(f"the tables or content controls of {part} are nested too deeply")
    if kind == "body" and not any(seed.node.kind == "section" for seed in seeds):
        seeds.append(Seed(Node("section", raw="")))
    return Seed(Node(kind, props | {"digest": digest(blocks.write_blocks(seeds))}), seeds)


def _depth(seeds: list[Seed]) -> int:
    depth = 0
    while seeds := [child for seed in seeds for child in seed.children]:
        depth += 1
    return depth
