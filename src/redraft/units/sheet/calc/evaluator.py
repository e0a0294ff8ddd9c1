"""Writes formulas out for the engine, sees that it holds what they read, and runs them."""

from collections.abc import Iterable, Iterator, Sequence

from redraft.units.sheet.calc.graph import Graph
from redraft.units.sheet.calc.groups import Group, Piece, Read, Target, target_text
from redraft.units.sheet.calc.mirror import Mirror
from redraft.units.sheet.calc.outcomes import Outcome
from redraft.units.sheet.calc.program import LATE_USES, Use
from redraft.units.sheet.calc.runs import Mode
from redraft.units.sheet.calc.state import State
from redraft.units.sheet.cells import Error, Value
from redraft.units.sheet.formula.address import GRID, Area

FormulaCell = tuple[Group, int]
"""A group and one of its rows."""

_LARGEST_BATCH = 8192
_LARGEST_LISTED_RANGE = 10_000


class Evaluator:
    def __init__(self, state: State, graph: Graph, mirror: Mirror) -> None:
        self._state, self._graph, self.mirror = state, graph, mirror
        self._names = graph.scope.engine_names
        self._marked: set[FormulaCell] = set()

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
        return self._names if group.program.roams_anywhere else {read.sheet for read in group.reads}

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
            formulas = [f"=IF(TRUE,{_literal(self._state.value(*cell))},SUBTOTAL(9,0))" for cell in cells]
            self.mirror.engine.put_formulas(self._places(cells), formulas)
            self._marked.update(cells)

    def texts(self, piece: Piece) -> list[str]:
        group, rows = piece.group, piece.rows
        if len(rows) == 1 or group.program.is_late:
            return [self._text(group, row) for row in rows]
        offsets: dict[int, int] = {}

        def row_text(base: int, step: int) -> str:
            return f"{{{offsets.setdefault(base, len(offsets))}}}" if step else str(base)

        def slot_text(target: Target) -> str:
            if isinstance(target, str):
                return target
            ends = row_text(target[0].top, target[0].top_step), row_text(target[0].bottom, target[0].bottom_step)
            prefix, mark, area = target_text(target, self._names, group.sheet, ends).rpartition("!")
            return _escaped(prefix) + mark + area

        pieces = group.program.pieces
        template = "".join(_escaped(at) if isinstance(at, str) else slot_text(group.targets[at]) for at in pieces)
        if not offsets:
            return [template.format()] * len(rows)
        return list(map(template.format, *(range(base + piece.top, base + piece.bottom + 1) for base in offsets)))

    def run(self, cells: Sequence[FormulaCell], texts: Sequence[str], keep: bool) -> Iterator[list[Outcome]]:
        """The outcomes, in batches. A Block ends its batch and is not stored: deal with it before asking for more."""
        places, done, size = self._places(cells), 0, _LARGEST_BATCH
        while done < len(cells):
            values, block = self.mirror.engine.run(places[done : done + size], texts[done : done + size], keep)
            done, size = done + len(values), min(2 * len(values), _LARGEST_BATCH)
            yield [*values[:-1], block or values[-1]]

    def outcomes(self, pieces: Sequence[Piece]) -> list[Outcome]:
        """What each cell gives from today's values. Nothing is stored."""
        self.load(pieces)
        self.mark_totals([cell for piece in pieces for cell in self.nested_totals(piece)])
        cells = [(piece.group, row) for piece in pieces for row in piece.rows]
        texts = [text for piece in pieces for text in self.texts(piece)]
        return [outcome for batch in self.run(cells, texts, keep=False) for outcome in batch]

    def _places(self, cells: Sequence[FormulaCell]) -> list[tuple[int, int, int]]:
        numbers = self.mirror.numbers
        return [(numbers[group.sheet], row, group.column) for group, row in cells]

    def _text(self, group: Group, row: int) -> str:
        return "".join(
            piece if isinstance(piece, str) else self._slot_text(group, row, group.targets[piece])
            for piece in group.program.pieces
        )

    def _slot_text(self, group: Group, row: int, target: Target) -> str:
        if isinstance(target, str):
            return target
        read, area = target[0], target[0].envelope(row, row)
        if read.use not in LATE_USES:
            return target_text(target, self._names, group.sheet, (str(area.top), str(area.bottom)))
        if read.use is Use.SPILL:
            return self._spill_text(group, read.sheet, area)
        sheet = self._state.book.sheet_by_id(read.sheet)

        def fact(row: int, column: int) -> str:
            ids = sheet.rows.id_at(row), sheet.columns.id_at(column)
            cell = sheet.cell_by_id(*ids)
            if read.use is Use.IS_FORMULA:
                return _literal(cell.formula is not None)
            text = sheet.formula_text(cell, *ids)
            is_fixed = cell.formula and cell.formula.array and not cell.formula.dynamic
            return _literal(f"{{{text}}}" if is_fixed else text or Error("#N/A"))

        if area.size == 1 or area.size > _LARGEST_LISTED_RANGE:
            return fact(area.top, area.left) if area.size == 1 else "#CALC!"
        columns = range(area.left, area.right + 1)
        return (
            "{" + ";".join(",".join(fact(row, at) for at in columns) for row in range(area.top, area.bottom + 1)) + "}"
        )

    def _spill_text(self, group: Group, sheet: int, cell: Area) -> str:
        found = next(self._graph.pieces_in(sheet, cell), None) if cell.size == 1 else None
        if found is None:
            return "#REF!"
        anchor, spills = (found.group.id_at(cell.top), found.group.column_id), self._state.spills[sheet]
        if found.group.run.mode == Mode.DYNAMIC and anchor in spills.by_anchor and not spills.filled(anchor):
            return "#REF!"
        area = next(self._state.outputs(found), cell)
        self.mirror.load([(sheet, area)])
        return target_text([Read(sheet, *area)], self._names, group.sheet, (str(area.top), str(area.bottom)))


def _literal(value: Value) -> str:
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return str(value or 0) if not isinstance(value, bool) else str(value).upper()


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
