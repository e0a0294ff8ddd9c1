"""Cell formats in the words that scripts use, and merged cells."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from redraft.units.sheet.book import Book
from redraft.units.sheet.edits import guards
from redraft.units.sheet.edits.contents import unmerge
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area
from redraft.units.sheet.styles import Style
from redraft.units.sheet.worksheet import Worksheet

LINE_STYLES = ("thin", "medium", "thick", "double", "dashed", "dotted", "hair", "none")
EDGES = ("all", "outside", "inside", "top", "bottom", "left", "right", "horizontal", "vertical")

_HEX = re.compile(r"#?([0-9A-Fa-f]{6}|[0-9A-Fa-f]{3})")
_COLOR_NAMES = {"black": "000000", "white": "FFFFFF", "red": "FF0000", "green": "00B050", "blue": "0070C0"}
_COLOR_NAMES |= {"yellow": "FFFF00", "orange": "FFC000", "purple": "7030A0", "gray": "808080", "grey": "808080"}
_HORIZONTAL = ("general", "left", "center", "right", "justify", "fill", "centerContinuous", "distributed")
_VERTICAL = ("top", "center", "bottom", "justify", "distributed")
_OPTION_NAMES = {"font_color": "color", "horizontal": "align", "vertical": "vertical_align"}
_OUTSIDE_CODES = re.compile(r'"[^"]*"|\\.|\[[^\[\]]*\]|[_*].')


def color(text: object, name: str = "The colour") -> dict[str, str]:
    """`#DDEBF7`, `#DEF` or a common name, as the attributes of a colour element."""
    if not isinstance(text, str) or not (match := _HEX.fullmatch(_COLOR_NAMES.get(text.lower(), text))):
        raise guards.invalid(
            f"{name} is {text!r}.", f'Write it like "#DDEBF7", or use one of: {", ".join(_COLOR_NAMES)}.'
        )
    digits = match[1] if len(match[1]) == 6 else "".join(digit * 2 for digit in match[1])
    return {"rgb": f"FF{digits.upper()}"}


def style_changes(options: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `set_style` as style properties. Those that are None change nothing."""
    changes: dict[str, Any] = {}
    for name, value in options.items():
        if value is not None:
            changes |= _OPTIONS[name](value, name)
    return changes


def describe_style(book: Book, style: Style) -> dict[str, Any]:
    """Style properties in the words of `set_style`."""
    colors, described = book.colors, dict[str, Any]()
    for name, value in style.items():
        if name in ("font_color", "fill"):
            described[name] = value and colors.resolve(value, "#FFFFFF" if name == "fill" else "#000000")
        elif name.startswith("border_"):
            described[name] = value and f"{value[0]} {colors.resolve(value[1])}"
        elif name == "unlocked":
            described["locked"] = not value
        elif name == "rotation":
            described[name] = 90 - value if value and 90 < value <= 180 else value
        elif name == "gradient":
            described[name] = bool(value)
        elif name not in ("font_scheme", "fill_background") and (
            name != "fill_pattern" or value not in (None, "solid")
        ):
            described[name] = value
    return {_OPTION_NAMES.get(name, name): value for name, value in described.items()}


def restyle(sheet: Worksheet, area: Area, changes: Style) -> None:
    """Whole rows or columns take the style themselves, so that it covers the cells that are not there yet."""
    guards.check_allowed(sheet, "formatCells")
    styles = sheet.book.styles
    whole_columns = area.height == MAX_ROWS
    if whole_columns or area.width == MAX_COLUMNS:
        lines, crossing = (sheet.column_formats, sheet.row_formats)[:: 1 if whole_columns else -1]
        axis, crossing_axis = (sheet.columns, sheet.rows)[:: 1 if whole_columns else -1]
        ids = axis.ids(area.left, area.right) if whole_columns else axis.ids(area.top, area.bottom)
        styled = [run for run in crossing.runs(crossing_axis) if "style" in run[2]]
        places = {(sheet.rows.id_at(row), sheet.columns.id_at(column)) for row, column, _ in sheet.cells(area, False)}
        if area.size == MAX_ROWS * MAX_COLUMNS:
            ids_across = (id for first, last, _ in styled for id in crossing_axis.ids(first, last))
            for id in ids_across:
                crossing.update([id], style=styles.changed(crossing.get(id)["style"], changes))
        else:
            crossed = [id for first, last, _ in styled for id in crossing_axis.ids(first, min(last, first + 255))]
            places |= {(other, id) if whole_columns else (id, other) for id in ids for other in crossed}
        old = {place: sheet.cell_by_id(*place) for place in sorted(places)}
        for id in ids:
            lines.update([id], style=styles.changed(lines.get(id).get("style", 0), changes))
        for (row_id, column_id), cell in old.items():
            sheet.put_cells(row_id, {column_id: cell._replace(style=styles.changed(cell.style, changes))})
        return
    guards.check_size(area)
    columns = sheet.columns.ids(area.left, area.right)
    for row_id in sheet.rows.ids(area.top, area.bottom):
        cells = dict(zip(columns, sheet.cells_by_id(row_id, columns), strict=True))
        sheet.put_cells(
            row_id, {id: cell._replace(style=styles.changed(cell.style, changes)) for id, cell in cells.items()}
        )


def draw_borders(sheet: Worksheet, area: Area, edges: str, line_style: str, line_color: str) -> None:
    guards.choice(edges, "edges", EDGES)
    line = None if guards.choice(line_style, "style", LINE_STYLES) == "none" else [line_style, color(line_color)]
    top, left, bottom, right = area
    outer = {
        "top": area._replace(bottom=top),
        "bottom": area._replace(top=bottom),
        "left": area._replace(right=left),
        "right": area._replace(left=right),
    }
    inner = {
        "top": ("horizontal", area._replace(top=top + 1)),
        "bottom": ("horizontal", area._replace(bottom=bottom - 1)),
        "left": ("vertical", area._replace(left=left + 1)),
        "right": ("vertical", area._replace(right=right - 1)),
    }
    if edges == "all":
        restyle(sheet, area, {f"border_{side}": line for side in outer})
    for side, (direction, block) in inner.items():
        if edges in (side, "outside"):
            restyle(sheet, outer[side], {f"border_{side}": line})
        if edges in (direction, "inside") and block.height > 0 and block.width > 0:
            restyle(sheet, block, {f"border_{side}": line})


def merge_cells(sheet: Worksheet, area: Area) -> None:
    """Refuses to hide a value, where Excel would throw it away."""
    guards.check_allowed(sheet, "sheet")
    guards.check_whole_merges(sheet, area)
    if area.size == 1 or area in sheet.merged_areas():
        return
    if any(block.overlap(area) for table in sheet.features("table") for block in table.areas()):
        raise guards.invalid("Cells of a table cannot be merged.", 'Use set_style(align="centerContinuous").')
    for row, column, cell in sheet.cells(area, results=False):
        if not cell.is_blank and (row, column) != area[:2]:
            message = f"Merging {area} would hide what is in {Area(row, column, row, column)}."
            raise guards.invalid(message, "Clear all but the first cell, then merge.")
    unmerge(sheet, area)
    sheet.add_merged(area)


def _flag(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise guards.invalid(f"{name} is {value!r}.", "Give True or False.")
    return value


def _fill(value: object, name: str) -> Style:
    is_none = value is False or value == "none"
    painted = {"fill": None, "fill_pattern": None} if is_none else {"fill": color(value, name), "fill_pattern": "solid"}
    return {**painted, "fill_background": None, "gradient": None}


def _underline(value: object, name: str) -> Style:
    kinds = ("single", "double", "singleAccounting", "doubleAccounting", "none")
    return {name: (value and "single") if isinstance(value, bool) else guards.choice(value, name, kinds)}


def _rotation(value: object, name: str) -> Style:
    degrees = guards.whole_number(value, name, -90, 90)
    return {name: degrees if degrees >= 0 else 90 - degrees}


def _number_format(value: object, name: str) -> Style:
    bare = _OUTSIDE_CODES.sub("", code := guards.label(value, name))
    if bare.count(";") > 3 or any(mark in bare for mark in '"[]'):
        raise guards.invalid(
            f"{code!r} is not a number format.", "Close its quotes and brackets; use 4 sections at most."
        )
    return {name: code}


_OPTIONS: dict[str, Callable[[object, str], Style]] = {
    **dict.fromkeys(("bold", "italic", "strike", "wrap", "shrink"), lambda value, name: {name: _flag(value, name)}),
    "underline": _underline,
    "font_name": lambda value, name: {name: guards.label(value, name, 31), "font_scheme": None},
    "font_size": lambda value, name: {name: guards.number(value, name, 1, 409)},
    "color": lambda value, name: {"font_color": color(value, name)},
    "fill": _fill,
    "number_format": _number_format,
    "align": lambda value, name: {"horizontal": guards.choice(value, name, _HORIZONTAL)},
    "vertical_align": lambda value, name: {
        "vertical": guards.choice("center" if value == "middle" else value, name, _VERTICAL)
    },
    "indent": lambda value, name: {name: guards.whole_number(value, name, 0, 250)},
    "rotation": _rotation,
    "locked": lambda value, name: {"unlocked": not _flag(value, name)},
}
