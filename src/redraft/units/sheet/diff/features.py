"""Changes to features. Those that only make sense together, such as a chart and its frame, are one change."""

from collections.abc import Iterator
from functools import partial

from redraft.core.changes import Change
from redraft.core.ids import digest
from redraft.units.sheet.book import Book
from redraft.units.sheet.compare import changed_features, owner_of
from redraft.units.sheet.describe import describe_feature, feature_area
from redraft.units.sheet.diff.comparison import Comparison, Edit
from redraft.units.sheet.diff.effects import with_effects
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import GRID
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.objects import wording
from redraft.units.sheet.places import location_of, place_of
from redraft.units.sheet.worksheet import Worksheet

Pair = tuple[Feature | None, Feature | None]
_COMPANIONS = ("anchor", "shape", "pivotCache", "pivotCacheDefinition", "x14:conditionalFormatting")
_BOOKKEEPING = ("definedName", "sheetPr")


def feature_edits(states: Comparison, others: list[Edit]) -> Iterator[Edit]:
    """Those of `others` that are part of one of these are taken out of it."""
    pairs = [pair for pair in changed_features(states.aligned, states.draft) if _is_visible(states, pair)]
    for group in _together(pairs):
        old, new = min(group, key=lambda pair: _either(pair).kind in (*_COMPANIONS, *_BOOKKEEPING))
        feature = _either((old, new))
        before, after = describe_feature(_in_base(states, old)), describe_feature(new)
        noun = wording.noun_for(feature) or KINDS[feature.kind].noun
        verb = "added" if old is None else "deleted" if new is None else "changed"
        if feature.kind.endswith("Protection") and verb != "changed":
            summary = "Removed the protection" if new is None else "Turned on protection"
        elif old and new and (changed := wording.change_words(_in_base(states, old) or old, new)):
            summary = f"Changed the {noun}{changed}"
        else:
            summary = f"{'Set' if KINDS[feature.kind].single and new else verb.capitalize()} the {noun}"
            summary += f": {after or before}" if (after or before) and before != after else ""
        kind = noun.replace(" ", "-") + ("" if verb == "changed" else f"-{verb}")
        change = Change(
            digest("feature", feature.owner.id, feature.kind, feature.id), kind, "Workbook", before, after, summary
        )
        if isinstance(sheet := feature.owner, Worksheet):
            area = next((area for pair in group if (area := feature_area(_either(pair))) != GRID), GRID)
            change.location = location_of(sheet, area)
            change.place = place_of(sheet, area) if new or area == GRID else None
            base_sheet = states.base.sheet_by_id(sheet.id)
            base_area = base_sheet.area(sheet.box(area)) if old else None
            change.base_place = base_area and place_of(base_sheet, base_area)
        yield with_effects(states, Edit(change, partial(_restore, group)), old, new, others)


def _either(pair: Pair) -> Feature:
    feature = pair[1] or pair[0]
    assert feature is not None
    return feature


def _in_base(states: Comparison, feature: Feature | None) -> Feature | None:
    return feature and owner_of(states.base, feature.owner.id).stored_features(feature.kind).get(feature.id, feature)


def _is_visible(states: Comparison, pair: Pair) -> bool:
    """What went with a deleted sheet, row or column is part of that change."""
    feature = _either(pair)
    return feature.shown is not None and not (feature.owner.id and states.draft.sheet_by_id(feature.owner.id).deleted)


def _together(pairs: list[Pair]) -> list[list[Pair]]:
    groups: dict[object, list[Pair]] = {}
    for pair in pairs:
        feature = _either(pair)
        keys: list[object] = [(feature.owner.id, feature.kind, feature.id)]
        if feature.kind in ("comment", "shape") and feature.areas():
            keys.append((feature.owner.id, feature.areas()[0]))
        keys += wording.partners(feature)
        if None in pair:
            parts = (link.target for link in feature.links.values() if link.kind in KINDS and not link.external)
            keys += filter(None, [feature.part, *parts])
        joined = [
            pair,
            *(
                other
                for group in {id(groups[key]): groups[key] for key in keys if key in groups}.values()
                for other in group
            ),
        ]
        absorbed = {id(groups[key]) for key in keys if key in groups}
        for key in [*keys, *(key for key, group in groups.items() if id(group) in absorbed)] if absorbed else keys:
            groups[key] = joined
    return list({id(group): group for group in groups.values()}.values())


def _restore(group: list[Pair], book: Book) -> None:
    for pair in group:
        feature = _either(pair)
        owner_of(book, feature.owner.id).put_feature(feature.kind, feature.id, pair[0].record if pair[0] else None)
