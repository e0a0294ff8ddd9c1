"""The text of one paragraph: characters in formats, with opaque atoms between them.

An atom (a bookmark, a picture, a field's code) takes up no characters, so offsets are those of the plain text, and
editing text never removes one. Whatever has characters is text: a link, or a field's result, is a key of its format.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from redraft.core.errors import RedraftError
from redraft.core.words import word_hunks

Format = dict[str, Any]
"""Property -> plain value. Each key merges by itself."""

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Span(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Characters in one format, or else one atom. Text that is typed where an atom `closes` something follows it."""

    text: str
    format: Format = {}
    atom: str | None = None
    closes: bool = False


RichText = Sequence[Span]

Inherit = Callable[[Format | None, Format | None, Format | None], Format]
"""The format for new text, from those of the first character that it replaces, the one before and the one after."""


def nearest_format(replaced: Format | None, before: Format | None, after: Format | None) -> Format:
    return next((format for format in (replaced, before, after) if format is not None), {})


def checked_text(text: object) -> str:
    """Text from a script, with line ends as `\\n`."""
    if not isinstance(text, str):
        raise RedraftError("invalid-argument", f"Expected text, not {type(text).__name__}.", "Wrap it in str().")
    text = re.sub("\r\n?|\x0b", "\n", text)
    if found := _NOT_IN_XML.search(text):
        message = f"The text has the character U+{ord(found[0]):04X}, which Office files cannot hold."
        raise RedraftError("invalid-argument", message, "Remove it.")
    return text


def plain(text: RichText) -> str:
    return "".join(span.text for span in text)


def tidy(spans: Iterable[Span]) -> list[Span]:
    """Joins neighbours of one format, so that equal texts have equal spans."""
    joined: list[Span] = []
    for span in spans:
        if span.atom is None and joined and joined[-1].atom is None and joined[-1].format == span.format:
            joined[-1] = Span(joined[-1].text + span.text, span.format)
        elif span.text or span.atom is not None:
            joined.append(span)
    return joined


def cut(text: RichText, offset: int) -> tuple[list[Span], list[Span]]:
    """The halves at `offset`. Of the atoms just there, the first half gets all up to the last that closes."""
    index = 0
    while index < len(text) and offset > 0:
        span = text[index]
        if offset < len(span.text):
            head, tail = Span(span.text[:offset], span.format), Span(span.text[offset:], span.format)
            return [*text[:index], head], [tail, *text[index + 1 :]]
        index, offset = index + 1, offset - len(span.text)
    for ahead in range(index, len(text)):
        if text[ahead].text:
            break
        if text[ahead].closes:
            index = ahead + 1
    return list(text[:index]), list(text[index:])


def cut_range(text: RichText, start: int, end: int) -> tuple[list[Span], list[Span], list[Span]]:
    head, rest = cut(text, start)
    middle, tail = cut(rest, end - start)
    return head, middle, tail


def splice(text: RichText, start: int, end: int, new: str, inherit: Inherit = nearest_format) -> list[Span]:
    """Puts `new` in place of the characters from `start` up to `end`."""
    head, middle, tail = cut_range(text, start, end)
    first = next((index for index, span in enumerate(middle) if span.text), len(middle))
    format = inherit(_first_format(middle), _first_format(reversed(head)), _first_format(tail))
    return tidy([*head, *middle[:first], Span(new, format), *(span for span in middle[first:] if not span.text), *tail])


def set_text(text: RichText, new: str, inherit: Inherit = nearest_format) -> list[Span]:
    """Makes it read `new`, touching only the characters that differ."""
    return _rewrite(text, 0, plain(text), new, inherit)


def occurrences(text: str, words: str) -> list[int]:
    if not words:
        raise RedraftError("invalid-argument", "The text to find is empty.", "Pass the words to look for.")
    return [found.start() for found in re.finditer(re.escape(words), text)]


def replace(text: RichText, old: str, new: str, inherit: Inherit = nearest_format) -> tuple[list[Span], int]:
    """The text with `new` for each `old`, and how many there were."""
    starts = occurrences(plain(text), old)
    for start in reversed(starts):
        text = _rewrite(text, start, old, new, inherit)
    return list(text), len(starts)


def restyle(text: RichText, start: int, end: int, change: Callable[[Format], Format]) -> list[Span]:
    """Passes the format of some characters through `change`."""
    head, middle, tail = cut_range(text, start, end)
    return tidy([*head, *(Span(span.text, change(span.format)) if span.text else span for span in middle), *tail])


def updated(properties: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A format or a node's properties with some keys set. None removes a key."""
    return {key: value for key, value in {**properties, **changes}.items() if value is not None}


def _rewrite(text: RichText, at: int, old: str, new: str, inherit: Inherit) -> list[Span]:
    for hunk in reversed(word_hunks(old, new)):
        start, end, new_start, new_end = hunk.trimmed(old, new)
        if start == end and hunk.start < hunk.end:
            # Letters added to a word take its format and stay inside its atoms, so one of its own is typed again.
            back, on = (1, 0) if start > hunk.start else (0, 1)
            start, end, new_start, new_end = start - back, end + on, new_start - back, new_end + on
        elif not all(span.text for span in cut_range(text, at + start, at + end)[1]):
            # Whole words are replaced, or the atoms among the old characters would end up inside a new word.
            start, end, new_start, new_end = hunk
        text = splice(text, at + start, at + end, new[new_start:new_end], inherit)
    return list(text)


def _first_format(spans: Iterable[Span]) -> Format | None:
    return next((span.format for span in spans if span.text), None)
