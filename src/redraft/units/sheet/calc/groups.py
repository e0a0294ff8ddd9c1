"""Formula cells by position: stretches down a column that share a program, and what they read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from redraft.units.sheet.boxes import around_all
from redraft.units.sheet.calc.compiler import Skeleton, compile_formula, skeleton_of
from redraft.units.sheet.calc.program import Placed, Program, Use
from redraft.units.sheet.calc.runs import Mode, Run
from redraft.units.sheet.calc.scope import Scope
from redraft.units.sheet.calc.spans import Span
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area, column_name, quote_sheet
from redraft.units.sheet.formula.bound import Bound, Link, linked_sheets, locate, unpack
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.references import FIXED_BOTTOM, FIXED_LEFT, FIXED_RIGHT, FIXED_TOP
from redraft.units.sheet.formula.stretch import stretches


class Read(NamedTuple):
    """An area that formulas read. For the formula in row `r`, its top is `top + top_step * r`; likewise its bottom."""

    sheet: int
    top: int
    left: int
    bottom: int
    right: int
    top_step: int = 0
    bottom_step: int = 0
    use: Use = Use.VALUES

    @property
    def is_cell(self) -> bool:
        return (self.top, self.left, self.top_step) == (self.bottom, self.right, self.bottom_step)

    def envelope(self, first: int, last: int) -> Area:
        """All that the formulas in those rows read."""
        return Area(self.top + self.top_step * first, self.left, self.bottom + self.bottom_step * last, self.right)

    def readers(self, changed: Span, first: int, last: int) -> Span | None:
        """Which of the formulas in rows `first` to `last` read some of the changed rows."""
        if self.top_step:
            last = min(last, changed[1] - self.top)
        elif self.top > changed[1]:
            return None
        if self.bottom_step:
            first = max(first, changed[0] - self.bottom)
        elif self.bottom < changed[0]:
            return None
        return (first, last) if first <= last else None


Target = list[Read] | str
"""What a slot stands for: its area on each of its sheets, or an error."""


@dataclass(eq=False, slots=True)
class Group:
    sheet: int
    column: int
    top: int
    bottom: int
    row_id: int
    column_id: int
    run: Run
    program: Program
    targets: list[Target]
    reads: list[Read]
    block: Area | None = None
    """What a fixed array or a data table fills."""
    is_live: bool = True
    text: str | None = None
    """Of a single cell, once written out, if it is always the same."""

    def id_at(self, row: int) -> int:
        return self.row_id + row - self.top


class Piece(NamedTuple):
    """Some rows of a group."""

    group: Group
    top: int
    bottom: int

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)


class Grouper:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._by_bound: dict[tuple[Bound, int, bool], tuple[Program, list[Link]]] = {}
        self._by_skeleton: dict[tuple[Skeleton, int, bool, bool], Program] = {}

    def program(self, bound: Bound, sheet: int, mode: int) -> tuple[Program, list[Link]]:
        array = mode != Mode.PLAIN
        if (found := self._by_bound.get((bound, sheet, array))) is None:
            links, skeleton = [part for part in unpack(bound) if isinstance(part, Link)], skeleton_of(bound)
            named = {id for link in links if not isinstance(link.sheets, str) for id in link.sheets or [sheet]}
            filtered = not self.scope.filtered.isdisjoint(named or [sheet])
            if (program := self._by_skeleton.get(key := (skeleton, sheet, array, filtered))) is None:
                program = compile_formula(skeleton, self.scope, sheet, array=array, filtered=filtered)
                self._by_skeleton[key] = program
            found = self._by_bound[bound, sheet, array] = program, links
        return found

    def groups(self, sheet: int, column_id: int, run: Run) -> Iterator[Group]:
        rows, columns = self.scope.axes[sheet]
        if not (column := columns.position(column_id)) or column > MAX_COLUMNS:
            return
        if run.length == 1:
            spans = [(row, row)] if (row := rows.position(run.first)) else []
        else:
            spans = rows.spans_of(range(run.first, run.stop))
        for top, bottom in spans:
            host = Host(sheet, rows.id_at(top), column_id)
            for first, last in self._even_spans(run, host, top, min(bottom, MAX_ROWS)):
                yield self.group(run, host._replace(row=host.row + first - top), column, first, last)

    def group(self, run: Run, host: Host, column: int, top: int, bottom: int) -> Group:
        program, links = self.program(run.bound, host.sheet, run.mode)
        targets = [
            _placed_target(source, use, top, column)
            if isinstance(source, Placed)
            else self._link_target(links[source], use, host, top, bottom)
            for source, use in program.slots
        ]
        reads = _reads(program, targets, column, top, bottom)
        targets = [_narrowed(target, column) for target in targets]
        group = Group(host.sheet, column, top, bottom, host.row, host.column, run, program, targets, reads)
        if run.box and (block := self.scope.book.sheet_by_id(host.sheet).area(run.box)):
            group.block = block._replace(top=top, left=column)
            if run.mode == Mode.DATA_TABLE:
                group.reads = [
                    Read(host.sheet, top - 1, column - 1, top - 1, block.right),
                    Read(host.sheet, top, column - 1, block.bottom, column - 1),
                ]
        return group

    def _even_spans(self, run: Run, host: Host, top: int, bottom: int) -> list[Span]:
        """Splits rows so that each reference either stays or moves with the formula."""
        if top >= bottom:
            return [(top, top)] * (top == bottom)
        starts = {top + stretch.offset for stretch in stretches(run.bound, self.scope.book, host, bottom - top + 1)}
        for source, _ in self.program(run.bound, host.sheet, run.mode)[0].slots:
            if isinstance(source, Placed) and source.rows:
                starts |= {source.rows[0], source.rows[1] + 1}
            elif isinstance(source, Placed):
                starts |= {MAX_ROWS + 2 - source.area.top, MAX_ROWS + 2 - source.area.bottom} - {2}
                starts |= {2} if source.area.bottom == MAX_ROWS and not source.flags & FIXED_BOTTOM else set()
        ordered = sorted(start for start in starts if top <= start <= bottom)
        return list(zip(ordered, [start - 1 for start in ordered[1:]] + [bottom], strict=True))

    def _link_target(self, link: Link, use: Use, host: Host, top: int, bottom: int) -> Target:
        book = self.scope.book
        if not (area := locate(link, book, host)):
            return "#REF!"
        below = (bottom > top and locate(link, book, host._replace(row=host.row + 1))) or area
        steps = below.top - area.top, below.bottom - area.bottom
        return [_read(sheet.id, area, steps, top, use) for sheet in linked_sheets(link, book, host)] or "#REF!"


def target_text(target: Target, names: Mapping[int, str], own_sheet: int, rows: tuple[str, str]) -> str:
    """`rows` stand for the top and the bottom."""
    if isinstance(target, str):
        return target
    read = target[0]
    ends = (read.sheet,) if len(target) == 1 else (read.sheet, target[-1].sheet)
    prefix = "" if ends == (own_sheet,) else quote_sheet(*(names[id] for id in ends)) + "!"
    left, right = column_name(read.left), column_name(read.right)
    if (read.top, read.bottom, read.top_step, read.bottom_step) == (1, MAX_ROWS, 0, 0):
        return f"{prefix}{left}:{right}"
    if (read.left, read.right) == (1, MAX_COLUMNS):
        return f"{prefix}{rows[0]}:{rows[1]}"
    return f"{prefix}{left}{rows[0]}" if read.is_cell else f"{prefix}{left}{rows[0]}:{right}{rows[1]}"


def _read(sheet: int, area: Area, steps: tuple[int, int], row: int, use: Use) -> Read:
    return Read(sheet, area.top - steps[0] * row, area.left, area.bottom - steps[1] * row, area.right, *steps, use)


def _placed_target(placed: Placed, use: Use, row: int, column: int) -> Target:
    if placed.rows and not placed.rows[0] <= row <= placed.rows[1]:
        return "#VALUE!"

    def side(position: int, fixed: int, origin: int, size: int) -> tuple[int, int]:
        return (position, 0) if placed.flags & fixed else ((position + origin - 2) % size + 1, 1)

    area = placed.area
    top, bottom = sorted([side(area.top, FIXED_TOP, row, MAX_ROWS), side(area.bottom, FIXED_BOTTOM, row, MAX_ROWS)])
    sides = side(area.left, FIXED_LEFT, column, MAX_COLUMNS), side(area.right, FIXED_RIGHT, column, MAX_COLUMNS)
    area = Area(top[0], min(sides)[0], bottom[0], max(sides)[0])
    return [_read(sheet, area, (top[1], bottom[1]), row, use) for sheet in placed.sheets] or "#REF!"


def placed_targets(program: Program) -> list[Target]:
    """For a name's own program, as seen from A1."""
    return [_placed_target(source, use, 1, 1) for source, use in program.slots if isinstance(source, Placed)]


def _reads(program: Program, targets: list[Target], column: int, top: int, bottom: int) -> list[Read]:
    found = [[] if isinstance(target, str) else target for target in targets]
    for slot, number in program.picked.items():
        found[slot] = [part for read in found[slot] for part in _picked(read, number)]
    reads = [read for target in found for read in target if read.use is not Use.CROSSING]
    for read in (read for target in found for read in target if read.use is Use.CROSSING):
        reads += [read._replace(use=Use.SHAPE), _crossing(read, column)]
    for slot, model in program.resized.items():
        for read, like in zip(found[slot], found[model], strict=False):
            size = like.envelope(top, bottom)
            if (like.bottom - like.top, size.width) != (read.bottom - read.top, read.right - read.left + 1):
                right = min(read.left + size.width - 1, MAX_COLUMNS)
                reads.append(read._replace(bottom=read.top + size.height - 1, bottom_step=read.top_step, right=right))
    for slots in program.hulls:
        joined = [read for slot in slots for read in found[slot]]
        for sheet in {read.sheet for read in joined}:
            reads.append(Read(sheet, *around_all(read.envelope(top, bottom) for read in joined if read.sheet == sheet)))
    return list(dict.fromkeys(reads))


def _picked(read: Read, number: int) -> list[Read]:
    columns = read.left, min(read.left + number - 1, read.right)
    return [read._replace(use=Use.SHAPE), *(read._replace(left=column, right=column) for column in columns)]


def _narrowed(target: Target, column: int) -> Target:
    """Picks the column of an intersection here, since an array may be evaluated away from its cell."""
    if isinstance(target, str) or (read := target[0]).use is not Use.CROSSING or read.left == read.right:
        return target
    return [read._replace(left=column, right=column)] if read.left <= column <= read.right else "#VALUE!"


def _crossing(read: Read, column: int) -> Read:
    is_row = (read.top, read.top_step) == (read.bottom, read.bottom_step)
    if read.left != read.right:
        read = read._replace(left=column, right=column)
    return read if is_row else read._replace(top=0, bottom=0, top_step=1, bottom_step=1)
