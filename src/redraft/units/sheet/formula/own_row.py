"""Shortcuts for the commonest formula: one that reads its own row, and fixed cells."""

from functools import lru_cache

from redraft.units.sheet.formula.bound import Bound, Link, unpack
from redraft.units.sheet.formula.references import FIXED_BOTTOM, FIXED_TOP, ONE_CELL


def count_own_row(bound: Bound) -> int:
    """How many times its text has the number of its own row as a reference without `$`."""
    return sum(step == 0 for _, step in _row_steps(bound))


@lru_cache(maxsize=1024)
def keeps_to_its_row(bound: Bound) -> bool:
    """Whether it is bound the same in any row of its column."""
    return all(step == 0 and not link.sheets and link.top == link.bottom for link, step in _row_steps(bound))


def _row_steps(bound: Bound) -> list[tuple[Link, int]]:
    links = (link for link in unpack(bound) if isinstance(link, Link))
    return [
        (link, step)
        for link in links
        for step, fixed in ((link.top, FIXED_TOP), (link.bottom, FIXED_BOTTOM))[: 1 if link.flags & ONE_CELL else 2]
        if step is not None and not link.flags & fixed
    ]
