"""Faults in a workbook that a careful reader would want to hear of."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from redraft.core import limits
from redraft.core.ids import digest
from redraft.core.snapshot import Snapshot
from redraft.units.protocol import Finding, Scope
from redraft.units.sheet.book import Book
from redraft.units.sheet.formula.address import GRID, MAX_ROWS, Area
from redraft.units.sheet.layout.draw import page_box
from redraft.units.sheet.layout.geometry import FITTED_ROWS, Geometry
from redraft.units.sheet.layout.lettering import Lettering
from redraft.units.sheet.lint.contents import ContentRules
from redraft.units.sheet.lint.covering import check_drawings
from redraft.units.sheet.lint.faults import Fault
from redraft.units.sheet.lint.formulas import check_formulas
from redraft.units.sheet.lint.totals import check_total
from redraft.units.sheet.scope import address, page_of, sheets_in
from redraft.units.sheet.shown import is_number
from redraft.units.sheet.sources import readers_of
from redraft.units.sheet.worksheet import Worksheet

_GROUPED_FROM = 3
_FOLLOWED_EDITS = 200


def lint(snapshot: Snapshot, scope: Scope) -> list[Finding]:
    book, earlier = Book(snapshot), scope.changed_since
    lettering = Lettering(book)
    geometries = {sheet: Geometry(sheet, lettering) for sheet in book.sheets()}
    faults: list[Fault] = []
    for sheet, asked in sheets_in(book, scope, hidden=True):
        faults += _check(geometries[sheet], asked or GRID, earlier)
    distinct = {(page_of(fault.sheet), fault.rule, fault.column, fault.row): fault for fault in faults}
    runs = sorted(
        _runs(fault for _, fault in sorted(distinct.items())), key=lambda run: (run[0].sheet.rank, run[0][2:4])
    )
    findings: list[Finding] = []
    for sheet in geometries:
        for rule in dict.fromkeys(run[0].rule for run in runs if run[0].sheet is sheet):
            alike = [run for run in runs if run[0].sheet is sheet and run[0].rule == rule]
            findings += (_finding(geometries[sheet], run) for run in alike[: limits.FINDINGS_PER_RULE])
            if unlisted := sum(map(len, alike[limits.FINDINGS_PER_RULE :])):
                findings[-1].message += f" {unlisted:,} more such cells on this sheet are not listed."
    return findings


def _check(geometry: Geometry, asked: Area, earlier: Snapshot | None) -> list[Fault]:
    sheet, contents = geometry.sheet, ContentRules(geometry)
    wanted = [GRID] if earlier is None else _changed_areas(sheet, earlier)
    areas = [part for area in wanted if (part := area.overlap(asked))]
    faults = [fault for area in areas for fault in contents.check(area)]
    for index, fault in enumerate(faults):
        if fault.rule == "text-clipped" and (last := contents.unmeasured.get(fault.column)):
            faults[index] = fault._replace(fix=f"{fault.fix} This column's text was not measured past row {last:,}.")
    faults += check_formulas(sheet, areas) if areas else ()
    faults += (fault for fault in check_drawings(geometry) if asked.holds(fault.row, fault.column))
    return faults if earlier is None else [*faults, *_check_totals_over_edits(sheet, earlier)]


def _changed_areas(sheet: Worksheet, earlier: Snapshot) -> Iterator[Area]:
    """The rows that differ, with their neighbours, and the top of the sheet if its widths or merged cells do."""
    snapshot = sheet.book.snapshot()
    if snapshot.fingerprint(sheet.raw_collection) != earlier.fingerprint(sheet.raw_collection):
        yield GRID
        return
    collections = sheet.cells_collection, sheet.results_collection, sheet.row_formats.collection
    ids = {id for collection in collections for id, _, _ in earlier.changes(snapshot, collection)}
    rows = {row for id in ids if (row := sheet.rows.place(id))}
    near = sorted({row + step for row in rows for step in range(-2, 3) if 1 <= row + step <= MAX_ROWS})
    for _, run in groupby(enumerate(near), lambda pair: pair[1] - pair[0]):
        span = [row for _, row in run]
        yield GRID._replace(top=span[0], bottom=span[-1])
    shapes = sheet.column_formats.collection, sheet.feature_collection("mergeCell")
    if any(snapshot.fingerprint(name) != earlier.fingerprint(name) for name in shapes):
        yield GRID._replace(bottom=FITTED_ROWS)


def _check_totals_over_edits(sheet: Worksheet, earlier: Snapshot) -> Iterator[Fault]:
    """A total may be far from the row that was added under its range, and is not recalculated by it."""
    changes = earlier.changes(sheet.book.snapshot(), sheet.cells_collection)
    edited = {(sheet.rows.place(id), column) for id, old, new in changes for column in {**(old or {}), **(new or {})}}
    tops = sorted((row, id) for row, id in edited if row and row > 1 and (row - 1, id) not in edited)
    old = Book(earlier).sheet_by_id(sheet.id) if tops else None
    for row, id in tops[:_FOLLOWED_EDITS]:
        was_number = (
            old and old.rows.position(sheet.rows.id_at(row)) and is_number(old.value_by_id(sheet.rows.id_at(row), id))
        )
        if not was_number and (column := sheet.columns.position(id)) and is_number(sheet.value(row, column)):
            for reader, *position in readers_of(sheet, Area(row - 1, column, row - 1, column)):
                yield from check_total(reader, *position)


def _runs(faults: Iterable[Fault]) -> Iterator[list[Fault]]:
    """Like faults down a column make one finding."""
    for _, group in groupby(enumerate(faults), lambda pair: (*pair[1][:2], pair[1].column, pair[1].row - pair[0])):
        run = [fault for _, fault in group]
        yield from [run] if len(run) >= _GROUPED_FROM else ([fault] for fault in run)


def _finding(geometry: Geometry, run: list[Fault]) -> Finding:
    first, sheet = run[0], geometry.sheet
    area = Area(first.row, first.column, run[-1].row, first.column)
    likewise = f", and the {len(run) - 1:,} cells under it have the same fault" if len(run) > 1 else ""
    return Finding(
        key=digest(first.rule, sheet.id, sheet.box(area)),
        rule=first.rule,
        message=f"{area._replace(bottom=area.top)} {first.message}{likewise}.",
        location=address(sheet, area),
        page=page_of(sheet),
        evidence={**first.evidence, "cells": len(run)},
        fix=first.fix,
        place={"sheet": sheet.name, "range": str(area)},
        box=page_box(geometry, (geometry.merges.at(*area[:2]) if area.size == 1 else None) or area),
    )
