"""Three versions of one XML element as one: each attribute, text and kind of child is a field."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NoReturn

from redraft.core.merge import merge_fields
from redraft.ooxml import xml
from redraft.units.sheet.markup import dump

KEY = "key"
"""An attribute that tells a child from its siblings of the same tag. Without it, they pair up by their order."""

# These make one statement together, which two sides cannot each write half of.
_INDIVISIBLE = {"filterColumn", "sortState", "text", "pane", "from", "to", "cfRule"}

_Children = dict[tuple[Any, str | None], list[xml.Element]]


class ClashError(Exception):
    """Both sides changed one field."""


def refuse(*_: object) -> NoReturn:
    raise ClashError


def merge_into(base: xml.Element, trunk: xml.Element, draft: xml.Element) -> None:
    """Makes the draft's changes in `trunk`, and uses up `draft`."""
    old, theirs, ours = ({**dict(each.items()), "": each.text} for each in (base, trunk, draft))
    fields = dict(merge_fields(old, theirs, ours, refuse))
    trunk.text = fields.pop("", None)
    trunk.attrib.clear()
    trunk.attrib.update(fields)
    groups = [_children(each) for each in (base, trunk, draft)]
    if any(map(_is_interleaved, groups)):
        trunk[:] = _merged([list(each) for each in (base, trunk, draft)])
    else:
        trunk[:] = [child for key in _order(*groups) for child in _merged([each.get(key, []) for each in groups])]


def _children(element: xml.Element) -> _Children:
    groups: _Children = defaultdict(list)
    for child in element:
        groups[child.tag, child.get(KEY)].append(child)
    return groups


def _is_interleaved(groups: _Children) -> bool:
    return any(left.getnext() is not right for children in groups.values() for left, right in pairwise(children))


def _merged(versions: Sequence[list[xml.Element]]) -> list[xml.Element]:
    base, trunk, draft = ([dump(child) for child in children] for children in versions)
    if draft in (base, trunk) or trunk == base:
        return versions[2 if trunk == base else 1]
    tags = [[child.tag for child in children] for children in versions]
    if not tags[0] == tags[1] == tags[2] or xml.local_name(versions[0][0]) in _INDIVISIBLE:
        raise ClashError
    for children in zip(*versions, strict=True):
        merge_into(*children)
    return versions[1]


def _order(base: _Children, trunk: _Children, draft: _Children) -> list[tuple[Any, str | None]]:
    """Only the schema could order two kinds of child that were added at one place, and it may allow just one."""
    order, place = list(trunk), 0
    for key in draft:
        if key not in order:
            if key[1] is None and place < len(order) and order[place] not in base and order[place] not in draft:
                raise ClashError
            order.insert(place, key)
        place = order.index(key) + 1
    return order
