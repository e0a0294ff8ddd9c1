"""Features: one that both sides changed merges by the fields of its XML, in the addresses that all three share."""

from contextlib import suppress
from typing import Any

from redraft.core.merge import merge_fields
from redraft.units.sheet.cells import IdBox
from redraft.units.sheet.compare import changed_features, owner_of, same_feature
from redraft.units.sheet.describe import describe_feature, feature_area
from redraft.units.sheet.features import Feature
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.merge.markup import ClashError, merge_into, refuse
from redraft.units.sheet.merge.sides import WHOLE_SHEET, Sides
from redraft.units.sheet.merge.tables import grow_together, merge_table

_HOLDERS = ("anchor", "pivotCache")
# What a refresh writes holds together only as a whole.
_INDIVISIBLE = ("pivotTable", "pivotCacheDefinition")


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
    for side in (sides.trunk, sides.draft):
        for _, new in changed_features(sides.base.lined_up, side.lined_up):
            if new and new.id in owner_of(sides.result, new.owner.id).stored_features(new.kind):
                _keep_companions(sides, new)


def where_is(sides: Sides, feature: Feature) -> tuple[int, IdBox]:
    owner = feature.owner.id
    return owner, feature.owner.book.sheet_by_id(owner).box(feature_area(feature)) if owner else WHOLE_SHEET


def _keep_companions(sides: Sides, feature: Feature) -> None:
    """A chart that stays against a deletion needs its frame, a frame its chart, and a note its box."""
    owner = feature.owner
    needed = [
        found
        for link in feature.links.values()
        if link.kind in KINDS and (found := owner.feature_for_part(link.target))
    ]
    holders = (each for kind in _HOLDERS for each in owner.features(kind)) if feature.part else ()
    needed += [each for each in holders if any(link.target == feature.part for link in each.links.values())]
    if feature.kind == "comment" and owner_of(sides.base.lined_up, owner.id).stored_features("comment").get(feature.id):
        needed += [box for box in owner.features("shape") if box.areas() == feature.areas()]
    for each in needed:
        if each.id not in (kept := owner_of(sides.result, each.owner.id)).stored_features(each.kind):
            kept.put_feature(each.kind, each.id, each.record)
            _keep_companions(sides, each)


def _merged(sides: Sides, feature: Feature, *versions: Feature | None) -> dict[str, Any] | None:
    base, trunk, draft = versions
    if base and trunk and draft:
        with suppress(ClashError):
            return _merge_versions(base, trunk, draft)
    noun = KINDS[feature.kind].noun
    acts = ["deleted" if version is None else "changed" if base else "set" for version in (trunk, draft)]
    message = f"Trunk {acts[0]} the {noun}{' in {where}' * bool(feature.owner.id)}, and the draft {acts[1]} it"
    message += " in another way." if acts[0] == acts[1] else "."
    key = feature.owner.id, feature.kind, feature.id, [version and version.bound() for version in versions]
    values = list(map(describe_feature, versions))
    resolution = sides.decide(key, noun.replace(" ", "-"), where_is(sides, feature), message, values)
    taken = draft if resolution.take == "draft" else trunk
    return taken.record if taken else None


def _merge_versions(base: Feature, trunk: Feature, draft: Feature) -> dict[str, Any]:
    versions = base, trunk, draft
    if trunk.kind in _INDIVISIBLE or any(version.shown is None for version in versions):
        raise ClashError
    links = merge_fields(base.links, trunk.links, draft.links, refuse)
    if trunk.kind == "table":
        return trunk.record | merge_table(versions, links)
    elements = [version.element() for version in versions]
    if trunk.kind == "autoFilter":
        grow_together(elements)
    merge_into(*elements)
    return trunk.record | trunk.owner.encode_feature(elements[1], links)
