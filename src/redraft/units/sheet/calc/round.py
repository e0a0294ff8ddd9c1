"""One pass of calculation: goes through ordered steps, and lays the results over the workbook."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, repeat

from redraft.units.sheet.calc.cycles import find_circular, iterate
from redraft.units.sheet.calc.data_tables import data_table
from redraft.units.sheet.calc.evaluator import Evaluator, FormulaCell
from redraft.units.sheet.calc.graph import Graph, keys_between
from redraft.units.sheet.calc.groups import Group, Piece
from redraft.units.sheet.calc.order import Step, Walk, row_by_row
from redraft.units.sheet.calc.outcomes import REFUSED, Block, Outcome, first_value, is_far, is_unchanged, same_outcome
from redraft.units.sheet.calc.overlay import CIRCULAR, NOT_RECALCULATED, UNVERIFIED
from redraft.units.sheet.calc.program import Use
from redraft.units.sheet.calc.runs import Mode
from redraft.units.sheet.calc.spans import Region
from redraft.units.sheet.calc.state import State
from redraft.units.sheet.calc.verify import Baseline
from redraft.units.sheet.cells import Error, Value
from redraft.units.sheet.formula.address import Area

Stored = dict[tuple[int, int], dict[int, Value]]
"""(sheet id, column) -> row -> what the cell itself holds."""

_LONGEST_QUEUE = 32_768
_LONG_PIECE = 16
_PLAIN = (float, int, str)


class Round:
    """Afterwards `reshaped` has the cells that spills took or left, which the order could not foresee."""

    def __init__(
        self, state: State, graph: Graph, evaluator: Evaluator, stored: Stored, known: Mapping[FormulaCell, Baseline]
    ) -> None:
        self._state, self._graph, self._evaluator, self._mirror = state, graph, evaluator, evaluator.mirror
        self._stored, self._baselines = stored, known
        self._doubted = {cell[0] for cell, baseline in known.items() if not baseline.agrees}
        self._with_baselines: dict[Group, set[int]] = defaultdict(set)
        for group, row in known:
            self._with_baselines[group].add(row)
        self._cells: list[FormulaCell] = []
        self._texts: list[str] = []
        self._queued_columns: dict[int, dict[int, None]] = defaultdict(dict)
        self.reshaped = Region()
        self.changed_sheets: set[int] = set()
        self.roamed: dict[FormulaCell, Outcome] = {}

    def run(self, steps: Sequence[Step]) -> None:
        self._evaluator.load(piece for step in steps for piece in step.pieces)
        for walk, pieces in steps:
            for group, top, bottom in pieces:
                if group.run.mode == Mode.DATA_TABLE and walk is Walk.WHOLE:
                    self._data_table(group)
                elif not is_calculable(group):
                    self._leave(Piece(group, top, bottom))
            pieces = [piece for piece in pieces if is_calculable(piece.group)]
            for group, top, bottom in pieces:
                self._mirror.note(group.sheet, group.column, top, bottom)
            if walk is Walk.CYCLE:
                self._cycle([(piece.group, piece.top) for piece in pieces])
            elif walk is Walk.WHOLE or any(self._needs_care(piece) or piece.group in self._doubted for piece in pieces):
                for piece in pieces if walk is Walk.WHOLE else row_by_row(pieces, walk):
                    self._piece(piece)
            elif len(pieces) == 1 and walk is Walk.DOWN:
                self._together(pieces[0], catch_up=None)
            else:
                self._rows(pieces, walk)
        self._flush()

    def _needs_care(self, piece: Piece) -> bool:
        """Whether each of its cells has to be dealt with before the next is written out."""
        group = piece.group
        is_spilling = group.run.mode and next(self._spills_of(piece), None)
        return bool(group.block or is_spilling or group.program.is_late)

    def _spills_of(self, piece: Piece) -> Iterator[int]:
        anchors, group = self._state.spills[piece.group.sheet].by_anchor, piece.group
        return (row for row in piece.rows if (group.id_at(row), group.column_id) in anchors)

    def _piece(self, piece: Piece) -> None:
        """None of its cells reads another."""
        if self._evaluator.nested_totals(piece):
            self._flush()
            self._evaluator.mark_totals(self._evaluator.nested_totals(piece))
        self._evaluator.unmark(piece)
        if not self._needs_care(piece):
            self._together(piece, catch_up=lambda: self._catch_up(piece.group))
            if piece.group in self._doubted:
                self._flush()
            return
        self._flush()
        for row in piece.rows:
            self._queue([(piece.group, row)], self._evaluator.texts(Piece(piece.group, row, row), self._flush))
            self._flush()

    def _together(self, piece: Piece, catch_up: Callable[[], None] | None) -> None:
        group, texts = piece.group, self._evaluator.texts(piece, catch_up)
        cells = list(zip(repeat(group), piece.rows))
        is_ordinary = not group.run.mode and not group.program.roams
        if len(cells) < _LONG_PIECE or not is_ordinary:
            self._queue(cells, texts)
            return
        self._flush()
        top = piece.top
        for batch in self._evaluator.run(cells, texts, keep=True):
            self._finish_many(Piece(group, top, top + len(batch) - 1), batch)
            top += len(batch)

    def _finish_many(self, piece: Piece, outcomes: Sequence[Outcome]) -> None:
        """A shorter way to the same end as `_finish`, for numbers and texts that are clearly new or just as before."""
        group, overlay, changed = piece.group, self._state.overlay, list[int]()
        sheet, column_id, stored = group.sheet, group.column_id, self._stored[group.sheet, group.column]
        ids, special = range(group.id_at(piece.top), group.id_at(piece.bottom) + 1), self._with_baselines[group]
        if not overlay.doubts.is_empty(sheet):
            doubts = zip(piece.rows, overlay.doubts.rows(sheet, ids), strict=True)
            special = special | {row for row, cells in doubts if column_id in cells}
        for row, id, results, new in zip(piece.rows, ids, overlay.results.rows(sheet, ids), outcomes, strict=True):
            held = stored.get(row)
            old = results.get(column_id, held)
            if type(new) not in _PLAIN or row in special or type(old) is bool:
                self._finish(group, row, new)
            elif new != old:
                if (held is None or is_far(new, held)) and (old is held or is_far(new, old)):
                    results[column_id] = new
                    changed.append(id)
                else:
                    self._finish(group, row, new)
        overlay.results.touch(sheet, changed)
        self.changed_sheets.update([sheet] * bool(changed))

    def _rows(self, pieces: Sequence[Piece], walk: Walk) -> None:
        cells = [(piece.group, row) for piece in pieces for row in piece.rows]
        texts = list(chain.from_iterable(map(self._evaluator.texts, pieces)))
        order = sorted(range(len(cells)), key=lambda index: cells[index][1], reverse=walk is Walk.UP)
        self._queue([cells[index] for index in order], [texts[index] for index in order])

    def _queue(self, cells: list[FormulaCell], texts: list[str]) -> None:
        self._cells += cells
        self._texts += texts
        for group in {group for group, _ in cells}:
            self._queued_columns[group.sheet][group.column] = None
        if len(self._cells) >= _LONGEST_QUEUE:
            self._flush()

    def _catch_up(self, group: Group) -> None:
        queued = self._queued_columns
        if group.program.roams or any(keys_between(queued[read.sheet], read.left, read.right) for read in group.reads):
            self._flush()

    def _flush(self) -> None:
        if not self._cells:
            return
        self._queued_columns.clear()
        cells, texts, self._cells, self._texts = self._cells, self._texts, [], []
        waiting = iter(cells)
        for batch in self._evaluator.run(cells, texts, keep=True):
            for outcome, (group, row) in zip(batch, waiting, strict=False):
                self._finish(group, row, outcome)

    def _cycle(self, cells: list[FormulaCell]) -> None:
        self._flush()
        if iteration := self._graph.scope.iteration:
            for (group, row), value in zip(cells, iterate(self._evaluator, cells, iteration), strict=True):
                self._finish(group, row, value)
            return
        circular = find_circular(self._evaluator, cells)
        for group, row in circular:
            self._give_up(group, row)
        for group, row in cells:
            if (group, row) not in circular:
                self._piece(Piece(group, row, row))

    def _data_table(self, group: Group) -> None:
        self._flush()
        if block := data_table(self._state, self._graph, self._evaluator, group):
            self._finish(group, group.top, block)
        else:
            self._leave(Piece(group, group.top, group.top))

    def _leave(self, piece: Piece) -> None:
        """What cannot be calculated keeps the value that it has."""
        group, overlay = piece.group, self._state.overlay
        for row in piece.rows:
            cell, stored = (group.sheet, group.id_at(row), group.column_id), self._stored_value(group, row)
            overlay.doubts.put(*cell, NOT_RECALCULATED)
            if overlay.value(*cell, stored) is None:
                self._store(group, row, Error(group.program.obstacle or "#N/A"))

    def _give_up(self, group: Group, row: int) -> None:
        self._clear_spill(group, row, None)
        self._store(group, row, 0 if (stored := self._stored_value(group, row)) is None else stored)
        self._state.overlay.doubts.put(group.sheet, group.id_at(row), group.column_id, CIRCULAR)

    def _finish(self, group: Group, row: int, outcome: Outcome) -> None:
        overlay, sheet, row_id, column_id = self._state.overlay, group.sheet, group.id_at(row), group.column_id
        if outcome == REFUSED:
            self._leave(Piece(group, row, row))
            self._mirror.put(sheet, group.column, [row], [self._state.value(group, row)])
            return
        if group.program.roams:
            self.roamed[group, row] = outcome
        if not overlay.doubts.is_empty(sheet) and overlay.doubts.row(sheet, row_id).get(column_id) != UNVERIFIED:
            overlay.doubts.remove(sheet, row_id, column_id)
        if self._baselines and (baseline := self._baselines.get((group, row))):
            if not baseline.agrees:
                overlay.doubts.put(sheet, row_id, column_id, UNVERIFIED)
            is_unaffected = same_outcome(baseline.outcome, outcome if group.run.mode else first_value(outcome))
            if is_unaffected and not (group.run.mode and baseline.agrees):
                self._store(group, row, self._stored_value(group, row))
                return
        if group.run.mode:
            self._place(group, row, outcome)
        elif isinstance(outcome, Block):
            self._store(group, row, outcome.values[0])
        else:
            self._store(group, row, outcome, is_in_engine=True)

    def _store(self, group: Group, row: int, value: Value, is_in_engine: bool = False) -> None:
        overlay, sheet, row_id, column_id = self._state.overlay, group.sheet, group.id_at(row), group.column_id
        stored = self._stored[sheet, group.column].get(row)
        current = overlay.value(sheet, row_id, column_id, stored)
        kept = stored if is_unchanged(stored, value) else current if is_unchanged(current, value) else value
        if kept is not current:
            overlay.set_value(sheet, row_id, column_id, kept, stored)
            self.changed_sheets.add(sheet)
        if not is_in_engine or kept != value:
            self._mirror.put(sheet, group.column, [row], [kept])

    def _stored_value(self, group: Group, row: int) -> Value:
        return self._stored[group.sheet, group.column].get(row)

    def _place(self, group: Group, row: int, outcome: Outcome) -> None:
        block = outcome if isinstance(outcome, Block) else Block(1, 1, [outcome])
        block = block.stretched(group.block.height, group.block.width) if group.block else block
        spills, anchor = self._state.spills[group.sheet], (group.id_at(row), group.column_id)
        if len(block.values) == 1:
            self._clear_spill(group, row, None)
            self._store(group, row, block.values[0], is_in_engine=not isinstance(outcome, Block))
            return
        area = Area(row, group.column, row + block.height - 1, group.column + block.width - 1)
        had = spills.filled(anchor) if spills.is_in_place(anchor) else group.block
        if had != area or anchor in spills.disturbed:
            cleared = self._clear_spill(group, row, area)
            if not group.block and self._is_refused(group, row, area):
                spills.block(anchor, area)
                for column, rows in cleared.items():
                    self.reshaped[group.sheet, column].add(min(rows), max(rows))
                return
        values = [0 if value is None else value for value in block.values]
        spills.fill(anchor, area, values)
        for offset in range(area.width):
            self._mirror.put(group.sheet, area.left + offset, range(row, area.bottom + 1), values[offset :: area.width])
        self._store(group, row, values[0])
        self.changed_sheets.add(group.sheet)
        if had != area:
            self.reshaped.add_area(group.sheet, area)

    def _is_refused(self, group: Group, row: int, area: Area) -> bool:
        """If a formula may not spill over an area, gives it the result that says so."""
        has_formulas = sum(len(piece.rows) for piece in self._graph.pieces_in(group.sheet, area)) > 1
        if has_formulas or not self._state.spills[group.sheet].is_free(area):
            self._store(group, row, Error("#SPILL!"))
            return True
        reads = (read for read in group.reads if read.sheet == group.sheet and read.use is not Use.SHAPE)
        if is_circular := any(area.overlap(read.envelope(row, row)) for read in reads):
            self._give_up(group, row)
        return is_circular

    def _clear_spill(self, group: Group, row: int, wanted: Area | None) -> dict[int, list[int]]:
        """Gives the rows that became blank, by column."""
        by_column: dict[int, list[int]] = {}
        for cell in self._state.spills[group.sheet].clear((group.id_at(row), group.column_id)):
            by_column.setdefault(cell[1], []).append(cell[0])
            if not (wanted and wanted.holds(*cell)):
                self.reshaped[group.sheet, cell[1]].add(cell[0], cell[0])
        for column, rows in by_column.items():
            self._mirror.put(group.sheet, column, rows, [None] * len(rows))
            self.changed_sheets.add(group.sheet)
        return by_column


def is_calculable(group: Group) -> bool:
    return not group.program.obstacle and group.run.mode != Mode.DATA_TABLE
