"""Where the letters of a drawn page lie, so that the Web app can mark single words."""

from collections.abc import Sequence

from msgspec import Struct

from redraft.render.scene import Rect


class Letters(Struct, array_like=True):
    """Some text on one line, in points. `edges` has the left of each character, then the right of the last."""

    text: str
    top: float
    height: float
    edges: list[float]


def letters_in(box: Rect, text: str, lefts: Sequence[float]) -> Letters:
    """Where glyphs and characters do not pair off, as in a ligature, the characters share the width evenly."""
    if len(lefts) != len(text):
        lefts = [box.left + box.width * index / len(text) for index in range(len(text))]
    return Letters(text, round(box.top, 1), round(box.height, 1), [round(each, 1) for each in (*lefts, box.right)])
