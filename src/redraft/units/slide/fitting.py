"""Fits a shape and its text to each other. PowerPoint does that only while someone types, and stores the result."""

from redraft.render.slides.display import PX
from redraft.units.slide import arranging, geometry
from redraft.units.slide.deck import Deck
from redraft.units.slide.drawing import Drawer
from redraft.units.slide.spelling_out import margins_of

FIT = "txBody/bodyPr/fit"
_SCALES = (100000, 92500, 85000, 77500, 70000, 62500, 55000, 47500, 40000, 32500, 25000)
"""The steps by which PowerPoint shrinks text, in thousandths of a percent."""
_MOST_GROWTHS = 8


def shrink_text(deck: Deck, shape: int) -> None:
    for scale in _SCALES:
        deck.set_props(
            shape, {FIT: "<a:normAutofit/>" if scale == _SCALES[0] else f'<a:normAutofit fontScale="{scale}"/>'}
        )
        if _excess(deck, shape) <= 0:
            return


def grow_shape(deck: Deck, shape: int) -> None:
    deck.set_props(shape, {FIT: "<a:noAutofit/>"})
    # In a shape such as a diamond, the text gets only a share of what is added.
    for _ in range(_MOST_GROWTHS):
        if abs(excess := _excess(deck, shape)) < 0.5:
            break
        box = geometry.box(deck, shape)
        arranging.set_box(deck, shape, box._replace(height=max(0, box.height + excess)))
    deck.set_props(shape, {FIT: "<a:spAutoFit/>"})


def _excess(deck: Deck, shape: int) -> float:
    """By how many points the text is taller than its room."""
    drawer, slide = Drawer(deck.snapshot()), deck.slide_of(shape)
    margins = sum(list(margins_of(deck, shape).values())[1::2])
    for primitive in drawer.primitives(slide).get(shape, ()):
        if lines := primitive.lines:
            return (lines[-1].y + lines[-1].height - lines[0].y - primitive.h) * PX + margins / geometry.EMU
    return 0
