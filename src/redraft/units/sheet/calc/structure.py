"""Finds the formulas that may give something else after a change to anything but cells."""

from collections.abc import Iterable, Iterator

from redraft.core.axis import Axis
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.calc.edits import clear_spill
from redraft.units.sheet.calc.graph import GRAPHS, Graph
from redraft.units.sheet.calc.groups import Group, Grouper, Piece
from redraft.units.sheet.calc.program import Placed, Program, Use
from redraft.units.sheet.calc.scope import Scope, scope_key
from redraft.units.sheet.calc.spans import Region, Spans, spans_of
from redraft.units.sheet.calc.state import State
from redraft.units.sheet.formula.address import GRID, MAX_COLUMNS, MAX_ROWS, Area
from redraft.units.sheet.worksheet import Worksheet


def disturbed(state: State, graph: Graph, before: Snapshot, changed: Region) -> list[Piece]:
    """Spills whose formulas are gone are cleared, and their cells added to `changed`."""
    after, pieces, moved = state.book.snapshot(), list[Piece](), set[int]()
    if scope_key(before) != graph.scope.key:
        with GRAPHS.lend(before) as old:
            moved = {id for id, axes in graph.scope.axes.items() if _records(axes) != _records(old.scope.axes.get(id))}
            pieces += _by_lines(old, graph, moved)
            pieces += _by_meaning(old.grouper, graph, moved)
    collections = set(before.changed_collections(after))
    for sheet in state.book.sheets():
        if sheet.row_formats.collection in collections:
            pieces += _by_hiding(graph, Book(before).sheet_by_id(sheet.id), sheet, before, after)
        has_new_bounds = not collections.isdisjoint(map(sheet.feature_collection, ("mergeCell", "table")))
        if sheet.id in moved or has_new_bounds:
            spills = state.spills[sheet.id]
            for anchor in list(spills.by_anchor):
                if (area := spills.wanted(anchor)) is None:
                    clear_spill(state, sheet.id, anchor, changed)
                elif has_new_bounds or not spills.is_in_place(anchor):
                    spills.disturbed.add(anchor)
                    pieces += graph.pieces_in(sheet.id, Area(area.top, area.left, area.top, area.left))
    return pieces


def _records(axes: tuple[Axis, Axis] | None) -> tuple[object, ...]:
    return (None, None) if axes is None else tuple(axis.record for axis in axes)


def _by_lines(old: Graph, new: Graph, moved: set[int]) -> Iterator[Piece]:
    """Those that read, or are in, sheets, rows and columns that went or came."""
    for sheet, area, _ in _only_in(old.scope, new.scope, moved):
        yield from _carried((piece for piece, _ in old.readers_of(sheet, area)), new)
    for sheet, area, is_blank in _only_in(new.scope, old.scope, moved):
        yield from (piece for piece, read in new.readers_of(sheet, area) if not (is_blank and read.use is Use.FILLED))
        yield from new.pieces_in(sheet, area)


def _only_in(scope: Scope, other: Scope, moved: set[int]) -> Iterator[tuple[int, Area, bool]]:
    """(sheet, area, whether the other state never had it)."""
    for sheet in scope.engine_names:
        if sheet not in other.engine_names:
            yield sheet, GRID, False
        elif sheet in moved:
            for is_rows, axis, others in zip((True, False), scope.axes[sheet], other.axes[sheet], strict=True):
                for ids in axis.only_here(others):
                    for first, last in axis.spans_of(ids):
                        area = Area(first, 1, last, MAX_COLUMNS) if is_rows else Area(1, first, MAX_ROWS, last)
                        yield sheet, area, not others.knows(ids.start) and not others.knows(ids[-1])


def _carried(pieces: Iterable[Piece], graph: Graph) -> Iterator[Piece]:
    """The same cells in another graph."""
    for group, top, bottom in pieces:
        if group.sheet in graph.scope.engine_names:
            rows, columns = graph.scope.axes[group.sheet]
            if column := columns.position(group.column_id):
                for first, last in rows.spans_of(range(group.id_at(top), group.id_at(bottom) + 1)):
                    yield from graph.pieces_in(group.sheet, Area(first, column, last, column))


def _by_meaning(old: Grouper, graph: Graph, moved: set[int]) -> Iterator[Piece]:
    """Those that depend on positions that moved, or on a name, table, filter or setting that changed."""
    sheets_changed = list(old.scope.engine_names.items()) != list(graph.scope.engine_names.items())
    names_changed = (old.scope.names, old.scope.tables) != (graph.scope.names, graph.scope.tables)
    iteration_changed = old.scope.iteration != graph.scope.iteration
    verdicts: dict[tuple[int, int], bool] = {}

    def is_redefined(group: Group) -> bool:
        was, _ = old.program(group.run.bound, group.sheet, group.run.mode)
        if (key := (id(was), id(group.program))) not in verdicts:
            verdicts[key] = _meaning(was, old.scope) != _meaning(group.program, graph.scope)
        return verdicts[key]

    for group in graph.groups():
        program = group.program
        sheets = {group.sheet, *(read.sheet for read in group.reads)}
        is_moved = program.is_positional and (sheets_changed or not moved.isdisjoint(sheets))
        is_renamed = program.needs_names and (names_changed or bool(moved))
        is_known = group.sheet in old.scope.engine_names
        if is_moved or is_renamed or iteration_changed or (is_known and is_redefined(group)):
            yield Piece(group, group.top, group.bottom)


def _meaning(program: Program, scope: Scope) -> object:
    """With ids in place of positions, so that an insert elsewhere makes no difference."""
    places = [
        (source.sheets, source.flags, [scope.book.sheet_by_id(id).box(source.area) for id in source.sheets[:1]])
        if not source.rows
        else (source.sheets, scope.axes[source.sheets[0]][1].ids(source.area.left, source.area.right))
        for source, _ in program.slots
        if isinstance(source, Placed)
    ]
    return program.code, program.obstacle, places


def _by_hiding(graph: Graph, old: Worksheet, sheet: Worksheet, before: Snapshot, after: Snapshot) -> Iterator[Piece]:
    ids = (id for id, _, _ in before.changes(after, sheet.row_formats.collection))
    toggled = (id for id in ids if old.row_formats.get(id).get("hidden") != sheet.row_formats.get(id).get("hidden"))
    rows = Spans(spans_of(row for row in map(sheet.rows.position, toggled) if row))
    for group in graph.groups() if rows else ():
        if group.program.skips_hidden:
            areas = (read.envelope(group.top, group.bottom) for read in group.reads if read.sheet == sheet.id)
            if group.program.roams or any(rows.within(area.top, area.bottom) for area in areas):
                yield Piece(group, group.top, group.bottom)
