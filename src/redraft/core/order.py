"""Orders of unique items: which ones moved, and how two reorderings combine."""

from bisect import bisect_left
from collections.abc import Container, Hashable, Sequence


def placed[Item: Hashable](base: Sequence[Item], side: Sequence[Item], suspects: Container[Item] = ()) -> set[Item]:
    """The fewest items that `side` must have inserted or moved. Given a choice, it was the `suspects` that moved."""
    rank = {item: index for index, item in enumerate(base)}
    shared = [item for item in side if item in rank]
    if shared != sorted(shared, key=rank.__getitem__):
        innocent = [item for item in shared if item not in suspects]
        shared = max(_longest_rising(innocent, rank), _longest_rising(shared, rank), key=len)
    return set(side).difference(shared)


def merge_order[Item: Hashable](
    base: Sequence[Item],
    sides: Sequence[tuple[Sequence[Item], set[Item]]],
    members: Container[Item],
    last_decides: Container[Item] = (),
) -> list[Item]:
    """Orders `members`. Each side is its order and what it `placed`; at one spot an earlier side's run comes first.

    An item that several sides placed goes where the first put it, unless it is in `last_decides`.
    """
    owner: dict[Item, int] = {}
    for number, (_, items) in enumerate(sides):
        owner |= {item: number for item in items if item not in owner or item in last_decides}
    following: dict[Item | None, list[Item]] = {}
    for number, (order, items) in enumerate(sides):
        anchor = None
        for item in order:
            if item not in items:
                anchor = item
            elif owner[item] == number:
                following.setdefault(anchor, []).append(item)
    merged = following.get(None, [])
    for item in base:
        if item not in owner:
            merged.append(item)
        if item in following:
            merged += following[item]
    return [item for item in merged if item in members]


def _longest_rising[Item: Hashable](items: Sequence[Item], rank: dict[Item, int]) -> list[Item]:
    tails: list[int] = []
    lengths = []
    for item in items:
        lengths.append(length := bisect_left(tails, rank[item]))
        tails[length : length + 1] = [rank[item]]
    chosen: list[Item] = []
    for item, length in zip(reversed(items), reversed(lengths), strict=True):
        if length == len(tails) - len(chosen) - 1:
            chosen.append(item)
    return chosen
