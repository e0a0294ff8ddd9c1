"""Pairs the rows, columns and sheets of two versions by their content."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Editops, LCSseq, Levenshtein

_MOST_COMPARISONS = 250_000
_MOST_BITS = 400_000_000
_ALIKE = 0.3
_SAME_RECORD = 0.5


class Alignment(NamedTuple):
    """Index in the old version -> index in the new one. `kept` never changes order; `moved` is the rest."""

    kept: dict[int, int]
    moved: dict[int, int]
    guessed: set[int]
    """Old indexes that were paired only by where they are, among lines that came, went or changed places."""


def align(old: Sequence[frozenset[Hashable]], new: Sequence[frozenset[Hashable]], may_move: bool = False) -> Alignment:
    """Each line is the set of what it holds. Equal lines anchor the rest, which pair by likeness, then by place."""
    kept = _common(old, new)
    moved, twins = _moved(old, new, kept) if may_move else ({}, set())
    if moved:
        paired = kept | moved
        kept = _in_order(paired)
        moved = {at: to for at, to in paired.items() if at not in kept}
    guessed: set[int] = set()
    old_rest, new_rest = (
        [at for at in range(len(lines)) if at not in taken]
        for lines, taken in ((old, moved), (new, set(moved.values())))
    )
    for olds, news in _gaps(old_rest, new_rest, kept):
        alike = _alike(olds, news, lambda left, right: likeness(old[left], new[right]))
        kept |= alike
        for left, right in _gaps(olds, news, alike):
            is_at_end = bool(left and right) and (left[-1] == len(old) - 1 and right[-1] == len(new) - 1)
            kept |= dict(zip(left, right, strict=False))
            if len(left) != len(right) and not (is_at_end and len(left) < len(right)):
                guessed.update(at for at in left[: len(right)] if old[at])
    # What only this line had is in another now, and nothing of the kind says that it stayed.
    guessed.update(at for at, _ in twins if at in kept and (at, kept[at]) not in twins)
    return Alignment(dict(sorted(kept.items())), moved, guessed)


def likeness(left: frozenset[Hashable], right: frozenset[Hashable]) -> float:
    return len(left & right) / max(len(left), len(right), 1)


def _common(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """A longest common subsequence of lines that have content. An edit in place is preferred to a shift."""
    if len(old) == len(new) and sum(left != right for left, right in zip(old, new, strict=True)) <= 1:
        return {at: at for at, line in enumerate(old) if line == new[at]}
    numbers: dict[Hashable, int] = {}
    indexes = [[at for at, line in enumerate(lines) if line] for lines in (old, new)]
    coded = [
        [numbers.setdefault(lines[at], len(numbers)) for at in ats]
        for lines, ats in zip((old, new), indexes, strict=True)
    ]
    common = {
        indexes[0][block.a + step]: indexes[1][block.b + step]
        for block in _edits(*coded).as_matching_blocks()
        for step in range(block.size)
    }
    in_place = {at: at for at, (left, right) in enumerate(zip(old, new, strict=False)) if left and left == right}
    return in_place if len(in_place) >= len(common) else common


def _edits(old: list[int], new: list[int]) -> Editops:
    """The exact way keeps a bit for each pair of lines, which long sheets cannot afford."""
    if len(old) * len(new) <= _MOST_BITS:
        return LCSseq.editops(old, new)
    return Levenshtein.editops(old, new, score_hint=abs(len(old) - len(new)) + 1)


def _moved(
    old: Sequence[frozenset[Hashable]], new: Sequence[frozenset[Hashable]], kept: dict[int, int]
) -> tuple[dict[int, int], set[tuple[int, int]]]:
    """Lines that may be elsewhere now, equal or much alike; and all pairs of the rest that share a unique value."""
    taken = set(kept.values())
    olds = [at for at, line in enumerate(old) if line and at not in kept]
    waiting: dict[Hashable, list[int]] = defaultdict(list)
    for at in reversed([at for at, line in enumerate(new) if line and at not in taken]):
        waiting[new[at]].append(at)
    moved = {at: waiting[old[at]].pop() for at in olds if waiting.get(old[at])}
    olds, news = [at for at in olds if at not in moved], [at for ats in waiting.values() for at in ats]
    if not (olds and news):
        return moved, set()
    counts = [Counter(chain.from_iterable(lines)) for lines in (old, new)]
    holder = {item: at for at in news for item in new[at] if counts[0][item] == counts[1][item] == 1}
    twins = {(at, holder[item]) for at in olds for item in old[at] if item in holder}
    scored = sorted(((likeness(old[at], new[twin]), -abs(at - twin), at, twin) for at, twin in twins), reverse=True)
    free = set(news)
    for score, _, at, twin in scored:
        if score >= _SAME_RECORD and at not in moved and twin in free:
            moved[at] = twin
            free.remove(twin)
    return moved, twins


def _in_order(pairs: dict[int, int]) -> dict[int, int]:
    """The most pairs that keep their order."""
    olds = sorted(pairs)
    blocks = _edits([pairs[at] for at in olds], sorted(pairs.values())).as_matching_blocks()
    return {at: pairs[at] for block in blocks for at in olds[block.a : block.a + block.size]}


def _gaps(olds: list[int], news: list[int], pairs: dict[int, int]) -> list[tuple[list[int], list[int]]]:
    """The unpaired indexes of both versions between each two pairs."""
    taken = set(pairs.values())
    gaps: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, (indexes, paired) in enumerate(((olds, pairs.keys()), (news, taken))):
        passed = 0
        for at in indexes:
            if at in paired:
                passed += 1
            else:
                gaps[passed][side].append(at)
    return [gap for gap in gaps.values() if gap[0] and gap[1]]


def _alike(olds: list[int], news: list[int], score: Callable[[int, int], float]) -> dict[int, int]:
    """The pairs in order with the highest total likeness. A gap too large for that is walked greedily."""
    if len(olds) * len(news) > _MOST_COMPARISONS:
        return _alike_nearby(olds, news, score)
    best = [[0.0] * (len(news) + 1) for _ in range(len(olds) + 1)]
    for i in reversed(range(len(olds))):
        for j in reversed(range(len(news))):
            paired = best[i + 1][j + 1] + likely if (likely := score(olds[i], news[j])) >= _ALIKE else 0
            best[i][j] = max(paired, best[i + 1][j], best[i][j + 1])
    pairs, i, j = {}, 0, 0
    while i < len(olds) and j < len(news) and best[i][j]:
        if (likely := score(olds[i], news[j])) >= _ALIKE and best[i][j] == best[i + 1][j + 1] + likely:
            pairs[olds[i]] = news[j]
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1
    return pairs


def _alike_nearby(olds: list[int], news: list[int], score: Callable[[int, int], float]) -> dict[int, int]:
    pairs, i, j = {}, 0, 0
    while i < len(olds) and j < len(news):
        steps = [(0, 0)]
        if score(olds[i], news[j]) < 2 * _ALIKE:
            steps += [step for far in range(1, 30) for step in ((far, 0), (0, far))]
        scored = [
            (score(olds[i + a], news[j + b]), -a - b, a, b) for a, b in steps if i + a < len(olds) and j + b < len(news)
        ]
        likely, _, a, b = max(scored)
        if likely >= _ALIKE:
            i, j = i + a, j + b
            pairs[olds[i]] = news[j]
        i, j = i + 1, j + 1
    return pairs
