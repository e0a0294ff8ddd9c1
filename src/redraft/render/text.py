"""Text into positioned glyphs and lines. Lengths are in points."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import uharfbuzz as hb

from redraft.render.fonts import EM, Face, find_face, missing_characters, split_by_face

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_CLOSING = "、。，．：；！？）」』】》〉〕｝ー々"
_OPENING = "（「『【《〈〔｛"
# A line may break after each match.
_WORD = re.compile(f"[{_OPENING}]*(?:[{_WIDE}]|-?[^{_WIDE} -]+-*|-+)[{_CLOSING}]* *| +")
_CONTROLS = dict.fromkeys(range(32)) | {9: " ", 127: None}
# Office neither kerns nor joins letters unless told to.
_FEATURES = {"kern": False, "liga": False, "clig": False, "dlig": False}


class Font(NamedTuple):
    """`rise` lifts the baseline. `underline` is a count of lines."""

    family: str = "Calibri"
    size: float = 11
    bold: bool = False
    italic: bool = False
    color: str = "#000000"
    underline: int = 0
    strike: bool = False
    rise: float = 0

    @property
    def face(self) -> Face:
        return find_face(self.family, self.bold, self.italic)


Span = tuple[str, Font]


class Shaped(NamedTuple):
    """Glyphs as (face, glyph, x, y), from left to right. All lengths here are in thousandths of the size."""

    glyphs: tuple[tuple[Face, int, int, int], ...]
    advance: int
    missing: frozenset[str]


class Line(NamedTuple):
    spans: tuple[Span, ...]
    width: float
    ascent: float
    descent: float

    @property
    def height(self) -> float:
        return self.ascent + self.descent


@lru_cache(maxsize=1 << 13)
def shape(text: str, family: str, bold: bool, italic: bool) -> Shaped:
    glyphs: list[tuple[Face, int, int, int]] = []
    pen = 0
    for piece, backward in _in_visual_order(text.translate(_CONTROLS)):
        runs = split_by_face(piece, family, bold, italic)
        for run, face in reversed(runs) if backward else runs:
            buffer = hb.Buffer()
            buffer.add_str(run)
            buffer.guess_segment_properties()
            buffer.direction = "rtl" if backward else "ltr"
            hb.shape(face.font, buffer, _FEATURES)
            for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
                glyphs.append((face, info.codepoint, pen + position.x_offset, position.y_offset))
                pen += position.x_advance
    complete = all(glyph for _, glyph, _, _ in glyphs)
    return Shaped(tuple(glyphs), pen, frozenset(() if complete else missing_characters(text)))


def text_width(text: str, font: Font) -> float:
    return shape(text, font.family, font.bold, font.italic).advance * font.size / EM


def starts_right_to_left(text: str) -> bool:
    """By its first letter."""
    return next((kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")), "L") != "L"


def single_line(spans: Sequence[Span]) -> Line:
    width = ascent = descent = 0.0
    for text, font in spans:
        face = font.face
        width += text_width(text, font)
        ascent, descent = max(ascent, face.ascent * font.size), max(descent, face.descent * font.size)
    return Line(tuple(spans), width, ascent, descent)


def wrap(spans: Sequence[Span], width: float) -> list[Line]:
    """Breaks at newlines, then between words, then inside a word that is wider than a line."""
    lines: list[Line] = []
    for paragraph in _paragraphs(spans):
        whole = single_line(paragraph)
        lines += [whole] if whole.width <= width else _fill(paragraph, width)
    return lines


def _paragraphs(spans: Sequence[Span]) -> list[list[Span]]:
    paragraphs: list[list[Span]] = [[]]
    for text, font in spans:
        first, *others = text.split("\n")
        paragraphs[-1].append((first, font))
        paragraphs += ([(other, font)] for other in others)
    return paragraphs


def _fill(paragraph: Sequence[Span], width: float) -> Iterator[Line]:
    line: list[Span] = []
    used = 0.0
    for word in _words(paragraph):
        ink = _ink_width(word)
        for piece in [word] if ink <= width else _cut(word, width):
            if line and used + (ink if piece is word else _ink_width(piece)) > width:
                yield _finish(line)
                line, used = [], 0.0
            line += piece
            used += sum(text_width(text, font) for text, font in piece)
    yield _finish(line or list(paragraph))


def _words(paragraph: Sequence[Span]) -> Iterator[list[Span]]:
    """What should stay on one line. A word may change font part of the way through."""
    if len(paragraph) == 1:
        [(text, font)] = paragraph
        yield from ([(word, font)] for word in _WORD.findall(text))
        return
    letters = [(letter, font) for text, font in paragraph for letter in text]
    for match in _WORD.finditer("".join(text for text, _ in paragraph)):
        yield _joined(letters[match.start() : match.end()])


def _cut(word: Sequence[Span], width: float) -> Iterator[list[Span]]:
    letters = [(letter, font) for text, font in word for letter in text]
    used, start = 0.0, 0
    for index, (letter, font) in enumerate(letters):
        advance = text_width(letter, font)
        if used + advance > width and index > start and letter != " ":
            yield _joined(letters[start:index])
            used, start = 0.0, index
        used += advance
    yield _joined(letters[start:])


def _ink_width(word: Sequence[Span]) -> float:
    return sum(text_width(text.rstrip(" "), font) for text, font in word)


def _joined(spans: Sequence[Span]) -> list[Span]:
    return [("".join(text for text, _ in run), font) for font, run in groupby(spans, lambda span: span[1])]


def _finish(line: list[Span]) -> Line:
    *rest, (text, font) = _joined(line)
    return single_line([*rest, (text.rstrip(" "), font)])


def _in_visual_order(text: str) -> list[tuple[str, bool]]:
    """(piece, runs right to left), from left to right: the Unicode rules without explicit embeddings."""
    kinds = [] if text.isascii() else [unicodedata.bidirectional(character) for character in text]
    if "R" not in kinds and "AL" not in kinds:
        return [(text, False)] if text else []
    levels = _levels(kinds, starts_right_to_left(text))
    runs = groupby(zip(text, levels, strict=True), lambda pair: pair[1])
    pieces = [("".join(character for character, _ in run), level) for level, run in runs]
    return [(piece, level == 1) for piece, level in _reversed_from(1, _reversed_from(2, pieces))]


def _reversed_from(depth: int, pieces: Sequence[tuple[str, int]]) -> list[tuple[str, int]]:
    stretches = groupby(pieces, lambda piece: piece[1] >= depth)
    return [piece for is_deep, run in stretches for piece in list(run)[:: -1 if is_deep else 1]]


def _levels(kinds: Sequence[str], base: bool) -> list[int]:
    letters = "".join(
        {"L": "L", "R": "R", "AL": "R", "EN": "9", "AN": "9", "CS": ",", "ET": "$"}.get(kind, " ") for kind in kinds
    )
    letters = re.sub(r"\$*9+(?:,9+)*\$*", lambda number: "9" * len(number[0]), letters)
    edge = "R" if base else "L"
    letters = re.sub(r"L[^R]*[L9]", lambda run: "L" * len(run[0]), edge + letters + edge * base)
    letters = re.sub(r"(?<=[R9])[ ,$]+(?=[R9])", lambda gap: "R" * len(gap[0]), letters)
    level = {"R": 1, "9": 2, "L": 2 * base}
    return [level.get(letter, int(base)) for letter in letters[1 : len(kinds) + 1]]
