"""Areas by the ids of their edges. 0 stands for an edge of the grid, which inserts and deletes do not move."""

from collections.abc import Iterable

from redraft.core.axis import Axis
from redraft.units.sheet.cells import IdBox
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area

UNMOVED = Axis()


def to_box(area: Area, rows: Axis, columns: Axis) -> IdBox:
    top, bottom = _ids(rows, area.top, area.bottom, MAX_ROWS)
    left, right = _ids(columns, area.left, area.right, MAX_COLUMNS)
    return top, left, bottom, right


def to_area(box: Iterable[int], rows: Axis, columns: Axis) -> Area | None:
    """Where a box is now; None if all of its rows or columns were deleted."""
    top, left, bottom, right = box
    down, across = _span(rows, top, bottom, MAX_ROWS), _span(columns, left, right, MAX_COLUMNS)
    return Area(down[0], across[0], down[1], across[1]) if down and across else None


def around_all(areas: Iterable[Area]) -> Area:
    """The smallest area that covers some others."""
    tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))


def _ids(axis: Axis, first: int, last: int, limit: int) -> tuple[int, int]:
    is_open = last == limit and first < last
    return 0 if is_open and first == 1 else axis.id_at(first), 0 if is_open else axis.id_at(last)


def _span(axis: Axis, first_id: int, last_id: int, limit: int) -> tuple[int, int] | None:
    span = axis.span(first_id or axis.id_at(1), last_id or axis.id_at(limit))
    return (span[0], min(span[1], limit)) if span and span[0] <= limit else None
