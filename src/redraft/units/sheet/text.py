"""Text as a workbook stores it: XML escapes, and `_x000D_` for the characters that XML cannot hold."""

import html
import re

from redraft.ooxml import xml

_CODED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NEEDS_CODING = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_PLAIN_ITEM = re.compile(rb'<t(?: xml:space="preserve")?>([^<]*)</t>')
_PREFIX = re.compile(rb"[<\s]([A-Za-z_][\w.-]*):[A-Za-z_]")


def decode_text(text: str) -> str:
    if "_x" not in text:
        return text
    decoded = _CODED.sub(lambda match: chr(int(match[1], 16)), text)
    return decoded.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def encode_text(text: str) -> str:
    return _NEEDS_CODING.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def encode_attribute(text: str) -> str:
    return encode_text(text).replace("\n", "_x000a_").replace("\t", "_x0009_")


def escape(text: str) -> str:
    return html.escape(encode_text(text), quote=False)


def unescape(content: bytes) -> str:
    """The text of an element that has no children."""
    text = content.decode()
    if "&" in text or "\r" in text:
        text = xml.parse(b"<t>%b</t>" % content).text or ""
    return decode_text(text)


def read_item(content: bytes) -> tuple[str, str | None]:
    """The text inside an `<si>` or `<is>`, and its XML if that says more than the text."""
    if plain := _PLAIN_ITEM.fullmatch(content):
        return unescape(plain[1]), None
    item = parse_fragment(content)
    text = decode_text("".join(part.text or "" for part in item.findall("t") + item.findall("r/t")))
    return text, content.decode() if any(xml.local_name(child) != "t" for child in item) else None


def parse_fragment(content: bytes) -> xml.Element:
    """A parent for elements cut out of a part. Prefixes that the part declared get stand-in namespaces."""
    prefixes = set(_PREFIX.findall(content)) - {b"xml", b"xmlns"}
    declarations = b"".join(b' xmlns:%b="urn:%b"' % (prefix, prefix) for prefix in prefixes)
    return xml.parse(b"<fragment%b>%b</fragment>" % (declarations, content), "a cell")
