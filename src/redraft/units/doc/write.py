"""A snapshot as a package. Only the parts whose stories changed are written again."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from redraft.core.ids import digest
from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT, Node, Seed, Tree
from redraft.ooxml import fragments, xml
from redraft.ooxml.package import Package
from redraft.units.doc import blocks, markup, tidying
from redraft.units.doc.read import NOTE_STORIES, canonical_part
from redraft.units.doc.resources import LINKS, LISTS, STYLES

ROOT_TAGS = {"body": "w:document", "header": "w:hdr", "footer": "w:ftr", **{kind: f"w:{kind}" for kind in NOTE_STORIES}}
RELATIONSHIP_ID = re.compile(r'( (?:r:\w+|o:relid)=")([^"]+)(?=")')
_NUMBERED = re.compile(r'(?: w:id|<wp:docPr id| w:numId| w:abstractNumId)="(\d{1,9})"')
_OWNED_BY_MARKUP = {"image", "hyperlink", "chart", "oleObject", "package", "header", "footer", "hdphoto", "control"}
_OWNED_BY_MARKUP |= {"diagramData", "diagramLayout", "diagramQuickStyle", "diagramColors", "aFChunk", "chartEx"}


def stories_of(tree: Tree) -> list[Seed]:
    tree.load_all()
    return [tree.seed(story) for story in tree.children(ROOT)]


class Writer:
    """Builds `package` from some stories. `numbers` then tells what each token became."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.package = Package.stored(snapshot)
        self.numbers: dict[str, str] = {}
        self._snapshot = snapshot
        self._main = self.package.main_part
        self._counters: dict[str, Iterator[int]] = {}
        self._lists: dict[str, str] = {}
        self._texts: list[str] = []
        self._stories: dict[str, tuple[Node, str]] = {}
        self._root: dict[str, str] = {}
        self._tidy = True

    def write(self, stories: Sequence[Seed], tidy: bool = True) -> Package:
        """A copy that is only to be laid out needs no tidying."""
        self._tidy = tidy
        self._texts = [blocks.write_blocks(story.children) for story in stories]
        pairs = [(story.node, text) for story, text in zip(stories, self._texts, strict=True)]
        changed = [digest(text) != node.props.get("digest") for node, text in pairs]
        self._root = {key: uri for key, uri in stories[0].node.props[markup.ATTRIBUTES].items() if ":" in key}
        if any(changed):
            reachable = self.package.reachable() if tidy else set()
            self._stories = {node.props["key"]: (node, text) for node, text in pairs if "key" in node.props}
            for (node, _), text in zip(pairs, tidying.consistent(pairs, changed), strict=True):
                if "part" in node.props and digest(text) != node.props["digest"]:
                    self._write_story(node, node.props["part"], text)
                elif "part" not in node.props and node.kind in NOTE_STORIES and text:
                    self._write_story(node, self._new_part(node.kind), tidying.separators(node.kind) + text)
            self.package.remove(*(reachable and reachable - self.package.reachable()))
        self._write_styles()
        self._write_lists()
        return self.package

    def _new_part(self, kind: str) -> str:
        folder = posixpath.dirname(self._main)
        name = posixpath.join(folder, f"{kind}.xml")
        if kind in ("header", "footer") or name in self.package:
            name = self.package.unused_name(posixpath.join(folder, f"{kind}{{}}.xml"))
        content = fragments.element(ROOT_TAGS.get(kind, f"w:{kind}"), self._root)
        self.package.write(name, content.encode(), markup.CONTENT_TYPE.format(kind))
        self.package.relate(self._main, kind, name)
        return name

    def _write_story(self, node: Node, part: str, text: str) -> None:
        before = self.package.read(part)
        text = self._resolved(part, text)
        if node.kind == "body":
            text = f"{node.props['preamble']}<w:body>{text}</w:body>"
        elif node.kind in ("header", "footer") and not text.endswith(("</w:p>", "/>", "</w:sdt>")):
            text += "<w:p/>"
        self._put(part, fragments.element(ROOT_TAGS[node.kind], node.props.get(markup.ATTRIBUTES, self._root), text))
        if self._tidy:
            self._tidy_after(node, part, before, text)

    def _tidy_after(self, node: Node, part: str, before: bytes, text: str) -> None:
        used = {id for _, id in RELATIONSHIP_ID.findall(text)}
        links = [link for link in self.package.relationships(part) if link.kind in _OWNED_BY_MARKUP]
        # A deleted picture or link must not stay in the file.
        self.package.unrelate(
            part, *(each.id for each in links if each.id not in used and f'"{each.id}"'.encode() in before)
        )
        tidying.sync_bound_data(self.package, before, text)
        if node.kind == "comments":
            tidying.forget_deleted_comments(self.package, text)

    def _put(self, part: str, text: str) -> None:
        data = (fragments.DECLARATION + text).encode()
        # Records can come from any client, so nothing leaves that is not well-formed.
        xml.parse(data, part)
        self.package.write(part, data)

    def _resolved(self, part: str, text: str) -> str:
        links: dict[str, str] = {}

        def resolve(found: re.Match[str]) -> str:
            family, key = found.groups()
            if family == "box":
                return "<w:txbxContent><w:p/></w:txbxContent>"
            if family in ("link", "story"):
                if key not in links:
                    links[key] = self._link(part, key) if family == "link" else self._story_link(key)
                return links[key]
            if found[0] not in self.numbers:
                self.numbers[found[0]] = str(next(self._counter(family)))
                if family == "list":
                    self._lists[self.numbers[found[0]]] = self._snapshot.get(LISTS, key, "")
            return self.numbers[found[0]]

        return markup.TOKEN.sub(resolve, text)

    def _counter(self, family: str) -> Iterator[int]:
        """Lists and each kind of note have numbers of their own. Everything else shares one series."""
        family = family if family in ("list", *blocks.NOTES) else ""
        if family not in self._counters:
            if family == "list":
                part = self.package.related(self._main, "numbering")
                taken = _NUMBERED.findall(canonical_part(self.package, part)) if part else []
            else:
                pattern = re.compile(rf'<w:{family} [^>]*?w:id="(\d{{1,9}})"') if family else _NUMBERED
                taken = [number for text in self._texts for number in pattern.findall(text)]
            self._counters[family] = count(max(map(int, taken), default=0) + 1)
        return self._counters[family]

    def _link(self, source: str, key: str) -> str:
        link = self._snapshot.get(LINKS, key, {"type": "hyperlink", "address": ""})
        return self.package.relate(source, link["type"], link.get("address") or self._add_part(link), "address" in link)

    def _add_part(self, link: dict[str, Any]) -> str:
        name: str = link.get("name", "")
        if name and name not in self.package:
            data = link["data"]
            self.package.write(name, data, link["content_type"])
            ids = {
                id: self.package.relate(
                    name, each["type"], each.get("address") or self._add_part(each), "address" in each
                )
                for id, each in link.get("links", {}).items()
            }
            if ids:
                text = fragments.canonical(xml.parse(data, name))
                self._put(name, RELATIONSHIP_ID.sub(lambda found: found[1] + ids.get(found[2], found[2]), text))
        return name

    def _story_link(self, key: str) -> str:
        node, text = self._stories.get(key) or (Node(key.partition("-")[0]), "")
        if (token := markup.token("story", key)) not in self.numbers:
            self.numbers[token] = self._new_part(node.kind)
            self._write_story(node, self.numbers[token], text)
        return self.package.relate(self._main, node.kind, self.numbers[token])

    def _extend(self, kind: str, arrange: Callable[[list[str]], list[str]]) -> None:
        part = self.package.related(self._main, kind) or self._new_part(kind)
        text = canonical_part(self.package, part)
        content = self._resolved(part, "".join(arrange(fragments.children(text))))
        self._put(part, fragments.element(f"w:{kind}", self._root | fragments.attributes(text), content))

    def _write_styles(self) -> None:
        styles = {id: style["markup"] for id, style in self._snapshot.items(STYLES)}

        def arrange(old: list[str]) -> list[str]:
            return [*(styles.pop(markup.attribute(each, "styleId"), each) for each in old), *styles.values()]

        if styles:
            self._extend("styles", arrange)

    def _write_lists(self) -> None:
        def arrange(old: list[str]) -> list[str]:
            kinds = ["w:numPicBullet", "w:abstractNum", "w:num"]
            for number, levels in self._lists.items():
                old.append(markup.tag("abstractNum", None, levels, abstractNumId=number))
                old.append(markup.tag("num", None, markup.tag("abstractNumId", number), numId=number))
            return [fragments.in_order(fragments.by_name(old), kinds)]

        if self._lists:
            self._extend("numbering", arrange)
