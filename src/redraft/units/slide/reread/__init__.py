"""Takes in a deck that was exported, edited elsewhere and saved."""

from collections.abc import Hashable
from typing import cast

from msgspec.structs import replace

from redraft.core import richtext
from redraft.core.changes import Notice
from redraft.core.ids import fresh_id
from redraft.core.pages import Pages
from redraft.core.richtext import Span
from redraft.core.snapshot import Snapshot
from redraft.core.tree import Node, Tree
from redraft.core.tree_align import align
from redraft.ooxml.package import Package
from redraft.units.slide import charts, design, tables
from redraft.units.slide.deck import ANIMATED, CONTENT, NUMBER, SHAPES, Deck
from redraft.units.slide.dialect import DeckDialect
from redraft.units.slide.export.output import without_dead_links
from redraft.units.slide.export.shapes import written_props
from redraft.units.slide.export.timing import with_current_timing
from redraft.units.slide.flat import Props
from redraft.units.slide.geometry import EMU, HUGS
from redraft.units.slide.origin import BLOBS, LINKS, ORIGIN
from redraft.units.slide.paragraphs import FIELD
from redraft.units.slide.read import read_package
from redraft.units.slide.reread.converted import Converter
from redraft.units.slide.theme import THEME, themed_package

_LANGUAGES = dict.fromkeys(("@lang", "@altLang", "@noProof"), "")
_CONVERTED = (
    "The file was saved by a program that rewrites a deck's design. Its slides, shapes, text, positions, formats, "
    "tables, chart data and notes were taken. The masters, layouts, animations, effects and the styling of tables and "
    "charts stay as they were here."
)


def reread(package: Package, base: Snapshot) -> tuple[Snapshot, list[Notice]]:
    file = read_package(package, Pages())
    old, new = Deck(base), Deck(file)
    sent = themed_package(old)
    is_same_design = design.design_digest(sent, old.origin.parts) == new.origin.design
    is_faithful = is_same_design or _is_from_powerpoint(package)
    is_alike = _size(old) == _size(new) and design.palettes(sent) & design.palettes(package)
    converter = Converter(base, file) if is_alike and not is_faithful else None
    editor = align(_Rereading(is_faithful, converter), base, file).edit()
    for collection in BLOBS, LINKS:
        fresh = (name for name in file.names(collection) if base.fingerprint(collection, name) is None)
        editor.put_all(collection, ((name, file.get(collection, name)) for name in fresh))
    if converter:
        return editor.snapshot(), [Notice("design-kept", _CONVERTED)]
    origin = new.origin
    if is_same_design:
        # Edits to the theme stay edits, and so make no change of design.
        origin = replace(origin, design=old.origin.design)
    else:
        editor.drop(THEME)
    editor.put(ORIGIN, 0, origin)
    return editor.snapshot(), []


def _is_from_powerpoint(package: Package) -> bool:
    parts = (package.related("", kind) for kind in ("extended-properties", "extendedProperties"))
    return any("PowerPoint" in (package.parse(part).findtext("{*}Application") or "") for part in parts if part)


def _size(deck: Deck) -> tuple[int, int]:
    return round(deck.origin.width / EMU), round(deck.origin.height / EMU)


class _Rereading(DeckDialect):
    """A `faithful` program keeps slides' numbers. With a `converter`, each slide is first restated in our terms."""

    def __init__(self, faithful: bool, converter: Converter | None) -> None:
        self._faithful, self._converter = faithful, converter
        self._keys: dict[tuple[int, int], int] = {}
        """(table, key) in the file -> the column's key here."""
        self._file: Tree | None = None

    def identity(self, tree: Tree, id: int) -> Hashable | None:
        deck, kind = cast(Deck, tree), tree.kind(id)
        if kind == "column":
            return tuple(row[tree.index(id)] for row in tables.values(deck, tree.parent(id))[:1])
        if kind == "cell":
            return ("key", self._key(tree, id) if tree is self._file else deck.props(id)["column"])
        if kind == "slide":
            return deck.props(id)["_number"] if self._faithful else None
        return deck.props(id).get(NUMBER) if kind in SHAPES else kind == "notes"

    def reconcile(self, base: Tree, id: int, file: Tree, file_id: int) -> Node | None:
        old_deck, new_deck = cast(Deck, base), cast(Deck, file)
        self._file = file
        if self._converter and base.kind(id) == "slide":
            self._converter.restate(old_deck, id, new_deck, file_id)
        old, new = base.node(id), file.node(file_id)
        if old.kind == "paragraph":
            return None if _wording(old_deck, old) == _wording(new_deck, new) else file.peek(file_id)
        if old.kind == "column":
            self._keys[new.parent, new.props["key"]] = old.props["key"]
        sent = with_current_timing(old_deck, id) if old.kind == "slide" else old.props
        sent = _as_sent(old_deck, written_props(old_deck, id) if old.kind in SHAPES else sent)
        come = _as_sent(new_deck, new.props)
        keys = (key for key in {**sent, **come} if key not in ("key", "column", ANIMATED) and "_glue/" not in key)
        changes = {key: come.get(key) for key in keys if sent.get(key) != come.get(key)}
        if "timing" in changes:
            changes[ANIMATED] = come.get(ANIMATED)
        if old.kind == "chart" and CONTENT in changes and charts.is_same_chart(old_deck, sent, new_deck, new.props):
            del changes[CONTENT]
        elif old.kind == "chart" and CONTENT in changes:
            # The file's part is taken whole. What differs in it is noted as an edit too, for a draft's edit to meet.
            changes |= charts.edits_between(old_deck, old.props, new_deck, new.props)
        is_derived = old.kind == "connector" or HUGS in old.props
        if is_derived and any(key.startswith(("spPr/xfrm/", "nv/kind/")) for key in changes):
            return new
        if old.kind == "table" and "xfrm/ext" not in old.props:
            changes.pop("xfrm/ext", None)
        return replace(old, props=richtext.updated(old.props, changes)) if changes else None

    def adopt(self, file: Tree, file_id: int) -> Node:
        node = file.peek(file_id)
        if node.kind == "slide" and self._converter:
            return self._converter.adopt(cast(Deck, file), file_id)
        if node.kind == "column":
            key = self._keys[node.parent, node.props["key"]] = fresh_id()
            return replace(node, props={**node.props, "key": key})
        return replace(node, props={**node.props, "column": self._key(file, file_id)}) if node.kind == "cell" else node

    def _key(self, file: Tree, cell: int) -> int:
        return self._keys[file.parent(file.parent(cell)), file.node(cell).props["column"]]


def _as_sent(deck: Deck, props: Props) -> Props:
    """Without empty elements, or the links to deleted slides that export leaves out."""
    kept = ((key, without_dead_links(deck, value) if isinstance(value, str) else value) for key, value in props.items())
    return {key: value for key, value in kept if value != ""}


def _wording(deck: Deck, paragraph: Node) -> tuple[Props, list[Span]]:
    """Without what PowerPoint adds or updates by itself: languages, the end mark, and what a field shows."""
    spans = (
        Span("#" if FIELD in span.format else span.text, _as_sent(deck, span.format | _LANGUAGES), span.atom)
        for span in paragraph.text or ()
    )
    return {key: value for key, value in paragraph.props.items() if value and key != "endParaRPr"}, richtext.tidy(spans)
