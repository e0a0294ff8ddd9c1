"""Pictures made from other pictures."""

import math
from collections.abc import Sequence

import msgspec

from redraft.core.errors import RedraftError
from redraft.render.picture import Picture
from redraft.render.scene import Rect, Scene
from redraft.render.text import Font, text_width

Mark = tuple[tuple[float, float, float, float], str]
"""(left, top, width, height) in the picture's points, and a label."""

_SHEET_WIDTH = 1200
_GAP = 12
_CAPTION_HEIGHT = 18
_CAPTION = Font(size=11, color="#262626")
_MARK_COLOR = "#D92D20"
_MARK_LABEL = Font(size=9, bold=True, color="#FFFFFF")
_MARK_HEIGHT = 12


def contact_sheet(pictures: Sequence[Picture]) -> Picture:
    """All the pictures, small and in a grid, each over its number and title."""
    if not pictures:
        raise RedraftError("not-found", "There is no page to draw.", "Add a page, or check --pages.")
    columns = min(math.ceil(math.sqrt(len(pictures))), 6)
    width = min((_SHEET_WIDTH - _GAP) / columns - _GAP, max(picture.width for picture in pictures))
    height = min(1.5 * width, max(picture.height * min(1, width / picture.width) for picture in pictures))
    step_x, step_y = width + _GAP, height + _CAPTION_HEIGHT + _GAP
    scene = Scene(columns * step_x + _GAP, math.ceil(len(pictures) / columns) * step_y + _GAP)
    scene.rect(Rect(0, 0, scene.width, scene.height), "#E9EAEC")
    for index, picture in enumerate(pictures):
        left, top = _GAP + index % columns * step_x, _GAP + index // columns * step_y
        scale = min(1, width / picture.width, height / picture.height)
        box = Rect(left, top, picture.width * scale, picture.height * scale)
        scene.rect(box.inset(-0.4, -0.4), "#FFFFFF", stroke="#B0B3B8", stroke_width=0.75)
        scene.embed(picture, box)
        with scene.clipped(Rect(left, box.bottom, width, _CAPTION_HEIGHT)):
            scene.text(f"{picture.page}  {picture.title}", _CAPTION, left, box.bottom + 13)
    return scene.picture(1, "Contact sheet")


def annotate(picture: Picture, marks: Sequence[Mark]) -> Picture:
    """The picture with each box outlined and labelled. Labels stay on the page and off one another."""
    if not marks:
        return picture
    scene = Scene(picture.width, picture.height)
    scene.embed(picture, Rect(0, 0, picture.width, picture.height))
    for box, _ in marks:
        scene.rect(Rect(*box), _MARK_COLOR, fill_opacity=0.08, stroke=_MARK_COLOR, stroke_width=1.5)
    tags: list[Rect] = []
    for (left, top, _, _), label in marks:
        width = text_width(label, _MARK_LABEL) + 6
        left = max(0, min(left, picture.width - width))
        tag = Rect(left, max(0, min(top, picture.height) - _MARK_HEIGHT), width, _MARK_HEIGHT)
        while tag.bottom + _MARK_HEIGHT < picture.height and any(tag.inset(1, 1).meets(other) for other in tags):
            tag = tag._replace(top=tag.bottom)
        tags.append(tag)
        scene.rect(tag, _MARK_COLOR)
        scene.text(label, _MARK_LABEL, tag.left + 3, tag.top + 9)
    return msgspec.structs.replace(picture, svg=scene.picture(picture.page, picture.title).svg)
