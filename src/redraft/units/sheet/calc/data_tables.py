"""What-if data tables: the model is worked out once for each trial value, inside the engine only."""

from redraft.units.sheet.calc.evaluator import Evaluator
from redraft.units.sheet.calc.graph import Graph
from redraft.units.sheet.calc.groups import Group, Piece
from redraft.units.sheet.calc.order import Walk, row_by_row, steps
from redraft.units.sheet.calc.outcomes import Block
from redraft.units.sheet.calc.program import Use
from redraft.units.sheet.calc.runs import Mode
from redraft.units.sheet.calc.spans import Region
from redraft.units.sheet.calc.state import State
from redraft.units.sheet.cells import Error, Value
from redraft.units.sheet.formula.address import Area, match_area
from redraft.units.sheet.markup import is_true

_MOST_EVALUATIONS = 3_000_000


def data_table(state: State, graph: Graph, evaluator: Evaluator, table: Group) -> Block | None:
    """None if the model has parts that cannot be tried out: spills, loops, OFFSET, or what cannot be calculated."""
    sheet, block, mirror = state.book.sheet_by_id(table.sheet), table.block, evaluator.mirror
    formula = sheet.cell_by_id(table.row_id, table.column_id).formula
    if not block or not formula or not (facts := formula.attributes) or min(block.top, block.left) == 1:
        return None
    names = ("1", "2") if is_true(facts.get("dt2D")) else ("1",)
    stated = (None if is_true(facts.get(f"del{name}")) else match_area(facts.get(f"r{name}", "")) for name in names)
    inputs = [cell for box in stated if box and (cell := sheet.area(box))]
    if len(inputs) < len(names):
        return Block(1, 1, [Error("#REF!")])
    model = _model(state, graph, table, inputs)
    if model is None or sum(len(piece.rows) for piece in model) * block.size > _MOST_EVALUATIONS:
        return None
    touched = [(table.sheet, cell) for cell in inputs]
    touched += [(group.sheet, Area(top, group.column, bottom, group.column)) for group, top, bottom in model]
    evaluator.load(model)
    mirror.load([*touched, *((read.sheet, read.envelope(0, 0)) for read in table.reads)])
    cells = [(piece.group, row) for piece in model for row in piece.rows]
    texts = [text for piece in model for text in evaluator.texts(piece)]

    def held(sheet: int, area: Area) -> list[Value]:
        return mirror.engine.get(mirror.numbers[sheet], area.left, area.top, area.bottom)

    def at(row: int, column: int) -> Value:
        return held(table.sheet, Area(row, column, row, column))[0]

    def tried(values: list[Value], row: int, column: int) -> Value:
        for cell, value in zip(inputs, values, strict=True):
            mirror.put(table.sheet, cell.left, [cell.top], [value])
        evaluator.store(cells, texts)
        return 0 if (result := at(row, column)) is None else result

    saved, above, beside = [held(*place) for place in touched], block.top - 1, block.left - 1
    across = {column: at(above, column) for column in range(block.left, block.right + 1)}
    down = {row: at(row, beside) for row in range(block.top, block.bottom + 1)}
    if len(inputs) == 2:
        results = [tried([across[column], down[row]], above, beside) for row in down for column in across]
    elif is_true(facts.get("dtr")):
        results = [tried([across[column]], row, beside) for row in down for column in across]
    else:
        results = [tried([down[row]], above, column) for row in down for column in across]
    for (id, area), values in zip(touched, saved, strict=True):
        mirror.put(id, area.left, range(area.top, area.bottom + 1), values)
    return Block(block.height, block.width, results)


def _model(state: State, graph: Graph, table: Group, inputs: list[Area]) -> list[Piece] | None:
    """The formulas between the input cells and the table, in order."""
    upstream, waiting = set[Group](), [table]
    while waiting:
        group = waiting.pop()
        reads = (read for read in group.reads if read.use is not Use.SHAPE)
        areas = ((read.sheet, read.envelope(group.top, group.bottom)) for read in reads)
        found = {piece.group for area in areas for piece in graph.pieces_in(*area)} - upstream
        upstream |= found
        waiting += found
    changed = Region()
    for cell in inputs:
        changed.add_area(table.sheet, cell)
    downstream = graph.closure(graph.readers(changed), state.outputs).pieces()
    has_spills = any(
        next(state.outputs(piece), None) for piece in downstream if piece.group.run.mode != Mode.DATA_TABLE
    )
    pieces = [piece for piece in downstream if piece.group in upstream]
    ordered = list(steps(pieces, state.outputs))
    if has_spills or any(group.program.roams for group in upstream) or any(step.walk is Walk.CYCLE for step in ordered):
        return None
    if any(piece.group.program.obstacle or piece.group.program.skips_hidden for piece in pieces):
        return None
    return [piece for walk, some in ordered for piece in (some if walk is Walk.WHOLE else row_by_row(some, walk))]
