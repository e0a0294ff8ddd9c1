"""Edits to the theme's colours and fonts. Each is a record of its own, and goes into every master's theme on export."""

from redraft.core.changes import Change
from redraft.core.snapshot import Snapshot
from redraft.core.tree_conflicts import sentence
from redraft.ooxml import xml
from redraft.ooxml.package import Package
from redraft.units.slide.deck import Deck
from redraft.units.slide.design import master_parts

THEME = "theme"
"""The collection: a key of COLORS -> `#RRGGBB`, or a key of FONTS -> a family."""
COLORS = {
    "text1": "dk1",
    "background1": "lt1",
    "text2": "dk2",
    "background2": "lt2",
    **{f"accent{number}": f"accent{number}" for number in range(1, 7)},
    "link": "hlink",
}
FONTS = {"heading_font": "majorFont", "body_font": "minorFont"}


def themed_package(deck: Deck) -> Package:
    package = deck.package()
    edits = {name: value for name in (*COLORS, *FONTS) if (value := deck.editor.get(THEME, name))}
    for part in _theme_parts(package) if edits else ():
        root = package.parse(part)
        for name, value in edits.items():
            if (element := _element(root, name)) is not None and name in FONTS:
                element.attrib.clear()
                element.set("typeface", value)
            elif element is not None:
                element.clear()
                xml.add_child(element, "srgbClr", {"val": value[1:]})
        package.write(part, root)
    return package


def describe_theme(deck: Deck) -> dict[str, str]:
    """That of the first master."""
    package, found = themed_package(deck), {}
    for root in map(package.parse, _theme_parts(package)[:1]):
        for name in (*COLORS, *FONTS):
            if (element := _element(root, name)) is not None:
                colors = (f"#{color.get('lastClr') or color.get('val')}" for color in element)
                found[name] = next(colors, element.get("typeface", ""))
    return found


def record_name(name: str) -> str:
    return f"the theme's {name.replace('_', ' ')}"


def add_values(changes: list[Change], base: Snapshot, draft: Snapshot) -> None:
    """Makes the changes to the theme say what it was and is, which a record that is absent cannot."""
    names = {record_name(name): name for name in (*COLORS, *FONTS)}
    for change in (each for each in changes if each.location in names):
        change.before, change.after = (describe_theme(Deck(side)).get(names[change.location]) for side in (base, draft))
        change.summary = f"{sentence(change.location)} changed from {change.before} to {change.after}"


def _theme_parts(package: Package) -> list[str]:
    return [part for master in master_parts(package) if (part := package.related(master, "theme"))]


def _element(theme: xml.Element, name: str) -> xml.Element | None:
    path = f"{{*}}fontScheme/{{*}}{FONTS[name]}/{{*}}latin" if name in FONTS else f"{{*}}clrScheme/{{*}}{COLORS[name]}"
    return theme.find(f"{{*}}themeElements/{path}")
