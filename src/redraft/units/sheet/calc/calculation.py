"""Calculates some formulas and all that follows from them.

Most of that is known beforehand, and takes one round. Another is needed when a spill takes or leaves cells, or when
OFFSET or INDIRECT, whose references are known only by evaluating them, now give something else.
"""

from collections.abc import Iterable, Iterator

from redraft.core.snapshot import Snapshot
from redraft.units.sheet.calc.columns import read_region
from redraft.units.sheet.calc.evaluator import Evaluator, FormulaCell
from redraft.units.sheet.calc.graph import Graph, Selection
from redraft.units.sheet.calc.groups import Piece
from redraft.units.sheet.calc.mirror import MIRRORS
from redraft.units.sheet.calc.order import Step, Walk, steps
from redraft.units.sheet.calc.outcomes import Outcome, first_value, is_unchanged, same_outcome
from redraft.units.sheet.calc.overlay import CIRCULAR
from redraft.units.sheet.calc.round import Round, Stored, is_calculable
from redraft.units.sheet.calc.spans import Region, spans_of, widened
from redraft.units.sheet.calc.state import State
from redraft.units.sheet.calc.verify import baselines
from redraft.units.sheet.formula.address import Area

_MOST_ROUNDS = 100


class Calculation:
    """`before` is the state whose stored results are checked, if any. `rewritten` cells had other formulas there."""

    def __init__(self, state: State, graph: Graph, before: Snapshot | None, rewritten: Region) -> None:
        self._state, self._graph, self._rewritten = state, graph, rewritten
        self._before = None if graph.scope.asks_full_calculation else before
        self._roamed: dict[FormulaCell, Outcome] = {}

    def run(self, seeds: Selection, changed: Region, changed_sheets: Iterable[int] = ()) -> Snapshot:
        """`seeds` are formulas to calculate, and `changed` cells whose values are new."""
        sheets = {*changed_sheets, *(sheet for sheet, _ in changed)}
        seeds.extend(self._affected_by(changed, with_spills=True))
        for number in range(_MOST_ROUNDS):
            reshaped = Region()
            if seeds:
                done = self._round(self._graph.closure(seeds, self._state.outputs).pieces())
                reshaped, sheets = done.reshaped, sheets | done.changed_sheets
            seeds = Selection(self._affected_by(reshaped, with_spills=False))
            seeds.extend(self._strayed(sheets, take_all=number > 0))
            if not seeds:
                break
            sheets = set()
        for group, top, bottom in seeds.pieces():
            for row in range(top, bottom + 1):
                self._state.overlay.doubts.put(group.sheet, group.id_at(row), group.column_id, CIRCULAR)
        return self._state.snapshot()

    def _round(self, pieces: list[Piece]) -> Round:
        state, ordered, stored = self._state, list(steps(pieces, self._state.outputs)), self._stored(pieces)
        unchecked = list(self._unchecked(ordered, stored)) if self._before else []
        known = baselines(self._before, self._graph, unchecked, stored) if self._before and unchecked else {}
        with MIRRORS.lend(state.snapshot()) as mirror:
            done = Round(state, self._graph, Evaluator(state, self._graph, mirror), stored, known)
            done.run(ordered)
            mirror.adopt(state.snapshot())
        self._roamed |= done.roamed
        return done

    def _stored(self, pieces: list[Piece]) -> Stored:
        region = Region()
        for group, top, bottom in pieces:
            region[group.sheet, group.column].add(*widened(top, bottom))
        stored: Stored = {key: {} for key in region}
        for sheet, column, _, values in read_region(self._state.book, region, with_results=False):
            stored[sheet, column].update(values)
        return stored

    def _unchecked(self, ordered: list[Step], stored: Stored) -> Iterator[Piece]:
        """The cells that still show the result that the file stored."""
        results = self._state.overlay.results
        for group, top, bottom in (piece for step in ordered if step.walk is not Walk.CYCLE for piece in step.pieces):
            if is_calculable(group) and not group.program.is_volatile:
                values = stored[key := (group.sheet, group.column)]
                kept = self._rewritten[key].missing(top, bottom) if key in self._rewritten else [(top, bottom)]
                rows = [row for first, last in kept for row in range(first, last + 1) if values.get(row) is not None]
                if not results.is_empty(group.sheet):
                    found = results.rows(group.sheet, range(group.id_at(top), group.id_at(bottom) + 1))
                    rows = [row for row in rows if group.column_id not in found[row - top]]
                yield from (Piece(group, *span) for span in spans_of(rows))

    def _affected_by(self, cells: Region, with_spills: bool) -> Iterator[Piece]:
        """Their readers, and the formulas that were kept from spilling there; `with_spills`, also those that do."""
        yield from self._graph.readers(cells).pieces()
        for sheet in {sheet for sheet, _ in cells}:
            spills = self._state.spills[sheet]
            for anchor in spills.over(cells):
                if (area := spills.wanted(anchor)) and (with_spills or spills.by_anchor[anchor].is_blocked):
                    spills.disturbed.add(anchor)
                    yield from self._graph.pieces_in(sheet, Area(area.top, area.left, area.top, area.left))

    def _strayed(self, sheets: set[int], take_all: bool) -> list[Piece]:
        """The formulas with OFFSET or INDIRECT that would give something else now, after changes on those sheets.

        Where they feed each other they would come up one at a time, so `take_all` takes the rest along.
        """
        pieces = [
            Piece(group, group.top, group.bottom)
            for group in self._graph.roaming
            if group.is_live and is_calculable(group) and not group.program.is_volatile
            if sheets and (group.program.roams_anywhere or any(read.sheet in sheets for read in group.reads))
        ]
        if not pieces:
            return []
        with MIRRORS.lend(self._state.snapshot()) as mirror:
            outcomes = Evaluator(self._state, self._graph, mirror).outcomes(pieces)
        cells = ((piece.group, row) for piece in pieces for row in piece.rows)
        strayed = [
            Piece(group, row, row)
            for (group, row), outcome in zip(cells, outcomes, strict=True)
            if not self._is_current((group, row), outcome)
        ]
        return pieces if strayed and take_all else strayed

    def _is_current(self, cell: FormulaCell, outcome: Outcome) -> bool:
        if cell in self._roamed:
            return same_outcome(self._roamed[cell], outcome)
        return not cell[0].run.mode and is_unchanged(self._state.value(*cell), first_value(outcome))
