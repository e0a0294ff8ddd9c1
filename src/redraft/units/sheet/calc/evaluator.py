"""Writes formulas out for the engine, sees that it holds what they read, and runs them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import product

from redraft.units.sheet.calc.corrections import CORRECTIONS
from redraft.units.sheet.calc.criteria import CRITERIA
from redraft.units.sheet.calc.graph import Graph
from redraft.units.sheet.calc.groups import Group, Piece, Read, target_text
from redraft.units.sheet.calc.lookups import LOOKUPS
from redraft.units.sheet.calc.mirror import Mirror
from redraft.units.sheet.calc.outcomes import Block, Outcome, first_value, literal
from redraft.units.sheet.calc.products import PRODUCTS
from redraft.units.sheet.calc.program import Use
from redraft.units.sheet.calc.runs import Mode
from redraft.units.sheet.calc.state import State
from redraft.units.sheet.calc.totals import TOTALS
from redraft.units.sheet.calc.writer import Writer
from redraft.units.sheet.cells import Error, Value
from redraft.units.sheet.formula.address import GRID, Area
from redraft.units.sheet.worksheet import Worksheet

FormulaCell = tuple[Group, int]
"""A group and one of its rows."""

_HELPERS = {**CORRECTIONS, **TOTALS, **LOOKUPS, **CRITERIA, **PRODUCTS}
_SPILL_ERROR = Error("#SPILL!")
_PADDING = 5 / 7
_LARGEST_BATCH = 8192
_LARGEST_LISTED_RANGE = 10_000


class Evaluator:
    def __init__(self, state: State, graph: Graph, mirror: Mirror) -> None:
        self._state, self._graph, self.mirror = state, graph, mirror
        self.sheet_names = graph.scope.engine_names
        self._marked: set[FormulaCell] = set()
        self.demand = Counter[Hashable]()
        self.indexes: dict[Hashable, object] = {}

    def load(self, pieces: Iterable[Piece]) -> None:
        areas: set[tuple[int, Area]] = set()
        hiding: set[int] = set()
        for group, top, bottom in pieces:
            program = group.program
            if program.obstacle:
                continue
            areas.update((read.sheet, read.envelope(top, bottom)) for read in group.reads if read.use is not Use.SHAPE)
            roamed = self.roamed_sheets(group) if program.roams else ()
            areas.update((sheet, GRID) for sheet in roamed)
            if program.skips_hidden:
                hiding.update(roamed, (read.sheet for read in group.reads))
            if program.needs_names:
                self.mirror.define_names(self._graph.scope)
        self.mirror.load(areas)
        for sheet in hiding:
            self.mirror.hide_rows(sheet)

    def roamed_sheets(self, group: Group) -> Iterable[int]:
        return self.sheet_names if group.program.roams_anywhere else {read.sheet for read in group.reads}

    def nested_totals(self, piece: Piece) -> list[FormulaCell]:
        """The subtotals within what a subtotal reads, which it must leave out, as far as the engine is unaware."""
        group = piece.group
        if not group.program.skips_hidden:
            return []
        areas = [(read.sheet, read.envelope(piece.top, piece.bottom)) for read in group.reads]
        areas += [(sheet, GRID) for sheet in self.roamed_sheets(group)] if group.program.roams else []
        inner = (found for area in areas for found in self._graph.pieces_in(*area) if found.group.program.skips_hidden)
        cells = ((found.group, row) for found in inner for row in found.rows)
        return [cell for cell in cells if cell not in self._marked]

    def mark_totals(self, cells: Sequence[FormulaCell]) -> None:
        if cells:
            formulas = [f"=IF(TRUE,{literal(self._state.value(*cell))},SUBTOTAL(9,0))" for cell in cells]
            self.mirror.engine.put_formulas(self._places(cells), formulas)
            self._marked.update(cells)

    def unmark(self, piece: Piece) -> None:
        """Its new results will replace the marks."""
        if piece.group.program.skips_hidden:
            self._marked.difference_update((piece.group, row) for row in piece.rows)

    def texts(self, piece: Piece, catch_up: Callable[[], None] | None = None) -> list[str]:
        """Give `catch_up` if it makes the engine hold all that the piece reads; that allows the shortcuts."""
        group = piece.group
        if group.text is not None:
            return [group.text]
        writer = Writer(self, piece, _HELPERS if catch_up else {}, catch_up or _nothing)
        texts = writer.texts(group.program.code)
        if catch_up and group.top == group.bottom and writer.is_constant:
            group.text = texts[0]
        return texts

    def run(self, cells: Sequence[FormulaCell], texts: Sequence[str], keep: bool) -> Iterator[list[Outcome]]:
        """The outcomes, in batches. A Block ends its batch and is not stored: deal with it before asking for more."""
        places, done, size = self._places(cells), 0, _LARGEST_BATCH
        while done < len(cells):
            values, block = self.mirror.engine.run(places[done : done + size], texts[done : done + size], keep)
            done, size = done + len(values), min(2 * len(values), _LARGEST_BATCH)
            last = block or values[-1]
            if last == _SPILL_ERROR:
                last = self._aside(*cells[done - 1], texts[done - 1], keep)
            yield [*values[:-1], last]

    def evaluate(self, cells: Sequence[FormulaCell], texts: Sequence[str]) -> list[Outcome]:
        return [outcome for batch in self.run(cells, texts, keep=False) for outcome in batch]

    def store(self, cells: Sequence[FormulaCell], texts: Sequence[str]) -> list[Value]:
        """Evaluates in order, and leaves one value for each in the engine, though not in the workbook."""
        values: list[Value] = []
        for batch in self.run(cells, texts, keep=True):
            values += map(first_value, batch)
            if isinstance(batch[-1], Block):
                group, row = cells[len(values) - 1]
                self.mirror.put(group.sheet, group.column, [row], values[-1:])
        return values

    def outcomes(self, pieces: Sequence[Piece]) -> list[Outcome]:
        """What each cell gives from today's values. Nothing is stored."""
        self.load(pieces)
        self.mark_totals([cell for piece in pieces for cell in self.nested_totals(piece)])
        cells = [(piece.group, row) for piece in pieces for row in piece.rows]
        return self.evaluate(cells, [text for piece in pieces for text in self.texts(piece, _nothing)])

    def late_text(self, group: Group, row: int, read: Read) -> str:
        """For what the engine cannot know: where an array has spilled, and facts about cells."""
        area, sheet = read.envelope(row, row), self._state.book.sheet_by_id(read.sheet)
        if read.use is Use.SPILL:
            return self._spill_text(group, read.sheet, area)
        if read.use is Use.WIDTH:
            return literal(_width(sheet, area.left))
        if area.size > _LARGEST_LISTED_RANGE:
            return "#CALC!"
        ids = product(sheet.rows.ids(area.top, area.bottom), sheet.columns.ids(area.left, area.right))
        facts = [_formula_fact(sheet, *cell, read.use) for cell in ids]
        return literal(facts[0] if area.size == 1 else Block(area.height, area.width, facts))

    def _aside(self, group: Group, row: int, text: str, keep: bool) -> Outcome:
        """The engine refuses an array that would cover values, even its own. So it is tried beside all of them."""
        if group.run.mode == Mode.FIXED and group.block:
            text = f"_xlfn.TAKE({text},{group.block.height},{group.block.width})"
        place = self.mirror.numbers[group.sheet], row, self.mirror.free_column(group.sheet)
        (value,), block = self.mirror.engine.run([place], [text], keep=False)
        if value == _SPILL_ERROR and group.run.mode == Mode.PLAIN:
            (value,), block = self.mirror.engine.run([place], [f"_xlfn.TAKE({text},1,1)"], keep=False)
        if keep and not block:
            self.mirror.put(group.sheet, group.column, [row], [value])
        return block or value

    def _places(self, cells: Sequence[FormulaCell]) -> list[tuple[int, int, int]]:
        numbers = self.mirror.numbers
        return [(numbers[group.sheet], row, group.column) for group, row in cells]

    def _spill_text(self, group: Group, sheet: int, cell: Area) -> str:
        found = next(self._graph.pieces_in(sheet, cell), None) if cell.size == 1 else None
        if found is None:
            return "#REF!"
        anchor, spills = (found.group.id_at(cell.top), found.group.column_id), self._state.spills[sheet]
        if found.group.run.mode == Mode.DYNAMIC and anchor in spills.by_anchor and not spills.filled(anchor):
            return "#REF!"
        area = next(self._state.outputs(found), cell)
        self.mirror.load([(sheet, area)])
        return target_text([Read(sheet, *area)], self.sheet_names, group.sheet, (str(area.top), str(area.bottom)))


def _formula_fact(sheet: Worksheet, row_id: int, column_id: int, use: Use) -> Value:
    cell = sheet.cell_by_id(row_id, column_id)
    if use is Use.IS_FORMULA or cell.formula is None:
        return cell.formula is not None if use is Use.IS_FORMULA else Error("#N/A")
    text = sheet.formula_text(cell, row_id, column_id)
    return f"{{{text}}}" if cell.formula.array and not cell.formula.dynamic else text


def _width(sheet: Worksheet, column: int) -> int:
    """In whole characters, without padding."""
    format = sheet.column_formats.get(sheet.columns.id_at(column))
    width: float = format.get("size", sheet.default_column_width())
    return 0 if format.get("hidden") else max(0, int(width - _PADDING + 0.5))


def _nothing() -> None:
    """Catches up where no result is on its way."""
