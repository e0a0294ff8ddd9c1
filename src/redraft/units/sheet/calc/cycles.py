"""Formulas that refer to each other."""

from collections.abc import Sequence

from redraft.units.sheet.calc.evaluator import Evaluator, FormulaCell
from redraft.units.sheet.calc.groups import Piece
from redraft.units.sheet.calc.scope import Iteration
from redraft.units.sheet.cells import Error, Value, same_value

_UNKNOWN = Error("#BUSY!")
_MOST_PASSES = 64


def iterate(evaluator: Evaluator, cells: Sequence[FormulaCell], iteration: Iteration) -> list[Value]:
    """Goes round from today's values, as Excel does when iterative calculation is on."""
    texts = _texts(evaluator, cells)
    values = evaluator.store(cells, texts)
    for _ in range(iteration.passes - 1):
        previous, values = values, evaluator.store(cells, texts)
        if all(_is_within(old, new, iteration.delta) for old, new in zip(previous, values, strict=True)):
            break
    return values


def find_circular(evaluator: Evaluator, cells: Sequence[FormulaCell]) -> dict[FormulaCell, None]:
    """Those that truly need their own result, and the ones among them that use it.

    A loop through a branch that is not taken, or through a cell that a lookup does not pick, is none. To tell, every
    cell starts as an error, and what is still that error or still changing in the end is circular.
    """
    texts = _texts(evaluator, cells)
    for group, row in cells:
        evaluator.mirror.put(group.sheet, group.column, [row], [_UNKNOWN])
    previous = values = list[Value]([_UNKNOWN] * len(cells))
    for _ in range(_MOST_PASSES):
        previous, values = values, evaluator.store(cells, texts)
        if all(map(same_value, previous, values, strict=False)):
            break
    return {
        cell: None
        for cell, old, new in zip(cells, previous, values, strict=True)
        if new == _UNKNOWN or not (same_value(old, new) or cell[0].program.is_volatile)
    }


def _texts(evaluator: Evaluator, cells: Sequence[FormulaCell]) -> list[str]:
    return [text for group, row in cells for text in evaluator.texts(Piece(group, row, row))]


def _is_within(old: Value, new: Value, delta: float) -> bool:
    if isinstance(old, int | float) and isinstance(new, int | float):
        return abs(new - old) < delta or new == old
    return old == new
