"""Passing over the rows of a long sheet that cannot matter, by the look of their XML. Reading them costs far more."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

from redraft.units.sheet.cells import BLANK, Cell
from redraft.units.sheet.worksheet import Worksheet

_BLOCK = 64
_FORMULA = rb"(?:<f[^>/]*(?:/>|>[^<]*</f>))?"
OUTLINE = re.compile(rb'<c r="([A-Z]+)\d+"([^>/]*)>%b(?:<v>(-?\d+)(?:\.\d+)?</v></c>|(.*?)</c>)' % _FORMULA, re.DOTALL)
"""Groups: column letters, the other attributes, and the whole part of a number or else the content."""
CONTENT = re.compile(rb'<c r="[A-Z]+\d+"([^>/]*)>%b(.*?)</c>' % _FORMULA, re.DOTALL)
"""Groups: the attributes but for the address, and the content but for a formula."""


def rows_to_read(
    sheet: Worksheet, top: int, bottom: int, may_matter: Callable[[range, bytes], bool]
) -> Iterator[range]:
    """Blocks of rows, in order: those with an edit or a new result, and those whose imported XML `may_matter`."""
    snapshot, changes = sheet.book.snapshot(), (sheet.cells_collection, sheet.results_collection)
    for first, count, position in sheet.rows.runs(top, bottom):
        last = first + count - 1
        changed = {id // _BLOCK for collection in changes for id, _ in snapshot.between(collection, first, last)}
        imported = range(first // _BLOCK, min(last, sheet.last_imported_row) // _BLOCK + 1)
        for block in sorted(changed.union(imported)):
            start, end = max(first, block * _BLOCK), min(last, block * _BLOCK + _BLOCK - 1)
            rows = range(position + start - first, position + end - first + 1)
            if block in changed:
                yield rows
            elif raws := [raw for _, raw in snapshot.between(sheet.raw_collection, start, end)]:
                yield from [rows] if may_matter(rows, b"".join(raws)) else ()


def cell_like(sheet: Worksheet, attributes: bytes, content: bytes) -> Cell:
    return sheet.read_row(1, b'<c r="A1"%b>%b</c>' % (attributes, content)).get(1, BLANK)


def joined(spans: Iterable[range]) -> list[range]:
    """In order, with those that overlap or touch made one."""
    found: list[range] = []
    for span in sorted(spans, key=lambda span: span.start):
        if found and span.start <= found[-1].stop:
            found[-1] = range(found[-1].start, max(span.stop, found[-1].stop))
        else:
            found.append(span)
    return found


def within_spans(spans: Sequence[range], rows: range) -> Iterator[range]:
    """The parts of `rows` that lie in spans, which ascend."""
    for index in range(bisect_right(spans, rows.start, key=lambda span: span.stop), len(spans)):
        if spans[index].start >= rows.stop:
            break
        yield range(max(rows.start, spans[index].start), min(rows.stop, spans[index].stop))
