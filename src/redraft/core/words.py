"""Text as words: where two texts differ, and how much of a text an edit lays claim to."""

import re
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel, Postfix, Prefix

# Scripts that put no spaces between words: Han, kana, Bopomofo, Thai, Lao, Myanmar and Khmer.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u312f\u3400-\u9fff\uf900-\ufaff"
_UNSPACED += "\U00020000-\U000323af"
_NUMERALS = "〇零一二兩两三四五六七八九十百千萬万億亿"
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963])"
_WORD = re.compile(rf"[{_NUMERALS}]+|{_LETTER}+(?:['’.,]{_LETTER}+)*| +|.", re.DOTALL)
_CLAUSE = re.compile(r"(?:[^，。、；：！？,.;:!?\t\n\ud800-\udfff]|(?<=\d)[.,:](?=\d))+")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]").search


class Hunk(NamedTuple):
    """`old[start:end]` became `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int

    def trimmed(self, old: str, new: str) -> Hunk:
        """Without the characters at either end that stayed the same."""
        before, after = old[self.start : self.end], new[self.new_start : self.new_end]
        head = Prefix.similarity(before, after)
        tail = Postfix.similarity(before[head:], after[head:])
        return Hunk(self.start + head, self.end - tail, self.new_start + head, self.new_end - tail)


def split_words(text: str) -> list[str]:
    """Words, numbers, spaces and single other characters. They join to `text`."""
    return _WORD.findall(text)


def count_words(text: str) -> int:
    """As word processors do: each character of a script without spaces is a word."""
    if text.isascii():
        return len(text.split())
    rest, characters = re.subn(f"[{_UNSPACED}]", " ", text)
    return characters + len(rest.split())


def differing(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    """The stretches that a longest common subsequence leaves out."""
    numbers: dict[Hashable, int] = {}
    left, right = ([numbers.setdefault(item, len(numbers)) for item in items] for items in (old, new))
    hunks, at, new_at = [], 0, 0
    for start, new_start, size in Indel.editops(left, right).as_matching_blocks():
        if start > at or new_start > new_at:
            hunks.append(Hunk(at, start, new_at, new_start))
        at, new_at = start + size, new_start + size
    return hunks


def word_hunks(old: str, new: str) -> list[Hunk]:
    """Where whole words differ, in characters."""
    before, after = split_words(old), split_words(new)
    return in_characters(differing(before, after), before, after)


def in_characters(hunks: Sequence[Hunk], before: Sequence[str], after: Sequence[str]) -> list[Hunk]:
    old, new = (list(accumulate(map(len, words), initial=0)) for words in (before, after))
    return [Hunk(old[hunk.start], old[hunk.end], new[hunk.new_start], new[hunk.new_end]) for hunk in hunks]


def word_diff(old: str, new: str) -> list[tuple[str, str]]:
    """`Change.words`. A rewritten phrase is one deletion and one insertion, though its spaces stayed."""
    phrases: list[Hunk] = []
    for hunk in word_hunks(old, new):
        if phrases and old[phrases[-1].end : hunk.start] == " ":
            phrases[-1] = phrases[-1]._replace(end=hunk.end, new_end=hunk.new_end)
        else:
            phrases.append(hunk)
    words, at = [], 0
    for start, end, new_start, new_end in phrases:
        words += [("same", old[at:start]), ("deleted", old[start:end]), ("inserted", new[new_start:new_end])]
        at = end
    return [(fate, text) for fate, text in [*words, ("same", old[at:])] if text]


def unspaced_clauses(text: str) -> list[tuple[int, int]]:
    """The clauses whose words cannot be told apart, so that two edits in one of them may alter each other's sense."""
    return [clause.span() for clause in _CLAUSE.finditer(text) if _HAS_UNSPACED(clause[0])]


def excerpt(text: str, length: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"
