"""Changes to cells: what was written, what was formatted, and what merely followed."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from redraft.core.changes import Change, Place
from redraft.core.ids import digest
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import TYPED, Cell, same_value
from redraft.units.sheet.compare import (
    LARGEST_LISTED_BLOCK,
    blocks,
    changed_columns,
    has_line_style,
    plain_content,
    same_content,
)
from redraft.units.sheet.describe import properties, quoted
from redraft.units.sheet.diff.comparison import Comparison, Edit
from redraft.units.sheet.edits.formats import describe_style
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.labels import Labels
from redraft.units.sheet.number_format import is_date_format
from redraft.units.sheet.places import location_of, place_of
from redraft.units.sheet.shown import display_text, json_value
from redraft.units.sheet.styles import Style, differing
from redraft.units.sheet.worksheet import Worksheet

_SHOWN_VALUES = 5
_SHORTEST_FILL = 3


class _Written(NamedTuple):
    row: int
    column: int
    old: Cell
    new: Cell


Placed = tuple[int, int, _Written]


class SheetCells:
    def __init__(self, states: Comparison, sheet: Worksheet) -> None:
        self._states, self._sheet = states, sheet
        self._old = old = states.aligned.sheet_by_id(sheet.id)
        self._base = states.base.sheet_by_id(sheet.id)
        self._labels = Labels(sheet)
        self._contents: list[Placed] = []
        self._styles: dict[tuple[int, int, bool], list[Placed]] = defaultdict(list)
        for row_id, columns in changed_columns(states.aligned, states.draft, sheet.cells_collection).items():
            if row := sheet.rows.position(row_id):
                cells = zip(columns, old.cells_by_id(row_id, columns), sheet.cells_by_id(row_id, columns), strict=True)
                for id, before, after in cells:
                    if column := sheet.columns.position(id):
                        self._add(row, column, _Written(row_id, id, before, after))

    def edits(self) -> Iterator[Edit]:
        for area, group in blocks(self._contents):
            if len(group) > LARGEST_LISTED_BLOCK:
                yield self._block_edit(area, [cell for _, _, cell in group])
            else:
                filled = {cell[:2]: run for run in self._filled_down(group) for *_, cell in run}
                for row, column, cell in group:
                    if (run := filled.get(cell[:2])) is None:
                        yield self._cell_edit(Area(row, column, row, column), cell)
                    elif run[0][2] is cell:
                        yield self._block_edit(Area(row, column, run[-1][0], column), [each for *_, each in run])
        by_difference: dict[str, tuple[dict[str, Any], list[Placed]]] = {}
        for (old, new, is_written), cells in self._styles.items():
            changes = differing(self._old.book.styles.get(old), self._sheet.book.styles.get(new))
            is_date = changes.keys() == {"number_format"} and is_date_format(changes["number_format"] or "General")
            if changes and not (is_written and is_date):
                by_difference.setdefault(repr(changes), (changes, []))[1].extend(cells)
        for changes, cells in by_difference.values():
            yield from (
                self._style_edit(area, [cell for _, _, cell in group], changes) for area, group in blocks(cells)
            )

    def recalculated(self) -> Iterator[tuple[int, int, partial[Change]]]:
        """(row, column, a way to describe it) for each result that differs though nobody wrote its cell."""
        sheet, states = self._sheet, self._states
        written = {cell[:2] for _, _, cell in self._contents}
        for row_id, columns in changed_columns(states.base, states.draft, sheet.results_collection).items():
            for id in columns if (row := sheet.rows.position(row_id)) else ():
                if (row_id, id) not in written and (column := sheet.columns.position(id)):
                    origin = states.origin(Host(sheet.id, row_id, id))
                    before = states.base.sheet_by_id(origin.sheet).value_by_id(*origin[1:])
                    if not same_value(before, after := sheet.value_by_id(row_id, id)):
                        yield (
                            row or 0,
                            column,
                            partial(self._result_change, row or 0, column, Cell(before), Cell(after)),
                        )

    def _add(self, row: int, column: int, cell: _Written) -> None:
        is_written = not same_content(self._sheet, *cell)
        if is_written:
            self._contents.append((row, column, cell))
        if cell.old.style != cell.new.style and not self._is_inherited(row, column, cell):
            self._styles[cell.old.style, cell.new.style, is_written].append((row, column, cell))

    def _filled_down(self, cells: list[Placed]) -> Iterator[list[Placed]]:
        """Runs of one formula down a column that was empty there, which read best as one change."""

        def pattern(entry: tuple[int, Placed]) -> tuple[int, int, bytes | None]:
            index, (row, column, cell) = entry
            return row - index, column, self._sheet.bound(cell.new.formula, *cell[:2]) if cell.new.formula else None

        new = sorted((each for each in cells if each[2].new.formula and each[2].old.is_blank), key=lambda at: at[1::-1])
        runs = ([placed for _, placed in run] for _, run in groupby(enumerate(new), pattern))
        return (run for run in runs if len(run) >= _SHORTEST_FILL)

    def _is_inherited(self, row: int, column: int, cell: _Written) -> bool:
        """Whether an inserted cell just has the style of the one before it, or one has its row's or column's."""
        sheet, base = self._sheet, self._base
        if has_line_style(self._old, sheet, *cell):
            return True
        if base.deleted:
            return False
        if base.rows.position(cell.row) is None:
            return row > 1 and sheet.cell(row - 1, column).style == cell.new.style
        is_inserted = base.columns.position(cell.column) is None
        return is_inserted and column > 1 and sheet.cell(row, column - 1).style == cell.new.style

    def _plain(self, cell: _Written) -> tuple[Any, Any]:
        is_at_home = self._states.origin(host := Host(self._sheet.id, *cell[:2])) == host
        old = self._base if is_at_home and not any(move.is_cut for move in self._states.moves) else self._old
        return plain_content(old, *cell[:2], cell.old), plain_content(self._sheet, *cell[:2], cell.new)

    def _cell_edit(self, area: Area, cell: _Written) -> Edit:
        before, after = self._plain(cell)
        if before is None or after is None or (before == after and cell.new.rich == TYPED):
            summary = f"Cleared {quoted(before)}" if after is None else f"Wrote {quoted(after)}"
        else:
            summary = (
                f"Changed {quoted(before)} to {quoted(after)}"
                if quoted(before) != quoted(after)
                else "Changed the text"
            )
        kind = "formula" if cell.new.formula or (cell.old.formula and cell.new.is_blank) else "value"
        change = self._change(kind, "content", area, [cell], before, after, summary)
        change.label = self._labels.of_cell(area.top, area.left)
        if not (cell.old.formula or cell.new.formula):
            change.shown = display_text(self._old.book, cell.old), display_text(self._sheet.book, cell.new)
        return Edit(change, partial(self._restore, [cell]))

    def _block_edit(self, area: Area, cells: list[_Written]) -> Edit:
        samples = (list(side) for side in zip(*map(self._plain, cells[:_SHOWN_VALUES]), strict=True))
        before, after = (side if any(value is not None for value in side) else None for side in samples)
        are_formulas, replaced = all(cell.new.formula for cell in cells), sum(not cell.old.is_blank for cell in cells)
        if all(cell.new.is_blank for cell in cells):
            summary = f"Cleared {len(cells):,} cells"
        else:
            what = f"formulas, starting with {self._plain(cells[0])[1]}" if are_formulas else "cells"
            summary = f"Wrote {len(cells):,} {what}"
            summary += f", over {replaced:,} that were filled" if replaced else ""
        change = self._change("formula" if are_formulas else "value", "content", area, cells, before, after, summary)
        return Edit(change, partial(self._restore, cells))

    def _style_edit(self, area: Area, cells: list[_Written], changes: Style) -> Edit:
        old = self._old.book.styles.get(cells[0].old.style)
        before = describe_style(self._old.book, {name: old.get(name) for name in changes})
        after = describe_style(self._sheet.book, changes)
        change = self._change("style", "style", area, cells, before, after, f"Formatted: {properties(after) or 'font'}")
        return Edit(change, partial(self._restore_styles, cells))

    def _change(
        self, kind: str, key: str, area: Area, cells: list[_Written], before: Any, after: Any, summary: str
    ) -> Change:
        sheet = self._sheet
        id, places = digest(key, sheet.id, *cells[0][:2]), (place_of(sheet, area), self._base_place(area))
        return Change(id, kind, location_of(sheet, area), before, after, summary, *places, len(cells))

    def _result_change(self, row: int, column: int, old: Cell, new: Cell) -> Change:
        sheet, area = self._sheet, Area(row, column, row, column)
        style, ids = sheet.cell(row, column).style, sheet.box(area)[:2]
        old, new = old._replace(style=style), new._replace(style=style)
        before, after = json_value(sheet.book, old), json_value(sheet.book, new)
        summary = f"{quoted(before)} became {quoted(after)}"
        change = self._change("recalculated", "result", area, [_Written(*ids, old, new)], before, after, summary)
        change.shown = display_text(sheet.book, old), display_text(sheet.book, new)
        change.label = self._labels.of_cell(row, column)
        return change

    def _base_place(self, area: Area) -> Place | None:
        box, sheet = self._sheet.box(area), self._base
        if area.size == 1:
            origin = self._states.origin(Host(sheet.id, *box[:2]))
            box, sheet = origin[1:] * 2, self._states.base.sheet_by_id(origin.sheet)
        return place_of(sheet, found) if not sheet.deleted and (found := sheet.area(box)) else None

    def _restore(self, cells: list[_Written], book: Book) -> None:
        sheet = book.sheet_by_id(self._sheet.id)
        for row, column, old, new in cells:
            changes = differing(self._old.book.styles.get(old.style), book.styles.get(new.style))
            came_with_date = changes.keys() == {"number_format"} and is_date_format(
                changes["number_format"] or "General"
            )
            sheet.put_cells(
                row, {column: old if came_with_date else old._replace(style=sheet.cell_by_id(row, column).style)}
            )

    def _restore_styles(self, cells: list[_Written], book: Book) -> None:
        sheet = book.sheet_by_id(self._sheet.id)
        for row, column, old, _ in cells:
            sheet.put_cells(row, {column: sheet.cell_by_id(row, column)._replace(style=old.style)})
