"""Writes what differs between a sheet and its saved version, once both have the same rows and columns."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from redraft.units.sheet.cells import Cell, Formula, Value, same_value
from redraft.units.sheet.compare import AXIS_NAMES
from redraft.units.sheet.export.formulas import FormulaTexts
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS
from redraft.units.sheet.formula.bound import bind
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.storage import to_typed
from redraft.units.sheet.markup import decimal
from redraft.units.sheet.reread.styles import StyleReader
from redraft.units.sheet.worksheet import Worksheet

_TEXT_OR_SPELLING = re.compile(r'("(?:[^"]|"")*")|[\s\']|(?<=TRUE)\(\)|(?<=FALSE)\(\)', re.IGNORECASE)
_WIDTH_NOISE = 0.06
_HEIGHT_NOISE = 0.8


def plain_formula(stored: str) -> str:
    """Without what programs spell differently: spaces, case, quotes and prefixes."""
    pieces = _TEXT_OR_SPELLING.split(to_typed(stored))
    return "".join(piece or "" if index % 2 else piece.upper() for index, piece in enumerate(pieces))


def same_formula(left: str, right: str) -> bool:
    return left == right or plain_formula(left) == plain_formula(right)


def take_cells(sheet: Worksheet, saved: Worksheet, styles: StyleReader, values_only: bool) -> None:
    """With `values_only`, as from a CSV file, a formula stays if the file has its result, and so do all formats."""
    if not values_only:
        for name in AXIS_NAMES:
            _take_line_formats(sheet, saved, name, styles)
    ours, theirs = FormulaTexts(sheet), FormulaTexts(saved)
    spilled = saved.stored_array_results(dynamic_only=False)
    written: dict[int, dict[int, Cell]] = defaultdict(dict)
    for row, column, old, new in _paired_cells(sheet, saved):
        host = Host(sheet.id, sheet.rows.id_at(row), sheet.columns.id_at(column))
        stored = sheet.cell_by_id(*host[1:]) if old is None or old.formula is None else old
        old, new = old or stored, new or saved.blank(row, column)
        cell = stored
        if new.formula and new.formula.source in ("TRUE()", "FALSE()") and not old.formula:
            new = Cell(new.formula.source == "TRUE()", new.style)
        if new.formula:
            text = _text(theirs, saved, new.formula, row, column)
            array = new.formula.array and saved.area(new.formula.array)
            if not (
                old.formula
                and _same_extent(sheet, old.formula, new.formula)
                and same_formula(_text(ours, sheet, old.formula, *host[1:]), text)
            ):
                box = sheet.box(array) if array and not new.formula.dynamic else None
                cell = Cell(new.value, 0, Formula(bind(text, sheet.book, host), (0, 0), box, *new.formula[3:]))
        elif (row, column) in spilled:
            cell = stored if same_value(stored.value, old.value) and _is_close(old.value, new.value) else Cell()
        elif not _is_close(old.value, new.value) or (old.formula and not values_only):
            cell = Cell(new.value, 0, None, new.rich)
        elif not values_only and styles.is_same_program and old.rich != new.rich:
            cell = stored._replace(rich=new.rich)
        keeps_style = values_only and (stored.style or not stored.is_blank)
        style = stored.style if keeps_style else styles.take(stored.style, new.style)
        if cell is not stored or style != stored.style:
            written[host.row][host.column] = (sheet.cell_by_id(*host[1:]) if cell is stored else cell)._replace(
                style=style
            )
    for row_id, cells in written.items():
        sheet.put_cells(row_id, cells)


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


def _is_close(left: Value, right: Value) -> bool:
    """Some programs keep only 15 digits."""
    if isinstance(left, float | int) and isinstance(right, float | int) and bool not in (type(left), type(right)):
        return left == right or (
            math.isclose(left, right, rel_tol=1e-14) and right == float(f"{right:.15g}") == float(f"{left:.15g}")
        )
    return same_value(left if left != "" else None, right if right != "" else None)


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
            key: new.get(key) for key in ("hidden", "level", "collapsed") if old.get(key) != new.get(key)
        }
        if (style := styles.take(old.get("style", 0), new.get("style", 0))) != old.get("style", 0):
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
