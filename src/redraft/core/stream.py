"""Paragraphs as one string, each after a mark of its own, so that a split or a join is an edit like any other."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from redraft.core.richtext import Format, RichText, Span, tidy

Paragraphs = Sequence[tuple[int, RichText]]
AtomKey = tuple[str, int]

# Surrogates never occur in text.
MARKS = "\ud800-\udfff"
is_mark = re.compile(f"[{MARKS}]").fullmatch


class Stream:
    """`formats` has one entry for each character of `text`; `ids` maps the marks' offsets to their paragraphs."""

    def __init__(self, paragraphs: Paragraphs, numbers: dict[int, int]) -> None:
        """Streams that are to be compared share `numbers`, which gives each paragraph the same mark in all."""
        self.formats: list[Format] = []
        self.ids: dict[int, int] = {}
        self.atoms: dict[AtomKey, tuple[int, Span]] = {}
        pieces, seen = [], Counter[str]()
        for id, spans in paragraphs:
            self.ids[len(self.formats)] = id
            pieces.append(chr(0xD800 + numbers.setdefault(id, len(numbers)) % 0x800))
            self.formats.append({})
            for span in spans:
                pieces.append(span.text)
                self.formats += [span.format] * len(span.text)
                if span.atom is not None:
                    self.atoms[span.atom, seen[span.atom]] = len(self.formats), span
                    seen[span.atom] += 1
        self.text = "".join(pieces)

    def readable(self, start: int, end: int) -> str:
        return re.sub(f"[{MARKS}]", "\n", self.text[start:end]).strip()


def paragraphs_of(items: Iterable[int | Span]) -> list[tuple[int, list[Span]]] | None:
    """Regroups marks (ids) and spans. None if some text has no paragraph, or a paragraph comes twice."""
    found: dict[int, list[Span]] = {}
    current: list[Span] | None = None
    for item in items:
        if isinstance(item, int):
            if item in found:
                return None
            current = found[item] = []
        elif current is None:
            return None
        else:
            current.append(item)
    return [(id, tidy(spans)) for id, spans in found.items()]
