"""Where shapes lie. Boxes here are in the slide's points; what a file leaves to a layout or a group is worked out."""

import math
from typing import Any

from redraft.ooxml import fragments
from redraft.render.scene import Rect
from redraft.units.slide.deck import NUMBER, TAGS, Deck
from redraft.units.slide.flat import Props, is_set, whole

EMU = 12700
"""English Metric Units to a point."""
DEGREE = 60000
Point = tuple[float, float]
ENDS = ("stCxn", "endCxn")
HUGS = "_glue/members"
"""Set on a group that is new, or one of whose members has moved or gone: its box then follows from theirs."""


def transform_path(kind: str) -> str:
    return "spPr/xfrm/" if kind in TAGS else "xfrm/"


def offset_markup(left: float, top: float, tag: str = "a:off") -> str:
    return f'<{tag} x="{round(left * EMU)}" y="{round(top * EMU)}"/>'


def extent_markup(width: float, height: float, tag: str = "a:ext") -> str:
    return f'<{tag} cx="{round(width * EMU)}" cy="{round(height * EMU)}"/>'


def placed(kind: str, box: Rect) -> Props:
    path = transform_path(kind)
    return {f"{path}off": offset_markup(box.left, box.top), f"{path}ext": extent_markup(box.width, box.height)}


def box(deck: Deck, shape: int) -> Rect:
    """Before the shape is turned."""
    found = _local_box(deck, shape, settled(deck, shape))
    for group in deck.ancestors(shape)[:-1]:
        found = _mapped(found, *_spaces(deck, group))
    return found


def rotation(deck: Deck, shape: int) -> float:
    return whole(deck.props(shape).get(transform_path(deck.kind(shape)) + "@rot")) / DEGREE % 360


def to_local(deck: Deck, parent: int, on_slide: Rect) -> Rect:
    """In the coordinates of a group's members."""
    for group in reversed([parent, *deck.ancestors(parent)][:-1]):
        on_slide = _mapped(on_slide, *reversed(_spaces(deck, group)))
    return on_slide


def union(boxes: list[Rect]) -> Rect:
    left, top = min(each.left for each in boxes), min(each.top for each in boxes)
    return Rect(left, top, max(each.right for each in boxes) - left, max(each.bottom for each in boxes) - top)


def overhang(inner: Rect, outer: Rect) -> tuple[float, str]:
    """How far, and on which side, one box reaches furthest out of another."""
    sides = {"left": outer.left - inner.left, "top": outer.top - inner.top}
    sides |= {"right": inner.right - outer.right, "bottom": inner.bottom - outer.bottom}
    return max((float(distance), side) for side, distance in sides.items())


def turned(point: Point, degrees: float, around: Point = (0, 0)) -> Point:
    cos, sin, x, y = (
        math.cos(math.radians(degrees)),
        math.sin(math.radians(degrees)),
        point[0] - around[0],
        point[1] - around[1],
    )
    return around[0] + x * cos - y * sin, around[1] + x * sin + y * cos


def middle(area: Rect) -> Point:
    return area.left + area.width / 2, area.top + area.height / 2


def settled(deck: Deck, shape: int) -> Props:
    """A shape's properties, with the parts of its box that follow from other things.

    They are never stored, so that one person may move a placeholder while another resizes it,
    or each move one end of a connector.
    """
    kind, props = deck.kind(shape), deck.props(shape)
    path = transform_path(kind)
    if kind == "connector" and any(f"_glue/{end}" in props for end in ENDS):
        ends = [
            _glued_end(deck, shape, end) or own for end, own in zip(ENDS, line_ends(deck, shape, props), strict=True)
        ]
        props = {**props, **between(deck, deck.parent(shape), ends[0], ends[1], rotation(deck, shape))}
        return {key: value for key, value in props.items() if value is not None}
    if HUGS in props and not rotation(deck, shape) and not any("@flip" in key for key in props):
        return props | _around_members(deck, shape)
    if f"{path}off" in props and f"{path}ext" in props:
        return props
    is_placed = any(key.startswith(path) for key in props)
    return {**placed(kind, _local_box(deck, shape, props)), **props} if is_placed else props


def line_ends(deck: Deck, connector: int, props: Props) -> list[Point]:
    """Where a connector with those properties starts and ends."""
    area = _local_box(deck, connector, props)
    for group in deck.ancestors(connector)[:-1]:
        area = _mapped(area, *_spaces(deck, group))
    xs = (area.right, area.left) if is_set(props.get("spPr/xfrm/@flipH")) else (area.left, area.right)
    ys = (area.bottom, area.top) if is_set(props.get("spPr/xfrm/@flipV")) else (area.top, area.bottom)
    return [turned(point, rotation(deck, connector), middle(area)) for point in zip(xs, ys, strict=True)]


def between(deck: Deck, parent: int, start: Point, end: Point, degrees: float = 0) -> dict[str, Any]:
    """The properties that make a connector, turned by `degrees`, run between two points."""
    across, down = turned((end[0] - start[0], end[1] - start[1]), -degrees)
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    area = to_local(deck, parent, Rect(x - abs(across) / 2, y - abs(down) / 2, abs(across), abs(down)))
    flips = {"spPr/xfrm/@flipH": "1" if across < -0.001 else None, "spPr/xfrm/@flipV": "1" if down < -0.001 else None}
    return placed("connector", area) | flips


def attached(deck: Deck, connector: int, end: str) -> int | None:
    """The shape that one end of a connector is tied to."""
    if (number := fragments.attributes(deck.props(connector).get(f"nv/kind/{end}")).get("id")) is None:
        return None
    shapes = (each for each in deck.all_shapes(deck.slide_of(connector)) if deck.kind(each) != "connector")
    return next((each for each in shapes if deck.props(each).get(NUMBER) == number), None)


def table_size(deck: Deck, table: int) -> tuple[float, float]:
    width = sum(whole(deck.props(each).get("@w")) for each in deck.children(table, "column"))
    return width / EMU, sum(whole(deck.props(each).get("@h")) for each in deck.children(table, "row")) / EMU


def carried(deck: Deck, group: int, old: Rect, new: Rect) -> Rect:
    """The box to store for a group, in its parent's coordinates, so that what was seen at `old` is at `new`."""
    parent = deck.parent(group)
    return _mapped(_spaces(deck, group)[1], to_local(deck, parent, old), to_local(deck, parent, new))


def inner_space(area: Rect) -> Props:
    """A group's box in its members' coordinates."""
    return {
        "spPr/xfrm/chOff": offset_markup(area.left, area.top, "a:chOff"),
        "spPr/xfrm/chExt": extent_markup(area.width, area.height, "a:chExt"),
    }


def _around_members(deck: Deck, group: int) -> Props:
    boxes = [_local_box(deck, each, settled(deck, each)) for each in deck.shapes(group)]
    return placed("group", _mapped(area := union(boxes), *_spaces(deck, group))) | inner_space(area) if boxes else {}


def _glued_end(deck: Deck, connector: int, end: str) -> Point | None:
    spot, shape = deck.props(connector).get(f"_glue/{end}"), attached(deck, connector, end)
    if spot is None or shape is None:
        return None
    area = box(deck, shape)
    return area.left + spot[0] * area.width, area.top + spot[1] * area.height


def _pair(markup: str | None, first: str, second: str) -> Point | None:
    attributes = fragments.attributes(markup)
    return (whole(attributes.get(first)) / EMU, whole(attributes.get(second)) / EMU) if markup else None


def _local_box(deck: Deck, shape: int, props: Props) -> Rect:
    path = transform_path(deck.kind(shape))
    corner, size = _pair(props.get(f"{path}off"), "x", "y"), _pair(props.get(f"{path}ext"), "cx", "cy")
    if size is None and deck.kind(shape) == "table":
        size = table_size(deck, shape)
    if corner and size:
        return Rect(*corner, *size)
    left, top, width, height = slot.box if (slot := deck.slot(shape)) and slot.box else (0, 0, 0, 0)
    return Rect(*(corner or (left / EMU, top / EMU)), *(size or (width / EMU, height / EMU)))


def _spaces(deck: Deck, group: int) -> tuple[Rect, Rect]:
    """A group's box in its members' coordinates, and in its own."""
    props = deck.props(group)
    outer = _local_box(deck, group, props)
    corner, size = _pair(props.get("spPr/xfrm/chOff"), "x", "y"), _pair(props.get("spPr/xfrm/chExt"), "cx", "cy")
    return Rect(*(corner or outer[:2]), *(size or outer[2:])), outer


def _mapped(area: Rect, source: Rect, target: Rect) -> Rect:
    across = target.width / source.width if source.width and target.width else 1
    down = target.height / source.height if source.height and target.height else 1
    left, top = target.left + (area.left - source.left) * across, target.top + (area.top - source.top) * down
    return Rect(left, top, area.width * across, area.height * down)
