"""Brings the derived collections of a workbook up to date."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import SHEETS
from redraft.units.sheet.calc.calculation import Calculation
from redraft.units.sheet.calc.edits import index_edits, index_sheet
from redraft.units.sheet.calc.graph import GRAPHS, Graph, Selection
from redraft.units.sheet.calc.groups import Piece
from redraft.units.sheet.calc.scope import MEANINGFUL_KINDS, Scope
from redraft.units.sheet.calc.spans import Region
from redraft.units.sheet.calc.state import State
from redraft.units.sheet.calc.structure import disturbed
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.worksheet import AXES
lazy from redraft.units.sheet.calc.engine import Engine


@contextmanager
def _without_collection() -> Iterator[None]:
    """Calculation makes millions of small objects and no cycles of them; the collector would double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collection()
def index_import(snapshot: Snapshot) -> Snapshot:
    """Indexes a file's formulas. Calculates those with no stored result, or all if the file asks for that."""
    state, unsolved = State(snapshot), Region()
    for sheet in state.book.sheets():
        index_sheet(state, sheet, unsolved)
    indexed = state.snapshot()
    asks = indexed.collections("calc/runs/") and Scope(indexed).asks_full_calculation
    if not unsolved and not asks:
        return indexed
    with GRAPHS.lend(indexed) as graph:
        seeds = _everything(graph) if asks else Selection(_pieces_in(graph, unsolved))
        return Calculation(state, graph, None, Region()).run(seeds, Region())


@_without_collection()
def settle(before: Snapshot, edited: Snapshot) -> Snapshot:
    """`before` is settled, and `edited` is `before` with other inputs."""
    collections = set(before.changed_collections(edited))
    if not any(map(_may_matter, collections)):
        return edited
    state, changed = State(edited), Region()
    for sheet in state.book.all_sheets():
        if sheet.raw_collection in collections:
            index_sheet(state, sheet, changed)
        if sheet.cells_collection in collections:
            index_edits(state, before, edited, sheet, changed)
    with GRAPHS.lend(state.snapshot()) as graph:
        seeds = Selection(_pieces_in(graph, changed))
        seeds.extend(disturbed(state, graph, before, changed))
        return Calculation(state, graph, before, changed).run(seeds, changed)


@_without_collection()
def recalculate(snapshot: Snapshot) -> Snapshot:
    """Calculates every formula, volatile ones too."""
    with GRAPHS.lend(snapshot) as graph:
        return Calculation(State(snapshot), graph, snapshot, Region()).run(_everything(graph), Region())


def warm_up() -> None:
    """Starts the engine, so that the first edit need not wait for it."""
    Engine(["Sheet1"], date1904=False).run([(0, 1, 1)], ["SUM(1)"], keep=False)


def _may_matter(collection: str) -> bool:
    if collection.startswith("features/"):
        return collection.endswith(("/mergeCell", *MEANINGFUL_KINDS))
    return collection.startswith(("cells/", "raw/", "row-formats/", AXES, SHEETS))


def _everything(graph: Graph) -> Selection:
    return Selection(Piece(group, group.top, group.bottom) for group in graph.groups())


def _pieces_in(graph: Graph, region: Region) -> Iterator[Piece]:
    for (sheet, column), spans in region.items():
        for top, bottom in spans:
            yield from graph.pieces_in(sheet, Area(top, column, bottom, column))
