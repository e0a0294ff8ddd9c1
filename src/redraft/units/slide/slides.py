"""Slides coming from layouts and from one another."""

from collections import Counter

from redraft.core import richtext
from redraft.core.errors import RedraftError
from redraft.core.tree import ROOT, Node, Seed
from redraft.ooxml.namespaces import declarations
from redraft.units.slide import arranging
from redraft.units.slide.deck import NAME, PLACEHOLDER, Deck, fresh_number
from redraft.units.slide.flat import flatten
from redraft.units.slide.notes import EMPTY_TREE, read_notes
from redraft.units.slide.origin import FOOTERS, Layout, Slot, family
from redraft.units.slide.paragraphs import raw_paragraph

_FOOTER_NAMES = {"ftr": "Footer", "dt": "Date", "sldNum": "Slide Number"}
_TEXT_SLOTS = ("obj", "body", "subTitle")


def find_layout(deck: Deck, which: str | int | None) -> Layout:
    """By default, of those with a title and one placeholder for content, the one that most slides have."""
    layouts = deck.origin.layouts
    if which is None:
        roles = ([slot.type for slot in each.slots if slot.type not in FOOTERS] for each in layouts)
        usual = [each for each, types in zip(layouts, roles, strict=True) if sorted(types) == ["obj", "title"]]
        uses = Counter(deck.props(slide)["_layout"] for slide in deck.slides() if usual[1:])
        found = max(usual or layouts[1:2] or layouts, key=lambda each: uses[each.name], default=None)
    elif isinstance(which, str):
        found = next((each for each in layouts if each.name.casefold() == which.casefold()), None)
    else:
        found = layouts[which - 1] if type(which) is int and 1 <= which <= len(layouts) else None
    if found is None:
        raise RedraftError(
            "not-found", f"There is no layout {which!r}.", f"Use one of: {', '.join(each.name for each in layouts)}."
        )
    return found


def add_slide(deck: Deck, layout: Layout, index: int | None) -> int:
    """It shows the footer, date and number that the slide before it shows."""
    earlier = deck.slides()[:index]
    markup = (
        f"<p:sld {declarations('a', 'r', 'p', strict=deck.origin.strict)}><p:cSld><p:spTree>{EMPTY_TREE}</p:spTree>"
        "</p:cSld><p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sld>"
    )
    props = flatten(markup) | {"_number": fresh_number(), "_layout": layout.name}
    slide = deck.add(ROOT, Seed(Node("slide", props), [read_notes(None)]), index)
    footers = {type: shape for before in earlier[-1:] for type, shape in footers_of(deck, before).items()}
    for slot in layout.slots:
        if slot.type not in FOOTERS:
            add_placeholder(deck, slide, slot)
        elif slot.type in footers:
            add_placeholder(deck, slide, slot, [*map(deck.seed, deck.children(footers[slot.type]))])
    return slide


def footers_of(deck: Deck, slide: int) -> dict[str, int]:
    marks = ((deck.placeholder(shape), shape) for shape in deck.children(slide, "shape"))
    return {mark[0]: shape for mark, shape in marks if mark and mark[0] in FOOTERS}


def add_placeholder(deck: Deck, slide: int, slot: Slot, paragraphs: list[Seed] | None = None) -> int:
    props = arranging.named(deck, slide, "Placeholder") | {
        PLACEHOLDER: slot.mark,
        "spPr": "",
        "txBody/lstStyle": "<a:lstStyle/>",
    }
    props["nv/kind"] = '<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>'
    if (name := _FOOTER_NAMES.get(slot.type, slot.name)) and name not in map(deck.name, deck.shapes(slide)):
        props[NAME] = name
    return deck.add(slide, Seed(Node("shape", props), paragraphs or [Seed(raw_paragraph("<a:p/>"))]))


def duplicate_slide(deck: Deck, slide: int) -> int:
    """Comments stay with the original, and so do the ids by which PowerPoint tells slides apart."""
    props = deck.props(slide)
    links = {
        id: token
        for id, token in props.get("_links", {}).items()
        if getattr(deck.link(token), "kind", "") != "comments"
    }
    changes = {"_number": fresh_number(), "_links": links or None, "cSld/extLst": None, "extLst": None}
    return deck.add(
        ROOT, Seed(Node("slide", richtext.updated(props, changes)), deck.seed(slide).children), deck.index(slide) + 1
    )


def set_layout(deck: Deck, slide: int, layout: Layout) -> None:
    """Content moves to the matching placeholders. What finds none stays where it is."""
    if layout == deck.layout(slide):
        return
    free = list(layout.slots)
    marked = [(shape, mark) for shape in deck.shapes(slide) if (mark := deck.placeholder(shape))]
    for shape, (type, index) in sorted(marked, key=lambda pair: deck.is_empty_placeholder(pair[0])):
        fitting = [slot for slot in free if _fits(slot.type, type, deck.kind(shape))]
        if slot := min(fitting, key=lambda slot: (slot.type != type, slot.index != index), default=None):
            free.remove(slot)
            deck.set_props(shape, {PLACEHOLDER: slot.mark})
        elif deck.is_empty_placeholder(shape):
            deck.delete(shape)
        else:
            arranging.release_placeholder(deck, shape)
            if family(type) == "body":
                deck.set_props(
                    shape,
                    {PLACEHOLDER: '<p:ph type="body" idx="4294967295"/>' if deck.kind(shape) == "shape" else None},
                )
    deck.set_props(slide, {"_layout": layout.name})
    for slot in free:
        if slot.type not in FOOTERS:
            add_placeholder(deck, slide, slot)


def _fits(slot: str, type: str, kind: str) -> bool:
    if family(type) != "body":
        return family(slot) == family(type)
    return slot in (type, "obj") or (kind == "shape" and type in _TEXT_SLOTS and slot in _TEXT_SLOTS)
