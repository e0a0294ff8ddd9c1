"""Features: each reference is a field, and so is each attribute or text of XML that kept its shape."""

from typing import Any

from redraft.core.merge import merge_fields
from redraft.units.sheet.boxes import around_all
from redraft.units.sheet.cells import IdBox
from redraft.units.sheet.compare import changed_features, owner_of, same_feature
from redraft.units.sheet.describe import describe_feature, feature_area
from redraft.units.sheet.features import Feature
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.markup import dump, load
from redraft.units.sheet.merge.sides import WHOLE_SHEET, Sides
from redraft.units.sheet.sites import sites_of


class _ClashError(Exception):
    pass


def merge_features(sides: Sides) -> None:
    for base, draft in changed_features(sides.base.lined_up, sides.draft.lined_up):
        feature = draft or base
        assert feature is not None
        owner, kind, id = feature.owner.id, feature.kind, feature.id
        if owner and (sides.draft.own.sheet_by_id(owner).deleted or sides.result.sheet_by_id(owner).deleted):
            continue
        trunk = owner_of(sides.trunk.lined_up, owner).stored_features(kind).get(id)
        if same_feature(trunk, draft):
            sides.agree(where_is(sides, feature))
        elif same_feature(base, trunk) or (owner and sides.trunk.own.sheet_by_id(owner).deleted):
            owner_of(sides.result, owner).put_feature(kind, id, draft.record if draft else None)
        else:
            owner_of(sides.result, owner).put_feature(kind, id, _merged(sides, feature, base, trunk, draft))


def where_is(sides: Sides, feature: Feature) -> tuple[int, IdBox]:
    owner = feature.owner.id
    return owner, feature.owner.book.sheet_by_id(owner).box(feature_area(feature)) if owner else WHOLE_SHEET


def _merged(sides: Sides, feature: Feature, *versions: Feature | None) -> dict[str, Any] | None:
    base, trunk, draft = versions
    if base and trunk and draft:
        try:
            return _merge_records(sides, feature, base.bound(), trunk.bound(), draft.bound())
        except _ClashError:
            pass
    noun = KINDS[feature.kind].noun
    acts = ["deleted" if version is None else "changed" if base else "set" for version in (trunk, draft)]
    message = f"Trunk {acts[0]} the {noun}{' of {where}' * bool(feature.owner.id)}, and the draft {acts[1]} it"
    message += " in another way." if acts[0] == acts[1] else "."
    key = feature.owner.id, feature.kind, feature.id, [version and version.bound() for version in versions]
    values = list(map(describe_feature, versions))
    resolution = sides.decide(key, noun.replace(" ", "-"), where_is(sides, feature), message, values)
    taken = draft if resolution.take == "draft" else trunk
    return taken.record if taken else None


def _merge_records(sides: Sides, feature: Feature, *records: dict[str, Any]) -> dict[str, Any]:
    def clash(path: tuple[Any, ...], base: Any, trunk: Any, draft: Any) -> Any:
        if path == ("xml",):
            return _merge_xml(base, trunk, draft)
        if path[0] == "refs" and path[1].startswith("areas") and feature.kind in ("table", "autoFilter") and base:
            return _grown(sides, feature, base, trunk, draft)
        raise _ClashError

    merged: dict[str, Any] = merge_fields(records[0], records[1], records[2], clash)
    # Slots are numbered by their order, so a side that added or removed one has renumbered those of its type.
    for one, other in (records[1:], records[:0:-1]):
        renumbered = {slot.partition(":")[0] for slot in records[0]["refs"].keys() ^ one["refs"].keys()}
        touched = {
            slot
            for slot in {**records[0]["refs"], **other["refs"]}
            if records[0]["refs"].get(slot) != other["refs"].get(slot)
        }
        if any(slot.partition(":")[0] in renumbered for slot in touched):
            raise _ClashError
    if sites_of(load(merged["xml"])).keys() != merged["refs"].keys():
        raise _ClashError
    return merged


def _grown(sides: Sides, feature: Feature, *refs: list[IdBox]) -> list[list[int]]:
    """A table that both sides made larger takes in both."""
    sheet = sides.lined_up(feature.owner.id)
    base, *grown = (sheet.area(boxes[0]) for boxes in refs)
    areas = [area for area in grown if area and base and area.covers(base)]
    if len(areas) < len(grown):
        raise _ClashError
    return [list(sheet.box(around_all(areas)))]


def _merge_xml(*contents: bytes) -> bytes:
    def refuse(*_: object) -> None:
        raise _ClashError

    roots = [load(content) for content in contents]
    trees = [list(root.iter("{*}*")) for root in roots]
    shapes = [[(element.tag, len(element)) for element in tree] for tree in trees]
    if not shapes[0] == shapes[1] == shapes[2]:
        raise _ClashError
    for elements in zip(*trees, strict=True):
        base, trunk, draft = ({**dict(element.items()), "": element.text} for element in elements)
        fields = dict(merge_fields(base, trunk, draft, refuse))
        elements[1].text = fields.pop("", None)
        elements[1].attrib.clear()
        elements[1].attrib.update(fields)
    return dump(roots[1])
