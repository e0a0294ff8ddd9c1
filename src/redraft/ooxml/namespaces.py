"""The namespaces of DrawingML and PresentationML, which differ between Transitional and Strict files."""

from redraft.ooxml import xml

_TRANSITIONAL = "http://schemas.openxmlformats.org/{}/2006/{}"
_STRICT = "http://purl.oclc.org/ooxml/{}/{}"
_PATHS = {
    "a": ("drawingml", "main"),
    "c": ("drawingml", "chart"),
    "p": ("presentationml", "main"),
    "r": ("officeDocument", "relationships"),
    "table": ("drawingml", "table"),
}


def namespace(prefix: str, strict: bool = False) -> str:
    return (_STRICT if strict else _TRANSITIONAL).format(*_PATHS[prefix])


def declarations(*prefixes: str, strict: bool = False) -> str:
    return " ".join(f'xmlns:{prefix}="{namespace(prefix, strict)}"' for prefix in prefixes)


def is_strict(element: xml.Element) -> bool:
    return str(element.tag).startswith("{http://purl.oclc.org/")


def fragment(markup: str, like: xml.Element) -> list[xml.Element]:
    """Parses elements that use the prefixes a, c, p and r, for the file that `like` is from."""
    return list(xml.parse(f"<all {declarations('a', 'c', 'p', 'r', strict=is_strict(like))}>{markup}</all>"))
