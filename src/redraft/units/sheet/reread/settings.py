"""Settings that every program keeps, in elements that each of them writes anew."""

from redraft.ooxml import xml
from redraft.units.sheet.features import FeatureOwner
from redraft.units.sheet.markup import child_in_order, is_true, make, set_attribute
from redraft.units.sheet.reread.styles import is_alike

_ORDER = ("tabColor", "outlinePr", "pageSetUpPr")
_SPELLINGS = {"true": "1", "false": "0", "default": "portrait"}
# Kind, child, attribute, and the value that goes without saying.
_SETTINGS = (
    ("sheetViews", "sheetView", "showGridLines", "1"),
    ("sheetViews", "sheetView", "rightToLeft", "0"),
    ("sheetPr", "pageSetUpPr", "fitToPage", "0"),
    ("pageSetup", "", "orientation", "portrait"),
    ("calcPr", "", "iterate", "0"),
)
_WHEN_FITTED = (("pageSetup", "", "fitToWidth", "1"), ("pageSetup", "", "fitToHeight", "1"))


def take_settings(owner: FeatureOwner, saved: FeatureOwner) -> None:
    is_fitted = is_true(_holders("sheetPr", "pageSetUpPr", saved)[0].get("fitToPage"))
    for kind, child, attribute, usual in _SETTINGS + _WHEN_FITTED * is_fitted:
        stated = (holder.get(attribute, usual) for holder in _holders(kind, child, owner, saved))
        old, new = (_SPELLINGS.get(text, text) for text in stated)
        # LibreOffice forgets a sheet's view when it runs without a window.
        if old != new and not (kind == "sheetViews" and new == usual):
            root, holder = _editable(owner, kind, child)
            set_attribute(holder, attribute, None if new == usual else new)
            owner.put_setting(kind, root)
    _take_tab_color(owner, saved)


def _take_tab_color(owner: FeatureOwner, saved: FeatureOwner) -> None:
    tabs = zip((owner, saved), _holders("sheetPr", "tabColor", owner, saved), strict=True)
    old, new = (each.book.colors.of(tab, automatic="") for each, tab in tabs)
    if not is_alike(old, new):
        root, tab = _editable(owner, "sheetPr", "tabColor")
        tab.attrib.clear()
        tab.set("rgb", f"FF{new[1:]}")
        if not new:
            root.remove(tab)
        owner.put_setting("sheetPr", root)


def _holders(kind: str, child: str, *owners: FeatureOwner) -> list[xml.Element]:
    roots = (owner.setting(kind) for owner in owners)
    found = (root.find(f"{{*}}{child}") if child and root is not None else root for root in roots)
    return [make(child or kind) if holder is None else holder for holder in found]


def _editable(owner: FeatureOwner, kind: str, child: str) -> tuple[xml.Element, xml.Element]:
    root = next((feature.element() for feature in owner.features(kind)), make(kind))
    holder = child_in_order(root, child, _ORDER) if child else root
    if child == "sheetView":
        holder.set("workbookViewId", holder.get("workbookViewId", "0"))
    return root, holder
