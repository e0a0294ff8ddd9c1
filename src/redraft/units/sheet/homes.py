"""Finds features in the parts of a package."""

from collections.abc import Iterator

from redraft.core.errors import RedraftError
from redraft.ooxml import xml
from redraft.ooxml.package import RELATIONSHIPS, STRICT_RELATIONSHIPS, Package
from redraft.units.sheet.kinds import KINDS, Kind
from redraft.units.sheet.markup import link_id, schema_name

SIDE_HOMES = ("drawing", "comments", "vmlDrawing", "threadedComment")
_LINK_NAMESPACES = (f"{{{RELATIONSHIPS}}}", f"{{{STRICT_RELATIONSHIPS}}}")
_VML_LINK = "{urn:schemas-microsoft-com:office:office}relid"


def kinds_in(home: str) -> dict[str, Kind]:
    return {name: kind for name, kind in KINDS.items() if kind.home == home}


def side_part(package: Package, sheet_part: str, sheet_root: xml.Element, home: str) -> str | None:
    """The part beside a sheet that holds its drawings, notes, note boxes or comments."""
    if home != "vmlDrawing":
        return package.related(sheet_part, home)
    # A header's picture is in a VML part too.
    wanted = [link_id(element) for element in sheet_root.iterfind("{*}legacyDrawing")]
    links = package.relationships(sheet_part, home)
    return next((link.target for link in links if link.id in wanted and link.target in package), None)


def parse_side_part(package: Package, name: str) -> xml.Element | None:
    """None for a part that is not well-formed, as Excel's own VML can be. Such a part stays as it is."""
    try:
        return package.parse(name)
    except RedraftError:
        return None


def container_of(root: xml.Element, kind: Kind) -> xml.Element | None:
    container: xml.Element | None = root
    if kind.extension:
        extensions = root.iterfind("{*}extLst/{*}ext")
        container = next((ext for ext in extensions if ext.get("uri", "").lower() == kind.extension.lower()), None)
    for step in kind.path[:-1]:
        container = None if container is None else container.find(f"{{*}}{step}")
    return container


def elements_of(root: xml.Element, kind: Kind) -> list[xml.Element]:
    container = container_of(root, kind)
    children = () if container is None else container.iterchildren("{*}*")
    return [child for child in children if kind.path[-1] in ("*", schema_name(child))]


def link_attributes(root: xml.Element) -> Iterator[tuple[xml.Element, str]]:
    """Each attribute that holds a relationship id."""
    for element in root.iter("{*}*"):
        for name in map(str, element.attrib):
            if name.startswith(_LINK_NAMESPACES) or name == _VML_LINK:
                yield element, name
