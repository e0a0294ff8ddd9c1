"""Finds shapes, rows and columns again in a file that has numbered and named them anew."""

from collections.abc import Sequence

from rapidfuzz.fuzz import ratio

from redraft.core.words import differing
from redraft.units.slide import geometry
from redraft.units.slide.deck import Deck
from redraft.units.slide.inspect import shape_text
from redraft.units.slide.origin import family

_ENOUGH = 1.5
_ALIKE = 50


def pair_shapes(base: Deck, olds: list[int], file: Deck, news: list[int]) -> dict[int, int]:
    """File's id -> base's. Name, text, place and placeholder each speak for a pair, and the best go first."""
    before, after = [_signs(base, each) for each in olds], [_signs(file, each) for each in news]
    scored = (
        (-_likeness(one, other), abs(at - new_at), at, new_at)
        for at, one in enumerate(before)
        for new_at, other in enumerate(after)
    )
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for score, _, at, new_at in sorted(scored):
        if -score >= _ENOUGH and news[new_at] not in pairs and at not in taken:
            pairs[news[new_at]] = olds[at]
            taken.add(at)
    return pairs


def pair_lines(before: Sequence[Sequence[str]], after: Sequence[Sequence[str]]) -> dict[int, int]:
    """New index -> old, for the rows or the columns of a table."""
    if len(before) == len(after):
        return {at: at for at in range(len(after))}
    olds, news = (["\t".join(line) for line in side] for side in (before, after))
    pairs, at, new_at = dict[int, int](), 0, 0
    for start, end, new_start, new_end in [*differing(olds, news), (len(olds),) * 2 + (len(news),) * 2]:
        pairs |= dict(zip(range(new_at, new_start), range(at, start), strict=True))
        for new in range(new_start, new_end):
            best = max(range(start, end), key=lambda old: ratio(olds[old], news[new]), default=None)
            if best is not None and ratio(olds[best], news[new]) > _ALIKE:
                pairs[new], start = best, best + 1
        at, new_at = end, new_end
    return pairs


_Signs = tuple[str, str, str, tuple[float, ...], str | None]


def _signs(deck: Deck, shape: int) -> _Signs:
    mark, box = deck.placeholder(shape), geometry.box(deck, shape)
    spot = *geometry.middle(box), *sorted(box[2:])
    return deck.kind(shape), deck.name(shape), " ".join(shape_text(deck, shape).split()), spot, mark and family(mark[0])


def _likeness(old: _Signs, new: _Signs) -> float:
    (kind, name, text, spot, role), (new_kind, new_name, new_text, new_spot, new_role) = old, new
    apart = [abs(one - other) for one, other in zip(spot, new_spot, strict=True)]
    return (
        0.5 * (kind == new_kind)
        + 1.5 * (name == new_name != "")
        + (2 * (ratio(text, new_text) / 100) ** 2 if text and new_text else 0)
        + 1.0 * (max(apart[:2]) < 3)
        + 0.6 * (max(apart[2:]) < 3)
        + (0 if role is None or role != new_role else 0.6 if role == "body" else 1.2)
    )
