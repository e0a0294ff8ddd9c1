"""Small pieces of SpreadsheetML: making them, keeping them as text, and placing them in schema order."""

import re
from collections.abc import Sequence

from lxml import etree

from redraft.ooxml import xml
from redraft.ooxml.package import RELATIONSHIPS, STRICT_RELATIONSHIPS

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
X14 = "http://schemas.microsoft.com/office/spreadsheetml/2009/9/main"
CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"

_LARGEST = 1 << 32
_TRANSITIONAL = re.compile(
    rb"http://schemas\.openxmlformats\.org/(spreadsheetml|drawingml|officeDocument)/2006/"
    rb'(main|chart|spreadsheetDrawing|picture|relationships)(?=")'
)


def is_true(text: str | None) -> bool:
    return text in ("1", "true")


def decimal(text: str | None, default: float = 0.0) -> float:
    """An attribute as a size or a count. What cannot be one counts as absent."""
    try:
        return number if 0 <= (number := float(text or "")) < _LARGEST else default
    except ValueError:
        return default


def whole(text: str | None, default: int = 0) -> int:
    return int(decimal(text, default))


def make(tag: str, **attributes: object) -> xml.Element:
    """An element in the main namespace, without the attributes that are None."""
    element = etree.Element(f"{{{MAIN}}}{tag}", nsmap={None: MAIN})
    for name, value in attributes.items():
        set_attribute(element, name, value)
    return element


def set_attribute(element: xml.Element, name: str, value: object) -> None:
    """None removes the attribute."""
    if value is None:
        element.attrib.pop(name, "")
    else:
        element.set(name, str(int(value) if isinstance(value, bool) else value))


def dump(element: xml.Element) -> bytes:
    return etree.tostring(element, encoding="UTF-8", with_tail=False)


def load(content: bytes) -> xml.Element:
    return xml.parse(content)


def in_dialect(content: bytes, strict: bool) -> bytes:
    """Transitional XML, in the namespaces of a Strict file if need be."""
    return _TRANSITIONAL.sub(rb"http://purl.oclc.org/ooxml/\1/\2", content) if strict else content


def link_attribute(strict: bool) -> str:
    return f"{{{STRICT_RELATIONSHIPS if strict else RELATIONSHIPS}}}id"


def link_id(element: xml.Element) -> str | None:
    return element.get(link_attribute(False)) or element.get(link_attribute(True))


def schema_name(element: xml.Element) -> str:
    """The local name; for `mc:AlternateContent`, that of what it offers."""
    name = xml.local_name(element)
    if name == "AlternateContent" and (offered := element.find("{*}*/{*}*")) is not None:
        return xml.local_name(offered)
    return name


def insert_in_order(parent: xml.Element, child: xml.Element, order: Sequence[str]) -> None:
    """Puts `child` before the first sibling that the schema places after it."""
    name = schema_name(child)
    later = set(order[order.index(name) + 1 :]) if name in order else {"extLst"}
    if (follower := next((sibling for sibling in parent if schema_name(sibling) in later), None)) is None:
        parent.append(child)
    else:
        follower.addprevious(child)


def child_in_order(parent: xml.Element, name: str, order: Sequence[str]) -> xml.Element:
    """The child of that name, added if it is missing."""
    if (child := parent.find(f"{{*}}{name}")) is None:
        child = xml.add_child(parent, name)
        parent.remove(child)
        insert_in_order(parent, child, order)
    return child
