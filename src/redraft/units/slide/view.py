"""What the Web app shows of a deck, and where its comments are anchored."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec

from redraft.core.changes import Place
from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.render.letters import Letters, letters_in
from redraft.render.scene import Rect
from redraft.render.slides.display import PX, Primitive, Run, Transform
from redraft.units.slide.deck import Deck
from redraft.units.slide.dialect import location
from redraft.units.slide.drawing import Drawer
from redraft.units.slide.geometry import EMU

_DEFAULT_SIZE = 18


def view(snapshot: Snapshot, query: Mapping[str, Any]) -> dict[str, Any]:
    drawer = Drawer(snapshot)
    return _page(drawer, drawer.deck.slide_at(query["page"])) if "page" in query else _outline(drawer)


def anchor(deck: Deck, where: str | Place) -> int:
    """The id of a node, from a place or from a location such as `slide 2`, `slide 2, shape 3` or one that diff gave."""
    if not isinstance(where, str):
        id = where.get("id")
        return id if type(id) is int and 0 < id < 1 << 63 and id in deck else deck.slide_at(where.get("page"))
    if found := re.fullmatch(r"slide (\d{1,9})(?:,? (.+))?", _plain(where)):
        slide = deck.slide_at(int(found[1]))
        names = {f"shape {number}": shape for number, shape in enumerate(deck.shapes(slide), 1)}
        names |= {_plain(deck.name(shape)): shape for shape in deck.all_shapes(slide)}
        for id in reversed(list(deck.walk(slide))):
            names[_plain(location(deck, id)).partition(", ")[2]] = id
        if (named := names.get(found[2] or "")) is not None:
            return named
    raise RedraftError("not-found", f"The deck has no {where!r}.", 'Write it like "slide 2" or "slide 2, shape 3".')


def _plain(words: str) -> str:
    return " ".join(re.sub("[“”\"']", "", words).casefold().split())


def _outline(drawer: Drawer) -> dict[str, Any]:
    deck = drawer.deck
    deck.load_all()
    size = {"width": deck.origin.width / EMU, "height": deck.origin.height / EMU}
    pages = [
        {"page": page, **size, "title": deck.title(slide), "key": drawer.key(slide), "id": slide}
        | {"ids": deck.all_shapes(slide), "hidden": deck.is_hidden(slide)}
        for page, slide in enumerate(deck.slides(), 1)
    ]
    return {"pages": pages}


def _page(drawer: Drawer, slide: int) -> dict[str, Any]:
    deck, picture, drawn = drawer.deck, drawer.picture(slide), drawer.primitives(slide)
    boxes = [
        msgspec.structs.asdict(box)
        | {
            "text": deck.text(box.id) if deck.kind(box.id) == "shape" else None,
            "size": _font_size(drawn.get(box.id, [])),
            "letters": _letters(drawn.get(box.id, [])),
            "path": [{"method": "shape_by_id", "args": [box.id]}],
        }
        for box in picture.boxes
    ]
    notes = deck.text(deck.notes(slide))
    return {
        "svg": picture.svg,
        "width": picture.width,
        "height": picture.height,
        "undrawn": picture.undrawn,
        "boxes": boxes,
        "notes": notes,
    }


def _font_size(primitives: list[Primitive]) -> float:
    sizes = (run.font_size_px * PX for each in primitives for line in each.lines for run in line.runs[-1:])
    return round(next(sizes, _DEFAULT_SIZE), 1)


def _letters(primitives: list[Primitive]) -> list[Letters]:
    """Turned text is left out, and so are bullets, which take no place in the text."""
    return [
        letters_in(Rect(run.x * PX, line.y * PX, run.width * PX, line.height * PX), run.text, _lefts(run))
        for each in primitives
        if each.transform == Transform()
        for line in each.lines
        for run in line.runs
        if run.start != run.end
    ]


def _lefts(run: Run) -> list[float]:
    """Clusters count UTF-16 units. The letters of a ligature share its glyph's place."""
    by_cluster = {glyph.cluster: glyph.x for glyph in reversed(run.glyphs)}
    lefts, left, cluster = [], run.x, run.start
    for letter in run.text:
        lefts.append((left := by_cluster.get(cluster, left)) * PX)
        cluster += len(letter.encode("utf-16-le")) // 2
    return lefts
