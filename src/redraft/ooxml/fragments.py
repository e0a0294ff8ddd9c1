"""Pieces of a part's XML as text, so that what nobody edits is copied and never parsed.

A fragment uses its part's prefixes without declaring them. These functions rely on the regular form that `canonical`
gives: double quotes, `<` and `>` only around tags, and no comments.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import unescape
from typing import Any

from lxml import etree

from redraft.ooxml import xml

_NAME = re.compile(r"<([^\s/>]+)")
_ATTRIBUTE = re.compile(r' ([^\s=]+)="([^"]*)"')
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_QUOTED = {**_ESCAPES, **str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})}
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n'


def canonical(root: xml.Element) -> str:
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    return etree.tostring(root, encoding="unicode")


def name(fragment: str) -> str:
    """The tag with its prefix: `w:p`."""
    found = _NAME.match(fragment)
    return found[1] if found else ""


def start_tag(fragment: str) -> str:
    return fragment[: fragment.find(">") + 1]


def attributes(fragment: str | None) -> dict[str, str]:
    return {key: unescaped(value) for key, value in _ATTRIBUTE.findall(start_tag(fragment or ""))}


def inner(fragment: str) -> str:
    start = fragment.find(">") + 1
    return fragment[start : fragment.rfind("<")] if start < len(fragment) else ""


def split(markup: str) -> list[str]:
    """The elements of a sequence, without any text between them."""
    found, at = [], 0
    while opening := _NAME.search(markup, at):
        at = _end(markup, opening)
        found.append(markup[opening.start() : at])
    return found


def children(fragment: str | None) -> list[str]:
    return split(inner(fragment or ""))


def find_all(markup: str, tag: str) -> list[str]:
    """The outermost elements of a name, at any depth."""
    found, at = [], 0
    while opening := _opening(tag).search(markup, at):
        at = _end(markup, opening)
        found.append(markup[opening.start() : at])
    return found


def find(markup: str | None, tag: str) -> str | None:
    opening = _opening(tag).search(markup or "")
    return markup[opening.start() : _end(markup, opening)] if markup and opening else None


def element(tag: str, attributes: Mapping[str, Any] | None = None, content: str = "") -> str:
    """Attributes that are None are left out. `content` is markup: pass text through `escaped`."""
    pairs = ((key, value) for key, value in (attributes or {}).items() if value is not None)
    written = "".join(f' {key}="{str(value).translate(_QUOTED)}"' for key, value in pairs)
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def with_attributes(fragment: str, changes: Mapping[str, Any]) -> str:
    return element(name(fragment), {**attributes(fragment), **changes}, inner(fragment))


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def unescaped(markup: str) -> str:
    return unescape(markup) if "&" in markup else markup


def by_name(elements: Iterable[str]) -> dict[str, str]:
    """Tag -> its element, or all its elements in a row. This is how properties are kept, to merge one by one."""
    found: dict[str, str] = {}
    for each in elements:
        tag = name(each)
        found[tag] = found.get(tag, "") + each
    return found


def in_order(properties: Mapping[str, str], order: Sequence[str]) -> str:
    """The reverse of `by_name`, in schema order. Unknown tags go where `order` has `*`, or last."""
    other = order.index("*") if "*" in order else len(order)
    return "".join(properties[tag] for tag in sorted(properties, key=lambda t: order.index(t) if t in order else other))


@cache
def _opening(tag: str) -> re.Pattern[str]:
    return re.compile(rf"<({re.escape(tag)})(?=[\s/>])")


@cache
def _edges(tag: str) -> re.Pattern[str]:
    return re.compile(rf"<(/?){re.escape(tag)}(?:\s[^>]*)?/?>")


def _end(markup: str, opening: re.Match[str]) -> int:
    at = markup.find(">", opening.end()) + 1
    if at and markup[at - 2] == "/":
        return at
    depth = 1
    for edge in _edges(opening[1]).finditer(markup, at):
        depth += -1 if edge[1] else markup[edge.end() - 2] != "/"
        if not depth:
            return edge.end()
    raise xml.damaged(f"an element {opening[1]} is not closed")
