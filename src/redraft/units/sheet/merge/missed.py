"""Rows and columns that one side added, against the formulas that the other wrote without knowing of them."""

from collections import defaultdict
from collections.abc import Iterator

from redraft.units.sheet import calc
from redraft.units.sheet.cells import Cell, Formula
from redraft.units.sheet.compare import AXIS_NAMES, has_cell
from redraft.units.sheet.describe import quoted
from redraft.units.sheet.edits.contents import host_at
from redraft.units.sheet.formula import bound, rewrite
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.merge.sides import Side, Sides
from redraft.units.sheet.places import band
from redraft.units.sheet.shown import is_number
from redraft.units.sheet.table_columns import data_rows, table_at

_Miss = tuple[int, int, str]
"""The sheet, the position of the added line, and what leaves it out."""


def mind_added_lines(sides: Sides) -> None:
    for adder, writer in sides.pairs:
        cells, features = list(sides.formulas_written(writer)), list(sides.feature_formulas_written(writer))
        for name in AXIS_NAMES if cells or features else ():
            if not (lines := _AddedLines(sides, adder, writer, name)).positions:
                continue
            misses: list[_Miss] = []
            for at, formula in cells:
                if has_cell(sides.result, at) and sides.result.sheet_by_id(at.sheet).cell_by_id(*at[1:]).formula:
                    misses += [*lines.gaps_after(at, formula), *lines.beside_ranges(at, formula, "")]
            for feature, formula in features:
                misses += lines.beside_ranges(Host(feature.owner.id), formula, KINDS[feature.kind].noun)
            lines.warn(misses)


class _AddedLines:
    """`positions` is sheet -> the lines of the result with content that were empty or absent for the writer."""

    def __init__(self, sides: Sides, adder: Side, writer: Side, name: str) -> None:
        self._sides, self._adder, self._writer, self._name = sides, adder, writer, name
        self._index = AXIS_NAMES.index(name)
        self.positions: dict[int, set[int]] = defaultdict(set)
        filled = (at for at in adder.changed if adder.has(at) and not adder.cell(at).is_blank)
        for sheet_id, id in {(at.sheet, at[1 + self._index]) for at in filled}:
            known, lined_up = (book.sheet_by_id(sheet_id) for book in (writer.own, writer.lined_up))
            has_content = lined_up.has_content if name == "rows" else lined_up.column_has_content
            position = sides.result.sheet_by_id(sheet_id).axis(name).position(id)
            if position and not known.deleted and not (known.axis(name).position(id) and has_content(id)):
                self.positions[sheet_id].add(position)

    def warn(self, misses: list[_Miss]) -> None:
        for (sheet_id, first), reason in {miss[:2]: miss[2] for miss in reversed(misses)}.items():
            box = self._sides.result.sheet_by_id(sheet_id).box(
                band(first, self._block(sheet_id, first)[-1], self._name)
            )
            message = (
                f"{self._adder.words.capitalize()} added {{where}}, which {self._writer.words}'s {reason} leaves out."
            )
            self._sides.warn(f"missed-{self._name[:-1]}", (sheet_id, box), message)

    def gaps_after(self, at: Host, formula: bytes) -> Iterator[_Miss]:
        """Added lines just after a formula that is part of a filled run. In a table, new rows get the formula."""
        book = self._sides.result
        sheet = book.sheet_by_id(at.sheet)
        spot = Area(*(sheet.rows.position(at.row) or 0, sheet.columns.position(at.column) or 0) * 2)
        block = self._block(at.sheet, spot[self._index] + 1)
        gaps = [gap for line in block if sheet.cell(*(gap := self._in_line(spot, line))[:2]).is_blank]
        # A run across often ends where its figures do, so only a gap inside it counts.
        if not gaps or not self._is_filled(at, formula, (-1, 1) if self._name == "rows" else (1,)):
            return
        table = table_at(sheet, *spot[:2])
        if self._name == "columns" or table is None or not data_rows(table).covers(gaps[-1]):
            yield at.sheet, block[0], f"{AXIS_NAMES[1 - self._index][:-1]} of formulas like {self._writer.shown(at)}"
            return
        for host in (host_at(sheet, *gap[:2]) for gap in gaps):
            copied = Formula(rewrite.copy(formula, book, at, host), dynamic=calc.needs_array(book, sheet, formula))
            sheet.put_cells(host.row, {host.column: Cell(None, sheet.cell_by_id(*at[1:]).style, copied)})

    def beside_ranges(self, at: Host, formula: bytes, noun: str) -> Iterator[_Miss]:
        """Added lines just after a range that the formula reads, or with figures just before it."""
        book = self._sides.result
        for sheet_id, area in bound.areas(formula, book, at):
            first, last = area[self._index :: 2]
            for line in (last + 1, first - 1) if first < last and (self._name == "rows" or area.height == 1) else ():
                if line not in self.positions.get(sheet_id, ()):
                    continue
                cells = [cell for _, _, cell in book.sheet_by_id(sheet_id).cells(self._in_line(area, line), False)]
                continues = line > last and self._name == "rows"
                if any(
                    not cell.is_blank if continues else is_number(cell.value) and not cell.formula for cell in cells
                ):
                    yield sheet_id, line, noun or f"formula {quoted(bound.typed_text(formula, book, at))}"

    def _block(self, sheet_id: int, first: int) -> range:
        stop = first
        while stop in self.positions.get(sheet_id, ()):
            stop += 1
        return range(first, stop)

    def _in_line(self, area: Area, line: int) -> Area:
        return area._replace(top=line, bottom=line) if self._name == "rows" else area._replace(left=line, right=line)

    def _is_filled(self, at: Host, formula: bytes, steps: tuple[int, ...]) -> bool:
        sheet = self._writer.own.sheet_by_id(at.sheet)
        spot = Area(*(sheet.rows.position(at.row) or 0, sheet.columns.position(at.column) or 0) * 2)
        for line in (line for step in steps if (line := spot[self._index] + step) > 0):
            neighbour = host_at(sheet, *self._in_line(spot, line)[:2])
            other = self._writer.cell(neighbour).formula
            if other and sheet.bound(other, *neighbour[1:]) == rewrite.copy(formula, sheet.book, at, neighbour):
                return True
        return False
