"""Takes over the features of a saved file: names, rules, tables, charts and the rest."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable

from lxml import etree

from redraft.ooxml import xml
from redraft.units.sheet.book import Book
from redraft.units.sheet.describe import feature_area
from redraft.units.sheet.edits.sheets import copy_file
from redraft.units.sheet.features import Feature, FeatureOwner, Link
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.markup import is_true, link_attribute, make, whole
from redraft.units.sheet.reread.cells import plain_formula
from redraft.units.sheet.sites import sites_of
from redraft.units.sheet.styles import read_properties
from redraft.units.sheet.text import decode_text

# What people edit in any program. Of other kinds, only the program that made the file is trusted to keep them whole.
_UNDERSTOOD = {"definedName", "mergeCell", "hyperlink", "comment", "table", "dataValidation", "conditionalFormatting"}
_UNDERSTOOD |= {"autoFilter", "sheetProtection", "sheetViews"}
_ONLY_ADDED = {"anchor", "pivotTable"}
_CHANGE_AT_EACH_SAVE = {"calcPr", "sheetFormatPr", "sheetPr", "shape", "pivotCache"}
_NOISE = {"uid", "dxfId", "id", "priority", "tabSelected", "topLeftCell", "activePane", "refreshedDate", "refreshedBy"}
_NOISY_ELEMENTS = ("{*}selection", "{*}numCache", "{*}strCache", "{*}multiLvlStrCache", "{*}extLst", "{*}xfrm")


class FeatureReader:
    def __init__(self, book: Book, saved: Book, is_same_program: bool) -> None:
        self._book, self._saved, self._is_same_program = book, saved, is_same_program
        self._parts: dict[str, str] = {}
        self.left_alone: set[str] = set()

    def take(self, owner: FeatureOwner, saved: FeatureOwner, is_new: bool) -> None:
        for kind in dict.fromkeys([*owner.feature_kinds(), *saved.feature_kinds()]):
            if kind in _CHANGE_AT_EACH_SAVE and not (is_new and KINDS[kind].single):
                continue
            if KINDS[kind].home != "part" or KINDS[kind].attached:
                self._take_kind(owner, saved, kind, self._is_same_program or is_new)

    def _take_kind(self, owner: FeatureOwner, saved: FeatureOwner, kind: str, exactly: bool) -> None:
        olds, news = list(owner.features(kind)), list(saved.features(kind))
        if kind == "definedName":
            olds, news = (
                [name for name in names if name.attribute("name") != "_xlnm._FilterDatabase" or exactly]
                for names in (olds, news)
            )
        if not exactly and kind not in _UNDERSTOOD:
            self.left_alone.update([KINDS[kind].noun] if olds and not KINDS[kind].single else ())
            if kind in _ONLY_ADDED and len(news) > len(olds):
                spots = {feature_area(old)[:2] for old in olds}
                for new in [new for new in news if feature_area(new)[:2] not in spots][len(olds) - len(news) :]:
                    self._put(owner, None, new)
            return
        if not exactly and kind == "sheetViews":
            return
        if not exactly and kind == "dataValidation":
            newer = [rule.areas() for rule in owner.features("x14:dataValidation")]
            news = [new for new in news if not any(set(new.areas()) & set(areas) for areas in newer)]
        if not exactly and kind == "sheetProtection":
            olds, news = ([each for each in found if is_true(each.attribute("sheet"))] for found in (olds, news))
        olds, news = _unmatched(olds, news, self._content if exactly else _meaning)
        if not exactly and sorted(map(repr, _rules(olds))) == sorted(map(repr, _rules(news))) and _rules(olds):
            return
        waiting = {_identity(old): old for old in olds}
        kept = [self._put(owner, waiting.pop(_identity(new), None), new) for new in news]
        for old in olds:
            if old not in kept:
                self._delete(old)

    def _put(self, owner: FeatureOwner, old: Feature | None, new: Feature) -> Feature:
        element = new.element()
        for holder in element.iter("{*}*"):
            for name, value in holder.items():
                if (
                    str(name).lower().endswith("dxfid")
                    and (style := self._saved.styles.differential(int(value))) is not None
                ):
                    holder.set(name, str(self._book.styles.add_differential(style)))
        links = {id: self._link(owner, old, new, link) for id, link in new.links.items()}
        if old:
            if old.kind == "table":
                element.set("id", old.attribute("id"))
            old.update(element, links)
        feature = old or owner.add_feature(new.kind, element, links)
        if new.kind == "comment" and not old:
            for box in new.owner.features("shape"):
                if box.areas() == new.areas():
                    owner.add_feature("shape", box.element())
        if new.kind == "pivotTable":
            self._register_cache(feature)
        return feature

    def _link(self, owner: FeatureOwner, old: Feature | None, new: Feature, link: Link) -> Link:
        if link.external:
            return link
        if link.target not in self._parts:
            if linked := new.owner.feature_for_part(link.target):
                earlier = (
                    (owner.feature_for_part(each.target) for each in old.links.values() if each.kind == link.kind)
                    if old
                    else iter(())
                )
                holder = owner if linked.owner.id else self._book
                self._parts[link.target] = self._put(holder, next(earlier, None), linked).part
            else:
                self._parts[link.target] = copy_file(self._book, self._saved.package, link.target)
        return link._replace(target=self._parts[link.target])

    def _register_cache(self, pivot: Feature) -> None:
        """A pivot table names its cache by a number that the workbook lists."""
        cache = next((link for link in pivot.links.values() if link.kind == "pivotCacheDefinition"), None)
        if cache is None:
            return
        entries = self._book.features("pivotCache")
        entry = next(
            (entry for entry in entries if cache.target in (link.target for link in entry.links.values())), None
        )
        if entry is None:
            number = max((int(entry.attribute("cacheId")) for entry in entries), default=0) + 1
            element = make("pivotCache", cacheId=number)
            element.set(link_attribute(False), "cache")
            entry = self._book.add_feature("pivotCache", element, {"cache": cache})
        element = pivot.element()
        element.set("cacheId", entry.attribute("cacheId"))
        pivot.update(element)

    def _delete(self, feature: Feature) -> None:
        owner = feature.owner
        linked = (owner.feature_for_part(link.target) for link in feature.links.values())
        boxes = (box for box in owner.features("shape") if feature.kind == "comment" and box.areas() == feature.areas())
        for doomed in [*(each for each in linked if each and each.owner is owner), *boxes, feature]:
            doomed.delete()

    def _content(self, feature: Feature) -> Hashable:
        """All of it but what Excel writes anew at each save, with what it links to."""
        element, book = feature.element(), feature.owner.book
        etree.strip_elements(element, *_NOISY_ELEMENTS)
        nodes = [
            (
                xml.local_name(node),
                (node.text or "").strip(),
                sorted(
                    item
                    for item in node.items()
                    if str(item[0]).rpartition("}")[2] not in _NOISE and "relationships}" not in str(item[0])
                ),
            )
            for node in element.iter("{*}*")
        ]
        styles = [
            book.styles.differential(int(node.get("dxfId", 0))) for node in element.iter("{*}*") if node.get("dxfId")
        ]
        looks = [[read_properties(child) for child in style] for style in styles if style is not None]
        linked = (
            link.target
            if link.external
            else self._content(found)
            if (found := feature.owner.feature_for_part(link.target))
            else link.kind == "image" and book.file(link.target)
            for link in feature.links.values()
        )
        return repr((nodes, looks)), frozenset(filter(None, linked))


def _unmatched(
    olds: list[Feature], news: list[Feature], key: Callable[[Feature], Hashable]
) -> tuple[list[Feature], list[Feature]]:
    waiting: dict[Hashable, list[Feature]] = defaultdict(list)
    for old in olds:
        waiting[key(old)].append(old)
    news = [new for new in news if not (waiting[wanted := key(new)] and waiting[wanted].pop())]
    return [old for left in waiting.values() for old in left], news


def _identity(feature: Feature) -> Hashable:
    """What stays the same when someone edits it."""
    if KINDS[feature.kind].single:
        return None
    names = (
        node.get("name")
        for node in feature.element().iter("{*}cNvPr", "{*}table", "{*}definedName", "{*}pivotTableDefinition")
    )
    return next(names, None) or feature_area(feature)[:2]


def _meaning(feature: Feature) -> Hashable:
    """What every program keeps of it."""
    element = feature.element()
    if feature.kind == "sheetProtection":
        return None
    if feature.kind == "conditionalFormatting":
        return repr(_rules([feature]))
    formulas = [plain_formula(site.text) for site in sites_of(element).values() if site.type == "formula" and site.text]
    texts = decode_text("".join(text.text or "" for text in element.iter("{*}t"))).split()
    names = [node.get("name", "").casefold() for node in element.iter("{*}definedName", "{*}tableColumn")]
    targets = [_target(link) for link in feature.links.values() if link.external]
    if feature.kind in ("table", "dataValidation"):
        formulas = [formula for formula in formulas if formula != "=0"] if feature.kind != "table" else []
    kinds = [_validation(node) for node in element.iter("{*}dataValidation")]
    areas = [area[:2] if feature.kind == "hyperlink" else area for area in sorted(feature.areas())]
    return repr((areas, formulas, texts, names, targets, kinds))


def _target(link: Link) -> str:
    """The path to a file is written anew from wherever the workbook was saved."""
    return link.target.rstrip("/") if ":" in link.target[2:] else re.split(r"[/\\]", link.target)[-1]


def _validation(rule: xml.Element) -> tuple[str, ...]:
    compares = (type := rule.get("type", "none")) not in ("none", "list", "custom")
    words = (" ".join(decode_text(rule.get(name, "")).split()) for name in ("error", "prompt"))
    return type, rule.get("operator", "between") if compares else "", *words


def _look(book: Book, rule: xml.Element) -> tuple[object, ...]:
    """The colours that a conditional format gives."""
    style = book.styles.differential(whole(rule.get("dxfId"))) if rule.get("dxfId") else None
    paths = ("{*}font/{*}color", "{*}fill/{*}patternFill/{*}bgColor")
    found = (None if style is None else style.find(path) for path in paths)
    # Programs round a tinted colour differently.
    return tuple(round(part / 32) for color in found for part in bytes.fromhex(book.colors.of(color)[1:]))


def _rules(features: list[Feature]) -> list[Hashable]:
    """Conditional formats, however they are grouped."""
    found = ((feature, rule) for feature in features for rule in feature.element().iterfind("{*}cfRule"))
    return [
        (
            area,
            rule.get("type"),
            rule.get("operator") if rule.get("type") == "cellIs" else None,
            _look(feature.owner.book, rule),
            [
                plain_formula(each.text or "")
                for each in rule.iterfind("{*}formula")
                if rule.get("type") in ("cellIs", "expression")
            ],
        )
        for feature, rule in found
        for area in feature.areas()
    ]
