"""A document's styles and list definitions, and what a paragraph or run inherits from them."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.core.tree import Tree
from redraft.ooxml import fragments
from redraft.ooxml.package import PARTS, Package
from redraft.units.doc import markup
from redraft.units.doc.builtin_styles import BUILT_IN
from redraft.units.doc.read import canonical_part
from redraft.units.doc.resources import LISTS, STYLES

_CACHED = 16
_cache: dict[tuple[str | None, ...], Styles] = {}
_RAW_STYLE = re.compile(r'<w:p(?: [^>]*)?><w:pPr><w:pStyle w:val="([^"]*)"')
_HEADING = re.compile(r"heading (\d)", re.IGNORECASE)


class Style(NamedTuple):
    id: str
    name: str
    type: str
    markup: str

    @classmethod
    def read(cls, text: str) -> Style:
        id = markup.attribute(text, "styleId") or ""
        name = markup.attribute(fragments.find(text, "w:name")) or id
        # Word stores some built-in names in lower case, and shows them with capitals.
        name = name.upper() if name.startswith("toc ") else name.title() if name.islower() else name
        return cls(id, name, markup.attribute(text, "type") or "paragraph", text)

    def child(self, name: str) -> str | None:
        child: str | None = markup.properties_of(self.markup).get(f"w:{name}")
        return child


class Styles:
    """Immutable: ask `styles_of` again after adding a style."""

    def __init__(self, package: Package, added: Mapping[str, str] | None = None) -> None:
        self._package = package
        elements = self._elements("styles")
        texts = [each for each in elements if fragments.name(each) == "w:style"]
        self.by_id = {style.id: style for style in map(Style.read, [*texts, *(added or {}).values()])}
        self._defaults = "".join(each for each in elements if fragments.name(each) == "w:docDefaults")
        usual = [
            each for each in self.by_id.values() if markup.attribute(each.markup, "default") in ("1", "true", "on")
        ]
        self.normal = next((style.id for style in usual if style.type == "paragraph"), "")
        self._levels: dict[tuple[str, str | None], int | None] = {}
        self._inherited: dict[tuple[str, str], dict[str, Any]] = {}

    def named(self, name: str, type: str | None = None) -> Style | None:
        styles = [style for style in self.by_id.values() if type in (None, style.type)]
        return next((style for style in styles if style.name.lower() == name.lower()), None) or next(
            (style for style in styles if style.id.lower() == name.lower()), None
        )

    def unused_id(self, name: str) -> str:
        id = "".join(filter(str.isalnum, name))
        return id if id.isascii() and id and id not in self.by_id else f"Style{digest(name)[:8]}"

    def name(self, id: str | None) -> str:
        style = self.by_id.get(id or self.normal)
        return style.name if style else id or "Normal"

    def inherited(self, id: str | None, element: str) -> dict[str, Any]:
        """The children of `pPr`, `rPr` or `tblPr` that a style has, with those of the styles that it is based on."""
        if (id := id or "", element) not in self._inherited:
            chain, next_id = list[Style](), id
            while (style := self.by_id.get(next_id)) and style not in chain:
                chain.append(style)
                next_id = markup.attribute(style.child("basedOn")) or ""
            self._inherited[id, element] = _layered(*(markup.properties_of(s.child(element)) for s in chain[::-1]))
        return self._inherited[id, element]

    def layout(self, props: Mapping[str, Any]) -> dict[str, Any]:
        """The paragraph properties in effect."""
        return _layered(self._default["pPr"], self.inherited(self._paragraph_style(props), "pPr"), props)

    def font(self, props: Mapping[str, Any], format: Mapping[str, Any]) -> dict[str, Any]:
        """The character properties in effect for a run of a paragraph, apart from what a table's style adds."""
        styles = self._paragraph_style(props), markup.attribute(format.get("w:rStyle"))
        return _layered(self._default["rPr"], *(self.inherited(id, "rPr") for id in styles), format)

    def style_of(self, tree: Tree, id: int) -> str:
        """The id of a paragraph's style. It reads no more of a raw paragraph than it must."""
        raw = tree.peek(id).raw
        if raw is not None and "<w:pStyle" not in raw:
            return self.normal
        return found[1] if raw and (found := _RAW_STYLE.match(raw)) else self._paragraph_style(tree.node(id).props)

    def heading_level(self, tree: Tree, id: int) -> int | None:
        """From 1 to 9."""
        style, raw = self.style_of(tree, id), tree.peek(id).raw
        own = tree.node(id).props.get("w:outlineLvl") if raw is None or "<w:outlineLvl" in raw else None
        if (style, own) not in self._levels:
            if level := own or self.inherited(style, "pPr").get("w:outlineLvl"):
                self._levels[style, own] = number + 1 if 0 <= (number := markup.integer(level)) < 9 else None
            else:
                self._levels[style, own] = int(found[1]) if (found := _HEADING.fullmatch(self.name(style))) else None
        return self._levels[style, own]

    def list_of(self, tree: Tree, props: Mapping[str, Any]) -> tuple[str, int, str] | None:
        """(list id, level from 0, `bullet` or `number`) for an item of a list."""
        numbering = self.layout(props).get("w:numPr")
        id, level = (
            markup.attribute(fragments.find(numbering, "w:numId")),
            markup.integer(fragments.find(numbering, "w:ilvl")),
        )
        if id in (None, "0"):
            return None
        levels = fragments.find_all(self.definition(tree, id := id or ""), "w:lvl")
        chosen = next((each for each in levels if markup.integer(each, "ilvl") == level), None)
        kind = markup.attribute(fragments.find(chosen, "w:numFmt"))
        return None if kind == "none" else (id, level, "bullet" if kind == "bullet" else "number")

    def list_at(self, tree: Tree, id: int) -> tuple[str, int, str] | None:
        """`list_of` a paragraph, which is read only if it may be an item."""
        raw = tree.peek(id).raw
        if (
            raw is not None
            and "<w:numPr" not in raw
            and "w:numPr" not in self.inherited(self.style_of(tree, id), "pPr")
        ):
            return None
        return self.list_of(tree, tree.node(id).props)

    def definition(self, tree: Tree, list_id: str) -> str:
        found = markup.TOKEN.fullmatch(list_id)
        content: str = tree.editor.get(LISTS, found[2], "") if found else self.lists.get(list_id, "")
        return content

    @cached_property
    def lists(self) -> dict[str, str]:
        """`w:numId` -> the content of its definition."""
        elements = self._elements("numbering")
        abstract = {markup.attribute(each, "abstractNumId"): fragments.inner(each) for each in elements}
        return {
            markup.attribute(each, "numId") or "": abstract.get(
                markup.attribute(fragments.find(each, "w:abstractNumId")), ""
            )
            for each in elements
            if fragments.name(each) == "w:num"
        }

    @cached_property
    def _default(self) -> dict[str, dict[str, Any]]:
        return {name: markup.properties_of(fragments.find(self._defaults, f"w:{name}")) for name in ("pPr", "rPr")}

    def _paragraph_style(self, props: Mapping[str, Any]) -> str:
        return markup.attribute(props.get("w:pStyle")) or self.normal

    def _elements(self, kind: str) -> list[str]:
        part = self._package.related(self._package.main_part, kind)
        return fragments.children(canonical_part(self._package, part)) if part else []


def package_of(tree: Tree) -> Package:
    return Package.stored(tree.editor.snapshot())


def styles_of(tree: Tree) -> Styles:
    if "styles" not in tree.facts:
        snapshot = tree.editor.snapshot()
        if (key := (snapshot.fingerprint(PARTS), snapshot.fingerprint(STYLES))) not in _cache:
            if len(_cache) >= _CACHED:
                _cache.clear()
            _cache[key] = Styles(Package.stored(snapshot), {id: s["markup"] for id, s in snapshot.items(STYLES)})
            # Later reads must not go back to pages that this caller's store may no longer serve.
            _ = _cache[key].lists
        tree.facts["styles"] = _cache[key]
    styles: Styles = tree.facts["styles"]
    return styles


def store_style(tree: Tree, text: str, shown: bool) -> None:
    """A style that is not `shown` merely serves some paragraph, and is no change of its own."""
    style = Style.read(text)
    tree.editor.put(STYLES, style.id, {"markup": text, "name": style.name, "shown": shown})
    tree.facts.pop("styles", None)


def style_id(tree: Tree, name: str, type: str) -> str:
    """The id of a style, which is added first if it is one of Word's usual ones and the document lacks it."""
    styles = styles_of(tree)
    if style := styles.named(str(name), type):
        return style.id
    built_in = {key: style for key, text in BUILT_IN.items() if (style := Style.read(text)).type == type}
    if (style := built_in.get(str(name).lower())) is None:
        names = list(dict.fromkeys(s.name for s in [*styles.by_id.values(), *built_in.values()] if s.type == type))
        near = get_close_matches(str(name), names, 5, 0.4) or names[:8]
        hint = f"Use one of {', '.join(near)}, or see document.styles() and document.define_style()."
        raise RedraftError("not-found", f"There is no {type} style {name!r}.", hint)
    id = styles.unused_id(style.id)
    text = markup.with_attributes(style.markup, "style", styleId=id)
    store_style(tree, text.replace('w:val="Normal"', f'w:val="{styles.normal or "Normal"}"'), shown=False)
    return id


def _layered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win. In a few elements each attribute is inherited by itself."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            if key in merged and key in ("w:spacing", "w:ind", "w:rFonts"):
                value = fragments.with_attributes(merged[key], fragments.attributes(value))
            elif key in merged and key == "w:numPr":
                parts = markup.properties_of(merged[key]) | markup.properties_of(value)
                value = fragments.element(key, None, fragments.in_order(parts, ["w:ilvl", "w:numId"]))
            merged[key] = value
    return merged
