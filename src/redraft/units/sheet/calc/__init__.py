"""Calculation: which formulas an edit affects, and what they give.

    calc/runs/S       column id -> runs of one formula (runs.py)
    calc/results/S    row id -> {column id: value}, where that differs from what the cell holds
    calc/spills/S     row id -> {column id: the cells that an array formula fills} (spills.py)
    calc/remnants     S -> the blocks that the file's dynamic arrays filled
    calc/doubts/S     row id -> {column id: why the result is in doubt}

`settle` compares two snapshots (edits.py, structure.py), follows the dependencies (graph.py), orders the formulas
(order.py) and has the engine evaluate them (round.py). The engine holds plain values only (mirror.py). It and the graph
stay in the process, and follow from one snapshot to the next by their difference (resident.py).
"""

from redraft.units.sheet.calc.queries import (
    cycles,
    dependents,
    evaluate,
    formula_runs,
    needs_array,
    needs_full_calculation,
    precedents,
    spill_areas,
    spills,
    statuses,
)
from redraft.units.sheet.calc.settling import index_import, recalculate, settle, warm_up

__all__ = [
    "cycles",
    "dependents",
    "evaluate",
    "formula_runs",
    "index_import",
    "needs_array",
    "needs_full_calculation",
    "precedents",
    "recalculate",
    "settle",
    "spill_areas",
    "spills",
    "statuses",
    "warm_up",
]
