"""Before a stored result is first replaced, checks that the engine would have given it from the old inputs."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from redraft.core.snapshot import Snapshot
from redraft.units.sheet.calc.evaluator import Evaluator, FormulaCell
from redraft.units.sheet.calc.graph import GRAPHS, Graph, Selection
from redraft.units.sheet.calc.groups import Group, Piece
from redraft.units.sheet.calc.mirror import MIRRORS
from redraft.units.sheet.calc.outcomes import Block, Outcome, agrees, first_value
from redraft.units.sheet.calc.scope import scope_key
from redraft.units.sheet.calc.spans import spans_of
from redraft.units.sheet.calc.state import State
from redraft.units.sheet.cells import Error, Value
from redraft.units.sheet.formula.address import Area


class Baseline(NamedTuple):
    """What the engine gives from the old inputs, where that is not exactly what was stored."""

    outcome: Outcome
    agrees: bool


def baselines(
    before: Snapshot, graph: Graph, pieces: Sequence[Piece], stored: dict[tuple[int, int], dict[int, Value]]
) -> dict[FormulaCell, Baseline]:
    """`pieces` are of `graph`, and had the same formulas in `before`. `stored` is by sheet, column and row."""
    state, is_same = State(before), scope_key(before) == graph.scope.key
    with nullcontext(graph) if is_same else GRAPHS.lend(before) as old_graph, MIRRORS.lend(before) as mirror:
        borne_out = mirror.borne_out if is_same else Selection()
        pieces = [
            Piece(group, *span) for group, top, bottom in pieces for span in borne_out[group].missing(top, bottom)
        ]
        pairs = [(piece, piece) for piece in pieces] if is_same else list(_counterparts(pieces, old_graph))
        outcomes = iter(Evaluator(state, old_graph, mirror).outcomes([old for _, old in pairs]))
    found = {}
    for (group, top, bottom), old in pairs:
        values, exact = stored[group.sheet, group.column], list[int]()
        for row, outcome in zip(range(top, bottom + 1), outcomes, strict=False):
            if group.run.mode:
                is_right = _block_agrees(state, old.group, old.top + row - top, outcome, values[row])
                found[group, row] = Baseline(outcome, is_right)
            elif outcome != values[row] or (type(outcome) is bool) != (type(values[row]) is bool):
                value = first_value(outcome)
                found[group, row] = Baseline(value, agrees(value, values[row]))
            else:
                exact.append(row)
        # Such a result is replaced as soon as the engine gives another, so it never needs checking again.
        borne_out.extend(Piece(group, *span) for span in spans_of(exact) if state.overlay.doubts.is_empty(group.sheet))
    return found


def _counterparts(pieces: Sequence[Piece], old_graph: Graph) -> Iterator[tuple[Piece, Piece]]:
    """The same cells in both graphs."""
    for group, top, bottom in pieces:
        if group.sheet not in old_graph.scope.engine_names:
            continue
        rows, columns = old_graph.scope.axes[group.sheet]
        column = columns.position(group.column_id)
        for first, last in rows.spans_of(range(group.id_at(top), group.id_at(bottom) + 1)) if column else ():
            for old in old_graph.pieces_in(group.sheet, Area(first, column or 0, last, column or 0)):
                start = group.top + old.group.id_at(old.top) - group.row_id
                if not old.group.program.obstacle:
                    yield Piece(group, start, start + old.bottom - old.top), old


def _block_agrees(state: State, group: Group, row: int, outcome: Outcome, stored: Value) -> bool:
    area = next(state.outputs(Piece(group, row, row)), Area(row, group.column, row, group.column))
    block = outcome if isinstance(outcome, Block) else Block(1, 1, [outcome])
    if group.block:
        block = block.stretched(area.height, area.width)
    elif block[:2] != (area.height, area.width):
        return area.size == 1 and agrees(Error("#SPILL!"), stored)
    return all(map(agrees, block.values, [stored, *state.spills[group.sheet].values(area)], strict=False))
