"""How shapes look once laid out. Only that is comparable between a file that inherits and one that spells all out."""

from itertools import groupby
from typing import Any

from redraft.render.slides.display import Wording
from redraft.units.slide import formats, writing
from redraft.units.slide.contrast import rgba
from redraft.units.slide.deck import Deck
from redraft.units.slide.drawing import Drawer

_SAME_COLOR = 0.12


class Looks:
    """Of one slide's shapes."""

    def __init__(self, drawer: Drawer, slide: int) -> None:
        self._drawn = drawer.primitives(slide)

    def fill(self, shape: int) -> str | None:
        """A plain colour or `none`. None for anything else."""
        body = next(iter(self._drawn.get(shape, ())), None)
        if body is None or body.kind != "shape" or (body.fill and body.fill.stops):
            return None
        return body.fill.color if body.fill and rgba(body.fill.color)[3] else "none"

    def wordings(self, shape: int) -> dict[str, Wording]:
        """By their text, where no other paragraph of the shape has the same."""
        found = [(each.text, each) for primitive in self._drawn.get(shape, ()) for each in primitive.paragraphs]
        texts = [text for text, _ in found]
        return {text: each for text, each in found if texts.count(text) == 1}


def is_same(one: Any, other: Any) -> bool:
    """Programs work out a theme's tints a little differently."""
    if str(one).startswith("#") and str(other).startswith("#"):
        return max(abs(a - b) for a, b in zip(rgba(one)[:3], rgba(other)[:3], strict=True)) < _SAME_COLOR
    return bool(one == other)


def restyle(deck: Deck, paragraph: int, before: Wording, after: Wording, with_size: bool) -> None:
    """Gives a paragraph the formats in which `after` differs from `before`, which has the same text."""
    at, text = 0, deck.peek(paragraph).plain
    for (was, now), group in groupby(zip(_per_character(before), _per_character(after), strict=True)):
        end = at + len(list(group))
        wanted = {
            key: value
            for key, value in now.items()
            if not is_same(was[key], value) and (with_size or key != "font_size")
        }
        if deck.kind(deck.parent(paragraph)) == "cell":
            # Table styles come back spelled out, and not whole.
            wanted = {key: value for key, value in wanted.items() if value}
        is_link = any("hlinkClick" in span.format for span in deck.node(paragraph).text or ())
        if text[at:end].strip() and not is_link:
            writing.restyle(deck, paragraph, formats.character_changes(**wanted), at, end)
        at = end
    # A placeholder comes back without some of the alignment that its layout gave it.
    if (
        before.align != after.align
        and not deck.placeholder(deck.parent(paragraph))
        and after.align in formats.ALIGNMENTS
    ):
        deck.set_props(paragraph, formats.paragraph_changes({}, False, after.align))


def _per_character(wording: Wording) -> list[dict[str, Any]]:
    return [
        {
            "bold": run.bold,
            "italic": run.italic,
            "underline": run.underline,
            "font_size": round(run.font_size_pt * 2) / 2,
            "color": run.color[:7],
        }
        for run in wording.runs
        for _ in run.text
    ]
