"""Fields whose text an edit took away. Left in place, Word would bring that text back."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redraft.core.richtext import RichText, Span, plain, tidy
from redraft.units.doc import atoms

_PAGE_NUMBER = re.compile(r"(?:PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)


class _Field(NamedTuple):
    """`marks` are the indexes of the spans that make it a field."""

    code: str
    result: str
    marks: list[int]


def without_overwritten(old: RichText, new: RichText) -> list[Span]:
    """`new` is `old` with other characters and the same atoms."""
    gone = {
        index
        for before, after in zip(_fields(old), _fields(new), strict=True)
        if before.result != after.result and _is_overwritten(after)
        for index in after.marks
    }
    return tidy(span for index, span in enumerate(new) if index not in gone) if gone else list(new)


def _is_overwritten(field: _Field) -> bool:
    if not field.result:
        # An empty form field is one that waits to be filled in.
        return not field.code.upper().startswith("FORM")
    return bool(_PAGE_NUMBER.match(field.code)) and not field.result.isdecimal()


def _fields(text: RichText) -> Iterator[_Field]:
    """Those that lie whole in the text, and hold no other."""
    opened: list[list[int]] = []
    for index, span in enumerate(text):
        edge = found[1] if (found := atoms.FIELD_EDGE.match(span.atom or "")) else None
        if edge == "begin":
            opened.append([])
        if opened and (edge or "<w:instrText" in (span.atom or "")):
            opened[-1].append(index)
        if opened and edge == "end":
            marks = opened.pop()
            inside = text[marks[0] : index + 1]
            if len(codes := list(atoms.instructions("".join(each.atom or "" for each in inside)))) == 1:
                yield _Field(codes[0], plain(inside), marks)
