"""How shapes look once laid out. Only that is comparable between a file that inherits and one that spells all out."""

from itertools import groupby
from typing import Any

from redraft.render.slides.display import PX, Wording
from redraft.units.slide import formats, writing
from redraft.units.slide.contrast import rgba
from redraft.units.slide.deck import Deck
from redraft.units.slide.drawing import Drawer

_SAME_COLOR = 0.12
_SAME_LENGTH = 0.45


class Looks:
    """Of one slide's shapes."""

    def __init__(self, drawer: Drawer, slide: int) -> None:
        self._drawn = drawer.primitives(slide)
        self._background = drawer.laid_out(slide).layout.display.background if self._drawn else None

    def background(self) -> str | None:
        """A plain colour, or None."""
        return self._background.color if self._background and not self._background.stops else None

    def line(self, shape: int) -> tuple[str, float, bool] | None:
        """The colour, width and dashing of its outline."""
        if (body := next(iter(self._drawn.get(shape, ())), None)) is None or body.kind != "shape":
            return None
        stroke = body.stroke
        if stroke is None or not rgba(stroke.color)[3]:
            return "none", 0.0, False
        return None if stroke.paint and stroke.paint.stops else (stroke.color, stroke.width * PX, stroke.dashed)

    def bullets(self, shape: int) -> dict[str, str]:
        """The bullet or number before each paragraph that has one, by the paragraph's text."""
        found: dict[str, str] = {}
        for primitive in self._drawn.get(shape, ()):
            markers = {line.runs[0].start: line.runs[0].text for line in primitive.lines if line.is_bulleted}
            found |= {each.text: markers[at] for at, each in primitive.paragraph_starts() if at in markers}
        return found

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


def differ(one: Any, other: Any) -> bool:
    """Not where either is unknown. Programs work out a theme's tints, and round lengths, a little differently."""
    if str(one).startswith("#") and str(other).startswith("#"):
        return max(abs(a - b) for a, b in zip(rgba(one)[:3], rgba(other)[:3], strict=True)) >= _SAME_COLOR
    if isinstance(one, float) and isinstance(other, float):
        return abs(one - other) > _SAME_LENGTH
    return None not in (one, other) and one != other


def rebullet(deck: Deck, paragraph: int, before: str, after: str) -> None:
    """Signs come back from other fonts, so only a change between none, a sign and a number is taken."""
    was, now = ("number" if any(map(str.isalnum, each[:-1])) else bool(each) for each in (before, after))
    if was != now:
        deck.set_props(paragraph, formats.paragraph_changes(deck.props(paragraph), False, bullet=now))


def restyle(deck: Deck, paragraph: int, before: Wording, after: Wording, with_size: bool) -> None:
    """Gives a paragraph the formats in which `after` differs from `before`, which has the same text."""
    at, text = 0, deck.peek(paragraph).plain
    for (was, now), group in groupby(zip(_per_character(before), _per_character(after), strict=True)):
        end = at + len(list(group))
        wanted = {
            key: value for key, value in now.items() if differ(was[key], value) and (with_size or key != "font_size")
        }
        if "font" in wanted and not _is_chosen_font(was["font"], now["font"], text[at:end]):
            del wanted["font"]
        if deck.kind(deck.parent(paragraph)) == "cell":
            # Table styles come back spelled out, and not whole.
            wanted = {key: value for key, value in wanted.items() if value and key != "font"}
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


def _is_chosen_font(was: str, now: str, text: str) -> bool:
    """Not the program's own fallback, its name for the same font, or its font for a sign."""
    return text.isascii() and not now.startswith((was, "DejaVu", "Liberation", "Noto"))


def _per_character(wording: Wording) -> list[dict[str, Any]]:
    return [
        {
            "bold": run.bold,
            "italic": run.italic,
            "underline": run.underline,
            "font_size": round(run.font_size_pt * 2) / 2,
            "color": run.color[:7],
            "font": run.font_family or None,
        }
        for run in wording.runs
        for _ in run.text
    ]
