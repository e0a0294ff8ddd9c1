"""How a deck's changes and conflicts read."""

import re
from collections.abc import Collection, Sequence
from typing import Any, cast

from redraft.core.changes import Change, Place
from redraft.core.dialect import Dialect
from redraft.core.richtext import Format
from redraft.core.snapshot import Id, Record, Snapshot
from redraft.core.tree import Node, Seed, Tree
from redraft.core.tree_conflicts import in_words, sentence
from redraft.core.tree_tables import column_of
from redraft.core.words import excerpt
from redraft.units.slide import charts, formats, geometry, paragraphs, tables
from redraft.units.slide.deck import ALT_TEXT, ANIMATED, CONTENT, MISSING, NAME, NUMBER, PLACEHOLDER, SHAPES, Deck
from redraft.units.slide.origin import ORIGIN
from redraft.units.slide.slides import footers_of
from redraft.units.slide.theme import THEME, record_name

_BOOKKEEPING = (
    "_number",
    "_frame",
    "key",
    "column",
    NUMBER,
    MISSING,
    "endParaRPr",
    "nv/kind",
    "nv/nvPr",
    "spPr",
    "tcPr",
    "pPr",
)
_ASPECTS = {
    NAME: "name",
    ALT_TEXT: "alt-text",
    "_layout": "layout",
    PLACEHOLDER: "layout",
    "@show": "visibility",
    "timing": "animation",
    ANIMATED: "animation",
    "transition": "animation",
    "_chart/data": "chart-data",
    "blipFill/blip": "picture",
    "blipFill/srcRect": "picture",
    "_markup": "object",
    "_links": "object",
}
_BY_ENDING = {
    "off": "shape-moved",
    "stCxn": "shape-moved",
    "endCxn": "shape-moved",
    "ext": "shape-resized",
    "chOff": "shape-resized",
    "chExt": "shape-resized",
    "hlinkClick": "link",
}
_SLIDE_LINK = re.compile(r'r:id="slide:(\d+)"')
_UNSHOWN = {
    "animation": "other animations or transition",
    "picture": "another picture or crop",
    "object": "other content",
}


class DeckDialect(Dialect):
    """Every tree that it is given is one that its `tree` made."""

    def tree(self, snapshot: Snapshot) -> Deck:
        return Deck(snapshot)

    def inherit(self, replaced: Format | None, before: Format | None, after: Format | None) -> Format:
        return paragraphs.inherit(replaced, before, after)

    def location(self, tree: Tree, id: int) -> str:
        return location(cast(Deck, tree), id)

    def place(self, tree: Tree, id: int) -> Place:
        return place(cast(Deck, tree), id)

    def noun(self, tree: Tree, id: int) -> str:
        return "shape" if tree.kind(id) in SHAPES else tree.kind(id)

    def content(self, tree: Tree, id: int) -> Any:
        if tree.kind(id) == "column":
            column = tree.children(tree.parent(id), "column").index(id)
            return "\n".join(row[column] for row in tables.values(cast(Deck, tree), tree.parent(id))).strip()
        deck = cast(Deck, tree)
        is_slide = tree.kind(id) == "slide"
        title, footers = (deck.title_shape(id), footers_of(deck, id).values()) if is_slide else (None, ())
        inner = sorted(tree.children(id), key=lambda each: (each != title, tree.kind(each) == "notes", each in footers))
        nodes = (each for child in inner or [id] for each in tree.walk(child))
        texts = (_words(deck, each) for each in nodes)
        text = "\n".join(filter(str.strip, texts))
        return text if len(text) <= 2000 else excerpt(text, 2000)

    def leader(self, tree: Tree, id: int) -> int | None:
        return column_of(tree, id) if tree.kind(id) == "cell" else None

    def referents(self, base: Tree, side: Tree, changed: Collection[int], among: Collection[int]) -> dict[int, int]:
        """The slides that links newly lead to, and the shapes that connectors are newly tied to."""
        slides = {str(base.node(id).props["_number"]): id for id in among if base.kind(id) == "slide"}

        def targets(deck: Deck, id: int) -> set[int | None]:
            if (node := deck.stored(id)) is None:
                return set()
            ends = {geometry.attached(deck, id, end) for end in geometry.ENDS if node.kind == "connector"}
            return ends.union(map(slides.get, _SLIDE_LINK.findall(repr(node)) if slides else ()))

        news = ((id, targets(cast(Deck, side), id)) for id in sorted(changed))
        found = ((target, id) for id, new in news if new for target in new - targets(cast(Deck, base), id))
        return {target: id for target, id in found if target and target in among}

    def blank_cell(self, tree: Tree, neighbour: int | None) -> Seed:
        return tables.blank_cell(cast(Deck, tree), neighbour)

    def aspect(self, node: Node, key: str) -> str | None:
        if (
            key in _BOOKKEEPING
            or key.startswith(("_glue/", "@xmlns", "@mc:", "cSld/spTree/"))
            or key.endswith("extLst")
        ):
            return None
        if node.kind == "table" and key == "xfrm/ext":
            return None
        if key == CONTENT:
            return "format" if node.kind == "chart" else "object"
        if key.startswith("_chart/") and key not in _ASPECTS:
            return "chart"
        return _ASPECTS.get(key) or _BY_ENDING.get(key.rpartition("/")[2], "format")

    def show(self, tree: Tree, id: int, keys: Collection[str]) -> Any:
        deck = cast(Deck, tree)
        aspect, props = self.aspect(deck.node(id), next(iter(keys))), deck.props(id)
        if aspect in ("shape-moved", "shape-resized"):
            names: Sequence[str] = ("left", "top") if aspect == "shape-moved" else ("width", "height")
            return {name: round(getattr(geometry.box(deck, id), name), 1) for name in names}
        if aspect in ("chart", "chart-data"):
            chart = charts.describe(deck, props)
            names = ("categories", "series") if aspect == "chart-data" else [key.partition("/")[2] for key in keys]
            return {name: chart[name] for name in names}
        if PLACEHOLDER in keys:
            return {"placeholder": slot.name if (slot := deck.slot(id)) else None}
        return formats.describe(deck, props, keys) or _UNSHOWN.get(aspect or "", "other formatting")

    def show_format(self, tree: Tree, format: dict[str, Any]) -> Any:
        return formats.describe(cast(Deck, tree), format, format) or "other formatting"

    def show_atom(self, atom: str) -> str | None:
        return "field" if atom.startswith("<a:fld") else "equation"

    def reword(self, change: Change) -> Change:
        where, before, after = sentence(change.location), change.before, change.after
        if change.kind == "shape-moved" and isinstance(after, dict):
            change.summary = f"{where} moved {_displacement(before, after)}"
        elif change.kind == "shape-moved":
            change.summary = f"{where} changed its place among the slide's layers or groups"
        elif change.kind == "shape-resized":
            sizes = ("{width:g} × {height:g}".format(**each) for each in (before, after))
            change.summary = "{} resized from {} to {} pt".format(where, *sizes)
        elif change.kind == "slide-moved":
            change.summary = f"{sentence(before)} moved to position {after.split()[-1]}"
        elif change.kind == "chart-data":
            change.summary = f"{where}: {_data_changes(before, after)}"
        return change

    def record_name(self, collection: str, id: Id, before: Record, after: Record) -> str | None:
        if collection == THEME:
            return record_name(str(id))
        # An origin ends with the slide size and the digest of its design.
        return "the design (masters, layouts or theme)" if collection == ORIGIN and before[3:] != after[3:] else None


DIALECT = DeckDialect()


def location(deck: Deck, id: int) -> str:
    kind, parent = deck.kind(id), deck.parent(id)
    if kind == "slide":
        return f"slide {deck.page(id)}"
    if kind in SHAPES:
        name = excerpt(deck.name(id), 40)
        return f"slide {deck.page(id)}, {kind} " + (
            f"“{name}”" if name else str(deck.all_shapes(deck.slide_of(id)).index(id) + 1)
        )
    siblings = deck.children(parent, kind)
    if kind == "notes" or (kind == "paragraph" and len(siblings) == 1):
        return location(deck, parent) + ", notes" * (kind == "notes")
    return f"{location(deck, parent)}, {'column' if kind == 'cell' else kind} {siblings.index(id) + 1}"


def place(deck: Deck, id: int) -> Place:
    return {"id": deck.shape_of(id) or deck.slide_of(id), "page": deck.page(id)}


def _words(deck: Deck, id: int) -> str:
    """A node's own. A slide's number says nothing of its content."""
    node = deck.peek(id)
    if node.kind != "chart" or not charts.has_part(deck, node.props):
        return "" if (node.plain == "‹#›" or node.plain.isdigit()) and '"slidenum"' in repr(node) else node.plain
    chart = charts.describe(deck, deck.props(id))
    names = chart["title"], *(each["name"] for each in chart["series"]), chart["category_title"], chart["value_title"]
    return f"{', '.join(filter(None, names))}: {', '.join(map(str, chart['categories']))}"


def _displacement(before: dict[str, float], after: dict[str, float]) -> str:
    steps = ((after["left"] - before["left"], "left", "right"), (after["top"] - before["top"], "up", "down"))
    moves = [f"{abs(step):.4g} pt {on if step > 0 else back}" for step, back, on in steps if abs(step) >= 0.05]
    return " and ".join(moves) or "slightly"


def _data_changes(before: dict[str, Any], after: dict[str, Any]) -> str:
    old, new = (
        {
            (each["name"], str(name)): value
            for each in side["series"]
            for name, value in zip(side["categories"], each["values"], strict=False)
        }
        for side in (before, after)
    )
    notes = []
    for index, noun in enumerate(("series", "category")):
        olds, news = (dict.fromkeys(key[index] for key in side) for side in (old, new))
        notes += [f"{noun} “{name}” added" for name in news if name not in olds]
        notes += [f"{noun} “{name}” removed" for name in olds if name not in news]
    notes += [
        f"{', '.join(key)} {in_words(old[key])} → {in_words(value)}"
        for key, value in new.items()
        if old.get(key, value) != value
    ]
    return "; ".join(notes[:4]) + f" and {len(notes) - 4} more" * (len(notes) > 4) or "data reordered"
