"""Finds the formulas of an imported sheet. A filled column is recognised by comparing text, not by parsing it."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, repeat
from operator import itemgetter
from typing import NamedTuple

from redraft.units.sheet.calc.runs import Mode, Run, joined, run_of
from redraft.units.sheet.cells import Formula
from redraft.units.sheet.formula.address import column_name
from redraft.units.sheet.formula.bound import Bound, bind_imported
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.stretch import stretches
from redraft.units.sheet.rawrows import attributes_of, column_of
from redraft.units.sheet.text import unescape
from redraft.units.sheet.worksheet import Worksheet

# Groups: column, row, the attributes of <f>, its text, and a mark if no plain result follows.
_FORMULA = re.compile(
    rb'<c r="(?![^>]*+><v>[^<]*+</v></c>)([A-Z]++)([0-9]++)"[^>/]*+>'
    rb"(?:<f([^>/]*+)(?:/>|>([^<]*+)</f>)(?:<v>[^<]|((?:<v ?/>|<v></v>)?</c>|.))|(?!<is>|</c))",
    re.DOTALL,
)
_RESULT = re.compile(rb"""<v(?: [^>/]*)?>[^<]|<is>|\bt=["']str["'].*<v""", re.DOTALL)
_ROWS_AT_ONCE = 2048

_Found = tuple[bytes, bytes, bytes, bytes, bytes]


class Scanned(NamedTuple):
    """By column id: the runs, and the row ids of formulas that have no stored result. Then the dynamic arrays."""

    runs: dict[int, list[Run]]
    unsolved: dict[int, list[int]]
    dynamic: list[tuple[int, int, Formula]]


def scan(sheet: Worksheet) -> Scanned:
    scanned = Scanned(defaultdict(list), defaultdict(list), [])
    rows = (raw for _, raw in sheet.book.snapshot().items(sheet.raw_collection))
    while body := b"".join(islice(rows, _ROWS_AT_ONCE)):
        by_column: dict[bytes, list[_Found]] = defaultdict(list)
        for found in _FORMULA.findall(body) if b"<f" in body else ():
            by_column[found[0]].append(found)
        has_texts = not by_column or b'"str"' in body or b"'str'" in body
        for letters, cells in by_column.items():
            column = column_of(letters)
            scanned.runs[column] += _Column(sheet, column, cells, scanned, has_texts).runs()
    return scanned._replace(runs={column: joined(runs) for column, runs in sorted(scanned.runs.items()) if runs})


class _Column:
    def __init__(self, sheet: Worksheet, column: int, cells: list[_Found], scanned: Scanned, has_texts: bool) -> None:
        """Without `has_texts`, no result is text, so an empty one is none."""
        self._sheet, self._column, self._scanned = sheet, column, scanned
        rows, self._attributes, self._texts, marks = (list(map(itemgetter(group), cells)) for group in range(1, 5))
        self._rows = list(map(int, rows))
        if any(marks):
            scanned.unsolved[column] += (
                row
                for row, mark in zip(self._rows, marks, strict=True)
                if mark and ((len(mark) > 1 and not has_texts) or self._lacks_result(row))
            )

    def runs(self) -> Iterator[Run]:
        index, last = 0, None
        while index < len(self._rows):
            if run := self._single(index):
                if last and (last.stop, last.bound) == (run.first, run.bound) and run.mode == last.mode == Mode.PLAIN:
                    run = run._replace(length=self._reach(index, run.bound))
                yield (last := run)
            index += run.length if run else 1

    def _single(self, index: int) -> Run | None:
        sheet, row, attributes, text = self._sheet, self._rows[index], self._attributes[index], self._texts[index]
        if text and (not attributes or attributes_of(attributes).get("t") in (None, "normal", "shared")):
            return Run(row, 1, bind_imported(unescape(text), sheet.book, Host(sheet.id, row, self._column)), Mode.PLAIN)
        cell = sheet.imported_row(row).get(self._column)
        if cell is None or cell.formula is None:
            return None
        if cell.value is None:
            self._scanned.unsolved[self._column].append(row)
        if cell.formula.dynamic:
            self._scanned.dynamic.append((row, self._column, cell.formula))
        return run_of(sheet, cell.formula, row, self._column)

    def _lacks_result(self, row: int) -> bool:
        """Empty text is a result only where the cell says that it is text, and has a `<v>`."""
        raw = self._sheet.book.editor.get(self._sheet.raw_collection, row)
        start = raw.find(b'<c r="%b%d"' % (column_name(self._column).encode(), row))
        content = raw[start : raw.find(b"</c>", start)]
        return not _RESULT.search(content)

    def _reach(self, index: int, bound: Bound) -> int:
        """How many cells from that one on are written as its copies would be."""
        length, copies = 1, self._copies(index, bound)
        while expected := list(islice(copies, 4 * length)):
            start, row = index + length, self._rows[index] + length
            ahead = slice(start, start + len(expected))
            rows, attributes, texts = self._rows[ahead], self._attributes[ahead], self._texts[ahead]
            if b"&quot;" in (all_texts := b"\0".join(texts)) or b"&apos;" in all_texts:
                texts = all_texts.replace(b"&quot;", b'"').replace(b"&apos;", b"'").split(b"\0")
            like = range(row, row + len(expected)), [self._attributes[index]] * len(expected), expected
            if (rows, attributes, texts) != tuple(map(list, like)):
                pairs = zip(zip(rows, attributes, texts, strict=False), zip(*like, strict=True), strict=False)
                return length + next((at for at, (one, other) in enumerate(pairs) if one != other), len(rows))
            length += len(expected)
        return length

    def _copies(self, index: int, bound: Bound) -> Iterator[bytes]:
        """The texts that the cells under that one would have as its copies. Followers of a shared formula have none."""
        count, host = len(self._rows) - index - 1, Host(self._sheet.id, self._rows[index] + 1, self._column)
        if not self._texts[index]:
            yield from repeat(b"", count if self._attributes[index] else 0)
            return
        for stretch in stretches(bound, self._sheet.book, host, count) if count else ():
            template, rows = stretch.template()
            text = html.escape(template, quote=False)
            numbers = [range(row, row + stretch.length) for row in rows] or [range(stretch.length)]
            yield from map(str.encode, map(text.format, *numbers, strict=False))
