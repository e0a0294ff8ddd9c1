"""Writes out the formulas of many cells that share one bound form, without resolving each."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from redraft.units.sheet.formula.address import MAX_ROWS
from redraft.units.sheet.formula.bound import Bound, Link, axis_sheet, resolve, unpack
from redraft.units.sheet.formula.grid import Grid, Host
from redraft.units.sheet.formula.references import Part, Reference, area_text, sheet_prefix


class Stretch(NamedTuple):
    """Cells down a column whose references move evenly: `first` is the formula at `offset`, `second` the next."""

    offset: int
    length: int
    first: list[Part]
    second: list[Part]

    def template(self) -> tuple[str, list[int]]:
        """A format string for the stored text, and the rows to fill in for the first cell. Each grows by one."""
        pieces: list[str] = []
        rows: list[int] = []
        for part, following in zip(self.first, self.second, strict=True):
            if isinstance(part, str) or isinstance(following, str):
                pieces.append(_literal(str(part)))
                continue
            ends = []
            for row, next_row in (part.top, following.top), (part.bottom, following.bottom):
                ends.append(str(row) if row == next_row else f"{{{len(rows)}}}")
                rows += [row] * (row != next_row)
            area = area_text(part.flags, (ends[0], ends[1]), (part.left, part.right))
            pieces.append(_literal(sheet_prefix(part.sheets)) + area)
        return "".join(pieces), rows

    def texts(self) -> list[str]:
        template, rows = self.template()
        if not rows:
            return [template.format()] * self.length
        return list(map(template.format, *(range(row, row + self.length) for row in rows), strict=False))


def stretches(bound: Bound, grid: Grid, host: Host, count: int) -> Iterator[Stretch]:
    """Splits `count` cells with consecutive row ids, from `host` down, wherever a reference jumps or breaks."""

    def at(offset: int) -> list[Part]:
        return resolve(bound, grid, host._replace(row=host.row + offset))

    waiting = list(pairwise(sorted({0, count, *(_jumps(bound, grid, host, count) if count > 1 else ())})))[::-1]
    while waiting:
        start, end = waiting.pop()
        first = at(start)
        second = at(start + 1) if end - start > 1 else first
        if end - start == 1 or _moves_evenly(first, second, at(end - 1), end - start - 1):
            yield Stretch(start, end - start, first, second)
        else:
            waiting += [((start + end) // 2, end), (start, (start + end) // 2)]


def stored_texts(bound: Bound, grid: Grid, host: Host, count: int) -> Iterator[str]:
    """The stored text of each of `count` cells with consecutive row ids, from `host` down."""
    for stretch in stretches(bound, grid, host, count):
        yield from stretch.texts()


def _jumps(bound: Bound, grid: Grid, host: Host, count: int) -> Iterator[int]:
    """The offsets at which a moving side enters or leaves a run of consecutive ids."""
    for link in unpack(bound):
        if isinstance(link, Link) and (sheet := axis_sheet(link, grid, host)):
            ids = {
                id for id, below in zip(link.row_ids(host.row), link.row_ids(host.row + 1), strict=True) if id != below
            }
            for first, length, _ in sheet.rows.runs(1, MAX_ROWS) if ids else ():
                edges = (edge - id for id in ids if id is not None for edge in (first, first + length))
                yield from (offset for offset in edges if 0 < offset < count)


def _moves_evenly(first: list[Part], second: list[Part], last: list[Part], steps: int) -> bool:
    if not len(first) == len(second) == len(last):
        return False
    for start, following, end in zip(first, second, last, strict=True):
        if isinstance(start, Reference) and isinstance(following, Reference):
            top, bottom = following.top - start.top, following.bottom - start.bottom
            expected = start._replace(top=start.top + top * steps, bottom=start.bottom + bottom * steps)
            if end != expected or not {top, bottom} <= {0, 1}:
                return False
        elif not start == following == end:
            return False
    return True


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
