"""Writes what differs between a sheet and its saved version, once both have the same rows and columns."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from redraft.units.sheet.cells import CLASSIC_ERRORS, Cell, Error, Formula, Value, same_cell, same_value
from redraft.units.sheet.compare import AXIS_NAMES
from redraft.units.sheet.edits.contents import host_at
from redraft.units.sheet.export.formulas import FormulaTexts
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area
from redraft.units.sheet.formula.bound import bind
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.storage import to_typed
from redraft.units.sheet.markup import decimal
from redraft.units.sheet.number_format import is_date_format
from redraft.units.sheet.reread import regions
from redraft.units.sheet.reread.regions import Place
from redraft.units.sheet.reread.styles import StyleReader
from redraft.units.sheet.shown import is_number, number_format
from redraft.units.sheet.worksheet import Worksheet

_TEXT_OR_SPELLING = re.compile(r'("(?:[^"]|"")*")|[\s\']|(?<=TRUE)\(\)|(?<=FALSE)\(\)', re.IGNORECASE)
_SPILL_MARK = re.compile(r"(?:_xlfn\.)?anchorarray\(")
# How LibreOffice writes a few constants, and the cells of a data table.
_CONSTANTS: dict[str | bytes, Value] = {code: Error(code) for code in CLASSIC_ERRORS}
_CONSTANTS.update({"TRUE()": True, "FALSE()": False})
_DATA_TABLE_CELLS = ("MULTIPLE.OPERATIONS(", "TABLE(")
_FONT = ("font", "bold", "italic", "underline", "strike", "script")
_LAST_DIGIT = 6e-15
_MILLISECOND = 1 / 86_400_000
_WIDTH_NOISE = 0.06
_HEIGHT_NOISE = 0.8


def plain_formula(stored: str) -> str:
    """Without what programs spell differently: spaces, case, quotes and prefixes."""
    pieces = _TEXT_OR_SPELLING.split(to_typed(_respelled(stored)))
    return "".join(piece or "" if index % 2 else piece.upper() for index, piece in enumerate(pieces))


def take_cells(sheet: Worksheet, saved: Worksheet, styles: StyleReader, values_only: bool) -> None:
    """With `values_only`, as from a CSV file, a formula stays if the file has its result, and so do all formats."""
    if not values_only:
        for name in AXIS_NAMES:
            _take_line_formats(sheet, saved, name, styles)
    reader = _CellReader(sheet, saved, styles, values_only)
    written: dict[int, dict[int, Cell]] = defaultdict(dict)
    for row, column, old, new in _paired_cells(sheet, saved):
        if cell := reader.changed(row, column, old, new):
            written[sheet.rows.id_at(row)][sheet.columns.id_at(column)] = cell
    for row_id, cells in written.items():
        sheet.put_cells(row_id, cells)


class _CellReader:
    def __init__(self, sheet: Worksheet, saved: Worksheet, styles: StyleReader, values_only: bool) -> None:
        self._sheet, self._saved, self._styles, self._values_only = sheet, saved, styles, values_only
        self._texts = FormulaTexts(sheet), FormulaTexts(saved)
        self._filled, self._saved_filled = regions.array_results(sheet), regions.array_results(saved)
        self._is_foreign = is_foreign = not styles.is_same_program
        self._merged = regions.merged_cells(saved) if is_foreign else {}
        has_pivots = is_foreign and bool(sheet.features("pivotTable"))
        self._pivoted = regions.pivot_cells(sheet) | regions.pivot_cells(saved) if has_pivots else set()

    def changed(self, row: int, column: int, old: Cell | None, new: Cell | None) -> Cell | None:
        """What to write, if anything. `old` has today's value."""
        sheet, place = self._sheet, (row, column)
        is_same = old and same_cell(old, new) and (sheet.book.pristine or not old.formula) and place not in self._filled
        if (old and is_same and self._styles.take(old.style, old.style) == old.style) or place in self._pivoted:
            return None
        host = host_at(sheet, row, column)
        stored = sheet.cell_by_id(*host[1:])
        old, new = old or stored, new or self._saved.blank(row, column)
        cell = sheet.typed(*host[1:], content) if (content := self._content(place, host, old, new)) else stored
        style = self._style(place, stored, new)
        return cell._replace(style=style) if cell is not stored or style != stored.style else None

    def _content(self, place: Place, host: Host, old: Cell, new: Cell) -> Cell | None:
        if place in self._saved_filled:
            return None if place in self._filled else Cell()
        if new.formula and not old.formula and (constant := _CONSTANTS.get(new.formula.source)) is not None:
            new = Cell(constant)
        if new.formula:
            return self._formula(place, host, old.formula, new.formula, new.value)
        if place in self._filled:
            # The results of a formula that is gone were pasted as values.
            is_pasted = not self._values_only and not self._saved.cell(*self._filled[place]).formula
            if is_pasted or self._is_close(old, new) or new.is_blank:
                return Cell(new.value) if is_pasted else None
        if (
            new.is_blank
            and self._merged.get(place) is False
            and self._sheet.merged_areas() == self._saved.merged_areas()
        ):
            return None
        if not self._is_close(old, new) or (old.formula and not self._values_only):
            return Cell(new.value, 0, None, new.rich)
        return old._replace(rich=new.rich) if not self._is_foreign and (old.rich or None) != new.rich else None

    def _formula(self, place: Place, host: Host, old: Formula | None, new: Formula, result: Value) -> Cell | None:
        sheet, text = self._sheet, _text(self._texts[1], self._saved, new, *place)
        if text.startswith(_DATA_TABLE_CELLS) and (place in self._filled or (old and old.attributes)):
            return None
        if old and _same_extent(sheet, old, new):
            before = _text(self._texts[0], sheet, old, *host[1:])
            if before == text or plain_formula(before) == plain_formula(text):
                return None
        dynamic = new.dynamic or bool(self._is_foreign and new.array and old and old.dynamic)
        box = sheet.box(Area(*new.array)) if new.array and not dynamic else None
        return Cell(result, 0, Formula(bind(_respelled(text), sheet.book, host), (0, 0), box, dynamic, new.attributes))

    def _style(self, place: Place, stored: Cell, new: Cell) -> int:
        """Other programs spread a merged block's format over it, and give a cell that of its first word."""
        if (self._values_only and (stored.style or not stored.is_blank)) or self._merged.get(place) is False:
            return stored.style
        unreliable = ("border",) * (place in self._merged) + _FONT * bool(stored.rich)
        return self._styles.take(stored.style, new.style, unreliable)

    def _is_close(self, old: Cell, new: Cell) -> bool:
        """Some programs keep only 15 digits of a number, and milliseconds of a time."""
        left, right = old.value, new.value
        if not (is_number(left) and is_number(right)):
            return same_value(left if left != "" else None, right if right != "" else None)
        if type(left) is int:
            return left == right
        is_moment = self._is_foreign and is_date_format(number_format(self._sheet.book, old))
        return math.isclose(left, right, rel_tol=_LAST_DIGIT, abs_tol=_MILLISECOND * is_moment)


def _respelled(stored: str) -> str:
    return _SPILL_MARK.sub("_xlfn.ANCHORARRAY(", stored)


def _paired_cells(sheet: Worksheet, saved: Worksheet) -> Iterator[tuple[int, int, Cell | None, Cell | None]]:
    old, new = sheet.cells(), saved.cells()
    end = MAX_ROWS + 1, 0, None
    left: tuple[int, int, Cell | None] = next(old, end)
    right: tuple[int, int, Cell | None] = next(new, end)
    while (place := min(left[:2], right[:2])) != end[:2]:
        yield *place, left[2] if left[:2] == place else None, right[2] if right[:2] == place else None
        left, right = next(old, end) if left[:2] == place else left, next(new, end) if right[:2] == place else right


def _text(texts: FormulaTexts, sheet: Worksheet, formula: Formula, row: int, column: int) -> str:
    if isinstance(formula.source, str) and formula.offset == (0, 0):
        return formula.source if sheet.book.pristine else texts.of_imported(formula.source, row, column)
    return texts.of_bound(sheet.bound(formula, row, column), row, column)


def _same_extent(sheet: Worksheet, old: Formula, new: Formula) -> bool:
    """A formula that spills is saved as an array, with or without the mark that says so."""
    return old.dynamic or not old.array or (new.array is not None and sheet.area(old.array) == new.array)


def _take_line_formats(sheet: Worksheet, saved: Worksheet, name: str, styles: StyleReader) -> None:
    axis, lines, limit = sheet.axis(name), sheet.formats(name), MAX_ROWS if name == "rows" else MAX_COLUMNS
    runs = [*lines.runs(axis), *saved.formats(name).runs(saved.axis(name))]
    edges = sorted({min(edge, limit + 1) for first, last, _ in runs for edge in (first, last + 1)})
    pairs = [
        (first, stop, lines.get(axis.id_at(first)), saved.formats(name).get(first)) for first, stop in pairwise(edges)
    ]
    # Other programs state the size of every line, the usual size too.
    usual = None if styles.is_same_program else _default_size(saved, name)
    for first, stop, old, new in pairs:
        changes: dict[str, Any] = {
            key: new.get(key)
            for key in ("hidden", "level", "collapsed")[: 2 + styles.is_same_program]
            if old.get(key) != new.get(key)
        }
        was, now = old.get("style", 0), new.get("style", 0)
        if (was or now) and (style := styles.take(was, now)) != was:
            changes["style"] = style
        before, after = (each.get("size") if each.get("custom") or name == "columns" else None for each in (old, new))
        before, after = before or usual, after or usual
        noise = _HEIGHT_NOISE if name == "rows" else max(_WIDTH_NOISE * (before or 0), 0.3)
        is_near = before is not None and after is not None and abs(before - after) <= noise * (usual is not None) + 0.01
        if before != after and not is_near and not new.get("hidden"):
            changes |= {"size": new.get("size"), "custom": new.get("custom")}
        if changes:
            lines.update(axis.ids(first, stop - 1), **changes)


def _default_size(saved: Worksheet, name: str) -> float:
    sizes = saved.setting("sheetFormatPr")
    return (
        saved.default_column_width()
        if name == "columns"
        else decimal(None if sizes is None else sizes.get("defaultRowHeight"))
    )
