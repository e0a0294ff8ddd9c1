"""What the Web app's grid shows: an outline of the workbook, and tiles of cells."""

from collections.abc import Mapping
from typing import Any

from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.render.picture import Picture
from redraft.render.scene import Scene
from redraft.units.sheet.book import Book
from redraft.units.sheet.calc import statuses
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area
from redraft.units.sheet.layout.draw import check_size, content_area, draw_chart_sheet
from redraft.units.sheet.layout.geometry import Geometry
from redraft.units.sheet.layout.lettering import Lettering
from redraft.units.sheet.layout.painter import paint
from redraft.units.sheet.layout.window import Window
from redraft.units.sheet.scope import page_of, shown_sheets
from redraft.units.sheet.shown import display_text, input_text, notes


def view(snapshot: Snapshot, query: Mapping[str, Any]) -> dict[str, Any]:
    """An empty query gives the outline; `{"sheet", "rows": [first, last], "columns": [first, last]}` gives a tile."""
    book = Book(snapshot)
    if "sheet" not in query:
        lettering = Lettering(book)
        sheets = [_outline(Geometry(sheet, lettering)) for sheet in book.sheets()]
        return {"active": shown_sheets(book)[0].name, "sheets": sheets}
    geometry = Geometry(book.sheet(str(query["sheet"])))
    if not geometry.sheet.is_grid:
        return _drawing(draw_chart_sheet(geometry))
    (top, bottom), (left, right) = _span(query, "rows", MAX_ROWS), _span(query, "columns", MAX_COLUMNS)
    return _tile(geometry, Area(top, left, bottom, right))


def _outline(geometry: Geometry) -> dict[str, Any]:
    sheet, content = geometry.sheet, content_area(geometry)
    properties = sheet.setting("sheetPr")
    color = None if properties is None else properties.find("{*}tabColor")
    return {
        "id": sheet.id,
        "name": sheet.name,
        "page": page_of(sheet),
        "kind": "worksheet" if sheet.is_grid else "chartsheet",
        "hidden": sheet.hidden,
        "color": geometry.lettering.colors.of(color, "") or None,
        "rows": content.bottom,
        "columns": content.right,
        "row_heights": geometry.rows.runs(),
        "column_widths": geometry.columns.runs(),
        "row_ids": [run[:2] for run in sheet.rows.runs(1, MAX_ROWS)],
        "column_ids": [run[:2] for run in sheet.columns.runs(1, MAX_COLUMNS)],
        "frozen": dict(zip(("rows", "columns"), sheet.frozen(), strict=True)),
    }


def _tile(geometry: Geometry, area: Area) -> dict[str, Any]:
    check_size(geometry, area)
    # The grid always runs from left to right.
    geometry.is_mirrored = False
    window = Window(geometry, area)
    scene = Scene(window.frame.width, window.frame.height)
    paint(scene, window)
    return {
        **_drawing(scene.picture(page_of(geometry.sheet), geometry.sheet.name)),
        "merged": [list(merged) for merged in geometry.merges.touching(area)],
        "cells": _cells(window),
    }


def _cells(window: Window) -> list[dict[str, Any]]:
    sheet, area = window.sheet, window.area
    marked, noted, found = statuses(sheet, area), notes(sheet), []
    filled = {
        (row, column) for row, cells in window.cells.items() for column, cell in cells.items() if not cell.is_blank
    }
    for row, column in sorted(position for position in filled.union(noted) if area.holds(*position)):
        cell = window.cell(row, column)
        style = sheet.book.styles.get(cell.style)
        texts = {"display": display_text(sheet.book, cell), "input": input_text(sheet, cell, row, column)}
        extras = {"status": marked.get((row, column)), "note": noted.get((row, column))}
        extras |= {"bold": style.get("bold"), "italic": style.get("italic")}
        found.append({"row": row, "column": column, **texts, **{name: each for name, each in extras.items() if each}})
    return found


def _drawing(picture: Picture) -> dict[str, Any]:
    return {"svg": picture.svg, "width": picture.width, "height": picture.height, "undrawn": picture.undrawn}


def _span(query: Mapping[str, Any], name: str, limit: int) -> tuple[int, int]:
    match query.get(name):
        case [int(first), int(last)] if 1 <= first <= min(last, limit):
            return first, min(last, limit)
    raise RedraftError(
        "invalid-argument", f"{name} is not a span of positions.", f"Give [first, last], from 1 to {limit}."
    )
