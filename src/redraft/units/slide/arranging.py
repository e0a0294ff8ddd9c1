"""Moving, copying, grouping and deleting shapes."""

import re

from redraft.core import richtext
from redraft.core.tree import Node, Seed
from redraft.render.scene import Rect
from redraft.units.slide import geometry, tables
from redraft.units.slide.deck import NAME, NUMBER, PLACEHOLDER, Deck, fresh_number
from redraft.units.slide.flat import Props, is_set
from redraft.units.slide.geometry import DEGREE, EMU, ENDS

_UNTIED = dict.fromkeys(f"{path}/{end}" for path in ("_glue", "nv/kind") for end in ENDS)


def named(deck: Deck, slide: int, noun: str) -> Props:
    """What every new shape has."""
    taken = {deck.name(shape) for shape in deck.all_shapes(slide)}
    name = next(name for number in range(1, len(taken) + 2) if (name := f"{noun} {number}") not in taken)
    return {NUMBER: str(fresh_number()), NAME: name, "nv/nvPr": ""}


def set_box(deck: Deck, shape: int, area: Rect) -> None:
    """Stores only what differs, and connectors that are tied to the shape follow it."""
    old, kind = geometry.box(deck, shape), deck.kind(shape)
    boxes = (
        geometry.carried(deck, shape, old, each)
        if kind == "group"
        else geometry.to_local(deck, deck.parent(shape), each)
        for each in (area, old)
    )
    wanted, now = (geometry.placed(kind, each) for each in boxes)
    if not (changes := {key: value for key, value in wanted.items() if value != now[key]}):
        return
    _glue_connectors(deck, shape)
    _loosen_groups(deck, shape)
    if kind == "connector":
        _settle(deck, shape)
        deck.set_props(shape, _UNTIED)
    if kind == "table" and changes.pop("xfrm/ext", None):
        local = geometry.to_local(deck, deck.parent(shape), area)
        tables.scale_lines(deck, deck.children(shape, "column"), "@w", local.width * EMU)
        if area.height != old.height:
            tables.scale_lines(deck, deck.children(shape, "row"), "@h", local.height * EMU)
        tables.resized(deck, shape)
    deck.set_props(shape, changes)


def delete_shape(deck: Deck, shape: int) -> None:
    doomed, parent = set(deck.walk(shape)), deck.parent(shape)
    for connector, end in _ties(deck, shape):
        if connector not in doomed and f"_glue/{end}" in deck.props(connector):
            _settle(deck, connector)
    _loosen_groups(deck, shape)
    deck.delete(shape)
    if deck.kind(parent) == "group" and not deck.children(parent):
        delete_shape(deck, parent)


def copy_shape(deck: Deck, shape: int) -> int:
    """The copy lies just in front. Its connectors are tied to its own shapes, and to no others."""
    members = [shape, *deck.all_shapes(shape)]
    numbers = {deck.props(each).get(NUMBER): str(fresh_number()) for each in members}
    copy = deck.add(deck.parent(shape), deck.seed(shape), deck.index(shape) + 1)
    for original, each in zip(members, [copy, *deck.all_shapes(copy)], strict=True):
        props = geometry.settled(deck, original) if deck.kind(each) == "connector" else deck.props(each)
        changes = _UNTIED | {NUMBER: numbers[props.get(NUMBER)], "nv/cNvPr/extLst": None}
        for key in (f"nv/kind/{end}" for end in ENDS):
            if (tie := re.search(r' id="(\d+)"', props.get(key, ""))) and tie[1] in numbers:
                changes[key] = props[key].replace(tie[0], f' id="{numbers[tie[1]]}"')
        deck.update(each, props=richtext.updated(props, changes))
    deck.set_props(copy, {NAME: f"{deck.name(shape)} copy"})
    return copy


def group(deck: Deck, shapes: list[int]) -> int:
    """Siblings become a group where the frontmost was."""
    parent, shapes = deck.parent(shapes[0]), sorted(shapes, key=deck.index)
    area = geometry.to_local(deck, parent, geometry.union([geometry.box(deck, shape) for shape in shapes]))
    props = named(deck, deck.slide_of(parent), "Group") | geometry.placed("group", area) | geometry.inner_space(area)
    props |= {"nv/kind": "<p:cNvGrpSpPr/>", geometry.HUGS: True}
    made = deck.add(parent, Seed(Node("group", props)), deck.index(shapes[-1]) + 1)
    for shape in shapes:
        deck.move(shape, made)
    return made


def ungroup(deck: Deck, group: int) -> list[int]:
    """Each member stays where it is seen."""
    members, parent, props = deck.shapes(group), deck.parent(group), deck.props(group)
    centre, angle = geometry.middle(geometry.box(deck, group)), geometry.rotation(deck, group)
    flips = [flip for flip in "HV" if is_set(props.get(f"spPr/xfrm/@flip{flip}"))]
    for member in members:
        area, own, path = geometry.box(deck, member), deck.props(member), geometry.transform_path(deck.kind(member))
        x, y = geometry.middle(area)
        x, y = geometry.turned(
            (2 * centre[0] - x if "H" in flips else x, 2 * centre[1] - y if "V" in flips else y), angle, centre
        )
        moved = area._replace(left=x - area.width / 2, top=y - area.height / 2)
        changes: Props = {}
        if (local := geometry.to_local(deck, parent, moved)) != geometry.to_local(deck, group, area):
            changes |= geometry.placed(deck.kind(member), local)
        if angle or flips:
            turn = angle + geometry.rotation(deck, member) * (-1) ** len(flips)
            changes[f"{path}@rot"] = str(round(turn % 360 * DEGREE))
        changes |= {f"{path}@flip{flip}": None if is_set(own.get(f"{path}@flip{flip}")) else "1" for flip in flips}
        if own.get("spPr/fill") == "<a:grpFill/>":
            changes["spPr/fill"] = props.get("spPr/fill")
        deck.set_props(member, changes)
        deck.move(member, parent, deck.index(group))
    deck.delete(group)
    return members


def release_placeholder(deck: Deck, shape: int) -> None:
    """Gives a placeholder a box of its own, for when its layout no longer has one for it."""
    if PLACEHOLDER in deck.props(shape):
        deck.set_props(shape, geometry.placed(deck.kind(shape), geometry.box(deck, shape)))


def _ties(deck: Deck, shape: int) -> list[tuple[int, str]]:
    """The connectors' ends that are tied to a shape or to one of its members."""
    members = {shape, *deck.all_shapes(shape)}
    connectors = (each for each in deck.all_shapes(deck.slide_of(shape)) if deck.kind(each) == "connector")
    return [(each, end) for each in connectors for end in ENDS if geometry.attached(deck, each, end) in members]


def _glue_connectors(deck: Deck, shape: int) -> None:
    """Notes where on its shape each tied end lies, so that `geometry.settled` can keep it there."""
    for connector, end in _ties(deck, shape):
        props, target = deck.props(connector), geometry.attached(deck, connector, end)
        if (
            target
            and deck.kind(target) != "group"
            and f"_glue/{end}" not in props
            and shape not in deck.ancestors(connector)
        ):
            (x, y), area = geometry.line_ends(deck, connector, props)[ENDS.index(end)], geometry.box(deck, target)
            spot = [(x - area.left) / (area.width or 1), (y - area.top) / (area.height or 1)]
            deck.set_props(connector, {f"_glue/{end}": [round(each, 5) for each in spot]})


def _loosen_groups(deck: Deck, member: int) -> None:
    for group in deck.ancestors(member)[:-1]:
        deck.set_props(group, {geometry.HUGS: True})


def _settle(deck: Deck, connector: int) -> None:
    deck.update(connector, props=geometry.settled(deck, connector))
