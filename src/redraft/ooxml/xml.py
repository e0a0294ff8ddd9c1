"""XML that expands no entity and fetches nothing."""

from lxml import etree

from redraft.core import limits
from redraft.core.errors import RedraftError

Element = etree._Element

_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, huge_tree=True)


def parse(data: bytes | str, name: str = "a part") -> Element:
    try:
        root = etree.fromstring(data, _PARSER)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            message = f"The file is nested too deeply: {name} has over {limits.XML_DEPTH:,} levels."
            raise RedraftError("too-large", message, "Simplify it in Office.") from None
        raise damaged(f"{name} is not well-formed XML ({error.msg})") from None
    if root.getroottree().docinfo.doctype:
        raise damaged(f"{name} declares a DTD, which Office files never do")
    return root


def serialize(root: Element) -> bytes:
    """A whole part, with the declaration that Office writes."""
    return b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n' + etree.tostring(root, encoding="UTF-8")


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for a comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def add_child(parent: Element, name: str, attributes: dict[str, str] | None = None) -> Element:
    """Appends an element in its parent's namespace."""
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)


def damaged(cause: str) -> RedraftError:
    return RedraftError(
        "invalid-file", f"The file is damaged: {cause}.", "Open it in Office, save a new copy and import that."
    )
