"""Says a file's content in the base's ids. Word numbers links, lists, notes and bookmarks afresh when it saves."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace
from rapidfuzz import fuzz, process

from redraft.core.ids import digest, fresh_id
from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT, Node, Seed, Tree
from redraft.ooxml import fragments
from redraft.ooxml.package import PARTS, Package, Relationship
from redraft.units.doc import atoms, markup, places, resources, sections
from redraft.units.doc.blocks import NOTES
from redraft.units.doc.dialect import DIALECT
from redraft.units.doc.read import NOTE_STORIES, read_package, read_stories
from redraft.units.doc.reread import wording
from redraft.units.doc.reread.reconcile import essence
from redraft.units.doc.styles import package_of, store_style, styles_of
from redraft.units.doc.write import RELATIONSHIP_ID

_TAG = re.compile(
    r"<w:(?:(?:[pr]|tbl)Style|basedOn|next|link|numId|bookmark\w+|(?:footnote|endnote|comment)\w*) [^>]*>"
    r'|<wp:docPr [^>]*>|<[^<>]* (?:r:\w+|o:relid)="[^>]*>'
)
_LEVEL_LOOK = re.compile(r'<w:(?:numFmt|start) w:val="([^"]*)"')
_THEME_LOOK = re.compile(rb'<a:(?:srgbClr val|latin typeface)="([^"]*)"')
_ALIKE = 50
_DEEPEST_LINK = 4


class Translator:
    """`base` gains the links, lists and styles that the file's content needs. `file` is the file in its own ids."""

    def __init__(self, base: Snapshot, package: Package, with_styles: bool) -> None:
        self.base, self.file = DIALECT.tree(base), DIALECT.tree(read_package(package, base.pages))
        self._package, self._with_styles = package, with_styles
        self._old_package = package_of(self.base)
        self._stories = self._match_stories()
        self._notes = {kind: self._match_notes(kind) for kind in NOTES}
        self._lists = self._match_lists()
        self._old_bookmarks, self._bookmark_names = (
            _bookmarks(self.base),
            {id: name for name, id in _bookmarks(self.file).items()},
        )
        self.style_ids: dict[str, str] = {}
        self._links: dict[tuple[str, str], str] = {}
        self._relationships: dict[str, dict[str, Relationship]] = {}
        self._old_links: dict[str, dict[str, list[str]]] = {}

    def stories(self) -> list[Seed]:
        if self._with_styles:
            self._take_theme()
            for id, style in styles_of(self.file).by_id.items():
                if styles_of(self.base).named(style.name, style.type):
                    self._style(id)
        seeds = [self._rehomed(seed) for seed in read_stories(self._package, self._rewrite)]
        order = {_name(self.base.peek(id)): index for index, id in enumerate(self.base.children(ROOT))}
        return sorted(filter(None, seeds), key=lambda seed: order.get(_name(seed.node), len(order)))

    def _rehomed(self, seed: Seed) -> Seed | None:
        node, children = seed
        if node.kind in NOTE_STORIES:
            # Separators stay as the base has them, and so does the order of notes, which shows nowhere.
            story = places.story(self.base, node.kind)
            order = {atoms.note_id(self.base, id): at for at, id in enumerate(self.base.children(story))}
            notes = [each for each in children if each.node.kind != "other"]
            notes.sort(key=lambda note: order.get(markup.attribute(note.node.raw, "id") or "", len(order)))
            return Seed(node, [*map(self.base.seed, self.base.children(story, "other")), *notes])
        if node.kind == "body":
            return seed
        if (name := self._stories.get(node.props["part"])) is None:
            return None
        return Seed(replace(node, props={markup.ATTRIBUTES: node.props[markup.ATTRIBUTES], **name}), children)

    def _match_stories(self) -> dict[str, dict[str, str]]:
        """The file's header or footer part -> the `part` or `key` of its story. A new one that is blank is left out."""
        olds, news = _margins(self.base), _margins(self.file)
        pairs: dict[int, int] = {}
        was, now = (
            {id: (tree.kind(id), wording.lines(tree, id)) for id in stories.values()}
            for tree, stories in ((self.base, olds), (self.file, news))
        )
        # Word keeps each in its place. Other programs shuffle them, so there the text counts for more.
        tests = [(True, True), (True, False), (False, True)]
        for by_place, by_text in tests if self._with_styles else [tests[0], tests[2], tests[1]]:
            for (place, new), (old_place, old) in product(news.items(), olds.items()):
                alike = (place == old_place or not by_place) and (was[old] == now[new] or not by_text)
                copy = not (by_text or self._with_styles) and now[new][1] and now[new] in was.values()
                if alike and not copy and new not in pairs and old not in pairs.values():
                    pairs[new] = old
        matched = {}
        for new in news.values():
            node = self.file.peek(new)
            if new in pairs:
                matched[node.props["part"]] = {
                    k: v for k, v in self.base.peek(pairs[new]).props.items() if k in ("part", "key")
                }
            elif self._with_styles or self._is_new(new):
                matched[node.props["part"]] = {"key": f"{node.kind}-{fresh_id():x}"}
        return matched

    def _is_new(self, story: int) -> bool:
        """Some programs write a blank header, or a copy of another, for each kind of page."""
        olds = (wording.lines(self.base, id) for id in self.base.children(ROOT, self.file.kind(story)))
        blank = not any(DIALECT.content(self.file, id) for id in places.paragraphs_under(self.file, story))
        return not blank and wording.lines(self.file, story) not in olds

    def _match_notes(self, kind: str) -> dict[str, str]:
        """By their text. Of those that read alike, one whose paragraph reads the same too comes first."""
        old, new = (dict(_notes(tree, kind)) for tree in (self.base, self.file))
        matched = {}
        for parts in (2, 1):
            waiting: dict[tuple[str, ...], list[str]] = {}
            for id, about in reversed(old.items()):
                waiting.setdefault(about[:parts], []).append(id)
            for id, about in new.items():
                if id not in matched and (alike := waiting.get(about[:parts])):
                    matched[id] = alike.pop()
                    del old[matched[id]]
        for id in [id for id in new if id not in matched]:
            texts = {old_id: text for old_id, (text, _) in old.items()}
            if best := process.extractOne(new[id][0], texts, scorer=fuzz.ratio, score_cutoff=_ALIKE):
                matched[id] = best[2]
                del old[best[2]]
        rest = [id for id in new if id not in matched]
        fresh = list(old) if len(old) == len(rest) else [markup.token(kind) for _ in rest]
        return matched | dict(zip(rest, fresh, strict=True))

    def _match_lists(self) -> dict[str, str]:
        """A list is the one that most of its items were in, if it still counts the same way."""
        old = dict(_items(self.base))
        votes = Counter((id, old[text]) for text, id in _items(self.file) if text in old)
        matched = {"0": "0"}
        if essence(styles_of(self.base).lists) == essence(styles_of(self.file).lists):
            return matched | {id: id for id in styles_of(self.base).lists}
        for (new_id, old_id), _ in votes.most_common():
            was, now = (
                styles_of(self.base).definition(self.base, old_id),
                styles_of(self.file).definition(self.file, new_id),
            )
            if not self._with_styles or _LEVEL_LOOK.findall(was)[:2] == _LEVEL_LOOK.findall(now)[:2]:
                matched.setdefault(new_id, old_id)
        return matched

    def _rewrite(self, part: str, text: str) -> str:
        return _TAG.sub(lambda found: self._rewrite_tag(part, found[0]), text)

    def _rewrite_tag(self, part: str, tag: str) -> str:
        name, own = fragments.name(tag), fragments.attributes(tag)
        if name.endswith("Style") or name in ("w:basedOn", "w:next", "w:link"):
            own["w:val"] = self._style(own.get("w:val", ""))
        elif name == "w:numId":
            own["w:val"] = self._list(own.get("w:val", "0"))
        elif name.startswith("w:bookmark"):
            bookmark = self._bookmark_names.get(own.get("w:id", ""), own.get("w:id", ""))
            own["w:id"] = self._old_bookmarks.get(bookmark) or markup.token("bookmark", digest(bookmark))
        elif name == "wp:docPr":
            own["id"] = markup.token("drawing")
        elif (kind := next((kind for kind in NOTES if name.startswith(f"w:{kind}")), None)) and "w:id" in own:
            own["w:id"] = self._notes[kind].get(own["w:id"], own["w:id"])
        rewritten = fragments.element(name, own)
        rewritten = RELATIONSHIP_ID.sub(lambda found: found[1] + self._link(part, found[2]), rewritten)
        if name.endswith("erReference") and 'r:id=""' in rewritten and tag.endswith("/>"):
            return ""
        return rewritten if tag.endswith("/>") else rewritten[:-2] + ">"

    def _style(self, id: str) -> str:
        if id not in self.style_ids and (style := styles_of(self.file).by_id.get(id)):
            old = styles_of(self.base).by_id.get(id)
            old = old if old and old.name == style.name else styles_of(self.base).named(style.name, style.type)
            self.style_ids[id] = old.id if old else styles_of(self.base).unused_id(id)
            if old is None or self._with_styles:
                text = markup.with_attributes(self._rewrite("", style.markup), "style", styleId=self.style_ids[id])
                if old is None or _style_look(text) != _style_look(old.markup):
                    store_style(self.base, text, shown=old is not None)
        return self.style_ids.get(id, id)

    def _list(self, id: str) -> str:
        if id not in self._lists:
            definition = styles_of(self.file).lists.get(id, "")
            if definition == styles_of(self.base).lists.get(id) and id not in self._lists.values():
                self._lists[id] = id
            else:
                levels = re.sub(
                    "<w:(?:pStyle|lvlPicBulletId) [^>]*/>", "", "".join(fragments.find_all(definition, "w:lvl"))
                )
                self.base.editor.put(resources.LISTS, key := digest(id, levels, self.file.snapshot().root), levels)
                self._lists[id] = markup.token("list", key)
        return self._lists[id]

    def _link(self, part: str, id: str) -> str:
        if part not in self._relationships:
            self._relationships[part] = {link.id: link for link in self._package.relationships(part)}
            self._old_links[part] = {}
            for identity, old_id in self._links_of_base(part):
                self._old_links[part].setdefault(identity, []).append(old_id)
        if (part, id) not in self._links:
            link = self._relationships[part].get(id)
            if link is None:
                new = ""
            elif link.kind in ("header", "footer"):
                name = self._stories.get(link.target, {})
                old = self._old_package.relationships(self._old_package.main_part)
                new = (
                    markup.token("story", name["key"])
                    if "key" in name
                    else next((each.id for each in old if each.target == name.get("part")), "")
                )
            else:
                value = _by_value(self._package, link)
                olds = self._old_links[part].get(_identity(value)) or [resources.store_link(self.base, value)]
                new = id if id in olds else olds[-1]
            self._links[part, id] = new
        return self._links[part, id]

    def _links_of_base(self, part: str) -> Iterator[tuple[str, str]]:
        """What the story of one of the file's parts could link to in the base."""
        for key, value in self.base.snapshot().items(resources.LINKS):
            yield _identity(value), markup.token("link", key)
        kind = next(
            (self.file.kind(id) for id in self.file.children(ROOT) if self.file.peek(id).props.get("part") == part),
            None,
        )
        if kind in ("body", *NOTE_STORIES):
            old = self.base.peek(places.story(self.base, kind or "")).props.get("part")
        else:
            old = self._stories.get(part, {}).get("part")
        for link in reversed(self._old_package.relationships(old)) if old else ():
            if link.kind not in (
                "header",
                "footer",
                "styles",
                "numbering",
                "settings",
                "glossaryDocument",
                *NOTE_STORIES,
            ):
                yield _identity(_by_value(self._old_package, link)), link.id

    def _take_theme(self) -> None:
        new, old = (each.related(each.main_part, "theme") for each in (self._package, self._old_package))
        if new and old and not self._package.relationships(new):
            theme = self._package.read(new)
            if _THEME_LOOK.findall(theme) != _THEME_LOOK.findall(self._old_package.read(old)):
                self.base.editor.put(PARTS, old, theme)


def _name(story: Node) -> object:
    return story.props.get("part") or story.props.get("key") if story.kind in ("header", "footer") else story.kind


def _margins(tree: Tree) -> dict[tuple[int, str], int]:
    """As `sections.references`, with sections by their number."""
    numbers = {holder: number for number, holder in enumerate(sections.holders(tree))}
    return {(numbers[holder], key): story for (holder, key), story in sections.references(tree).items()}


def _notes(tree: Tree, kind: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each note's id, with its text and that of its paragraph, in the order of their marks."""
    notes = {atoms.note_id(tree, id): id for id in tree.children(places.story(tree, f"{kind}s"), kind)}
    homes = {id: home for (each, id), home in atoms.referrers(tree).items() if each == kind} if notes else {}
    for id in filter(notes.__contains__, {**homes, **notes}):
        yield (
            id,
            (tree.plain(notes[id]).strip(), tree.peek(homes[id]).plain.replace("\u200b", "") if id in homes else ""),
        )


def _items(tree: Tree) -> Iterable[tuple[str, str]]:
    """(text, list id) for each item of a list."""
    styles = styles_of(tree)
    for id in places.paragraphs_under(tree, ROOT):
        if listed := styles.list_of(tree, tree.node(id).props):
            yield tree.peek(id).plain, listed[0]


def _bookmarks(tree: Tree) -> dict[str, str]:
    return {name: id for _, node in tree.load_all() for name, id in atoms.bookmarks_in(node).items()}


def _style_look(style: str) -> list[str]:
    parts = markup.properties_of(style)
    return [essence(parts.get(f"w:{name}", "")) for name in ("pPr", "rPr", "tblPr", "tcPr", "tblStylePr")]


def _by_value(package: Package, link: Relationship, depth: int = 0) -> dict[str, Any]:
    """A relationship as `resources.LINKS` keeps it. A part is named by its content, so it clashes with no other."""
    if link.external or link.target not in package:
        return {"type": link.type, "address": link.target}
    inner = package.relationships(link.target) if depth < _DEEPEST_LINK else []
    value: dict[str, Any] = {"type": link.type, "data": package.read(link.target)}
    value["links"] = {each.id: _by_value(package, each, depth + 1) for each in inner}
    stem, suffix = posixpath.splitext(link.target)
    name = f"{stem.rstrip('0123456789')}-{_identity(value)}{suffix}"
    return value | {"name": name, "content_type": package.content_type(link.target) or "application/octet-stream"}


def _identity(link: dict[str, Any]) -> str:
    address = unquote(link.get("address", "")).rstrip("/")
    return digest(address, link.get("data"), sorted(map(_identity, link.get("links", {}).values())))
