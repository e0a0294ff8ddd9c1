"""What a package's masters and layouts offer."""

from collections.abc import Mapping

from lxml import etree

from redraft.core.ids import digest
from redraft.ooxml import fragments
from redraft.ooxml.package import Package
from redraft.ooxml.xml import Element, local_name
from redraft.units.slide.flat import whole
from redraft.units.slide.origin import Emu, Layout, Slot, master_slot


def listed_parts(package: Package, source: str, entries: list[Element]) -> list[tuple[Element, str]]:
    """Each entry of a list such as `sldIdLst` whose part is there, with that part."""
    targets = {link.id: link.target for link in package.relationships(source) if link.target in package}
    ids = (next((value for key, value in entry.items() if key.endswith("}id")), "") for entry in entries)
    return [(entry, targets[id]) for entry, id in zip(entries, ids, strict=True) if id in targets]


def master_parts(package: Package) -> list[str]:
    main = package.main_part
    return [part for _, part in listed_parts(package, main, package.parse(main).findall("{*}sldMasterIdLst/*"))]


def read_layouts(package: Package) -> list[Layout]:
    layouts: dict[str, Layout] = {}
    for master in master_parts(package):
        master_root = package.parse(master)
        inherited = _slots(master_root, [])
        listed = [part for _, part in listed_parts(package, master, master_root.findall("{*}sldLayoutIdLst/*"))]
        linked = [link.target for link in package.relationships(master, "slideLayout") if link.target in package]
        for part in dict.fromkeys(listed + linked):
            root = package.parse(part)
            name = given = next((each.get("name") for each in root.iterfind("{*}cSld")), None) or "Layout"
            for copy in range(2, len(layouts) + 2):
                name = f"{given} ({copy})" if name in layouts else name
            numbered = _shows_number(root) or _shows_number(master_root)
            layouts[name] = Layout(name, part, _slots(root, inherited), inherited, numbered)
    return list(layouts.values())


def design_digest(package: Package, parts: Mapping[str, tuple[str, str]]) -> str:
    """Changes with any master, layout or theme, or a picture on one, but not with how their XML is spelled."""
    used = {part for master in master_parts(package) for part in (master, *package.reachable(master))}
    own = (part for part in used if not part.startswith(("ppt/slides/", "ppt/notesSlides/")))
    return digest(sorted(_content(package, part) if part.endswith(".xml") else parts[part][0] for part in own))


def palettes(package: Package) -> set[tuple[str, ...]]:
    """Each theme's accent colours, which survive any program that saves a deck."""
    themes = (package.parse(part) for master in master_parts(package) if (part := package.related(master, "theme")))
    schemes = (theme.findall("{*}themeElements/{*}clrScheme/*") for theme in themes)
    accents = ([color for each in scheme if "accent" in local_name(each) for color in each] for scheme in schemes)
    return {tuple((color.get("lastClr") or color.get("val", "")).upper() for color in colors) for colors in accents}


def _content(package: Package, part: str) -> str:
    # PowerPoint brings the date in a field up to date at each save.
    elements = (each for each in package.parse(part).iter(etree.Element) if local_name(each) != "t")
    return digest(
        [(each.tag, sorted(pair for pair in each.items() if pair[0] not in ("dirty", "smtClean"))) for each in elements]
    )


def _shows_number(root: Element) -> bool:
    shapes = (shape for shape in root.iter("{*}sp") if shape.find("*/{*}nvPr/{*}ph") is None)
    return any(field.get("type") == "slidenum" for shape in shapes for field in shape.iter("{*}fld"))


def _slots(root: Element, inherited: list[Slot]) -> list[Slot]:
    slots = []
    for mark in root.iterfind("{*}cSld/{*}spTree/*/*/{*}nvPr/{*}ph"):
        _, names, shape, *_ = mark.iterancestors()
        type = mark.get("type", "obj")
        behind = master_slot(inherited, type)
        attributes = {key: value for key, value in mark.items() if key in ("type", "orient", "sz", "idx")}
        box = _box(shape) or (behind.box if behind else None)
        slots.append(
            Slot(type, whole(mark.get("idx")), names[0].get("name", ""), fragments.element("p:ph", attributes), box)
        )
    return slots


def _box(shape: Element) -> Emu | None:
    offset, extent = shape.find("{*}spPr/{*}xfrm/{*}off"), shape.find("{*}spPr/{*}xfrm/{*}ext")
    if offset is None or extent is None:
        return None
    return whole(offset.get("x")), whole(offset.get("y")), whole(extent.get("cx")), whole(extent.get("cy"))
