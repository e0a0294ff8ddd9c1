"""`inspect presentation`, `slide N`, `layouts`, `layout NAME` and `search WORDS`."""

from collections import Counter
from typing import Any

from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.core.words import excerpt
from redraft.render.scene import Rect
from redraft.units.slide import charts, formats, geometry, objects, tables
from redraft.units.slide.deck import ALT_TEXT, Deck
from redraft.units.slide.dialect import location
from redraft.units.slide.geometry import EMU
from redraft.units.slide.origin import Layout
from redraft.units.slide.slides import find_layout
from redraft.units.slide.theme import describe_theme

_TYPES = {
    "ctrTitle": "title",
    "subTitle": "subtitle",
    "obj": "content",
    "pic": "picture",
    "tbl": "table",
    "ftr": "footer",
    "dt": "date",
    "sldNum": "slide_number",
    "dgm": "diagram",
    "clipArt": "picture",
}
_SHOWN = ("spPr/geometry", "spPr/fill", "spPr/xfrm/@rot", "nv/cNvPr/hlinkClick", ALT_TEXT)
_LISTED_SLIDES = 200
_LISTED_MATCHES = 100


def placeholder_type(type: str) -> str:
    return _TYPES.get(type, type)


def rounded_box(box: Rect) -> dict[str, float]:
    return {name: round(float(value), 2) for name, value in box._asdict().items()}


def shape_text(deck: Deck, shape: int) -> str:
    match deck.kind(shape):
        case "table":
            return "\n".join("\t".join(row) for row in tables.values(deck, shape))
        case "group":
            return "\n".join(filter(None, (shape_text(deck, each) for each in deck.shapes(shape))))
        case "object":
            return objects.inner_text(deck, shape)
    return deck.text(shape)


def runs_of(deck: Deck, paragraph: int) -> list[dict[str, Any]]:
    """Neighbours that differ only in what is not shown are one."""
    runs: list[tuple[str, dict[str, Any]]] = []
    for span in deck.node(paragraph).text or ():
        look = formats.describe(deck, span.format, span.format)
        if runs and runs[-1][1] == look:
            runs[-1] = runs[-1][0] + span.text, look
        elif span.text:
            runs.append((span.text, look))
    return [{"text": text, **look} for text, look in runs]


def presentation(snapshot: Snapshot, start: str = "1") -> dict[str, Any]:
    deck = Deck(snapshot)
    slides, first = deck.slides(), _position(start)
    if first != 1:
        deck.slide_at(first)
    listed = slides[first - 1 :][:_LISTED_SLIDES]
    overview = {
        "width": round(deck.origin.width / EMU, 2),
        "height": round(deck.origin.height / EMU, 2),
        "slide_count": len(slides),
        "slides": [_summary(deck, slide) for slide in listed],
        "layouts": [layout.name for layout in deck.origin.layouts],
        "theme": describe_theme(deck),
    }
    if (after := first + len(listed)) <= len(slides):
        overview["more"] = f"For the slides from {after} on: inspect presentation {after}"
    return overview


def slide(snapshot: Snapshot, position: str) -> dict[str, Any]:
    deck = Deck(snapshot)
    id = deck.slide_at(_position(position))
    return {
        **{key: value for key, value in _summary(deck, id).items() if key != "content"},
        "notes": deck.text(deck.notes(id)),
        "shapes": [_shape(deck, shape) for shape in deck.shapes(id)],
    }


def layouts(snapshot: Snapshot) -> dict[str, Any]:
    return {"layouts": [*map(_layout, Deck(snapshot).origin.layouts)]}


def layout(snapshot: Snapshot, *name: str) -> dict[str, Any]:
    return _layout(find_layout(Deck(snapshot), " ".join(name)))


def search(snapshot: Snapshot, *words: str) -> dict[str, Any]:
    if not (wanted := " ".join(words).strip()):
        raise RedraftError("usage", "There is nothing to search for.", "Write it like: inspect search revenue")
    deck = Deck(snapshot)
    deck.load_all()
    texts = ((each, objects.own_text(deck, each)) for each in deck.walk())
    lines = ((id, line) for id, text in texts for line in dict.fromkeys(text.split("\n")))
    found = [(id, line) for id, line in lines if wanted.casefold() in line.casefold()]
    matches = [
        {"location": location(deck, id), "id": deck.shape_of(id) or deck.slide_of(id), "text": excerpt(line, 200)}
        for id, line in found[:_LISTED_MATCHES]
    ]
    more = {"more": f"{len(found) - len(matches)} more. Search for longer words."} if found[len(matches) :] else {}
    return {"count": len(found), "matches": matches, **more}


INSPECTORS: dict[str, Any] = {each.__name__: each for each in (presentation, slide, layouts, layout, search)}


def _layout(found: Layout) -> dict[str, Any]:
    placeholders = [
        {"type": placeholder_type(slot.type), "index": slot.index, "name": slot.name}
        | (rounded_box(Rect(*(side / EMU for side in slot.box))) if slot.box else {})
        for slot in found.slots
    ]
    return {"name": found.name, "placeholders": placeholders}


def _position(word: str) -> int:
    if not (word.isascii() and word.isdigit() and len(word) < 10):
        raise RedraftError("usage", f"{word!r} is not a slide's number.", "Write it like: inspect slide 2")
    return int(word)


def _summary(deck: Deck, slide: int) -> dict[str, Any]:
    kinds = Counter(deck.kind(shape) for shape in deck.all_shapes(slide))
    content = [f"{count} {kind}{'s' * (count > 1)}" for kind, count in kinds.items()]
    return {
        "slide": deck.page(slide),
        "id": slide,
        "title": excerpt(deck.title(slide), 80),
        "layout": used.name if (used := deck.layout(slide)) else None,
        "content": content + ["notes"] * bool(deck.text(deck.notes(slide)).strip()),
        **({"hidden": True} if deck.is_hidden(slide) else {}),
    }


def _shape(deck: Deck, shape: int) -> dict[str, Any]:
    kind, props, mark = deck.kind(shape), deck.props(shape), deck.placeholder(shape)
    found: dict[str, Any] = {"id": shape, "name": deck.name(shape), "kind": kind}
    if mark:
        found |= {"placeholder": placeholder_type(mark[0]), "index": mark[1]}
    found |= rounded_box(geometry.box(deck, shape))
    looks = formats.describe(deck, props, _SHOWN).items()
    found |= {
        name: value for name, value in looks if value and (name, value) not in (("geometry", "rect"), ("fill", "none"))
    }
    match kind:
        case "group":
            found["shapes"] = [_shape(deck, each) for each in deck.shapes(shape)]
        case "table":
            found["rows"] = tables.values(deck, shape)
        case "chart" if charts.has_part(deck, props):
            found["chart"] = {key: value for key, value in charts.describe(deck, props).items() if value}
        case "connector":
            ends = zip(("from", "to"), (geometry.attached(deck, shape, end) for end in geometry.ENDS), strict=True)
            found |= {name: deck.name(end) for name, end in ends if end}
        case "object":
            found |= {"object": objects.what_it_is(deck, shape), "text": objects.inner_text(deck, shape)}
        case "shape":
            found["text"] = deck.text(shape)
            levels = [
                formats.describe(deck, deck.props(each), ["pPr/@lvl"])["level"] or 1 for each in deck.children(shape)
            ]
            found |= {"levels": levels} if max(levels, default=1) > 1 else {}
    return found
