"""What the rest of the program asks about formulas. Each takes a settled workbook."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redraft.core.errors import RedraftError
from redraft.core.memo import remembered
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.calc.compiler import compile_formula, has_names, skeleton_of
from redraft.units.sheet.calc.evaluator import Evaluator, FormulaCell
from redraft.units.sheet.calc.graph import GRAPHS, Graph, Selection
from redraft.units.sheet.calc.groups import Grouper, Piece
from redraft.units.sheet.calc.mirror import MIRRORS
from redraft.units.sheet.calc.order import Walk, steps
from redraft.units.sheet.calc.outcomes import first_value
from redraft.units.sheet.calc.overlay import CIRCULAR, DOUBTS, NOT_RECALCULATED, UNVERIFIED
from redraft.units.sheet.calc.round import is_calculable
from redraft.units.sheet.calc.runs import Mode, Run, decode_runs, runs_collection
from redraft.units.sheet.calc.scope import Scope, scope_key
from redraft.units.sheet.calc.spans import Region, Spans, spans_of
from redraft.units.sheet.calc.spills import SPILLS
from redraft.units.sheet.calc.state import State
from redraft.units.sheet.cells import Value
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.bound import Bound, bind
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.rewrite import fill
from redraft.units.sheet.worksheet import Worksheet


class FormulaRun(NamedTuple):
    """Cells down a column that are copies of one formula."""

    column: int
    top: int
    bottom: int
    bound: Bound


def formula_runs(sheet: Worksheet) -> list[FormulaRun]:
    """By column, then row. An insert splits a run."""
    records = sheet.book.snapshot().items(runs_collection(sheet.id))
    return sorted(
        FormulaRun(column, *span, run.bound)
        for column_id, record in records
        if (column := sheet.columns.position(column_id))
        for run in decode_runs(record)
        for span in sheet.rows.spans_of(range(run.first, run.stop))
    )


def dependents(book: Book, sheet: Worksheet, area: Area) -> list[Host]:
    """The formulas that refer to some of an area, also through names and tables."""
    with GRAPHS.lend(book.snapshot()) as graph:
        pieces = Selection(piece for piece, _ in graph.readers_of(sheet.id, area)).pieces()
    return sorted(Host(group.sheet, group.id_at(row), group.column_id) for group, row in _cells(pieces))


def precedents(book: Book, sheet: Worksheet, row: int, column: int) -> list[tuple[int, Area]]:
    """(sheet id, area) for what a cell's formula refers to, also through names and tables."""
    with GRAPHS.lend(book.snapshot()) as graph:
        targets = [
            target
            for piece in graph.pieces_in(sheet.id, Area(row, column, row, column))
            for target in piece.group.targets
        ]
    reads = (read for target in targets if not isinstance(target, str) for read in target)
    return list(dict.fromkeys((read.sheet, read.envelope(row, row)) for read in reads))


def needs_array(book: Book, sheet: Worksheet, formula: Bound) -> bool:
    """Whether a typed formula must be stored as a dynamic array to mean what it says."""
    skeleton = skeleton_of(formula)

    def compiled() -> bool:
        return compile_formula(skeleton, Scope(book.snapshot()), sheet.id, array=False, filtered=False).needs_array

    meaning = scope_key(book.snapshot()) if has_names(skeleton) else None
    return remembered(("needs array", skeleton, sheet.id, meaning), compiled)


def spills(book: Book, sheet: Worksheet) -> dict[tuple[int, int], Area]:
    """(row id, column id) -> the area of each dynamic array that fills several cells, or that did so in the file.

    One that is still just as the file stored it is left out.
    """
    snapshot, found = book.snapshot(), {}
    if not snapshot.fingerprint(f"{SPILLS}{sheet.id}") and not sheet.origin.get("arrays"):
        return {}
    known = State(snapshot).spills[sheet.id]
    for anchor in sorted({*known.by_anchor, *((row, column) for row, column in sheet.origin.get("arrays", ()))}):
        formula = sheet.cell_by_id(*anchor).formula
        row, column = sheet.rows.position(anchor[0]), sheet.columns.position(anchor[1])
        if formula and formula.dynamic and row and column:
            area = known.filled(anchor) or Area(row, column, row, column)
            if not (isinstance(formula.source, str) and formula.array and sheet.area(formula.array) == area):
                found[anchor] = area
    return found


def spill_areas(sheet: Worksheet) -> list[Area]:
    """Every block that an array formula has filled, by its top left cell."""
    known = State(sheet.book.snapshot()).spills[sheet.id]
    return sorted(area for anchor in known.by_anchor if (area := known.filled(anchor)))


def statuses(sheet: Worksheet, area: Area) -> dict[tuple[int, int], str]:
    """(row, column) -> `not-recalculated`, `unverified` or `circular`, for such cells and all that depend on them."""
    snapshot, found = sheet.book.snapshot(), dict.fromkeys(_never_calculated(sheet, area), NOT_RECALCULATED)
    if not snapshot.collections(DOUBTS):
        return found
    return found | {
        (row, column): status
        for status, region in remembered(("statuses", snapshot.root), lambda: _doubted_regions(snapshot))
        for (id, column), spans in region.items()
        if id == sheet.id and area.left <= column <= area.right
        for top, bottom in spans.within(area.top, area.bottom)
        for row in range(top, bottom + 1)
    }


def needs_full_calculation(snapshot: Snapshot) -> bool:
    """Whether some result is in doubt, so that Excel should calculate on opening."""
    return bool(snapshot.collections(DOUBTS))


def cycles(snapshot: Snapshot) -> list[list[Host]]:
    """The loops of formulas that calculation has run into."""
    if not snapshot.collections(DOUBTS):
        return []
    state = State(snapshot)
    with GRAPHS.lend(snapshot) as graph:
        found = steps(list(_doubted(state.book, graph, CIRCULAR)), state.outputs)
        loops = [step.pieces for step in found if step.walk is Walk.CYCLE]
    return [[Host(group.sheet, group.id_at(row), group.column_id) for group, row in _cells(loop)] for loop in loops]


def evaluate(sheet: Worksheet, formula: str, origin: tuple[int, int], cells: Sequence[tuple[int, int]]) -> list[Value]:
    """What stored text that was written for the cell `origin` gives in each of `cells`, as in a conditional format."""
    book, snapshot, rows = sheet.book, sheet.book.snapshot(), dict[int, list[int]]()
    source = Host(sheet.id, sheet.rows.id_at(origin[0]), sheet.columns.id_at(origin[1]))
    bound = bind(formula.removeprefix("="), book, source)
    for row, column in cells:
        rows.setdefault(column, []).append(row)
    areas = (Area(top, column, bottom, column) for column in rows for top, bottom in spans_of(rows[column]))
    with GRAPHS.lend(snapshot) as graph:
        pieces = [
            Piece(group, group.top, group.bottom)
            for area in areas
            for column, top, bottom, copy in fill(bound, book, source, sheet.id, area)
            for run in [Run(sheet.rows.id_at(top), bottom - top + 1, copy, Mode.DYNAMIC)]
            for group in graph.grouper.groups(sheet.id, sheet.columns.id_at(column), run)
        ]
        if is_possible := all(is_calculable(piece.group) for piece in pieces):
            with MIRRORS.lend(snapshot) as mirror:
                outcomes = Evaluator(State(snapshot), graph, mirror).outcomes(pieces)
    if not is_possible:
        message = f"The formula ={formula} cannot be calculated here."
        raise RedraftError("unsupported", message, "It needs a macro, an add-in or another workbook.")
    found = {(row, group.column): outcome for (group, row), outcome in zip(_cells(pieces), outcomes, strict=True)}
    return [first_value(found[cell]) for cell in cells]


def _cells(pieces: Sequence[Piece]) -> Iterator[FormulaCell]:
    return ((piece.group, row) for piece in pieces for row in piece.rows)


def _never_calculated(sheet: Worksheet, area: Area) -> Iterator[tuple[int, int]]:
    """The formulas that need something beyond the file, whether or not an edit has reached them."""
    snapshot, grouper = sheet.book.snapshot(), None
    rows = Spans((first, first + count - 1) for first, count, _ in sheet.rows.runs(area.top, area.bottom))
    for first, count, position in sheet.columns.runs(area.left, area.right):
        for column_id, record in snapshot.between(runs_collection(sheet.id), first, first + count - 1):
            for run in decode_runs(run for run in record if rows.within(run[0], run[0] + run[1] - 1)):
                grouper = grouper or Grouper(Scope(snapshot))
                if run.mode != Mode.DATA_TABLE and grouper.program(run.bound, sheet.id, run.mode)[0].obstacle:
                    ids = (id for top, bottom in rows.within(run.first, run.stop - 1) for id in range(top, bottom + 1))
                    yield from ((sheet.rows.position(id) or 0, position + column_id - first) for id in ids)


def _doubted(book: Book, graph: Graph, status: str) -> Iterator[Piece]:
    for sheet in book.sheets():
        for row_id, cells in book.snapshot().items(f"{DOUBTS}{sheet.id}"):
            for column_id in (id for id, found in cells.items() if found == status):
                if (row := sheet.rows.position(row_id)) and (column := sheet.columns.position(column_id)):
                    yield from graph.pieces_in(sheet.id, Area(row, column, row, column))


def _doubted_regions(snapshot: Snapshot) -> list[tuple[str, Region]]:
    """The later ones win."""
    state, regions = State(snapshot), []
    with GRAPHS.lend(snapshot) as graph:
        for status in (UNVERIFIED, NOT_RECALCULATED, CIRCULAR):
            region = Region()
            for piece in graph.closure(Selection(_doubted(state.book, graph, status)), state.outputs).pieces():
                region[piece.group.sheet, piece.group.column].add(piece.top, piece.bottom)
                for area in state.outputs(piece):
                    region.add_area(piece.group.sheet, area)
            regions.append((status, region))
    return regions
