"""A drawn page, slide or block of cells: the same one for agents and for the Web."""

from msgspec import Struct


class Box(Struct):
    """Where a paragraph or shape lies on its picture, in points."""

    id: int
    location: str
    left: float
    top: float
    width: float
    height: float


class Picture(Struct, kw_only=True):
    """`svg` stands alone: text is outlines, and it links to nothing. `undrawn` names what shows as a placeholder."""

    page: int
    title: str
    width: float
    height: float
    svg: str
    boxes: list[Box] = []
    undrawn: list[str] = []
