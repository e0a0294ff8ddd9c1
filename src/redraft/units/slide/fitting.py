"""Fits a shape and its text to each other. PowerPoint does that only while someone types, and stores the result."""

from redraft.render.slides.display import PX
from redraft.units.slide import arranging, geometry
from redraft.units.slide.deck import Deck
from redraft.units.slide.drawing import Drawer
from redraft.units.slide.flat import whole

FIT = "txBody/bodyPr/fit"
_SCALES = (100000, 92500, 85000, 77500, 70000, 62500, 55000, 47500, 40000, 32500, 25000)
"""The steps by which PowerPoint shrinks text, in thousandths of a percent."""
_USUAL_MARGIN = 45720


def shrink_text(deck: Deck, shape: int) -> None:
    for scale in _SCALES:
        deck.set_props(
            shape, {FIT: "<a:normAutofit/>" if scale == _SCALES[0] else f'<a:normAutofit fontScale="{scale}"/>'}
        )
        if _excess(deck, shape) <= 0:
            return


def grow_shape(deck: Deck, shape: int) -> None:
    deck.set_props(shape, {FIT: "<a:noAutofit/>"})
    box = geometry.box(deck, shape)
    arranging.set_box(deck, shape, box._replace(height=max(0, box.height + _excess(deck, shape))))
    deck.set_props(shape, {FIT: "<a:spAutoFit/>"})


def _excess(deck: Deck, shape: int) -> float:
    """By how many points the text is taller than its room."""
    drawer, slide = Drawer(deck.snapshot()), deck.slide_of(shape)
    margins = sum(whole(deck.props(shape).get(f"txBody/bodyPr/@{side}Ins"), _USUAL_MARGIN) for side in "tb")
    for primitive in drawer.primitives(slide).get(shape, ()):
        if lines := primitive.lines:
            return (lines[-1].y + lines[-1].height - lines[0].y - primitive.h) * PX + margins / geometry.EMU
    return 0
